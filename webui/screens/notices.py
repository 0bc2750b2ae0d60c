"""The last verdict, in words and in marks on the table. It names no tile that is on a rack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rummyscan.solver.game import explain
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.tiles import Row, Table, in_order
from rummyscan.solver.play.new_tiles import new_spots, spots_of
from rummyscan.solver.play.state import GameState, OpenVerdict
from rummyscan.solver.play.telling import praise, told
from rummyscan.solver.play.whose_tiles import mistake_still_lies
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.referee.following.remarks import one_fault
from rummyscan.solver.referee.round_state import Turn
from rummyscan.solver.referee.verdicts import Attempt, notes_on
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, together
from rummyscan.webui.screens import marks

_MOST_FAULTS = 2


@dataclass(frozen=True)
class Notice:
    """A verdict on a table, or a question about it.

    Its `kind` is legal, illegal, drew or late, or else that of the open verdict.
    """

    id: str  # tells it from the same thing said before, so that it is spoken again
    kind: str
    headline: Text
    table: Table
    faults: Sequence[Fault] = ()
    lines: Sequence[Text | str] = ()
    seat: int | None = None
    turn: int = 0  # the number of the turn that it is about
    closed: bool = False  # it ended that turn
    penalty: int = 0
    new: Sequence[tuple[int, int]] = ()  # where the tiles from the rack lie
    asking: UnsureTile | None = None

    @property
    def asks_who(self) -> bool:
        return self.kind in ("whose", "penalty")

    @property
    def new_tiles(self) -> Row:
        return tuple(self.table[row][index] for row, index in sorted(self.new))

    @property
    def words(self) -> Text:
        return together(self.headline, *(fault.text for fault in self.faults), *self.lines)

    def marks_on(self, shown: Table) -> marks.Marks:
        if shown != self.table:
            return marks.Marks()
        if self.kind in ("legal", "whose"):
            return marks.Marks(dict.fromkeys(self.new, "from-rack"))
        return marks.of_faults(self.faults)


def first_faults(faults: Sequence[Fault]) -> list[Fault]:
    """The few faults that a screen shows: one for each row, since it says what mends that row."""
    by_row: dict[object, Fault] = {}
    for fault in faults:
        by_row.setdefault(fault.tiles[0].row if fault.tiles else None, fault)
    return list(by_row.values())[:_MOST_FAULTS]


def last_attempt(game: GameState) -> Attempt | None:
    """What the notice on show is about."""
    verdict, turn = game.pending.verdict, game.round.state.turn_just_closed
    if verdict and not verdict.of_last_turn:
        return game.round.attempt(parse_table(verdict.table), verdict.seat)
    return Attempt(turn.before, turn.table, None, game.round.rules, turn.opening) if turn else None


def notice(game: GameState) -> Notice | None:
    """The open verdict, or else what was made of the turn that has just closed."""
    attempt, verdict, state = last_attempt(game), game.pending.verdict, game.round.state
    if not attempt or attempt.after is None:
        return None
    table, new = attempt.after, new_spots(attempt.table, attempt.after)
    if verdict:
        kind, headline, lines = _of_verdict(game, verdict, attempt)
        seat, penalty, moment = verdict.seat, 0, float(verdict.number)
        if kind == "whose" and not verdict.of_last_turn:
            new = spots_of(Counter(game.unclaimed_tiles), table, attempt.table)
    else:
        assert state.earlier
        turn, moment = state.turns[-1], state.log[len(state.earlier.log)].at
        kind, headline, lines = _of_turn(game, turn)
        seat, penalty = turn.seat, turn.penalty
    try:
        faults = attempt.faults() if kind in ("illegal", "remark") else []
    except InputError:  # the rules have changed under it
        faults = []
    if faults and (kind == "remark" or (game.referee_notes and not verdict)):  # it is the camera's
        faults = [one_fault(attempt.table, table, faults, attempt.rules)]
    notes = list(notes_on(attempt))[:1] if kind == "legal" else []
    return Notice(
        id=f"{game.round_id} {len(state.turns)} {kind} {seat} {moment}",
        kind=kind,
        headline=headline,
        table=table,
        faults=first_faults(faults),
        lines=[*lines, *notes, *([explain.penalty(penalty)] if penalty else [])],
        seat=seat,
        turn=len(state.turns) - (not verdict or verdict.of_last_turn),
        closed=not verdict,
        penalty=penalty,
        new=new,
        asking=verdict.asking[0] if verdict and verdict.asking else None,
    )


def _of_turn(game: GameState, turn: Turn) -> tuple[str, Text, list[Text]]:
    state, name = game.round.state, game.round.players[turn.seat]
    if state.rules.is_gin and turn.laid and not turn.before:
        lines = [say("The others now lay what they can.")]
        return "legal", say("{name} went down.", name=name), lines
    if turn.laid:
        has_one = state.is_sure_of(turn.seat) and state.seats[turn.seat].tiles == 1
        lines = [say("One tile left!")] if has_one and not state.rules.is_gin else []
        return "legal", praise(state, name), lines
    if turn.kind == "mistake":
        return "illegal", say("Not quite, {name}.", name=name), [say("The table goes back.")]
    return "late" if turn.kind == "late" else "drew", told(turn, name, state.rules), []


def _of_verdict(
    game: GameState, verdict: OpenVerdict, attempt: Attempt
) -> tuple[str, Text, list[Text]]:
    name = game.round.players[verdict.seat]
    match verdict.kind:
        case "unsure":
            return "unsure", say("I need to ask about a tile first."), []
        case "untouched":
            question = say("Nothing new is on the table. Did you draw, {name}?", name=name)
            return "untouched", question, []
        case "whose":
            lines = [say("If they are left from the wrong move, they must go back first.")]
            return "whose", say("Who laid these tiles?"), lines if mistake_still_lies(game) else []
        case "penalty":
            return "penalty", say("Who drew?"), []
        case "missing":
            gone = in_order((attempt.table.tiles - parse_table(verdict.table).tiles).elements())
            lines = [say("If the photo missed something, take it again.")]
            return "missing", say("I cannot see {tiles:the}.", tiles=gone), lines
        case "remark":
            return "remark", say("Look again, {name}.", name=name), []
        case "faults":
            return "illegal", say("Not quite, {name}.", name=name), []
