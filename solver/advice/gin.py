"""Advice for gin: take or draw, go down or discard, and what to reveal."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from rummyscan.solver.advice.discards import least_useful
from rummyscan.solver.game.scoring import GIN_BONUS
from rummyscan.solver.game.tiles import Tile, without
from rummyscan.solver.referee.turn_faults import GIN_TILES
from rummyscan.solver.search.model import Model
from rummyscan.solver.search.plays import Play, Position, best_play, most_value, no_play, search
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say


@dataclass(frozen=True)
class GinAdvice:
    """What to take, lay and discard on a turn of gin, and the remainder that it leaves."""

    play: Play
    notes: tuple[Text, ...]
    remainder: int
    take_discard: bool | None = None
    discard: Tile | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "remainder": self.remainder,
            "take_discard": self.take_discard,
            "discard": str(self.discard) if self.discard else None,
        }


def advise_gin(position: Position, offered: Tile | None, time_limit: float) -> GinAdvice:
    """Advise on a turn of gin, with or without a discard on offer.

    With sets on the table the round has ended, and this player is revealing.
    """
    position, rules = replace(position, opening=False), position.rules
    most = max(GIN_TILES[-1], rules.dealt + 1)
    if len(position.rack) + bool(offered) > most:
        raise InputError(
            say(
                "A gin rack holds {most} tiles at most, with the one just taken; remove the extra.",
                most=most,
            )
        )
    if position.table:
        play = search(position, most_value, time_limit)
        remainder = rules.value(without(position.rack, play.placed))
        return GinAdvice(play, (say("Your remainder is {points}.", points=remainder),), remainder)
    if offered is None:
        return _after_drawing(position, time_limit)

    taken = replace(position, rack=(*position.rack, offered))
    with_it, as_it_is = _after_drawing(taken, time_limit), best_play(position, time_limit)
    take = len(best_play(taken, time_limit).placed) > len(as_it_is.placed)
    if with_it.play.placed and not take:
        take = _worth(with_it) >= _worth_of_a_draw(position, offered, time_limit)
    if take:
        notes = say("Take the discard, {tile}.", tile=offered), *with_it.notes
        return replace(with_it, notes=notes, take_discard=True)
    leave = say("Leave {tile}, and draw from the pool.", tile=offered)
    if len(as_it_is.placed) >= GIN_TILES[0]:
        anyway = _after_drawing(position, time_limit)
        return replace(anyway, notes=(leave, *anyway.notes), take_discard=False)
    return GinAdvice(
        no_play(position), (leave,), rules.value(without(position.rack, as_it_is.placed)), False
    )


def _worth(going_down: GinAdvice) -> int:
    return GIN_BONUS[len(going_down.play.placed)] - going_down.remainder


def _worth_of_a_draw(position: Position, offered: Tile, time_limit: float) -> float:
    """What a rack that can go down with any tile makes, on average, with an unseen one."""
    unseen = position.rules.box - Counter([*position.rack, offered])
    racks = {tile: replace(position, rack=(*position.rack, tile)) for tile in unseen}
    total = sum(unseen[t] * _worth(_after_drawing(rack, time_limit)) for t, rack in racks.items())
    return total / max(1, unseen.total())


def _after_drawing(position: Position, time_limit: float) -> GinAdvice:
    rack, rules = position.rack, position.rules
    melds = best_play(position, time_limit)
    laid = min(len(melds.placed), GIN_TILES[-1])
    if laid in GIN_TILES:

        def aim(model: Model) -> None:
            # Eight tiles score as much as nine, and may leave less behind.
            fewest = min(count for count in GIN_TILES if GIN_BONUS[count] == GIN_BONUS[laid])
            model.program.require(model.played(), fewest, GIN_TILES[-1])
            most_value(model)

        play = search(position, aim, time_limit)
        notes = [
            say(
                "You can go down with {count} tiles, for {points} points.",
                count=len(play.placed),
                points=GIN_BONUS[laid],
            )
        ]
        notes += [say("Draw first.")] if len(rack) <= rules.dealt else []
        return GinAdvice(play, tuple(notes), rules.value(without(rack, play.placed)))

    left = without(rack, melds.placed)
    notes = [
        say("You cannot go down yet: that takes 8 tiles in sets, and you have {count}.", count=laid)
    ]
    discard = least_useful(left or rack, rack, rules) if len(rack) > rules.dealt else None
    notes.append(say("Discard {tile}.", tile=discard) if discard else say("Draw first."))
    remainder = rules.value(left) - rules.value([discard] if discard in left else [])
    return GinAdvice(no_play(position), tuple(notes), remainder, discard=discard)
