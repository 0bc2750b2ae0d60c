"""The list of a round's turns, open for editing. All the edits become one `Repaired` event."""

from collections import Counter
from dataclasses import dataclass

from msgspec import structs

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Row, Table, in_order, without
from rummyscan.solver.play.new_tiles import table_before, table_with
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

MOST_EDITABLE = 100  # entries, counted from the last


@dataclass(eq=False)
class Line:
    """One turn of the list, or a correction that was made between two."""

    position: int  # that of its entry in the round's log, which may hold several lines
    event: ev.Undoable
    before: Table
    turn: int | None = None  # its number, if it is a turn
    laid: Row = ()

    @property
    def seat(self) -> int | None:
        return self.event.seat if isinstance(self.event, ev.Closing) else None

    @property
    def is_assumed(self) -> bool:
        return isinstance(self.event, ev.Drew | ev.RanOutOfTime) and self.event.assumed


class TurnList:
    """The last entries of a round as `lines`, with a line for each turn that was skipped too."""

    def __init__(self, round_: Round) -> None:
        self._round = round_
        self.lines: list[Line] = []
        state = round_.state
        for _ in range(MOST_EDITABLE):
            if not (earlier := state.earlier):
                break
            position, first = len(earlier.log), len(earlier.turns)
            event, turns = round_.state.log[position], state.turns[first:]
            assert isinstance(event, ev.Undoable)
            lines = [
                Line(position, ev.Drew(turn.seat, at=event.at), turn.before, number, turn.laid)
                for number, turn in enumerate(turns, first)
            ] or [Line(position, event, earlier.table)]
            lines[-1].event = event
            self.lines[:0], state = lines, earlier
        self._unedited = self._entries()

    def _entries(self) -> dict[int, tuple[ev.Undoable, ...]]:
        entries: dict[int, tuple[ev.Undoable, ...]] = {}
        for line in self.lines:
            entries[line.position] = (*entries.get(line.position, ()), line.event)
        return entries

    def replayed(self, now: float) -> Round:
        """The round as the edited list has it."""
        entries = dict.fromkeys(self._unedited, ()) | self._entries()
        changes = {at: new for at, new in entries.items() if new != self._unedited.get(at)}
        return self._round.push(ev.Repaired(changes, at=now)) if changes else self._round

    def line_of(self, turn: int) -> Line:
        for line in self.lines:
            if line.turn == turn:
                return line
        raise InputError(say("That turn is too long ago to change; correct the counts instead."))

    def append(self, event: ev.Undoable, laid: Row = ()) -> Line:
        state = self._round.state
        self.lines.append(Line(len(state.log), event, state.table, laid=laid))
        return self.lines[-1]

    def insert(self, index: int, events: list[ev.Undoable]) -> list[Line]:
        """Put entries before the line that has this index, or at the end."""
        state = self._round.state
        following = self.lines[index] if index < len(self.lines) else None
        position = following.position if following else len(state.log)
        before = following.before if following else state.table
        self.lines[index:index] = new = [Line(position, event, before) for event in events]
        return new

    def confirm_assumed_turns(self) -> None:
        """The players have said whose the new tiles were, so no other turn can have held any."""
        for line in self.lines:
            if line.is_assumed:
                line.event = structs.replace(line.event, assumed=False)

    def turns_before(self, source: Line, seat: int) -> list[Line]:
        """That seat's turns before a line, the nearest first."""
        earlier = self.lines[: self.lines.index(source)]
        return [line for line in reversed(earlier) if line.seat == seat]

    def turn_after(self, source: Line, seat: int, now: float) -> Line:
        """That seat's next turn after a line. If it has yet to come, those before it have drawn."""
        later = [line for line in self.lines[self.lines.index(source) :] if line.seat is not None]
        if own := next((line for line in later[1:] if line.seat == seat), None):
            return own
        last, players = later[-1].seat or 0, len(self._round.players)
        seats = [(last + step + 1) % players for step in range((seat - last) % players)]
        # Counts and the like that were given since are of the tiles as they are now.
        index = self.lines.index(later[-1]) + 1
        return self.insert(index, [ev.Drew(each, at=now) for each in seats])[-1]

    def swap(self, one: Line, other: Line) -> None:
        """Let two turns in which nothing was laid change players."""
        if other.laid:
            raise self._no_play(other)
        one.event, other.event = (
            structs.replace(other.event, seat=one.seat),
            structs.replace(one.event, seat=other.seat),
        )

    def move_tiles(self, tiles: Row, source: Line, target: Line) -> None:
        """Give a play's tiles to another turn, and work out each table that lay between the two."""
        assert isinstance(source.event, ev.Played) and target.seat is not None
        first, last = sorted(map(self.lines.index, (source, target)))
        span = self.lines[first : last + 1]
        if any(isinstance(line.event, ev.Corrected) and line.event.table for line in span):
            raise InputError(
                say("That turn is too long ago to change; correct the counts instead.")
            )
        final = [line.event.table for line in span if isinstance(line.event, ev.Played)][-1]
        source.laid, target.laid = without(source.laid, tiles), in_order((*target.laid, *tiles))
        if not source.laid:
            source.event = ev.Drew(source.event.seat, at=source.event.at)
            if source is self.lines[-1]:  # its player has yet to take that turn
                self.lines.pop()
        plays, table = [line for line in span if line.laid], span[0].before
        for line in plays:
            assert line.seat is not None
            is_last = line is plays[-1]
            table = parse_table(final) if is_last else self._table_after(line, table, final)
            # The very last turn is judged again. Those before it stand, if they left only sets.
            if line is not self.lines[-1] and table_faults(table, self._round.rules):
                raise self._no_play(line)
            line.event = ev.Played(line.seat, str(table), at=line.event.at)

    def _table_after(self, line: Line, before: Table, final: str) -> Table:
        """The table that a play left, which nobody may have seen."""
        rules, wanted = self._round.rules, before.tiles + Counter(line.laid)
        known = [parse_table(line.event.table)] if isinstance(line.event, ev.Played) else []
        for table in [*known, table_before(parse_table(final), wanted, before)]:
            if table.tiles == wanted and not table_faults(table, rules):
                return table
        if (arranged := table_with(before, line.laid, rules)) is None:
            raise self._no_play(line)
        return arranged

    def _no_play(self, line: Line) -> InputError:
        name = self._round.players[line.seat or 0]
        return InputError(say("That leaves {name} with no legal play; choose again.", name=name))
