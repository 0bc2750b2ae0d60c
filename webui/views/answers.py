"""Questions that bring their own tiles, and leave the round alone."""

from collections.abc import Iterable
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from msgspec import Struct, field

from rummyscan.solver.advice.turn import advise, headline
from rummyscan.solver.game import explain
from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.sets import is_set, points
from rummyscan.solver.game.tiles import names
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.doubts import Doubt, Part, UnsureTile
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.referee.verdicts import Attempt, judge
from rummyscan.solver.search.plays import Play, Position
from rummyscan.solver.search.steps import Step, way_to
from rummyscan.webui.requests import read
from rummyscan.webui.views.scans import rules_in_force

routes = Blueprint("answers", __name__)


class _Tiles(Struct, kw_only=True):
    table: str | None = None
    rack: str | None = None
    opening: bool | None = None


def drawn_steps(steps: Iterable[Step]) -> list[dict[str, Any]]:
    """Each step, with the table after it and where its tiles lay at first."""
    return [
        {
            **step.to_json(),
            "origins": [piece.origin for piece in step.pieces if piece.origin],
            "rows": [
                [
                    {"tile": str(p.tile), "from_rack": not p.origin, "moved": p in step.pieces}
                    for p in row
                ]
                for row in step.rows
                if row
            ],
        }
        for step in steps
    ]


def drawn_play(play: Play) -> dict[str, Any]:
    return {**play.to_json(), "headline": str(headline(play)), "steps": drawn_steps(play.steps)}


class _Suggest(_Tiles):
    drawn: str | None = None
    discard: str | None = None
    keep_jokers: bool | None = None


@routes.post("/api/suggest")
def suggest() -> ResponseReturnValue:
    asked, rules = read(_Suggest), rules_in_force()
    table, rack = parse_table(asked.table or ""), parse_tiles(asked.rack or "")
    advice = advise(
        Position(table, rack, rules, bool(asked.opening)),
        drawn=parse_tile(asked.drawn) if asked.drawn else None,
        discard=parse_tile(asked.discard) if asked.discard else None,
        keep_jokers=bool(asked.keep_jokers),
    )
    return {
        **advice.to_json(),
        **drawn_play(advice.play),
        "rules": rules.name,
        "choices": [drawn_play(play) for play in advice.choices],
        "hints": advice.hints,
    }


@routes.post("/api/rows")
def rows() -> ResponseReturnValue:
    """Typed tiles as rows, and which of them are sets."""
    table, rules = parse_table(read(_Tiles).table or ""), rules_in_force()
    if "typed" in request.args:
        rules.check_box(table.tiles.elements())
    return {
        "rows": [
            {"tiles": names(row), "is_set": is_set(row, rules), "points": points(row, rules)}
            for row in table
        ]
    }


class _Doubt(UnsureTile, frozen=True, kw_only=True):
    part: Part = field(name="in")

    def parsed(self) -> Doubt:
        spot = Spot(parse_tile(self.tile or "J"), self.row, self.index)
        return Doubt(self.part, spot, self.readings)


class _Check(_Tiles):
    after: str | None = None
    more: bool | None = None
    doubts: list[_Doubt] | None = None


@routes.post("/api/check")
def check() -> ResponseReturnValue:
    asked, rules = read(_Check), rules_in_force()
    after = None if asked.after is None else parse_table(asked.after)
    rack = None if asked.rack is None else parse_tiles(asked.rack)
    attempt = Attempt(parse_table(asked.table or ""), after, rack, rules, bool(asked.opening))
    doubts = [doubt.parsed() for doubt in (asked.doubts or [])[:200]]
    verdict = judge(attempt, doubts, tell_more=bool(asked.more))
    late = str(explain.penalty(rules.late_penalty)) if rules.late_penalty else None
    return {
        **verdict.to_json(),
        "fix": drawn_steps(verdict.fix),
        "rules": rules.name,
        "if_late": late,
    }


class _Restore(_Tiles):
    to: str | None = None


@routes.post("/api/restore")
def restore() -> ResponseReturnValue:
    """The way back to the table `to`; without one, to any table of sets."""
    asked, rules = read(_Restore), rules_in_force()
    table = parse_table(asked.table or "")
    if asked.to is None:
        restored = mending.restore(table, rules)
        return {**restored.to_json(), "steps": drawn_steps(restored.steps)}
    goal = parse_table(asked.to)
    for each in (table, goal):
        rules.check_box(each.tiles.elements())
    return {"table": str(goal), "steps": drawn_steps(way_to(table, goal, rules)[1]), "notes": []}
