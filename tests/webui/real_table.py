"""A model of a real round, which knows where every tile is."""

from collections import Counter

from rummyscan.solver.game.tiles import Table
from rummyscan.solver.search.plays import Position, best_play


class RealTable:
    def __init__(self, rules, players, starter, dice):
        self.rules, self.current, self.dice = rules, starter, dice
        self.pool = list(rules.box.elements())
        dice.shuffle(self.pool)
        self.racks = [[self.pool.pop() for _ in range(rules.dealt)] for _ in range(players)]
        self.table, self.opened, self.turns = Table(), set(), 0

    @property
    def out(self):
        return next((seat for seat, rack in enumerate(self.racks) if not rack), None)

    @property
    def counts(self):
        return [len(rack) for rack in self.racks]

    def _pass_on(self):
        self.current, self.turns = (self.current + 1) % len(self.racks), self.turns + 1

    def take_turn(self):
        """The current player lays what they can, or draws. Gives their seat, and what they laid."""
        seat, rack = self.current, self.racks[self.current]
        play = best_play(Position(self.table, tuple(rack), self.rules, seat not in self.opened))
        if play.placed:
            self.table = play.table
            self.opened.add(seat)
            rack[:] = (Counter(rack) - Counter(play.placed)).elements()
        elif self.pool:
            rack.append(self.pool.pop())
            if self.rules.no_play == "draw-and-give-back":
                self.pool.insert(0, rack.pop(self.dice.randrange(len(rack))))
        self._pass_on()
        return seat, play.placed

    def blunder(self):
        """The current player lays one tile alone, and takes it back. Gives that table."""
        rack = self.racks[self.current]
        table = Table([*self.table, rack[:1]])
        if penalty := self.rules.mistake_penalty:
            rack += [self.pool.pop() for _ in range(min(penalty, len(self.pool)))]
            self._pass_on()
        return table
