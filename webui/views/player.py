"""The player's screen: their seat, their rack, and their turn."""

import time

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.events import RackChanged
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui import guard
from rummyscan.webui.evening import racks, refereeing, rounds, screens
from rummyscan.webui.evening.holder import GameHost, evening, moved_on
from rummyscan.webui.phones import phones
from rummyscan.webui.requests import read
from rummyscan.webui.storage.scene import Unsure, doubts_in
from rummyscan.webui.views.round import Command, SeatCommand, command
from rummyscan.webui.views.scans import rules_in_force
from rummyscan.webui.views.settings import ask_for_game

routes = Blueprint("player", __name__)


@routes.get("/play")
def page() -> ResponseReturnValue:
    if request.args.get("sample"):
        return render_template("sample.html", rules=rules_in_force())
    rounds.forget_stale_round(evening())
    return ask_for_game() or render_template("play.html")


@routes.get("/join")
def join_page() -> str:
    return render_template("join.html")


def my_seat(host: GameHost) -> int:
    if (seat := racks.seat_of(host, guard.device())) is None:
        raise InputError(say("Choose your seat first."))
    return seat


@routes.post("/page/seat")
@command(SeatCommand)
def sit(host: GameHost, asked: SeatCommand) -> None:
    host.round.check_seat(asked.seat)
    me, name = guard.device(), host.round.players[asked.seat]
    if guard.from_this_machine():
        racks.sit_at_laptop(host, me, name)
    else:
        phones().join(me.token, name)


class _Rack(Struct):
    """A rack is not part of a turn, so it names the round and not the revision."""

    deal: int | None
    rack: str | None
    unsure: tuple[Unsure, ...] = ()


@routes.put("/page/rack")
def show_rack() -> ResponseReturnValue:
    host, asked = evening(), read(_Rack)
    rack = None if asked.rack is None else parse_tiles(asked.rack)
    doubts = doubts_in(Table([rack or ()]), asked.unsure, "rack")
    with host.lock:
        if asked.deal not in (None, host.deal.id):
            raise moved_on()
        racks.show_rack(host, my_seat(host), guard.device(), rack, doubts)
        return screens.screen(host, guard.device())


class _Named(Struct):
    held: int  # how many tiles the sender saw on the rack, so that a double tap names one tile
    drew: str | None = None
    gave: str | None = None
    took_discard: bool = False


@routes.post("/page/rack/tile")
def name_tile() -> ResponseReturnValue:
    host, asked = evening(), read(_Named)
    drew, gave = (text and str(parse_tile(text)) for text in (asked.drew, asked.gave))
    with host.lock:
        seat = my_seat(host)
        rack = racks.rack_of(host, seat, guard.device())
        if rack is None or len(rack) != asked.held:
            raise moved_on()
        change = RackChanged(seat, drew, gave, at=time.time())
        racks.name_tile(host, change, took_discard=asked.took_discard)
        return screens.screen(host, guard.device())


class _Lay(Command):
    table: str


@routes.post("/page/lay")
@command(_Lay)
def lay(host: GameHost, asked: _Lay) -> None:
    racks.lay(host, my_seat(host), parse_table(asked.table))


@routes.post("/page/pass")
@command(Command, settled=True)
def pass_turn(host: GameHost, _: Command) -> None:
    refereeing.drew(host, racks.on_turn(host, my_seat(host)))


@routes.post("/page/laid")
@command(Command, settled=True)
def laid(host: GameHost, _: Command) -> None:
    """The new tiles on the table are this player's."""
    round_ = racks.on_turn(host, my_seat(host))
    if racks.is_alone(host):
        refereeing.close_turn(host, round_, host.lying)
    else:
        refereeing.done(host)


@routes.post("/page/my-turn")
@command(Command)
def my_turn(host: GameHost, _: Command) -> None:
    seat = my_seat(host)
    if host.deal.game:
        racks.claim_turn(host, seat, racks.rack_of(host, seat, guard.device()))
    else:
        racks.catch_up(host, seat)
