"""A round looked back on: its turns, a player's misses as puzzles, and its record as a file."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rummyscan.solver.advice.review import Miss, misses, tried
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.rules import Rules, preset
from rummyscan.solver.game.tiles import in_order, names
from rummyscan.solver.play import racks
from rummyscan.solver.play.new_tiles import new_spots
from rummyscan.solver.play.refusals import GoneError
from rummyscan.solver.play.telling import told
from rummyscan.solver.referee.record import LARGEST_RECORD, Record, read_record
from rummyscan.solver.referee.round_state import Turn
from rummyscan.solver.search.plays import Position
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.requests import read
from rummyscan.webui.screens.round import player_names
from rummyscan.webui.storage import rounds

routes = Blueprint("review", __name__)


@routes.get("/review")
def review_page() -> str:
    return render_template("review.html")


@routes.get("/page/review")
def of_a_round() -> ResponseReturnValue:
    """Review a round. Racks go only to the device that gave them, and only once it is over."""
    host, number = game_host(), request.args.get("deal", type=int)
    game = current = host.state
    if number is not None and number != current.round_id:
        with host.home.store.transaction() as database:
            if not 0 < number < 2**63 or not (stored := rounds.load(database, number)):
                raise GoneError(say("That round is no longer kept; open its saved record instead."))
        game = stored
    seats = frozenset(game.rack_access if game.round.state.over or game is not current else ())
    record = Record.of(racks.as_known_to(game, guard.device().token), seats)
    return _reviewed(replace(record, players=tuple(player_names(game))))


@routes.post("/page/review")
def of_a_file() -> ResponseReturnValue:
    return _reviewed(read_record(request.stream.read(LARGEST_RECORD + 1)))


def _reviewed(record: Record) -> dict[str, Any]:
    missed = misses(record)
    has_racks = any(turn.rack for turn in record.turns) and not record.rules.is_gin
    return {
        "record": str(record),
        "game": {"rules": record.rules.name, "settings": record.rules.house_rules},
        "turns": [_turn(turn, record.players[turn.seat], record.rules) for turn in record.turns],
        "puzzles": [_puzzle(miss, record.players[miss.turn.seat]) for miss in missed.biggest],
        "flawless": has_racks and missed.thorough and not missed.biggest,
        "has_racks": has_racks,
    }


def _turn(turn: Turn, name: str, rules: Rules) -> dict[str, Any]:
    return {
        "text": str(told(turn, name, rules)),
        "kind": turn.kind,
        "table": str(turn.table),
        "new": new_spots(turn.before, turn.table),
    }


def _puzzle(miss: Miss, name: str) -> dict[str, Any]:
    position, number = miss.advice.position, miss.number + 1
    task = say_count("Lay {count} tile", "Lay {count} tiles", miss.goal)
    return {
        "turn": miss.number,
        "title": str(say("Turn {number}, {name}", number=number, name=name)),
        "task": str(say("Find a play") if position.rules.is_for_children else task),
        "goal": miss.goal,
        "table": str(position.table),
        "rack": names(in_order(position.rack)),
        "opening": position.opening,
        "ladder": [hint.to_json() for hint in miss.advice.ladder],
    }


class _Try(Struct):
    rules: str
    settings: dict[str, Any]
    table: str
    rack: list[str]
    opening: bool
    goal: int
    rows: str


@routes.post("/page/puzzle")
def puzzle() -> ResponseReturnValue:
    asked = read(_Try)
    rules, rack = preset(asked.rules).changed(asked.settings), parse_tiles(" ".join(asked.rack))
    position = Position(parse_table(asked.table), rack, rules, asked.opening)
    so_far = tried(position, parse_table(asked.rows))
    short = asked.goal - so_far.laid
    verdict: Text = say("You found it!")
    if so_far.faults:
        verdict = so_far.faults[0].text
    elif short > 0:
        verdict = say_count(
            "That is allowed, and {count} more tile can go down.",
            "That is allowed, and {count} more tiles can go down.",
            short,
        )
    return {
        "rows": [names(row) for row in so_far.table],
        "sets": so_far.sets,
        "solved": not so_far.faults and short <= 0,
        "verdict": str(verdict),
    }
