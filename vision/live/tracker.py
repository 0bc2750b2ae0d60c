"""Match each reading to the tiles that are known, and note those that came and went."""

from collections.abc import Sequence

from rummyscan.vision.live.evidence import FrameEvidence
from rummyscan.vision.live.tracks import Moment, Track, in_place_of
from rummyscan.vision.result import SURE, SeenTile

_OVERLAPS = 0.75  # between the centres of two tiles, in their sides
_MOST_MISSES = 3


class Tracker:
    """Follows each tile from one reading to the next.

    `tracks` has the tiles that lie there now and those that went lately, the oldest first.
    """

    def __init__(self) -> None:
        self.tracks: list[Track] = []

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.tracks if not track.went]

    def forget_until(self, at: float) -> None:
        self.tracks = [track for track in self.tracks if not track.went or track.went.at > at]

    def update(
        self,
        read: Sequence[SeenTile],
        expected: Sequence[Track],
        evidence: FrameEvidence,
        first: Moment | None,
    ) -> list[Track]:
        """Match a reading to the tracks, and give those that were found.

        `first` is the moment of a camera's first reading.
        """
        followed = (self._follow(seen, evidence, first) for seen in read)
        found = [track for track in followed if track]
        for track in expected:
            if track not in found and not track.went:
                _miss(track, found, evidence)
        # A corrected tile that is moved is misread in the same way.
        corrected = {t.seen.tile: t.correction for t in self.tracks if t.went and t.correction}
        for track in found:
            if track.readings == 1:
                track.correction = corrected.get(track.seen.tile)
        self.tracks.sort(key=lambda track: track.came.at)
        return found

    def _follow(
        self, seen: SeenTile, evidence: FrameEvidence, first: Moment | None
    ) -> Track | None:
        """The track, old or new, of a tile that was read; None if it is not believed.

        Where nothing has happened it is the same tile, and another reading is only a vote.
        """
        old, changed = in_place_of(seen, self.lying), evidence.looks_changed(seen)
        if old:
            # A hand may have swapped it for one that looks much the same.
            swapped = changed or (evidence.was_handled(seen) and not seen.unsure)
            if not swapped or old.could_be(seen):
                old.vote(seen)
                return old
        elif not (changed or first or seen.presence >= SURE):
            return None
        moment = first or evidence.moment_of(seen)
        if old:
            old.end(moment)
        if track := self._come_back(seen, evidence.earliest):
            track.went = None
        else:
            self.tracks.append(track := Track(seen, moment))
        track.vote(seen)
        return track

    def _come_back(self, seen: SeenTile, earliest: float) -> Track | None:
        """The ended track that this tile resumes, if any.

        A tile that seemed to go, was seen nowhere else and is in its place again never went.
        """
        track = in_place_of(seen, [t for t in self.tracks if t.went and t.seen.tile == seen.tile])
        if not track or not track.went or track.went.at < earliest:
            return None
        since = (t for t in self.tracks if t is not track and t.came.at >= track.went.at - 1)
        elsewhere = (t.seen.tile == seen.tile or in_place_of(seen, [t]) for t in since)
        return None if any(elsewhere) else track


def _miss(track: Track, found: Sequence[Track], evidence: FrameEvidence) -> None:
    """Note that a reading did not find a track, and end it if its tile has gone.

    A tile that is hidden, or that looks as it did, is as it was.
    """
    seen = track.seen
    if evidence.is_bare(seen) or any(track.distance_to(t.seen) < _OVERLAPS for t in found):
        track.end(evidence.moment_of(seen))
    elif not evidence.is_hidden(seen):
        track.misses += 1
        if evidence.looks_changed(seen) and not evidence.was_only_nudged(seen):
            track.end(evidence.moment_of(seen))
        elif track.misses >= _MOST_MISSES + 2 * track.readings:  # it never was a tile
            track.went = track.came
