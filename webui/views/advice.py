"""Advice and hints from the round as it stands. They go only to the device that has the rack."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.advice.discards import least_useful
from rummyscan.solver.advice.turn import Advice, advise, headline
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.tiles import Row, Tile, without
from rummyscan.solver.search.plays import Play, Position
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say, worded
from rummyscan.webui import guard
from rummyscan.webui.evening import racks, refereeing
from rummyscan.webui.evening.holder import GameHost, evening
from rummyscan.webui.requests import read
from rummyscan.webui.views.player import my_seat
from rummyscan.webui.views.scans import rules_in_force

routes = Blueprint("advice", __name__)


def _own_rack(host: GameHost, seat: int) -> Row:
    if (rack := racks.rack_of(host, seat, guard.device())) is None:
        raise InputError(say("Show the rack first."))
    return rack


def _staged(play: Play) -> dict[str, Any]:
    return {**play.to_json(), "headline": str(headline(play)), "plan": play.plan.to_json()}


def _answer(advice: Advice) -> dict[str, Any]:
    return {
        **advice.to_json(),
        **_staged(advice.play),
        **({"headline": str(say("Hold back"))} if advice.holds_back else {}),
        "notes": worded(advice.remarks),
        "from": str(advice.position.table),
        "choices": [] if advice.why else [_staged(play) for play in advice.choices],
    }


class _Wishes(Struct):
    keep_jokers: bool = False
    to_win: bool = False
    discard: str | None = None


def _rivals(host: GameHost, seat: int) -> Rivals:
    """With no set-up, nobody tells the round what the others do."""
    return Rivals() if racks.is_alone(host) else Rivals.of(host.round, seat)


def _on_offer(asked: _Wishes, position: Position) -> Tile | None:
    """The discard matters only until the player has taken a tile."""
    rules = position.rules
    may_take = rules.is_gin and len(position.rack) <= rules.dealt and not position.table
    return parse_tile(asked.discard) if asked.discard and may_take else None


@routes.post("/page/advice")
def best_play() -> ResponseReturnValue:
    host, asked = evening(), read(_Wishes)
    with host.lock:
        round_, number = host.round, my_seat(host)
        rack, rules = _own_rack(host, number), round_.rules
        seat = racks.own_seat(host, number, guard.device())
        assert seat  # or there would be no rack
        table, rivals = racks.table_for(host, number, rack), _rivals(host, number)
        opening = racks.must_open(host, number)
    position = Position(table, rack, rules, opening)
    advice = advise(
        position,
        drawn=seat.just_drawn if seat.just_drawn in rack else None,
        discard=_on_offer(asked, position),
        keep_jokers=asked.keep_jokers and not asked.to_win,
        to_win=rivals if asked.to_win else None,
    )
    answer = _answer(advice)
    if seat.to_give > 0 and not advice.give_up:
        spare = without(rack, advice.play.placed) or rack
        answer["discard"] = str(least_useful(spare, [*table.tiles.elements(), *rack], rules))
    return answer


class _Hint(_Wishes):
    rack: str | None = None  # as it is now; it is used for this hint, and not kept
    own: bool = False  # for this device's seat, whoever's turn it is


@routes.post("/page/hints")
def hints() -> ResponseReturnValue:
    host, asked = evening(), read(_Hint)
    with host.lock:
        round_ = host.round
        seat = my_seat(host) if asked.own else round_.state.current
        lying, rules, opening = host.lying, round_.rules, racks.must_open(host, seat)
        new = racks.new_tiles(host) if seat == round_.state.current else ()
        rest = (
            without(_own_rack(host, seat), new) if asked.rack is None else parse_tiles(asked.rack)
        )
        sound_so_far = new and not opening and not round_.attempt(lying).faults()
        if sound_so_far or (refereeing.is_joining(host) and lying):
            position = Position(lying, rest, rules, False)
        else:
            whole = (*rest, *new)
            position = Position(racks.table_for(host, seat, whole), whole, rules, opening)
    advice = advise(position, discard=_on_offer(asked, position))
    return {"ladder": [hint.to_json() for hint in advice.ladder], "from": str(position.table)}


class _Sample(Struct):
    table: str
    rack: str


@routes.post("/page/sample")
def sample() -> ResponseReturnValue:
    asked = read(_Sample)
    position = Position(parse_table(asked.table), parse_tiles(asked.rack), rules_in_force())
    return _answer(advise(position))
