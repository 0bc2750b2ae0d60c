"""Hands over the table, and the shadows that they and phones cast."""

import math

import cv2
import numpy as np

from rummyscan.vision.arrays import Array, Picture
from training.render.backgrounds import clouds, to_bytes
from training.render.dice import Dice
from training.render.stage import Scene


def _outline(dice: Dice, shape: tuple[int, ...], size: float) -> tuple[Array, Array]:
    """Masks of a hand `size` pixels across with its arm, and of its nails."""
    hand, nails = np.zeros((2, *shape[:2]), np.uint8)
    heading = np.exp(1j * dice.uniform(0, math.tau))
    palm = complex(dice.uniform(0, shape[1]), dice.uniform(0, shape[0])) - heading * size

    def limb(mask: Array, start: complex, end: complex, thickness: float) -> None:
        a, b = ((round(point.real), round(point.imag)) for point in (start, end))
        cv2.line(mask, a, b, 255, max(1, round(thickness * size)), cv2.LINE_AA)

    limb(hand, palm, palm - heading * 3 * shape[0], 0.72)
    limb(hand, palm, palm - heading * size * 0.3, 1)
    spread, curl = dice.uniform(0.02, 0.22), dice.gauss(0, 0.35)
    for finger in (-3.2, -1.5, -0.5, 0.5, 1.5):
        way = heading * np.exp(1j * finger * spread)
        root = palm + heading * size * (0.23j * max(finger, -2) + (0.3 if finger > -2 else -0.3))
        joint = root + way * size * dice.uniform(0.25, 0.55)
        way *= np.exp(1j * curl)
        tip = joint + way * size * dice.uniform(0.1, 0.45)
        limb(hand, root, joint, 0.22)
        limb(hand, joint, tip, 0.19)
        limb(nails, tip - way * size * 0.06, tip, 0.13)
    return hand, nails


def _darken(picture: Picture, mask: Array, dice: Dice, softness: float) -> None:
    """Cast a shadow in the shape of the mask.

    What a lamp no longer reaches is lit by the window, so a shadow has its own colour.
    """
    side = int(softness) | 1
    depth = cv2.blur(mask, (side, side))[..., None] * np.float32(1 / 255)
    left = dice.uniform(0.35, 0.8) * np.exp(np.array([-0.4, -0.5, 1]) * dice.uniform(-0.15, 0.3))
    picture[:] = to_bytes(picture * (1 - depth * (1 - left).astype(np.float32)))


def cast_shadow(picture: Picture, dice: Dice, tile_pixels: float) -> None:
    mask = _outline(dice, picture.shape, tile_pixels * dice.uniform(2, 5))[0]
    _darken(picture, mask, dice, tile_pixels * dice.log_uniform(0.05, 0.6))


def cover(scene: Scene, dice: Dice, tile_pixels: float) -> None:
    """Put a hand over the scene, and mark the numerals that it hides."""
    picture, size = scene.picture, tile_pixels * dice.uniform(2.2, 4)
    hand, nails = _outline(dice, picture.shape, size)
    fall = np.column_stack([np.eye(2), 0.3 * size * dice.noise(2)])
    _darken(picture, cv2.warpAffine(hand, fall, hand.shape[::-1]), dice, size * 0.08)
    skin = dice.colour((8, 28), (0.25, 0.6), (0.3, 0.95))
    nail = dice.colour() if dice.chance(0.2) else 0.6 * skin + (100, 80, 80)
    roundness = np.minimum(cv2.distanceTransform(hand, cv2.DIST_L2, 3) / (0.1 * size), 1) ** 0.5
    shade = 0.55 + 0.45 * roundness + 0.05 * clouds(dice, hand.shape[::-1], 14, 14)
    drawn = to_bytes(shade[..., None] * skin)
    drawn[nails > 127] = nail
    motion = int(size * dice.log_uniform(0.005, 0.1)) | 1
    alpha = cv2.blur(hand, (motion, motion)) * np.float32(1 / 255)
    picture[:] = cv2.blendLinear(cv2.blur(drawn, (motion, motion)), picture, alpha, 1 - alpha)
    grid = np.mgrid[-0.25:0.25:4j, -0.15:0.15:4j].reshape(2, -1).T
    for label in scene.labels:
        spots = label.numeral + grid @ np.array([label.across, label.down])
        x, y = np.clip(spots, 0, np.array(hand.shape[::-1]) - 1).astype(int).T
        label.visible *= 1 - float(alpha[y, x].mean())
