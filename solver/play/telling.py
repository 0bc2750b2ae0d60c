"""Turns in words, and what a repair would change, to be said before it is made."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from rummyscan.solver.game import explain
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play import commands
from rummyscan.solver.play.apply import apply
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.round_state import RoundState, Turn
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count


def told(turn: Turn, name: str, rules: Rules) -> Text:
    """A turn in one sentence, which names no tile."""
    if rules.is_gin and turn.kind == "drew":
        return say("{name} discarded.", name=name)
    if turn.laid:
        return say_count(
            "{name} laid {count} tile.", "{name} laid {count} tiles.", len(turn.laid), name=name
        )
    return {
        "drew": say("{name} drew a tile.", name=name),
        "mistake": say("{name} made a wrong move.", name=name),
        "late": say("{name} ran out of time.", name=name),
    }.get(turn.kind, say("{name} passed.", name=name))


def praise(state: RoundState, name: str) -> Text:
    """Praise for the last play, in other words than for the one before."""
    ways = (
        say("Well played, {name}!", name=name),
        say("Nice one, {name}!", name=name),
        say("Good move, {name}!", name=name),
        say("Well spotted, {name}!", name=name),
        say("Bravo, {name}!", name=name),
    )
    return ways[(sum(seat.plays for seat in state.seats) - 1) % len(ways)]


def count_of(state: RoundState, seat: int) -> str:
    """A seat's count as it is shown: "5" if it is right, "5?" if it is near, or else "?"."""
    tiles = state.seats[seat].tiles
    if state.is_sure_of(seat) or seat == state.out:
        return str(tiles)
    return f"{tiles}?" if state.followed and seat not in state.unknown else "?"


class Outcome(NamedTuple):
    """One way to make a repair, and what it would change."""

    command: commands.Repair
    changes: list[Text]


def outcomes(game: GameState, repair: commands.Repair, now: float) -> list[Outcome]:
    """The different things that a repair could mean, the likeliest first."""
    ways = [repair]
    if isinstance(repair, commands.GiveTiles):
        ways += [structs.replace(repair, earlier=earlier) for earlier in (False, True)]
    elif isinstance(repair, commands.SetTurn):
        ways += [structs.replace(repair, others_drew=drew) for drew in (True, False)]
    found: list[Outcome] = []
    for way in ways:
        with suppress(InputError):
            changes = _changes(game, apply(game, way, now))
            if all(changes != other.changes for other in found):
                found.append(Outcome(way, changes))
    return found or [Outcome(repair, _changes(game, apply(game, repair, now)))]


def _changes(before: GameState, after: GameState) -> list[Text]:
    old, new, names = before.round.state, after.round.state, after.round.players
    had = Counter((turn.seat, turn.kind, turn.laid) for turn in old.turns)
    changes = []
    for turn in new.turns:
        had[turn.seat, turn.kind, turn.laid] -= 1
        if had[turn.seat, turn.kind, turn.laid] < 0:
            changes.append(told(turn, names[turn.seat], new.rules))
            changes += [explain.penalty(turn.penalty)] if turn.penalty else []
    for seat, name in enumerate(names):
        was, count = count_of(old, seat), count_of(new, seat)
        if was != count:
            changes.append(say("{name}'s tiles: {was} → {count}.", name=name, was=was, count=count))
        if old.seats[seat].opened and not new.seats[seat].opened:
            changes.append(say("{name} has not opened.", name=name))
        elif new.seats[seat].opened and not (old.seats[seat].opened or new.seats[seat].plays):
            changes.append(say("{name} has opened.", name=name))
    return [*changes, say("It is {name}'s turn.", name=names[new.current])]
