"""A line of the score sheet: what is sent and stored of one round, and what it scores."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import MOST_POINTS, Held, Score, round_won, score_round
from rummyscan.solver.game.tiles import written
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


class Entry(Struct, kw_only=True):
    """One round's result as it is entered. Lists are in seating order."""

    racks: list[str] | None = None
    totals: list[int | None] | None = None  # for racks that were given only by their value
    melded: int | None = None
    one_go: bool | None = None
    ended: int | None = None  # in gin, the seat that went down
    laid: int | None = None
    void: bool | None = None  # in gin
    out: int | None = None  # in the children's games
    adjust: list[int] | None = None  # points that come from no round

    def scored(self, players: Sequence[str], rules: Rules) -> tuple[dict[str, Any], Score]:
        """The entry as it is stored, and its score."""
        if self.adjust is not None:
            if len(self.adjust) != len(players) or max(map(abs, self.adjust)) > MOST_POINTS:
                raise InputError(
                    say("Give each player a whole number, {most} at most.", most=MOST_POINTS)
                )
            points = dict(zip(players, self.adjust, strict=True))
            return {"adjust": self.adjust}, Score(points, (), ())
        if self.void and rules.is_gin:
            note = str(say("The pool ran out, so the round is void."))
            return {"void": True}, Score(dict.fromkeys(players, 0), (), (), (note,))
        if self.out is not None and rules.is_for_children:
            return {"out": self.out}, round_won(players, [_player(players, self.out)])
        return self._of_racks(players, rules)

    def _of_racks(self, players: Sequence[str], rules: Rules) -> tuple[dict[str, Any], Score]:
        racks = list(map(parse_tiles, self.racks or ()))
        totals = self.totals or [None] * len(racks)
        if not len(racks) == len(totals) == len(players):
            raise InputError(
                say("Give {count} racks, one for each player in turn.", count=len(players))
            )
        held: list[tuple[str, Held]] = [
            (name, rack if total is None else total)
            for name, rack, total in zip(players, racks, totals, strict=True)
        ]
        ender = None if self.ended is None else _player(players, self.ended)
        # In gin, players reveal in turn after the one who went down.
        revealed = dict(held[self.ended or 0 :] + held[: self.ended or 0])
        said: dict[str, Any] = {
            "melded": self.melded,
            "one_go": bool(self.one_go),
            "laid": self.laid,
        }
        stored = {"racks": list(map(written, racks)), "ended": self.ended, **said}
        if any(total is not None for total in totals):
            stored["totals"] = totals
        return stored, score_round(revealed, rules, ended=ender, **said)


def _player(players: Sequence[str], seat: int) -> str:
    if seat not in range(len(players)):
        raise InputError(say("There is no such seat in this round; reload the page."))
    return players[seat]
