"""Score a round, and show the arithmetic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from rummyscan.solver.game.rules import Rules, refuse_unknown
from rummyscan.solver.game.tiles import Row
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import Text, say, worded

GIN_BONUS = {8: 20, 9: 20, 10: 25, 11: 50}
GIN_LOWEST_OF_MANY, GIN_LOWER_OF_TWO, GIN_UNDERCUT = 50, 20, 10
MOST_POINTS = 100_000
LARGEST_TOTAL = 5000
LONGEST_NAME = 40

# A leftover rack: its tiles, or only their value.
Held = Row | int


@dataclass(frozen=True)
class Score:
    """A round's points for each player, and how they add up."""

    scores: dict[str, int]
    winners: tuple[str, ...]
    working: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "scores": self.scores,
            "winners": list(self.winners),
            "working": list(self.working),
            "notes": list(self.notes),
        }


def check_players(names: list[str], rules: Rules) -> None:
    if not rules.min_players <= len(names) <= rules.max_players:
        raise InputError(
            say(
                "This game is for {fewest} to {most} players, not {count}; "
                "name each player once, or change the number of players in the rules.",
                fewest=rules.min_players,
                most=rules.max_players,
                count=len(names),
            )
        )
    check_names(names)


def check_names(names: list[str]) -> None:
    for i, name in enumerate(names):
        check_name(name)
        if name.casefold() in (other.casefold() for other in names[:i]):
            raise InputError(say("Two players are called {name}; rename one.", name=quoted(name)))


def check_name(name: str) -> None:
    joiners = "\u200c\u200d\u00a0"  # emoji and some scripts need these
    plain = all(character.isprintable() or character in joiners for character in name)
    if not name.strip() or len(name) > LONGEST_NAME or not plain:
        raise InputError(
            say(
                "{name} cannot be a name; use 1 to {most} printable characters.",
                name=quoted(name),
                most=LONGEST_NAME,
            )
        )


def check_melded(melded: int | None) -> None:
    if melded is not None and melded not in range(MOST_POINTS + 1):
        raise InputError(say("Melded points run from 0 to {most}; correct them.", most=MOST_POINTS))


def check_laid(laid: int) -> None:
    if laid not in GIN_BONUS:
        raise InputError(
            say("Going down takes 8 to 11 tiles, not {count}; count them again.", count=laid)
        )


def score_round(
    racks: Mapping[str, Held],
    rules: Rules,
    *,
    melded: int | None = None,
    one_go: bool = False,
    ended: str | None = None,
    laid: int | None = None,
) -> Score:
    """The player who went out has an empty rack. In gin, racks are in the order revealed."""
    check_players(list(racks), rules)
    shown = {name: rack for name, rack in racks.items() if not isinstance(rack, int)}
    rules.check_box(chain(*shown.values()))
    check_melded(melded)
    if not rules.is_gin and (ended is not None or laid is not None):
        raise InputError(say("Who ended, and with how many tiles, is for gin; choose its rules."))
    values = {name: value_of(rack, rules) for name, rack in racks.items()}
    out = [name for name, rack in shown.items() if not rack]
    sums = worded(_rack_sum(name, rack, rules) for name, rack in racks.items() if rack)
    notes = []
    counts_melds = rules.scoring == "melded" and len(out) == 1
    if (melded or one_go) and not counts_melds:
        notes.append(say("Melded points and doubling do not count in this round."))
    if rules.is_gin:
        scores, working = _gin(values, ended, laid)
        if ended in shown and laid and laid + len(shown[ended]) != rules.dealt + 1:
            held = rules.dealt + 1
            notes.append(
                say(
                    "{name} should have {held} tiles, laid and left; check them.",
                    name=ended,
                    held=held,
                )
            )
        best = max(scores.values())
        winners = tuple(name for name in racks if scores[name] == best)
        return Score(scores, winners, sums + worded(working), worded(notes))
    if len(out) > 1:
        raise InputError(
            say("Only one player can go out, not {names}; give the others' racks.", names=out)
        )
    winners = tuple(out or (name for name in racks if values[name] == min(values.values())))
    if not out:
        notes.append(say("Nobody went out, so the lowest rack wins."))
    if rules.scoring == "rounds":
        won = round_won(list(racks), winners)
        return replace(won, working=(*(() if out else sums), *won.working), notes=worded(notes))
    if counts_melds and melded is None:
        notes.append(say("The winner's melded points were not given, so they count 0."))
    bonus, factor = (melded or 0, 2 if one_go else 1) if counts_melds else (0, 1)
    scores, working = _points(values, winners, bonus, factor)
    return Score(scores, winners, sums + worded(working), worded(notes))


def round_won(players: Sequence[str], winners: Sequence[str]) -> Score:
    """The children's games count only rounds won, so the losers' racks do not matter."""
    working = worded(say("{name} wins the round.", name=name) for name in winners)
    return Score({name: int(name in winners) for name in players}, tuple(winners), working)


def value_of(rack: Held, rules: Rules) -> int:
    if isinstance(rack, int) and not 0 <= rack <= LARGEST_TOTAL:
        raise InputError(
            say("A rack's total runs from 0 to {most}; correct it.", most=LARGEST_TOTAL)
        )
    return rack if isinstance(rack, int) else rules.value(rack)


def _rack_sum(name: str, rack: Held, rules: Rules) -> Text:
    if isinstance(rack, int):
        return say("{name} holds {sum}", name=name, sum=rack)
    terms = " + ".join(str(rules.value([tile])) for tile in rack)
    total = f"{terms} = {rules.value(rack)}" if len(rack) > 1 else terms
    return say("{name} holds {sum}", name=name, sum=total)


def _line(name: str, terms: str, points: int) -> Text:
    result = f"{points:+}".replace("-", "−") if points else "0"
    total = result if terms in (result, result.lstrip("+"), "−0") else f"{terms} = {result}"
    return say("{name} scores {sum}", name=name, sum=total)


def _points(
    values: dict[str, int], winners: tuple[str, ...], melded: int, factor: int
) -> tuple[dict[str, int], list[Text]]:
    lowest = values[winners[0]]
    losses = {name: value - lowest for name, value in values.items() if name not in winners}
    share, odd = divmod(sum(losses.values()), len(winners))
    scores, working = {}, []
    for name, value in values.items():
        if name in winners:
            points = share + melded + (odd if name == winners[0] else 0)
            terms = " + ".join(map(str, [*losses.values(), *([melded] if melded else [])])) or "0"
            if len(winners) > 1:
                terms += f" − {odd}" if odd else ""
                terms = (
                    f"({terms}) ÷ {len(winners)}" if " " in terms else f"{terms} ÷ {len(winners)}"
                )
                terms += f" + {odd}" if odd and name == winners[0] else ""
        else:
            points, terms = -losses[name], f"{lowest} − {value}" if lowest else f"−{value}"
        scores[name] = factor * points
        working.append(_line(name, f"({terms}) × 2" if factor > 1 else terms, scores[name]))
    return scores, working


def _gin(
    remainders: dict[str, int], ended: str | None, laid: int | None
) -> tuple[dict[str, int], list[Text]]:
    if ended is None or laid is None:
        raise InputError(
            say("Gin needs the player who ended the round, and the 8 to 11 tiles laid; give both.")
        )
    refuse_unknown([ended], remainders)
    check_laid(laid)
    order = [ended, *(name for name in remainders if name != ended)]
    lowest = min(order, key=remainders.__getitem__)
    parts: dict[str, list[int]] = {name: [] for name in remainders}
    working = []

    def award(name: str, points: int, reason: Text) -> None:
        parts[name].append(points)
        working.append(
            say("{name}: {points} for {reason}", name=name, points=points, reason=reason)
        )

    award(ended, GIN_BONUS[laid], say("laying {count} tiles", count=laid))
    if len(order) > 2:
        award(lowest, GIN_LOWEST_OF_MANY, say("the lowest remainder"))
    else:
        for name in order:
            parts[name].append(-remainders[name])
        award(lowest, GIN_LOWER_OF_TWO, say("the lowest remainder"))
        if remainders[order[1]] <= remainders[ended]:
            award(order[1], GIN_UNDERCUT, say("matching or beating the player who ended"))
    for name, points in parts.items():
        terms = " + ".join(map(str, points)).replace("+ -", "− ").replace("-", "−")
        working.append(_line(name, terms or "0", sum(points)))
    return {name: sum(points) for name, points in parts.items()}, working


def leaders(totals: Mapping[str, int], target: int) -> list[str]:
    """Who has won the game: the highest total, once it reaches the target."""
    best = max(totals.values())
    return [name for name, total in totals.items() if total == best] if best >= target > 0 else []
