"""Whole rounds as a camera that errs would report them, with no pictures.

Nobody sees a rack, so a player holds only a number of tiles, and lays any that the box has left.
The camera is as sure of a wrong arm as of a right one, and of a false touch as of a draw.
"""

import random
from dataclasses import dataclass

from rummyscan import load_rules
from rummyscan.solver.game.sets import every_set, is_set, points
from rummyscan.solver.game.tiles import JOKER, Table, in_order
from rummyscan.solver.referee.following.observations import CameraReport, PoolTouched, TableChanged
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.round import Round
from rummyscan.vision.live.pool import ONE_GONE

SEATS = {2: [6, 0], 3: [6, 10, 2], 4: [6, 9, 0, 3]}
BETWEEN_LOOKS = 3.9  # seconds; any longer, and the camera would count as gone


@dataclass
class Errors:
    wrong_seat: float = 0
    missed_draw: float = 0
    false_touch: float = 0


class TrueRound:
    def __init__(self, seed, errors):
        self.dice, self.errors = random.Random(seed), errors
        self.rules = load_rules(["kids", "kids", "rummikub"][seed % 3], timer=0)
        self.hours = SEATS[self.dice.randint(2, 4)]
        self.sets = [in_order(s) for s in every_set(self.rules.inks, self.rules.highest, 4)]
        self.sets.sort(key=str)
        while not self._play():  # a pool that runs out leaves no winner to name
            pass

    def _play(self):
        self.held, self.spare = [self.rules.dealt for _ in self.hours], self.rules.box.copy()
        self.table, self.opened, self.at, self.observed = [], set(), 0, []
        seat = 0
        while self.spare.total() > sum(self.held):
            self._turn(seat)
            if not self.held[seat]:
                self.winner = seat
                return True
            seat = (seat + 1) % len(self.hours)
        return False

    def _turn(self, seat):
        dice, held = self.dice, self.held[seat]
        thinking = dice.uniform(2, 15)
        if dice.random() < self.errors.false_touch:
            toucher, when = dice.randrange(len(self.hours)), self.at + dice.random() * thinking
            self.observed.append(PoolTouched(when, self._arm(toucher), ONE_GONE))
        self.at += thinking
        while self.held[seat] and dice.random() < (0.6 if self.held[seat] == held else 0.4):
            may_add = seat in self.opened
            if not (may_add and dice.random() < 0.5 and self._add_a_tile(seat)):
                self._lay_a_set(seat, 0 if may_add else self.rules.opening_points)
        if self.held[seat] < held:
            self.opened.add(seat)
            return
        if held > 2 and dice.random() < 0.05:  # a mistake, which is taken back
            self._show(seat, [*self.table, dice.sample(sorted(+self.spare, key=str), 2)])
            self.at += dice.uniform(3, 10)
            self._show(seat, self.table)
        self.held[seat] += 1
        if dice.random() >= self.errors.missed_draw:
            self.observed.append(PoolTouched(self.at, self._arm(seat), ONE_GONE))

    def _lay_a_set(self, seat, least):
        for row in self.dice.sample(self.sets, 20):
            can = len(row) <= self.held[seat] and all(self.spare[tile] for tile in row)
            if can and points(row, self.rules) >= least:
                if self.dice.random() < 0.3:  # in two goes
                    self._show(seat, [*self.table, row[:2]])
                self.table.append(row)
                return self._laid(seat, row)
        return False

    def _add_a_tile(self, seat):
        spare = sorted((tile for tile in +self.spare if tile != JOKER), key=str)
        for i in self.dice.sample(range(len(self.table)), len(self.table)):
            row = self.table[i]
            near = (t for t in spare if row[0].number - 1 <= t.number <= row[-1].number + 1)
            for tile in near:
                if is_set(longer := in_order((*row, tile)), self.rules):
                    self.table[i] = longer
                    return self._laid(seat, [tile])
        return False

    def _laid(self, seat, tiles):
        self.spare.subtract(tiles)
        self.held[seat] -= len(tiles)
        self._show(seat, self.table)
        return True

    def _show(self, seat, table):
        seen = TableChanged(self.at, str(Table(table)), self._arm(seat), pool_in_view=True)
        self.observed.append(seen)
        self.at += self.dice.uniform(1.5, 4)

    def _arm(self, seat):
        if self.dice.random() < self.errors.wrong_seat:
            seat = self.dice.choice([other for other in range(len(self.hours)) if other != seat])
        return ((self.hours[seat] + self.dice.gauss(0, 0.3), 1),)

    def looks(self):
        at = 0
        yield CameraReport(at, pool_in_view=True)
        for observation in [*self.observed, None]:
            until = observation.at if observation else at + 25
            while (at := at + BETWEEN_LOOKS) < until:
                yield CameraReport(at, pool_in_view=True)
            yield CameraReport(
                at := until, settled=(observation,) * bool(observation), pool_in_view=True
            )


def refereed(true):
    """How the round stands when the referee has seen it all."""
    round_ = Round.deal(true.rules, [f"P{seat}" for seat in range(len(true.hours))])
    referee = Referee(round_, true.hours)
    for look in true.looks():
        round_, _ = referee.see(round_, look)
    return round_.state
