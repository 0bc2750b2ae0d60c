"""The tally of a round that has ended, and its line in the game's scores."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import UNSET, structs

from rummyscan.solver.game.notation import parse_tile, parse_tiles
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import check_laid, check_melded
from rummyscan.solver.game.tiles import Row, written
from rummyscan.solver.play import commands
from rummyscan.solver.play.dealing import dealt_again
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.racks import own_rack
from rummyscan.solver.play.refusals import ConflictError, moved_on
from rummyscan.solver.play.state import GameState, RackAccess, Sender
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.tally import Leftover, Tally, tally_of
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


def current_tally(state: GameState) -> Tally | None:
    """The count of the round's leftover racks, or None while it goes on."""
    unsure = [seat for seat, access in state.rack_access.items() if access.unsure]
    close = [seat for seat, access in state.rack_access.items() if access.close]
    tally = tally_of(state.round, unsure=unsure, close=close, set_up=state.game is not None)
    if tally and state.game and (line := state.game.line_of_round(state.round_id)):
        racks = [written(rack.tiles or ()) for rack in tally.racks]
        return replace(tally, rules=replace(state.game, rules=tally.rules).rules_for(line, racks))
    return tally


def tally_for(state: GameState, sender: Sender) -> Tally:
    """The tally that a device is shown. It is blank while the round goes on.

    A player's line starts from their kept rack, if that is not whole. Nobody else is shown it.
    """
    round_, tally = state.round, current_tally(state)
    if not (tally and round_.state.over):
        return Tally(round_.rules, round_.players, None, [Leftover()] * len(round_.players))
    seat, own = sender.seat, own_rack(state, sender.seat, sender.device)
    if seat is None or not own or seat not in tally.missing or tally.racks[seat].tiles is not None:
        return tally
    # Even with the right count, it may lack a tile that was swapped.
    expected, is_unsure = tally.racks[seat].expected, bool(state.rack_access[seat].unsure)
    start = Leftover(own, None, None if expected == len(own) else expected, False, is_unsure)
    return replace(tally, racks=[start if i == seat else r for i, r in enumerate(tally.racks)])


def that_change_the_value(unsure: Iterable[UnsureTile], rules: Rules) -> tuple[UnsureTile, ...]:
    """The doubts about a leftover rack that could change its total. Most about an ink cannot."""

    def matters(each: UnsureTile) -> bool:
        if each.tile in (None, "?"):
            return True
        value = rules.value(parse_tiles(each.tile or ""))
        return any(not other or rules.value([other]) != value for other in each.readings)

    return tuple(filter(matters, unsure))


def scored(state: GameState) -> GameState:
    """With the round's line of the scores brought up to date.

    While a rack is being corrected, or the racks cannot all be true, the line stays as it was.
    """
    if not (game := state.game):
        return state
    tally, line = current_tally(state), game.line_of_round(state.round_id)
    if not (tally and state.round.state.over):
        return replace(state, game=game.with_line(line, None)) if line else state
    with suppress(InputError):  # the tally says why
        if entry := tally.entry:
            later = game.with_score(entry, tally.players, state.round.rules, state.round_id)
            return replace(state, game=later)
    return state


def tiles_of(rack: commands.GivenRack) -> Row | None:
    """The tiles of a leftover rack, unless it is given as a total."""
    for each in rack.unsure:  # other screens draw these, so they must be tiles
        for code in filter(None, [None if each.tile == "?" else each.tile, *each.others]):
            parse_tile(code)
    return None if rack.tiles is None or rack.total is not None else parse_tiles(rack.tiles)


def end_round(state: GameState, out: int | None, now: float) -> GameState:
    """End the round. If the players had ended it with another winner, that is taken back."""
    old = state.round.state
    if old.over and old.out == out:
        return state
    if old.over and old.was_ended_by_hand:
        agreed = old.declared.agreed
        state = _declaring(state.with_round(state.round.undo(now)), now, agreed=agreed)
    return state.with_event(ev.Ended(out, at=now))


def count_rack(state: GameState, given: commands.CountRack, now: float) -> GameState:
    """Put a leftover rack in the tally, where every device sees it."""
    state, seat, row = _ended(state, now), given.seat, tiles_of(given.rack)
    state.round.check_seat(seat)
    if row is None:
        state = state.with_event(ev.Counted(seat, given.rack.total, at=now))
    else:
        # If the round is taken up again, the rack is only for the device that had it before.
        access = state.rack_access.get(seat, RackAccess(""))
        access = replace(access, unsure=given.rack.unsure, close=given.rack.close)
        state = state.with_event(ev.RackSeen(seat, written(row), at=now))
        state = replace(state, rack_access={**state.rack_access, seat: access})
    agreed = set(state.round.state.declared.agreed) - {seat}
    return _declaring(state, now, agreed=tuple(sorted([*agreed, *[seat] * given.rack.agreed])))


def declare(state: GameState, said: commands.Declare, now: float) -> GameState:
    """Take the players' word for what the winner laid."""
    check_melded(said.melded or None)
    if said.laid is not UNSET:
        check_laid(said.laid)
    given = {"melded": said.melded, "one_go": said.one_go, "laid": said.laid}
    return _declaring(_ended(state, now), now, **{k: v for k, v in given.items() if v is not UNSET})


def _ended(state: GameState, now: float) -> GameState:
    """Counting a rack ends a round of gin once somebody is down, and one of scores only."""
    if state.round.state.over:
        return state
    if (out := state.round.state.out) is None and state.mode != "scores":
        raise moved_on()
    return state.with_event(ev.Ended(out, at=now))


def _declaring(state: GameState, now: float, **said: Any) -> GameState:
    old = state.round.state.declared
    new = structs.replace(old, **said)
    return state if new == old else state.with_event(structs.replace(new, at=now))


def add_score(state: GameState, game: Game, added: commands.AddScore) -> GameState:
    """Add a line by hand. A round's score ends the round in play, and the next is dealt."""
    # Sent again, perhaps corrected, because the first answer never arrived.
    if first := next((line for line in game.lines if line.key == added.key), None):
        corrected = game.rescored(first, added.entry)
        return replace(state, game=game.with_correction(first, corrected, is_stale=first.edits > 0))
    if added.after is not None and added.after < game.rounds_played:
        raise ConflictError(
            say("Someone has just saved a round; check the scores before saving this too.")
        )
    if added.entry.adjust is not None:
        return replace(state, game=game.with_score(added.entry, (), game.rules, None, added.key))
    own = state.round_id if state.round.state.over else None
    later = game.with_score(added.entry, state.round.players, game.rules, own, added.key)
    return dealt_again(state, later)


def edit_score(state: GameState, game: Game, edit: commands.EditScore) -> GameState:
    """Correct a line by hand, or take it off."""
    if edit.entry is None:
        line = next((line for line in game.lines if line.id == edit.line_id), None)
        edited = game.with_line(line, None) if line else game
    else:
        line = game.line(edit.line_id)
        corrected = replace(game.rescored(line, edit.entry), edits=line.edits + 1)
        edited = game.with_correction(line, corrected, is_stale=edit.was not in (None, line.entry))
    # The round's own tally must not write over what was given by hand.
    is_own = line is not None and line is game.line_of_round(state.round_id)
    return dealt_again(state, edited) if is_own else replace(state, game=edited)
