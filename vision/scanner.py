"""The stages of a scan, in order. Each returns new values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.vision.advice import other_inks, quality
from rummyscan.vision.advice.gaps import UNREADABLE, gaps_in
from rummyscan.vision.advice.other_games import is_another_game
from rummyscan.vision.arrays import Array
from rummyscan.vision.find.search import search, search_plane
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.input.view import View
from rummyscan.vision.layout import beliefs, presence, rows
from rummyscan.vision.layout.borderline import completing_sets
from rummyscan.vision.layout.legibility import split_by_legibility, tempered
from rummyscan.vision.layout.places import PlacedRow, placed_rows
from rummyscan.vision.layout.reconciling import reconciled
from rummyscan.vision.layout.row_ends import with_overlooked
from rummyscan.vision.layout.straightening import straightened
from rummyscan.vision.networks import Weights
from rummyscan.vision.plane import Plane, Point, Rectangle
from rummyscan.vision.profile import Profile, Region, contains
from rummyscan.vision.read.crops import Cropper
from rummyscan.vision.read.few_colours import lost_inks, with_inks_doubted
from rummyscan.vision.read.known_box import best_match, looks_of, with_learnt_inks
from rummyscan.vision.read.reader import Reader, TileReading, detections_of, seem_mirrored
from rummyscan.vision.result import Outline, Scan, SeenRow, Tip

MOST_TILES = 500
_STRAY_MARKS = 2  # so few, in a picture with no tile, are not worth showing
PROFILE_OFF = Tip(
    "profile-off", say("These tiles are not from the profile's box, so they were read without it.")
)


@dataclass(frozen=True)
class RawScan:
    """What a photo shows, before the rules have a say."""

    view: View
    cropper: Cropper
    plane: Plane | None
    tiles: list[TileReading]
    unreadable: list[TileReading]
    cut_off: Sequence[TileReading] = ()  # the edge of the picture runs through their numerals
    another_game: bool = False
    profile: Profile | None = None  # of the box whose jokers were looked for

    @property
    def marks(self) -> tuple[Outline, ...]:
        return tuple(self.view.in_photo(reading.detection.corners) for reading in self.unreadable)

    def with_sets_completed(self, rules: Rules) -> "RawScan":
        more = completing_sets(self.tiles, self.unreadable, rules)
        keys = {tile.key for tile in more}
        left = [reading for reading in self.unreadable if reading.key not in keys]
        return replace(self, tiles=self.tiles + more, unreadable=left)


@dataclass(frozen=True)
class Scanner:
    """Reads photos with one folder of weights."""

    weights: Weights

    def scan(
        self,
        photo: Photo,
        rules: Rules,
        profiles: Sequence[Profile] = (),
        *,
        second_opinion: bool = True,
        every_rack: bool = False,
        plane: Plane | None = None,
        region: Rectangle | None = None,
    ) -> Scan:
        """Read the tiles in a photo, with whichever of the `profiles` is of their box.

        Other players' racks are left out, unless `every_rack` asks for them, to be scored. With the
        `plane` of an earlier scan from the same fixed camera, only the table is searched, and only
        within `region`, which is in the photo's pixels.
        """
        raw_scan = self.raw_scan(photo, next(iter(profiles), None), plane, region)
        raw_scan = self.matched(raw_scan, rules, profiles, plane, region)
        return self.interpret(
            raw_scan, rules, profiles, second_opinion=second_opinion, every_rack=every_rack
        )

    def matched(
        self,
        raw_scan: RawScan,
        rules: Rules,
        profiles: Sequence[Profile],
        plane: Plane | None = None,
        region: Rectangle | None = None,
        elsewhere: Sequence[TileReading] = (),
    ) -> RawScan:
        """The raw scan under the profile that its tiles match, or under none.

        It was made under a guess, and is made again if that looked for the wrong jokers.
        """
        tiles, guess = [*raw_scan.tiles, *elsewhere], raw_scan.profile
        named = beliefs.with_inks(self.weights, tiles, rules) if tiles and profiles else []
        profile = best_match(profiles, named)
        if (profile.jokers if profile else ()) == (guess.jokers if guess else ()):
            return replace(raw_scan, profile=profile)
        return self.raw_scan(raw_scan.view.photo, profile, plane, region)

    def interpret(
        self,
        raw_scan: RawScan,
        rules: Rules,
        profiles: Sequence[Profile] = (),
        *,
        second_opinion: bool = True,
        every_rack: bool = False,
        elsewhere: Sequence[TileReading] = (),
        watched: bool = False,
    ) -> Scan:
        """Turn a raw scan into rows, under the rules.

        The inks are those of the raw scan's own profile, but any of the `profiles` may give
        regions, which belong to a camera and not to a box.

        Tiles seen `elsewhere` on the same table help to name the inks. A `watched` table has its
        racks learnt over many frames, where one wrong guess would last, so none is made by shape.
        """
        photo, profile = raw_scan.view.photo, raw_scan.profile
        if not raw_scan.tiles:
            tips = _without_tiles(raw_scan)
            marks = raw_scan.marks * (UNREADABLE in tips)
            return Scan((), photo.size, tuple(tips), unreadable=marks, profile=profile)

        raw_scan = raw_scan.with_sets_completed(rules)
        view, marks = raw_scan.view, raw_scan.marks
        lost = "" if photo.palette is None else lost_inks(photo.palette, rules)
        tiles = beliefs.with_inks(self.weights, [*raw_scan.tiles, *elsewhere], rules, bool(lost))
        unaided = {reading.key: reading.inks for reading in tiles[: len(raw_scan.tiles)]}
        tiles = with_learnt_inks(tiles, profile)[: len(raw_scan.tiles)]
        tiles = with_inks_doubted(tiles, lost) if lost else tiles
        chains = rows.in_rows(tiles)
        chains = beliefs.with_second_opinion(chains) if second_opinion else chains
        colours = other_inks.inks_seen(chains, rules)
        box_rules = replace(rules, colours=colours) if colours and len(colours) == 4 else rules

        by_shape = not (watched or every_rack)  # it would join racks that stand end to end
        regions = _marked_regions(view, [] if every_rack else [*filter(None, [profile]), *profiles])
        placed = placed_rows(self.weights, raw_scan.cropper, chains, box_rules, regions, by_shape)
        shown = [row for row in placed if every_rack or not row.hidden]
        unread, cut = detections_of(raw_scan.unreadable), detections_of(list(raw_scan.cut_off))
        gaps = gaps_in(view.picture, shown, unread, cut)
        read = reconciled(
            shown, box_rules, lambda detection: view.in_photo(detection.corners), gaps.open_ends
        )

        tips = _on_quality(raw_scan, shown, read) + gaps.tips
        tips += [quality.MIRRORED] if view.mirrored else []
        tips += [quality.FEW_COLOURS] if lost else []
        tips += [quality.OTHER_RACK] * any(p.place == "rack" and p not in shown for p in placed)
        tips += [other_inks.offer(colours, rules)] if colours else []
        tips += [PROFILE_OFF] * (not profile and any(given.box is None for given in profiles))
        offered = None if box_rules is rules else colours
        hidden = (r.detection.corners for row in placed if row not in shown for r in row.row)
        return Scan(
            tuple(_with_looks(*each, unaided) for each in zip(read, shown, strict=True)),
            photo.size,
            tuple(tips),
            offered,
            unreadable=marks,
            plane=raw_scan.plane,
            left_out=tuple(map(view.in_photo, hidden)),
            cut_at=tuple(view.in_photo(place.corners) for place in gaps.cut_at),
            profile=profile,
            unreadable_looks=tuple(looks_of(raw_scan.unreadable)),
        )

    def raw_scan(
        self,
        photo: Photo,
        profile: Profile | None = None,
        plane: Plane | None = None,
        region: Rectangle | None = None,
    ) -> RawScan:
        raw_scan = self._scan_view(
            View(photo, bool(plane and plane.mirrored)), profile, plane, region
        )
        if plane is None and seem_mirrored(raw_scan.tiles):
            raw_scan = self._scan_view(View(photo, mirrored=True), profile, plane, region)
        if len(raw_scan.tiles) > MOST_TILES:
            raise InputError(
                say("This photo shows over {most} tiles; photograph one game.", most=MOST_TILES)
            )
        if raw_scan.tiles and quality.is_grey(photo.picture):
            raise InputError(
                say("This photo has no colour, so inks cannot be read; use a colour one.")
            )
        return replace(raw_scan, profile=profile)

    def _scan_view(
        self, view: View, profile: Profile | None, plane: Plane | None, region: Rectangle | None
    ) -> RawScan:
        weights, rectangle = self.weights, view.rectangle(region)
        reader = Reader(weights, Cropper(view.picture), profile)
        if plane:
            detections = search_plane(weights, view.picture, plane, rectangle)
        else:
            detections, plane = search(weights, view.picture)
        readings = reader.read_any_way(detections, plane)
        likely = presence.likely_tiles(weights, reader.cropper, readings)
        if is_another_game(readings, likely) and not seem_mirrored(likely):
            return RawScan(view, reader.cropper, None, [], [], another_game=True)
        likely = straightened(reader, likely)
        likely = tempered(weights, with_overlooked(reader, likely))
        likely = [
            reading
            for reading in likely
            if not region or contains(rectangle, *reading.detection.centre)
        ]
        plane = plane and replace(plane, mirrored=view.mirrored)
        return RawScan(
            view, reader.cropper, plane, *split_by_legibility(likely, reader.cropper.size)
        )


@cache
def shipped() -> Scanner:
    return Scanner(Weights(files("rummyscan.vision") / "weights"))


# Its networks are loaded only when it is first called.
scan_photo = shipped().scan


def _with_looks(row: SeenRow, placed: PlacedRow, unaided: dict[Point, Array]) -> SeenRow:
    """`unaided` has each tile's inks as the networks alone named them."""
    looks = looks_of([replace(r, inks=unaided[r.key]) for r in rows.right_way_up(placed.row)])
    return tuple(replace(seen, look=look) for seen, look in zip(row, looks, strict=True))


def _marked_regions(view: View, profiles: list[Profile]) -> tuple[Region | None, Region | None]:
    if not (profile := next((p for p in profiles if p.frame == view.photo.size), None)):
        return None, None
    table, rack = profile.table_region, profile.rack_region
    return table and view.region(table), rack and view.region(rack)


def _without_tiles(raw_scan: RawScan) -> list[Tip]:
    tips = quality.tips_on_framing(raw_scan.view.photo.size)
    tips = tips or quality.tips_without_tiles(raw_scan.view.picture)
    if len(raw_scan.unreadable) > _STRAY_MARKS:
        return [tip for tip in tips if tip != quality.OTHER_GAME] + [UNREADABLE]
    return tips or [quality.OTHER_GAME] * raw_scan.another_game


def _on_quality(raw_scan: RawScan, shown: list[PlacedRow], read: tuple[SeenRow, ...]) -> list[Tip]:
    flat = [reading for placed in shown if placed.place != "rack" for reading in placed.row]
    flat = flat if 2 * len(flat) > len(raw_scan.tiles) else []  # a rack is best seen from low down
    doubts = len(raw_scan.unreadable) + sum(seen.unsure for row in read for seen in row)
    tips = quality.tips_for(quality.measure(raw_scan.tiles, flat), doubts / len(raw_scan.tiles))
    return tips + (
        quality.tips_on_framing(raw_scan.view.photo.size) if quality.TOO_FAR in tips else []
    )
