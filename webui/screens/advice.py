"""Advice and hints, as a screen shows them."""

from typing import Any

from rummyscan.solver.advice.turn import Advice, headline
from rummyscan.solver.search.plays import Play
from rummyscan.solver.text.words import say, worded


def _staged(play: Play) -> dict[str, Any]:
    return {**play.to_json(), "headline": str(headline(play)), "plan": play.plan.to_json()}


def shown_advice(advice: Advice) -> dict[str, Any]:
    return {
        **advice.to_json(),
        **_staged(advice.play),
        **({"headline": str(say("Hold back"))} if advice.holds_back else {}),
        "notes": worded(advice.remarks),
        "from": str(advice.position.table),
        "choices": [] if advice.why else [_staged(play) for play in advice.choices],
    }


def shown_hints(advice: Advice) -> dict[str, Any]:
    return {
        "ladder": [hint.to_json() for hint in advice.ladder],
        "from": str(advice.position.table),
    }
