"""Taps on the review: opening a record, and moving a puzzle's tiles."""

from rummyscan.solver.referee.doubts import Count
from rummyscan.solver.referee.record import read_record
from rummyscan.webui.screens.review import ReviewScreen
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class OpenRecord(Tap, tag="record"):
    """Review the upload. It stays in the tab, through a reload."""

    def carry_out(self, visit: Visit) -> None:
        tab = visit.tab
        tab.record = str(read_record(visit.upload))
        tab.reviewed_turn, tab.puzzle, tab.solved = 0, None, []
        visit.go("/review?file=1")


class GoToTurn(Tap, tag="review-turn"):
    """Show one turn of the record."""

    turn: Count

    def carry_out(self, visit: Visit) -> None:
        visit.tab.reviewed_turn = self.turn


class HoldTile(Tap, tag="hold"):
    """Pick a tile of the puzzle up, or put it down again."""

    tile: Count

    def carry_out(self, visit: Visit) -> None:
        if puzzle := visit.tab.puzzle:
            others = [each for each in puzzle.held if each != self.tile]
            puzzle.held = others if self.tile in puzzle.held else [*others, self.tile]


class LayHeld(Tap, tag="lay-held"):
    """Put the held tiles at one end of a row, in a new row, or with no row back on the rack."""

    row: Count | None = None
    at_start: bool = False

    def carry_out(self, visit: Visit) -> None:
        if not (shown := ReviewScreen(visit).puzzle) or not (held := shown.begun.held):
            return
        rows = [[tile for tile in row if tile not in held] for row in [*shown.rows, []]]
        for row in [] if self.row is None else rows[self.row : self.row + 1]:
            row[:] = [*held, *row] if self.at_start else [*row, *held]
        shown.begun.tries.append(list(filter(None, rows)))
        shown.begun.held = []
        if (moved := ReviewScreen(visit).puzzle) and moved.is_solved:
            visit.tab.solved.append(shown.begun.turn)
