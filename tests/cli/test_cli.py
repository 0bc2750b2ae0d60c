import os
import shlex
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

import rummyscan
from rummyscan.arguments import build_parser
from rummyscan.solver.game.tiles import Ink, Tile
from tests.conftest import SAMPLES
from training.render import tables

COMMANDS = ["serve", "scan", "suggest", "check", "restore", "score", "watch", "calibrate", "rules"]


def test_the_public_names():
    assert {"scan", "best_play", "check", "score"} <= set(rummyscan.__all__)
    assert all(callable(getattr(rummyscan, name)) for name in rummyscan.__all__)


def test_answers_hold_plain_text_and_tiles_that_print_as_notation():
    advice, verdict = rummyscan.advise("r1-3", "r4 k9"), rummyscan.check("r1-3", "r1-3 k9")
    texts = [*advice.hints, advice.play.steps[0].text, *verdict.notes]
    texts += rummyscan.score({"Ann": "", "Bo": "r1"}).working
    assert {type(text) for text in texts} == {str}
    assert str(rummyscan.best_play("", "r1-3").placed) == "r1 r2 r3"


def test_a_scan_can_stand_for_a_table_or_a_rack():
    table, rack = (rummyscan.scan(SAMPLES / f"classic-{part}.jpg") for part in ("table", "rack"))
    play = rummyscan.best_play(table, rack)
    assert play.placed and play.placed == rummyscan.best_play(table.table, rack.rack).placed
    assert rummyscan.score({"Ann": "", "Bo": rack}).scores["Bo"] < 0
    unsure = replace(table.tiles[0], confidence=0.6, alternatives=((Tile(Ink.RED, 13), 0.4),))
    doubted = replace(table, rows=((unsure, *table.rows[0][1:]), *table.rows[1:]))
    assert rummyscan.check(doubted).verdict == "unsure"


def test_racks_may_follow_a_flag(cli):
    assert cli("score", "Ann=", "--json", "Bo=r4").json["scores"] == {"Ann": 4, "Bo": -4}


def test_a_console_without_a_minus_sign_still_shows_a_loss():
    command = [sys.executable, "-m", "rummyscan", "score", "Ann=", "Bo=r4"]
    ran = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert b"Bo scores -4" in ran.stdout


def test_version(cli):
    assert cli("--version").out.startswith("rummyscan 0.")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_help_has_an_example_that_parses(cli, command):
    example = cli(*command, "--help").out.split("example:")[1]
    assert build_parser().parse_args(shlex.split(example)[1:]).command in COMMANDS


def test_windows_webcams_are_told_to_open_quickly_before_opencv_loads(monkeypatch):
    name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
    monkeypatch.delenv(name, raising=False)
    script = (
        "import os, sys; from rummyscan.cli import main;"
        "loads = lambda event, about: event == 'import' and about[0] == 'cv2';"
        f"sys.addaudithook(lambda *heard: loads(*heard) and sys.exit(os.getenv({name!r})));"
        "main(['watch', '--video', 'none.mp4'])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.split() == [
        b"0"
    ]


def test_a_typed_suggest_does_not_load_opencv():
    script = (
        "import sys; from rummyscan.cli import main; main(['suggest', '--rack', 'r1-3']);"
        "sys.exit(bool({'cv2', 'flask', 'PIL', 'pandas'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0 and "Lay 3 tiles" in ran.stdout


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (
            ["suggest", "--table", "", "--rack", "r1"],
            {"placed", "table", "optimal", "skipped_rows", "steps"},
        ),
        (["check", "--table", "r1-3"], {"verdict", "faults", "notes"}),
        (["restore", "--table", "r1 r2 | r3 k5"], {"table", "left_over"}),
        (["score", "Ann=", "=1+1=r4"], {"scores"}),
        (["rules"], {"settings", "explanation"}),
    ],
)
def test_every_answer_names_its_rules_and_its_doubts(cli, arguments, keys):
    ran = cli(*arguments, "--json", "--rules", "rummikub")
    assert ran.status == 0 and keys <= set(ran.json)
    assert (ran.json["rules"], ran.json["unsure"]) == ("rummikub", [])
    assert "Rules: rummikub" in cli(*arguments, "--rules", "rummikub").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["suggest", "--rack", "r14"], '"r14"'),
        (["suggest", "--table", "r1-3 | r1-3", "--rack", "r1"], "3 copies of red 1"),
        (["suggest", "--rack", "k1", "--rules", "kids"], "no black 1"),
        (["suggest", "--rack", "nowhere.jpg"], "no file nowhere.jpg"),
        (["check", "--table", "r1-3 / k4-6"], "part sets with |"),
        (["suggest", "--rack", "."], '"."'),
        (["suggest", "--table", "r1-3"], "--rack"),
        (["suggest", "--rack", "r1", "--drawn", "r2"], "not on the rack"),
        (["suggest", "--rack", "r1", "--discard", "r2"], "gin"),
        (["suggest", "--rack", "r1-12", "--rules", "gin"], "11 tiles at most"),
        (["suggest", "--rules", "rumikub"], "rummikub"),
        (["check", "--table", "r1-3", "--opening"], "--after"),
        (["score", "Ann", "Bo=r1"], "Ann="),
        (["score", "Ann=", "Ann=r1"], "rename"),
        (["rules", "--copies", "9"], "1 to 4"),
        (["serve", "--port", "70000"], "65535"),
        (["shuffle"], "--help"),
    ],
)
def test_bad_input_gets_one_sentence(cli, arguments, named):
    cli(*arguments).refused(named)


def test_a_photo_with_no_tiles_is_empty_for_scan_and_an_error_elsewhere(cli, photo_of):
    bare = photo_of(tables.oak((800, 600)))
    ran = cli("scan", "--json", bare)
    assert (ran.status, ran.json["tiles"], ran.json["sets"]) == (0, [], [])
    cli("score", "Ann=r1", f"Bo={bare}").refused("No tiles were found")
    cli("suggest", "--table", bare, "--rack", "r1").refused("No tiles were found")


def test_scan_takes_a_folder_goes_on_past_a_bad_photo_and_never_draws_over_one(cli, tmp_path):
    shutil.copy(SAMPLES / "classic-rack.jpg", tmp_path / "b.jpg")
    (tmp_path / "a.png").write_text("not a picture")
    (tmp_path / "notes.txt").write_text("skipped")
    ran = cli("scan", "--json", tmp_path, "--draw", tmp_path)
    bad, good = ran.lines
    assert ran.status == 2 and set(bad) == {"photo", "error"}
    assert {"tile", "corners", "confidence", "unsure", "place"} <= set(good["tiles"][0])
    assert sorted(i for row in good["sets"] for i in row) == list(range(11))
    assert (tmp_path / "b.jpg").read_bytes() == (SAMPLES / "classic-rack.jpg").read_bytes()
    assert (tmp_path / "b-read1.jpg").stat().st_size


def test_a_terminal_gets_coloured_tiles_and_a_progress_bar(cli, monkeypatch):
    assert "\x1b[" not in cli("suggest", "--rack", "r1-3").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in cli("suggest", "--rack", "r1-3").out
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ran = cli("scan", "--json", SAMPLES)
    assert "Reading" in ran.err and len(ran.lines) == 6


def test_a_busy_port_is_explained(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        cli("serve", "--port", port, "--data-dir", tmp_path).refused(str(port), "--port")
