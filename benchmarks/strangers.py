"""Rendered games in boxes whose fonts, inks, marks, jokers and tables were kept out of training."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from rummyscan.solver.game.rules import PRESETS, Rules
from rummyscan.solver.game.tiles import Table
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.result import Outline, Scan
from rummyscan.vision.scanner import scan_photo
from training.render import backgrounds, lighting, stage, supplies, tables
from training.render.boxes import Box, random_box
from training.render.dice import Dice
from training.render.scenes import rack_colour
from training.render.stage import Camera, Label, Scene, Slab

HARSHNESS = 0.7  # of light and camera, from 0 to 1; training goes up to 1
FRAME = (1280, 720)


@dataclass
class Stranger:
    dice: Dice
    rules: Rules
    box: Box

    @classmethod
    def number(cls, seed: object) -> "Stranger":
        dice = Dice(f"stranger {seed}")
        rules = PRESETS["kids" if dice.chance(0.3) else "classic"]
        return cls(dice, rules, random_box(dice, supplies.installed(held_out=True), rules.colours))

    def table(
        self, table: Table, elevation: float | None = None, pixels: float | None = None
    ) -> Scene:
        dice = self.dice
        elevation, pixels = elevation or dice.uniform(45, 90), pixels or dice.uniform(32, 52)
        camera = Camera(FRAME, pixels, elevation, dice.gauss(0, 4), distance=40)
        facing = dice.choice([(0,), (0,), (0, 180)])
        return self.shoot(tables.spread_out(table, self.box, dice, 19, facing=facing), camera)

    def rack(self) -> Scene:
        dice = self.dice
        tiles = list(map(str, dice.sample(list(self.rules.box.elements()), dice.randint(8, 22))))
        colour, grained = rack_colour(dice)
        tiers = tiles[::2], tiles[1::2]
        rack = stage.stand_rack(
            tiers, self.box, dice, (0, 1), dice.gauss(0, 10), colour=colour, grained=grained
        )
        return self.shoot([rack], Camera(FRAME, dice.uniform(45, 85), dice.uniform(20, 55), 0, 20))

    def shoot(self, groups: list[list[Slab]], camera: Camera) -> Scene:
        dice, stock = self.dice, supplies.installed(held_out=True)
        top = backgrounds.tabletop(dice, stock, camera.size)
        for _ in range(dice.randint(0, 3)):
            backgrounds.add_clutter(top, dice, stock, camera.tile_pixels)
        scene = stage.render(groups, self.box, camera, top, dice)
        lit = lighting.relight(scene.picture, dice, HARSHNESS)
        photo = lighting.photograph(lit, dice, HARSHNESS, camera.tile_pixels)
        return Scene(lighting.develop(photo), scene.labels)

    def game(self, seed: int) -> Scene:
        """Two tables to each rack."""
        return (
            self.table(tables.random_sets(self.dice, self.rules, 36)) if seed % 3 else self.rack()
        )

    def scan(self, scene: Scene) -> Scan:
        return scan_photo(Photo.of(scene.picture), self.rules)


def count_errors(scene: Scene, scan: Scan) -> Counter[str]:
    """Counted as ../shared/tools/score_photos.py counts them."""
    counts = Counter(photos=1, unsure=len(scan.unreadable))
    for label, seen in tables.pair_up(scene, scan):
        right = label and seen and label.tile == str(seen.tile)
        counts[
            "right" if right else "invented" if not label else "misread" if seen else "missed"
        ] += 1
        counts["tiles"] += bool(label)
        counts["unsure"] += bool(seen and seen.unsure)
        marked = label and not seen and any(_covers(mark, label) for mark in scan.unreadable)
        counts["silent"] += not (right or marked or (seen and seen.unsure))
        counts["misplaced"] += bool(label and seen and label.on_rack != (seen.place == "rack"))
    counts["whole"] = counts["right"] == counts["tiles"] and not counts["invented"]
    counts.update(tip.code for tip in scan.advice)
    return counts


def _covers(mark: Outline, label: Label) -> bool:
    return cv2.pointPolygonTest(np.array(mark, np.float32), label.centre.tolist(), False) >= 0


def summary(counts: Counter[str]) -> str:
    names = ["missed", "misread", "invented", "silent", "unsure", "misplaced", "too-low"]
    return (
        f"{counts['right']}/{counts['tiles']} right ({counts['right'] / counts['tiles']:.2%}), "
        + ", ".join(f"{counts[name]} {name}" for name in names)
        + f", photos {counts['whole']}/{counts['photos']}"
    )
