"""Racks during a round: keeping one, and which device may see it.

A rack's tiles are kept in the round's events. They leave them only through `own_seat` and
`as_known_to`, for the device that gave them, until the tally shows them to everyone.
"""

from dataclasses import replace

from rummyscan.solver.game.notation import parse_tile, parse_tiles
from rummyscan.solver.game.tiles import Row, Table, without, written
from rummyscan.solver.play import commands
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.state import GameState, RackAccess, Sender
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import UnsureTile, doubts_in
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.seats import Seat


def show_rack(game: GameState, shown: commands.ShowRack, sender: Sender, now: float) -> GameState:
    """Keep the sender's rack, and give that device alone access to it."""
    seat, rack = sender.own_seat, None if shown.rack is None else parse_tiles(shown.rack)
    unsure = tuple(map(UnsureTile.of, doubts_in(Table([rack or ()]), shown.unsure, "rack")))
    # A rack shown in mid-turn lacks what has been laid, which leaves it when the turn closes.
    if rack is not None and _lacks_what_is_laid(game, seat, rack):
        rack = (*rack, *game.new_tiles)
    last = game.rack_access.get(seat, RackAccess(sender.device))
    ousted = () if last.device == sender.device else ((last.device, len(game.round.events)),)
    access = RackAccess(sender.device, unsure, (*last.former, *ousted))
    game = game.with_event(ev.RackSeen(seat, None if rack is None else written(rack), at=now))
    return replace(game, rack_access={**game.rack_access, seat: access})


def name_tile(game: GameState, named: commands.NameTile, sender: Sender, now: float) -> GameState:
    """Add a drawn tile to the sender's rack, or take off one that went back."""
    rack = own_rack(game, sender.own_seat, sender.device)
    if rack is None or len(rack) != named.held:
        raise moved_on()
    drew, gave = (text and str(parse_tile(text)) for text in (named.drew, named.gave))
    game = with_tile_named(game, ev.RackChanged(sender.own_seat, drew, gave, at=now))
    return game.with_pending(took_discard=True) if named.took_discard else game


def with_tile_named(game: GameState, change: ev.RackChanged) -> GameState:
    """In gin, a tile that is given back is the next player's to take."""
    discard = change.gave if game.round.rules.is_gin and change.gave else game.discard
    return replace(game.with_event(change), discard=discard)


def access_of(game: GameState, seat: int | None, device: str) -> RackAccess | None:
    """This device's access to a seat's rack. Taking the seat gives none; giving the rack does."""
    access = None if seat is None else game.rack_access.get(seat)
    return access if access and access.device == device else None


def as_known_to(game: GameState, device: str) -> Round:
    """The round without anything that other devices have said of a rack."""

    def gave(seat: int, number: int) -> bool:
        access = game.rack_access.get(seat, RackAccess(""))
        return device == next(
            (old for old, until in access.former if number < until), access.device
        )

    events = (
        ev.RackSeen(event.seat, None)
        if isinstance(event, ev.RackSeen | ev.RackChanged) and not gave(event.seat, number)
        else event
        for number, event in enumerate(game.round.events)
    )
    return game.round.after_events(0).replay(events)


def own_seat(game: GameState, seat: int | None, device: str) -> Seat | None:
    """A seat with its rack, if this device gave that rack."""
    if seat is None or not (access := access_of(game, seat, device)):
        return None
    # A seat remembers the tiles that its former devices named, and an undo brings them back.
    return (as_known_to(game, device) if access.former else game.round).state.seats[seat]


def own_rack(game: GameState, seat: int | None, device: str) -> Row | None:
    return own.rack if (own := own_seat(game, seat, device)) else None


def _lacks_what_is_laid(game: GameState, seat: int, rack: Row) -> bool:
    """Whether the new tiles on the table are just what a rack needs to make up its count."""
    state = game.round.state
    is_on_turn = seat == state.current and not state.over
    return is_on_turn and len(rack) + len(game.new_tiles) == state.seats[seat].expected


def still_laid(game: GameState, seat: int, rack: Row) -> Row:
    """The new tiles that have not gone back to this rack, which has just been shown."""
    if _lacks_what_is_laid(game, seat, rack):
        return game.new_tiles
    state = game.round.state
    is_whole = state.is_sure_of(seat) and len(rack) >= state.seats[seat].expected
    return () if is_whole or seat != state.current else without(game.new_tiles, rack)
