"""Real tiles, played by the product's own advice, through a round that must keep count of them."""

from collections import Counter

import pytest

from rummyscan import advise, load_rules
from rummyscan.solver.game.tiles import in_order, written
from rummyscan.solver.referee.events import RackChanged, RackSeen
from rummyscan.solver.referee.round import Round
from tests.solver.test_plays import assert_steps_lead_to
from training.render.dice import Dice


@pytest.mark.parametrize(
    "rules",
    [
        *map(load_rules, ["classic", "rummikub", "kids", "kids-mini", "gin"]),
        load_rules(variations=[2, 4, 6]),
        load_rules(variations=[3, 5], play_on_after_opening=True),
        load_rules(variations=[1, 7]),
    ],
    ids=lambda rules: f"{rules.name}{len(rules.house_rules) or ''}",
)
def test_a_whole_round_accounts_for_every_tile(rules):
    dice, pool, discards = Dice(1), list(rules.box.elements()), []
    dice.shuffle(pool)
    round_ = Round.deal(rules, ["Ann", "Bo", "Cy"])
    racks = [[pool.pop() for _ in range(seat.tiles)] for seat in round_.state.seats]
    round_ = round_.replay(RackSeen(seat, written(rack)) for seat, rack in enumerate(racks))

    def draw():
        rack.append(pool.pop())
        return RackChanged(seat, drew=str(rack[-1]))

    def give(tile):
        rack.remove(tile)
        discards.append(tile)
        while len(discards) > rules.is_gin:
            pool.insert(dice.randint(0, len(pool)), discards.pop(0))
        return RackChanged(seat, gave=str(tile))

    while not round_.state.over and len(round_.state.turns) < 120:
        seat, table = round_.state.current, round_.state.table
        rack, gin_waits = racks[seat], rules.is_gin and (table or not round_.state.turns)
        draws = bool(pool) and not gin_waits
        if draws and rules.turn_start != "play":
            round_ = round_.push(draw())
        advice = advise(table, rack, rules=rules, opening=not round_.state.seats[seat].opened)
        if advice.play.placed:
            assert_steps_lead_to(table, advice.play)
            round_, verdict = round_.done(advice.play.table, 0)
            assert verdict.legal
            for tile in advice.play.placed:
                rack.remove(tile)
        else:
            round_ = round_.draw(0)
            if draws and rules.turn_start == "play":
                round_ = round_.push(draw())
        if advice.give_up:
            round_ = round_.push(give(advice.give_up))
        state = round_.state
        assert sum(map(Counter, [pool, discards, *racks]), state.table.tiles) == rules.box
        assert [each.rack for each in state.seats] == list(map(in_order, racks))
        assert all(each.rack_is_whole for each in state.seats) and state.pool == len(pool)
    assert len(round_.state.table) >= 2
    if not rules.is_gin:
        assert round_.state.out == next((seat for seat, rack in enumerate(racks) if not rack), None)
