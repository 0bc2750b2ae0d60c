"""All the boxes that a household knows, as one value."""

from dataclasses import dataclass, replace

from rummyscan.calibration.box import Box
from rummyscan.calibration.lessons import Lesson
from rummyscan.vision.profile import Profile

MOST_BOXES = 8
# A new box takes so many tiles in good sets, or so many that were hard to read, or an odd joker.
_FOR_A_NEW_BOX, _HARD_TILES = 6, 2


@dataclass(frozen=True)
class Shelf:
    """The known boxes, with the one that was last seen first."""

    boxes: tuple[Box, ...] = ()
    made: int = 0  # how many boxes there have ever been, so that no number is given twice
    refused_inks: tuple[str, ...] = ()  # offers to change a game's inks that were answered "no"

    @property
    def profiles(self) -> list[Profile]:
        return [box.profile for box in self.boxes]

    def box_with(self, key: str) -> Box | None:
        """The box that holds this lesson."""
        return next((b for b in self.boxes if any(x.key == key for x in b.lessons)), None)

    def taught(self, lesson: Lesson, number: int | None) -> "Shelf":
        """After a lesson from tiles that matched the box of that number, or no box.

        The lesson replaces any with its key, and that is how a correction is taken back.
        """
        box = self.box_with(lesson.key) or next((b for b in self.boxes if b.number == number), None)
        if box:
            return self._with(box.without(lesson.key).with_lessons(lesson))
        tiles = sum(sample.tiles for sample in lesson.inks.values())
        hard = sum(sample.hard for sample in lesson.inks.values())
        if tiles < _FOR_A_NEW_BOX and hard < _HARD_TILES and not lesson.told_jokers:
            return self
        return self._with(Box(self.made + 1).with_lessons(lesson))

    def calibrated(self, profile: Profile) -> "Shelf":
        """With this calibration, in place of all that was known of the same box."""
        new = Box(self.made + 1, profile)
        others = tuple(box for box in self.boxes if not box.is_the_same_as(new))
        return replace(self, boxes=others)._with(new)

    def without(self, *numbers: int) -> "Shelf":
        return replace(self, boxes=tuple(box for box in self.boxes if box.number not in numbers))

    def _with(self, box: Box) -> "Shelf":
        """With this box first. A box that was begun twice, in different lights, is joined up."""
        others = [other for other in self.boxes if other.number != box.number]
        if twin := next((other for other in others if _are_twins(box, other)), None):
            others.remove(twin)
            kept = min(box, twin, key=lambda each: (not each.calibration, each.number))
            box = replace(kept, lessons=()).with_lessons(*box.lessons, *twin.lessons)
        if len(others) >= MOST_BOXES:
            others.remove(min(reversed(others), key=_effort))
        first = [box] if box.lessons or box.calibration else []
        return replace(self, boxes=(*first, *others), made=max(self.made, box.number))


def _are_twins(one: Box, other: Box) -> bool:
    letters = {*one.profile.inks, *other.profile.inks}
    return (
        len(letters) <= 4
        and not (one.calibration and other.calibration)
        and one.is_the_same_as(other)
    )


def _effort(box: Box) -> tuple[bool, bool]:
    """What it would take the players to teach this box again."""
    return bool(box.calibration), any(x.told_jokers or x.has_hard_inks for x in box.lessons)
