"""How close a rack is, and what a child is shown."""

from collections import Counter

import pytest

from rummyscan import advise, best_play, check, load_rules
from rummyscan.solver.advice import closeness
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.tiles import names
from rummyscan.solver.referee.more import what_more
from rummyscan.solver.search.plays import Position


def test_a_rack_too_low_to_open_is_told_its_points_and_its_draws():
    advice = advise("", "r7-9 k1 k2 y12 y13", opening=True)
    assert "Your sets make 24 of the 30 points." in advice.notes
    assert set(names(advice.close.draws)) == {"r6", "r10", "k3", "y11", "J"}
    assert advice.notes[-1].endswith("10 of the 99 unseen tiles.")


def test_the_draws_named_are_exactly_those_that_give_a_play():
    table, rack = "r1-3 | r1-3 | g9 b9 y9", "b5 b6 y1"
    rules, seen = load_rules("kids"), Counter(parse_tiles(f"{table} {rack}"))
    helps = {t for t in rules.box - seen if best_play(table, f"{rack} {t}", rules=rules).placed}
    draws = advise(table, rack, rules=rules).close.draws
    assert set(draws) == helps and names(draws[:2]) == ["b4", "b7"]


def test_no_hint_says_how_close_the_rack_is(cli):
    ran = cli("suggest", "--rules", "kids", "--rack", "b5 b6", "--opening", "--hint", "4")
    assert "blue" not in ran.out
    assert "the blue 4" in cli("suggest", "--rules", "kids", "--rack", "b5 b6").out


def test_out_of_time_nothing_is_claimed_about_the_draws(monkeypatch):
    monkeypatch.setattr(closeness, "_SECONDS", 0)
    assert advise("", "r7-9", opening=True).close.sentences == []


def test_a_rack_that_only_holds_back_its_joker_is_not_told_what_it_lacks():
    assert advise("r1-3", "J k9", keep_jokers=True).close is None


@pytest.mark.parametrize(
    ("table", "rack", "laid", "ending"),
    [
        ("r1-3", "r4-6", "r4", "2 more tiles could have gone down: red 5 and red 6."),
        ("", "r5-8 b5 k5", "r5 b5 k5", "red 6, red 7 and red 8."),
        ("", "r4-7 b5 k5", "r5 b5 k5", "red 4, red 6 and red 7, in place of blue 5 and black 5."),
        ("r1-3", "r4 k9", "r4", "Well done!"),
    ],
)
def test_the_tiles_that_could_have_gone_down_are_named(table, rack, laid, ending):
    position = Position(parse_table(table), parse_tiles(rack), load_rules())
    assert str(what_more(position, Counter(parse_tiles(laid)))).endswith(ending)


@pytest.mark.parametrize(
    ("row", "marks"),
    [
        ("y2 y3 y5", [("ghost", 2, "y4")]),
        ("y6 y3 y2", [("ghost", 1, "y5"), ("ghost", 1, "y4")]),
        ("b1 y4 y5 y7 y8", [("odd", 0, "b1"), ("ghost", 3, "y6")]),
        ("y2 b3 y4", [("odd", 1, "b3")]),
        ("r6 b6 r6", [("odd", 2, "r6")]),
        ("r5 r7", [("ghost", 1, "r6")]),
        ("r2 r4 J", [("odd", 2, "J"), ("ghost", 1, "J")]),
        ("J r2 r4", [("odd", 0, "J"), ("ghost", 2, "J")]),
        ("r2 r4 r6 J", [("odd", 3, "J"), ("ghost", 1, "J"), ("ghost", 2, "r5")]),
        ("r1-3 b5-7", [("space", 3, None)]),
    ],
)
def test_a_fault_can_be_drawn(row, marks):
    drawn = [
        m.to_json() for fault in check(f"g1-3 | {row}", rules="kids").faults for m in fault.marks
    ]
    assert [(m["kind"], m["index"], m["tile"]) for m in drawn] == marks
    assert {m["row"] for m in drawn} == {1}


@pytest.mark.parametrize("row", ["r2 r4 J", "J r2 r4", "r4 r2 J", "r2 r5 J J", "r2 r3 r5 J r6"])
def test_no_tile_is_asked_for_when_a_joker_only_has_to_move(row):
    (fault,) = check(row).faults
    assert "joker" in fault.message and "needs" not in fault.message


@pytest.mark.parametrize("row", ["r1-3 k5-7", "r1-3 r3-5", "r1 b1 k1 r2 b2 k2"])
def test_sets_that_touch_are_only_told_to_leave_a_space(row):
    (fault,) = check(row).faults
    assert "Leave a space" in fault.message and fault.only_needs_a_space


def test_hints_light_the_tile_and_then_the_set():
    ladder = advise("b1-3 | r3-5", "r6 y9", rules="kids").ladder
    glowing = [(names(hint.rack), hint.rows) for hint in ladder]
    assert glowing == [([], ()), (["r6"], ()), (["r6"], (1,)), (["r6"], (1,))]


@pytest.mark.parametrize(
    ("table", "rack"), [("r3-5", "J b7 y7 g7"), ("r1-7", "J b4 y4"), ("r3-5", "J r6")]
)
def test_a_hint_spends_no_joker_when_plain_tiles_will_do(table, rack):
    assert "joker" not in " ".join(advise(table, rack, rules="kids").hints)


def test_a_hint_spends_the_joker_when_nothing_else_plays():
    assert advise("r3-5", "J b9", rules="kids").hints[1] == "Look at your joker."


def test_a_gin_hint_says_first_what_to_take():
    rack = "r1 r2 k5 k6 b9 b12 y13 y1 y7 k10"
    assert advise("", rack, rules="gin", discard="r3").hints[0] == "Take the discard."
    assert advise("", rack, rules="gin", discard="b4").hints[0] == "Draw from the pool."
