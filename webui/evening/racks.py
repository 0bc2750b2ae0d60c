"""Which seat a device has, and the rack that it alone may see. Call these with the lock."""

import time
from collections.abc import Iterable

from rummyscan.solver.game.tiles import Row, Table, in_order, without, written
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.seats import Seat
from rummyscan.solver.referee.turns import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui.evening import refereeing
from rummyscan.webui.evening.holder import Evening
from rummyscan.webui.evening.rounds import next_round
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.storage.deals import Deal
from rummyscan.webui.storage.scene import Keeping

_MOST_BROWSERS = 20


def seat_of(night: Evening, device: Device) -> int | None:
    """In a game, a device sits by name. With no set-up, it takes a seat that has no rack."""
    if not night.deal.game:
        seats, kept = range(len(night.round.players)), night.scene.racks
        own = [seat for seat in seats if keeping(night, seat, device)]
        free = [seat for seat in seats if seat not in kept] if phones().on else [0]
        return next(iter(own + free), None)
    name = (night.home.recall("laptop_seats") or {}).get(device.token) or device.name or ""
    players = [player.casefold() for player in night.round.players]
    return players.index(name.casefold()) if name.casefold() in players else None


def sit_at_laptop(night: Evening, device: Device, name: str) -> None:
    seats = (night.home.recall("laptop_seats") or {}) | {device.token: name}
    night.home.remember("laptop_seats", dict([*seats.items()][-_MOST_BROWSERS:]))
    night.announce()


def keeping(night: Evening, seat: int | None, device: Device) -> Keeping | None:
    """Taking a seat does not show its rack: only the device that gave the rack is sent it."""
    kept = None if seat is None else night.scene.racks.get(seat)
    return kept if kept and kept.device == device.token else None


def as_known_to(deal: Deal, device: Device) -> Round:
    """The round without anything that other devices have said of a rack."""

    def gave(seat: int, number: int) -> bool:
        kept = deal.scene.racks.get(seat, Keeping(""))
        giver = next((token for token, until in kept.former if number < until), kept.device)
        return giver == device.token

    played = deal.round
    events = (
        ev.RackSeen(event.seat, None)
        if isinstance(event, ev.RackSeen | ev.RackChanged) and not gave(event.seat, number)
        else event
        for number, event in enumerate(played.events)
    )
    return played.after_events(0).replay(events)


def own_seat(night: Evening, seat: int | None, device: Device) -> Seat | None:
    """The seat with its rack, if this device keeps it."""
    if seat is None or not (kept := keeping(night, seat, device)):
        return None
    # A seat remembers the tiles that its former keepers named, and an undo brings them back.
    return (as_known_to(night.deal, device) if kept.former else night.round).now.seats[seat]


def rack_of(night: Evening, seat: int | None, device: Device) -> Row | None:
    return own.rack if (own := own_seat(night, seat, device)) else None


def is_alone(night: Evening) -> bool:
    """One player is asking for advice, and nobody tells the round about the others' turns."""
    return not night.deal.game and not night.is_watched


def new_tiles(night: Evening) -> Row:
    """Those that lie on the table, in a turn that is not closed yet."""
    return in_order((night.lying.tiles - night.round.now.table.tiles).elements())


def may_be_theirs(night: Evening, seat: int, rack: Row | None) -> bool:
    played, new = night.round, new_tiles(night)
    kept = not played.now.table.tiles - night.lying.tiles
    return bool(seat == played.now.current and kept and new and not without(new, rack or ()))


def table_for(night: Evening, seat: int, rack: Row) -> Table:
    """What to advise on. While a player's own hands are at work, their play must stay as it is."""
    now, lying = night.round.now, night.lying
    if refereeing.is_joining(night):
        return lying
    at_work = lying.tiles == now.table.tiles or may_be_theirs(night, seat, rack)
    return now.table if at_work or table_faults(lying, now.rules) else lying


def must_open(night: Evening, seat: int) -> bool:
    return not (
        night.round.now.seats[seat].opened or (refereeing.is_joining(night) and night.lying)
    )


def show_rack(
    night: Evening, seat: int, device: Device, rack: Row | None, doubts: Iterable[Doubt] = ()
) -> None:
    if night.round.now.over and not night.deal.game:
        next_round(night)
    played = night.round
    # A rack shown in mid-turn lacks what has been laid, which leaves it when the turn closes.
    new = new_tiles(night) if seat == played.now.current and not played.now.over else ()
    if rack is not None and len(rack) + len(new) == played.now.seats[seat].expected:
        rack = (*rack, *new)
    text = None if rack is None else written(rack)
    later = played.push(ev.RackSeen(seat, text, at=time.time()))
    unsure = tuple((str(d.spot.tile), tuple(t and str(t) for t in d.others)) for d in doubts)
    last = night.scene.racks.get(seat, Keeping(device.token))
    ousted = () if last.device == device.token else ((last.device, len(played.events)),)
    kept = Keeping(device.token, unsure, (*last.former, *ousted))
    night.commit(later, racks=night.scene.racks | {seat: kept})


def name_tile(night: Evening, change: ev.RackChanged, *, took_discard: bool) -> None:
    later = night.round.push(change)
    discard = change.gave if later.rules.is_gin and change.gave else night.scene.discard
    night.commit(later, discard=discard, took_discard=took_discard or night.scene.took_discard)


def catch_up(night: Evening, seat: int) -> None:
    """Turns were played that nobody announced. It is this seat's, on the table as it lies."""
    played, table, now = night.round, night.lying, time.time()
    if refereeing.is_joining(night) and table:
        later = played.joined_at(table, now, current=seat)
    elif table == played.now.table and seat == played.now.current:
        return
    else:
        later = played.push(ev.Corrected(table=str(table), current=seat, at=now))
    night.commit(later, table=str(table), unsure=night.scene.unsure)


def claim_turn(night: Evening, seat: int, rack: Row | None = None) -> None:
    """In a game, those before this seat forgot to say what they did."""
    played, table, now = night.round, night.lying, time.time()
    new, skipped = (
        new_tiles(night),
        (played.check_seat(seat) - played.now.current) % len(played.players),
    )
    if new and not without(new, rack or ()):
        night.commit(played.passed_to(seat, now), table=str(table), unsure=night.scene.unsure)
    elif not new or table_faults(table, played.rules) or played.now.table.tiles - table.tiles:
        night.commit(played.passed_to(seat, now))
    elif skipped != 1:
        catch_up(night, seat)
    elif played.attempt(table).faults():
        night.commit(played.passed_to(seat, now))
    else:
        refereeing.close_turn(night, played, table)


def on_turn(night: Evening, seat: int) -> Round:
    """The round, ready for this seat to act in."""
    played, now = night.round, time.time()
    if not is_alone(night):
        if seat != played.now.current:
            name = played.players[played.now.current]
            raise InputError(say("It is {name}'s turn; wait for yours.", name=name))
        return played
    # With no set-up, the rack is all that is known of this player's count.
    held = played.now.seats[seat]
    counts = [each.tiles for each in played.now.seats]
    if held.rack is not None and len(held.rack) != held.expected:
        counts[seat] = len(held.rack)
    if (seat, counts[seat], True) == (played.now.current, held.tiles, played.now.exact):
        return played
    room = played.rules.box.total() - played.now.table.tiles.total() - counts[seat]
    others = min(played.rules.dealt, max(0, room) // len(counts))
    tiles = tuple(count if i == seat else others for i, count in enumerate(counts))
    return played.push(ev.Corrected(current=seat, tiles=tiles, exact=True, at=now))


def lay(night: Evening, seat: int, table: Table) -> None:
    """The player made the play that was suggested. It left alone any row that was no set."""
    played = on_turn(night, seat)
    attempt = played.attempt(table)
    for fault in attempt.faults():
        if attempt.causes(fault):
            raise InputError(fault.text)
    night.commit(played.push(ev.Played(seat, str(table), at=time.time())))
