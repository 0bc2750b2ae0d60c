"""Carry out whichever tap a request holds, once however often it is sent."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_
from typing import Any

import msgspec

from rummyscan.solver.play import commands
from rummyscan.webui.requests import unreadable
from rummyscan.webui.tab import Tab
from rummyscan.webui.taps import calibration, players, review, round, scores, set_up, tiles
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit

_TAPS = [
    kind
    for module in (calibration, players, review, round, scores, set_up, tiles)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and issubclass(kind, Tap) and kind is not Tap and name[0] != "_"
]
_ANY_TAP: Any = reduce(or_, _TAPS, commands.Tap)


@dataclass
class _Attempt:
    """One tap, and the tab and the address that it left, once it has been carried out."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    result: tuple[Tab, str] | None = None


@lru_cache(maxsize=64)
def _attempt(device: str, key: str) -> _Attempt:
    return _Attempt()


def carry_out(visit: Visit, sent: dict[str, Any]) -> None:
    """A tap that is sent again, because its answer was lost, only gets that answer."""
    attempt = _attempt(visit.device.token, visit.key)
    with attempt.lock:
        if attempt.result:
            visit.tab = attempt.result[0]
            return visit.go(attempt.result[1])
        dialog = visit.tab.dialog
        _carry_out(visit, sent)
        if visit.tab.dialog is dialog:
            visit.tab.dialog = dialog and dialog.parent
        attempt.result = visit.tab, visit.address
        return None


def _carry_out(visit: Visit, sent: dict[str, Any]) -> None:
    """A form's fields fill in the tap. A repair that `asks` is previewed, and not made."""
    try:
        tap = msgspec.convert({**sent, **visit.fields}, _ANY_TAP, strict=False)
    except msgspec.ValidationError as error:
        raise unreadable(error) from None
    if isinstance(tap, Tap):
        tap.carry_out(visit)
    elif sent.get("asks") and isinstance(tap, commands.Repair):
        round.preview(visit, tap)
    else:
        round.send(visit, tap)
