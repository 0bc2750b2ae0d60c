"""Quick answers, with no game: a play, hints, or a verdict on a table.

A question brings all its tiles and leaves nothing here, so no answer depends on an earlier one.
"""

from typing import Any, Literal

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game import explain
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.play.commands import Unsure
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.doubts import doubts_in
from rummyscan.solver.referee.verdicts import Attempt, judge
from rummyscan.solver.search.plays import Position
from rummyscan.solver.search.stages import staged
from rummyscan.solver.text.words import say
from rummyscan.webui.requests import read
from rummyscan.webui.screens.advice import shown_advice, shown_hints
from rummyscan.webui.screens.notices import drawn_faults
from rummyscan.webui.views.scans import read_table_upload, rules_in_force
from rummyscan.webui.views.settings import box_question
from rummyscan.webui.views.wishes import Wishes, has_yet_to_draw

routes = Blueprint("quick", __name__)
_HEADLINES = {
    "legal": say("Every row is a set."),
    "illegal": say("Not quite."),
    "unsure": say("I need to ask about a tile first."),
}


def quick_page(question: Literal["play", "check"]) -> str:
    sample = question == "play" and bool(request.args.get("sample"))
    return (not sample and box_question()) or render_template(
        "quick.html", question=question, sample=sample, rules=rules_in_force()
    )


def _naming_its_rules(answer: dict[str, Any]) -> dict[str, Any]:
    return answer | {"rules_used": str(explain.title(rules_in_force()))}


@routes.post("/page/quick/photo")
def photo() -> ResponseReturnValue:
    return read_table_upload()[2]


class _Play(Wishes):
    table: str
    rack: str
    opening: bool = False
    hint: bool = False


@routes.post("/page/quick/play")
def play() -> ResponseReturnValue:
    asked, rules = read(_Play), rules_in_force()
    position = Position(parse_table(asked.table), parse_tiles(asked.rack), rules, asked.opening)
    if has_yet_to_draw(position) and not asked.discard:
        return _naming_its_rules({"asks_offer": True})
    if asked.hint:
        return _naming_its_rules(shown_hints(asked.hints(position)))
    return _naming_its_rules(shown_advice(asked.advice(position, Rivals())))


class _Table(Struct):
    table: str
    unsure: Unsure = ()


@routes.post("/page/quick/check")
def check() -> ResponseReturnValue:
    asked, rules = read(_Table), rules_in_force()
    table = parse_table(asked.table)
    doubts = doubts_in(table, asked.unsure, "table")
    verdict = judge(Attempt(table, None, None, rules), doubts, mend=False)
    return _naming_its_rules(
        {
            "kind": verdict.verdict,
            "headline": str(_HEADLINES[verdict.verdict]),
            "faults": drawn_faults(verdict.faults),
            "lines": () if verdict.questions else verdict.notes,
            "table": str(table),
            "new": [],
        }
    )


@routes.post("/page/quick/fix")
def fix() -> ResponseReturnValue:
    table, rules = parse_table(read(_Table).table), rules_in_force()
    restored = mending.restore(table, rules)
    return {"plan": staged(table, restored.steps, rules).to_json(), "notes": restored.notes}
