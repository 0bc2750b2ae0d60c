"""Several devices play real tiles through the server, while it is restarted under them."""

import json
import random
import re
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rummyscan.solver.game.rules import preset
from rummyscan.solver.game.tiles import Table, in_order, names, written
from rummyscan.solver.search.plays import Position, best_play
from tests.webui.household import House

PLAYERS = ["Ann", "Bo", "Cy"]
DEVICES = st.integers(0, len(PLAYERS))
OWN = {"mine", "can_hint", "tally"}


@dataclass
class RealTable:
    """Where every tile really is."""

    racks: list
    pool: list
    table: Table = field(default_factory=Table)
    opened: set = field(default_factory=set)
    current: int = 0


class Evening(RuleBasedStateMachine):
    @initialize(game=st.sampled_from(["classic", "rummikub", "kids"]), seed=st.integers(0, 99))
    def deal(self, game, seed):
        house_rules = {"timer": 0, "opening_points": 10}
        self.rules, self.folder = preset(game).changed(house_rules), tempfile.TemporaryDirectory()
        self.house = House(Path(self.folder.name))
        self.house.start(PLAYERS, game, **house_rules)
        self.phones = [self.house.phone(name) for name in PLAYERS]
        pool = list(self.rules.box.elements())
        random.Random(seed).shuffle(pool)
        racks = [[pool.pop() for _ in range(self.rules.dealt)] for _ in PLAYERS]
        self.real, self.past, self.sent = RealTable(racks, pool), [], []
        for phone, rack in zip(self.phones, racks, strict=True):
            phone.show_rack(written(rack))

    def teardown(self):
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def goes_on(self):
        return all(self.real.racks)

    def command(self, device, path, **fields):
        client = self.house.devices[device].client
        fields["revision"] = client.get("/api/round").json["revision"]
        self.sent.append((path, fields))
        reply = client.post(path, json=fields)
        assert reply.status_code == 200, reply.json
        return reply.json

    def close_turn(self):
        """Gives the seat whose turn it was."""
        self.past.append(deepcopy(self.real))
        seat, self.real.current = self.real.current, (self.real.current + 1) % len(PLAYERS)
        return seat

    def draw_tiles(self, seat, count):
        for _ in range(min(count, len(self.real.pool))):
            self.real.racks[seat].append(self.real.pool.pop())
            self.phones[seat].name_tile(drew=str(self.real.racks[seat][-1]))

    @precondition(goes_on)
    @rule(device=DEVICES)
    def play(self, device):
        real = self.real
        rack = real.racks[real.current]
        play = best_play(
            Position(real.table, tuple(rack), self.rules, real.current not in real.opened)
        )
        if not play.placed:
            return self.draw(device)
        assert self.command(device, "/api/round/turns", table=str(play.table))["verdict"] == "legal"
        real.opened.add(self.close_turn())
        real.table = play.table
        for tile in play.placed:
            rack.remove(tile)

    @precondition(goes_on)
    @rule(device=DEVICES)
    def draw(self, device):
        self.command(device, "/page/drew")
        seat = self.close_turn()
        self.draw_tiles(seat, 1)
        if self.rules.no_play == "draw-and-give-back":
            self.real.pool.insert(0, self.real.racks[seat].pop(0))
            self.phones[seat].name_tile(gave=str(self.real.pool[0]))

    @precondition(goes_on)
    @rule(device=DEVICES)
    def blunder(self, device):
        table = Table([*self.real.table, self.real.racks[self.real.current][:1]])
        answer = self.command(device, "/api/round/turns", table=str(table))
        assert (answer["verdict"], answer["penalty"]) == ("illegal", self.rules.mistake_penalty)
        if answer["penalty"]:
            self.draw_tiles(self.close_turn(), answer["penalty"])
        else:
            self.sent.pop()  # it changed nothing, so it may be sent again

    @precondition(lambda self: self.past)
    @rule(device=DEVICES)
    def undo(self, device):
        self.command(device, "/api/round/undo")
        self.real = self.past.pop()

    @precondition(lambda self: self.sent)
    @rule(device=DEVICES, age=st.integers(1, 4))
    def send_again(self, device, age):
        path, fields = self.sent[-age:][0]
        assert self.house.devices[device].client.post(path, json=fields).status_code == 409

    @rule()
    def restart(self):
        self.house.restart()

    @invariant()
    def all_agree_and_each_sees_one_rack(self):
        real, screens = self.real, [device.screen for device in self.house.devices]
        first = screens[0]
        assert all(screen[key] == first[key] for screen in screens for key in first.keys() - OWN)
        assert (first["tiles"], first["pool"]) == (list(map(len, real.racks)), len(real.pool))
        assert (first["table"], first["current"]) == (str(real.table), real.current)
        assert first["opened"] == [seat in real.opened for seat in range(len(PLAYERS))]
        held = Counter(tile for screen in screens[1:] for tile in screen["mine"]["rack"])
        assert held + Counter(names([*real.pool, *real.table.tiles.elements()])) == Counter(
            names(self.rules.box.elements())
        )
        for screen, rack in zip(screens, [[], *real.racks], strict=True):
            assert (screen["mine"] or {}).get("rack", []) == names(in_order(rack))
            # A verdict may name the tile that was wrongly laid, for all to see.
            sent = json.dumps({**screen, "notice": None, "version": None})
            known = names([*rack, *real.table.tiles])
            assert first["over"] or set(re.findall(r"\b[rbkgy]\d+\b", sent)) <= set(known)


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=5, stateful_step_count=25, deadline=None)
