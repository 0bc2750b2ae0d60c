"""Living-room light and cheap cameras."""

import math

import cv2
import numpy as np
from PIL import Image

from rummyscan.vision.arrays import Array, Picture
from training.render.backgrounds import to_bytes
from training.render.dice import Dice

_GRID = 48


def _cast(dice: Dice, strength: float) -> Array:
    """Channel gains, from blue dusk to a bare warm bulb."""
    warmth, green = dice.uniform(-0.26, 0.4) * strength, dice.gauss(0, 0.035) * strength
    gains = np.exp([0.75 * warmth, green, -warmth])
    return np.asarray(gains / gains.max(), np.float32)


def relight(picture: Picture, dice: Dice, harshness: float) -> Picture:
    """Uneven, coloured light with shadows and glare. `harshness` runs from 0 to 1."""
    y, x = np.mgrid[:_GRID, :_GRID].astype(np.float32) / _GRID

    def beyond_a_line(softness: float) -> Array:
        turn = dice.uniform(0, math.tau)
        along = (x - dice.random()) * math.cos(turn) + (y - dice.random()) * math.sin(turn)
        return np.asarray(np.clip(along / softness + 0.5, 0, 1)[..., None])

    light = _cast(dice, harshness if dice.chance(0.75) else 0.2) * np.ones((_GRID, _GRID, 1))
    light *= 1 - dice.uniform(0, 0.35) * beyond_a_line(1.2)
    if dice.chance(0.3):
        light *= 1 + (_cast(dice, 0.6 * harshness) - 1) * beyond_a_line(0.8)
    if dice.chance(0.35 * harshness):
        shadow = dice.uniform(0.45, 0.85) * _cast(dice, 0.3)
        light *= 1 + (shadow - 1) * beyond_a_line(dice.log_uniform(0.03, 0.3))
    veil = np.full_like(light, dice.uniform(0, 0.22) * harshness if dice.chance(0.45) else 0)
    if dice.chance(0.4 * harshness):
        spread = dice.uniform(0.08, 0.4)
        spot = np.exp(-((x - dice.random()) ** 2 + (y - dice.random()) ** 2) / spread**2)
        veil += dice.uniform(0.1, 0.45) * spot[..., None] * _cast(dice, 0.6)
    dim = dice.chance(0.4 * harshness)
    light *= dice.uniform(0.35, 0.85) if dim else dice.uniform(0.88, 1.25)
    size = picture.shape[1::-1]
    gain, glow = (
        cv2.resize(layer.astype(np.float32), size) for layer in (light * (1 - veil), light * veil)
    )
    lit = to_bytes(picture * gain + 255 * glow)
    saturation = dice.uniform(1 - 0.42 * harshness, 1.2)
    lit = cv2.transform(lit, saturation * np.eye(3) + (1 - saturation) / 3)
    curve = (np.arange(256) / 255) ** dice.log_uniform(0.8, 1.4)
    return cv2.LUT(lit, np.round(255 * curve).astype(np.uint8))


def defocus(picture: Picture, dice: Dice, tile_pixels: float, roll: float) -> Picture:
    """Depth of field: sharp along one line across the table, and softer away from it."""
    y, x = np.mgrid[:_GRID, :_GRID].astype(np.float32) / _GRID - 0.5
    nearness = y * math.cos(math.radians(roll)) + x * math.sin(math.radians(roll))
    astray = np.abs(nearness - dice.uniform(-0.2, 0.7)) / dice.uniform(0.5, 1)
    astray = cv2.resize(astray, picture.shape[1::-1])
    widest, result = tile_pixels * dice.uniform(0.025, 0.075), picture
    for step in (1, 2):
        share = np.clip(2 * astray - step + 1, 0, 1)
        soft = cv2.GaussianBlur(picture, (0, 0), widest * step / 2)
        result = cv2.blendLinear(soft, result, share, 1 - share)
    return result


def expose(picture: Picture, dice: Dice) -> Picture:
    """Bring the brightest things near to white, as a camera does."""
    brightest = np.percentile(picture[::8, ::8].max(axis=2), 99) + 10
    return cv2.convertScaleAbs(picture, alpha=max(1, dice.uniform(200, 265) / brightest))


def retouch(picture: Picture, dice: Dice) -> Picture:
    """A phone's or an editor's punch: more contrast and colour, and tinted shadows."""
    level = np.linspace(0, 1, 256)[:, None]
    pivot = dice.uniform(0.5, 0.85) * np.percentile(picture[::8, ::8], 95) / 255
    curve = pivot + (level - pivot) * dice.uniform(1.1, 1.7)
    curve = np.clip(curve, 0, 1) + 0.06 * dice.noise(3) * (1 - level) ** 2
    picture = cv2.LUT(picture, to_bytes(255 * curve).reshape(256, 1, 3))
    saturation = dice.uniform(0.9, 1.5)
    return cv2.transform(picture, saturation * np.eye(3) + (1 - saturation) / 3)


def with_a_palette(picture: Picture, dice: Dice) -> Picture:
    """The picture as saved with 256 colours, of which a small part of a photo gets only some."""
    colours = round(dice.log_uniform(12, 256))
    whole = Image.fromarray(picture)
    palette = Image.fromarray(picture[::3, ::3]).quantize(colours)
    return np.asarray(whole.quantize(palette=palette, dither=Image.Dither.NONE).convert("RGB"))


def photograph(picture: Picture, dice: Dice, harshness: float, tile_pixels: float) -> bytes:
    """Blur, noise and compression. Small tiles are spared what would erase their numerals."""
    blur = dice.uniform(0, harshness) * min(tile_pixels / 24, 2.8)
    if blur > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), blur)
    if dice.chance(0.12) and tile_pixels > 30:
        # A shallow focus: sharp at one side of the picture only.
        near = np.linspace(0, 1, picture.shape[1], dtype=np.float32)[:: dice.choice([-1, 1])]
        sharp = np.tile(near, (len(picture), 1))
        soft = cv2.GaussianBlur(picture, (0, 0), min(tile_pixels, 90) * dice.uniform(0.03, 0.06))
        picture = cv2.blendLinear(picture, soft, sharp, 1 - sharp)
    if dice.chance(0.15 * harshness) and tile_pixels > 24:
        streak = np.zeros((9, 9), np.float32)
        reach = min(4, int(tile_pixels / 22))
        dx, dy = dice.randint(-reach, reach), dice.randint(0, reach)
        cv2.line(streak, (4 - dx, 4 - dy), (4 + dx, 4 + dy), 1.0)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if dice.chance(0.3):
        halo = dice.uniform(0.3, 1.1)
        soft = cv2.GaussianBlur(picture, (0, 0), dice.uniform(0.8, 2))
        picture = cv2.addWeighted(picture, 1 + halo, soft, -halo, 0)
    if dice.chance(0.7):
        grain = np.empty(picture.shape, np.int16)
        cv2.setRNGSeed(dice.getrandbits(31))
        cv2.randn(grain, np.zeros(3), np.full(3, dice.uniform(0.5, 1 + 8 * harshness)))
        picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    return jpeg(picture, round(dice.uniform(95 - 55 * harshness, 95)))


def jpeg(picture: Picture, quality: int = 90) -> bytes:
    bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def develop(photo: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR_RGB))
