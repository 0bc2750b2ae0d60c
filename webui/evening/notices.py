"""The last verdict and the last turns, in words. None of them names a tile on a rack."""

from typing import Any

from rummyscan.solver.game import explain
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Row, Table, in_order
from rummyscan.solver.referee.following.remarks import one_fault
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.round_state import Turn
from rummyscan.solver.referee.verdicts import Attempt, notes_on
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count, worded
from rummyscan.webui.storage.deals import StoredRound
from rummyscan.webui.storage.scene import OpenVerdict


def numbered_players(count: int) -> list[str]:
    return [str(say("Player {number}", number=i + 1)) for i in range(count)]


def player_names(deal: StoredRound) -> list[str]:
    players = deal.round.players
    return list(players) if deal.game else numbered_players(len(players))


def told(turn: Turn, name: str, rules: Rules) -> Text:
    if rules.is_gin and turn.kind == "drew":
        return say("{name} discarded.", name=name)
    if turn.laid:
        return say_count(
            "{name} laid {count} tile.", "{name} laid {count} tiles.", len(turn.laid), name=name
        )
    return {
        "drew": say("{name} drew a tile.", name=name),
        "mistake": say("{name} made a wrong move.", name=name),
        "late": say("{name} ran out of time.", name=name),
    }.get(turn.kind, say("{name} passed.", name=name))


def last_attempt(deal: StoredRound) -> Attempt | None:
    """What the notice on show is about."""
    round_, said = deal.round, deal.scene.said
    if said and said.seat is None:
        return Attempt(parse_table(said.table), None, None, round_.rules)
    if said:
        return round_.attempt(parse_table(said.table), said.seat)
    if turn := _last_turn(round_):
        return Attempt(turn.before, turn.table, None, round_.rules, turn.opening)
    return None


def _last_turn(round_: Round) -> Turn | None:
    """Unless something has been corrected since, which would put it out of date."""
    now = round_.state
    return now.turns[-1] if now.earlier and len(now.earlier.turns) < len(now.turns) else None


def notice(deal: StoredRound) -> dict[str, Any] | None:
    attempt, said, turn = last_attempt(deal), deal.scene.said, _last_turn(deal.round)
    if not attempt:
        return None
    names = player_names(deal)
    if said:
        name = "" if said.seat is None else names[said.seat]
        kind, headline, lines = _of_verdict(said, name, attempt)
        seat, penalty, number = said.seat, 0, said.number
    else:
        assert turn
        kind, headline, lines = _of_turn(turn, names[turn.seat], deal.round.rules)
        seat, penalty, number = turn.seat, turn.penalty, 0
    table = attempt.table if attempt.after is None else attempt.after
    try:
        faults = attempt.faults() if kind in ("illegal", "remark") else []
    except InputError:  # the rules have changed under it
        faults = []
    if faults and (kind == "remark" or (deal.scene.notes and not said)):  # the referee says one
        faults = [one_fault(attempt.table, table, faults, attempt.rules)]
    notes = list(notes_on(attempt)) if kind in ("legal", "illegal", "sound") else []
    return {
        "id": f"{deal.revision}-{number}",
        "kind": kind,
        "seat": seat,
        "headline": str(headline),
        "faults": [f.to_json() | {"marks": [m.to_json() for m in f.marks]} for f in faults],
        "lines": worded([*lines, *notes, *([explain.penalty(penalty)] if penalty else [])]),
        "penalty": penalty,
        "closed": not said,
        "table": str(table),
        "new": new_spots(attempt.table, table) if seat is not None else [],
        "asking": [[each.row, each.index] for each in said.asking] if said else [],
    }


def _of_turn(turn: Turn, name: str, rules: Rules) -> tuple[str, Text, list[Text]]:
    if rules.is_gin and turn.laid and not turn.before:
        return (
            "legal",
            say("{name} went down.", name=name),
            [say("The others now lay what they can.")],
        )
    if turn.laid:
        return "legal", say("Well played, {name}!", name=name), []
    if turn.kind == "mistake":
        return "illegal", say("Not quite, {name}.", name=name), [say("The table goes back.")]
    return "late" if turn.kind == "late" else "drew", told(turn, name, rules), []


def _of_verdict(said: OpenVerdict, name: str, attempt: Attempt) -> tuple[str, Text, list[Text]]:
    match said.kind:
        case "unsure":
            return "unsure", say("I need to ask about a tile first."), []
        case "untouched":
            return (
                "untouched",
                say("Nothing new is on the table. Did you draw, {name}?", name=name),
                [],
            )
        case "sound":
            joined = say("Turns are checked from this table on, and everyone counts as opened.")
            return "sound", say("Every row is a set."), [] if attempt.rules.is_gin else [joined]
        case "retry":
            lines = [say("If they are, and the move was wrong, they must go back first.")]
            return "retry", say("Are these still {name}'s tiles?", name=name), lines
        case "missing":
            gone = in_order((attempt.table.tiles - parse_table(said.table).tiles).elements())
            lines = [say("If the photo missed something, take it again.")]
            return "missing", say("I cannot see {tiles:the}.", tiles=gone), lines
        case "crowded":
            lines = [say("Say whose they were, or tap {name} to correct the count.", name=name)]
            return "crowded", say("That is more tiles than {name} held.", name=name), lines
        case "remark":
            return "remark", say("Look again, {name}.", name=name), []
        case "faults":
            return (
                "illegal",
                say("Not quite, {name}.", name=name) if name else say("Not quite."),
                [],
            )


def new_spots(before: Table, table: Table) -> list[tuple[int, int]]:
    """Where the tiles from the rack lie. Of two twins, the one in the newer row is taken."""
    laid, spots = table.tiles - before.tiles, []
    for i, row in sorted(enumerate(table), key=lambda each: _overlap(each[1], before)):
        for k, tile in enumerate(row):
            if laid[tile] > 0:
                laid[tile] -= 1
                spots.append((i, k))
    return spots


def _overlap(row: Row, before: Table) -> float:
    return max((len(set(row) & set(old)) for old in before), default=0) / len(row)
