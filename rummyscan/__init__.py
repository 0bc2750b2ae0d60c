"""Read real rummy tiles from a photo, find the best play, check a move, score a round."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rummyscan.api import (
        InputError,
        SolverError,
        advise,
        best_play,
        check,
        explain_rules,
        load_rules,
        restore,
        scan,
        score,
    )

__all__ = [
    "InputError",
    "SolverError",
    "advise",
    "best_play",
    "check",
    "explain_rules",
    "load_rules",
    "restore",
    "scan",
    "score",
]


def __getattr__(name: str) -> Any:
    # Every subpackage's import runs this file, so it loads nothing until asked.
    if name in __all__:
        return getattr(import_module("rummyscan.api"), name)
    raise AttributeError(f"module 'rummyscan' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
