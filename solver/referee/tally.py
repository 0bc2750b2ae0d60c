"""The count at the end of a round: what is known, what must still be asked, and the score."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import Score
from rummyscan.solver.game.tiles import Row, written
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.round_state import RoundState
from rummyscan.solver.text.words import Text, say, say_count


@dataclass(frozen=True)
class Leftover:
    """What a player is left with: tiles, or only their total, or nothing known yet."""

    tiles: Row | None = None
    total: int | None = None
    expected: int | None = None  # how many tiles the round counted, if it could
    agreed: bool = False  # a person has confirmed the number of tiles
    unsure: bool = False  # a tile of it may have been misread
    close: bool = False  # other tiles of its photo may be the right ones

    @property
    def is_in(self) -> bool:
        """Whether a score may rest on it."""
        if self.total is not None or self.tiles is None:
            return self.total is not None
        return not self.unsure and (self.agreed or (self.has_its_count and not self.close))

    @property
    def has_its_count(self) -> bool:
        return self.tiles is not None and len(self.tiles) == self.expected

    def query(self, name: str) -> Text | None:
        """A photo can lose a tile, so its count must match the round's, or be confirmed."""
        if self.is_in or self.tiles is None or self.unsure:
            return None
        if self.close and (self.expected is None or self.has_its_count):
            return say("Are these {name}'s tiles?", name=name)
        if self.expected is None:
            return say_count(
                "I see {count} tile. Is that all?",
                "I see {count} tiles. Is that all?",
                len(self.tiles),
            )
        return say_count(
            "{name} should have {count} tile, and I see {seen}.",
            "{name} should have {count} tiles, and I see {seen}.",
            self.expected,
            name=name,
            seen=len(self.tiles),
        )


@dataclass(frozen=True)
class Tally:
    """The leftover racks of a round, as far as they are known."""

    rules: Rules
    players: Sequence[str]
    out: int | None  # in gin, who went down
    racks: Sequence[Leftover]
    melded: int | None = None
    one_go: bool = False
    laid: int | None = None  # in gin

    @property
    def counted(self) -> list[int]:
        """The seats whose racks the score depends on."""
        seats = range(len(self.players))
        if self.rules.is_gin:
            return [] if self.out is None else list(seats)
        if self.rules.is_for_children and self.out is not None:
            return []
        return [seat for seat in seats if seat != self.out]

    @property
    def missing(self) -> list[int]:
        return [seat for seat in self.counted if not self.racks[seat].is_in]

    @property
    def counts_melds(self) -> bool:
        return self.rules.scoring == "melded" and self.out is not None

    @property
    def counts_laid(self) -> bool:
        return self.rules.is_gin and self.out is not None

    @property
    def waiting_for(self) -> Text | None:
        if self.counts_laid and self.laid is None:
            return say("How many tiles did they lay?")
        if names := [self.players[seat] for seat in self.missing]:
            return say("Racks still to count: {names}.", names=names)
        return None

    @property
    def entry(self) -> Entry | None:
        """None until the last rack is in."""
        if self.waiting_for:
            return None
        if not self.counted:
            return Entry(void=True) if self.out is None else Entry(out=self.out)
        left = [rack if i in self.counted else Leftover() for i, rack in enumerate(self.racks)]
        return Entry(
            racks=[written(rack.tiles or ()) if rack.total is None else "" for rack in left],
            totals=[rack.total for rack in left],
            melded=self.melded if self.counts_melds else None,
            one_go=self.one_go and self.counts_melds,
            ended=self.out if self.counts_laid else None,
            laid=self.laid if self.counts_laid else None,
        )

    def score(self) -> Score | None:
        """Raises InputError for racks that cannot all be true."""
        return entry.scored(self.players, self.rules)[1] if (entry := self.entry) else None


def tally_of_entry(entry: Entry, players: Sequence[str], rules: Rules) -> Tally:
    """A stored round, to be corrected."""
    totals = entry.totals or [None] * len(players)
    racks = [
        Leftover(total=total) if total is not None else Leftover(parse_tiles(text), agreed=True)
        for text, total in zip(entry.racks or (), totals, strict=False)
    ]
    out = entry.ended if rules.is_gin else entry.out
    if not rules.is_gin and (empty := [i for i, rack in enumerate(racks) if rack.tiles == ()]):
        out, racks[empty[0]] = empty[0], Leftover()
    racks = racks or [Leftover()] * len(players)
    return Tally(rules, players, out, racks, entry.melded, bool(entry.one_go), entry.laid)


def tally_of(
    round_: Round, *, unsure: Collection[int] = (), close: Collection[int] = (), set_up: bool = True
) -> Tally | None:
    """None while the round goes on.

    `unsure` are the seats with a tile in doubt, and `close` those whose photo could be counted in
    another way. A round that was not `set_up` only guessed who was playing, so its counts prove
    nothing.
    """
    state, said = round_.state, round_.state.declared
    if not state.over and state.out is None:
        return None
    plays = [turn for turn in state.turns if turn.seat == state.out and turn.laid]
    melded, one_go, laid = said.melded, said.one_go, said.laid
    if state.out is not None and state.followed and plays:
        melded = state.seats[state.out].melded if melded is None else melded
        one_go = len(plays) == 1 and plays[0].opening if one_go is None else one_go
        laid = len(plays[0].laid) if laid is None else laid
    racks = []
    for seat in range(len(state.seats)):
        expected = _count(state, seat) if set_up else None
        if state.rules.is_gin and seat == state.out:
            expected = None if laid is None else max(0, state.rules.dealt + 1 - laid)
        racks.append(replace(_leftover(state, seat, expected, seat in unsure), close=seat in close))
    return Tally(state.rules, round_.players, state.out, racks, melded, bool(one_go), laid)


def _count(state: RoundState, seat: int) -> int | None:
    if not (state.exact and state.followed and any(turn.laid for turn in state.turns)):
        return None
    if state.rules.is_gin:
        # A player who has not had their turn to reveal may still lay tiles.
        down = next(i for i, turn in enumerate(state.turns) if turn.laid)
        if seat not in (turn.seat for turn in state.turns[down:]):
            return None
    return state.seats[seat].tiles


def _leftover(state: RoundState, number: int, expected: int | None, unsure: bool) -> Leftover:
    """A rack kept during play counts only once the round is over, and only if it is whole."""
    seat = state.seats[number]
    if seat.total is not None:
        return Leftover(total=seat.total, expected=expected)
    if state.over and (seat.revealed or (seat.rack_is_whole and expected == seat.tiles)):
        return Leftover(seat.rack, None, expected, number in state.declared.agreed, unsure)
    return Leftover(() if expected == 0 else None, expected=expected)
