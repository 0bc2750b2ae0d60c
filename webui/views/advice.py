"""Advice and hints from the round as it stands. They go only to the device that has the rack."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from rummyscan.solver.advice.discards import least_useful
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.tiles import Row, without
from rummyscan.solver.play import positions, racks
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.seats import Seat
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import read
from rummyscan.webui.screens.advice import shown_advice, shown_hints
from rummyscan.webui.seats import sender_of
from rummyscan.webui.views.wishes import Wishes

routes = Blueprint("advice", __name__)


def _kept(game: GameState, number: int) -> tuple[Seat, Row]:
    seat = racks.own_seat(game, number, guard.device().token)
    if not seat or seat.rack is None:
        raise InputError(say("Show the rack first."))
    return seat, seat.rack


@routes.post("/page/advice")
def best_play() -> ResponseReturnValue:
    host, asked = game_host(), read(Wishes)
    with host.lock:
        game, number = host.state, sender_of(host, guard.device()).own_seat
    seat, rack = _kept(game, number)
    position = positions.position_for(game, number, rack)
    drawn = seat.just_drawn if seat.just_drawn in rack else None
    advice = asked.advice(position, Rivals.of(game.round, number), drawn)
    answer = shown_advice(advice)
    if seat.to_give > 0 and not advice.give_up:
        spare, known = without(rack, advice.play.placed), [*position.table.tiles.elements(), *rack]
        answer["discard"] = str(least_useful(spare or rack, known, position.rules))
    return answer


class _Hint(Wishes):
    rack: str | None = None  # as it is now; it is used for this hint, and not kept
    own: bool = False  # for this device's seat, whoever's turn it is


@routes.post("/page/hints")
def hints() -> ResponseReturnValue:
    host, asked = game_host(), read(_Hint)
    with host.lock:
        game, sender = host.state, sender_of(host, guard.device())
    seat = sender.own_seat if asked.own else game.round.state.current
    rack = _kept(game, seat)[1] if asked.rack is None else parse_tiles(asked.rack)
    position = positions.position_for_a_hint(game, seat, rack, is_kept=asked.rack is None)
    return shown_hints(asked.hints(position))
