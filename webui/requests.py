"""Read a request's JSON into a described shape, and give each refusal its status."""

from typing import Annotated, TypeVar

import msgspec
from flask import request

from rummyscan.solver.play.refusals import ConflictError, GoneError
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import say
from rummyscan.webui.storage.store import StorageError

LARGEST_JSON = 256 * 1024
Shape = TypeVar("Shape")
# Names one attempt, so that sending it twice does it once.
Key = Annotated[str, msgspec.Meta(pattern=r"\A[ -~]{1,64}\Z")]
_STATUS: dict[type, int] = {GoneError: 404, ConflictError: 409, StorageError: 507}


def read(shape: type[Shape]) -> Shape:
    request.max_content_length = LARGEST_JSON
    return decoded(request.get_data(), shape)


def decoded(json: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(json, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise unreadable(error) from None


def unreadable(error: Exception) -> InputError:
    return InputError(
        say("That request cannot be read ({reason}); reload the page.", reason=str(error)[:200])
    )


def wrong(name: str) -> InputError:
    return InputError(
        say("The request's {name} is missing or wrong; reload the page.", name=quoted(name))
    )


def status_of(refusal: InputError) -> int:
    return _STATUS.get(type(refusal), 422)
