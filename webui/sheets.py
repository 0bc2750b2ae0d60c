"""Score sheets, by number, and where each one is kept.

A round's sheet goes by the round's id, and is the game's while that round is in play. Sheet 0 is
the tab's own draft: a line that is being corrected, or racks that are being added up.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec import UNSET

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.scoring import Score, check_laid, check_melded
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play import commands, scores
from rummyscan.solver.play.commands import GivenRack
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.refusals import ConflictError, moved_on
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.tally import Leftover, Tally, tally_of_entry
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import switching
from rummyscan.webui.requests import wrong
from rummyscan.webui.storage import rounds
from rummyscan.webui.tab import Board, Draft
from rummyscan.webui.visit import Visit

Change = commands.CountRack | commands.Declare | commands.EndRound


@dataclass(frozen=True)
class Sheet:
    """A tally as one tab sees it, with each seat's unsure tiles."""

    number: int
    tally: Tally
    unsure: Mapping[int, Sequence[UnsureTile]]

    def rack(self, seat: int) -> Leftover:
        if seat not in range(len(self.tally.racks)):
            raise wrong("seat")
        return self.tally.racks[seat]

    def board(self, seat: int) -> Board:
        tiles = self.rack(seat).tiles
        return Board() if tiles is None else Board.of_rack(tiles, self.unsure.get(seat, ()))

    @cached_property
    def result(self) -> tuple[Score | None, Text | None]:
        """The score once every rack is in, or else why the racks cannot all be true."""
        try:
            return self.tally.score(), None
        except InputError as error:
            return None, error.text


def sheet_of(visit: Visit, number: int) -> Sheet:
    if number and number == visit.state.round_id:
        unsure = {seat: access.unsure for seat, access in visit.state.rack_access.items()}
        return Sheet(number, scores.tally_for(visit.state, visit.sender), unsure)
    draft = _draft(visit, number)
    unsure = {seat: rack.unsure for seat, rack in enumerate(draft.racks)}
    return Sheet(number, _tally(visit, draft), unsure)


def _tally(visit: Visit, draft: Draft) -> Tally:
    names = [str(say("Rack {number}", number=i + 1)) for i in range(len(draft.racks))]
    rules = visit.home.rules
    if draft.game:
        game, texts = visit.stored_game(draft.game), [rack.tiles or "" for rack in draft.racks]
        line = game.line(draft.line or 0)
        names, rules = game.names_of(line.places), game.rules_for(line, texts)
    if len(names) != len(draft.racks) or (draft.out or 0) >= len(names):
        raise wrong("racks")
    left = [
        Leftover(scores.tiles_of(r), r.total, None, r.agreed, bool(r.unsure), r.close)
        for r in draft.racks
    ]
    return Tally(rules, names, draft.out, left, draft.melded, draft.one_go, draft.laid)


def own_draft(visit: Visit) -> Draft:
    rules = visit.home.rules
    blank = Draft([GivenRack()] * rules.min_players, None if rules.is_for_children else 0)
    return visit.tab.correction or visit.tab.adding_up.setdefault(rules.name, blank)


def _draft(visit: Visit, number: int) -> Draft:
    """The draft behind a sheet. For a round that has been left, that is its line of the scores."""
    if not number:
        return own_draft(visit)
    with visit.home.store.transaction() as database:
        stored = rounds.load(database, number)
    if not (stored and stored.game and (line := stored.game.line_of_round(number))):
        raise moved_on()
    begun = visit.tab.correction
    return begun if begun and begun.line == line.id else correction_of(stored.game, line.id or 0)


def correction_of(game: Game, line_id: int) -> Draft:
    """A draft that begins as a line of the scores."""
    line = game.line(line_id)
    draft = Draft(game=game.id, line=line_id, was=line.entry)
    entry = msgspec.convert(line.entry, Entry)
    if entry.adjust is not None:
        draft.points = [str(points or 0) for points in game.points_in(line)]
        return draft
    names = game.names_of(line.places)
    tally = tally_of_entry(entry, names, game.rules_for(line, entry.racks or ()))
    draft.racks = [
        GivenRack(None if rack.tiles is None else written(rack.tiles), rack.total, rack.agreed)
        for rack in tally.racks
    ]
    draft.out, draft.laid = tally.out, tally.laid
    draft.melded, draft.one_go = tally.melded, tally.one_go
    return draft


def change(visit: Visit, number: int, command: Change) -> None:
    """Change a sheet. If another device has dealt again meanwhile, it still goes to its round."""
    if number and number == visit.state.round_id:
        return visit.apply(command)
    draft = _draft(visit, number)
    _change_draft(draft, command, Sheet(number, _tally(visit, draft), {}))
    if number:
        visit.tab.correction = draft
        if Sheet(number, _tally(visit, draft), {}).result[0]:
            return save_correction(visit, draft)
        visit.go(f"/scores/{draft.game}")
    return None


def _change_draft(draft: Draft, command: Change, sheet: Sheet) -> None:
    match command:
        case commands.CountRack():
            sheet.rack(command.seat)
            sheet.tally.rules.check_box(scores.tiles_of(command.rack) or ())
            draft.racks[command.seat] = command.rack
        case commands.EndRound() if command.out != draft.out:
            sheet.rack(command.out or 0)
            # What the former winner laid says nothing of the new one.
            draft.out, draft.melded, draft.one_go, draft.laid = command.out, None, False, None
        case commands.Declare():
            check_melded(command.melded or None)
            if command.laid is not UNSET:
                check_laid(command.laid)
            for name in ("melded", "one_go", "laid"):
                if (value := getattr(command, name)) is not UNSET:
                    setattr(draft, name, value)


def put_board(visit: Visit, number: int, seat: int, new: Board, how: commands.How) -> None:
    """Give a leftover rack by its tiles.

    Where the round has no count to hold them against, a photo's tiles must still be agreed to.
    """
    sheet = sheet_of(visit, number)
    old = sheet.rack(seat)
    is_same_count = old.tiles is not None and len(old.tiles) == len(new.tiles)
    agreed = {
        "typed": old.expected is None,
        "mended": old.agreed and (is_same_count or old.expected is None),
    }.get(how, False)
    unsure = scores.that_change_the_value(new.unsure, sheet.tally.rules)
    # A wrong number of tiles is asked about anyway, and putting it right settles the choice.
    is_close = bool(new.photo and new.photo.close) and old.expected in (None, len(new.pieces))
    is_close = old.close if how == "mended" else is_close
    rack = GivenRack(written(new.tiles), None, agreed, unsure, is_close)
    change(visit, number, commands.CountRack(seat, rack, round_id=number))


def save_correction(visit: Visit, draft: Draft) -> None:
    """Write a draft into its game's scores. If another device got there first, show its work."""
    assert draft.game
    entry = _adjustment(draft.points) if draft.points is not None else _entry(visit, draft)
    command: commands.EditScore | commands.AddScore = (
        commands.EditScore(draft.line, entry, draft.was)
        if draft.line
        else commands.AddScore(entry, draft.key)
    )
    try:
        switching.score_by_hand(visit.host, draft.game, command)
    except ConflictError:
        visit.look()
        visit.tab.correction = correction_of(visit.stored_game(draft.game), draft.line or 0)
        raise
    visit.tab.correction = None
    visit.look()


def whole_number(text: str) -> int:
    try:
        return int(text.strip().replace("−", "-")[:20] or 0)
    except ValueError:
        raise InputError(say("Points are whole numbers; correct them.")) from None


def _adjustment(points: list[str]) -> Entry:
    return Entry(adjust=list(map(whole_number, points)))


def _entry(visit: Visit, draft: Draft) -> Entry:
    tally = _tally(visit, draft)
    if missing := tally.waiting_for:
        raise InputError(missing)
    assert tally.entry
    return tally.entry
