"""The tally of the round that has just ended, and of one that is corrected or only added up."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import msgspec
from flask import Blueprint
from flask.typing import ResponseReturnValue
from msgspec import UNSET, Meta, Struct, UnsetType

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.rules import MOST_PLAYERS
from rummyscan.solver.game.scoring import check_laid, check_melded
from rummyscan.solver.game.tiles import Row, written
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.tally import Leftover, Tally, tally_of_entry
from rummyscan.solver.text.words import say
from rummyscan.webui import guard
from rummyscan.webui.evening import notices, scorekeeper, screens, tallies
from rummyscan.webui.evening.holder import GameHost, evening, moved_on
from rummyscan.webui.household import household
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.storage.games import ConflictError, Games
from rummyscan.webui.storage.scene import RackAccess
from rummyscan.webui.views.round import Command, command

routes = Blueprint("tally", __name__)
_RowId = Annotated[int, Meta(ge=0, le=2**53)]
_Code = Annotated[str, Meta(pattern=r"\A([rbkyg]([1-9]|1[0-3])|J|\?)\Z")]


class _Rack(Struct):
    tiles: str | None = None
    total: int | None = None
    agreed: bool = False
    unsure: Annotated[tuple[tuple[_Code, tuple[_Code | None, ...]], ...], Meta(max_length=200)] = ()

    @property
    def row(self) -> Row | None:
        return None if self.tiles is None or self.total is not None else parse_tiles(self.tiles)


@contextmanager
def _tallying(host: GameHost, deal: int | None) -> Iterator[Round]:
    """A tally is no part of a turn, so its commands name the round and not the revision."""
    with host.lock:
        now = host.round.state
        if deal != host.deal.id or not (now.over or now.out is not None):
            raise moved_on()
        # In gin, to count a rack is to stop laying tiles.
        yield host.round if now.over else host.round.push(ev.Ended(now.out, at=time.time()))


def _declaring(round_: Round, **said: Any) -> Round:
    declared = msgspec.structs.replace(round_.state.declared, **said)
    if declared == round_.state.declared:
        return round_
    return round_.push(msgspec.structs.replace(declared, at=time.time()))


class _Given(Struct):
    deal: int | None
    seat: int
    rack: _Rack
    was: str | None = None  # the tiles that a correction began from


@routes.put("/page/tally/rack")
def give_rack() -> ResponseReturnValue:
    host, asked = evening(), read(_Given)
    seat, rack, row = asked.seat, asked.rack, asked.rack.row
    with _tallying(host, asked.deal) as round_:
        held = round_.state.seats[round_.check_seat(seat)]
        if asked.was is not None and (
            held.total is not None or Counter(held.rack or ()) != Counter(parse_tiles(asked.was))
        ):
            raise ConflictError(say("Someone has just changed this rack; look at it again."))
        kept = host.scene.racks
        if row is None:
            round_ = round_.push(ev.Counted(seat, rack.total, at=time.time()))
        else:
            round_ = round_.push(ev.RackSeen(seat, written(row), at=time.time()))
            # If the round is taken up again, the rack is only for the device that kept it before.
            keeper = kept.get(seat, RackAccess(""))
            kept = kept | {seat: msgspec.structs.replace(keeper, unsure=rack.unsure)}
        agreed = set(round_.state.declared.agreed) - {seat} | ({seat} if rack.agreed else set())
        host.commit(_declaring(round_, agreed=tuple(sorted(agreed))), racks=kept)
        return screens.screen(host, guard.device())


class _Plays(Struct):
    deal: int | None
    melded: int | UnsetType | None = UNSET
    one_go: bool | UnsetType = UNSET
    laid: int | UnsetType = UNSET


@routes.put("/page/tally/plays")
def declare() -> ResponseReturnValue:
    host, said = evening(), msgspec.to_builtins(read(_Plays))
    check_melded(said.get("melded"))
    if "laid" in said:
        check_laid(said["laid"])
    with _tallying(host, said.pop("deal")) as round_:
        host.commit(_declaring(round_, **said))
        return screens.screen(host, guard.device())


@routes.post("/page/next-round")
@command(Command)
def rematch(host: GameHost, _: Command) -> None:
    scorekeeper.rematch(host)


class _Draft(Struct):
    game: _RowId | None = None
    round: _RowId = 0
    racks: Annotated[list[_Rack | None], Meta(max_length=MOST_PLAYERS)] | None = None
    out: int | None = None
    melded: int | None = None
    one_go: bool = False
    laid: int | None = None


@routes.post("/page/tally/draft")
def draft() -> ResponseReturnValue:
    """Nothing is kept. Without `racks`, the draft begins as the stored round."""
    asked, home = read(_Draft), household()
    racks = [rack or _Rack() for rack in asked.racks or ()]
    players, rules = notices.numbered_players(len(racks)), home.rules
    if asked.game:
        game = Games(home.store).get(asked.game)
        round_ = game.round(asked.round)
        players, rules = game.players, game.rules_for(round_, [rack.tiles or "" for rack in racks])
        if not racks:
            entry = msgspec.convert(round_.entry, Entry)
            stored = tally_of_entry(entry, players, game.rules_for(round_, entry.racks or ()))
            return tallies.shown(stored, {})
    if not players or len(racks) != len(players) or asked.out not in (None, *range(len(racks))):
        raise wrong("racks")
    left = [Leftover(r.row, r.total, None, r.agreed, bool(r.unsure)) for r in racks]
    tally = Tally(rules, players, asked.out, left, asked.melded, asked.one_go, asked.laid)
    return tallies.shown(tally, {seat: rack.unsure for seat, rack in enumerate(racks)})
