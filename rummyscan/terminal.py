"""Answers for people: coloured tiles in a terminal, and the notation anywhere else."""

import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text as Styled

from rummyscan.solver.advice.turn import Advice, headline
from rummyscan.solver.game.palette import COLOURS, FACE
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Table, Tile
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.verdicts import Verdict
from rummyscan.solver.search.plays import Play
from rummyscan.solver.search.stages import Plan, staged
from rummyscan.solver.search.steps import Piece
from rummyscan.solver.text.words import Text, say
from rummyscan.vision.profile import Profile

if TYPE_CHECKING:
    from rummyscan.vision.result import Scan


class Terminal:
    """Prints lines, tiles and whole answers to standard output."""

    def __init__(self, profile: Profile | None = None) -> None:
        # A terminal gets lines broken between words; a pipe gets them whole.
        whole = not sys.stdout.isatty()
        self._console = Console(soft_wrap=whole, highlight=False, markup=False, emoji=False)
        learnt = profile.inks if profile else {}
        self._colours = COLOURS | {letter: ink.colour for letter, ink in learnt.items()}

    def line(self, *parts: object, style: str = "") -> None:
        styled = (part if isinstance(part, Styled) else Styled(str(part), style) for part in parts)
        self._console.print(Styled(" ").join(styled))

    def lines(self, lines: Iterable[object]) -> None:
        for line in lines:
            self.line(line)

    def tile(self, tile: Tile, mark: str = "") -> Styled:
        padding = " " if self._console.color_system else ""
        face = "#ffe27a" if mark else FACE
        return Styled(
            f"{padding}{tile}{mark}{padding}", f"bold {self._colours[tile.ink]} on {face}"
        )

    def table(self, table: Table) -> None:
        for row in table:
            self.line(" ", *map(self.tile, row))

    def plan(self, plan: Plan) -> None:
        """Print the idea over the sets it means, then each stage over the set it finishes."""
        if plan.idea:
            self.line(plan.idea)
            for number in plan.about:
                self.line("    ", *map(self.tile, plan.before[number]))
        for number, stage in enumerate(plan.stages, 1):
            self.line(f"  {number}. {stage.text}")
            if isinstance(stage.target, int):
                self.line("    ", *self._marked(stage.pieces))

    def _marked(self, pieces: Iterable[Piece]) -> list[Styled]:
        return [self.tile(piece.tile, "" if piece.origin else "*") for piece in pieces]

    def scan(self, scan: "Scan") -> None:
        labels = {"table": say("Table"), "rack": say("Rack"), "loose": say("Lying apart")}
        for place in ("table", "rack", "loose"):
            rows = scan.rows_at(place)
            self.lines([f"{labels[place]}:"] if rows else [])
            for row in rows:
                self.line(" ", *(self.tile(seen.tile, "?" * seen.unsure) for seen in row))
        if not scan.rows:
            self.line(say("No tiles were found."))
        if any(seen.unsure for seen in scan.tiles):
            self.line(say("Check the tiles marked with a question mark."))
        self.lines(tip.text for tip in scan.advice)

    def doubts(self, doubts: Sequence[Doubt]) -> None:
        """Print each row that holds unsure tiles, and the question about each."""
        for (photo, _, _, row), some in groupby(
            doubts, lambda d: (d.photo, d.part, d.spot.row, d.row)
        ):
            asked = {doubt.spot.position: doubt.question for doubt in some}
            self.line(say("Unsure, in {path}:", path=photo), style="yellow")
            self.line(" ", *(self.tile(tile, "?" * (i in asked)) for i, tile in enumerate(row)))
            self.lines(f"  {question}" for question in asked.values())

    def advice(self, advice: Advice) -> None:
        # In gin the notes say what to take, which comes before the play.
        self.lines(advice.notes if advice.gin else ())
        if advice.play.placed or not (advice.gin or advice.holds_back):
            self._play(advice.play)
        self.lines(() if advice.gin else advice.notes)

    def _play(self, play: Play) -> None:
        self.line(
            f"{headline(play)}{':' if play.placed else '.'}",
            *map(self.tile, play.placed),
            style="bold",
        )
        if not play.placed:
            return
        self.plan(play.plan)
        self.line(say("The table afterwards, with * on your tiles:"))
        for row in filter(None, play.steps[-1].rows):
            self.line(" ", *self._marked(row))

    def verdict(self, verdict: Verdict, table: Table, legal: Text, rules: Rules) -> None:
        heading, style = {
            "legal": (legal, "bold green"),
            "illegal": (say("Not quite."), "bold red"),
            "unsure": (say("I need to ask about a tile first."), "bold yellow"),
        }[verdict.verdict]
        self.line(heading, style=style)
        for fault in verdict.faults:
            for number in sorted({spot.row for spot in fault.tiles if spot.row is not None}):
                at = {spot.position for spot in fault.tiles if spot.row == number}
                self.line(
                    " ", *(self.tile(t, "!" * (i in at)) for i, t in enumerate(table[number]))
                )
            self.line(" ", fault.text)
        if verdict.fix:
            self.line(say("The smallest fix:"))
            self.plan(staged(table, verdict.fix, rules))
        if verdict.questions:
            self.doubts(verdict.questions)
            self.line(say("Type the tiles as they lie, or take a clearer photo."))
        else:
            self.lines(verdict.notes)
