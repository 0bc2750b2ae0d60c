"""The list of turns, as the dialog that repairs it shows it."""

from typing import Any

from rummyscan.solver.game.tiles import Table
from rummyscan.solver.play.new_tiles import new_spots
from rummyscan.solver.play.state import GameState
from rummyscan.solver.play.telling import told
from rummyscan.solver.play.turn_list import TurnList
from rummyscan.solver.text.words import Text, say_count


def editable_turns(game: GameState) -> list[dict[str, Any]]:
    """The turns that can be changed, the latest first. The open one counts once it has tiles."""
    state, players = game.round.state, game.round.players
    numbers = [line.turn for line in TurnList(game.round).lines if line.turn is not None]
    turns = state.turns[len(state.turns) - len(numbers) :]
    shown = []
    for number, turn in zip(numbers, turns, strict=True):
        # A wrong move's tiles can be given away only while they may still lie there.
        table = turn.table if turn.laid or turn is state.turn_just_closed else turn.before
        text = told(turn, players[turn.seat], state.rules)
        shown.append(_line(number, turn.seat, text, turn.before, table, may_drop=not turn.laid))
    if count := len(game.new_tiles):
        text = say_count(
            "{name} is laying {count} tile.",
            "{name} is laying {count} tiles.",
            count,
            name=players[state.current],
        )
        table = game.seen_table
        shown.append(_line(len(state.turns), state.current, text, state.table, table))
    return shown[::-1]


def _line(
    number: int, seat: int, text: Text, before: Table, table: Table, *, may_drop: bool = False
) -> dict[str, Any]:
    tiles = [str(table[row][place]) for row, place in sorted(new_spots(before, table))]
    return {"turn": number, "seat": seat, "text": str(text), "tiles": tiles, "may_drop": may_drop}
