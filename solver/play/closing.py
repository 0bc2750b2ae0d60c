"""Close a turn, with a play, a mistake or a draw, or take the last one back."""

from dataclasses import replace

from rummyscan.solver.game.notation import parse_table, parse_tile
from rummyscan.solver.game.tiles import Table, without
from rummyscan.solver.play import commands, racks
from rummyscan.solver.play.state import GameState, Sender, VerdictKind
from rummyscan.solver.play.whose_tiles import whose_tiles
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import UnsureTile, doubts_in, misread_before
from rummyscan.solver.referee.round import is_untouched
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


def done(game: GameState, now: float, tap: int | None = None, *, sure: bool = False) -> GameState:
    """Close the turn on the table as last seen, after asking whatever could blame the wrong one.

    `sure` says that a tile which a photo lacks has really left the table.
    """
    game = _with_misreadings_mended(game, now)
    state = game.round.state
    if (seat := whose_tiles(game, tap)) is None:
        return game.with_verdict("whose", state.current, now)
    lost = state.table.tiles - game.seen_table.tiles and not game.doubts
    if lost and not sure and game.pending.photographed and state.rules.mistake_penalty:
        return game.with_verdict("missing", seat, now)
    return close_turn(game, seat, now)


def close_turn(game: GameState, seat: int, now: float) -> GameState:
    """Judge the table as last seen, as this seat's turn. It closes, or stays open with a verdict.

    Taps can go astray with no trace, so a count of zero only asks whether the player is out.
    """
    round_, table = game.round, game.seen_table
    laid = table.tiles.total() - round_.state.table.tiles.total()
    if round_.state.is_sure_of(seat) and laid > round_.state.may_lay(seat):
        round_ = round_.push(ev.CountsGiven({seat: None}, at=now))
    later, verdict = round_.done(table, now, seat=seat, doubts=game.doubts, ask_if_out=True)
    if later is not round_:
        return game.with_round(later)
    if verdict.questions:
        asking = tuple(map(UnsureTile.of, verdict.questions))
        return game.with_verdict("unsure", seat, now, asking=asking)
    return game.with_verdict("untouched" if is_untouched(verdict) else "faults", seat, now)


def _with_misreadings_mended(game: GameState, now: float) -> GameState:
    """Let the new table settle the tiles that were unsure in the last legal one."""
    legal = game.round.state.table
    mended = misread_before(legal, doubts_in(legal, game.accepted, "table"), game.seen_table)
    if mended == legal or table_faults(mended, game.round.rules):
        return game
    later = game.with_event(ev.Corrected(table=str(mended), at=now))
    return replace(later, pending=game.pending)


def time_is_up(game: GameState, now: float) -> GameState:
    """Press Done for the player. After a lap of that, everybody has left, so the clock stops."""
    later = done(game, now)
    state = later.round.state
    lap = state.log[-len(state.seats) :]
    if len(lap) == len(state.seats) and all(isinstance(each, ev.RanOutOfTime) for each in lap):
        return later.with_event(ev.Clock("pause", at=now))
    return later


def send_table(game: GameState, table: Table, now: float) -> GameState:
    """Close the turn on a table that a program has sent."""
    later, verdict = game.round.done(table, now)
    if later is not game.round:
        return replace(game.with_round(later), checked_turns=len(later.state.turns))
    kind: VerdictKind = "untouched" if is_untouched(verdict) else "faults"
    shown = game.with_pending(table=str(table), unsure=())
    return shown.with_verdict(kind, later.state.current, now)


def lay_play(game: GameState, play: commands.LayPlay, sender: Sender, now: float) -> GameState:
    """Close the turn on a play that was suggested to the sender."""
    seat = _on_turn(game, sender.own_seat if play.seat is None else play.seat)
    table = parse_table(play.table)
    attempt = game.round.attempt(table)
    for fault in attempt.faults():
        if attempt.causes(fault):
            raise InputError(fault.text)
    if whose_tiles(game, seat) is None:  # the advice was built on tiles that nobody has claimed
        return game.with_verdict("whose", seat, now, after_done=False)
    game = game.with_event(ev.Played(seat, str(table), ask_if_out=not play.out, at=now))
    state = game.round.state
    if play.out and state.out is None:
        return game.with_event(ev.Ended(seat, at=now))
    return game


def draw(game: GameState, command: commands.Draw, sender: Sender, now: float) -> GameState:
    """Close the turn with nothing laid, unless the tap may only mean that a penalty was drawn."""
    state, pending = game.round.state, game.pending
    last = state.turn_just_closed
    if last and last.penalty and command.seat == last.seat != state.current:
        return game.with_pending(penalty_drawn=True, verdict=None)
    is_settled = pending.penalty_drawn or state.over or game.round.is_late(now)
    if last and last.penalty and command.seat is None and not is_settled:
        return game.with_verdict("penalty", last.seat, now)
    seat = _on_turn(game, game.round.check_seat(command.seat))
    if game.watched and game.seen_table.tiles != state.table.tiles and not game.doubts:
        raise InputError(say("The table has changed; press Done, or put it back before you draw."))
    game = game.with_round(game.round.draw(now, took_discard=pending.took_discard))
    if not command.discard:
        return game
    # It is named after the turn is closed, so that one Undo takes back both.
    discard = parse_tile(command.discard)
    if lacking := without([discard], racks.own_rack(game, seat, sender.device) or ()):
        raise InputError(say("Your rack did not have {tiles}.", tiles=lacking))
    return racks.with_tile_named(game, ev.RackChanged(seat, gave=str(discard), at=now))


def _on_turn(game: GameState, seat: int) -> int:
    if seat != (current := game.round.state.current):
        raise InputError(
            say("It is {name}'s turn; wait for yours.", name=game.round.players[current])
        )
    return seat


def undo(game: GameState, now: float, *, tiles_stay: bool) -> GameState:
    """Take back the last turn, correction or repair."""
    state, earlier = game.round.state, game.round.undo(now)
    is_shown = game.watched or game.pending.table is not None
    later = game.with_round(earlier, keep_table=tiles_stay)
    if is_shown or not tiles_stay or earlier.state.turns == state.turns or not state.turns:
        return later
    last = state.turns[-1]
    table = last.table if state.turn_just_closed else state.table
    return later.with_pending(table=str(table), unsure=game.accepted if last.laid else ())
