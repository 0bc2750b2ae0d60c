"""Rendered boxes whose inks and jokers are unlike any that the networks were trained on."""

import cv2
import numpy as np

from benchmarks.strangers import Stranger
from rummyscan.solver.game.sets import run
from rummyscan.solver.game.tiles import JOKER, Table
from rummyscan.vision.arrays import Array
from training.render.dice import Dice
from training.render.stage import Scene

PURPLE, BROWN, PINK, GREY = (105, 40, 150), (125, 72, 30), (235, 105, 160), (105, 105, 110)
_ODD_INKS = [
    {"b": PURPLE, "y": BROWN},
    {"b": PURPLE, "r": PINK},
    {"b": PURPLE, "y": BROWN},
    {"b": GREY, "y": BROWN},
]


def odd_joker(dice: Dice) -> Array:
    """An emblem of a few strokes and rings, where the networks expect a face."""
    emblem = np.zeros((128, 110), np.uint8)

    def point() -> tuple[int, int]:
        return dice.randint(12, 98), dice.randint(12, 116)

    for _ in range(dice.randint(2, 4)):
        cv2.line(emblem, point(), point(), 255, dice.randint(12, 22))
    cv2.circle(emblem, point(), dice.randint(18, 34), 255, dice.choice([-1, 12]))
    return emblem


def odd_box(number: int) -> Stranger:
    stranger = Stranger.number(f"odd {number}")
    inks = _ODD_INKS[number % len(_ODD_INKS)]
    stranger.box.inks |= {letter: np.array(rgb, np.float32) for letter, rgb in inks.items()}
    stranger.box.joker = odd_joker(stranger.dice)
    return stranger


def laid_in_runs(stranger: Stranger) -> Scene:
    rules = stranger.rules
    runs = Table([*(run(ink, 1, rules.highest) for ink in rules.inks), (JOKER, JOKER)])
    return stranger.table(runs, elevation=80, pixels=50)
