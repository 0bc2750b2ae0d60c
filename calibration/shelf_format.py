"""A household's boxes as they are stored, in JSON. docs/calibration.md describes the format."""

from typing import Any, Literal

import msgspec

from rummyscan.calibration import profile_file
from rummyscan.calibration.box import Box
from rummyscan.calibration.lessons import Lesson
from rummyscan.calibration.shelf import Shelf
from rummyscan.solver.text.errors import InputError


class _StoredBox(msgspec.Struct):
    number: int
    calibration: dict[str, Any] | None  # with the keys of a profile's file
    lessons: tuple[Lesson, ...]


class _StoredShelf(msgspec.Struct):
    version: Literal[1]
    made: int
    boxes: list[_StoredBox]
    refused_inks: tuple[str, ...]


def to_dict(shelf: Shelf) -> dict[str, Any]:
    boxes = [
        _StoredBox(
            b.number, profile_file.to_dict(b.calibration) if b.calibration else None, b.lessons
        )
        for b in shelf.boxes
    ]
    stored = _StoredShelf(1, shelf.made, boxes, shelf.refused_inks)
    return dict(msgspec.to_builtins(stored, str_keys=True))


def from_dict(content: dict[str, Any]) -> Shelf | None:
    """None if it is damaged, or of a newer format."""
    try:
        stored = msgspec.convert(content, _StoredShelf, str_keys=True)
        boxes = tuple(
            Box(
                b.number,
                profile_file.from_dict(b.calibration) if b.calibration else None,
                b.lessons,
            )
            for b in stored.boxes
        )
    except (msgspec.ValidationError, InputError):
        return None
    return Shelf(boxes, stored.made, stored.refused_inks)
