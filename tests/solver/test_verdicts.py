import json
from collections import Counter

import pytest

from rummyscan import check, load_rules, restore
from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.tiles import JOKER, Table, written
from rummyscan.solver.referee.doubts import Doubt
from rummyscan.solver.referee.faults import Spot
from rummyscan.solver.referee.verdicts import Attempt, judge
from tests.conftest import rows_of
from tests.solver.exhaustive import tables_of
from tests.solver.test_plays import assert_steps_lead_to, replay
from training.render.dice import Dice
from training.render.tables import random_sets


def codes(verdict):
    return [fault.code for fault in verdict.faults]


def test_shared_moves(shared, cli):
    for case in json.loads((shared / "cases" / "moves.json").read_text()):
        ran = cli(
            *("check", "--json", "--rules", case["rules"], "--table", case["table"]),
            *("--after", case["new_table"], "--rack", case["rack"]),
            *["--opening"] * case["opening"],
        )
        assert (ran.status, ran.json["verdict"]) == [(1, "illegal"), (0, "legal")][case["legal"]]
        assert case["legal"] or case["code"] in [fault["code"] for fault in ran.json["faults"]]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("r5 r6 J", []),
        ("r5 J J", []),
        ("r7 r6 r5", []),
        ("r5 r6", ["too-short"]),
        ("r3 b3 k3 y3 J", ["too-long"]),
        ("r4 r5 r7 r9", ["gap", "gap"]),
        ("r4 J r8", ["gap"]),
        ("r4 b5 r6", ["mixed-colours"]),
        ("r4 r5 r6 b8", ["mixed-colours", "gap"]),
        ("r5 r6 r7 b1", ["mixed-colours"]),
        ("r6 b6 r6", ["repeated-colour"]),
        ("b2 b3 b3 b5", ["repeated-number", "gap"]),
        ("r12 r13 r1", ["past-the-end"]),
        ("r11 r12 r13 J", ["past-the-end"]),
        ("J r1 r2", ["past-the-end"]),
        ("r5 J r6", ["not-a-set"]),
        ("r5 b5 k6", ["not-a-set"]),
        ("r1 b6 k9", ["not-a-set"]),
    ],
)
def test_every_fault_of_a_row_is_reported(row, expected):
    verdict = check(row)
    assert codes(verdict) == expected
    assert all(fault.tiles for fault in verdict.faults)


def test_a_fault_speaks_to_a_child_and_points_at_its_tiles():
    assert check("k1-3 | r4 r5 r7").faults[0].to_json() == {
        "code": "gap",
        "message": "This run jumps from 5 to 7. It needs a red 6.",
        "tiles": [{"tile": "r5", "row": 1, "index": 1}, {"tile": "r7", "row": 1, "index": 2}],
    }


def test_a_gap_asks_only_for_what_its_jokers_do_not_fill():
    assert check("r4 J r7").faults[0].message.endswith("It needs a red 6.")


def test_sets_that_touch_are_told_to_leave_a_space():
    assert "Leave a space before the black 5." in check("r1-3 k5-7").faults[0].message
    assert check("", "r10-12 k5-7").penalty == 0


def test_a_jumbled_run_is_legal_and_earns_a_note():
    verdict = check("y3 y5 y4")
    assert verdict.legal and "in order" in verdict.notes[0]


@pytest.mark.parametrize(
    ("rules", "before", "after", "rack", "opening", "expected"),
    [
        ("classic", "r1-4", "r1-3 | k1-3", None, False, ["taken-back"]),
        ("classic", "r1-3", "r1-4", "b4", False, ["not-on-rack"]),
        ("classic", "r1-6", "r1-3 | r4-6", None, False, ["nothing-played"]),
        ("classic", "", "r1-3", None, True, ["low-opening"]),
        ("classic", "", "r1-3 | k9 k10", None, True, ["too-short", "low-opening"]),
        ("classic", "b4-6", "b4-7 | r10-12", None, True, ["opening-touches-table"]),
        ("classic", "r5-7 J", "r5-7 | k2 b2 J", None, False, ["joker-not-swapped"]),
        (
            "classic",
            "r4-6 | b4 r4 k4 | J k8 k9",
            "r5 r6 | b4 r4 k4 r4 | J k8-10",
            None,
            False,
            ["too-short", "repeated-colour"],
        ),
        ("rummikub", "r5-7 J", "r5-7 | k2 b2 J", None, False, []),
        ("kids", "b7 b8 J b10", "J b7-10", None, False, ["joker-needs-new-set"]),
        ("gin", "", "r1-3 | k5-8", None, False, ["low-opening"]),
        ("gin", "", "r1-4 | k5-8", None, True, []),
        ("gin", "r1-4 | k5-8", "r1-4 | k5-8", None, False, []),
    ],
)
def test_faults_of_a_turn(rules, before, after, rack, opening, expected):
    assert codes(check(before, after, rack, rules=rules, opening=opening)) == expected


@pytest.mark.parametrize(
    ("before", "after", "opening"),
    [
        ("", "r3 J r5", True),
        ("", "b3 b4 J b6", True),
        ("", "r1 b1 J", True),
        ("", "r8 b8 y8", True),
        ("r8 b8 y8", "r8 b8 y8 | r7 g7 b7 | y2 y3 J", True),
        ("r2-6", "r2-7", False),
        ("r9 g9 y9", "r9 g9 y9 b9", False),
        ("b5-7 J b9 b10 | r2-5", "b6 b7 J b9 b10 | r2-4 | b5 r5 g5", False),
        ("r1-7", "r1-3 | r5-7 | r4 g4 b4", False),
        ("b7 b8 J b10", "b7-10 | y5 y6 J y8", False),
    ],
)
@pytest.mark.parametrize("rules", ["kids", "kids-mini"])
def test_the_examples_on_the_childrens_sheet(rules, before, after, opening):
    assert check(before, after, rules=rules, opening=opening).legal


def test_a_low_opening_says_by_how_much_and_names_the_penalty():
    verdict = check("", "r2-5 | k4-6", opening=True)
    assert "29 points" in verdict.faults[0].message and "1 too few" in verdict.faults[0].message
    assert verdict.penalty == 3 and "draw 3 tiles" in verdict.notes[0]
    assert check("", "r1-3", rules="rummikub", opening=True).penalty == 3
    assert check("", "r1 r2", rules="kids", opening=True).penalty == 0
    assert check("r5-7 k1", "r5-7 k1 | b1-3").penalty == 0


def test_an_opening_fault_says_when_the_table_may_be_used():
    assert "Next turn" in check("r5-7", "r5-8", opening=True).faults[0].message


@pytest.mark.parametrize(
    ("before", "after", "rack", "fix"),
    [
        ("r3-5", "r3-5 r7", "r6 r7", "Add red 6 to the row with red 3 and red 4."),
        (
            "y6 k6 r6 J",
            "y6 k6 r6 | J J b4",
            "b4 J",
            "Put these in this order: blue 4, the joker and the joker.",
        ),
        ("r3-5", "r3-5 r7", "r7", "Take red 7 back to the rack."),
        (
            "r11-13",
            "r11-13 J",
            "J",
            "Put these in this order: the joker, red 11, red 12 and red 13.",
        ),
        (
            "r3-5 | k7-9",
            "r3-5 k6 | k7-9",
            "k6",
            "Move black 6 from the row with red 3 and red 4 to the black run 7–9.",
        ),
    ],
)
def test_the_smallest_fix(before, after, rack, fix):
    assert [step.text for step in check(before, after, rack).fix] == [fix]


def test_on_request_it_says_whether_more_could_have_gone_down():
    assert "2 more tiles" in str(check("r1-3", "r1-4", "r4-6", more=True).notes[0])
    assert "No play lays more" in str(check("r1-3", "r1-4", "r4 k9", more=True).notes[0])
    assert not check("r1-3", "r1-4", "r4-6").notes


def doubt(row, index, tile, other):
    return Doubt("after", Spot(parse_tile(tile), row, index), (other and parse_tile(other),))


def test_a_verdict_that_hangs_on_an_unsure_tile_asks_about_it():
    attempt = Attempt(parse_table("r1-3"), parse_table("r1-3 y4"), None, load_rules())
    verdict = judge(attempt, [doubt(0, 3, "y4", "r4")])
    assert (verdict.verdict, verdict.faults, verdict.penalty) == ("unsure", (), 0)
    assert verdict.notes[0] == "Is that a yellow 4, or a red 4?"
    assert judge(attempt, [doubt(0, 3, "y4", "y5")]).verdict == "illegal"


def test_two_unsure_tiles_can_decide_together():
    attempt = Attempt(parse_table("r1-3"), parse_table("r1-3 y4 y5 | k9"), None, load_rules())
    doubts = [doubt(0, 3, "y4", "r4"), doubt(0, 4, "y5", "r5"), doubt(1, 0, "k9", None)]
    assert len(judge(attempt, doubts).questions) == 3


def mess_up(table, dice, spare=()):
    rows = [list(row) for row in table] + [[tile] for tile in spare] + [[]]
    for _ in range(dice.randint(1, 3)):
        source = dice.choice([row for row in rows if row])
        target = dice.choice(rows)
        target.insert(dice.randint(0, len(target)), source.pop(dice.randrange(len(source))))
    return Table(filter(None, rows))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["classic", "rummikub", "kids", "kids-mini"])
def test_verdicts_agree_with_the_shared_referee(shared_tool, name):
    referee, rules, dice = shared_tool("referee"), load_rules(name, jokers=2), Dice(name)
    legal = Counter()
    while legal[True] < 150 or legal[False] < 15:
        before = random_sets(dice, rules, 8, longest=5)
        near = [
            t
            for t in (rules.box - before.tiles).elements()
            if t == JOKER or any(abs(t.number - u.number) <= (t.ink == u.ink) for u in before.tiles)
        ]
        rack, opening = dice.sample(near, min(len(near), dice.randint(1, 3))), dice.chance(0.15)
        for after in map(Table, list(tables_of(before.tiles + Counter(rack), rules))[:6]):
            theirs = referee.judge(name, str(before), written(rack), opening, str(after))
            attempt = Attempt(before, after, tuple(rack), rules, opening)
            assert (not attempt.faults()) == (theirs is None), attempt
            legal[theirs is None] += 1


@pytest.mark.parametrize("name", ["classic", "kids"])
def test_a_fix_leaves_a_legal_play_or_the_old_table(name):
    rules, dice = load_rules(name), Dice(name)
    for _ in range(25):
        before = random_sets(dice, rules, 16)
        rack = dice.sample(list((rules.box - before.tiles).elements()), 6)
        after, opening = mess_up(before, dice, rack[:2]), dice.chance(0.2)
        verdict = check(before, after, rack, rules=rules, opening=opening)
        if not verdict.legal:
            fixed = Table([p.tile for p in row] for row in verdict.fix[-1].rows if row)
            assert len(replay(after, verdict.fix)) == len(fixed)
            outcome = codes(check(before, fixed, rack, rules=rules, opening=opening))
            assert outcome in ([], ["nothing-played"]), (before, after, fixed)


def test_restore_moves_the_fewest_tiles_and_names_what_fits_nowhere():
    restored = restore("r3 r4 | r5 k9 b9 y9 | k1-6 | b2")
    assert rows_of(restored.table) == ["k1 k2 k3 k4 k5 k6", "k9 b9 y9", "r3 r4 r5"]
    assert restored.left_over == parse_tiles("b2")
    assert [written(step.tiles) for step in restored.steps] == ["b2", "r5"]
    assert restored.steps[0].text == "Set blue 2 aside."


def test_restore_mends_any_mess_in_no_more_moves_than_made_it():
    rules, dice = load_rules(), Dice(0)
    for _ in range(20):
        mess = mess_up(random_sets(dice, rules, 30), dice)
        restored = restore(mess)
        assert check(restored.table).legal and not restored.left_over
        moved = [tile for step in restored.steps if step.kind != "reorder" for tile in step.tiles]
        assert len([tile for tile in moved if tile != JOKER]) <= 3
        assert_steps_lead_to(mess, restored)


@pytest.mark.parametrize(("row", "flags"), [("b7 k7 y7", ["--opening"]), ("r1 r2 r4", [])])
def test_a_wrong_twin_of_an_old_row_is_the_players_mistake(cli, row, flags):
    turn = "--table", row, "--after", f"{row} | {row}"
    assert cli("check", "--rules", "rummikub", *turn, *flags, "--json").json["penalty"] == 3


@pytest.mark.parametrize(
    ("row", "mend"),
    [
        ("k2 k5 k6 k7 J k9", "This run has a gap. Take back the 2."),
        ("r2 r3 r4 r5 r7", "It needs a red 6. Or take back the red 7."),
        ("r4 r5 r6 b7", "Take back the blue 7."),
        ("r4 b5 r6", "Put a red 5 in place of the blue 5."),
        ("r1 r2", "Add a red 3."),
        ("r11 r12 r13 J", "Move it to the other end."),
    ],
)
def test_a_fault_says_what_mends_it(row, mend):
    (fault,) = check(row).faults
    assert fault.message.endswith(mend)


def test_a_tile_of_the_table_is_never_to_be_taken_back():
    (fault,) = check("r1-5 | k4 b4 y4", "r1 r2 r3 r5 | k4 b4 y4 r4 | k1-3").faults
    assert fault.message.endswith("It needs a red 4.")
