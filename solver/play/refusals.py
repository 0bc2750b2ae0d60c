"""The refusals that a caller may want to tell from other bad input."""

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


class GoneError(InputError):
    """The game or round is not there."""


class ConflictError(InputError):
    """Someone else changed the game first."""


class FullError(InputError):
    """The game has no room for another round."""


def moved_on() -> ConflictError:
    return ConflictError(say("The game has moved on; look again before you tap."))
