"""Hints, one rung at a time, and the wait for a rack to give them from."""

from dataclasses import dataclass

from rummyscan.solver.advice.hints import Hint
from rummyscan.solver.advice.turn import Advice
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Row, Table
from rummyscan.solver.play import positions, racks
from rummyscan.solver.search.plays import Position
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import boards
from rummyscan.webui.live.camera import live_camera
from rummyscan.webui.screens import marks
from rummyscan.webui.screens.advice import Question, answer
from rummyscan.webui.tab import HintWish
from rummyscan.webui.visit import Visit


@dataclass(frozen=True)
class Hinting:
    """A hint on show; or, with no `advice`, the wait for a rack or why none could be given."""

    id: str
    rung: int = 0
    advice: Advice | None = None
    problem: Text | None = None
    is_unsure: bool = False  # a tile of the rack may be misread

    @property
    def hint(self) -> Hint | None:
        return self.advice.ladder[: self.rung + 1][-1] if self.advice else None

    @property
    def has_more(self) -> bool:
        return self.advice is not None and self.rung + 1 < len(self.advice.ladder)

    def marks_on(self, shown: Table) -> marks.Marks:
        if not (self.advice and self.hint):
            return marks.Marks()
        return marks.glowing_sets((self.advice.position.table[i] for i in self.hint.rows), shown)


def moment(visit: Visit) -> str:
    """What a hint is about. In a game that is one turn, and it gives way to a verdict."""
    verdict = visit.state.pending.verdict
    if visit.in_game:
        return f"{visit.page} {visit.turn} {verdict and verdict.number}"
    return f"{visit.page} {visit.sample} {visit.rules.name}"


def wish_in(visit: Visit) -> HintWish | None:
    wish = visit.tab.hint
    return wish if wish and wish.about == moment(visit) else None


def kept_rack(visit: Visit) -> Row | None:
    """The rack of the player on turn, if this device gave it."""
    current = visit.state.round.state.current
    return racks.own_rack(visit.state, current, visit.sender.device) if visit.in_game else None


def at_the_table(visit: Visit) -> Hinting | None:
    """The hint of the shared screen, whose rack is used and forgotten, and never drawn."""
    if not (wish := wish_in(visit)):
        return None
    search = live_camera().rack_search
    search = search if search and search.key == wish.key else None
    shown = wish.rack.tiles if wish.rack else search and search.rack
    if (rack := shown or kept_rack(visit)) is None:
        if search and not search.is_over:
            return Hinting(wish.key)
        return Hinting(wish.key, problem=say("I could not see your rack. Press the bulb again."))
    is_unsure = bool(wish.rack.unsure if wish.rack else search and search.is_unsure)
    try:
        advice = answer(_question(visit, rack, is_kept=not shown))
    except InputError as error:
        return Hinting(wish.key, problem=error.text)
    return Hinting(wish.key, wish.rung, advice, is_unsure=is_unsure)


def _question(visit: Visit, rack: Row, *, is_kept: bool) -> Question:
    game = visit.state
    if not visit.in_game:
        return Question(Position(boards.board(visit, "table").table, rack, visit.rules))
    position = positions.position_for_a_hint(game, game.round.state.current, rack, is_kept=is_kept)
    return Question(position, parse_tile(game.discard) if game.discard else None)
