"""The position that a player is advised on, from the game state and their rack."""

from rummyscan.solver.game.tiles import Row, Table, without
from rummyscan.solver.play.racks import still_laid
from rummyscan.solver.play.state import GameState
from rummyscan.solver.play.whose_tiles import whose_tiles
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.search.plays import Position


def tiles_laid_by(game: GameState, seat: int) -> Row:
    """The tiles that this seat has laid in a turn that is not closed yet."""
    return game.new_tiles if whose_tiles(game) == seat else ()


def table_to_advise_on(game: GameState, seat: int) -> Table:
    """The table as last seen. While a player is at work on it, their advice must not change."""
    legal, seen = game.round.state.table, game.seen_table
    at_work = seen.tiles == legal.tiles or tiles_laid_by(game, seat)
    return legal if at_work or table_faults(seen, game.round.rules) else seen


def position_for(game: GameState, seat: int, rack: Row) -> Position:
    """The position for a rack as it was when the turn began."""
    opening = not game.round.state.seats[seat].opened
    return Position(table_to_advise_on(game, seat), rack, game.round.rules, opening)


def position_for_a_hint(game: GameState, seat: int, rack: Row, *, is_kept: bool) -> Position:
    """The position in a half-played turn. A kept rack still holds the tiles that were laid."""
    state = game.round.state
    laid = tiles_laid_by(game, seat) if is_kept else still_laid(game, seat, rack)
    rest = without(rack, laid) if is_kept else rack
    opening = not state.seats[seat].opened
    goes_on = laid and laid == game.new_tiles and not opening
    if goes_on and not game.round.attempt(game.seen_table, seat).faults():
        return Position(game.seen_table, rest, state.rules)
    if is_kept or seat != state.current:
        return position_for(game, seat, rack)
    return Position(state.table, (*rest, *laid), state.rules, opening)
