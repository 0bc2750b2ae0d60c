"""The hint ladder: each rung tells more, and lights up what it speaks of."""

from dataclasses import dataclass, replace
from typing import Any

from rummyscan.solver.game.tiles import JOKER, Row, names
from rummyscan.solver.search.plays import Play, Position, best_play, choices, simplest_play
from rummyscan.solver.search.stages import Plan
from rummyscan.solver.search.steps import set_name
from rummyscan.solver.text.words import Text, say, together


@dataclass(frozen=True)
class Hint:
    """One rung of the ladder: a sentence, and what glows with it."""

    text: Text
    rack: Row = ()  # the tiles that glow on the rack
    rows: tuple[int, ...] = ()  # the sets that glow on the table
    plan: Plan | None = None  # on the last rung

    def to_json(self) -> dict[str, Any]:
        plan = self.plan.to_json() if self.plan else None
        return {"text": str(self.text), "rack": names(self.rack), "rows": self.rows, "plan": plan}


def easiest_play(position: Position) -> Play:
    """The play that a child is led to. It spends a joker only if no other play can be made."""
    plain = replace(position, rack=tuple(tile for tile in position.rack if tile != JOKER))
    best = best_play(plain)
    if not best.placed:
        plain, best = position, best_play(position)
    plays = [simplest_play(plain), *choices(plain, best)]
    return min(plays, key=lambda play: (play.placed.count(JOKER), play.moved, len(play.steps)))


def ladder(position: Position, play: Play, first: Text, *before_stages: Text) -> list[Hint]:
    """The hints, from `first`, which names no tile, to the whole of a play that lays something."""
    table, rules = position.table, position.rules
    stage, tile = min(
        ((s, p.tile) for s in play.plan.stages for p in s.pieces if not p.origin),
        # In gin, a play may use the discard, which is not on the rack yet.
        key=lambda pair: (pair[1] == JOKER, pair[1] not in position.rack),
    )
    # Hints are read before anything is moved, so sets go by how they lie at first.
    lenders = [piece for piece in stage.pieces if piece.origin]
    rows = tuple(dict.fromkeys(piece.origin[0] for piece in lenders if piece.origin))
    if stage.target in rows:
        rows = (stage.target,)
        where = say("Now look at {set}.", set=set_name(table[stage.target], table, rules))
    elif lenders and all(piece.tile == JOKER for piece in lenders):
        where = say("It makes a new set with a joker from the table.")
    elif lenders:
        name = set_name(table[rows[0]], table, rules)
        where = say("It makes a new set with help from {set}.", set=name)
    else:
        where = say("It makes a new set with other tiles of your rack.")
    own = tuple(piece.tile for piece in stage.pieces if not piece.origin)
    touched = {p.origin[0] for s in play.plan.stages for p in s.pieces if p.origin}
    return [
        Hint(first),
        Hint(say("Look at your {tile}.", tile=tile), (tile,)),
        Hint(where, (tile,) if lenders else own, rows),
        Hint(
            together(*before_stages, *play.plan.sentences),
            play.placed,
            tuple(sorted(touched)),
            play.plan,
        ),
    ]
