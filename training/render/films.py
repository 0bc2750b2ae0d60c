"""Short films of a children's game, with rendered tiles and drawn arms. Nothing trains on them."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import names
from rummyscan.vision.arrays import Array, Picture
from training.render import lighting, stage, tables
from training.render.dice import Dice

TablePoint = tuple[float, float]  # in tile widths, from the middle of the table
Rack = tuple[str, TablePoint, float]  # its tiles, its place and its angle

FPS = 5
CAMERA = stage.Camera((960, 540), 38, 72)
SPOTS = [(-9, -3), (-2, -3), (-9, 0), (-2, 0), (-9, 3), (-2, 3)]  # where each row begins
_POOL = 8, -2
_BOX = tables.plain_box("rbgy")


@cache
def _tabletop() -> Picture:
    return tables.oak(CAMERA.size)


def _standing(tiles: str, at: TablePoint, angle: float) -> list[stage.Slab]:
    return stage.stand_rack([tiles.split()], _BOX, Dice(0), at, angle, colour=tables.DARK_RACK)


def _in_the_pool(number: int) -> TablePoint:
    return _POOL[0] + 1.5 * (number % 3 - 1), _POOL[1] + 1.7 * (number // 3 - 1)


@cache
def still(table: str, pool: int = 0, rack: Rack | None = None) -> Picture:
    """A picture of the table, the pool and a rack. Each row stays where it was laid."""
    groups = [
        stage.lay_row(names(row), _BOX, Dice(0), (x + 0.52 * len(row), y), untidy=0)
        for row, (x, y) in zip(parse_table(table), SPOTS, strict=False)
    ]
    groups += [stage.lay_row([""], _BOX, Dice(i), _in_the_pool(i), 40 * i) for i in range(pool)]
    groups += [_standing(*rack)] if rack else []
    return stage.render(groups, _BOX, CAMERA, _tabletop(), Dice(0)).picture


@cache
def _held_rack(tiles: str) -> tuple[Picture, Array]:
    """A picture of a rack close to the lens, and the mask of where it is."""
    camera, black = stage.Camera(CAMERA.size, 80, 40, distance=16), np.zeros_like(_tabletop())
    picture = stage.render([_standing(tiles, (0, 0), 0)], _BOX, camera, black, Dice(0)).picture
    return picture, np.asarray(picture.any(axis=2))


def with_arm(picture: Picture, hour: float, spot: TablePoint, share: float = 1) -> Picture:
    """The picture with an arm reaching in from the seat at `hour`.

    `share` is how far the hand has come from its seat to the spot.
    """
    out = np.array([math.sin(hour * math.tau / 12), -math.cos(hour * math.tau / 12)])
    middle = np.array(CAMERA.size) / 2
    home, shoulder = middle + out * (middle + 40), middle + out * (middle + 320)
    tip = home + share * (CAMERA.project(np.array([*spot, 0.0])) - home)
    picture = picture.copy()
    stage.reach_in(picture, tuple(tip), 95, math.degrees(math.atan2(*(shoulder - tip)[::-1])))
    return picture


class Film:
    """A film, built up by actions that each add their frames.

    Seats are hours on a clock face laid over the picture.
    """

    def __init__(self, table: str = "", pool: int = 0, rack: Rack | None = None) -> None:
        self.table, self.pool, self.rack = table, pool, rack
        self.frames: list[Picture] = []
        self.rest(1)

    @property
    def picture(self) -> Picture:
        return still(self.table, self.pool, self.rack)

    def rest(self, seconds: float) -> Self:
        self.frames += [self.picture] * round(seconds * FPS)
        return self

    def reach(self, arms: Mapping[float, TablePoint], **changes: object) -> Self:
        """Add frames in which the arms come in together, leave these changes, and go."""
        for step, share in enumerate((0.35, 0.7, 1, 1, 0.7, 0.35)):
            if step == 3:
                vars(self).update(changes)
            picture = self.picture
            for hour, spot in arms.items():
                picture = with_arm(picture, hour, spot, share)
            self.frames.append(picture)
        return self.rest(0.8)

    def spot_of_change(self, table: str) -> TablePoint:
        old, new = [*parse_table(self.table), ()], [*parse_table(table), ()]
        row = next(i for i, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
        x, y = SPOTS[row]
        return x + max(len(old[row]), len(new[row])) - 1, y

    def lay(self, hour: float, table: str) -> Self:
        return self.reach({hour: self.spot_of_change(table)}, table=table)

    def draw(self, hour: float) -> Self:
        return self.reach({hour: _in_the_pool(self.pool - 1)}, pool=self.pool - 1)

    def hold_in(self, hour: float) -> Self:
        """Add frames of a hand held still over the middle of the table."""
        for share in (0.3, 0.6, *[0.9] * 7, 0.5):
            self.frames.append(with_arm(self.picture, hour, (0, 0), share))
        return self.rest(0.6)

    def hold_up(self, tiles: str, seconds: float) -> Self:
        """Add frames of a rack shown to the camera."""
        rack, mask = _held_rack(tiles)
        for lowered in (240, 120, *[0] * round(seconds * FPS), 120, 240):
            picture = self.picture.copy()
            stage.reach_in(picture, (480, 270 + lowered), 200)
            where = np.roll(mask, lowered, axis=0)
            picture[where] = np.roll(rack, lowered, axis=0)[where]
            self.frames.append(picture)
        return self.rest(0.8)

    def jpegs(self) -> list[bytes]:
        """The frames since this was last asked."""
        frames, self.frames = self.frames, []
        distinct = {id(picture): picture for picture in frames}
        made = {key: lighting.jpeg(picture) for key, picture in distinct.items()}
        return [made[id(picture)] for picture in frames]

    def save(self, path: Path) -> Path:
        video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, CAMERA.size)
        for picture in self.frames:
            video.write(picture[..., ::-1])
        video.release()
        return path


def childrens_round() -> Film:
    """A film of a whole round.

    Ann sits at 6 and Bo at 12. He makes a mistake and takes it back, and she goes out.
    """
    film = Film(pool=9).lay(6, "r1-4").rest(3)
    film.lay(12, "r1-4 | b5 y6 g9").rest(7).lay(12, "r1-4").draw(12).rest(1)
    return film.lay(6, "r1-4 | g2-6").rest(3)
