"""The parts of a game state that lie around its round, as the JSON in the column `scene`."""

from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play.state import GameState, Mode, OpenVerdict, PendingTurn, RackAccess
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.following.journal import Notes

# Format 2 had these two questions for what is now one.
_FORMAT_2_KINDS = {"retry": "whose", "crowded": "whose"}
_Format2Unsure = tuple[str, tuple[str | None, ...]]  # a tile, and its other readings


class _Access(Struct):
    device: str
    unsure: tuple[UnsureTile | _Format2Unsure, ...] = ()
    former: tuple[tuple[str, int], ...] = ()
    close: bool = False


class _Around(Struct, omit_defaults=True):
    """These are stored, so their names are fixed."""

    table: str | None = None
    unsure: tuple[UnsureTile, ...] = ()
    photographed: bool = False
    claimed: str = ""
    said: dict[str, Any] | None = None
    took_discard: bool = False
    penalty_drawn: bool = False
    mode: Mode | None = None
    accepted: tuple[UnsureTile, ...] = ()
    checked_turns: int = 0
    racks: dict[int, _Access] = {}
    discard: str | None = None
    notes: Notes | None = None


def to_json(state: GameState) -> str:
    pending = state.pending
    around = _Around(
        table=pending.table,
        unsure=pending.unsure,
        photographed=pending.photographed,
        claimed=written(pending.claimed),
        said=msgspec.to_builtins(pending.verdict),
        took_discard=pending.took_discard,
        penalty_drawn=pending.penalty_drawn,
        mode=state.mode,
        accepted=state.accepted,
        checked_turns=state.checked_turns,
        racks={
            seat: _Access(a.device, a.unsure, a.former, a.close)
            for seat, a in state.rack_access.items()
        },
        discard=state.discard,
        notes=state.referee_notes,
    )
    return msgspec.json.encode(around).decode()


def with_json(state: GameState, stored: str) -> GameState:
    """That state with what was stored around its round."""
    around = msgspec.json.decode(stored, type=_Around)
    pending = PendingTurn(
        table=around.table,
        unsure=around.unsure,
        photographed=around.photographed,
        claimed=parse_tiles(around.claimed),
        verdict=_verdict(around.said),
        took_discard=around.took_discard,
        penalty_drawn=around.penalty_drawn,
    )
    return replace(
        state,
        pending=pending,
        mode=around.mode or state.mode,
        accepted=around.accepted,
        checked_turns=around.checked_turns,
        rack_access={seat: _access(stored) for seat, stored in around.racks.items()},
        discard=around.discard,
        referee_notes=around.notes,
    )


def _verdict(said: dict[str, Any] | None) -> OpenVerdict | None:
    """One with no seat was on a table alone, which is a quick answer and is not kept."""
    if not said or said.get("seat") is None:
        return None
    kind = _FORMAT_2_KINDS.get(said["kind"], said["kind"])
    return msgspec.convert(said | {"kind": kind}, OpenVerdict)


def _access(stored: _Access) -> RackAccess:
    unsure = (
        each if isinstance(each, UnsureTile) else UnsureTile(tile=each[0], others=each[1])
        for each in stored.unsure
    )
    return RackAccess(stored.device, tuple(unsure), stored.former, stored.close)
