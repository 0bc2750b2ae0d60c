"""Arms: things that move, hide what is under them, and come in from a side of the picture."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from rummyscan.solver.referee.following.observations import Arms, hours_apart
from rummyscan.vision.arrays import Array
from rummyscan.vision.live.background import Background
from rummyscan.vision.live.lines import A_HAND, Arm, arms_in

_REACHING = 0.18  # the least length of an arm that reaches in, in the picture's short sides
_MOSTLY_NEW = 0.6  # of an arm's length
_SAME_ARM, _SWINGS = 0.8, 1.2  # hours; an arm that is only just in the picture shows its side badly
_OPPOSITE = 0.3  # between one direction and the reverse of another, in radians
_AROUND = 0.4  # seconds before and after a change, in which a hand may be seen there
_HELD, _JUST_COME, _REMEMBERED = 0.7, 1.6, 60  # seconds


class ArmLog:
    """The arms of the last minute's frames."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.present: list[Arm] = []
        self._reaching = _REACHING * min(shape)
        self._past: deque[Arm] = deque()
        self.paused_at = np.full(shape, -np.inf)  # when hands were at work, until that is read

    @property
    def handled(self) -> Array:
        return np.asarray(self.paused_at > -np.inf)

    def forget_handling(self, where: Array) -> None:
        self.paused_at[where] = -np.inf

    def see(self, mask: Array, background: Background, tile_width: float, at: float) -> None:
        changed_at = background.changed_at

        def timed(arm: Arm) -> Arm:
            x, y, near = round(arm.tip.real), round(arm.tip.imag), round(A_HAND * tile_width)
            hand = np.s_[max(0, y - near) : y + near, max(0, x - near) : x + near]
            times = changed_at[hand][new[hand]]
            stayed = any(abs(old.tip - arm.tip) < near for old in self.present)
            return replace(
                arm, still_for=at - float(np.median(times)) if len(times) else 0, paused=stayed
            )

        new = mask & (np.minimum(changed_at, background.moved_at) > at - _JUST_COME)
        found = arms_in(mask, new, tile_width, at) if np.count_nonzero(new) > tile_width**2 else []
        self.present = [timed(self._from_its_own_side(arm, tile_width)) for arm in found]
        for arm in self.at_work:
            if arm.paused:
                tip = round(arm.tip.real), round(arm.tip.imag)
                cv2.circle(self.paused_at, tip, round(2 * tile_width), (at,), -1)
        self._past.extend(self.present)
        while self._past and at - self._past[0].at > _REMEMBERED:
            self._past.popleft()

    def _from_its_own_side(self, arm: Arm, tile_width: float) -> Arm:
        """The arm, turned round if it was taken to come from the wrong edge.

        An arm that reaches right across could be from either edge, so the last frame decides.
        """
        height, width = self.paused_at.shape
        x, y, hand = arm.tip.real, arm.tip.imag, A_HAND * tile_width
        if min(x, y, width - x, height - y) > 2 * hand:
            return arm
        for old in self.at_work:
            along = (old.tip - arm.tip) / -arm.way
            if abs(old.way + arm.way) < _OPPOSITE and abs(along.imag) < hand < along.real:
                end = arm.tip - arm.way * (arm.length - hand / 2)
                return replace(arm, hour=old.hour, tip=end, way=-arm.way)
        return arm

    @property
    def at_work(self) -> list[Arm]:
        """The arms that are reaching in now, and not just lying there."""
        return [arm for arm in self.present if arm.length * arm.newness > self._reaching]

    @property
    def held_hand(self) -> float | None:
        """The hour of a hand that is being held still over the table."""
        held = [arm for arm in self.at_work if arm.still_for > _HELD]
        return max(held, key=lambda arm: arm.length).hour if held else None

    def over(
        self, point: complex, start: float, end: float, tile_width: float
    ) -> tuple[float, Arms]:
        """When a hand was at this point between two times, and the odds of each arm that it was."""
        about = [arm for arm in self._past if start - _AROUND <= arm.at <= end + _AROUND]
        # Once the change shows, it can itself look like the hand of an arm that lies nearby.
        hours = [arm.hour for arm in about if arm.at < end]
        in_time = (a for a in about if any(hours_apart(a.hour, h) < _SWINGS for h in hours))
        weighed = [(self._odds(arm, point, tile_width), arm) for arm in in_time]
        if not weighed:
            return end, ()
        shares: dict[float, float] = {}
        for odds, arm in sorted(weighed, key=lambda each: -each[0]):
            hour = next((h for h in shares if hours_apart(h, arm.hour) < _SAME_ARM), arm.hour)
            shares[hour] = shares.get(hour, 0) + odds
        likeliest = max(shares, key=shares.__getitem__)
        own = [each for each in weighed if hours_apart(each[1].hour, likeliest) < _SAME_ARM]
        best_odds = max(odds for odds, _ in own)
        return min(arm.at for odds, arm in own if odds > best_odds / 2), tuple(shares.items())

    def _odds(self, arm: Arm, point: complex, tile_width: float) -> float:
        # A row that is pushed along moves tiles far from the hand, so the odds fall off slowly.
        apart = min(abs(arm.tip - point), abs(arm.tip - arm.way * 1.5 * tile_width - point))
        near = 1 / (1 + (apart / (A_HAND * tile_width)) ** 2) ** 2
        paused = 1 if arm.paused else 0.3
        return near * paused * min(1, arm.newness / _MOSTLY_NEW) ** 2
