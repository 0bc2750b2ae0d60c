"""Read a request's JSON into a described shape."""

from types import UnionType
from typing import Annotated, Any, TypeVar, overload

import msgspec
from flask import request

from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import say

LARGEST_JSON = 256 * 1024
Shape = TypeVar("Shape")
# Names one attempt, so that sending it twice does it once.
Key = Annotated[str, msgspec.Meta(pattern=r"\A[ -~]{1,64}\Z")]


@overload
def read(shape: type[Shape]) -> Shape: ...
@overload
def read(shape: UnionType) -> Any: ...
def read(shape: Any) -> Any:
    request.max_content_length = LARGEST_JSON
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            say("That request cannot be read ({reason}); reload the page.", reason=str(error)[:200])
        ) from None


def wrong(name: str) -> InputError:
    return InputError(
        say("The request's {name} is missing or wrong; reload the page.", name=quoted(name))
    )
