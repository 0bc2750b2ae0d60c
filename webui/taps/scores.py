"""Taps on a score sheet, and on a game's scores."""

from msgspec import UNSET, structs

from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.game.sets import points
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play import commands
from rummyscan.solver.play.commands import GivenRack
from rummyscan.solver.referee.doubts import Count
from rummyscan.solver.text.words import say
from rummyscan.webui import boards, sheets, switching
from rummyscan.webui.screens.round import RoundView
from rummyscan.webui.screens.tally import TallyView
from rummyscan.webui.tab import Board, Dialog, Draft, RowId
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class _OnASheet(Tap, kw_only=True):
    sheet: RowId


class FillSheet(_OnASheet, tag="fill"):
    """Take the fields that were changed. A rack's field holds its total, or its tiles."""

    laid: int | None = None

    def carry_out(self, visit: Visit) -> None:
        fields, number = visit.fields, self.sheet
        for seat in range(len(sheets.sheet_of(visit, number).tally.players)):
            if (text := fields.get(f"rack-{seat}")) is not None:
                self._give_rack(visit, seat, text.strip())
        if self.laid or fields.keys() & {"melded", "one-go"}:
            melded = fields.get("melded")
            declared = commands.Declare(
                UNSET if melded is None else sheets.whole_number(melded) if melded else None,
                bool(fields["one-go"]) if "one-go" in fields else UNSET,
                self.laid or UNSET,
                round_id=number,
            )
            sheets.change(visit, number, declared)

    def _give_rack(self, visit: Visit, seat: int, text: str) -> None:
        number, rules = self.sheet, sheets.sheet_of(visit, self.sheet).tally.rules
        if any(map(str.isalpha, text)):
            return sheets.put_board(visit, number, seat, Board.of([parse_tiles(text)]), "typed")
        # People write a loser's total with its minus sign, or without.
        total = abs(sheets.whole_number(text)) if text else None
        if total == 0 and not rules.is_gin:
            return SayWhoWentOut(sheet=number, out=seat).carry_out(visit)
        rack = commands.CountRack(seat, GivenRack(total=total), round_id=number)
        return sheets.change(visit, number, rack)


class SayWhoWentOut(_OnASheet, tag="went-out"):
    """Who went out, or in gin down. None is nobody."""

    out: Count | None

    def carry_out(self, visit: Visit) -> None:
        sheets.change(visit, self.sheet, commands.EndRound(self.out, revision=visit.state.revision))


class AgreeRack(_OnASheet, tag="agree"):
    """Count a rack as it is, however many tiles it has."""

    seat: Count

    def carry_out(self, visit: Visit) -> None:
        shown = sheets.sheet_of(visit, self.sheet).board(self.seat)
        rack = GivenRack(written(shown.tiles), None, True, shown.unsure)
        sheets.change(visit, self.sheet, commands.CountRack(self.seat, rack, round_id=self.sheet))


class ShareOut(_OnASheet, tag="share-out"):
    """Give the racks in one photo to the players whom the form names."""

    def carry_out(self, visit: Visit) -> None:
        everyone = boards.board(visit, "everyone")
        for seat in range(len(sheets.sheet_of(visit, self.sheet).tally.players)):
            rows = enumerate(everyone.rows)
            own = [p for i, row in rows if visit.fields.get(f"owner-{i}") == str(seat) for p in row]
            if own and everyone.photo:
                others = [piece for piece in everyone.pieces if piece not in own]
                rack = Board([own], structs.replace(everyone.photo, left_out=others))
                boards.put(visit, f"left {self.sheet} {seat}", rack, "photo", self.revision)


class AddUpMelds(_OnASheet, tag="melds"):
    """The winner's melded points, from the sets that were ticked."""

    sets: str = ""

    def carry_out(self, visit: Visit) -> None:
        rows = enumerate(boards.board(visit, "melds").table)
        melded = sum(points(row, visit.rules) for i, row in rows if str(i) in self.sets.split())
        sheets.change(visit, self.sheet, commands.Declare(melded, round_id=self.sheet))


class DealAgain(_OnASheet, tag="deal-again"):
    """The next round. `game_over` is whether the sender has seen the game's winner."""

    game_over: bool = False

    def carry_out(self, visit: Visit) -> None:
        if self.sheet != visit.state.round_id:
            return  # another device has dealt
        shown = TallyView.of_the_round(RoundView(visit))
        again = {"do": "next-round", "revision": visit.state.revision}
        if not (shown.score if shown.has_ended else shown.champions):
            question = say("Leave this round without a score?")
            if shown.is_saved:
                question = say("A rack is not settled. Keep the score as it was?")
            visit.tab.dialog = Dialog("confirm", str(question), str(say("Next round")), again)
        elif self.game_over or not shown.champions:
            visit.apply(commands.NextRound(revision=visit.state.revision))


class AddRack(Tap, tag="add-rack"):
    """One more rack to add up."""

    def carry_out(self, visit: Visit) -> None:
        draft = sheets.own_draft(visit)
        if len(draft.racks) < visit.rules.max_players:
            draft.racks.append(GivenRack())


class Correct(Tap, tag="correct-line"):
    """Begin to correct a line of the scores; or, with none, to adjust the points."""

    game: RowId
    line: RowId | None = None

    def carry_out(self, visit: Visit) -> None:
        game = visit.stored_game(self.game)
        blank = Draft(points=["0"] * len(game.players), game=self.game, key=visit.key)
        visit.tab.correction = sheets.correction_of(game, self.line) if self.line else blank


class SaveCorrection(Tap, tag="save-correction"):
    """Take the points that were typed, and unless the sender is `still_typing`, save."""

    still_typing: bool = False

    def carry_out(self, visit: Visit) -> None:
        if not (draft := visit.tab.correction):
            return
        if draft.points is not None:
            draft.points = [visit.fields.get(f"points-{i}", p) for i, p in enumerate(draft.points)]
        if not self.still_typing:
            sheets.save_correction(visit, draft)


class TakeLineOff(Tap, tag="take-off"):
    """Take a line off the scores."""

    game: RowId
    line: RowId

    def carry_out(self, visit: Visit) -> None:
        switching.score_by_hand(visit.host, self.game, commands.EditScore(self.line, None))


class Resume(Tap, tag="resume"):
    """Go on with a game that was put away."""

    game: RowId

    def carry_out(self, visit: Visit) -> None:
        switching.resume(visit.host, self.game)
        visit.go("/scores")


class Delete(Tap, tag="delete"):
    """Delete a game, and all its rounds."""

    game: RowId

    def carry_out(self, visit: Visit) -> None:
        switching.delete(visit.host, self.game)
        visit.go("/scores")
