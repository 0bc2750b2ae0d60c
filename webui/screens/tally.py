"""A score sheet as a screen shows it: the winner, and a line for each player."""

from dataclasses import dataclass
from typing import NamedTuple

from rummyscan.solver.play import dealing
from rummyscan.solver.referee.tally import Leftover
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.webui import boards, sheets
from rummyscan.webui.screens.round import RoundView
from rummyscan.webui.tab import Board
from rummyscan.webui.visit import Visit


class Line(NamedTuple):
    """One player's line. It has no `rack` where none counts."""

    seat: int
    name: str
    rack: Leftover | None
    board_name: str
    board: Board
    summary: Text | None
    points: int | None


@dataclass
class TallyView:
    """A sheet. `round` is there only for the sheet of the round in play."""

    visit: Visit
    sheet: sheets.Sheet
    round: RoundView | None = None

    def __post_init__(self) -> None:
        self.tally, game = self.sheet.tally, self.round and self.round.game.game
        self.score, self.problem = self.sheet.result
        self.has_ended = not self.round or self.round.state.over
        self.is_saved = bool(game and game.line_of_round(self.sheet.number))
        # A new target, or an adjustment, can end the game before the next sheet is begun.
        self.champions = game.winners if game and (self.is_saved or not self.has_ended) else []
        if game and self.score and not self.is_saved and self.has_ended:
            self.problem = game.why_full

    @classmethod
    def of_the_round(cls, round_: RoundView) -> "TallyView":
        return cls(round_.visit, sheets.sheet_of(round_.visit, round_.game.round_id or 0), round_)

    @property
    def winners(self) -> list[str]:
        tally = self.tally
        if self.champions:
            return self.champions
        if self.score and self.has_ended:
            return list(self.score.winners)
        return [] if tally.out is None or tally.rules.is_gin else [tally.players[tally.out]]

    @property
    def headline(self) -> Text:
        names, tally = self.winners, self.tally
        if self.champions:
            return say_count(
                "{names} wins the game!", "{names} win the game!", len(names), names=names
            )
        if names:
            return say_count(
                "{names} wins the round!", "{names} win the round!", len(names), names=names
            )
        if tally.out is not None:
            return say("{name} went down.", name=tally.players[tally.out])
        return say("The pool ran out.") if tally.rules.is_gin else say("Nobody went out.")

    @property
    def next_starter(self) -> str | None:
        state = self.visit.state
        return dealing.next_starter(state, state.game) if state.game else None

    @property
    def lines(self) -> list[Line]:
        """This device's own line comes first."""
        own = self.visit.sender.seat if self.round and not self.visit.on_laptop else None
        seats = sorted(range(len(self.tally.players)), key=lambda seat: seat != own)
        return [self._line(seat) for seat in seats]

    def _line(self, seat: int) -> Line:
        name, board_name = self.tally.players[seat], f"left {self.sheet.number} {seat}"
        rack = self.tally.racks[seat] if seat in self.tally.counted else None
        board = boards.with_own_photo(self.visit, board_name, self.sheet.board(seat))
        points = self.score.scores[name] if self.score and self.has_ended else None
        return Line(
            seat, name, rack, board_name, board, self._summary(rack) if rack else None, points
        )

    def _summary(self, rack: Leftover) -> Text | None:
        if rack.tiles is not None:
            return say_count(
                "{count} tile, worth {value}",
                "{count} tiles, worth {value}",
                len(rack.tiles),
                value=self.tally.rules.value(rack.tiles),
            )
        if rack.total is None and rack.expected is not None:
            return say_count("{count} tile", "{count} tiles", rack.expected)
        return None
