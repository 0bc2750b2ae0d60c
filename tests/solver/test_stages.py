import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rummyscan import best_play, check, load_rules, restore
from rummyscan.solver.game.notation import parse_table, parse_tile, parse_tiles
from rummyscan.solver.game.sets import is_run, is_set, readings
from rummyscan.solver.game.tiles import JOKER, Table, names
from rummyscan.solver.search.stages import staged
from training.render.dice import Dice
from training.render.tables import random_sets

TILE = r"(?:(?:red|blue|black|yellow|green) \d+|the joker)"


def sets_named(text, rows, rules):
    """For each set that the sentence names, the rows that answer to that name."""
    ways = {i: found[0] for i, row in enumerate(rows) if (found := readings(row, rules))}
    for ink, low, high in re.findall(r"the (\w+) run (\d+)–(\d+)", text):
        yield {i for i, way in ways.items() if way == set(parse_tiles(f"{ink} {low}-{high}"))}
    for number in re.findall(r"the group of (\d+)s", text):
        yield {i for i, way in ways.items() if not is_run(way) and min(way).number == int(number)}
    for listed in re.findall(rf"the row with ({TILE}(?:(?:, | and ){TILE})*)", text):
        tiles = Counter(parse_tile(t.removeprefix("the ")) for t in re.findall(TILE, listed))
        yield {i for i, row in enumerate(rows) if not tiles - Counter(row)}


def follow(before, rack, plan, rules):
    """Do the stages from their JSON alone. Gives the table and the rack that are left."""
    rows, off = list(before), {"rack": Counter(rack), "aside": Counter()}
    for stage in plan.to_json()["stages"]:
        used = {stage["to"], *(tile["from"] for tile in stage["tiles"])}
        assert "the new set" not in stage["text"]
        for answering in sets_named(stage["text"], rows, rules):
            assert answering & used, stage["text"]
        for piece in stage["tiles"]:
            tile, source = parse_tile(piece["tile"]), piece["from"]
            if source in off:
                assert off[source][tile]
                off[source][tile] -= 1
            else:
                at = rows[source].index(tile)
                rows[source] = rows[source][:at] + rows[source][at + 1 :]
        finished = parse_tiles(" ".join(piece["tile"] for piece in stage["tiles"]))
        if stage["to"] in off:
            off[stage["to"]].update(finished)
            continue
        assert is_set(finished, rules)
        rows += [()] * (stage["to"] + 1 - len(rows))
        assert sorted(names(rows[stage["to"]])) == sorted(p["tile"] for p in stage["set_aside"])
        off["aside"].update(rows[stage["to"]])
        rows[stage["to"]] = finished
    assert all(is_set(row, rules) for row in rows if row)
    return Table(filter(None, rows)), off


def shape(table):
    return [Counter(row) for row in table]


@settings(max_examples=120)
@given(st.sampled_from(["rummikub", "classic", "kids"]), st.integers(0, 10**6))
def test_stages_replay_to_the_suggested_table_and_name_sets_as_they_lie(game, seed):
    rules, dice = load_rules(game), Dice(seed)
    table = random_sets(dice, rules, dice.randint(10, 45))
    rack = dice.sample(list((rules.box - table.tiles).elements()), dice.randint(2, 12))
    play = best_play(table, rack, rules=rules)
    after, off = follow(table, rack, play.plan, rules)
    assert shape(after) == shape(play.table)
    assert +off["rack"] == Counter(rack) - Counter(play.placed) and not +off["aside"]
    targets = [stage.target for stage in play.plan.stages]
    assert len(targets) == len(set(targets))
    assert bool(play.plan.idea) == (len(targets) > 1)
    assert all(sets_named(str(play.plan.idea), table, rules))


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_the_stages_of_a_mended_table_replay_too(seed):
    rules, dice = load_rules(), Dice(seed)
    rows = [list(row) for row in random_sets(dice, rules, 18)]
    for _ in range(2):
        source = dice.choice([row for row in rows if len(row) > 1])
        dice.choice(rows).append(source.pop(dice.randrange(len(source))))
    rows[0].append(dice.choice([t for t in rules.box - Table(rows).tiles if t != JOKER]))
    mended = restore(Table(rows))
    after, off = follow(Table(rows), (), staged(Table(rows), mended.steps, rules), rules)
    assert shape(after) == shape(mended.table) and +off["aside"] == Counter(mended.left_over)


@pytest.mark.parametrize(
    ("table", "rack", "idea"),
    [
        ("r1-3 | b1-3 | k1-3", "y1 y2", "Turn these 3 runs into groups."),
        ("r1 b1 k1 | r2 b2 k2 | r3 b3 k3", "r4 b4", "Turn these 3 groups into runs."),
        ("y7 y8 J y10", "y9 k12 b12", "Free the joker, and use it in another set."),
        ("r1-4 | k5-7", "b4 y4 k8", "Borrow red 4 from the table, to go with your own."),
        ("r1-7", "b4 y4", "Break up the red run 1–7, to make room for your tiles."),
        ("", "r1-3 k5-7", "Lay 2 new sets from your rack."),
        ("r1-3", "r4 k5-7", "Lay your tiles without taking any set apart."),
    ],
)
def test_the_idea_comes_first(table, rack, idea):
    assert str(best_play(table, rack).plan.sentences[0]) == idea


def test_a_fix_that_takes_tiles_back_is_one_stage():
    after = parse_table("r1-3 k9 | b4-6 y1")
    fix = check("r1-3 | b4-6", after).fix
    (stage,) = staged(after, fix, load_rules()).stages
    assert str(stage.text) == "Take black 9 and yellow 1 back to the rack."


def test_the_terminal_draws_each_finished_set_under_its_stage(cli):
    lines = cli("suggest", "--table", "r1-3 | b1-3 | k1-3", "--rack", "y1 y2").out.splitlines()
    assert lines[1] == "Turn these 3 runs into groups."
    assert lines[7].endswith("black 2 from the leftovers; yellow 2 from your rack.")
    assert lines[8].split() == ["r2", "b2", "k2", "y2*"]
