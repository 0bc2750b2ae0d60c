"""Accuracy on rendered strangers' boxes: by angle and size, and with planted mistakes.

Example: python -m benchmarks.accuracy. It needs the packages in training/debian-packages.txt.
"""

import argparse
from collections import Counter

from benchmarks.strangers import Stranger, count_errors, summary
from rummyscan.solver.game.sets import is_set
from training.render import tables


def held_out(count: int) -> None:
    total: Counter[str] = Counter()
    for seed in range(3 * count):
        stranger = Stranger.number(seed)
        scene = stranger.game(seed)
        total += count_errors(scene, stranger.scan(scene))
    print("held-out boxes:", summary(total))


def views(count: int) -> None:
    for elevation, pixels in [(90, 44), (45, 44), (35, 44), (25, 44), (90, 24)]:
        total: Counter[str] = Counter()
        for stranger in (Stranger.number(f"view {seed}") for seed in range(count // 2)):
            table = tables.random_sets(stranger.dice, stranger.rules, 36)
            scene = stranger.table(table, elevation, pixels)
            total += count_errors(scene, stranger.scan(scene))
        print(f"from {elevation}°, {pixels} px wide:", summary(total))


def mistakes(count: int) -> None:
    for kind in ("six-nine", "red-orange", "number"):
        outcomes: Counter[str] = Counter()
        for stranger in (Stranger.number(f"{kind} {seed}") for seed in range(count)):
            rules = stranger.rules
            sound = tables.random_sets(stranger.dice, rules, 30)
            if not (planted := tables.plant_mistake(sound, kind, stranger.dice, rules)):
                continue
            scene = stranger.table(planted[0])
            scan = stranger.scan(scene)
            pairs = tables.pair_up(scene, scan)
            there = {seen for label, seen in pairs if label and label.group == planted[1]}
            rows = [row for row in scan.rows_at("table") if there & set(row)]
            if any(not is_set(tuple(seen.tile for seen in row), rules) for row in rows):
                outcomes["reported"] += 1
            else:
                asked = any(seen.unsure for row in rows for seen in row)
                outcomes["asked about" if asked else "hidden"] += 1
        print(f"planted {kind}:", dict(outcomes))


def main() -> None:
    parts = {part.__name__: part for part in (held_out, views, mistakes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    parser.add_argument("--count", type=int, default=100, help="scales the number of pictures")
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.count)


if __name__ == "__main__":
    main()
