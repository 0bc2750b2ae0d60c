"""Find where two lists part, so that only the rest of one is worked through again."""

import operator
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def common_length(
    one: Sequence[T], other: Sequence[T], are_alike: Callable[[T, T], bool] = operator.eq
) -> int:
    """How many items the two begin with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    differing = (i for i, (a, b) in pairs if a is not b and not are_alike(a, b))
    return next(differing, min(len(one), len(other)))
