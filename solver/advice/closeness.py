"""How close a rack with no play is to having one. All of this gives the rack away."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from rummyscan.solver.game.sets import points
from rummyscan.solver.game.tiles import Row, Table, Tile, in_order, names
from rummyscan.solver.search.arrange import arrange, newly_laid
from rummyscan.solver.search.model import Model, Problem
from rummyscan.solver.search.plays import Position
from rummyscan.solver.text.words import Text, say

_SECONDS = 3.0
_MOST_NAMED = 6


@dataclass(frozen=True)
class Closeness:
    """What a rack with no play is worth, and the draws that would give it one.

    Whatever is None could not be worked out in time, or does not apply.
    """

    points: int | None  # what the rack's own sets are worth, before an opening
    needed: int
    draws: Row | None  # the tiles that would give a play, those that lay the most first
    helpful: int  # their copies, among the tiles
    unseen: int  # that this player cannot see

    @property
    def sentences(self) -> list[Text]:
        said = []
        if self.points is not None:
            said.append(
                say(
                    "Your sets make {points} of the {needed} points.",
                    points=self.points,
                    needed=self.needed,
                )
            )
        if self.draws is None:
            return said
        if not self.draws:
            return [*said, say("No single tile would give you a play yet.")]
        *first, last = self.draws[:_MOST_NAMED]
        tiles = say("{tile:the}", tile=last)
        for tile in first[-1:]:
            tiles = say("{tile:the} or {last}", tile=tile, last=tiles)
        for tile in first[-2::-1]:
            tiles = say("{tile:the}, {rest}", tile=tile, rest=tiles)
        odds = {"tiles": tiles, "helpful": self.helpful, "unseen": self.unseen}
        if len(self.draws) > _MOST_NAMED:
            draws = say(
                "{helpful} of the {unseen} unseen tiles would give you a play, above all {tiles}.",
                **odds,
            )
        else:
            draws = say(
                "You would have a play with {tiles}: {helpful} of the {unseen} unseen tiles.",
                **odds,
            )
        return [*said, draws]

    def to_json(self) -> dict[str, Any]:
        draws = None if self.draws is None else names(self.draws)
        return {"points": self.points, "needed": self.needed, "draws": draws}


def closeness(position: Position, unseen: Counter[Tile], *, may_draw: bool = True) -> Closeness:
    deadline = time.monotonic() + _SECONDS
    problem = position.problem
    needed = problem.rules.opening_points if problem.opening else 0
    worth = _own_points(problem, deadline) if needed else None
    laid = _laid_with_each(problem, unseen, deadline) if may_draw else None
    draws = None if laid is None else tuple(tile for tile, _ in laid.most_common())
    return Closeness(worth, needed, draws, sum(unseen[t] for t in draws or ()), unseen.total())


def _own_points(problem: Problem, deadline: float) -> int | None:
    def aim(model: Model) -> None:
        for x, column in model.stocks[0].columns.items():
            model.reward({x: 1}, sum(face.number for face in column.faces))

    found = arrange(
        Problem(Table(), problem.rack, problem.rules), [], aim, deadline - time.monotonic()
    )
    return sum(points(row, problem.rules) for row in found.sets or []) if found.proven else None


def _laid_with_each(
    problem: Problem, unseen: Counter[Tile], deadline: float
) -> Counter[Tile] | None:
    laid = Counter[Tile]()
    for tile in in_order(unseen):
        drawn = replace(problem, rack=(*problem.rack, tile))
        found = arrange(drawn, [], lambda m: m.reward(m.played(), 1), deadline - time.monotonic())
        if not found.proven:
            return None
        laid[tile] = len(newly_laid(drawn, found.sets or []))
    return +laid
