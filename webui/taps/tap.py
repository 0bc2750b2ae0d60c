"""The base of every tap that is not a command of the game."""

from msgspec import Struct

from rummyscan.webui.visit import Visit


class Tap(Struct, kw_only=True, tag_field="do"):
    """What a button asks for. It is sent as JSON with its tag in `do`, like a command.

    The dialog that it came from closes, unless the tap opens one.
    """

    revision: int = -1  # of the turn that its sender saw

    def carry_out(self, visit: Visit) -> None:
        raise NotImplementedError
