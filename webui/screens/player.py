"""The player's screen: the answer first, then the one thing to do next, then the rack."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from rummyscan.solver.advice.discards import least_useful
from rummyscan.solver.advice.turn import Advice
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.tiles import Table, Tile
from rummyscan.solver.play import positions, racks
from rummyscan.solver.referee.doubts import Doubt, doubts_in
from rummyscan.solver.search.plays import Play, Position
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.webui import boards
from rummyscan.webui.screens import marks
from rummyscan.webui.screens.advice import Question, answer, doubt_that_matters, has_yet_to_draw
from rummyscan.webui.screens.hints import Hinting, wish_in
from rummyscan.webui.screens.round import RoundView
from rummyscan.webui.screens.tally import TallyView
from rummyscan.webui.tab import Aim
from rummyscan.webui.visit import Visit, digest

# What a player in a game does next.
Step = Literal["sit", "rack", "name-drawn", "name-given", "wait", "draw", "close"]


class QuickPlay:
    """The best play for a table and a rack that are this tab's own."""

    template = "player.html"
    round: RoundView | None = None
    is_face_down = False

    def __init__(self, visit: Visit) -> None:
        self.visit, self.rules = visit, visit.rules
        self.table, self.rack = boards.board(visit, "table"), boards.board(visit, "rack")
        self.may_win = not (self.rules.is_for_children or self.rules.is_gin)
        usual: Aim = "hint" if self.rules.is_for_children and not visit.sample else "most"
        self.aim = visit.tab.aims.get(self.rules.name, usual)
        self.question: Question | None = None
        self.doubt: Doubt | None = None
        self.advice: Advice | None = None
        self.problem: Text | None = None
        try:
            self._advise()
        except InputError as error:
            self.problem = error.text

    def _advise(self) -> None:
        if not (question := self._question()):
            return
        if self.aim == "most":
            question = replace(question, keep_jokers=self.visit.tab.keep_jokers)
        self.question = question
        self.doubt = doubt_that_matters(question.position, self._doubts(question.position))
        if not (self.doubt or self.asks_offer):
            self.advice = answer(question)

    def _question(self) -> Question | None:
        if not self.rack.tiles:
            return None
        position = Position(self.table.table, self.rack.tiles, self.rules, self.visit.tab.opening)
        return Question(position, self.on_offer, to_win=Rivals() if self._is_to_win else None)

    @property
    def _is_to_win(self) -> bool:
        return self.aim == "win" and self.may_win

    def _doubts(self, position: Position) -> tuple[Doubt, ...]:
        """Only those of boards that lie as the position has them."""
        rack, table = self.rack.table, self.table.table
        on_rack = doubts_in(rack, self.rack.unsure, "rack")
        on_table = doubts_in(table, self.table.unsure, "table")
        return (
            *(on_rack if position.rack == self.rack.tiles else ()),
            *(on_table if position.table == table else ()),
        )

    @property
    def offer_is_about(self) -> str:
        """A discard is on offer to one rack, so the next turn is asked for its own."""
        return boards.name_of_contents(self.rack)

    @property
    def on_offer(self) -> Tile | None:
        about, code = self.visit.tab.offer
        return parse_tile(code) if code and about == self.offer_is_about else None

    @property
    def asks_offer(self) -> bool:
        asked = self.question
        return asked is not None and has_yet_to_draw(asked.position) and not asked.on_offer

    @cached_property
    def choices(self) -> list[Play]:
        """From the least work to the most tiles."""
        advice = self.advice
        return [] if not advice or advice.why or self.aim == "hint" else advice.choices

    @property
    def choice_is_about(self) -> str:
        return digest(self.question)

    @cached_property
    def hinting(self) -> Hinting | None:
        wish = wish_in(self.visit) if self.aim == "hint" and self.advice else None
        return Hinting(wish.key, wish.rung, self.advice) if wish else None

    @cached_property
    def play(self) -> Play | None:
        """The play on show. With hints, that is only once they have told all."""
        if not self.advice or self.aim == "hint":
            hinting = self.hinting
            return self.advice.hinted if self.advice and hinting and not hinting.has_more else None
        about, number = self.visit.tab.choice
        if about == self.choice_is_about and number < len(self.choices):
            return self.choices[number]
        return self.choices[-1] if self.choices else self.advice.play

    @property
    def table_marks(self) -> marks.Marks:
        return self.hinting.marks_on(self.table.table) if self.hinting else marks.Marks()

    @property
    def rack_marks(self) -> marks.Marks:
        if self.hinting and self.hinting.hint:
            return marks.on_rack(self.hinting.hint.rack, self.rack.tiles, "glowing")
        return marks.on_rack(self.play.placed if self.play else (), self.rack.tiles, "moved")

    @property
    def caveat(self) -> Text | str | None:
        """The one piece of advice that goes with the answer."""
        if self.advice and not self.table.rows and not self.rules.is_gin:
            return say("No table was given, so it counts as empty.")
        return self._advice_on_photos

    @property
    def _advice_on_photos(self) -> str | None:
        photos = (board.photo for board in (self.rack, self.table) if board.photo)
        return next((photo.advice for photo in photos if photo.advice), None)


class PlayerScreen(QuickPlay):
    """The same in a game, for this device's seat. Its rack is drawn on no other screen."""

    round: RoundView

    def __init__(self, visit: Visit) -> None:
        self.round = RoundView(visit)
        self.game, self.state, self.number = visit.state, self.round.state, visit.sender.seat
        self.seat = racks.own_seat(self.game, self.number, visit.sender.device)
        self.is_on_turn = self.number == self.state.current and not self.state.over
        # Others can see a laptop, so its rack is face up only while its player is using it.
        self.face_up = boards.turn_of_the_rack(visit)
        is_hidden = visit.tab.face_up != self.face_up if visit.on_laptop else visit.tab.face_down
        self.is_face_down = is_hidden and bool(self.seat and self.seat.rack)
        super().__init__(visit)

    @cached_property
    def step(self) -> Step:
        seat = self.seat
        if self.number is None:
            return "sit"
        if not seat or seat.rack is None:
            return "rack"
        if seat.to_add > 0:
            return "name-drawn"
        if seat.to_give > 0:
            return "name-given"
        if not self.is_on_turn:
            return "wait"
        must_draw = self.state.opening_draw(self.number)[0] + seat.to_add > 0
        return "draw" if must_draw and not self.round.is_changed else "close"

    def _question(self) -> Question | None:
        """None until a drawn tile has been named, since an answer would be about another rack."""
        seat, number, game = self.seat, self.number, self.game
        is_settled = self.step in ("wait", "close") or (self.step == "draw" and self.rules.is_gin)
        if not (is_settled and seat and seat.rack) or number is None or self.state.over:
            return None
        if self.aim == "hint":
            position = positions.position_for_a_hint(game, number, seat.rack, is_kept=True)
        elif self.is_face_down:
            return None
        else:
            position = positions.position_for(game, number, seat.rack)
        drawn = seat.just_drawn if seat.just_drawn in position.rack else None
        rivals = Rivals.of(game.round, number) if self._is_to_win else None
        return Question(position, self.on_offer, drawn, to_win=rivals)

    def _doubts(self, position: Position) -> tuple[Doubt, ...]:
        return () if self.is_face_down else super()._doubts(position)

    @property
    def offer_is_about(self) -> str:
        return self.visit.turn

    @property
    def on_offer(self) -> Tile | None:
        """The discard that the round knows, unless the player has said otherwise."""
        return super().on_offer or (parse_tile(self.game.discard) if self.game.discard else None)

    @property
    def asks_offer(self) -> bool:
        return self.step == "draw" and super().asks_offer

    @property
    def least_missed(self) -> Tile | None:
        """The tile to give back, after a draw."""
        if not (rack := self.rack.tiles) or self.is_face_down:
            return None
        table = self.state.table
        try:
            advice = answer(Question(Position(table, rack, self.rules, not self.seat_has_opened)))
        except InputError:  # the rack is out of date
            return None
        return advice.give_up or least_useful(
            advice.left_by(advice.play) or rack, [*table.tiles.elements(), *rack], self.rules
        )

    @property
    def seat_has_opened(self) -> bool:
        return bool(self.seat and self.seat.opened)

    @property
    def has_own_verdict(self) -> bool:
        """Whether the verdict is in full. Any other needs only a line, under the answer's room."""
        notice = self.round.notice
        if not notice or notice.seat != self.number or self.hinting:
            return False
        return notice.kind not in ("legal", "drew", "late")

    @property
    def table_marks(self) -> marks.Marks:
        shown = self.hinting or self.round.notice
        return shown.marks_on(self.table.table) if shown else marks.Marks()

    @property
    def caveat(self) -> Text | str | None:
        seat, held = self.seat, len(self.rack.tiles)
        if self.round.is_late and self.is_on_turn:
            return say("Time is up.")
        if seat and held and self.state.is_sure_of(self.number or 0) and held != seat.expected:
            return say_count(
                "You should have {count} tile, and I see {held}.",
                "You should have {count} tiles, and I see {held}.",
                seat.expected,
                held=held,
            )
        return self._advice_on_photos

    @cached_property
    def tally(self) -> TallyView:
        return TallyView.of_the_round(self.round)


def table_after(play: Play) -> str:
    """The whole table that a play leaves, with the rows that it left alone."""
    return str(Table([*play.table, *play.skipped_rows]))
