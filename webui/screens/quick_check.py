"""The verdict on a table, with no game. It names nobody, and costs nothing."""

from rummyscan.solver.referee.doubts import UnsureTile, doubts_in
from rummyscan.solver.referee.verdicts import Attempt, judge
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import boards
from rummyscan.webui.screens.hints import at_the_table
from rummyscan.webui.screens.marks import Marks
from rummyscan.webui.screens.notices import Notice, first_faults
from rummyscan.webui.visit import Visit, digest

_HEADLINES = {
    "legal": say("Every row is a set."),
    "illegal": say("Not quite."),
    "unsure": say("I need to ask about a tile first."),
}


class QuickCheck:
    """A table that is this tab's own, and what is wrong with it."""

    template = "quick_check.html"

    def __init__(self, visit: Visit) -> None:
        self.visit, self.board = visit, boards.board(visit, "table")
        self.hinting = at_the_table(visit)
        self.notice: Notice | None = None
        self.problem: Text | None = None
        try:
            self.notice = self._verdict() if self.board.rows else None
        except InputError as error:
            self.problem = error.text

    def _verdict(self) -> Notice:
        table, unsure = self.board.table, self.board.unsure
        attempt = Attempt(table, None, None, self.visit.rules)
        verdict = judge(attempt, doubts_in(table, unsure, "table"), mend=False)
        return Notice(
            id=digest(table, unsure),
            kind=verdict.verdict,
            headline=_HEADLINES[verdict.verdict],
            table=table,
            faults=first_faults(verdict.faults),
            lines=() if verdict.questions else verdict.notes[:1],
            asking=UnsureTile.of(verdict.questions[0]) if verdict.questions else None,
        )

    @property
    def marks(self) -> Marks:
        shown = self.hinting or self.notice
        return shown.marks_on(self.board.table) if shown else Marks()
