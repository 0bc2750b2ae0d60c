from collections import Counter

import pytest

from rummyscan import InputError, advise, check, load_rules, score
from rummyscan.solver.game.scoring import leaders
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.search.plays import Position
from tests.solver.exhaustive import legal_plays
from training.render.dice import Dice
from training.render.tables import random_sets

ROUND = {"Ann": "", "Bo": "r4 k9", "Cy": "J b1"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [39, -13, -26]),
        ({"melded": 60}, [99, -13, -26]),
        ({"one_go": True}, [78, -26, -52]),
        ({"melded": 60, "one_go": True}, [198, -26, -52]),
        ({"rules": "rummikub", "melded": 60, "one_go": True}, [44, -13, -31]),
        ({"rules": load_rules("kids", colours="rbky")}, [1, 0, 0]),
    ],
)
def test_going_out(options, expected):
    assert list(score(ROUND, **options).scores.values()) == expected


def test_the_arithmetic_is_shown_and_missing_melded_points_are_mentioned():
    answer = score(ROUND).to_json()
    assert "Cy holds 25 + 1 = 26" in answer["working"]
    assert "Ann scores 13 + 26 = +39" in answer["working"]
    assert "count 0" in answer["notes"][0]


def test_when_nobody_goes_out_the_lowest_rack_wins_and_ties_share():
    assert score({"A": "r9", "B": "r2", "C": "k7"}).scores == {"A": -7, "B": 12, "C": -5}
    assert score({"A": "r9", "B": "r2", "C": "k2"}).scores == {"A": -7, "B": 4, "C": 3}
    assert score({"A": "r9", "B": "r2"}, rules="kids").scores == {"A": 0, "B": 1}


@pytest.mark.parametrize(
    ("racks", "ended", "laid", "expected"),
    [
        ({"Ann": "r2 b5", "Bo": "k3"}, "Ann", 9, [13, 27]),
        ({"Ann": "r3", "Bo": "k3"}, "Ann", 10, [42, 7]),
        ({"Ann": "k8", "Bo": ""}, "Bo", 11, [-8, 70]),
        ({"Ann": "r2 b5", "Bo": "k3", "Cy": "b3"}, "Ann", 9, [20, 50, 0]),
        ({"Ann": "k1", "Bo": "r1", "Cy": "b3", "Di": "y9"}, "Bo", 10, [0, 75, 0, 0]),
    ],
)
def test_gin(racks, ended, laid, expected):
    assert list(score(racks, rules="gin", ended=ended, laid=laid).scores.values()) == expected


@pytest.mark.parametrize(
    ("racks", "options", "named"),
    [
        ({"A": "", "B": "", "C": "r1"}, {}, "Only one"),
        ({"A": ""}, {}, "2 to 4"),
        ({"A": "", "a": "r1"}, {}, "rename"),
        ({"A": "r1 r1", "B": "r1"}, {}, "3 copies"),
        (ROUND, {"melded": -1}, "Melded"),
        ({"A": "", "B": "r1"}, {"rules": "gin", "ended": "A", "laid": 7}, "not 7"),
        ({"A": "", "B": "r1"}, {"rules": "gin", "ended": "Zed", "laid": 8}, "Zed"),
        (ROUND, {"melded": 2.5}, "Melded"),
        (ROUND, {"ended": "Ann"}, "gin"),
    ],
)
def test_impossible_rounds_are_refused(racks, options, named):
    with pytest.raises(InputError, match=named):
        score(racks, **options)


def test_the_game_ends_when_the_target_is_reached():
    assert leaders({"A": 99, "B": 5}, 100) == []
    assert leaders({"A": 100, "B": 120}, 100) == ["B"]
    assert leaders({"A": 100, "B": 120}, 0) == []


def gin(rack, table="", **options):
    return advise(table, rack, rules="gin", **options)


def test_a_gin_rack_goes_down_with_eight_to_eleven_tiles():
    assert len(gin("r1-4 k5-8 b9 y9 r9").play.placed) == 11
    assert len(gin("r1-4 k5-8 b9 y11 r13").play.placed) == 8
    waiting = gin("r1-4 k5-7 b9 b10 y13 r8")
    assert (waiting.play.placed, str(waiting.gin.discard)) == ((), "y13")


def test_the_discard_is_taken_only_if_it_helps():
    rack = "r1-4 k5-7 b9 b10 y13"
    assert gin(rack, discard="b11").gin.take_discard
    assert len(gin(rack, discard="b11").play.placed) == 10
    assert gin(rack, discard="y2").gin.take_discard is False
    assert gin("r1-4 k1-4 b9 y12", discard="y13").gin.take_discard is False
    assert "Take the discard" in str(gin("r1-4 k1-4 b9 y12", discard="r5").hints[-1])


def test_leaving_the_discard_does_not_hide_that_the_rack_can_go_down():
    advice = gin("r1-4 b5-8 k1 k9", discard="y13")
    assert (advice.gin.take_discard, len(advice.play.placed)) == (False, 8)


def test_the_working_of_a_shared_win_adds_up():
    working = score({"A": "r3", "B": "k3", "C": "b4 y4"}).working
    assert working[3:5] == ("A scores (5 − 1) ÷ 2 + 1 = +3", "B scores (5 − 1) ÷ 2 = +2")


def test_a_gin_rack_of_the_wrong_size_is_mentioned():
    notes = score({"Ann": "", "Bo": "k3"}, rules="gin", ended="Ann", laid=8).notes
    assert "should have 11 tiles" in str(notes[0])


def test_a_revealing_player_reaches_the_lowest_remainder():
    assert gin("r1 r2 r3 b4 k13", table="k10-12 | y4-8").gin.remainder == 4
    rules, dice = load_rules("gin", highest=6), Dice(0)
    for _ in range(40):
        table = random_sets(dice, rules, 8)
        rack = tuple(dice.sample(list((rules.box - table.tiles).elements()), 5))
        most = max(map(rules.value, legal_plays(Position(table, rack, rules))), default=0)
        assert advise(table, rack, rules=rules).gin.remainder == rules.value(rack) - most


@pytest.mark.parametrize("players", [2, 3, 4])
def test_whole_rounds_of_gin(players):
    rules, dice = load_rules("gin"), Dice(players)
    pool = dice.sample(list(rules.box.elements()), rules.box.total())
    racks = [Counter(pool.pop() for _ in range(rules.dealt)) for _ in range(players)]
    discard, gone, table, seat = None, [], Table(), -1
    while pool and not table:
        seat = (seat + 1) % players
        if discard and gin(racks[seat].elements(), discard=discard).gin.take_discard:
            racks[seat][discard] += 1
        else:
            racks[seat][pool.pop()] += 1
            (gone if players == 2 else pool)[:0] = [discard] if discard else []
        advice = gin(racks[seat].elements())
        table, discard = advice.play.table, advice.gin.discard
        racks[seat] -= Counter(advice.play.placed or [discard])
    laid = table.tiles.total()
    assert check("", table, rules=rules).legal
    for rack in racks[seat + 1 :] + racks[:seat]:
        play = gin(rack.elements(), table).play
        assert not play.placed or check(table, play.table, rack.elements(), rules=rules).legal
        rack -= Counter(play.placed)
        table = play.table
    assert sum(racks, table.tiles + Counter(pool + gone)) == rules.box
    order = [(seat + i) % players for i in range(players)]
    left = [sum(tile.number for tile in racks[i].elements()) for i in order]
    expected = [{11: 50, 10: 25}.get(laid, 20)] + [0] * (players - 1)
    expected[left.index(min(left))] += 20 if players == 2 else 50
    if players == 2:
        expected = [expected[0] - left[0], expected[1] - left[1] + 10 * (left[1] <= left[0])]
    revealed = {str(i): racks[i].elements() for i in order}
    scored = score(revealed, rules=rules, ended=str(seat), laid=laid)
    assert list(scored.scores.values()) == expected
