"""Random ways for tiles to lie: in rows, in heaps, in a grid and on racks."""

import math

import numpy as np

from rummyscan.vision.arrays import Array
from training.render import stage
from training.render.boxes import FACE_DOWN, Box
from training.render.dice import Dice
from training.render.stage import Camera, Slab

Groups = list[list[Slab]]


def rack_colour(dice: Dice) -> tuple[Array, bool]:
    """A rack's colour, and whether it shows wood grain."""
    return dice.choices(
        [
            (dice.colour((190, 260), (0, 0.4), (0.05, 0.25)), False),
            (dice.colour((16, 40), (0.25, 0.7), (0.35, 0.92)), True),
            (dice.colour(), False),
        ],
        [42, 40, 18],
    )[0]


def _random_tiles(dice: Dice, box: Box, count: int) -> list[str]:
    letters = dice.choices(list(box.inks), k=count)
    if dice.chance(0.35):
        letters = letters[:1] * count
    # Wide numerals side by side, as in 10 11 12, run together into one line of digits.
    numbers = dice.choices(range(dice.choice([1, 1, 1, 10]), 14), k=count)
    tiles = (f"{ink}{number}" for ink, number in zip(letters, numbers, strict=True))
    return ["J" if dice.chance(0.1) else tile for tile in tiles]


def random_rack(dice: Dice, box: Box, reach: float, fullness: float) -> list[Slab]:
    """A rack of random make, with random tiles.

    Past a `fullness` of 1 the tiles leave no gap, and may hide nearly all of the rack.
    """
    slots, hidden = dice.randint(4, 14), fullness > 1 and dice.chance(0.6)
    tiers = [
        [tile if dice.chance(fullness) else None for tile in _random_tiles(dice, box, slots)]
        for _ in range(dice.choice([1, 2, 2, 2, 3, 3, 3]))
    ]
    if dice.chance(0.35):
        tiers = [tier[: dice.randint(3, slots)] for tier in tiers]
    colour, grained = rack_colour(dice)
    if dice.chance(0.35):
        colour, grained = dice.colour((170, 240), (0, dice.choice([0.2, 0.9])), (0.1, 0.45)), False
    angle = dice.gauss(0, dice.choice([10, 32])) if dice.chance(0.9) else dice.uniform(0, 360)
    at = dice.uniform(-0.5, 0.5) * reach, 1.3 + dice.uniform(-0.2, 0.6) * reach
    build = stage.RackBuild(
        backing=dice.uniform(0.3, 0.8) if hidden else dice.uniform(0.7, 1.1),
        spare=dice.uniform(-0.3, 0.3) if hidden else dice.choice([1, 1, 3]),
        step=dice.choice([0.1, dice.uniform(0.1, 0.6)]),
        ledge=dice.choice([0, dice.uniform(0.05, 0.22)]),
        ends=dice.choice([None, None, colour * 0.7, dice.colour()]),
        shadow=dice.uniform(0, 0.6),
        untidy=dice.choice([0.1, dice.random(), 1]),
    )
    lean, rise = dice.uniform(40, 84), dice.uniform(0.68, 1.05 if hidden else 1.35)
    return stage.stand_rack(
        tiers,
        box,
        dice,
        at,
        angle,
        colour=colour,
        lean=lean,
        rise=rise,
        grained=grained,
        build=build,
    )


def _depth(reach: float, camera: Camera) -> float:
    """How far before and behind the picture's middle tiles are laid."""
    return min(reach / max(math.sin(math.radians(camera.elevation)), 0.4), 0.55 * camera.distance)


def fill_table(groups: Groups, dice: Dice, box: Box, reach: float, camera: Camera) -> None:
    taken = [
        slab.centre[:2] + slab.across[:2] * share
        for group in groups
        for slab in group
        for share in ([0] if slab.tile else np.linspace(-0.5, 0.5, 14))
    ]
    style = dice.choices(["rows", "scattered", "block"], [58, 20, 22])[0]
    facing = dice.choice([0, 0, dice.uniform(0, 360)])
    spread, untidy = dice.choice([1, 4, 12, 40, 180]), dice.uniform(0.2, 2.2)
    deep = _depth(reach, camera)
    face_down = dice.choice([0, 0, 0, 0.3])
    wanted, pitch = dice.randint(5, 28), box.height + dice.log_uniform(0.02, 1.1)
    laid, longest = 0, dice.randint(4, 10)
    for attempt in range(40):
        count = 1 if style == "scattered" or dice.chance(0.15) else dice.randint(2, 7)
        at = dice.uniform(-reach, reach), dice.uniform(-deep, deep)
        angle = facing + dice.uniform(-spread, spread)
        if style == "block" and attempt < 4:
            along, turn = (attempt - 1.5) * pitch, math.radians(facing)
            at, angle, count = (-along * math.sin(turn), along * math.cos(turn)), facing, longest
        tiles = [FACE_DOWN] * count if dice.chance(face_down) else _random_tiles(dice, box, count)
        gap, curve = dice.choice([0, 0, 0.03, dice.uniform(0, 0.4)]), dice.gauss(0, untidy)
        row = stage.lay_row(tiles, box, dice, at, angle, gap=gap, curve=curve, untidy=untidy)
        spots = np.array([slab.centre[:2] for slab in row])
        clearance = 1.2 if style == "block" and attempt < 4 else box.height + 0.05
        if not taken or np.linalg.norm(spots[:, None] - np.array(taken), axis=2).min() > clearance:
            groups.append(row)
            taken += list(spots)
            laid += count
        if laid >= wanted:
            break


def heap(dice: Dice, box: Box, reach: float, camera: Camera) -> Groups:
    """Tiles dropped one by one. Each rests, tilted, on those that it meets."""
    wide, face_down = min(reach, dice.uniform(2, 4.5)), dice.choice([0, 0.15, 0.45])
    deep = min(_depth(reach, camera), 1.4 * wide)
    count = int(np.clip(wide * deep * dice.uniform(1.2, 3.6), 4, 36))
    shadow = dice.uniform(0.1, 0.5)
    slabs: list[Slab] = []
    for tile in _random_tiles(dice, box, count):
        at = dice.uniform(-wide, wide), dice.uniform(-deep, deep)
        name = FACE_DOWN if dice.chance(face_down) else tile
        (slab,) = stage.lay_row([name], box, dice, at, dice.uniform(0, 360))
        under = [other.layer for other in slabs if math.dist(other.centre[:2], at) < 1.25]
        if under:
            slab.layer, slab.shadow = max(under) + 1, shadow
            slab.centre[2] += 0.7 * box.thickness * min(slab.layer, 4)
            for span in (slab.across, slab.down):
                tilt = dice.gauss(0, 0.17)
                span[:] = span * math.cos(tilt) + stage.UP * math.hypot(*span) * math.sin(tilt)
        slabs.append(slab)
    return [[slab] for slab in slabs]


def grid(dice: Dice, box: Box) -> Groups:
    """Pieces in a grid, as keys lie, or the words of a crossword."""
    gap, fullness = dice.uniform(0.03, 0.25), dice.choice([1, 0.5])
    angle, stagger = dice.choice([0, dice.uniform(0, 360)]), dice.choice([0, 0.3])
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    groups = []
    for line in range(-2, 3):
        x, y = line * stagger, line * (box.height + gap)
        at = x * cos - y * sin, x * sin + y * cos
        row = stage.lay_row(_random_tiles(dice, box, 7), box, dice, at, angle, gap=gap, untidy=0.3)
        groups += [[slab] for slab in row if dice.chance(fullness)]
    return groups
