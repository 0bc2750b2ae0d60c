"""How well odd boxes are read: with no profile, calibrated from runs, and learnt during play.

Each box is photographed ten times, and a player corrects each reading. The last five count.
Example: python -m benchmarks.learning. It needs the packages in training/debian-packages.txt.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from benchmarks.odd_boxes import laid_in_runs, odd_box
from benchmarks.strangers import Stranger, count_errors, summary
from rummyscan.calibration.learning import calibrate
from rummyscan.calibration.lessons import Shown, lesson_from_photo
from rummyscan.calibration.shelf import Shelf
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Ink, Row, Table, Tile
from rummyscan.solver.text.errors import InputError
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.profile import Profile
from rummyscan.vision.result import Scan
from rummyscan.vision.scanner import scan_photo
from training.render import tables
from training.render.stage import Scene

PHOTOS, COUNTED = 10, 5


def scan(scene: Scene, rules: Rules, profiles: Sequence[Profile] = ()) -> Scan:
    return scan_photo(Photo.of(scene.picture), rules, profiles)


def corrected(scene: Scene, read: Scan) -> Iterable[list[Shown]]:
    """The rows once a player has answered each question and put each wrong tile right."""
    rows = defaultdict(list)
    for label, seen in tables.pair_up(scene, read):
        if label:
            rows[label.group].append(Shown(parse_tile(label.tile), seen.centre if seen else None))
    return rows.values()


def learnt(scenes: list[Scene], rules: Rules) -> tuple[list[Scan], Shelf]:
    """Each photo as it was read before its corrections, and the boxes known in the end."""
    scans, shelf = [], Shelf()
    for scene in scenes:
        scans.append(read := scan(scene, rules, shelf.profiles))
        lesson = lesson_from_photo(str(len(scans)), read, corrected(scene, read), rules)
        shelf = shelf.taught(lesson, read.profile.box if read.profile else None)
    return scans, shelf


def calibrated(runs: Scene, rules: Rules) -> list[Profile]:
    """The profile from a photo of runs, or none if that is refused.

    Which letter an odd ink gets is arbitrary, so each is given the one that its labels have.
    """
    try:
        profile = calibrate([Photo.of(runs.picture)], rules).profile
    except InputError:
        return []
    pairs = tables.pair_up(runs, scan(runs, rules, [profile]))
    votes = Counter((b.tile.ink, a.tile[0]) for a, b in pairs if a and b)
    inks = {max(rules.inks, key=lambda to: votes[at, to]): x for at, x in profile.inks.items()}
    if len(inks) < len(profile.inks) or inks == profile.inks:
        return [profile]
    return [replace(profile, inks={Ink(at): x for at, x in inks.items()}, usual_inks=False)]


def wrong_colours(stranger: Stranger, profiles: Sequence[Profile]) -> Counter[str]:
    """What becomes of one tile of the wrong colour in each of six runs."""
    rules, dice, rows = stranger.rules, stranger.dice, list[Row]()
    for ink, other in dice.sample(list(permutations(rules.inks, 2)), 6):
        first = 1 + 3 * (len(rows) % 3)
        rows.append((Tile(ink, first), Tile(other, first + 1), Tile(ink, first + 2)))
    scene = stranger.table(Table(rows))
    outcomes = Counter[str]()
    for label, seen in tables.pair_up(scene, scan(scene, rules, profiles)):
        if label and seen and label.tile == str((row := rows[label.group])[1]):
            if seen.tile.ink != row[0].ink:
                outcomes["seen"] += 1
            else:
                pair = f"{row[1].ink} as {row[0].ink}"
                outcomes[f"{'asked about' if seen.unsure else 'hidden'}, {pair}"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boxes", type=int, default=20)
    parser.add_argument("--first", type=int, default=100, help="the first box's seed")
    options = parser.parse_args()
    totals = defaultdict[str, Counter[str]](Counter)
    refused, kept, mistakes = 0, 0, Counter[str]()
    for number in range(options.first, options.first + options.boxes):
        stranger = odd_box(number)
        rules, profiles = stranger.rules, calibrated(laid_in_runs(stranger), stranger.rules)
        scenes = [stranger.game(seed) for seed in range(PHOTOS)]
        scans, shelf = learnt(scenes, rules)
        refused, kept = refused + (not profiles), kept + len(shelf.boxes)
        mistakes += wrong_colours(stranger, shelf.profiles)
        for scene, read in zip(scenes[-COUNTED:], scans[-COUNTED:], strict=True):
            totals["no profile"] += count_errors(scene, scan(scene, rules))
            totals["calibrated"] += count_errors(scene, scan(scene, rules, profiles))
            totals["learnt"] += count_errors(scene, read)
    for name, counts in totals.items():
        print(f"{name}:", summary(counts))
    print("tiles of the wrong colour, once the box is learnt:", dict(mistakes))
    print(f"{refused} photos of runs were refused, and {kept} boxes were learnt.")


if __name__ == "__main__":
    main()
