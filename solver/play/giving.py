"""Give tiles to the player who really laid them, in the open turn or in a closed one."""

from dataclasses import replace

from msgspec import structs

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.tiles import Row, Table, in_order, without
from rummyscan.solver.play import commands
from rummyscan.solver.play.closing import close_turn
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.state import GameState, PendingTurn
from rummyscan.solver.play.turn_list import Line, TurnList
from rummyscan.solver.play.whose_tiles import mistake_still_lies, unannounced_seats, whose_tiles
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


def ask_whose(game: GameState, now: float) -> GameState:
    """Ask at once about new tiles that may be those of a player who was passed over."""
    if not unannounced_seats(game) or whose_tiles(game) is not None:
        return game
    return game.with_verdict("whose", game.round.state.current, now, after_done=False)


def _chosen(command: commands.GiveTiles, offered: Row) -> Row:
    tiles = offered if command.tiles is None else parse_tiles(command.tiles)
    if without(tiles, offered):
        raise moved_on()
    if not tiles:
        raise InputError(say("No tile is marked; tap the ones that they laid."))
    return tiles


def _turn_to_give_to(
    game: GameState, turns: TurnList, source: Line, command: commands.GiveTiles, now: float
) -> Line:
    """The turn in which that seat laid the tiles: an unannounced one, or else likely the next."""
    before, players = turns.turns_before(source, command.seat), len(game.round.players)
    unannounced = [t for t in before if t.is_assumed and (t.turn or 0) >= game.checked_turns]
    earlier = command.earlier
    if earlier is None:
        back = ((source.seat or 0) - command.seat) % players
        is_history = any(t.seat is not None for t in turns.lines[turns.lines.index(source) + 1 :])
        is_retry = source.turn is None and back == 1 and mistake_still_lies(game)
        earlier = bool(unannounced or is_retry or (is_history and back < players - back))
    if earlier and before:
        return [*unannounced, *before][0]
    return turns.turn_after(source, command.seat, now)


def give_tiles(game: GameState, command: commands.GiveTiles, now: float) -> GameState:
    """Give tiles to a player. If they fit no turn before, and none was named, try the next."""
    give = _give_new_tiles if command.turn == len(game.round.state.turns) else _give_played_tiles
    try:
        return give(game, command, now)
    except InputError:
        if command.earlier is not None:
            raise
    return give(game, structs.replace(command, earlier=False), now)


def _give_new_tiles(game: GameState, command: commands.GiveTiles, now: float) -> GameState:
    """Say who laid tiles of the open turn. If some may be a third player's, it asks again."""
    turns, current, pending = TurnList(game.round), game.round.state.current, game.pending
    closes = pending.verdict is not None and pending.verdict.after_done
    unclaimed = game.unclaimed_tiles
    tiles = _chosen(command, unclaimed if command.tiles is None and unclaimed else game.new_tiles)
    rest, others = without(unclaimed, tiles), unannounced_seats(game) - {command.seat}
    if command.seat == current:
        claimed = without(game.new_tiles, rest)
        asks_again, stays_open = bool(rest), True
    else:
        source = turns.append(ev.Played(current, str(game.seen_table), at=now), game.new_tiles)
        target = _turn_to_give_to(game, turns, source, command, now)
        turns.move_tiles(tiles, source, target)
        last = turns.lines[-1]
        stays_open = last is source or (last is target and target.turn is None)
        asks_again = last is source and bool(rest and others)
        claimed = without(last.laid, rest if asks_again else ())
        if last not in (source, target):
            turns.confirm_assumed_turns()
            return game.with_round(turns.replayed(now))
        turns.lines.pop()
    if not asks_again:
        turns.confirm_assumed_turns()
    pending = replace(pending, claimed=claimed, verdict=None)
    if asks_again:
        reopened = _reopened(game, turns, pending, now)
        return reopened.with_verdict("whose", current, now, after_done=closes)
    if stays_open and not closes:
        return _reopened(game, turns, pending, now)
    return _judged_again(game, turns, pending, now)


def _give_played_tiles(game: GameState, command: commands.GiveTiles, now: float) -> GameState:
    """Give a closed turn, or some of its tiles, to another player."""
    turns = TurnList(game.round)
    source = turns.line_of(command.turn)
    if command.seat == source.seat:
        return game.with_pending(verdict=None)
    while isinstance(turns.lines[-1].event, ev.NotOut):  # that count is about to change
        turns.lines.pop()
    if isinstance(wrong := source.event, ev.Mistake) and source is turns.lines[-1]:
        source.laid = in_order((parse_table(wrong.table).tiles - source.before.tiles).elements())
        source.event = ev.Played(wrong.seat, wrong.table, at=wrong.at) if source.laid else wrong
    target = _turn_to_give_to(game, turns, source, command, now)
    if not source.laid:
        turns.swap(source, target)
        return game.with_round(turns.replayed(now), keep_table=True)
    turns.move_tiles(_chosen(command, source.laid), source, target)
    last = turns.lines[-1]
    if last not in (source, target) or not isinstance(last.event, ev.Played):
        return game.with_round(turns.replayed(now), keep_table=True)
    turns.lines.pop()
    judged = _judged_again(game, turns, PendingTurn(last.event.table, claimed=last.laid), now)
    if judged.pending.verdict:
        return judged
    return game.with_round(judged.round, keep_table=True)


def judge_mistake_again(
    game: GameState, table: Table, unsure: tuple[UnsureTile, ...], now: float
) -> GameState:
    """The last turn was called a mistake on a misread table, and this is what really lay there."""
    turns = TurnList(game.round)
    laid = in_order((table.tiles - turns.lines.pop().before.tiles).elements())
    return _judged_again(game, turns, PendingTurn(str(table), unsure, claimed=laid), now)


def _reopened(game: GameState, turns: TurnList, pending: PendingTurn, now: float) -> GameState:
    """The round as the list has it, with this as the turn that follows."""
    return replace(game.with_round(turns.replayed(now)), pending=pending)


def _judged_again(game: GameState, turns: TurnList, pending: PendingTurn, now: float) -> GameState:
    """Close the turn that follows the list, as part of the same repair."""
    reopened = _reopened(game, turns, pending, now)
    judged = close_turn(reopened, reopened.round.state.current, now)
    for event in judged.round.events[len(reopened.round.events) :]:
        assert isinstance(event, ev.Undoable)
        turns.append(event)
    return replace(judged, round=turns.replayed(now))
