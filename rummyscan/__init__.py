"""Read real rummy tiles from a photo, find the best play, check a move, score a round."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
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

# In a checkout the subpackages lie beside this folder. An editable install points to them from a
# .pth file, but Python skips that once macOS has flagged it as hidden.
if not find_spec(f"{__name__}.solver"):
    __path__.append(str(Path(__file__).parent.parent))
    sys.modules[f"{__name__}.samples"] = import_module(f"{__name__}.sample_images")


def __getattr__(name: str) -> Any:
    # Every subpackage's import runs this file, so it loads nothing until asked.
    if name in __all__:
        return getattr(import_module("rummyscan.api"), name)
    raise AttributeError(f"module 'rummyscan' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
