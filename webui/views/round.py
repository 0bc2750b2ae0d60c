"""The round: its public routes, and the commands of the page's screens."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, TypeVar

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.referee import events as ev
from rummyscan.webui import guard
from rummyscan.webui.evening import refereeing, rounds, screens
from rummyscan.webui.evening.holder import GameHost, evening
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.storage.scene import Count

routes = Blueprint("round", __name__)
_LONGEST_WAIT = 8  # seconds; a screen that hears nothing for longer says that it is not connected


class Command(Struct, kw_only=True):
    revision: int


class SeatCommand(Command):
    seat: int


Asked = TypeVar("Asked", bound=Command)
Action = Callable[[GameHost, Asked], None]
View = Callable[[], ResponseReturnValue]


def command(shape: type[Asked], *, settled: bool = False) -> Callable[[Action[Asked]], View]:
    """Act on the turn that the sender saw, and answer with its screen.

    A `settled` command first waits for a photo that is being read, or for hands to leave the table.
    """

    def as_view(act: Action[Asked]) -> View:
        @wraps(act)
        def view() -> ResponseReturnValue:
            host, asked = evening(), read(shape)
            if settled:
                host.settle()
            with host.acting(asked.revision):
                act(host, asked)
                return screens.screen(host, guard.device())

        return view

    return as_view


@routes.get("/api/round")
def show() -> ResponseReturnValue:
    with evening().lock:
        return screens.public(evening())


class _Turn(Command):
    table: str | None = None
    drew: bool | None = None


@routes.post("/api/round/turns")
def take_turn() -> ResponseReturnValue:
    host, asked = evening(), read(_Turn)
    if (asked.table is None) != bool(asked.drew):
        raise wrong("table")
    judged: dict[str, Any] = {}
    with host.acting(asked.revision) as round_:
        if asked.table is None:
            host.commit(round_.draw(time.time()))
        else:
            verdict = refereeing.close_turn(host, round_, parse_table(asked.table)).to_json()
            judged = {key: verdict[key] for key in ("verdict", "faults", "penalty")}
        return screens.public(host) | judged


@routes.post("/api/round/undo")
def take_back() -> ResponseReturnValue:
    host = evening()
    with host.acting(read(Command).revision):
        refereeing.undo(host, tiles_stay=False)
        return screens.public(host)


@routes.get("/page/round")
def news() -> ResponseReturnValue:
    host = evening()
    host.wait_for_news(request.args.get("since"), _LONGEST_WAIT)
    return screens.screen(host, guard.device())


class _Done(Command):
    sure: bool = False


@routes.post("/page/done")
@command(_Done, settled=True)
def done(host: GameHost, asked: _Done) -> None:
    refereeing.done(host, sure=asked.sure)


@routes.post("/page/retry")
@command(Command)
def retry(host: GameHost, _: Command) -> None:
    refereeing.retry(host)


@routes.post("/page/drew")
@command(Command, settled=True)
def drew(host: GameHost, _: Command) -> None:
    refereeing.drew(host)


class _Undo(Command):
    tiles_stay: bool = False


@routes.post("/page/undo")
@command(_Undo)
def undo(host: GameHost, asked: _Undo) -> None:
    refereeing.undo(host, tiles_stay=asked.tiles_stay)


class _Whose(SeatCommand):
    spots: frozenset[tuple[int, int]]


@routes.post("/page/whose")
@command(_Whose)
def whose(host: GameHost, asked: _Whose) -> None:
    refereeing.they_were(host, asked.seat, asked.spots)


@routes.post("/page/first-play")
@command(Command)
def first_play(host: GameHost, _: Command) -> None:
    refereeing.first_play(host)


class _Correction(Command):
    table: bool = False  # take the table as it lies for the last legal one
    current: int | None = None
    opened: tuple[bool, ...] | None = None
    tiles: tuple[Count, ...] | None = None
    exact: bool | None = None


@routes.post("/page/correct")
@command(_Correction)
def correct(host: GameHost, asked: _Correction) -> None:
    table = str(host.lying) if asked.table else None
    event = ev.Corrected(
        table, asked.current, asked.opened, asked.tiles, asked.exact, at=time.time()
    )
    host.commit(host.round.push(event), table=host.scene.table, unsure=host.scene.unsure)


@routes.post("/page/their-turn")
@command(SeatCommand)
def their_turn(host: GameHost, asked: SeatCommand) -> None:
    """Any new tiles on the table stay there, for that player's Done."""
    lying = {"table": host.scene.table, "unsure": host.scene.unsure}
    host.commit(host.round.passed_to(asked.seat, time.time()), **lying)


class _Clock(Command):
    action: Literal["start", "pause", "restart"]


@routes.post("/page/clock")
@command(_Clock)
def clock(host: GameHost, asked: _Clock) -> None:
    host.commit(host.round.push(ev.Clock(asked.action, at=time.time())))


class _End(Command):
    out: int | None = None


@routes.post("/page/end")
@command(_End)
def end(host: GameHost, asked: _End) -> None:
    host.commit(host.round.push(ev.Ended(asked.out, at=time.time())))


@routes.post("/page/leave")
@command(Command)
def leave(host: GameHost, _: Command) -> None:
    rounds.leave_game(host)
