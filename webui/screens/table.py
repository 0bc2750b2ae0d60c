"""The table's screen: whose turn it is, and the one thing that is being said or asked."""

from functools import cached_property
from typing import Literal

from rummyscan.solver.text.words import Text, say
from rummyscan.webui import boards
from rummyscan.webui.screens.hints import Hinting, at_the_table
from rummyscan.webui.screens.marks import Marks
from rummyscan.webui.screens.round import Call, RoundView
from rummyscan.webui.screens.tally import TallyView
from rummyscan.webui.tab import Board

Showing = Literal[
    "tally",
    "question",
    "camera",  # it is being set up
    "hint",
    "verdict",
    "roll-call",  # a player is asked to hold a hand in
    "remark",  # one that names nobody
    "late",
    "start",
    "turn",
]


class TableScreen(RoundView):
    """The screen that everyone looks at. It is in one state at a time: `showing`."""

    template = "table.html"

    @cached_property
    def board(self) -> Board:
        return boards.board(self.visit, "table")

    @cached_property
    def hinting(self) -> Hinting | None:
        return at_the_table(self.visit)

    @cached_property
    def tally(self) -> TallyView:
        return TallyView.of_the_round(self)

    @property
    def is_hands_free(self) -> bool:
        return self.game.mode == "hands-free" and self.game.watched

    @cached_property
    def showing(self) -> Showing:
        camera, notice, game = self.visit.camera, self.notice, self.game
        awaits_camera = game.mode == "hands-free" and not self.state.can_undo and not self.has_begun
        if self.state.over:
            return "tally"
        if self.question:
            return "question"
        if not game.watched and (awaits_camera or self.visit.tab.asking_for == "camera"):
            return "camera"
        if self.hinting:
            return "hint"
        if notice and (not notice.closed or (notice.kind == "illegal" and self._notice_holds)):
            return "verdict"
        if camera and camera.calling is not None and camera.calls_the_roll:
            return "roll-call"
        if camera and camera.remark:
            return "remark"
        if self.is_late and not game.watched:
            return "late"
        if notice and self._notice_holds:
            return "verdict"
        return "turn" if self.has_begun else "start"

    @property
    def _notice_holds(self) -> bool:
        """A closed turn's verdict gives way once the next player's tiles are seen."""
        notice = self.notice
        return notice is not None and not (self.board.table.tiles - notice.table.tiles)

    @property
    def heading(self) -> Text:
        if self.showing == "tally":
            return say("The round is over")
        if self.showing == "camera":
            return say("Point a camera at the table")
        if self.showing == "roll-call":
            return say("Who sits where?")
        if self.showing == "start":
            return say("{name} starts", name=self.current.name)
        return self.question or say("{name}'s turn", name=self.current.name)

    @property
    def marks(self) -> Marks:
        if self.showing == "hint" and self.hinting:
            return self.hinting.marks_on(self.board.table)
        is_on_show = self.notice and self.showing in ("verdict", "question")
        return self.notice.marks_on(self.board.table) if self.notice and is_on_show else Marks()

    @property
    def spoken(self) -> list[Call]:
        camera = self.visit.camera
        if self.showing == "camera":
            return []
        calls = [] if self.showing == "roll-call" else self.calls()
        if camera and camera.calling is not None and not self.question:
            name = self.players[camera.calling].name
            words = say("{name}, hold your hand over the table.", name=name)
            words = words if camera.calls_the_roll else say("First hold your hand over the table.")
            calls.append(Call(f"hand {camera.calling}", words))
        if camera and camera.remark:
            calls.append(Call(str(camera.remark), camera.remark))
        if self.has_lost_its_camera:
            calls.append(Call("gone", say("The camera is gone.")))
        return calls

    @property
    def has_lost_its_camera(self) -> bool:
        is_wanted = self.game.mode == "hands-free" and not self.state.over
        return is_wanted and self.visit.camera is not None and not self.game.watched
