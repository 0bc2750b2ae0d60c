"""Whether the right tiles are counted in rendered photos of a player's leftover tiles.

Example: python -m benchmarks.racks. It needs the packages in training/debian-packages.txt.
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable

from benchmarks.strangers import FRAME, Stranger
from rummyscan.vision.result import Scan
from training.render import stage, tables
from training.render.layouts import Groups, rack_colour
from training.render.stage import Camera, Scene, Slab


def _tiles(stranger: Stranger, count: int) -> list[str]:
    return list(map(str, stranger.dice.sample(list(stranger.rules.box.elements()), count)))


def _rack(stranger: Stranger, count: int, slots: int, y: float, wooden: bool = False) -> list[Slab]:
    dice = stranger.dice
    tiers = 2 if wooden else dice.choice([2, 2, 3])
    count = min(count, tiers * slots)
    places: list[str | None] = [None] * (tiers * slots)
    for at, tile in zip(
        dice.sample(range(len(places)), count), _tiles(stranger, count), strict=True
    ):
        places[at] = tile
    colour, grained = rack_colour(dice)
    if wooden:
        colour, grained = dice.colour((16, 40), (0.25, 0.7), (0.35, 0.92)), True
    return stage.stand_rack(
        [places[tier::tiers] for tier in range(tiers)],
        stranger.box,
        dice,
        (0, y),
        dice.gauss(0, 10),
        colour=colour,
        lean=dice.uniform(50, 78),
        rise=dice.uniform(0.8, 1.2),
        grained=grained,
    )


def _sets(stranger: Stranger, tiles: int, y: float) -> Groups:
    table = tables.random_sets(stranger.dice, stranger.rules, tiles)
    return tables.spread_out(table, stranger.box, stranger.dice, 15, middle=(0, y))


def _camera(stranger: Stranger, pixels: float, low: float, high: float, roll: float = 4) -> Camera:
    dice = stranger.dice
    distance = FRAME[0] / pixels * dice.uniform(0.8, 1.2)
    return Camera(FRAME, pixels, dice.uniform(low, high), dice.gauss(0, roll), distance)


def sparse(stranger: Stranger) -> Scene:
    rack = _rack(stranger, stranger.dice.randint(1, 5), 12, 1)
    return stranger.shoot([rack], _camera(stranger, 75, 15, 55))


def before_a_table(stranger: Stranger) -> Scene:
    rack = _rack(stranger, stranger.dice.randint(2, 16), 10, 3.5)
    return stranger.shoot([rack, *_sets(stranger, 22, -5.5)], _camera(stranger, 60, 28, 55))


def behind_a_set(stranger: Stranger) -> Scene:
    rack = _rack(stranger, stranger.dice.randint(4, 18), 9, 1)
    laid = _sets(stranger, 4, stranger.dice.uniform(2.8, 3.4))
    return stranger.shoot([rack, *laid], _camera(stranger, 70, 30, 55))


def long_and_wooden(stranger: Stranger) -> Scene:
    rack = _rack(stranger, stranger.dice.randint(5, 22), 16, 1.5, wooden=True)
    behind = _sets(stranger, 10, -6) if stranger.dice.chance(0.4) else []
    return stranger.shoot([rack, *behind], _camera(stranger, 58, 20, 55))


def close_up(stranger: Stranger) -> Scene:
    rack = _rack(stranger, stranger.dice.randint(5, 12), 6, 2.2)
    behind = _sets(stranger, 10, -5) if stranger.dice.chance(0.6) else []
    return stranger.shoot([rack, *behind], _camera(stranger, 135, 35, 60, roll=14))


def loose(stranger: Stranger) -> Scene:
    dice, groups, spots = stranger.dice, [], list[tuple[float, float]]()
    spread = dice.choice([5, 30, 180])
    for tile in _tiles(stranger, dice.randint(2, 14)):
        at = dice.uniform(-4.5, 4.5), dice.uniform(-7, 3.5)
        if all(math.dist(at, spot) > 1.8 for spot in spots):
            spots.append(at)
            groups.append(stage.lay_row([tile], stranger.box, dice, at, dice.gauss(0, spread)))
    return stranger.shoot(groups, _camera(stranger, 80, 24, 50))


def table(stranger: Stranger) -> Scene:
    groups = _sets(stranger, stranger.dice.randint(6, 36), -1)
    return stranger.shoot(groups, _camera(stranger, stranger.dice.uniform(50, 75), 22, 80))


KINDS: list[Callable[[Stranger], Scene]] = [
    *(sparse, before_a_table, behind_a_set, long_and_wooden, close_up),
    *(loose, table),
]


def judged(scene: Scene, scan: Scan) -> Counter[str]:
    """Only the choice of tiles is judged, among those that were found, and not their reading."""
    racked = any(label.on_rack for label in scene.labels)
    found = [(label, seen) for label, seen in tables.pair_up(scene, scan) if label and seen]
    held = {seen for label, seen in found if label.on_rack or not racked}
    count = scan.count_rack()
    right = {seen for _, seen in found if seen in count.tiles} == held
    unjudged = set(count.tiles) - {seen for _, seen in found}  # half hidden, or invented
    given = scan.count_rack(len(held) + len(unjudged))
    told = {seen for _, seen in found if seen in given.tiles} == held
    return Counter(
        {
            "photos": 1,
            "right": int(right),
            "silently wrong": int(not right and not count.close),
            "right but asked": int(right and count.close),
            "right given the count": int(told),
            "look like a rack": int(scan.looks_like_rack),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="scenes of each kind")
    parser.add_argument("--first", type=int, default=1000, help="the first scene's number")
    args = parser.parse_args()
    for kind in KINDS:
        total: Counter[str] = Counter()
        for seed in range(args.first, args.first + args.count):
            stranger = Stranger.number(f"{kind.__name__} {seed}")
            scene = kind(stranger)
            total.update(judged(scene, stranger.scan(scene)))
        print(f"{kind.__name__}:", ", ".join(f"{n} {name}" for name, n in total.items()))


if __name__ == "__main__":
    main()
