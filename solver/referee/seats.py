"""What is known of one player during a round, and how their rack follows it."""

from dataclasses import dataclass, replace

from rummyscan.solver.game.tiles import Row, Tile, in_order, without


@dataclass(frozen=True)
class Seat:
    """What a round knows of one player: their count, their opening, and any rack."""

    tiles: int
    opened: bool = False
    melded: int = 0
    plays: int = 0
    rack: Row | None = None  # only if the player has shown it
    # Tiles drawn, and given back, that the rack does not show yet. These are negative
    # when a player names them before their turn is closed.
    to_add: int = 0
    to_give: int = 0
    added: Row = ()
    given: Row = ()
    # Once the round is over: whether the rack was shown since, or its value given instead.
    revealed: bool = False
    total: int | None = None

    @property
    def expected(self) -> int:
        """How many tiles the rack should show."""
        return self.tiles - self.to_add + self.to_give

    @property
    def rack_is_whole(self) -> bool:
        settled = not self.to_add and not self.to_give
        return self.rack is not None and settled and len(self.rack) == self.tiles

    @property
    def just_drawn(self) -> Tile | None:
        """The tile drawn in the turn that is still open."""
        return self.added[-1] if self.to_add < 0 and self.added[-1:] else None

    def showing(self, rack: Row | None, *, on_turn: bool) -> "Seat":
        """One tile too many is a draw whose turn is still open, or whose swap is not yet made."""
        spare = rack is not None and len(rack) == self.tiles + 1
        owes = spare and not on_turn and self.to_give > 0
        shown = None if rack is None else in_order(rack)
        return replace(self, rack=shown, to_add=-(spare and on_turn), to_give=int(owes), total=None)

    def naming(self, drew: Row, gave: Row) -> "Seat":
        return replace(
            self,
            rack=without((*(self.rack or ()), *drew), gave),
            to_add=self.to_add - len(drew),
            to_give=self.to_give - len(gave),
            added=self.added + drew,
            given=self.given + gave,
        )

    def after_turn(self, laid: Row, drawn: int, given: int) -> "Seat":
        tiles = max(0, self.tiles + drawn - given - len(laid))
        seat = replace(self, tiles=tiles, revealed=False, total=None)
        if self.rack is None:
            return seat
        to_add, to_give = max(0, self.to_add + drawn), max(0, self.to_give + given)
        # A laid tile that the rack lacked is one that was drawn and never named.
        to_add = max(0, to_add - len(without(laid, self.rack)))
        return replace(seat, rack=without(self.rack, laid), to_add=to_add, to_give=to_give)

    def with_rack_of(self, later: "Seat") -> "Seat":
        """This seat's count and plays, with everything that has been said of its rack since."""
        return replace(
            later, tiles=self.tiles, opened=self.opened, melded=self.melded, plays=self.plays
        )

    def taking_back(self, later: "Seat", laid: Row) -> "Seat":
        """Before an undone turn. The later rack is wound back, so corrections to it are kept."""
        if later.rack is None:
            return replace(self, rack=None, to_add=0, to_give=0)
        drew, gave = later.added[len(self.added) :], later.given[len(self.given) :]
        rack = without((*later.rack, *laid, *gave), drew)
        # A rack shown whole after a draw does not say which tile is new, so that tile stays.
        drawn = later.tiles > self.tiles and len(rack) == later.tiles
        return replace(self, rack=rack, to_add=self.tiles - later.tiles if drawn else self.to_add)
