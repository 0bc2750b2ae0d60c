"""Small random scenes to train on."""

import math

import numpy as np

from rummyscan.vision.arrays import Array
from training import backgrounds, stage
from training.boxes import FACE_DOWN, Box, random_box
from training.dice import Dice
from training.stage import Camera, Scene, Slab
from training.supplies import Supplies

SIDE = 320


def random_scene(dice: Dice, stock: Supplies) -> tuple[Scene, Box, float]:
    """A scene before lighting, its box, and the width of its tiles in pixels."""
    box = random_box(dice, stock)
    if dice.chance(0.07):
        # Any ink at all, so that the reader can describe those that a profile will name.
        box.inks = {letter: dice.colour(sat=(0.3, 1), value=(0.2, 0.8)) for letter in box.inks}
        box.usual_inks = False
    pixels = dice.log_uniform(80, 240) if dice.chance(0.09) else dice.log_uniform(17, 74)
    racked = dice.chance(0.36)
    reach = SIDE / pixels / 2
    camera = Camera(
        (SIDE, SIDE),
        pixels,
        elevation=dice.uniform(12, 75) if racked else 90 - 66 * dice.random() ** 1.5,
        roll=dice.uniform(0, 360) if dice.chance(0.2) else dice.gauss(0, 6),
        distance=max(8, reach * dice.uniform(2.2, 8)),
    )
    top = backgrounds.tabletop(dice, stock, camera.size)
    bare = dice.chance(0.12)
    for _ in range(dice.choice([0, 0, 1, 1, 2]) + 3 * bare):
        backgrounds.add_clutter(top, dice, stock, pixels)
    for _ in range(dice.choice([0, 0, 1, 3, 5])):
        backgrounds.add_knot(top, dice, min(pixels, 70) * dice.log_uniform(0.15, 0.6))
    groups: list[list[Slab]] = []
    if racked and not bare:
        groups.append(_random_rack(dice, box, reach))
    if not bare and (not racked or (camera.elevation > 28 and dice.chance(0.5))):
        _fill_table(groups, dice, box, reach, camera)
    scene = stage.render(groups, box, camera, top, dice)
    if dice.chance(0.06):
        _cover_with_hand(scene, dice, pixels)
    return scene, box, pixels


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
    return ["J" if dice.chance(0.08) else f"{ink}{dice.randint(1, 13)}" for ink in letters]


def _random_rack(dice: Dice, box: Box, reach: float) -> list[Slab]:
    fullness, slots = dice.uniform(0.4, 1.4), dice.randint(4, 14)
    tiers = [
        [tile if dice.chance(fullness) else None for tile in _random_tiles(dice, box, slots)]
        for _ in range(dice.choice([1, 2, 2, 2, 3, 3]))
    ]
    colour, grained = rack_colour(dice)
    angle = dice.gauss(0, dice.choice([10, 28])) if dice.chance(0.9) else dice.uniform(0, 360)
    at = dice.uniform(-0.5, 0.5) * reach, 1.3 + dice.uniform(-0.2, 0.6) * reach
    lean, rise = dice.uniform(40, 78), dice.uniform(0.72, 1.3)
    return stage.stand_rack(
        tiers, box, dice, at, angle, colour=colour, lean=lean, rise=rise, grained=grained
    )


def _fill_table(
    groups: list[list[Slab]], dice: Dice, box: Box, reach: float, camera: Camera
) -> None:
    taken = [
        slab.centre[:2] + slab.across[:2] * share
        for group in groups
        for slab in group
        for share in ([0] if slab.tile else np.linspace(-0.5, 0.5, 14))
    ]
    style = dice.choices(["rows", "scattered", "block"], [58, 24, 18])[0]
    facing = dice.choice([0, 0, dice.uniform(0, 360)])
    spread, untidy = dice.choice([1, 4, 12, 180]), dice.uniform(0.2, 2.2)
    deep = reach / max(math.sin(math.radians(camera.elevation)), 0.6)
    face_down = dice.choice([0, 0, 0, 0.3])
    wanted, pitch = dice.randint(3, 26), box.height + dice.log_uniform(0.02, 1.1)
    laid = 0
    for attempt in range(40):
        count = 1 if style == "scattered" or dice.chance(0.15) else dice.randint(2, 7)
        at = dice.uniform(-reach, reach), dice.uniform(-deep, deep)
        angle = facing + dice.uniform(-spread, spread)
        if style == "block" and attempt < 4:
            along, turn = (attempt - 1.5) * pitch, math.radians(facing)
            at, angle, count = (-along * math.sin(turn), along * math.cos(turn)), facing, 6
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


def _cover_with_hand(scene: Scene, dice: Dice, pixels: float) -> None:
    before = scene.picture.copy()
    tip = dice.uniform(0, SIDE), dice.uniform(0, SIDE)
    stage.reach_in(scene.picture, tip, pixels * dice.uniform(2, 3.5), dice.uniform(0, 360))
    covered = (before != scene.picture).any(axis=2)
    for label in scene.labels:
        x, y = np.clip(label.numeral, 0, SIDE - 1).astype(int)
        half = int(pixels / 4)
        label.visible *= (
            1 - covered[max(0, y - half) : y + half, max(0, x - half) : x + half].mean()
        )
