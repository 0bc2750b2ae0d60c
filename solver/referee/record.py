"""A round's turns as a short text, to keep and to open again.

    rummyscan round 1
    rules: classic, timer=0
    player: Ann
    player: Bo
    1. Ann: plays r10 r11 r12
    2. Bo: draws
    3. Ann: plays r10 r11 r12 > r10 r11 r12 r13 (rack: r13 k1)
    end

Only the rows that a turn changes are written, as they lay and then as they lie. Turns are
numbered and the end is marked, so that a lost line is noticed.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.rules import MOST_PLAYERS, Rules, preset
from rummyscan.solver.game.scoring import check_names
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import Row, Table, in_order, without, written
from rummyscan.solver.referee.round import MOST_EVENTS, Round
from rummyscan.solver.referee.round_state import Kind, RoundState, Turn
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import Text, say

VERSION = 1
LARGEST_RECORD = 250_000  # bytes
_MOST_TILES = 250  # more than any box holds
_VERBS: dict[Kind, str] = {
    "played": "plays",
    "drew": "draws",
    "passed": "passes",
    "mistake": "tries",
    "late": "overruns",
}
_KINDS = {verb: kind for kind, verb in _VERBS.items()}
_TURN = re.compile(
    rf"(?P<number>\d{{1,6}})\. ?(?P<name>.+?) ?: ?(?P<verb>{'|'.join(_KINDS)})\b(?P<rows>[^():]*)"
    r"(?:\((?P<unopened>unopened )?rack ?:(?P<rack>[^()]*)\))?",
    re.IGNORECASE | re.ASCII,  # or İ would pass for i
)
_LONGEST_LINE = 3000
_NO_RECORD = say("This is not the record of a round; choose a file that Review saved.")


@dataclass(frozen=True)
class Record:
    """The turns of a round. One has a `rack` only where that is known, and may be shown."""

    rules: Rules
    players: tuple[str, ...]
    turns: tuple[Turn, ...]

    @classmethod
    def of(cls, round_: Round, racks_of: frozenset[int] = frozenset()) -> "Record":
        turns: list[Turn] = []
        state = round_.state
        while state.earlier:
            turns += (
                replace(
                    turn, rack=_playable(turn, state.earlier) if turn.seat in racks_of else None
                )
                for turn in reversed(state.turns[len(state.earlier.turns) :])
            )
            state = state.earlier
        return cls(round_.rules, round_.players, tuple(reversed(turns)))

    def __str__(self) -> str:
        return "\n".join(self._lines()) + "\n"

    def _lines(self) -> Iterator[str]:
        yield f"rummyscan round {VERSION}"
        changes = (
            f", {name}={str(value).lower()}" for name, value in self.rules.house_rules.items()
        )
        yield f"rules: {self.rules.name}{''.join(changes)}"
        yield from (f"player: {name}" for name in self.players)
        table = Table()
        for number, turn in enumerate(self.turns, 1):
            if Counter(turn.before) != Counter(table):
                yield f"table: {turn.before}".rstrip()
            old, new = _less(turn.before, turn.table), _less(turn.table, turn.before)
            rack = written(turn.rack or ())
            parts = [
                f"{number}. {self.players[turn.seat]}: {_VERBS[turn.kind]}",
                f"{old} >" if old else "",
                str(new),
                f"({'unopened ' * turn.opening}rack: {rack})" if rack else "",
            ]
            yield " ".join(filter(None, parts))
            table = turn.table if turn.kind == "played" else turn.before
        yield "end"


def _playable(turn: Turn, before: RoundState) -> Row | None:
    """The tiles that could have been laid in a turn, or None if the rack was out of date."""
    seat, waits = before.seats[turn.seat], before.rules.turn_start == "play"
    if turn.rack is None or seat.to_give > 0:
        return None
    rack = without(turn.rack, [seat.just_drawn] if waits and seat.just_drawn else [])
    fits = len(rack) <= seat.tiles + (not waits) and not without(turn.laid, rack)
    return rack if fits and Counter(rack) <= before.rules.box else None


def _less(table: Table, rows: Table) -> Table:
    return Table((Counter(table) - Counter(rows)).elements())


def read_record(raw: bytes) -> Record:
    from bs4 import UnicodeDammit  # slow to import

    if len(raw) > LARGEST_RECORD:
        raise InputError(say("That file is too large to be the record of a round; choose another."))
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    reader, number = _Reader(), 1
    for number, line in enumerate(text.splitlines(), 1):
        try:
            reader.read(" ".join(unicodedata.normalize("NFC", line).split()))
        except InputError as error:
            raise _in_line(number, error.text) from None
    if not reader.begun:
        raise InputError(_NO_RECORD)
    if not reader.ended:
        raise _in_line(number, say("The record is cut short; open a whole copy of it."))
    return Record(reader.rules, tuple(reader.players), tuple(reader.turns))


def _in_line(number: int, problem: Text) -> InputError:
    return InputError(say("Line {number}: {problem}", number=number, problem=problem))


@dataclass
class _Reader:
    rules: Rules = field(default_factory=Rules)
    players: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    table: Table = field(default_factory=Table)
    begun: bool = False
    has_rules: bool = False
    ended: bool = False

    def read(self, line: str) -> None:
        word, _, rest = (part.strip() for part in line.partition(":"))
        word = word.lower()
        if not line or line.startswith("#"):
            return
        if not self.begun:
            self._begin(line)
        elif self.ended:
            raise InputError(say("A record holds one round; delete what follows its end."))
        elif not self.has_rules:
            self._rules(word, rest)
        elif word == "player" and not self.turns and len(self.players) < MOST_PLAYERS:
            check_names([*self.players, rest])
            self.players.append(rest)
        elif word == "table":
            self.table = self._within_the_box(parse_table(rest))
        elif line.lower() == "end":
            self.ended = True
        elif len(line) < _LONGEST_LINE and (turn := _TURN.fullmatch(line)):
            self._turn(turn)
        else:
            raise InputError(
                say(
                    "{text} is not a turn; write it like {example}.",
                    text=quoted(line),
                    example=quoted("3. Ann: plays r1 r2 r3"),
                )
            )

    def _begin(self, line: str) -> None:
        if not (first := re.fullmatch(r"rummyscan round (\S+)", line.lower())):
            raise InputError(_NO_RECORD)
        if first[1] != str(VERSION):
            raise InputError(
                say(
                    "This record has version {version}; correct that, or update rummyscan.",
                    version=quoted(first[1]),
                )
            )
        self.begun = True

    def _rules(self, word: str, rest: str) -> None:
        if word != "rules":
            example = quoted("rules: classic")
            raise InputError(say("The rules are missing; add {example}.", example=example))
        name, *changes = rest.lower().split(",")
        settings: dict[str, object] = {}
        for key, _, value in (change.partition("=") for change in changes):
            settings[key.strip()] = value
            with suppress(ValueError, RecursionError):
                settings[key.strip()] = json.loads(value)
        self.rules, self.has_rules = preset(name).changed(settings), True

    def _turn(self, turn: re.Match[str]) -> None:
        expected, names = len(self.turns) + 1, [name.casefold() for name in self.players]
        if int(turn["number"]) != expected or expected > MOST_EVENTS:
            raise InputError(
                say("Turn {number} should come here; restore it, or renumber.", number=expected)
            )
        if turn["name"].casefold() not in names:
            raise InputError(
                say("{name} is not among the players; correct it.", name=quoted(turn["name"]))
            )
        kind, before = _KINDS[turn["verb"].lower()], self.table
        old, _, new = turn["rows"].rpartition(">")
        table = self._changed(parse_table(old), parse_table(new))
        laid = in_order((table.tiles - before.tiles).elements() if kind == "played" else ())
        rack = None if turn["rack"] is None else parse_tiles(turn["rack"])
        self._within_the_box(Table([rack or ()]))
        if kind == "played":
            self._refuse_impossible(table, laid, rack)
            self.table = table
        elif kind != "mistake" and turn["rows"].strip():
            raise InputError(say("Only a play moves tiles; delete them, or correct the word."))
        seat = names.index(turn["name"].casefold())
        self.turns.append(Turn(seat, kind, before, table, laid, 0, bool(turn["unopened"]), rack))

    def _changed(self, old: Table, new: Table) -> Table:
        """New rows take the places of the old, so that the others do not move."""
        rows, coming = list(self.table), iter(new)
        for row in old:
            if row not in rows:
                raise InputError(
                    say("{row} is not on the table at this point; correct it.", row=written(row))
                )
            rows[rows.index(row)] = ()
        return self._within_the_box(
            Table(filter(None, [*(r or next(coming, ()) for r in rows), *coming]))
        )

    def _refuse_impossible(self, table: Table, laid: Row, rack: Row | None) -> None:
        """Only what no rules allow: the players may have changed theirs in mid-round."""
        for row in _less(table, self.table):
            if not is_set(row, self.rules):
                raise InputError(say("{row} is not a set; correct it.", row=written(row)))
        if lost := in_order((self.table.tiles - table.tiles).elements()):
            raise InputError(
                say("Tiles on the table must stay there. Put back {tiles}.", tiles=lost)
            )
        if not laid and not (self.rules.is_gin and self.table):  # a reveal may lay nothing
            raise InputError(say("This play lays no tile; add its tiles, or correct the word."))
        if rack is not None and (strange := without(laid, rack)):
            raise InputError(say("Your rack did not have {tiles}.", tiles=strange))

    def _within_the_box(self, table: Table) -> Table:
        if table.tiles.total() > _MOST_TILES:
            raise InputError(say("No box has so many tiles; correct this line."))
        # Only copies are counted, since the inks may have been changed in mid-round.
        box = self.rules.box
        self.rules.check_box(tile for tile in table.tiles.elements() if tile in box)
        return table
