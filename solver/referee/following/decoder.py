"""Work out the likeliest legal histories of a round, from what the camera has observed."""

from collections.abc import Sequence
from dataclasses import replace

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.sets import is_set
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.referee.following import rates
from rummyscan.solver.referee.following.beliefs import Beliefs
from rummyscan.solver.referee.following.explanations import explained
from rummyscan.solver.referee.following.history import History
from rummyscan.solver.referee.following.judging import rows
from rummyscan.solver.referee.following.observations import Lapse, Observation, TableChanged
from rummyscan.solver.referee.following.prefixes import common_length


class Decoder:
    """Turns observations into beliefs, from a history that is certain.

    With `may_join`, a table that is there from the start is taken as given, and as nobody's play.
    """

    def __init__(self, start: History, *, may_join: bool) -> None:
        self._start, self._may_join = start, may_join
        self._decoded: list[tuple[Observation, Beliefs]] = []
        self._hours: list[float | None] = []

    def decode(self, observations: Sequence[Observation], hours: Sequence[float | None]) -> Beliefs:
        """Only what differs from the last call is worked through again."""
        known = self._decoded if self._hours == list(hours) else []
        same = common_length([old for old, _ in known], observations)
        self._decoded, self._hours = known[:same], list(hours)
        beliefs = self._decoded[-1][1] if same else Beliefs((self._start,))
        for observation in observations[same:]:
            beliefs = self._after(beliefs, observation)
            self._decoded.append((observation, beliefs))
        return beliefs

    def _after(self, before: Beliefs, new: Observation) -> Beliefs:
        if isinstance(new, Lapse):
            lap = rates.odds_of(len(self._hours), new.seconds)
            histories = tuple(history.with_a_lap(lap) for history in before.histories)
            return replace(before, histories=histories, blind_for=before.blind_for + new.seconds)
        if isinstance(new, TableChanged):
            if _is_nothing_new(before, new):
                return replace(before, seen=new)
            if self._may_join and (not before.seen or _was_cleared(before, new)):
                return Beliefs((_joined(self._start, new),), new, new.at)
        return before.followed_by(new, explained(before, new, self._hours))


def _is_nothing_new(before: Beliefs, new: TableChanged) -> bool:
    """Whether it is the same table, slid along or read otherwise within its doubts."""
    if not (old := before.seen):
        return False
    if rows(parse_table(old.table)) == rows(parse_table(new.table)):
        return True
    return rows(before.best.judge(old, None).table) == rows(before.best.judge(new, None).table)


def _was_cleared(before: Beliefs, new: TableChanged) -> bool:
    """The table that was joined was only the last round's, waiting to be mixed."""
    state = before.best.state
    return bool(state.table and not new.table and not any(turn.laid for turn in state.turns))


def _joined(start: History, seen: TableChanged) -> History:
    """The sets that lie there are the table. Other rows are ignored for as long as they lie."""
    if (whole := start.judge(seen, None)).kind == "legal":
        return start.taking_up(whole.table, seen.at)
    table = parse_table(seen.table)
    sets = Table(row for row in table if is_set(row, start.state.rules))
    if start.judge(TableChanged(seen.at, str(sets)), None).kind == "legal":
        start = start.taking_up(sets, seen.at)
    return start if whole.kind == "untouched" else start.leaving(table)
