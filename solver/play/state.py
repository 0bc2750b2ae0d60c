"""The game state: everything that is known of the game being played."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, Table, in_order, without
from rummyscan.solver.play.game import Game
from rummyscan.solver.referee.doubts import Doubt, UnsureTile, doubts_in
from rummyscan.solver.referee.events import Event
from rummyscan.solver.referee.following.journal import Notes
from rummyscan.solver.referee.round import Round
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

# How a game is played: only its scores are kept, turns are closed by taps, or also by a camera.
Mode = Literal["scores", "taps", "hands-free"]
VerdictKind = Literal[
    "faults",  # the table is not legal, and the player may try again
    "remark",  # the camera has seen a wrong row, in mid-turn
    "unsure",  # the verdict hangs on a tile that may be misread
    "untouched",  # Done, with nothing laid
    "missing",  # a photo lacks a tile that was on the table
    "whose",  # the new tiles may be another player's
    "penalty",  # "I drew" may have meant the last player's penalty
]


class Sender(NamedTuple):
    """The device that a command came from, and the seat that it has taken."""

    device: str = ""
    seat: int | None = None

    @property
    def own_seat(self) -> int:
        if self.seat is None:
            raise InputError(say("Choose your seat first."))
        return self.seat


class OpenVerdict(Struct, frozen=True, omit_defaults=True):
    """A verdict or a question about a table, which has not closed the turn."""

    kind: VerdictKind
    seat: int
    table: str
    number: int = 0  # tells it from the same verdict given before, so that it is spoken again
    asking: tuple[UnsureTile, ...] = ()
    after_done: bool = True  # so its answer closes the turn
    of_last_turn: bool = False  # it questions a play that the camera has already called


@dataclass(frozen=True)
class PendingTurn:
    """What has been seen and said in the turn that is not closed yet."""

    table: str | None = None  # None until it is shown in this turn
    unsure: tuple[UnsureTile, ...] = ()
    photographed: bool = False  # so it may have lost a tile
    claimed: Row = ()  # the new tiles that are said to be the current player's
    verdict: OpenVerdict | None = None
    took_discard: bool = False  # in gin
    penalty_drawn: bool = False  # the last turn's


@dataclass(frozen=True)
class RackAccess:
    """The one device that may see a seat's rack, and that rack's unsure tiles."""

    device: str
    unsure: tuple[UnsureTile, ...] = ()
    # The devices that gave it before, in order, each with the number of the event that ended that.
    former: tuple[tuple[str, int], ...] = ()
    close: bool = False  # in the tally: other tiles of its photo may be the right ones


@dataclass(frozen=True)
class GameState:
    """A game, its round in play, and what lies around that round. Each change gives a new one.

    With no `game`, the round is only for programs that play without setting one up.
    """

    round: Round
    game: Game | None = None
    mode: Mode = "taps"
    pending: PendingTurn = field(default_factory=PendingTurn)
    accepted: tuple[UnsureTile, ...] = ()  # the unsure tiles of the last legal table
    checked_turns: int = 0  # how many turns there had been when a table last showed nothing new
    rack_access: Mapping[int, RackAccess] = field(default_factory=dict)
    discard: str | None = None  # on offer, in gin
    referee_notes: Notes | None = None
    round_id: int | None = None  # None until the round is stored
    first_revision: int = 0  # keeps revisions rising from one round to the next
    # These two are the live camera's, and are not stored.
    watched: bool = False
    arm: int | None = None  # the seat that it saw laying the new tiles

    @classmethod
    def dealt(cls, game: Game, mode: Mode, rules: Rules, starter: int = 0) -> "GameState":
        """A new round of that game. A camera cannot follow gin's discards."""
        mode = "taps" if mode == "hands-free" and rules.is_gin else mode
        return cls(Round.deal(rules, game.playing, starter), game, mode)

    @classmethod
    def with_no_game(cls, rules: Rules, players: int = 0) -> "GameState":
        names = [f"Player {number + 1}" for number in range(players or rules.min_players)]
        return cls(Round.deal(rules, names, timed=False))

    @property
    def revision(self) -> int:
        return self.first_revision + self.round.revision

    @property
    def game_id(self) -> int | None:
        return self.game.id if self.game else None

    @property
    def follows_turns(self) -> bool:
        """Whether the screens are those of a game in play. If not, they give quick answers."""
        return self.game is not None and self.mode != "scores"

    @cached_property
    def seen_table(self) -> Table:
        """The table as it was last seen, legal or not."""
        shown = self.pending.table
        return self.round.state.table if shown is None else parse_table(shown)

    @property
    def doubts(self) -> list[Doubt]:
        return doubts_in(self.seen_table, self.pending.unsure, "after")

    @property
    def new_tiles(self) -> Row:
        """The tiles that have been seen on the table since the last turn was closed."""
        return in_order((self.seen_table.tiles - self.round.state.table.tiles).elements())

    @property
    def unclaimed_tiles(self) -> Row:
        return without(self.new_tiles, self.pending.claimed)

    def succeeded_by(self, other: "GameState") -> "GameState":
        """Another round, with revisions that follow on from this one's."""
        return replace(other, first_revision=self.revision + 1)

    def with_pending(self, **changes: Any) -> "GameState":
        return replace(self, pending=replace(self.pending, **changes))

    def with_verdict(self, kind: VerdictKind, seat: int, now: float, **more: Any) -> "GameState":
        verdict = OpenVerdict(kind, seat, str(self.seen_table), round(now * 1000), **more)
        return self.with_pending(verdict=verdict)

    def with_event(self, event: Event, *, keep_table: bool = False) -> "GameState":
        return self.with_round(self.round.push(event), keep_table=keep_table)

    def with_round(self, later: Round, *, keep_table: bool = False) -> "GameState":
        """With a later state of this round. A new revision begins a new pending turn.

        A photo is then out of date, unless `keep_table`. A camera still sees what it saw.
        """
        if later.revision == self.round.revision:
            return replace(self, round=later)
        old, new, pending = self.round.state, later.state, self.pending
        accepted, discard = self.accepted, self.discard
        if new.table != old.table:
            accepted = pending.unsure if new.table == self.seen_table else ()
        if len(new.turns) != len(old.turns) and old.seats[old.current].to_give >= 0:
            discard = None  # whatever was discarded has not been named
        if keep_table or self.watched:
            table = str(self.seen_table) if self.watched else pending.table
            pending = PendingTurn(table, pending.unsure, pending.photographed)
        else:
            pending = PendingTurn()
        return replace(
            self,
            round=later,
            pending=pending,
            accepted=accepted,
            discard=discard,
            checked_turns=min(self.checked_turns, len(new.turns)),
        )
