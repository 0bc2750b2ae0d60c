"""The last verdict, in words and in marks on the table. It names no tile that is on a rack."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rummyscan.solver.game import explain
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import in_order
from rummyscan.solver.play.new_tiles import new_spots, spots_of
from rummyscan.solver.play.state import GameState, OpenVerdict
from rummyscan.solver.play.telling import told
from rummyscan.solver.play.whose_tiles import mistake_still_lies
from rummyscan.solver.referee.faults import Fault
from rummyscan.solver.referee.following.remarks import one_fault
from rummyscan.solver.referee.round_state import Turn
from rummyscan.solver.referee.verdicts import Attempt, notes_on
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, worded


def last_attempt(game: GameState) -> Attempt | None:
    """What the notice on show is about."""
    verdict, turn = game.pending.verdict, game.round.state.turn_just_closed
    if verdict and not verdict.of_last_turn:
        return game.round.attempt(parse_table(verdict.table), verdict.seat)
    return Attempt(turn.before, turn.table, None, game.round.rules, turn.opening) if turn else None


def drawn_faults(faults: Sequence[Fault]) -> list[dict[str, Any]]:
    """Faults, with the marks that show them to a child who cannot read."""
    return [fault.to_json() | {"marks": [m.to_json() for m in fault.marks]} for fault in faults]


def notice(game: GameState) -> dict[str, Any] | None:
    """The open verdict, or else what was made of the turn that has just closed."""
    attempt, verdict, state = last_attempt(game), game.pending.verdict, game.round.state
    if not attempt or attempt.after is None:
        return None
    table, new = attempt.after, new_spots(attempt.table, attempt.after)
    if verdict:
        kind, headline, lines = _of_verdict(game, verdict, attempt)
        seat, penalty, number = verdict.seat, 0, verdict.number
        if kind == "whose" and not verdict.of_last_turn:
            new = spots_of(Counter(game.unclaimed_tiles), table, attempt.table)
    else:
        turn = state.turns[-1]
        kind, headline, lines = _of_turn(turn, game.round.players[turn.seat], state.rules)
        seat, penalty, number = turn.seat, turn.penalty, 0
    try:
        faults = attempt.faults() if kind in ("illegal", "remark") else []
    except InputError:  # the rules have changed under it
        faults = []
    is_the_cameras = kind == "remark" or (game.referee_notes and not verdict)
    if faults and is_the_cameras:
        faults = [one_fault(attempt.table, table, faults, attempt.rules)]
    notes = list(notes_on(attempt)) if kind in ("legal", "illegal") else []
    return {
        "id": f"{game.revision}-{number}",
        "kind": kind,
        "seat": seat,
        "turn": len(state.turns) - (not verdict or verdict.of_last_turn),
        "headline": str(headline),
        "faults": drawn_faults(faults),
        "lines": worded([*lines, *notes, *([explain.penalty(penalty)] if penalty else [])]),
        "penalty": penalty,
        "closed": not verdict,
        "table": str(table),
        "new": new,
    }


def _of_turn(turn: Turn, name: str, rules: Rules) -> tuple[str, Text, list[Text]]:
    if rules.is_gin and turn.laid and not turn.before:
        lines = [say("The others now lay what they can.")]
        return "legal", say("{name} went down.", name=name), lines
    if turn.laid:
        return "legal", say("Well played, {name}!", name=name), []
    if turn.kind == "mistake":
        return "illegal", say("Not quite, {name}.", name=name), [say("The table goes back.")]
    return "late" if turn.kind == "late" else "drew", told(turn, name, rules), []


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
