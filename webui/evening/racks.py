"""Which seat a device has, and the rack that it alone may see. Call these with the lock."""

import time
from collections.abc import Iterable

from rummyscan.solver.game.tiles import Row, Table, in_order, without, written
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.seats import Seat
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say
from rummyscan.webui.evening import refereeing
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.evening.rounds import next_round
from rummyscan.webui.phones import Device, phones
from rummyscan.webui.storage.deals import StoredRound
from rummyscan.webui.storage.scene import RackAccess

_MOST_BROWSERS = 20


def seat_of(host: GameHost, device: Device) -> int | None:
    """In a game, a device sits by name. With no set-up, it takes a seat that has no rack."""
    if not host.deal.game:
        seats, kept = range(len(host.round.players)), host.scene.racks
        own = [seat for seat in seats if keeping(host, seat, device)]
        free = [seat for seat in seats if seat not in kept] if phones().on else [0]
        return next(iter(own + free), None)
    name = (host.home.recall("laptop_seats") or {}).get(device.token) or device.name or ""
    players = [player.casefold() for player in host.round.players]
    return players.index(name.casefold()) if name.casefold() in players else None


def sit_at_laptop(host: GameHost, device: Device, name: str) -> None:
    seats = (host.home.recall("laptop_seats") or {}) | {device.token: name}
    host.home.remember("laptop_seats", dict([*seats.items()][-_MOST_BROWSERS:]))
    host.announce()


def keeping(host: GameHost, seat: int | None, device: Device) -> RackAccess | None:
    """Taking a seat does not show its rack: only the device that gave the rack is sent it."""
    kept = None if seat is None else host.scene.racks.get(seat)
    return kept if kept and kept.device == device.token else None


def as_known_to(deal: StoredRound, device: Device) -> Round:
    """The round without anything that other devices have said of a rack."""

    def gave(seat: int, number: int) -> bool:
        kept = deal.scene.racks.get(seat, RackAccess(""))
        giver = next((token for token, until in kept.former if number < until), kept.device)
        return giver == device.token

    round_ = deal.round
    events = (
        ev.RackSeen(event.seat, None)
        if isinstance(event, ev.RackSeen | ev.RackChanged) and not gave(event.seat, number)
        else event
        for number, event in enumerate(round_.events)
    )
    return round_.after_events(0).replay(events)


def own_seat(host: GameHost, seat: int | None, device: Device) -> Seat | None:
    """The seat with its rack, if this device keeps it."""
    if seat is None or not (kept := keeping(host, seat, device)):
        return None
    # A seat remembers the tiles that its former keepers named, and an undo brings them back.
    return (as_known_to(host.deal, device) if kept.former else host.round).state.seats[seat]


def rack_of(host: GameHost, seat: int | None, device: Device) -> Row | None:
    return own.rack if (own := own_seat(host, seat, device)) else None


def is_alone(host: GameHost) -> bool:
    """One player is asking for advice, and nobody tells the round about the others' turns."""
    return not host.deal.game and not host.is_watched


def new_tiles(host: GameHost) -> Row:
    """Those that lie on the table, in a turn that is not closed yet."""
    return in_order((host.lying.tiles - host.round.state.table.tiles).elements())


def may_be_theirs(host: GameHost, seat: int, rack: Row | None) -> bool:
    round_, new = host.round, new_tiles(host)
    kept = not round_.state.table.tiles - host.lying.tiles
    return bool(seat == round_.state.current and kept and new and not without(new, rack or ()))


def table_for(host: GameHost, seat: int, rack: Row) -> Table:
    """What to advise on. While a player's own hands are at work, their play must stay as it is."""
    now, lying = host.round.state, host.lying
    if refereeing.is_joining(host):
        return lying
    at_work = lying.tiles == now.table.tiles or may_be_theirs(host, seat, rack)
    return now.table if at_work or table_faults(lying, now.rules) else lying


def must_open(host: GameHost, seat: int) -> bool:
    return not (host.round.state.seats[seat].opened or (refereeing.is_joining(host) and host.lying))


def show_rack(
    host: GameHost, seat: int, device: Device, rack: Row | None, doubts: Iterable[Doubt] = ()
) -> None:
    if host.round.state.over and not host.deal.game:
        next_round(host)
    round_ = host.round
    # A rack shown in mid-turn lacks what has been laid, which leaves it when the turn closes.
    new = new_tiles(host) if seat == round_.state.current and not round_.state.over else ()
    if rack is not None and len(rack) + len(new) == round_.state.seats[seat].expected:
        rack = (*rack, *new)
    text = None if rack is None else written(rack)
    later = round_.push(ev.RackSeen(seat, text, at=time.time()))
    unsure = tuple((str(d.spot.tile), tuple(t and str(t) for t in d.others)) for d in doubts)
    last = host.scene.racks.get(seat, RackAccess(device.token))
    ousted = () if last.device == device.token else ((last.device, len(round_.events)),)
    kept = RackAccess(device.token, unsure, (*last.former, *ousted))
    host.commit(later, racks=host.scene.racks | {seat: kept})


def name_tile(host: GameHost, change: ev.RackChanged, *, took_discard: bool) -> None:
    later = host.round.push(change)
    discard = change.gave if later.rules.is_gin and change.gave else host.scene.discard
    host.commit(later, discard=discard, took_discard=took_discard or host.scene.took_discard)


def catch_up(host: GameHost, seat: int) -> None:
    """Turns were played that nobody announced. It is this seat's, on the table as it lies."""
    round_, table, now = host.round, host.lying, time.time()
    if refereeing.is_joining(host) and table:
        later = round_.joined_at(table, now, current=seat)
    elif table == round_.state.table and seat == round_.state.current:
        return
    else:
        later = round_.push(ev.Corrected(table=str(table), current=seat, at=now))
    host.commit(later, table=str(table), unsure=host.scene.unsure)


def claim_turn(host: GameHost, seat: int, rack: Row | None = None) -> None:
    """In a game, those before this seat forgot to say what they did."""
    round_, table, now = host.round, host.lying, time.time()
    new, skipped = (
        new_tiles(host),
        (round_.check_seat(seat) - round_.state.current) % len(round_.players),
    )
    if new and not without(new, rack or ()):
        host.commit(round_.passed_to(seat, now), table=str(table), unsure=host.scene.unsure)
    elif not new or table_faults(table, round_.rules) or round_.state.table.tiles - table.tiles:
        host.commit(round_.passed_to(seat, now))
    elif skipped != 1:
        catch_up(host, seat)
    elif round_.attempt(table).faults():
        host.commit(round_.passed_to(seat, now))
    else:
        refereeing.close_turn(host, round_, table)


def on_turn(host: GameHost, seat: int) -> Round:
    """The round, ready for this seat to act in."""
    round_, now = host.round, time.time()
    if not is_alone(host):
        if seat != round_.state.current:
            name = round_.players[round_.state.current]
            raise InputError(say("It is {name}'s turn; wait for yours.", name=name))
        return round_
    # With no set-up, the rack is all that is known of this player's count.
    held = round_.state.seats[seat]
    counts = [each.tiles for each in round_.state.seats]
    if held.rack is not None and len(held.rack) != held.expected:
        counts[seat] = len(held.rack)
    if (seat, counts[seat], True) == (round_.state.current, held.tiles, round_.state.exact):
        return round_
    room = round_.rules.box.total() - round_.state.table.tiles.total() - counts[seat]
    others = min(round_.rules.dealt, max(0, room) // len(counts))
    tiles = tuple(count if i == seat else others for i, count in enumerate(counts))
    return round_.push(ev.Corrected(current=seat, tiles=tiles, exact=True, at=now))


def lay(host: GameHost, seat: int, table: Table) -> None:
    """The player made the play that was suggested. It left alone any row that was no set."""
    round_ = on_turn(host, seat)
    attempt = round_.attempt(table)
    for fault in attempt.faults():
        if attempt.causes(fault):
            raise InputError(fault.text)
    host.commit(round_.push(ev.Played(seat, str(table), at=time.time())))
