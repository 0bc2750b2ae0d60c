"""A round looked back on: its turns one by one, and a player's misses as puzzles."""

from functools import lru_cache

from rummyscan.solver.advice.review import Miss, misses, tried
from rummyscan.solver.game.tiles import JOKER, Table, in_order
from rummyscan.solver.play import racks
from rummyscan.solver.play.new_tiles import new_spots
from rummyscan.solver.play.refusals import GoneError
from rummyscan.solver.play.telling import told
from rummyscan.solver.referee.record import Record, read_record
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.webui.screens.hints import Hinting
from rummyscan.webui.screens.marks import Marks
from rummyscan.webui.storage import rounds
from rummyscan.webui.tab import Puzzle
from rummyscan.webui.visit import Visit

_misses, _read = lru_cache(4)(misses), lru_cache(2)(read_record)


def _record(visit: Visit) -> Record:
    """Racks go only to the device that gave them, and only once their round is over."""
    if "file" in visit.query and visit.tab.record:
        return _read(visit.tab.record.encode())
    game, number = visit.state, visit.query.get("deal", "")
    if number and number != str(game.round_id):
        with visit.home.store.transaction() as database:
            stored = number.isdecimal() and len(number) < 15 and rounds.load(database, int(number))
        if not stored:
            raise GoneError(say("That round is no longer kept; open its saved record instead."))
        game = stored
    is_over = game.round.state.over or game is not visit.state
    seats = frozenset(game.rack_access if is_over else ())
    return Record.of(racks.as_known_to(game, visit.device.token), seats)


class ReviewScreen:
    """A record, at one of its turns or one of its puzzles."""

    template = "review.html"

    def __init__(self, visit: Visit) -> None:
        self.record = record = _record(visit)
        self.misses = _misses(record)
        self.has_racks = any(turn.rack for turn in record.turns) and not record.rules.is_gin
        self.number = min(visit.tab.reviewed_turn, len(record.turns) - 1)
        begun = visit.tab.puzzle
        chosen = (miss for miss in self.misses.biggest if begun and begun.turn == miss.number)
        self.puzzle = next((PuzzleView(miss, begun) for miss in chosen if begun), None)

    @property
    def told(self) -> Text:
        turn = self.record.turns[self.number]
        return told(turn, self.record.players[turn.seat], self.record.rules)

    @property
    def marks(self) -> Marks:
        turn = self.record.turns[self.number]
        mark = "odd" if turn.kind == "mistake" else "from-rack"
        return Marks(dict.fromkeys(new_spots(turn.before, turn.table), mark))


class PuzzleView:
    """A missed play as it has been tried so far. `rows` hold the numbers of `tiles`."""

    def __init__(self, miss: Miss, begun: Puzzle) -> None:
        self.miss, self.begun, self.position = miss, begun, miss.advice.position
        table = self.position.table
        self.homes = [number for number, row in enumerate(table) for _ in row]
        self.tiles = [*(tile for row in table for tile in row), *in_order(self.position.rack)]
        start = [[n for n, home in enumerate(self.homes) if home == i] for i in range(len(table))]
        rows = [[n for n in row if n < len(self.tiles)] for row in [start, *begun.tries][-1]]
        self.tried = tried(self.position, Table([self.tiles[n] for n in row] for row in rows))
        # The solver puts each row in order, so only a joker's end is the player's to choose.
        self.rows = [
            [row.pop([self.tiles[n] for n in row].index(tile)) for tile in ordered]
            for row, ordered in zip(rows, self.tried.table, strict=True)
        ]
        on_table = {n for row in self.rows for n in row}
        self.rack = [n for n in range(len(self.homes), len(self.tiles)) if n not in on_table]
        self.is_solved = not self.tried.faults and self.tried.laid >= miss.goal

    @property
    def holds_a_joker(self) -> bool:
        return any(tile == JOKER and n in self.begun.held for n, tile in enumerate(self.tiles))

    @property
    def hinting(self) -> Hinting | None:
        """That there is a play goes without saying, so hints start on their second rung."""
        rung = self.begun.rung
        return Hinting("puzzle", rung, self.miss.advice) if rung and not self.is_solved else None

    @property
    def verdict(self) -> Text | None:
        """Half a rearrangement is no mistake, so rows that are not sets yet are only ringed."""
        if not self.begun.tries or not all(self.tried.sets):
            return None
        if self.tried.faults or self.is_solved:
            return say("You found it!") if self.is_solved else self.tried.faults[0].text
        return say_count(
            "That is allowed, and {count} more tile can go down.",
            "That is allowed, and {count} more tiles can go down.",
            self.miss.goal - self.tried.laid,
        )
