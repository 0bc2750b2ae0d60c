"""Whole games through the server, in every mode, by a family that slips up.

The model knows the true racks, and answers every question truly. After each command no winner
may hold a tile, and no device may have been sent another's rack. After each slip has been
repaired, a count that is shown as exact must be true.
"""

import json
import random
import re
from collections import Counter
from urllib.parse import unquote

import pytest

from rummyscan.solver.game.rules import preset
from rummyscan.solver.game.tiles import names, written
from rummyscan.solver.play.commands import ShowTable
from rummyscan.solver.referee.following.observations import CameraReport, PoolTouched, TableChanged
from rummyscan.vision.live.pool import ONE_GONE
from rummyscan.webui import clock
from tests.webui.household import House
from tests.webui.real_table import RealTable

PLAYERS, HOURS = ["Ann", "Bo", "Cy"], [6, 10, 2]
SEATS = range(len(PLAYERS))
HOUSE_RULES = {"timer": 0, "opening_points": 10, "dealt": 7}
ROUNDS, MOST_TURNS = 2, 45
PAGES = "/check", "/check", "/play", "/review", "/scores"
TILE = re.compile(r"\b[rbkgy]\d\d?\b(?!=)")  # y1= is a line's end in SVG


class Family:
    """What every mode has in common: the devices, the checks, and the end of a round."""

    def __init__(self, folder, rules, seed):
        self.dice, self.rules = random.Random(f"{rules} {seed}"), preset(rules).changed(HOUSE_RULES)
        self.house = House(folder)
        self.house.start(PLAYERS, rules, self.mode, **HOUSE_RULES)
        self.laptop, self.phones = self.house.laptop, [self.house.phone(name) for name in PLAYERS]
        self.totals, self.sent, self.episodes = [0] * len(PLAYERS), [], Counter()
        self.screen = self.laptop.screen

    def play_round(self):
        self.real = RealTable(self.rules, len(PLAYERS), self.screen["current"], self.dice)
        self.may_know = {device: set() for device in self.house.devices}
        self.begin()
        while self.real.out is None and self.real.turns < MOST_TURNS and len(self.real.pool) > 9:
            episode = self.dice.choice([*self.ways, self.restart, self.send_again])
            self.episodes[episode.__name__] += 1
            episode()
            self.answer_whether_out()
            self.check_counts()
        self.score()

    def do(self, command, device=None, **fields):
        device = device or self.laptop
        fields |= {key: self.screen[key] for key in ("revision", "round_id")}
        for each in self.house.devices if "table" in fields else [device]:
            self.may_know[each] |= set(TILE.findall(json.dumps(fields)))
        device.address = "/join"  # the quickest to draw
        if device.do(command, **fields)["revision"] != fields["revision"]:
            self.sent.append((command, fields))
        return self.check_screens()

    def check_screens(self):
        self.screen = screen = self.laptop.screen
        assert screen["out"] is None or not self.real.racks[screen["out"]]
        device = self.dice.choice(self.house.devices)
        if not screen["over"]:
            page = device.go(self.dice.choice(PAGES)).page
            # These name tiles that a row or a rack needs, whoever holds them.
            for needed in page.select(".ghost, .fault + .row, #wanted, head"):
                needed.extract()
            assert set(TILE.findall(unquote(str(page)))) <= self.may_know[device]
            device.address = "/join"
        return screen

    def check_counts(self):
        for shown, true in zip(self.screen["counts"], self.real.counts, strict=True):
            assert shown.endswith("?") or shown == str(true), (self.screen, self.real.counts)

    def answer_whether_out(self):
        if (seat := self.screen["maybe_out"]) is not None:
            self.do("not-out") if self.real.racks[seat] else self.do("end", out=seat)

    def restart(self):
        before = self.laptop.client.get("/api/round").json
        self.house.restart()
        assert self.laptop.client.get("/api/round").json == before

    def send_again(self):
        for command, fields in self.sent[-3:]:
            assert self.laptop.send(command, **fields).status_code == 409

    def count_again(self):
        """The repair for when nobody remembers what happened."""
        real = self.real
        self.do("take-up", table=str(real.table))
        for seat in SEATS:
            if self.screen["opened"][seat] != (seat in real.opened):
                self.do("opened", seat=seat, opened=seat in real.opened)
        self.do("counts", counts=dict(enumerate(real.counts)))
        self.do("their-turn", seat=real.current)
        if real.out is None:
            assert self.screen["counts"] == list(map(str, real.counts))

    def score(self):
        real = self.real
        if not self.screen["over"]:
            self.do("end", out=real.out)
        values = [self.rules.value(rack) for rack in real.racks]
        for seat, rack in enumerate(self.screen["tally"]["racks"]):
            if rack:
                self.do("count-rack", seat=seat, rack={"total": values[seat]})
        if self.screen["tally"]["counts_melds"]:
            self.do("declare", melded=0, one_go=False)
        scores = self.screen["tally"]["scores"]
        assert max(scores) == max(scores[seat] for seat in SEATS if values[seat] == min(values))
        if not self.rules.is_for_children:
            assert all(scores[s] == min(values) - values[s] for s in SEATS if scores[s] < 0)
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]
        self.restart()
        assert self.do("next-round")["game"]["totals"] == self.totals


class KeepingScores(Family):
    mode = "scores"

    def begin(self):
        self.ways = [self.play_unseen] * 6 + [self.end_too_early]

    def play_unseen(self):
        self.real.take_turn()

    def end_too_early(self):
        self.do("end")
        self.do("undo")

    def check_counts(self):
        """None is shown."""


class Tapping(Family):
    mode = "taps"

    def begin(self):
        self.ways = [
            *[self.tidy_turn, self.turn_from_a_phone] * 2,
            *[self.silent_turn, self.forgotten_done, self.forgotten_draw, self.stray_tap],
            *[self.blunder, self.take_a_seat, self.lose_track],
        ]
        for seat in SEATS[1:]:  # Ann's rack is never known
            self.show_rack(seat)

    def show_rack(self, seat):
        if seat and self.real.racks[seat] and not self.screen["over"]:
            self.do("rack", self.phones[seat], rack=written(self.real.racks[seat]))

    @property
    def question(self):
        return (self.screen["notice"] or {}).get("kind")

    def announce(self, seat, laid, device=None, **how):
        if laid:
            self.do("table", device, table=str(self.real.table), how="photo")
            self.do("done", device, **how)
        else:
            self.do("drew", device)
            if self.question == "penalty":
                self.do("drew", device, seat=seat)

    def say_whose(self, *turns):
        """Answer each question with the tiles of the next of these turns."""
        for seat, laid in turns:
            if laid and self.question == "whose":
                self.do("give", turn=self.screen["turns"], seat=seat, tiles=written(laid))

    def tidy_turn(self):
        turn = self.real.take_turn()
        self.announce(*turn)
        self.say_whose(turn)
        self.show_rack(turn[0])

    def turn_from_a_phone(self):
        seat, laid = self.real.take_turn()
        if laid:
            out = self.real.out is not None
            self.do("lay", self.phones[seat], table=str(self.real.table), out=out)
        else:
            self.do("drew", self.phones[seat], seat=seat)
        self.show_rack(seat)

    def silent_turn(self):
        """One player taps nothing, and the next says that it is their turn."""
        silent = self.real.take_turn()
        if self.real.out is not None:
            return self.count_again()
        self.do("their-turn", seat=self.real.current, others_drew=True)
        if self.dice.random() < 0.5:
            self.do("table", table=str(self.real.table))
            self.say_whose(silent)
            self.tidy_turn()
        else:
            turn = self.real.take_turn()
            self.do("table", table=str(self.real.table))
            self.do("done") if turn[1] else None
            self.say_whose(silent, turn)
            self.announce(*turn) if not turn[1] else None
            self.show_rack(turn[0])
        return self.show_rack(silent[0])

    def forgotten_done(self):
        """The next player's Done is taken for both, unless something gives the slip away."""
        number, first = self.screen["turns"], self.real.take_turn()
        if not first[1] or self.real.out is not None:
            self.announce(*first)
            self.say_whose(first)
            return self.show_rack(first[0])
        second = self.real.take_turn()
        self.do("table", table=str(self.real.table))
        self.do("done")
        if second[1]:
            self.answer_whether_out() if self.real.racks[first[0]] else None
            self.do("give", turn=number, seat=second[0], tiles=written(second[1]), earlier=False)
        else:
            self.say_whose(first)
            self.announce(*second)
        self.show_rack(first[0])
        return self.show_rack(second[0])

    def forgotten_draw(self):
        """A draw is dropped from the list by mistake, and added again a turn later."""
        seat, laid = turn = self.real.take_turn()
        self.announce(*turn)
        self.say_whose(turn)
        if not laid:
            self.do("drop", turn=self.screen["turns"] - 1)
            self.do("add-draw", seat=seat)
        self.show_rack(seat)

    def stray_tap(self):
        self.do("drew", seat=self.screen["current"])
        self.do("undo")

    def blunder(self):
        seat = self.real.current
        self.do("table", table=str(self.real.blunder()))
        self.do("done")
        if self.question == "whose":  # the last blunder's tile is its twin
            self.do("give", turn=self.screen["turns"], seat=seat, earlier=False)
        if self.rules.mistake_penalty:
            assert self.do("drew")["notice"]["kind"] == "penalty"
            self.do("drew", seat=seat)
            self.show_rack(seat)
        else:
            self.do("table", table=str(self.real.table))

    def take_a_seat(self):
        thief, (own, other) = self.phones[1], (1, 2)
        thief.do("sit", name=PLAYERS[other], anyway=True)
        assert thief.screen["mine"]["rack"] is None
        self.do("rack", thief, rack=written(self.real.racks[own]))
        thief.do("sit", name=PLAYERS[own], anyway=True)
        self.show_rack(other)

    def lose_track(self):
        """For some turns, taps are missed or made at random, and only "Is Bo out?" is answered."""
        for _ in range(self.dice.randint(2, 6)):
            if self.real.out is None and not self.screen["over"]:
                self.real.take_turn()
                self.do("table", table=str(self.real.table))
                tap = self.dice.choice(["done", "done", "drew", None])
                self.do(tap) if tap else None
                self.answer_whether_out()
        if not self.screen["over"]:
            self.count_again()
            for seat in SEATS:
                self.show_rack(seat)

    def check_counts(self):
        if not self.screen["over"]:
            super().check_counts()
            if self.real.out is None:
                assert self.screen["current"] == self.real.current
                assert self.screen["counts"] == list(map(str, self.real.counts))


class Filming(Family):
    mode, now = "hands-free", 1_800_000_000

    def begin(self):
        self.ways = [self.seen_turn] * 6 + [self.unseen_arm, self.wrong_arm, self.missed_draw]
        self.recent = []
        for seat, hour in enumerate(HOURS):
            self.laptop.do("side", seat=seat, hour=hour)
        self.do("rack", self.phones[1], rack=written(self.real.racks[1]))
        self.wait(2)
        self.do("their-turn", seat=self.real.current)

    def wait(self, seconds):
        """One report a second, as the live camera passes them on."""
        host, table = self.house.app.extensions["host"], self.real.table
        for device in self.house.devices:
            self.may_know[device] |= set(names(table.tiles))
        for _ in range(seconds):
            self.now += 1
            report = CameraReport(self.now, table, settled=tuple(self.recent), pool_in_view=True)
            with host.lock:
                host.apply(ShowTable(str(table), how="camera", revision=host.state.revision))
                host.camera.hands_free.see(report, None)
            self.recent = []
        self.check_screens()

    def filmed_turn(self, arm, *, sees_draws=True):
        seat, laid = self.real.take_turn()
        arms = () if arm is None else ((HOURS[(seat + arm) % len(PLAYERS)], 1.0),)
        if laid:
            self.recent = [
                TableChanged(self.now + 1, str(self.real.table), arms, pool_in_view=True)
            ]
        elif sees_draws:
            self.recent = [PoolTouched(self.now + 1, arms, ONE_GONE)]
        self.wait(10)
        if self.screen["camera"] and self.screen["camera"]["asks_who"]:
            self.laptop.do("played", seat=seat)
        self.answer_whether_out()

    def repaired(self):
        if not self.screen["over"]:
            self.count_again()

    def seen_turn(self):
        self.filmed_turn(0)

    def unseen_arm(self):
        self.filmed_turn(None)
        self.repaired()

    def wrong_arm(self):
        self.filmed_turn(1)
        self.repaired()

    def missed_draw(self):
        self.filmed_turn(0, sees_draws=False)
        self.repaired()

    def count_again(self):
        self.do("their-turn", seat=self.real.current, others_drew=False)
        super().count_again()
        self.wait(1)

    def check_counts(self):
        if not self.screen["over"]:
            super().check_counts()


GAMES = [(Tapping, "kids", 0), (KeepingScores, "classic", 0)]
MORE_GAMES = [
    pytest.param(kind, rules, seed, marks=pytest.mark.slow)
    for kind, rules, seeds in [
        (Tapping, "kids", (1, 2)),
        (Tapping, "classic", (0, 1, 2)),
        (Tapping, "rummikub", (0, 1)),
        (Filming, "kids", (0, 2)),
        (Filming, "rummikub", (0,)),
        (KeepingScores, "kids", (0,)),
    ]
    for seed in seeds
]


@pytest.mark.parametrize(("kind", "rules", "seed"), GAMES + MORE_GAMES)
def test_a_whole_game(tmp_path, monkeypatch, kind, rules, seed):
    family = kind(tmp_path, rules, seed)
    if kind is Filming:
        monkeypatch.setattr(clock, "now", lambda: family.now)
    for _ in range(ROUNDS):
        family.play_round()
    assert len(family.episodes) > 3
