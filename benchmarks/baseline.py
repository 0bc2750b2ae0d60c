"""The scanner beside Tesseract with hue thresholds, on the same upright crops.

Example: python -m benchmarks.baseline --photos ../shared/photos/test
"""

import argparse
import colorsys
import json
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pytesseract

from benchmarks.strangers import Stranger
from rummyscan.solver.game.rules import Rules
from rummyscan.vision.arrays import Picture
from rummyscan.vision.input.photos import Photo, open_photo
from rummyscan.vision.layout import beliefs, rows
from rummyscan.vision.read import tesseract
from rummyscan.vision.read.inks import measure_colours
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.scanner import scan_photo, shipped
from training.render import tables
from training.render.dice import Dice
from training.render.stage import Camera


def ink_by_hue(crop: Picture) -> str:
    ink, face = measure_colours(crop[None])
    hue, saturation, value = colorsys.rgb_to_hsv(*(ink[0] / (face[0] + 1)).clip(0, 1))
    if saturation < 0.3 or value < 0.25:
        return "k"
    return next(
        ink for limit, ink in zip((13, 75, 280, 361), "rybr", strict=True) if 360 * hue < limit
    )


def one_call(crop: Picture) -> int | None:
    page = tesseract.black_on_white(crop)
    return tesseract.as_number(pytesseract.image_to_string(page, config=tesseract.OPTIONS))


def upright_tiles(photo: Photo) -> Iterator[TileReading]:
    for chain in rows.chains(shipped().raw_scan(photo).tiles):
        yield from rows.right_way_up(rows.in_reading_order(chain))


def accuracy(photos: Path) -> None:
    counts: Counter[str] = Counter()
    for labels in sorted(photos.glob("*/labels.json")):
        for name, truth in json.loads(labels.read_text()).items():
            photo = open_photo(labels.with_name(name))
            scale = photo.size[0] / photo.picture.shape[1]
            readings, scanned = list(upright_tiles(photo)), scan_photo(photo, Rules()).tiles
            numbered = [tile for tile in truth["tiles"] if tile["tile"] not in "J?"]
            crops = [
                min(readings, key=lambda s: math.dist(s.detection.centre * scale, tile["at"])).crop
                for tile in numbered
            ]
            for tile, crop, number in zip(
                numbered, crops, tesseract.read_numbers(crops), strict=True
            ):
                ours = min(scanned, key=lambda seen: math.dist(seen.centre, tile["at"])).tile
                counts["tiles"] += 1
                counts["rummyscan"] += str(ours) == tile["tile"]
                counts["baseline"] += f"{ink_by_hue(crop)}{number}" == tile["tile"]
                counts["its numbers"] += str(number) == tile["tile"][1:]
                counts["its inks"] += ink_by_hue(crop) == tile["tile"][0]
    print("right, jokers left out:", dict(counts))


def fastest(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def speed() -> None:
    table = tables.random_sets(Dice(3), Rules(jokers=0), 39)
    photo = Photo.of(tables.table_photo(table, camera=Camera((1280, 720), 46, 80)).picture)
    crops = [reading.crop for reading in upright_tiles(photo)]
    ours = fastest(lambda: scan_photo(photo, Rules()), 9)
    each = fastest(lambda: [(one_call(crop), ink_by_hue(crop)) for crop in crops], 2)
    batched = fastest(lambda: (tesseract.read_numbers(crops), list(map(ink_by_hue, crops))), 3)
    print(
        f"{len(crops)} tiles: the whole scan {1000 * ours:.0f} ms; the baseline, given the crops, "
        f"{1000 * each:.0f} ms at a call a tile ({each / ours:.0f}x) "
        f"and {1000 * batched:.0f} ms in one batch ({batched / ours:.1f}x)"
    )


def second_opinion(count: int) -> None:
    """How often Tesseract backs the right one of an unsure number's two likeliest readings."""
    counts: Counter[str] = Counter()
    for stranger in (Stranger.number(f"unsure {seed}") for seed in range(count)):
        table = tables.random_sets(stranger.dice, stranger.rules, 45)
        scene = stranger.table(table, stranger.dice.uniform(28, 90), stranger.dice.uniform(18, 30))
        chains = list(
            map(
                rows.in_reading_order,
                rows.chains(shipped().raw_scan(Photo.of(scene.picture)).tiles),
            )
        )
        unsure = beliefs.unsure_numbers(chains)
        numbers = tesseract.read_numbers(
            [s.turned().crop if flip else s.crop for s, flip in unsure]
        )
        for (reading, flip), number in zip(unsure, numbers, strict=True):
            label = min(
                scene.labels, key=lambda tile: math.dist(tile.centre, reading.detection.centre)
            )
            if math.dist(label.centre, reading.detection.centre) < reading.detection.width / 2:
                likeliest = np.argsort(-reading.faces[int(flip)])[:2]
                right = str(number) == label.tile[1:]
                counts["unsure"] += 1
                counts["backs the right one" if right else "backs a wrong one"] += (
                    number in likeliest
                )
    print("Tesseract's second opinion:", dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, help="a folder of labelled folders")
    parser.add_argument("--count", type=int, default=200, help="tables for the second opinion")
    options = parser.parse_args()
    speed()
    if options.photos:
        accuracy(options.photos)
    second_opinion(options.count)


if __name__ == "__main__":
    main()
