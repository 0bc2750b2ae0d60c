"""Whatever release 0.1.0 documented keeps working, and keeps every key that it answered."""

import json
from contextlib import chdir
from operator import attrgetter

import pytest

import rummyscan
from rummyscan.arguments import parse
from rummyscan.solver.game.notation import parse_table
from tests.conftest import FIXTURES, SAMPLES
from tests.project import released
from training.render.tables import table_photo

RECORDED = json.loads((FIXTURES / "released-0.1.0.json").read_text())


def test_every_route_command_and_function_answers_all_that_it_did(tmp_path):
    with chdir(tmp_path):
        now = released.answers(table_photo(parse_table(released.RUNS)).picture)
    lost = {call: sorted(set(parts) - now[call]) for call, parts in RECORDED.items()}
    assert {call: parts for call, parts in lost.items() if parts} == {}
    assert now.keys() == RECORDED.keys()


def test_the_flags_that_need_a_server_or_a_camera(cli):
    serving = parse(["serve", "--port", "9", "--no-browser", "--lan", "--data-dir", "games"])
    assert (serving.port, serving.no_browser, serving.lan) == (9, True, True)
    assert str(serving.data_dir) == "games"
    assert parse(["watch", "--camera", "2"]).camera == 2
    assert "rummyscan" in cli("--version").out


def has(result, names):
    return attrgetter(*names.split())(result)


def test_every_python_name():
    scan = rummyscan.scan(SAMPLES / "classic-rack.jpg")
    has(scan, "tiles sets table rack advice")
    has(scan.tiles[0], "tile corners confidence unsure alternatives inferred place rack")
    assert len(str(scan.rack).split()) == 11

    play = rummyscan.best_play("r1-3", "r4 k1")
    has(play, "placed table optimal moved skipped_rows steps")
    has(play.steps[0], "kind text tiles source target")
    assert (str(play.placed), str(play.table)) == ("r4", "r1 r2 r3 r4")

    has(rummyscan.advise(play.table, "r5"), "play choices hints notes give_up")
    gin = rummyscan.advise("", "r1-7 k1 k5 b9", rules="gin", discard="r8").gin
    has(gin, "remainder take_discard discard")

    verdict = rummyscan.check("r1-3", "r1-3 r5")
    has(verdict, "verdict legal faults fix penalty notes questions")
    has(verdict.faults[0], "code message tiles")
    has(verdict.faults[0].tiles[0], "tile row position")

    restored = rummyscan.restore("r3 r4 | r5 k9")
    has(restored, "table left_over steps optimal")
    assert str(restored.left_over) == "k9"

    has(rummyscan.score({"A": "", "B": "r4"}), "scores winners working notes")
    settings = [
        part.split(".")[2].split()[0]
        for part in RECORDED[released.COMMANDS[0]]
        if ".settings." in part
    ]
    has(rummyscan.load_rules("kids"), " ".join(settings))
    assert all(isinstance(line, str) for line in rummyscan.explain_rules("gin"))
    assert issubclass(rummyscan.SolverError, Exception)
    with pytest.raises(rummyscan.InputError):
        rummyscan.best_play("", "r99")
