"""The pipeline: find, read, group, place, reconcile, flag."""

from dataclasses import replace
from itertools import accumulate, pairwise

import cv2
import numpy as np

from rummyscan.solver.errors import InputError
from rummyscan.solver.rules import Rules
from rummyscan.solver.sets import SHORTEST_SET, is_set, split_into_sets
from rummyscan.solver.tiles import Ink, Row
from rummyscan.solver.words import say
from rummyscan.vision import beliefs, evidence, quality, reader, rows
from rummyscan.vision.detector import detect
from rummyscan.vision.evidence import Beliefs, likeliest
from rummyscan.vision.networks import sigmoid
from rummyscan.vision.photos import Photo
from rummyscan.vision.places import Placed, place_rows
from rummyscan.vision.profile import Profile
from rummyscan.vision.quality import Tip
from rummyscan.vision.reader import Sighting
from rummyscan.vision.scan import SURE, Scan, SeenTile

MOST_TILES = 500
_IN_A_ROW = 2.0  # log-odds that a find is a tile, for standing beside one
_VISIBLE_GAP = 0.16  # tile widths more than the row's usual spacing


def sight(photo: Photo, profile: Profile | None = None) -> tuple[list[Sighting], bool]:
    """The tiles in a photo, and whether they had to be read in a mirror."""
    sightings = reader.read(photo.picture, detect(photo.picture), profile)
    mirrored = reader.look_mirrored(sightings)
    if mirrored:
        flipped = cv2.flip(photo.picture, 1)
        sightings = reader.read(flipped, detect(flipped), profile)
    if len(sightings) > MOST_TILES:
        raise InputError(
            say("This photo shows over {most} tiles; photograph one game.", most=MOST_TILES)
        )
    if sightings and quality.is_grey(photo.picture):
        raise InputError(say("This photo has no colour, so inks cannot be read; use a colour one."))
    return sightings, mirrored


def scan_photo(
    photo: Photo,
    rules: Rules,
    profile: Profile | None = None,
    *,
    second_opinion: bool = True,
    every_rack: bool = False,
) -> Scan:
    """Other players' racks are left out, unless `every_rack` asks for them, to be scored."""
    sightings, mirrored = sight(photo, profile)
    if not sightings:
        return Scan((), photo.size, tuple(quality.tips_without_tiles(photo.picture)))
    beliefs.name_inks(sightings, rules, profile)
    chains = [rows.in_reading_order(chain) for chain in rows.chains(sightings)]
    _trust_neighbours(chains)
    if second_opinion:
        beliefs.ask_tesseract(chains)
    colours = _inks_seen(chains, rules)
    box = replace(rules, colours=colours) if colours and len(colours) == 4 else rules

    parts = [_parted(chain, box) for chain in chains]
    placed = [
        Placed(chain, sum(len(row) for row in part if _is_set(row, box)) / len(chain))
        for chain, part in zip(chains, parts, strict=True)
    ]
    height, width = photo.picture.shape[:2]
    picture = cv2.flip(photo.picture, 1) if mirrored else photo.picture
    regions = profile if profile and profile.frame == photo.size and not every_rack else None
    place_rows(placed, picture, _mirror_regions(regions) if mirrored else regions)
    shown = [
        replace(whole, row=row)
        for whole, part in zip(placed, parts, strict=True)
        if every_rack or not whole.hidden
        for row in (part if whole.place == "table" else [whole.row])
    ]
    shown.sort(key=_page_order)

    flat = [sighting for p in shown if p.place != "rack" for sighting in p.row]
    tips = quality.tips_for(quality.measure(sightings, flat))
    tips += [quality.MIRRORED] if mirrored else []
    if not every_rack and any(p.hidden and p.place == "rack" for p in placed):
        tips.append(quality.OTHER_RACK)
    tips += [_other_inks(colours, rules)] if colours else []

    def in_photo(seen: SeenTile) -> SeenTile:
        corners = np.array(seen.corners) / (width, height)
        corners = (corners * (-1, 1) + (1, 0))[[1, 0, 3, 2]] if mirrored else corners
        return replace(seen, corners=tuple(map(tuple, (corners * photo.size).tolist())))

    read = tuple(tuple(map(in_photo, row)) for row in _seen_rows(shown, box))
    return Scan(read, photo.size, tuple(tips), colours if box is not rules else None)


def _trust_neighbours(chains: list[list[Sighting]]) -> None:
    for chain in chains:
        if sum(sighting.presence > 3 for sighting in chain) >= 2:
            for sighting in chain:
                sighting.presence += _IN_A_ROW


def _mirror_regions(profile: Profile | None) -> Profile | None:
    if profile is None:
        return None
    table, rack = (
        region and (1 - region[2], region[1], 1 - region[0], region[3])
        for region in (profile.table_region, profile.rack_region)
    )
    return replace(profile, table_region=table, rack_region=rack)


def _page_order(placed: Placed) -> tuple[int, int, float]:
    x, y = placed.centres.mean(axis=0)
    return -1 if placed.rack is None else placed.rack, round(y / placed.width / 1.3), x


def _likeliest_row(row: list[Sighting], rules: Rules) -> Row:
    return tuple(map(likeliest, evidence.weigh_row(beliefs.row_beliefs(row), rules)))


def _is_set(row: list[Sighting], rules: Rules) -> bool:
    return len(row) >= SHORTEST_SET and is_set(_likeliest_row(row, rules), rules)


def _parted(chain: list[Sighting], rules: Rules) -> list[list[Sighting]]:
    """Cut apart sets that touch end to end, but never so as to hide a mistake in one."""
    if len(chain) <= SHORTEST_SET or _is_set(chain, rules):
        return [chain]
    pitches = rows.pitches(chain)
    gaps = np.append(0, pitches - np.median(pitches))

    def cut(at: int) -> list[list[Sighting]]:
        return [rows.in_reading_order(part) for part in (chain[:at], chain[at:])]

    for at in np.argsort(-gaps).tolist():
        long_enough = SHORTEST_SET <= at <= len(chain) - SHORTEST_SET
        if gaps[at] > _VISIBLE_GAP * (1 if long_enough else 2.2) and any(
            _is_set(part, rules) for part in cut(at) if long_enough or len(part) >= SHORTEST_SET
        ):
            return [row for part in cut(at) for row in _parted(part, rules)]
    if sets := split_into_sets(_likeliest_row(chain, rules), rules):
        ends = pairwise([0, *accumulate(map(len, sets))])
        return [rows.in_reading_order(chain[start:end]) for start, end in ends]
    for at in range(SHORTEST_SET, len(chain) - SHORTEST_SET + 1):
        if all(_is_set(part, rules) for part in cut(at)):
            return cut(at)
    return [chain]


def _inks_seen(chains: list[list[Sighting]], rules: Rules) -> str | None:
    """The box's inks, if one that the rules lack is plainly there."""
    sure = [s for chain in chains for s in chain if s.presence > 2 and not s.is_joker]
    plain = {list(Ink)[s.inks.argmax()] for s in sure if s.inks.max() > SURE}
    if plain <= set(rules.inks):
        return None
    # Green most often takes black's place, and black green's.
    likely = [ink for ink in "rybkg" if ink in rules.colours and ink not in plain]
    letters = [*plain, *likely][: max(4, len(plain))]
    return "".join(ink for ink in "rbkgy" if ink in letters)


def _other_inks(colours: str, rules: Rules) -> Tip:
    text = say(
        "These tiles have {inks} ink, which the {rules} rules do not. "
        "Choose your box's game, or set the colours to {colours}.",
        inks=[Ink(letter) for letter in colours if letter not in rules.colours],
        rules=rules.name,
        colours=colours,
    )
    if len(colours) > 4:
        text = say("This photo seems to hold five inks. Check the colours, or calibrate this box.")
    return Tip("other-inks", text)


def _seen_rows(shown: list[Placed], rules: Rules) -> list[list[SeenTile]]:
    pictured = [beliefs.row_beliefs(placed.row) for placed in shown]
    weighed = [
        tile
        for placed, row in zip(shown, pictured, strict=True)
        for tile in (evidence.weigh_row(row, rules) if placed.place == "table" else row)
    ]
    final = iter(evidence.weigh_copies(weighed, rules))
    return [
        [
            _seen(sighting, placed, alone, next(final))
            for sighting, alone in zip(rows.right_way_up(placed.row), row, strict=True)
        ]
        for placed, row in zip(shown, pictured, strict=True)
    ]


def _seen(sighting: Sighting, placed: Placed, alone: Beliefs, final: Beliefs) -> SeenTile:
    presence = float(sigmoid(np.array(sighting.presence)))
    (tile, chance), *others = sorted(final.items(), key=lambda item: -item[1])
    return SeenTile(
        tile,
        tuple(map(tuple, sighting.find.corners)),
        chance * presence,
        tuple((other, chance * presence) for other, chance in others),
        placed.place,
        presence,
        inferred=tile != likeliest(alone) or alone[tile] < SURE <= chance,
        rack=placed.rack,
    )
