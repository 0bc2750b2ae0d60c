"""Everything said to a player about their turn: the play, its alternatives, and hints."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rummyscan.solver.advice.closeness import Closeness, closeness
from rummyscan.solver.advice.discards import least_useful
from rummyscan.solver.advice.gin import GinAdvice, advise_gin
from rummyscan.solver.advice.hints import Hint, easiest_play, ladder
from rummyscan.solver.advice.winning import Rivals, choose, why_most_tiles
from rummyscan.solver.game import explain
from rummyscan.solver.game.tiles import JOKER, Row, Tile, shown_row, without
from rummyscan.solver.referee.turn_faults import turn_faults
from rummyscan.solver.search.arrange import TIME_LIMIT
from rummyscan.solver.search.plays import Play, Position, best_play, choices
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count, together, worded


@dataclass(frozen=True)
class Advice:
    """The play to make, with its alternatives, its hints and the remarks on it.

    Its sentences are worded when they are read, so one answer serves every language.
    """

    position: Position  # with only the tiles that may be played
    play: Play
    remarks: tuple[Text, ...]
    give_up: Tile | None = None  # the tile to give back or discard, where the rules ask for one
    gin: GinAdvice | None = None
    held: Row = ()  # the rest of the rack
    may_draw: bool = True
    why: Text | None = None  # the reason for the advice to win
    holds_back: bool = False  # there is a play, and it is better not made

    @property
    def reason(self) -> str | None:
        return str(self.why) if self.why else None

    def left_by(self, play: Play) -> Row:
        return without((*self.position.rack, *self.held), play.placed)

    def goes_out_with(self, play: Play) -> bool:
        return not (self.gin or self.left_by(play))

    def headline_of(self, play: Play) -> Text:
        """What to do, in a few words. `play` is one of the choices."""
        if self.gin and not self.position.table:
            return self._gin_headline(self.gin)
        if play.placed and self.goes_out_with(play):
            return say("You go out!")
        return say("Hold back") if self.holds_back else headline(play)

    def _gin_headline(self, gin: GinAdvice) -> Text:
        if gin.take_discard is not None:
            return say("Take the discard") if gin.take_discard else say("Leave the discard")
        if self.play.placed:
            return say("Go down with {count} tiles", count=len(self.play.placed))
        return say("Discard {tile:the}", tile=gin.discard) if gin.discard else say("Draw a tile")

    @cached_property
    def choices(self) -> list[Play]:
        if self.gin:
            return [self.play] if self.play.placed else []
        return choices(self.position, self.play)

    @cached_property
    def close(self) -> Closeness | None:
        """What a rack with no play lacks. It shows the rack, so no hint holds it."""
        if self.play.placed or self.gin or self.holds_back:
            return None
        whole = replace(self.position, rack=(*self.position.rack, *self.held))
        if self.held and best_play(whole).placed:
            return None
        unseen = whole.rules.box - whole.table.tiles - Counter(whole.rack)
        return closeness(whole, unseen, may_draw=self.may_draw)

    @property
    def notes(self) -> tuple[str, ...]:
        return worded([*self.remarks, *(self.close.sentences if self.close else ())])

    @cached_property
    def hinted(self) -> Play:
        """The play that the hints lead to."""
        if self.play.placed and self.position.rules.is_for_children:
            return easiest_play(self.position)
        return self.play

    @property
    def hints(self) -> tuple[str, ...]:
        return worded(hint.text for hint in self.ladder)

    @cached_property
    def ladder(self) -> list[Hint]:
        """The hints, each telling more. The first names no tile, so anyone may see it."""
        if self.play.placed:
            return ladder(self.position, self.hinted, self._first_hint(), *self._gin_remarks)
        rest = [Hint(together(*self.remarks))] if self.remarks else []
        return [Hint(self._first_hint()), *rest]

    @property
    def _gin_remarks(self) -> tuple[Text, ...]:
        return self.remarks if self.gin else ()

    def _first_hint(self) -> Text:
        found = say("There is a play. Can you find it?")
        if self.holds_back:
            return say("You could play, but it is better to wait.")
        if self.gin and self.gin.take_discard is not None:
            take = say("Take the discard.") if self.gin.take_discard else say("Draw from the pool.")
            return together(take, found) if self.play.placed else take
        if self.gin and not self.position.table and not self.play.placed:
            return say("You cannot go down yet.")
        if self.position.opening and not self.gin:
            return say("Yes, you can open.") if self.play.placed else say("You cannot open yet.")
        return found if self.play.placed else say("There is no play this turn.")

    def to_json(self) -> dict[str, Any]:
        return {
            **self.play.to_json(),
            "notes": list(self.notes),
            "discard": str(self.give_up) if self.give_up else None,
            "reason": self.reason,
            "close": self.close.to_json() if self.close else None,
            **(self.gin.to_json() if self.gin else {}),
        }


def headline(play: Play) -> Text:
    if not play.placed:
        return say("No play")
    lay = say_count("Lay {count} tile", "Lay {count} tiles", len(play.placed))
    if play.moved:
        return say("{lay}, move {moved}", lay=lay, moved=play.moved)
    return say("{lay}, move nothing", lay=lay)


def advise(
    position: Position,
    *,
    drawn: Tile | None = None,
    discard: Tile | None = None,
    keep_jokers: bool = False,
    to_win: Rivals | None = None,
    time_limit: float = TIME_LIMIT,
) -> Advice:
    """Advise on one turn.

    `drawn` is a rack tile drawn this turn. `discard` is the one on offer in gin. The play lays the
    most tiles or, with `to_win`, is the likeliest to beat those rivals.
    """
    rules = position.rules
    if drawn and drawn not in position.rack:
        raise InputError(say("The drawn {tile} is not on the rack; add it there too.", tile=drawn))
    if discard and not rules.is_gin:
        raise InputError(say("Only gin offers a discard; choose the gin rules, or leave it out."))
    instead = why_most_tiles(rules) if to_win else None
    if rules.is_gin:
        gin = advise_gin(position, discard, time_limit)
        advice = Advice(position, gin.play, (*_caveats(gin.play), *gin.notes), gin.discard, gin)
    else:
        advice = _in_rummy(position, drawn, keep_jokers, None if instead else to_win, time_limit)
    return replace(advice, remarks=(instead, *advice.remarks), why=instead) if instead else advice


def _in_rummy(
    position: Position,
    drawn: Tile | None,
    keep_jokers: bool,
    rivals: Rivals | None,
    time_limit: float,
) -> Advice:
    rules, held = position.rules, Counter[Tile]()
    waits = drawn if rules.turn_start == "play" else None
    if waits:
        held[waits] = 1
    if keep_jokers:
        held[JOKER] = position.rack.count(JOKER)
    playable = replace(position, rack=tuple((Counter(position.rack) - held).elements()))
    play = best_play(playable, time_limit)
    discards = rules.turn_start == "draw-and-discard"
    if discards and len(play.placed) == len(position.rack) > 1:
        playable, play = _with_one_to_discard(playable, time_limit)
    choice = choose(position, playable, play, rivals, time_limit) if rivals else None
    holds_back = bool(choice and play.placed and not choice.play.placed)
    play = choice.play if choice else play
    notes = [*(choice.remarks if choice else ()), *_caveats(play)]
    if waits:
        notes.append(
            say("You have just drawn {tile:the}, so it waits for your next turn.", tile=waits)
        )
    if not play.placed and not holds_back:
        if position.opening and rules.opening_points:
            notes.append(explain.opening(rules))
        notes.append(explain.after_a_draw(rules) if waits else explain.without_a_play(rules))
        if held[JOKER] and keep_jokers:
            notes.append(say("Your jokers were kept back."))
    elif play.placed and _is_too_low_to_open(position, play):
        notes.append(together(say("As a first play, this is too low."), explain.opening(rules)))
    left = without(position.rack, play.placed)
    may_draw = not rivals or rivals.pool != 0
    gives_back = may_draw and rules.turn_start == "play" and rules.no_play == "draw-and-give-back"
    give_up = None
    if left and (discards or (gives_back and not play.placed)):
        seen = [*position.table.tiles.elements(), *position.rack]
        needs_points = position.opening and not play.placed and rules.opening_points > 0
        give_up = least_useful(
            (choice and choice.stuck) or left, seen, rules, keep_high=needs_points
        )
        notes.append(say("The tile you will miss least is {tile:the}.", tile=give_up))
    return Advice(
        playable,
        play,
        tuple(notes),
        give_up,
        held=tuple(held.elements()),
        may_draw=may_draw,
        why=choice.remarks[0] if choice else None,
        holds_back=holds_back,
    )


def _is_too_low_to_open(position: Position, play: Play) -> bool:
    table, rules = position.table, position.rules
    return not table and bool(turn_faults(table, play.table, None, rules, opening=True))


def _with_one_to_discard(position: Position, time_limit: float) -> tuple[Position, Play]:
    """The best play that leaves one tile to discard, and the position without that tile.

    The discard comes first, so a rack that could all go down must still give one up.
    """
    rack, value = position.rack, position.rules.value
    shorter = (replace(position, rack=rack[:i] + rack[i + 1 :]) for i in range(len(rack)))
    options = [(each, best_play(each, time_limit / len(rack))) for each in shorter]
    kept, play = max(options, key=lambda option: (len(option[1].placed), value(option[1].placed)))
    return kept, replace(play, optimal=all(each.optimal for _, each in options))


def _caveats(play: Play) -> Iterator[Text]:
    for row in play.skipped_rows:
        yield say("{row} is not a set, so it was left alone.", row=shown_row(row))
    if not play.optimal:
        yield say("Time ran out. This play is legal, but there may be a better one.")
