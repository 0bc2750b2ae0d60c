"""Look once more past the end of each row, where a tile that the detector missed would lie."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rummyscan.vision import reader, rows
from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.crops import Cropper
from rummyscan.vision.detector import Find, in_frames_of
from rummyscan.vision.inks import log_colours
from rummyscan.vision.profile import Profile
from rummyscan.vision.reader import Sighting

_PITCH = 1.03  # tile widths between the centres of tiles that touch
# Log-odds of being a tile. The detector saw none here, so it is never called sure.
_LEAST_PRESENCE, _MOST_PRESENCE = -0.3, 2.0
_SAME_FACE, _PRINT = 0.16, 0.25  # differences of log colour from the neighbour's face
_LEAST_FACE = 0.15  # share of a tile that its print leaves bare


def overlooked(picture: Picture, tiles: list[Sighting], profile: Profile | None) -> list[Sighting]:
    """Mostly jokers of an unfamiliar kind, and tiles in deep shade."""
    places = list(_free_places(tiles, picture))
    if not places:
        return []
    cropper = Cropper(picture)
    finds = [place for place, neighbour in places if _has_a_face(cropper, place, neighbour)]
    found: list[Sighting] = []
    for seen in sorted(reader.read_finds(cropper, finds, profile), key=lambda s: -s.presence):
        if seen.presence > _LEAST_PRESENCE and not _lying_at(seen.find, found):
            found.append(replace(seen, presence=min(seen.presence, _MOST_PRESENCE)))
    return found


def _free_places(tiles: list[Sighting], picture: Picture) -> Iterator[tuple[Find, Sighting]]:
    for row in map(rows.in_reading_order, rows.chains(tiles)):
        for end, way in ((row[0], -_PITCH), (row[-1], _PITCH)):
            place, beyond = (_moved(end.find, n * way * end.find.across) for n in (1, 2))
            # A lone tile has a row only if another lies in line with it, one place further on.
            in_a_row = len(row) > 1 or any(
                abs(np.linalg.det([end.find.across, t.find.across])) < 0.15 * end.find.width**2
                for t in _lying_at(beyond, tiles, (0.35, 0.25))
            )
            if (
                in_a_row
                and end.presence > _MOST_PRESENCE
                and not _lying_at(place, tiles)
                and ((place.corners >= 0) & (place.corners <= picture.shape[1::-1])).all()
            ):
                yield place, end


def _has_a_face(cropper: Cropper, place: Find, neighbour: Sighting) -> bool:
    """Most places are bare table, which need not be read."""
    pixels = np.log(cropper.crop(place.centre, place.across, place.down)[5:-5:2, 8:-8:2] + 8.0)
    unlike = np.abs(pixels - log_colours(neighbour.crop[None])[1]).max(axis=2)
    return bool((unlike < _SAME_FACE).mean() > _LEAST_FACE and (unlike > _PRINT).mean() > 0.02)


def _moved(find: Find, step: Array) -> Find:
    return replace(find, numeral=find.numeral + step, centre=find.centre + step, heat=0.5)


def _lying_at(
    place: Find, tiles: list[Sighting], reach: tuple[float, float] = (0.7, 0.6)
) -> list[Sighting]:
    centres = np.array([tile.find.centre for tile in tiles]).reshape(-1, 2)
    near = (np.abs(in_frames_of([place], centres)[0]) < reach).all(axis=1)
    return [tiles[i] for i in np.flatnonzero(near)]
