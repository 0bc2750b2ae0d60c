"""Arrange tiles and racks in space, and picture them through a pinhole camera.

The table is the plane z = 0, with x to the camera's right, y towards it and z upward.
Lengths are in tile widths, and angles in degrees.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from training.render.backgrounds import Size, stamp, to_bytes, wood
from training.render.boxes import FACE_DOWN, Box
from training.render.dice import Dice

UP = np.array([0.0, 0.0, 1.0])
_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_SUBPIXEL = 4
_NUMERAL_GRID = np.mgrid[-0.25:0.25:4j, -1:1:7j].reshape(2, -1).T


@dataclass(frozen=True)
class Camera:
    """A pinhole camera that looks at the middle of the table."""

    size: Size
    tile_pixels: float
    elevation: float = 90
    roll: float = 0
    distance: float = 30

    @cached_property
    def position(self) -> Array:
        tilt = math.radians(self.elevation)
        return np.array([0, self.distance * math.cos(tilt), self.distance * math.sin(tilt)])

    @cached_property
    def _axes(self) -> Array:
        tilt, roll = math.radians(self.elevation), math.radians(self.roll)
        right, down = np.array([1.0, 0, 0]), np.array([0, math.sin(tilt), -math.cos(tilt)])
        cos, sin = math.cos(roll), math.sin(roll)
        forward = -self.position / self.distance
        return np.array([cos * right - sin * down, sin * right + cos * down, forward]).T

    def project(self, points: Array) -> Array:
        seen = (points - self.position) @ self._axes
        flat = seen[..., :2] / np.maximum(seen[..., 2:], 1) * self.distance * self.tile_pixels
        return np.asarray(flat + np.array(self.size) / 2)


@dataclass
class Slab:
    """A tile, or a board of a rack: the centre of its face, and that face's two spans."""

    centre: Array
    across: Array
    down: Array
    thickness: float
    tile: str | None = None
    colour: Array | None = None
    grained: bool = False
    on_rack: bool = False
    layer: int = 0  # in a heap, higher layers lie on lower ones
    shadow: float = 0  # how much it darkens what is just behind it

    @property
    def corners(self) -> Array:
        return np.asarray(self.centre + _CORNERS @ np.array([self.across, self.down]))

    @property
    def normal(self) -> Array:
        (a, b, c), (d, e, f) = self.across.tolist(), self.down.tolist()
        normal = np.array([b * f - c * e, c * d - a * f, a * e - b * d])
        return np.asarray(normal / math.hypot(*normal))


@dataclass(frozen=True)
class RackBuild:
    """How one make of rack differs from the plainest."""

    backing: float = 1  # scales the height of the boards behind the tiles
    spare: float = 1  # scales the length that the tiles leave free
    step: float = 0.1  # from the back of one tier's tiles to the face of the next
    ledge: float = 0  # the height of a lip before each upper tier
    ends: Array | None = None  # the colour of its end pieces
    shadow: float = 0
    untidy: float = 0  # how carelessly its tiles were set down, from 0 to 1


PLAIN_RACK = RackBuild()


@dataclass
class Label:
    """Where a tile came out in the picture, in pixels."""

    tile: str
    numeral: Array
    centre: Array
    across: Array
    down: Array
    on_rack: bool
    group: int
    visible: float = 1.0


@dataclass
class Scene:
    """A picture, and a label for each of its tiles."""

    picture: Picture
    labels: list[Label] = field(default_factory=list)


def _heading(angle: float) -> tuple[Array, Array]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([cos, sin, 0]), np.array([-sin, cos, 0])


def lay_row(
    tiles: Sequence[str],
    box: Box,
    dice: Dice,
    at: tuple[float, float],
    angle: float = 0,
    *,
    gap: float = 0.04,
    curve: float = 0,
    untidy: float = 1,
) -> list[Slab]:
    """Tiles side by side, centred on `at`. Each turns by `curve` from the one before."""
    slabs, here = [], np.zeros(3)
    for i, tile in enumerate(tiles):
        heading = angle + curve * (i - (len(tiles) - 1) / 2)
        across, down = _heading(heading + dice.gauss(0, 1.2 * untidy))
        slip = down * dice.gauss(0, 0.025 * untidy)
        slabs.append(Slab(here + slip, across, down * box.height, box.thickness, tile))
        pitch = 1 + gap + abs(dice.gauss(0, 0.015 * untidy)) + abs(curve) / 90
        here = here + _heading(heading + curve / 2)[0] * pitch
    shift = np.array([*at, box.thickness]) - np.mean([slab.centre for slab in slabs], axis=0)
    for slab in slabs:
        slab.centre += shift
    return slabs


def stand_rack(
    tiers: Sequence[Sequence[str | None]],
    box: Box,
    dice: Dice,
    at: tuple[float, float],
    angle: float = 0,
    *,
    colour: Array,
    lean: float = 55,
    rise: float = 1.05,
    grained: bool = False,
    build: RackBuild = PLAIN_RACK,
) -> list[Slab]:
    """A rack, top tier first; None is a gap. Under 1, `rise` hides the feet of upper tiers."""
    across, forward = _heading(angle)
    down = forward * math.cos(math.radians(lean)) - UP * math.sin(math.radians(lean))
    normal = np.cross(across, down)
    pitch = 1 + dice.uniform(0.005, 0.07)
    loose_pitch = pitch + 0.075 * build.untidy
    length = max(map(len, tiers)) * loose_pitch + dice.uniform(0.2, 2.5) * build.spare
    back, lip = box.height * dice.uniform(0.7, 1.25) * build.backing, dice.uniform(0.06, 0.32)
    slabs = []

    def board(centre: Array, wide: float, tall: float, thickness: float) -> None:
        shade = colour * dice.uniform(0.85, 1.12)
        slabs.append(Slab(centre, across * wide, down * tall, thickness, None, shade, grained))

    base = np.array([*at, 0.45])
    for level, tier in zip(reversed(range(len(tiers))), tiers, strict=True):
        foot = base - (down * box.height * rise + normal * (box.thickness + build.step)) * level
        board(foot - down * (back / 2 - 0.2) - normal * box.thickness, length, back + 0.4, 0.12)
        x = -len(tier) * loose_pitch / 2 + 0.5
        for tile in tier:
            if tile:
                centre = foot + across * x - down * box.height / 2
                tilt = dice.gauss(0, 0.025 * build.untidy) if build.untidy else 0
                spans = across + tilt * down, (down - tilt * across) * box.height
                slabs.append(Slab(centre - abs(tilt) * down, *spans, box.thickness, tile))
                slabs[-1].on_rack, slabs[-1].shadow = True, build.shadow
            x += pitch if tile else dice.uniform(0.3, 1.2)
            if build.untidy and dice.chance(0.5):
                x += dice.uniform(0, 0.3 * build.untidy)
            if x > length / 2:
                length = 2 * x if build.spare > 0.5 else length
        if build.ledge and level:
            board(foot + normal * 0.06, length, build.ledge, 0.06)
    if build.ends is not None:
        tall = box.height * rise * (len(tiers) - 1) + back
        for side in (-0.5, 0.5):
            centre = base + across * side * (length + 0.15) - down * tall / 2
            slabs.insert(0, Slab(centre, across * 0.15, down * tall, 0.9, None, build.ends))
    if dice.chance(0.5):
        for side in (-0.33, 0.33):
            board(base + across * side * length + down * 0.35 + normal * 0.2, 0.3, 0.5, 0.3)
    skirt = lip + dice.choice([0.05, dice.uniform(0.1, 1.0)])
    board(base + down * (skirt / 2 - lip / 2) + normal * 0.08, length, skirt, 0.08)
    return slabs


def render(
    groups: Sequence[Sequence[Slab]], box: Box, camera: Camera, top: Picture, dice: Dice
) -> Scene:
    """Draw rows and racks on the tabletop `top`, and label the tiles that show."""
    picture = _with_shadows(top, groups, camera, dice)
    owner = np.full(picture.shape[:2], -1, np.int32)
    labels: list[Label] = []
    side_shade = dice.uniform(0.55, 0.95)

    def distance(slab: Slab) -> float:
        return math.dist(slab.centre, camera.position)

    lasts = [(group[-1].layer, -distance(group[-1])) for group in groups]
    for number in sorted(range(len(groups)), key=lasts.__getitem__):
        slabs = list(groups[number])
        if all(slab.tile for slab in slabs):
            slabs.sort(key=distance, reverse=True)
        elif slabs[0].normal @ (camera.position - slabs[0].centre) < 0:
            slabs.reverse()
        for slab in slabs:
            outline = _draw(picture, slab, box, camera, side_shade, dice)
            if outline is None:
                continue
            label = label_of(slab, box, camera, number)
            cv2.fillConvexPoly(owner, outline.astype(np.int32), len(labels) if label else -1)
            labels += [label] if label else []
    for i, label in enumerate(labels):
        label.visible = _visible_share(label, box, owner, i)
    return Scene(picture, [label for label in labels if label.visible > 0.2])


def _with_shadows(
    top: Picture, groups: Sequence[Sequence[Slab]], camera: Camera, dice: Dice
) -> Picture:
    light = np.full(top.shape[:2], 255, np.uint8)
    slant = np.array([dice.gauss(0, 0.5), dice.gauss(0, 0.5), -1])
    depth = dice.randint(90, 235)
    corners = np.array([slab.corners for group in groups for slab in group]).reshape(-1, 4, 3)
    ground = np.hstack([corners + corners[..., 2:] * slant, corners * (1, 1, 0)])
    for outline in camera.project(ground).astype(np.int32):
        cv2.fillConvexPoly(light, cv2.convexHull(outline), depth)
    softness = int(camera.tile_pixels * dice.uniform(0.05, 0.25)) | 1
    soft = cv2.cvtColor(cv2.blur(light, (softness, softness)), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(top, soft, scale=1 / 255)


def _draw(
    picture: Picture, slab: Slab, box: Box, camera: Camera, side_shade: float, dice: Dice
) -> Array | None:
    """Paint a slab's sides, then its face. Gives the face's outline if any of it is in view."""
    normal, corners = slab.normal, slab.corners
    front = camera.project(corners).astype(np.float32)
    left, top = np.maximum(np.floor(front.min(axis=0)).astype(int) - 1, 0)
    right, bottom = np.minimum(np.ceil(front.max(axis=0)).astype(int) + 1, camera.size)
    if left >= right or top >= bottom:
        return None
    colour = box.body if slab.colour is None else slab.colour
    inset = slab.centre + (corners - slab.centre) * (0.97 if slab.tile else 1)
    solid = camera.project(np.vstack([inset, inset - normal * slab.thickness]))
    hull = cv2.convexHull((solid * 2**_SUBPIXEL).astype(np.int32))
    if slab.shadow:
        _shade_around(picture, hull[:, 0] >> _SUBPIXEL, slab.shadow, camera.tile_pixels)
    cv2.fillConvexPoly(picture, hull, (colour * side_shade).tolist(), cv2.LINE_AA, _SUBPIXEL)
    if box.moulding:
        _light_sides(picture, solid, colour, side_shade)
    if normal @ (camera.position - slab.centre) <= 0:
        return front
    if slab.tile:
        wide, tall = math.dist(front[0], front[1]), math.dist(front[0], front[3])
        width = int(np.clip(round(max(wide, 0.8 * tall / box.height) * 1.15 / 8) * 8, 16, 256))
        face = to_bytes(box.face(slab.tile, width, dice))
        cover = _rounded(face.shape[1], face.shape[0], round(box.corner * width))
        if width > 2 * wide or len(face) > 2 * tall:
            # Warping alone would skip the thin strokes of a foreshortened numeral.
            shrunk = min(width, int(1.3 * wide) + 2), min(len(face), int(1.3 * tall) + 2)
            face = cv2.resize(face, shrunk, interpolation=cv2.INTER_AREA)
            cover = cv2.resize(cover, shrunk, interpolation=cv2.INTER_AREA)
    else:
        fade = np.linspace(dice.uniform(0.75, 1.2), 1, 24, dtype=np.float32)[:, None, None]
        flat = wood(dice, (96, 24), colour) if slab.grained else np.tile(colour, (24, 96, 1))
        face, cover = cv2.resize(to_bytes(flat * fade), (384, 48)), np.ones((48, 384), np.float32)
        if box.logo is not None and dice.chance(0.4):
            tone = colour * dice.uniform(0.5, 1.5) + dice.uniform(0, 50)
            stamp(face, box.logo, dice.uniform(5, 250), 12, dice.uniform(14, 30), tone)
    source = ((_CORNERS + 0.5) * face.shape[1::-1] - 0.5).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(source, (front - (left, top)).astype(np.float32))
    size = int(right - left), int(bottom - top)
    face = cv2.warpPerspective(face, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(cover, matrix, size)
    patch = picture[top:bottom, left:right]
    patch[:] = cv2.blendLinear(face, patch, cover, 1 - cover)
    return front


def _shade_around(picture: Picture, outline: Array, depth: float, tile_pixels: float) -> None:
    reach = int(0.12 * tile_pixels) + 1
    left, top = np.maximum(outline.min(axis=0) - 2 * reach, 0)
    right, bottom = np.maximum(outline.max(axis=0) + 2 * reach, 0)
    patch = picture[top:bottom, left:right]
    if patch.size:
        light = np.full_like(patch, 255)
        cv2.fillConvexPoly(light, outline - (left, top - reach // 2), [255 * (1 - depth)] * 3)
        patch[:] = cv2.multiply(patch, cv2.blur(light, (2 * reach, 2 * reach)), scale=1 / 255)


def _light_sides(picture: Picture, solid: Array, colour: Array, side_shade: float) -> None:
    """Shade each side that shows by the way that it faces. `solid` is the front, then the back."""
    for a, b in ((0, 1), (1, 2), (2, 3), (3, 0)):
        (x, y), (back_x, back_y) = solid[b] - solid[a], solid[a + 4] - solid[a]
        if x * back_y - y * back_x < 0:
            # Each scene's own shade also serves as the direction of its lamp.
            shade = side_shade * (0.95 + 0.25 * math.cos(math.atan2(y, x) + 100 * side_shade))
            side = (solid[[a, b, b + 4, a + 4]] * 2**_SUBPIXEL).astype(np.int32)
            tone = colour * shade ** np.array([0.9, 1, 1.25])
            cv2.fillConvexPoly(picture, side, tone.tolist(), cv2.LINE_AA, _SUBPIXEL)


@lru_cache(maxsize=1000)
def _rounded(width: int, height: int, radius: int) -> Array:
    y, x = np.ogrid[:height, :width]
    beyond_x = np.maximum(np.abs(x - (width - 1) / 2) - (width / 2 - radius), 0)
    beyond_y = np.maximum(np.abs(y - (height - 1) / 2) - (height / 2 - radius), 0)
    return np.asarray(np.clip(radius + 1 - np.hypot(beyond_x, beyond_y), 0, 1), np.float32)


def label_of(slab: Slab, box: Box, camera: Camera, group: int) -> Label | None:
    to_camera = camera.position - slab.centre
    if slab.tile is None or slab.normal @ to_camera < 0.15 * math.hypot(*to_camera):
        return None
    numeral = slab.centre + slab.down * (box.numeral_y / box.height - 0.5)
    a, b, c, d = camera.project(slab.corners)
    return Label(
        slab.tile,
        camera.project(numeral),
        camera.project(slab.centre),
        (b - a + c - d) / 2,
        (d - a + c - b) / 2,
        slab.on_rack,
        group,
    )


def _visible_share(label: Label, box: Box, owner: Array, index: int) -> float:
    """How much of the numeral is in the picture and uncovered."""
    tall = 0.2 if label.tile == FACE_DOWN else 0.42 * box.numeral_height / box.height
    grid = _NUMERAL_GRID * (1, tall)
    x, y = np.floor(label.numeral + grid @ np.array([label.across, label.down])).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < owner.shape[1]) & (y < owner.shape[0])
    return float((owner[y[inside], x[inside]] == index).sum() / len(x))


def reach_in(picture: Picture, tip: tuple[float, float], size: float, angle: float = 90) -> None:
    """Draw a hand `size` pixels across, its arm leaving the picture towards `angle`."""
    along, side = (vector[:2] for vector in _heading(angle))
    palm = np.array(tip) + along * size * 1.2

    def limb(start: Array, end: Array, thickness: float, shade: float) -> None:
        skin = (shade * np.array([214, 160, 130])).tolist()
        ends = [tuple(point.astype(int).tolist()) for point in (start, end)]
        cv2.line(picture, ends[0], ends[1], skin, max(1, int(thickness)), cv2.LINE_AA)

    limb(palm, palm + along * 2 * max(picture.shape), 0.75 * size, 0.9)
    for finger in (-1.5, -0.5, 0.5, 1.5):
        knuckle = palm + side * finger * size * 0.22
        limb(knuckle, knuckle + (side * finger * 0.1 - along * 1.1) * size, 0.22 * size, 0.96)
    limb(palm, palm + along * size * 0.3, size, 1)
