"""The list of turns, as the dialog that repairs it shows it."""

from typing import NamedTuple

from rummyscan.solver.game.tiles import Row, Table
from rummyscan.solver.play.new_tiles import new_spots
from rummyscan.solver.play.state import GameState
from rummyscan.solver.play.telling import told
from rummyscan.solver.play.turn_list import TurnList
from rummyscan.solver.text.words import Text, say_count


class ListedTurn(NamedTuple):
    """A turn in words, and the tiles of it that can be given to another player."""

    number: int
    seat: int
    text: Text
    tiles: Row
    may_drop: bool = False


def editable_turns(game: GameState) -> list[ListedTurn]:
    """The turns that can be changed, the latest first. The open one counts once it has tiles."""
    state, players = game.round.state, game.round.players
    numbers = [line.turn for line in TurnList(game.round).lines if line.turn is not None]
    turns = state.turns[len(state.turns) - len(numbers) :]
    shown = []
    for number, turn in zip(numbers, turns, strict=True):
        # A wrong move's tiles can be given away only while they may still lie there.
        table = turn.table if turn.laid or turn is state.turn_just_closed else turn.before
        text = told(turn, players[turn.seat], state.rules)
        shown.append(ListedTurn(number, turn.seat, text, _new(turn.before, table), not turn.laid))
    if count := len(game.new_tiles):
        text = say_count(
            "{name} is laying {count} tile.",
            "{name} is laying {count} tiles.",
            count,
            name=players[state.current],
        )
        tiles = _new(state.table, game.seen_table)
        shown.append(ListedTurn(len(state.turns), state.current, text, tiles))
    return shown[::-1]


def _new(before: Table, table: Table) -> Row:
    return tuple(table[row][place] for row, place in sorted(new_spots(before, table)))
