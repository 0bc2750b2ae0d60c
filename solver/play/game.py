"""A game: its players, its target, and a line of scores for each round."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import accumulate
from typing import Any

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.playable import check_playable
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import MOST_POINTS, check_names, check_players, leaders
from rummyscan.solver.play.lineup import Lineup
from rummyscan.solver.play.refusals import ConflictError, FullError, GoneError
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say

MOST_ROUNDS = 1000
MOST_NAMES = 20  # of all those who have ever played in one game


@dataclass(frozen=True)
class ScoreLine:
    """The score of one round, or an adjustment. It has no `id` until it is stored."""

    entry: dict[str, Any]
    places: tuple[int, ...]  # of those who played, in the game's list. The other lists follow it.
    scores: list[int]
    rules: Rules
    round_id: int | None = None  # the stored round that it scores, if that was dealt here
    key: str | None = None  # names the request that made it, so that sending it twice adds one
    edits: int = 0
    id: int | None = None

    @property
    def is_adjustment(self) -> bool:
        return "adjust" in self.entry

    def points_of(self, place: int) -> int | None:
        """None for a player who took no part."""
        return self.scores[self.places.index(place)] if place in self.places else None

    def is_won_by(self, place: int) -> bool:
        """Only in gin does anyone but a winner gain points."""
        points = self.points_of(place)
        if points is None or self.is_adjustment or not any(self.scores):
            return False
        return points == max(self.scores) if self.rules.is_gin else points > 0


@dataclass(frozen=True)
class Game:
    """Several rounds, and their totals. It has no `id` until it is stored."""

    key: str  # names the request that started it
    started: datetime
    players: list[str]  # everyone who has played in it; a newcomer is added last
    rules: Rules
    target: int
    lines: tuple[ScoreLine, ...] = ()
    id: int | None = None
    lineup: Lineup = field(default_factory=Lineup)

    @classmethod
    def new(cls, key: str, players: list[str], rules: Rules, target: int, now: float) -> "Game":
        """A game with no scores yet. One that could not be played is refused."""
        started = datetime.fromtimestamp(int(now)).astimezone()
        return cls(key, started, players, rules, target).with_players(players, Lineup(), target)

    def again(self, key: str, rules: Rules, now: float) -> "Game":
        """A new game to the same target, for those who have not left."""
        staying = self.lineup.staying(len(self.players))
        sitting_out = frozenset(map(staying.index, self.lineup.sitting_out - self.lineup.left))
        new = Game.new(key, self.playing, rules, self.target, now)
        return new.with_players(self.names_of(staying), Lineup((), sitting_out), self.target)

    def with_players(self, players: list[str], lineup: Lineup, target: int) -> "Game":
        """With other names, newcomers, another lineup or another target."""
        game = replace(self, players=players, lineup=lineup, target=target)
        check_players(game.playing, self.rules)
        check_playable(self.rules, len(game.playing))
        check_names(players)
        if len(players) > MOST_NAMES:
            raise InputError(say("A game holds {most} players; start another.", most=MOST_NAMES))
        if not 0 <= target <= MOST_POINTS:
            raise InputError(say("The target runs from 0 to {most}; correct it.", most=MOST_POINTS))
        return game

    @property
    def playing(self) -> list[str]:
        """Those who play the next round, in order."""
        return self.names_of(self.lineup.playing(len(self.players)))

    def names_of(self, places: Iterable[int]) -> list[str]:
        return [self.players[place] for place in places]

    def places_of(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(map(self.players.index, names))

    def rounds_of(self, place: int) -> list[ScoreLine]:
        return [line for line in self.lines if place in line.places and not line.is_adjustment]

    def points_in(self, line: ScoreLine) -> list[int | None]:
        """A line's points for each of `players`."""
        return list(map(line.points_of, range(len(self.players))))

    @property
    def running_totals(self) -> list[list[int]]:
        """For each player: 0, then their total after each round."""
        places = range(len(self.players))
        return [[0, *accumulate(line.points_of(i) or 0 for line in self.lines)] for i in places]

    @property
    def totals(self) -> list[int]:
        return [running[-1] for running in self.running_totals]

    @property
    def winners(self) -> list[str]:
        """Those who have the highest total, once it reaches the target."""
        totals = self.totals
        staying = self.lineup.staying(len(self.players))
        return leaders({self.players[i]: totals[i] for i in staying}, self.target)

    @property
    def leaders(self) -> list[str]:
        """Those who have the highest total now, of all who have played and have not left."""
        totals = self.totals
        rivals = [i for i in self.lineup.staying(len(self.players)) if self.rounds_of(i)]
        best = max((totals[i] for i in rivals), default=0)
        return self.names_of(i for i in rivals if totals[i] == best)

    @property
    def rounds_played(self) -> int:
        return sum(not line.is_adjustment for line in self.lines)

    @property
    def why_full(self) -> Text | None:
        """Why no more rounds can be scored, if none can."""
        if len(self.lines) < MOST_ROUNDS:
            return None
        return say("A game holds {most} rounds; start another.", most=MOST_ROUNDS)

    @property
    def labelled_lines(self) -> list[tuple[Text, ScoreLine]]:
        numbers = accumulate(int(not line.is_adjustment) for line in self.lines)
        return [
            (say("Adjustment") if line.is_adjustment else say("Round {number}", number=n), line)
            for n, line in zip(numbers, self.lines, strict=True)
        ]

    def line(self, line_id: int) -> ScoreLine:
        for line in self.lines:
            if line.id == line_id:
                return line
        raise GoneError(say("That round has been undone; add it again."))

    def line_of_round(self, round_id: int | None) -> ScoreLine | None:
        return next((line for line in self.lines if round_id and line.round_id == round_id), None)

    def rules_for(self, line: ScoreLine | None, racks: Iterable[str] = ()) -> Rules:
        """The rules that score a line: those that first did, with today's inks if need be."""
        if not line:
            return self.rules
        inks = {tile.ink for rack in racks for tile in parse_tiles(rack)}
        fits = inks <= {*line.rules.inks, None}
        return line.rules if fits else replace(line.rules, colours=self.rules.colours)

    def rescored(self, line: ScoreLine, entry: Entry) -> ScoreLine:
        """That line, with another entry."""
        names = self.playing if line.is_adjustment else self.names_of(line.places)
        new = self._line(entry, names, self.rules_for(line, entry.racks or ()))
        return replace(line, entry=new.entry, places=new.places, scores=new.scores)

    def _line(self, entry: Entry, names: Iterable[str], rules: Rules) -> ScoreLine:
        """A round is for those `names`, and an adjustment for everyone."""
        names = list(names if entry.adjust is None else self.players)
        stored, score = entry.scored(names, rules)
        return ScoreLine(stored, self.places_of(names), [score.scores[n] for n in names], rules)

    def with_line(self, old: ScoreLine, new: ScoreLine | None) -> "Game":
        """With one line replaced, or taken off."""
        lines = (new if line is old else line for line in self.lines)
        return replace(self, lines=tuple(filter(None, lines)))

    def with_score(
        self,
        entry: Entry,
        names: Iterable[str],
        rules: Rules,
        round_id: int | None,
        key: str | None = None,
    ) -> "Game":
        """With the score of a round between those `names`. A round only ever has one line."""
        if old := self.line_of_round(round_id):
            return self.with_line(old, replace(self.rescored(old, entry), key=key or old.key))
        if self.why_full:
            raise FullError(self.why_full)
        line = replace(self._line(entry, names, rules), round_id=round_id, key=key)
        return replace(self, lines=(*self.lines, line))

    def with_correction(self, line: ScoreLine, corrected: ScoreLine, *, is_stale: bool) -> "Game":
        """With a line corrected. A correction that began from an older entry is refused."""
        if is_stale and corrected.entry != line.entry:
            raise ConflictError(
                say("Someone has corrected this round meanwhile. That was kept; look at it again.")
            )
        return self.with_line(line, corrected)
