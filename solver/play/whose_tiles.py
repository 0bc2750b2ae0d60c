"""Who laid the new tiles on the table. Nothing else decides that."""

from collections import Counter

from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import Row, without
from rummyscan.solver.play.state import GameState
from rummyscan.solver.referee.round_state import RoundState


def whose_tiles(game: GameState, tap: int | None = None) -> int | None:
    """The seat that laid the new tiles, or None if the players must be asked.

    The evidence is the arm that a camera saw, the order of turns, the seat whose player `tap`ped
    for themselves, and any rack that is known. Where it disagrees, nothing is guessed.
    """
    state, tiles = game.round.state, game.unclaimed_tiles
    if not tiles:
        return state.current
    seat = state.current if game.arm is None else game.arm
    others_may_have = game.arm is None and (unannounced_seats(game) or mistake_still_lies(game))
    if others_may_have or tap not in (None, seat) or not could_have_laid(state, seat, tiles):
        return None
    return seat


def could_have_laid(state: RoundState, seat: int, tiles: Row) -> bool:
    """Whether a seat's count, and its rack if that is known, allow for these tiles."""
    most, rack = state.may_lay(seat), state.seats[seat].rack
    if state.is_sure_of(seat) and len(tiles) > most:
        return False
    never_named = max(0, state.seats[seat].to_add, most - len(rack or ()))
    return rack is None or len(without(tiles, rack)) <= never_named


def unannounced_seats(game: GameState) -> set[int]:
    """The other seats that were only assumed to have drawn, since the table was last checked."""
    state = game.round.state
    return {turn.seat for turn in state.turns[game.checked_turns :] if turn.assumed} - {
        state.current
    }


def mistake_still_lies(game: GameState) -> bool:
    """Whether the last turn was a mistake, and its tiles seem not to have gone back."""
    state, table = game.round.state, game.seen_table
    if not (last := state.turn_just_closed) or last.kind != "mistake":
        return False
    laid, new = last.table.tiles - last.before.tiles, table.tiles - state.table.tiles
    rows = (Counter(last.table) & Counter(table)) - Counter(state.table)
    # A sound row of the table's own tiles is one that anybody may make.
    left = (laid.keys() & set(row) or not is_set(row, state.rules) for row in rows)
    return bool(laid and laid <= new) or any(left)
