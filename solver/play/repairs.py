"""Repair a round. Each repair is one event, so one Undo takes it back."""

from dataclasses import replace

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.play import commands
from rummyscan.solver.play.giving import ask_whose, give_tiles
from rummyscan.solver.play.state import GameState
from rummyscan.solver.play.turn_list import Line, TurnList
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say


def repair(game: GameState, command: commands.Repair, now: float) -> GameState:
    """The game state with one thing put right."""
    state = game.round.state
    game.round.check_seat(getattr(command, "seat", None))
    match command:
        case commands.GiveTiles():
            return give_tiles(game, command, now)
        case commands.AddDraw():
            return _add_draw(game, command.seat, now)
        case commands.DropTurn():
            return _drop_turn(game, command.turn, now)
        case commands.SetTurn():
            return _set_turn(game, command, now)
        case commands.SetCounts():
            return _between_turns(game, ev.CountsGiven(command.counts, at=now))
        case commands.SetOpened():
            opened = [seat.opened for seat in state.seats]
            opened[command.seat] = command.opened
            return _between_turns(game, ev.Corrected(opened=tuple(opened), at=now))
        case commands.NotOut():
            return _between_turns(game, ev.NotOut(at=now))
        case commands.TakeUpTable():
            return _take_up(game, command, now)


def _between_turns(game: GameState, event: ev.Undoable) -> GameState:
    """A correction that leaves the open turn's table and claims as they are."""
    return replace(game.with_event(event), pending=replace(game.pending, verdict=None))


def _take_up(game: GameState, command: commands.TakeUpTable, now: float) -> GameState:
    if command.table is not None:
        game = game.with_pending(table=str(parse_table(command.table)), unsure=command.unsure)
    if faults := table_faults(game.seen_table, game.round.rules):
        raise InputError(faults[0].text)
    game = game.with_event(ev.Corrected(table=str(game.seen_table), at=now))
    return replace(game, checked_turns=len(game.round.state.turns))


def _add_draw(game: GameState, seat: int, now: float) -> GameState:
    turns, current = TurnList(game.round), game.round.state.current
    if seat != current:
        turns.append(ev.Corrected(current=seat, at=now))
    turns.append(ev.Drew(seat, at=now))
    turns.append(ev.Corrected(current=current, at=now))
    return game.with_round(turns.replayed(now), keep_table=True)


def _drop_turn(game: GameState, turn: int, now: float) -> GameState:
    turns = TurnList(game.round)
    if (line := turns.line_of(turn)).laid or line.seat is None:
        raise InputError(say("Those tiles are on the table; give them to another player instead."))
    line.event = ev.Corrected(current=(line.seat + 1) % len(game.round.players), at=line.event.at)
    return game.with_round(turns.replayed(now), keep_table=True)


def _set_turn(game: GameState, command: commands.SetTurn, now: float) -> GameState:
    """Those who are passed over are assumed to have drawn, until the table says otherwise."""
    turns, state = TurnList(game.round), game.round.state
    if command.seat == state.current:
        return game
    # Counts that were just given are true now, so the draws come before them.
    index = len(turns.lines)
    while index and not command.others_drew and _is_a_count(turns.lines[index - 1]):
        index -= 1
    last = turns.lines[index - 1] if index else None
    is_unknown = last is not None and _takes_up_a_table(last)
    if command.others_drew or (command.others_drew is None and not is_unknown):
        players = len(state.seats)
        skipped = [(state.current + i) % players for i in range(players)]
        draws: list[ev.Undoable] = [
            ev.Drew(seat, assumed=True, at=now) for seat in skipped[: skipped.index(command.seat)]
        ]
        if game.round.is_late(now):
            draws[0] = ev.RanOutOfTime(state.current, assumed=True, at=now)
        turns.insert(index, draws)
    else:
        turns.append(ev.Corrected(current=command.seat, at=now))
    verdict = game.pending.verdict
    went_back = verdict is not None and verdict.kind == "faults"
    return ask_whose(game.with_round(turns.replayed(now), keep_table=not went_back), now)


def _is_a_count(line: Line) -> bool:
    """Whether a line only says how the players stand: their counts, or who has opened."""
    event = line.event
    is_an_opening = (
        isinstance(event, ev.Corrected) and event.table is None and event.current is None
    )
    return is_an_opening or isinstance(event, ev.CountsGiven)


def _takes_up_a_table(line: Line) -> bool:
    """Whether turns went unseen before this line, so that nobody knows who drew."""
    table = line.event.table if isinstance(line.event, ev.Corrected) else None
    return table is not None and parse_table(table).tiles.total() != line.before.tiles.total()
