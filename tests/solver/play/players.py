"""People tapping commands into a game state, with no server and no browser."""

from dataclasses import replace

import msgspec

from rummyscan import load_rules
from rummyscan.solver.game.tiles import written
from rummyscan.solver.play import commands, racks
from rummyscan.solver.play.apply import apply
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.state import GameState, Sender
from rummyscan.solver.play.telling import count_of, outcomes

ANN, BO, CY = range(3)


class Players:
    """Each player has a device that is named after their seat. `by=None` is the shared screen."""

    def __init__(self, rules="kids", count=3, mode="taps", **settings):
        rules, self.now = load_rules(rules, **settings), 1_800_000_000
        game = Game.new("key", ["Ann", "Bo", "Cy"][:count], rules, 0, self.now)
        self.game = replace(GameState.dealt(game, mode, rules), round_id=1)

    def _command(self, name, fields):
        sent = {"do": name, "revision": self.game.revision, "round_id": self.game.round_id}
        return msgspec.convert(sent | fields, commands.Tap)

    def tap(self, name, by=None, **fields):
        sender = Sender(f"device {by}", by)
        self.game = apply(self.game, self._command(name, fields), self.now, sender)
        return self

    def ways(self, name, **fields):
        found = outcomes(self.game, self._command(name, fields), self.now)
        return [" ".join(map(str, way.changes)) for way in found]

    def show(self, table, **fields):
        return self.tap("table", table=table, **fields)

    def play(self, *tables):
        """Whole turns at the shared screen. None is a draw."""
        for table in tables:
            self.tap("drew") if table is None else self.show(table).tap("done")
        return self

    def answer(self, seat, tiles=None):
        assert self.verdict == "whose"
        return self.tap("give", turn=len(self.state.turns), seat=seat, tiles=tiles)

    def rack_of(self, seat):
        return written(racks.own_rack(self.game, seat, f"device {seat}"))

    @property
    def state(self):
        return self.game.round.state

    @property
    def verdict(self):
        return self.game.pending.verdict and self.game.pending.verdict.kind

    @property
    def counts(self):
        return " ".join(count_of(self.state, seat) for seat in range(len(self.state.seats)))

    @property
    def turns(self):
        names = self.game.round.players
        return ", ".join(f"{names[t.seat]} {written(t.laid) or t.kind}" for t in self.state.turns)
