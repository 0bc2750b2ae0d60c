"""A tally that is not the round's own: a past round being corrected, or racks being added up."""

from typing import Annotated

import msgspec
from flask import Blueprint
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from rummyscan.solver.game import explain
from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.rules import MOST_PLAYERS
from rummyscan.solver.play.commands import GivenRack
from rummyscan.solver.play.scores import tiles_of
from rummyscan.solver.referee.tally import Leftover, Tally, tally_of_entry
from rummyscan.solver.text.words import say
from rummyscan.webui.household import household
from rummyscan.webui.requests import read, wrong
from rummyscan.webui.screens import tallies
from rummyscan.webui.views.scans import stored_game

routes = Blueprint("tally", __name__)
_RowId = Annotated[int, Meta(ge=0, le=2**53)]


class _Draft(Struct):
    game: _RowId | None = None
    round: _RowId = 0
    racks: Annotated[list[GivenRack | None], Meta(max_length=MOST_PLAYERS)] | None = None
    out: int | None = None
    melded: int | None = None
    one_go: bool = False
    laid: int | None = None


@routes.post("/page/tally/draft")
def draft() -> ResponseReturnValue:
    """Work out a tally, and keep nothing. Without `racks`, it begins as the stored round."""
    asked, rules = read(_Draft), household().rules
    racks = [rack or GivenRack() for rack in asked.racks or ()]
    names = [str(say("Rack {number}", number=i + 1)) for i in range(len(racks))]
    if asked.game:
        game = stored_game(asked.game)
        line = game.line(asked.round)
        names, rules = game.players, game.rules_for(line, [rack.tiles or "" for rack in racks])
        if not racks:
            entry = msgspec.convert(line.entry, Entry)
            stored = tally_of_entry(entry, names, game.rules_for(line, entry.racks or ()))
            return tallies.shown(stored, {})
    if not names or len(racks) != len(names) or asked.out not in (None, *range(len(racks))):
        raise wrong("racks")
    left = [Leftover(tiles_of(r), r.total, None, r.agreed, bool(r.unsure)) for r in racks]
    tally = Tally(rules, names, asked.out, left, asked.melded, asked.one_go, asked.laid)
    shown = tallies.shown(tally, {seat: rack.unsure for seat, rack in enumerate(racks)})
    return shown | {"rules_used": str(explain.title(rules))}
