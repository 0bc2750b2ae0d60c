"""The play most likely to win the round, from what one player may know.

Tiles on the table help everyone, and tiles on the rack help only their owner. So open with
little, draw until the whole rack can go down at once, and shed points if someone is about to win.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rummyscan.solver.game.rules import MOST_PLAYERS, Rules
from rummyscan.solver.game.sets import readings
from rummyscan.solver.game.tiles import JOKER, Row, without
from rummyscan.solver.referee.round import Round
from rummyscan.solver.search.model import Model
from rummyscan.solver.search.plays import Play, Position, best_play, most_tiles, no_play, search
from rummyscan.solver.search.reach import MOST_BROKEN, sets_broken, within_reach
from rummyscan.solver.search.stages import LONG_MOVE
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count, together

# Open once no more than this many tiles would be stuck, or once a rival is down to this many.
OPEN_WHEN_STUCK, OPEN_WHEN_RIVAL_HAS = 4, 2
CROWDED_TABLE = 22  # tiles, from which a rack can come unstuck in a single lap
MANY_TILES = 8
# What an opening loses for each tile that it lays, beside 1 gained for each point.
_TILE, _SET_THAT_WILL_NOT_LAST = 100, 150


@dataclass(frozen=True)
class Rivals:
    """The others' tile counts in playing order, the next player first, and the pool's size."""

    counts: Sequence[int] = ()
    pool: int | None = None
    names: Sequence[str] = ()

    @classmethod
    def of(cls, round_: Round, seat: int) -> "Rivals":
        state = round_.state
        order = [*range(seat + 1, len(state.seats)), *range(seat)]
        # Where draws go unseen a count is only a minimum, and may have reached zero.
        counts = tuple(max(1, state.seats[i].tiles) for i in order)
        names = tuple(round_.players[i] for i in order)
        return cls(counts, state.pool if state.exact else None, names)

    @property
    def leader(self) -> Text | str:
        if self.names:
            return self.names[self.counts.index(min(self.counts))]
        return say("an opponent")

    def checked(self, position: Position) -> "Rivals":
        """Refuses typed counts that cannot be."""
        unseen = position.rules.box.total() - position.table.tiles.total() - len(position.rack)
        counts = self.counts
        whole = all(type(count) is int and count > 0 for count in counts)
        if not whole or len(counts) >= MOST_PLAYERS or sum(counts) > unseen:
            raise InputError(
                say(
                    "Up to {most} others can each hold at least 1 tile, and {unseen} between them; "
                    "count their tiles again.",
                    most=MOST_PLAYERS - 1,
                    unseen=unseen,
                )
            )
        if self.pool is not None and self.pool not in range(unseen + 1):
            raise InputError(
                say("The pool can hold from 0 to {unseen} tiles; count it again.", unseen=unseen)
            )
        return self


@dataclass(frozen=True)
class Choice:
    """The play advised for winning, and the remarks on it.

    An empty `play` lays nothing, on purpose or not. The first remark is the reason.
    """

    play: Play
    remarks: tuple[Text, ...]
    stuck: Row = ()  # of a rack that is held back, the tiles that would fit nowhere


def why_most_tiles(rules: Rules) -> Text | None:
    """Why the usual advice is given, under rules that have no other advice to win."""
    if rules.is_gin or rules.is_for_children:
        return say("This game has no separate advice to win, so this is the usual advice.")
    if rules.turn_start == "draw-and-discard":
        return say("Holding back is untried under these rules, so this lays the most tiles.")
    return None


def choose(
    whole: Position, playable: Position, best: Play, rivals: Rivals, time_limit: float
) -> Choice:
    """Choose between going out, shedding points, opening and holding back.

    `best` lays the most tiles of `playable`, which is `whole` less any tiles that must wait.
    """
    choice = _Weighing(whole, playable, best, rivals, time_limit).choice()
    if rivals.counts or len(choice.play.placed) == len(whole.rack):
        return choice
    unknown = say("The others' tile counts were not given, so this assumes that nobody is close.")
    return replace(choice, remarks=(*choice.remarks, unknown))


@dataclass(frozen=True)
class _Weighing:
    """One turn's facts, from which `choose` makes its choice."""

    whole: Position
    position: Position
    best: Play
    rivals: Rivals
    time_limit: float

    def choice(self) -> Choice:
        position, best, rivals = self.position, self.best, self.rivals
        if not best.placed:
            return Choice(best, (say("You have nothing to lay, so there is nothing to weigh."),))
        if len(best.placed) == len(self.whole.rack):
            return self._go_out()
        if rivals.pool == 0:
            reason = say("Shed points: the pool is empty, and the lowest rack may win.")
            return Choice(self.most, (reason,))
        if self._must_shed():
            reason = say(
                "Shed points: {name} has one tile left, though yours may help them go out.",
                name=rivals.leader,
            )
            return Choice(self.most, (reason,))
        if position.opening and self._must_open():
            return self._open()
        return self._hold()

    def _go_out(self) -> Choice:
        """Go out however many sets that breaks up, though by a shorter way if there is one."""
        play = self.most if len(self.most.placed) == len(self.best.placed) else self.best
        reason = say("Go out: every tile of yours goes down.")
        if (stages := len(play.plan.stages)) >= LONG_MOVE:
            reason = together(reason, say("It takes {count} stages.", count=stages))
        return Choice(play, (reason,))

    @cached_property
    def most(self) -> Play:
        """The most tiles that hands can lay."""
        if sets_broken(self.position.problem.table, self.best.table) <= MOST_BROKEN:
            return self.best
        return within_reach(self.position, most_tiles, self.time_limit)

    @cached_property
    def outlook(self) -> Play:
        """The most that the whole rack could lay, once it may use the table."""
        later = replace(self.whole, opening=False)
        if len(self.whole.rack) == len(self.position.rack) and not self.whole.opening:
            return self.best
        return best_play(later, self.time_limit)

    @property
    def stuck(self) -> Row:
        return without(self.whole.rack, self.outlook.placed)

    def _must_shed(self) -> bool:
        """Whether to shed points now, because a rival has one tile left.

        Laying many tiles all but hands the round to a rival on one, so waiting can be better.
        """
        counts = self.rivals.counts
        if 1 not in counts:
            return False
        if len(self.best.placed) < MANY_TILES:
            return True
        if len(counts) == 1:  # nobody else will change the table for them
            return False
        return len(self.stuck) > 1 or counts.count(1) > 1

    def _must_open(self) -> bool:
        counts, pool = self.rivals.counts, self.rivals.pool
        last_lap = pool is not None and pool <= len(counts) + 1
        pressed = last_lap or any(count <= OPEN_WHEN_RIVAL_HAS for count in counts)
        crowded = self.whole.table.tiles.total() >= CROWDED_TABLE
        return pressed or crowded or len(self.stuck) <= OPEN_WHEN_STUCK

    def _at_stake(self, play: Play) -> dict[str, object]:
        points = self.whole.rules.value(without(self.whole.rack, play.placed))
        return {"name": self.rivals.leader, "points": points}

    def _open(self) -> Choice:
        """Open with few tiles, no joker, and sets that need not be broken up again to go out."""
        rules = self.whole.rules
        lasting = [way for row in self.outlook.table for way in readings(row, rules)]

        def aim(model: Model) -> None:
            model.program.require(model.played(), low=1)
            for tile in Counter(self.position.rack):
                model.reward(model.played(tile), tile.number - _TILE * (1 + (tile == JOKER)))
            for x, column in model.stocks[-1].columns.items():
                if not any(column.faces <= way for way in lasting):
                    model.reward({x: 1}, -_SET_THAT_WILL_NOT_LAST)

        play = search(self.position, aim, self.time_limit)
        if JOKER in self.best.placed and JOKER not in play.placed:
            reason = say(
                "Open with little and keep your joker, which would help {name}, "
                "at the risk of the {points} points that you keep.",
                **self._at_stake(play),
            )
        else:
            reason = say(
                "Open with as little as you can, since more would help {name}, "
                "at the risk of the {points} points that you keep.",
                **self._at_stake(play),
            )
        return Choice(play, (reason,))

    def _hold(self) -> Choice:
        play = replace(no_play(self.position), optimal=self.best.optimal)
        draws = self.whole.rules.turn_start == "play" and self.position.rack == self.whole.rack
        action = say("Draw") if draws else say("Lay nothing")
        if 1 in self.rivals.counts:
            reason = say(
                "{action}: {name} has one tile left and laying yours would most likely let them "
                "out, but you risk the {points} points that you keep.",
                action=action,
                **self._at_stake(play),
            )
            return Choice(play, (reason,), self.stuck)
        reason = say_count(
            "{action}: you are {count} tile from going out in one go and laying now would help "
            "{name}, but you risk the {points} points that you keep.",
            "{action}: you are {count} tiles from going out in one go and laying now would help "
            "{name}, but you risk the {points} points that you keep.",
            max(1, len(self.stuck)),
            action=action,
            **self._at_stake(play),
        )
        return Choice(play, (reason,), self.stuck)
