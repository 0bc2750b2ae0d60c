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
from rummyscan.vision.find.search import Box, search, search_plane
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.input.view import View
from rummyscan.vision.layout import beliefs, presence, rows
from rummyscan.vision.layout.borderline import completing_sets
from rummyscan.vision.layout.legibility import sorted_out, tempered
from rummyscan.vision.layout.places import Placed, placed_rows
from rummyscan.vision.layout.reconciling import reconciled
from rummyscan.vision.layout.row_ends import with_overlooked
from rummyscan.vision.layout.straightening import straightened
from rummyscan.vision.networks import Weights
from rummyscan.vision.plane import Plane
from rummyscan.vision.profile import Profile, Region, contains
from rummyscan.vision.read.crops import Cropper
from rummyscan.vision.read.few_colours import lost_inks, with_inks_doubted
from rummyscan.vision.read.reader import Reader, Sighting, finds_of, look_mirrored
from rummyscan.vision.result import Outline, Scan, SeenRow, Tip

MOST_TILES = 500
_STRAY_MARKS = 2  # so few, in a picture with no tile, are not worth showing


@dataclass(frozen=True)
class Sight:
    """What a photo shows, before the rules have a say."""

    view: View
    cropper: Cropper
    plane: Plane | None
    tiles: list[Sighting]
    unreadable: list[Sighting]
    cut_off: bool = False  # the edge of the picture runs through a numeral
    another_game: bool = False

    @property
    def marks(self) -> tuple[Outline, ...]:
        return tuple(self.view.in_photo(thing.find.corners) for thing in self.unreadable)

    def with_sets_completed(self, rules: Rules) -> "Sight":
        more = completing_sets(self.tiles, self.unreadable, rules)
        spots = {tile.spot for tile in more}
        left = [thing for thing in self.unreadable if thing.spot not in spots]
        return replace(self, tiles=self.tiles + more, unreadable=left)


@dataclass(frozen=True)
class Scanner:
    weights: Weights

    def scan(
        self,
        photo: Photo,
        rules: Rules,
        profile: Profile | None = None,
        *,
        second_opinion: bool = True,
        every_rack: bool = False,
        plane: Plane | None = None,
        region: Box | None = None,
    ) -> Scan:
        """Other players' racks are left out, unless `every_rack` asks for them, to be scored.

        With the `plane` of an earlier scan from the same fixed camera, only the table is searched,
        and only within `region`, which is in the photo's pixels.
        """
        sight = self.sight(photo, profile, plane, region)
        return self.interpret(
            sight, rules, profile, second_opinion=second_opinion, every_rack=every_rack
        )

    def interpret(
        self,
        sight: Sight,
        rules: Rules,
        profile: Profile | None = None,
        *,
        second_opinion: bool = True,
        every_rack: bool = False,
        elsewhere: Sequence[Sighting] = (),
    ) -> Scan:
        """The rows of a sight. Tiles seen `elsewhere` on the same table help to name the inks."""
        photo = sight.view.photo
        if not sight.tiles:
            tips = _without_tiles(sight)
            return Scan((), photo.size, tuple(tips), unreadable=sight.marks * (UNREADABLE in tips))

        sight = sight.with_sets_completed(rules)
        view, marks = sight.view, sight.marks
        lost = "" if photo.palette is None else lost_inks(photo.palette, rules)
        tiles = beliefs.with_inks(self.weights, [*sight.tiles, *elsewhere], rules, profile)
        tiles = tiles[: len(sight.tiles)]
        tiles = with_inks_doubted(tiles, lost) if lost else tiles
        chains = rows.in_rows(tiles)
        chains = beliefs.with_second_opinion(chains) if second_opinion else chains
        colours = other_inks.inks_seen(chains, rules)
        box = replace(rules, colours=colours) if colours and len(colours) == 4 else rules

        regions = _marked_regions(view, None if every_rack else profile)
        placed = placed_rows(self.weights, sight.cropper, chains, box, regions)
        shown = [row for row in placed if every_rack or not row.hidden]
        gaps = gaps_in(view.picture, shown, finds_of(sight.unreadable), sight.cut_off)
        read = reconciled(shown, box, lambda find: view.in_photo(find.corners), gaps.open_ends)

        tips = _on_quality(sight, shown, read) + gaps.tips
        tips += [quality.MIRRORED] if view.mirrored else []
        tips += [quality.FEW_COLOURS] if lost else []
        tips += [quality.OTHER_RACK] * any(p.place == "rack" and p not in shown for p in placed)
        tips += [other_inks.offer(colours, rules)] if colours else []
        offered = None if box is rules else colours
        hidden = (s.find.corners for row in placed if row not in shown for s in row.row)
        return Scan(
            read,
            photo.size,
            tuple(tips),
            offered,
            unreadable=marks,
            plane=sight.plane,
            left_out=tuple(map(view.in_photo, hidden)),
        )

    def sight(
        self,
        photo: Photo,
        profile: Profile | None = None,
        plane: Plane | None = None,
        region: Box | None = None,
    ) -> Sight:
        sight = self._look(View(photo, bool(plane and plane.mirrored)), profile, plane, region)
        if plane is None and look_mirrored(sight.tiles):
            sight = self._look(View(photo, mirrored=True), profile, plane, region)
        if len(sight.tiles) > MOST_TILES:
            raise InputError(
                say("This photo shows over {most} tiles; photograph one game.", most=MOST_TILES)
            )
        if sight.tiles and quality.is_grey(photo.picture):
            raise InputError(
                say("This photo has no colour, so inks cannot be read; use a colour one.")
            )
        return sight

    def _look(
        self, view: View, profile: Profile | None, plane: Plane | None, region: Box | None
    ) -> Sight:
        weights, box = self.weights, view.box(region)
        reader = Reader(weights, Cropper(view.picture), profile)
        if plane:
            finds = search_plane(weights, view.picture, plane, box)
        else:
            finds, plane = search(weights, view.picture)
        sightings = reader.read_any_way(finds, plane)
        things = presence.likely_tiles(weights, reader.cropper, sightings)
        if is_another_game(sightings, things) and not look_mirrored(things):
            return Sight(view, reader.cropper, None, [], [], another_game=True)
        things = straightened(reader, things)
        things = tempered(weights, with_overlooked(reader, things))
        things = [thing for thing in things if not region or contains(box, *thing.find.centre)]
        plane = plane and replace(plane, mirrored=view.mirrored)
        return Sight(view, reader.cropper, plane, *sorted_out(things, reader.cropper.size))


@cache
def shipped() -> Scanner:
    return Scanner(Weights(files("rummyscan.vision") / "weights"))


# Its networks are loaded only when it is first called.
scan_photo = shipped().scan


def _marked_regions(view: View, profile: Profile | None) -> tuple[Region | None, Region | None]:
    if profile is None or profile.frame != view.photo.size:
        return None, None
    table, rack = profile.table_region, profile.rack_region
    return table and view.region(table), rack and view.region(rack)


def _without_tiles(sight: Sight) -> list[Tip]:
    tips = quality.tips_on_framing(sight.view.photo.size)
    tips = tips or quality.tips_without_tiles(sight.view.picture)
    if len(sight.unreadable) > _STRAY_MARKS:
        return [tip for tip in tips if tip != quality.OTHER_GAME] + [UNREADABLE]
    return tips or [quality.OTHER_GAME] * sight.another_game


def _on_quality(sight: Sight, shown: list[Placed], read: tuple[SeenRow, ...]) -> list[Tip]:
    flat = [sighting for placed in shown if placed.place != "rack" for sighting in placed.row]
    flat = flat if 2 * len(flat) > len(sight.tiles) else []  # a rack is best seen from low down
    doubts = len(sight.unreadable) + sum(seen.unsure for row in read for seen in row)
    tips = quality.tips_for(quality.measure(sight.tiles, flat), doubts / len(sight.tiles))
    return tips + (
        quality.tips_on_framing(sight.view.photo.size) if quality.TOO_FAR in tips else []
    )
