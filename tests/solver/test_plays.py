import json
from collections import Counter
from itertools import pairwise

import pytest

from rummyscan import SolverError, advise, best_play, check, load_rules
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.tiles import JOKER, Table, names, written
from rummyscan.solver.search import plays, program
from rummyscan.solver.search.plays import Position
from tests.solver.exhaustive import legal_plays
from training.render.dice import Dice
from training.render.tables import random_sets


def replay(before, steps):
    """Do what the steps say, knowing nothing but their JSON."""
    places = {i: Counter(names(row)) for i, row in enumerate(before)} | {"aside": Counter()}
    for step in (step.to_json() for step in steps):
        tiles = Counter(step["tiles"])
        if step["from"] != "rack":
            assert not tiles - places[step["from"]], step
            places[step["from"]] -= tiles
        if step["to"] != "rack":
            places[step["to"]] = places.get(step["to"], Counter()) + tiles
        if step["kind"] == "swap-joker":
            assert places[step["to"]]["J"]
            places[step["to"]] -= Counter("J")
            places["aside"] += Counter("J")
    spares = (names(step.tiles) for step in steps if step.kind == "set-aside")
    assert places.pop("aside") == sum(map(Counter, spares), Counter())
    return [places[i] for i in sorted(places) if places[i]]


def assert_steps_lead_to(before, result):
    assert replay(before, result.steps) == [Counter(names(row)) for row in result.table]


def test_shared_positions(shared, shared_tool):
    referee = shared_tool("referee")
    for name in ("positions", "tricky"):
        for case in json.loads((shared / "cases" / f"{name}.json").read_text()):
            rules, table, rack, opening = (case[k] for k in ("rules", "table", "rack", "opening"))
            play = best_play(table, rack, rules=rules, opening=opening)
            assert (len(play.placed), play.optimal) == (case["best_tiles"], True), case
            if play.placed:
                assert referee.judge(rules, table, rack, opening, str(play.table)) is None, case
                assert_steps_lead_to(parse_table(table), play)


SMALL_GAMES = [
    load_rules("rummikub", highest=6, opening_points=12),
    load_rules("classic", highest=6, opening_points=12),
    load_rules("classic", highest=5, opening_points=9, play_on_after_opening=True),
    load_rules("classic", highest=6, opening_points=9, jokers=4),
    load_rules("kids", highest=6),
    load_rules("kids", highest=5, play_on_after_opening=True),
    load_rules("kids-mini", highest=7),
]


def small_position(rules, dice):
    table = random_sets(dice, rules, dice.randint(3, 8), longest=5)
    if dice.chance(0.6) and table.tiles[JOKER] < rules.jokers and JOKER not in table[0]:
        at = dice.randrange(len(table[0]))
        table = Table([(*table[0][:at], JOKER, *table[0][at + 1 :]), *table[1:]])
    rack = dice.sample(list((rules.box - table.tiles).elements()), dice.randint(2, 5))
    return Position(table, tuple(rack), rules, dice.chance(0.25))


@pytest.mark.parametrize("game", range(len(SMALL_GAMES)))
def test_small_positions_match_an_exhaustive_search(game):
    rules, dice = SMALL_GAMES[game], Dice(game)
    for position in (small_position(rules, dice) for _ in range(60)):
        best = max(((len(p), rules.value(p)) for p in legal_plays(position)), default=(0, 0))
        play = plays.best_play(position)
        assert (len(play.placed), rules.value(play.placed)) == best, position
        assert bool(plays.simplest_play(position).placed) == bool(play.placed)
        if play.placed:
            move = position.table, play.table, position.rack
            assert check(*move, rules=rules, opening=position.opening).legal, position
            assert_steps_lead_to(position.table, play)


@pytest.mark.parametrize(
    ("table", "rack", "after"),
    [
        ("r2-6", "r7", "r2 r3 r4 r5 r6 r7"),
        ("r2-4", "r5-11", "r2 r3 r4 r5 r6 r7 r8 r9 r10 r11"),
        ("", "k1-13", "k1 k2 k3 k4 k5 k6 k7 k8 k9 k10 k11 k12 k13"),
        ("r1-3 | r4-6", "r7", "r1 r2 r3 | r4 r5 r6 r7"),
        ("k9 b9 y9 | r9 J r7", "k1-3", "k9 b9 y9 | r7 J r9 | k1 k2 k3"),
        ("", "r1 r2 J k12 k13", "J k12 k13"),
    ],
)
def test_among_equal_plays_the_richest_and_tidiest_is_chosen(table, rack, after):
    play = best_play(table, rack)
    assert (str(play.table), len(play.steps)) == (after, 1)


def test_a_row_that_is_no_set_is_left_alone():
    advice = advise("k8 k9 k10 k12 | r1-3", "k11 r4")
    assert advice.to_json()["skipped_rows"] == ["k8 k9 k10 k12"]
    assert str(advice.play.table) == "r1 r2 r3 r4"
    assert (advice.play.steps[0].target, names(advice.play.placed)) == (1, ["r4"])


def test_a_play_too_low_to_open_an_empty_table_comes_with_a_warning():
    assert "too low" in advise("", "r1-3").notes[0]
    assert not advise("", "r10-12").notes and not advise("k1-3", "r1-3").notes


def test_playing_on_after_an_opening():
    rules = load_rules(play_on_after_opening=True)
    assert len(best_play("b4-6", "r10-12 b7", rules=rules, opening=True).placed) == 4
    assert not best_play(
        "b4-6", "r1-3 b7-9", rules=rules.changed({"opening_points": 31}), opening=True
    ).placed


def test_each_kind_of_step():
    play = best_play("r1-7 | b7 b8 J b10 | k9 b9 y9", "b4 y4 b9 r9 k1 k2")
    assert {step.kind for step in play.steps} == {"add", "split", "move", "swap-joker", "new-set"}
    assert play.steps[0].text == "Swap blue 9 for the joker in the blue run 7–10."


def test_a_step_names_one_set_as_it_lies_by_then():
    assert [step.text for step in best_play("r5 b5 k5 | r5 b5 y5", "y5 k5").steps] == [
        "Add yellow 5 to the row with red 5, blue 5 and black 5.",
        "Add black 5 to the row with red 5, blue 5 and yellow 5.",
    ]
    assert best_play("r1-7", "b4 y4 r8").steps[-1].text == "Add red 8 to the red run 5–7."


def test_no_step_puts_another_ink_in_a_run():
    steps = best_play("r1-3 | b1-3 | k1-3", "y1 y2").steps
    assert {step.target for step in steps} == {3, 4, 5}


def test_choices_trade_tiles_for_work():
    advice = advise("r1-7 | k9 b9 y9", "r9 b4 y4 k1")
    assert [(len(play.placed), play.moved) for play in advice.choices] == [(1, 0), (3, 4)]
    dice, rules = Dice(1), load_rules()
    for _ in range(15):
        table = random_sets(dice, rules, 40)
        advice = advise(table, dice.sample(list((rules.box - table.tiles).elements()), 10))
        assert advice.choices[-1:] == ([advice.play] if advice.play.placed else [])
        for less, more in pairwise(advice.choices):
            assert len(less.placed) < len(more.placed) and less.moved < more.moved
            assert check(table, less.table).legal


def test_jokers_and_the_drawn_tile_can_be_held_back():
    assert written(advise("r1-3", "r4 J", keep_jokers=True).play.placed) == "r4"
    assert written(advise("r1-3", "r4 r5", drawn="r5").play.placed) == "r4"
    assert written(advise("r1-3", "r4 r4", drawn="r4").play.placed) == "r4"
    at_once = load_rules(variations=[3])
    assert written(advise("r1-3", "r4 r5", drawn="r5", rules=at_once).play.placed) == "r4 r5"


def test_hints_climb_to_the_simplest_play_for_children():
    advice = advise("r1-7 | g9 b9 y9", "g4 b4 r9", rules="kids")
    assert len(advice.play.placed) == 3
    assert list(advice.hints) == [
        "There is a play. Can you find it?",
        "Look at your red 9.",
        "Now look at the group of 9s.",
        "Add red 9 to the group of 9s.",
    ]


def test_the_simplest_play_for_children_keeps_a_joker_where_it_can():
    assert "Swap" not in advise("J r9 r8 r7", "g7 b7 r10 r6", rules="kids").hints[-1]


def test_after_a_draw_nobody_is_told_to_draw_again():
    notes = advise("", "r10 b10 k10 y1", opening=True, drawn="k10").notes
    assert "waits for your next turn" in notes[0] and "30 points" in notes[1]
    assert not any("Draw" in note for note in notes)


def test_a_rack_that_must_discard_first_keeps_a_tile_for_that():
    advice = advise("", "r1-4", rules=load_rules(variations=2))
    assert (str(advice.play.placed), str(advice.give_up)) == ("r2 r3 r4", "r1")


def test_the_first_hint_tells_only_whether_one_can_open(cli):
    for rack, answer in [("r10-12", "Yes, you can open."), ("r1-3", "You cannot open yet.")]:
        ran = cli("suggest", "--rack", rack, "--opening", "--hint", "--json")
        assert ran.json["hints"] == [answer]
        assert "r1" not in ran.out


def test_with_no_play_the_rules_say_what_to_give_up():
    assert str(advise("", "r5 r6 k13 b2 y2").give_up) == "k13"
    assert advise("", "r5 r6 k13", rules="rummikub").give_up is None
    assert "Draw one tile and keep it" in str(advise("", "r5", rules="kids").notes[0])
    assert str(advise("", "r5-7 k13 b1 b2", rules=load_rules(variations=[2])).give_up) == "k13"


def test_out_of_time_the_answer_is_a_legal_play_that_is_not_called_best():
    position = Position(parse_table("r1-7 | k9 b9 y9"), parse_tiles("r9 b4 y4 J"), load_rules())
    play = plays.best_play(position, time_limit=0)
    assert play.placed and not play.optimal
    assert check(position.table, play.table, position.rack).legal


def test_a_search_that_finds_nothing_in_time_is_an_error_not_a_draw(monkeypatch, cli):
    monkeypatch.setattr(program.Program, "solve", lambda *_: program.Outcome(None, proven=False))
    with pytest.raises(SolverError):
        best_play("r1-3", "r4")
    ran = cli("suggest", "--table", "r1-3", "--rack", "r4")
    assert (ran.status, ran.out) == (4, "")
    assert "Traceback" not in ran.err


def test_cp_sat_agrees_with_the_branching_search(monkeypatch):
    rules, dice = load_rules(), Dice(2)
    tables = [random_sets(dice, rules, 30) for _ in range(8)]
    racks = [dice.sample(list((rules.box - table.tiles).elements()), 12) for table in tables]
    branched = [rules.value(play.placed) for play in map(best_play, tables, racks)]
    monkeypatch.setattr(program, "MOST_BRANCHES", 0)
    assert [rules.value(play.placed) for play in map(best_play, tables, racks)] == branched
