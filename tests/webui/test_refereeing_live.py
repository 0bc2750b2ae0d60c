"""A round refereed from frames: by the command, and by the server."""

import json
import shlex
import sys
import threading
import time

import pytest

from rummyscan import live_commands
from rummyscan.vision.input.camera import CameraStoppedError
from rummyscan.webui import clock
from rummyscan.webui.app import create_app
from rummyscan.webui.live import camera as live
from tests.conftest import rows_of
from tests.webui.household import Device
from training.render.films import FPS, Film, childrens_round

SEATS = "Ann=6", "Bo=12", "--rules", "kids"
STANDING = ("g1 g2 g3 y5 y6 y7 b9 b10 r7", (0, 6), 0)
COMMAND = shlex.join([sys.executable, "-P", "-m", "rummyscan"])


def test_the_command_follows_a_round_to_its_winner(cli, tmp_path):
    video = childrens_round().save(tmp_path / "round.avi")
    events = cli("referee", *SEATS, "--video", video, "--json").lines
    assert [(event["event"], event["player"]) for event in events] == [
        ("play", "Ann"),
        ("remark", "Bo"),
        ("draw", "Bo"),
        ("play", "Ann"),
        ("out", "Ann"),
    ]
    assert events[1]["faults"][0]["code"] == "not-a-set"
    assert events[3]["laid"] == ["g2", "g3", "g4", "g5", "g6"]
    assert rows_of(events[3]["table"]) == ["g2 g3 g4 g5 g6", "r1 r2 r3 r4"]
    assert 12 < events[1]["at"] < 15


def test_the_command_outlives_a_camera_that_dies_and_returns(cli, monkeypatch):
    film = Film()
    runs = iter(
        [
            (0, film.frames[:], CameraStoppedError),
            (60, film.lay(12, "r1-4").rest(3).frames, KeyboardInterrupt),
        ]
    )

    def frames(number, began):
        start, pictures, end = next(runs)
        yield from ((start + i / FPS, picture) for i, picture in enumerate(pictures))
        raise end("stopped")

    monkeypatch.setattr(live_commands, "camera_frames", frames)
    monkeypatch.setattr(live_commands, "_TRY_AGAIN", 0)
    ran = cli("referee", *SEATS)
    assert (ran.status, ran.err.count("Plug it back in")) == (0, 1)
    assert "Bo laid red 1, red 2, red 3 and red 4." in ran.out
    assert ran.out.splitlines()[-1] == "Ann to play."


def test_the_command_joins_a_round_whose_table_is_laid(cli, tmp_path):
    film = Film("r1-4 | b5-7").rest(3).lay(12, "r1-5 | b5-7").rest(3)
    ran = cli("referee", *SEATS, "--video", film.save(tmp_path / "late.avi"))
    assert ran.out.splitlines()[-2:] == ["0:07 Bo laid red 5.", "Ann to play."]


@pytest.mark.slow
def test_real_arms_lay_every_set_and_chess_is_no_rummy(cli, shared, shared_tool):
    videos, scoring = shared / "cases" / "videos", shared_tool("score_films")
    score = scoring.score_film(videos / "real-arms.mp4", COMMAND)
    assert (score["right"], score["extra"], score["draws_wrong"]) == (7, 0, 0)
    assert cli("referee", "Ann=3", "Bo=9", "--video", videos / "chess.avi", "--json").lines == []


@pytest.mark.slow
def test_a_short_lively_film_is_followed(shared, shared_tool, tmp_path):
    rounds, life, scoring = map(shared_tool, ("film_round", "film_life", "score_films"))
    script = json.loads((shared / "films" / "lively" / "kids-pair.json").read_text())
    script["turns"][6:] = []
    del script["out"]
    film = rounds.write(life.Life(script, shared / "films" / "lively"), tmp_path / "film.mp4")
    score = scoring.score_film(film, COMMAND)
    assert (score["right"], score["plays"], score["noticed"]) == (3, 3, 1)
    assert not any(score[fault] for fault in ("extra", "false", "stray", "draws_wrong", "late"))


def test_the_command_refuses_what_it_cannot_follow(cli):
    cli("referee", "Ann=6", "Bo").refused("Bo", "Ann=6")
    cli("referee", "Ann=6", "Bo=6").refused("too close")
    cli("referee", "Ann=6").refused("2")
    cli("referee", "Ann=6", "Bo=12", "--rules", "gin").refused("Gin", "Done")
    cli("referee", *SEATS, "--camera", 97).refused("Camera 97")


class House:
    """A server whose camera's clock moves with the frames that it is sent."""

    def __init__(self, folder, monkeypatch, **game):
        self.folder, self.ahead, began = folder, 0, time.time()
        self.app = create_app(folder)
        self.client = self.app.test_client()
        self.laptop = Device(self.client)
        monkeypatch.setattr(clock, "now", lambda: began + self.ahead)
        game = {"key": "k", "players": ["Ann", "Bo"], "rules": "kids", **game}
        assert self.client.post("/api/games", json=game).status_code < 300

    def restart(self):
        self.client.application = self.app = create_app(self.folder)

    def send(self, frames, camera="phone"):
        for frame in frames:
            self.ahead += 1 / FPS
            reply = self.app.test_client().post(f"/page/frames?camera={camera}", data=frame)
        return reply

    def show(self, film):
        self.send(film.jpegs())
        return self.screen

    @property
    def screen(self):
        return self.laptop.screen

    def tap(self, name, **fields):
        return self.laptop.send(name, **fields)

    def press_done(self, frames):
        """The camera goes on sending, but too briefly for the table to be called by itself."""
        done = threading.Thread(target=self.tap, args=["done"])
        done.start()
        for frame in frames:
            done.join(0.05)
            self.send([frame])
        done.join()
        return self.screen

    def sit(self, *hours):
        for seat, hour in enumerate(hours or (6, 12)):
            assert self.tap("side", seat=seat, hour=hour).status_code == 200


@pytest.fixture
def house(tmp_path, monkeypatch):
    return House(tmp_path, monkeypatch)


def test_seats_are_set_by_a_hand_or_a_tap_and_outlast_a_restart(house):
    film = Film()
    assert house.show(film)["camera"]["calling"] == 0
    assert house.laptop.spoken == "Ann starts. First hold your hand over the table."
    assert house.show(film.hold_in(9))["camera"]["calling"] is None  # until Bo's first turn
    assert house.tap("side", seat=1, hour=9.2).status_code == 422
    assert house.tap("side", seat=7, hour=3).status_code == 422
    house.tap("side", seat=1, hour=3)
    house.restart()
    again = house.show(film.rest(0.2))["camera"]
    assert ([round(hour) for hour in again["hours"]], again["calling"]) == ([9, 3], None)
    house.tap("sides")
    assert house.show(film.hold_in(6))["camera"]["calling"] == 1
    assert house.laptop.spoken == "Bo, hold your hand over the table."


def test_a_wrong_call_is_undone_in_one_tap_and_given_to_its_player(house):
    film = Film()
    house.sit()
    assert house.show(film.lay(12, "r1-4").rest(2.6))["tiles"] == [9, 5]
    assert house.laptop.do("undo")["tiles"] == [9, 9]
    assert house.show(film.rest(4.5))["camera"]["asks_who"]
    assert (house.laptop.text("h1"), house.laptop.text(".verdict")) == ("Who played?", "")
    screen = house.laptop.press("🦊Ann").screen
    assert (screen["tiles"], screen["camera"]["asks_who"]) == ([5, 9], False)

    house.tap("next-round")
    assert not house.show(film.rest(3))["camera"]["asks_who"]  # the old table is no play
    assert house.show(film.lay(6, "").lay(6, "b5-7").rest(2.6))["tiles"] == [6, 9]


def test_a_round_that_began_while_the_camera_was_gone_is_followed(house):
    house.sit()
    house.show(Film().lay(6, "r1-4").rest(2.6))
    house.tap("next-round")
    house.ahead += 20
    screen = house.show(Film("r1 b1 y1").rest(6))
    assert (rows_of(screen["table"]), screen["exact"]) == (["r1 b1 y1"], False)


def test_a_restart_between_a_mistake_and_its_penalty_changes_nothing(tmp_path, monkeypatch):
    house = House(
        tmp_path, monkeypatch, players=["Ann", "Bo", "Cy"], settings={"mistake_penalty": 2}
    )
    house.sit(6, 9, 12)
    film = Film(pool=9).lay(6, "r1 b5 y9").rest(7)
    notice = house.show(film)["notice"]
    assert (notice["headline"], len(notice["faults"])) == ("Look again, Ann.", 1)
    house.show(film.draw(9).rest(1))
    house.restart()
    screen = house.show(film.rest(1).draw(6).draw(6).lay(6, "").rest(3))
    assert (screen["tiles"], screen["current"]) == ([11, 10, 9], 2)


def test_after_the_camera_was_gone_no_count_is_exact_and_it_asks_who_is_out(house):
    house.sit()
    film = Film(pool=9).lay(6, "r1-4").draw(12).rest(2)
    assert house.show(film)["counts"] == ["5", "10"]
    house.ahead += 20
    assert house.show(film.rest(1))["counts"] == ["5?", "10?"]
    screen = house.show(film.lay(6, "r1-4 | g2-6").rest(8))
    assert (screen["over"], screen["maybe_out"]) == (False, 0)
    assert house.laptop.press("Yes").screen["out"] == 0


def test_a_table_that_is_already_laid_is_nobodys_play(house):
    house.sit()
    film = Film("r1-4 | b5-7").rest(3)
    screen = house.show(film)
    assert (screen["turns"], screen["counts"], screen["opened"]) == (0, ["?", "?"], [True, True])
    assert house.show(film.lay(12, "r1-5 | b5-7").rest(3))["notice"]["seat"] == 1


def test_remarks_can_be_silenced(house):
    house.sit()
    assert house.tap("remarks", quiet=True).status_code == 200
    film = Film().lay(6, "r1 b5 y9").rest(7)
    assert house.show(film)["notice"] is None
    house.tap("remarks", quiet=False)
    assert house.show(film.rest(0.4))["notice"]["kind"] == "remark"
    assert house.show(film.lay(6, ""))["notice"] is None


def test_a_phone_that_turns_keeps_its_seats(house):
    house.sit()
    film = Film(pool=9)
    house.send(film.jpegs(), "phone&angle=90")
    film.rest(1).lay(12, "r1-4").rest(3)
    film.frames = [picture[::-1, ::-1].copy() for picture in film.frames]
    house.send(film.jpegs(), "phone&angle=270")
    assert (house.screen["tiles"], house.screen["camera"]["hours"]) == ([9, 5], [0, 6])


def test_the_play_area_can_be_marked_and_outlasts_a_restart(house):
    film, corners = Film("r1-4 | b5-7"), [[0.35, 0], [1, 0], [1, 1], [0.35, 1]]
    house.show(film)
    area = house.laptop.do("area", corners=corners)["camera"]["places"]["area"]
    assert list(map(list, area)) == corners
    for wrong in (corners[:3], [[0, 0]] * 4, [[0, 0], [1, 1], [1, 0], [0, 1]], [[2, 0]] * 4):
        assert house.tap("area", corners=wrong).status_code in (400, 422)
    house.restart()
    assert house.show(film.rest(1))["seen_table"] == "b5 b6 b7"
    house.tap("area", corners=None)
    assert rows_of(house.show(film.rest(0.2))["seen_table"]) == ["b5 b6 b7", "r1 r2 r3 r4"]


def test_with_hands_free_off_the_clock_closes_each_turn_and_stops_after_a_lap(
    tmp_path, monkeypatch
):
    house, film = House(tmp_path, monkeypatch, settings={"timer": 30}), Film()
    house.tap("hands-free", on=False)
    house.tap("drew")
    for turns, running in [(2, True), (3, False), (3, False)]:
        house.ahead += 31
        screen = house.show(film.rest(1))
        assert (screen["turns"], screen["clock"]["running"]) == (turns, running)


def test_with_hands_free_off_done_waits_for_the_hand_to_leave(house):
    film = Film()
    house.tap("hands-free", on=False)
    frames = film.lay(6, "r1-4").rest(1).jpegs()
    house.send(frames[:9])
    screen = house.press_done(frames[9:])
    assert (screen["table"], screen["current"]) == ("r1 r2 r3 r4", 1)


def test_done_gives_the_tiles_to_whoever_was_seen_laying_them(house):
    house.sit()
    film = Film().lay(12, "r1-4")
    house.show(film)
    assert house.press_done(film.rest(1).jpegs())["tiles"] == [10, 5]


def test_corrections_hold_while_the_camera_goes_on_reading(house):
    film = Film("r1-4 | b5-7")
    house.show(film)
    house.tap("table", table="r1 r2 r3 J | b5 b6 b7 b8")
    screen = house.show(film.lay(6, "r1-5 | b5-7"))
    assert rows_of(screen["seen_table"]) == ["b5 b6 b7 b8", "r1 r2 r3 J r5"]


def test_a_frame_is_answered_with_no_tiles_and_is_not_stored(house, tmp_path):
    reply = house.send(Film("r1-4").jpegs())
    assert set(reply.json) == {"state", "advice", "width", "wait"}
    assert house.client.get("/page/picture.jpg").data[:2] == b"\xff\xd8"
    assert str(house.app.extensions["camera"].public_rows()[1][0][3].tile) == "r4"
    assert not any(b"JFIF" in path.read_bytes() for path in tmp_path.iterdir() if path.is_file())
    dark = Film()
    dark.frames = [dark.picture // 16]
    assert house.send(dark.jpegs()).json["advice"][0]["code"] == "too-dark"
    assert house.send([b"not a picture"]).status_code == 422


def test_a_rack_that_is_taken_for_the_table_is_shown_to_nobody(house):
    screen = house.show(Film("r1 b4 y9 g2 r7 | b1 y3 g8 r9"))
    assert (screen["watched"], screen["seen_table"]) == (True, "")
    assert house.app.extensions["camera"].public_rows() == (None, [])


def test_a_new_camera_takes_over_and_a_silent_one_is_gone(house, monkeypatch):
    frames = Film().jpegs()
    assert house.screen["camera"] is None
    house.send(frames[:1])
    house.send(frames[:1], "laptop")
    assert house.send(frames[:1]).status_code == 409
    monkeypatch.setattr(live, "GONE_AFTER", 0.05)
    house.send(frames[:1], "laptop")
    while (screen := house.screen)["watched"]:
        time.sleep(0.02)
    assert screen["camera"]["is_live"] is False
    assert house.client.get("/page/picture.jpg").status_code == 404
    assert house.send(frames[:1]).status_code == 200


def test_the_released_route_keeps_its_keys_and_leaves_the_round_alone(house):
    frame = Film("r1-4").jpegs()[0]
    answers = [house.client.post("/api/frames/mine", data=frame).json for _ in range(3)]
    assert [(a["state"], a["version"], a["advice"]) for a in answers] == [
        ("changing", 0, []),
        ("changing", 0, []),
        ("steady", 1, []),
    ]
    assert [tile["tile"] for tile in answers[2]["scan"]["tiles"]] == ["r1", "r2", "r3", "r4"]
    assert answers[0]["scan"] is None and house.screen["seen_table"] == ""
    assert house.client.get("/api/shared").json["camera"] == "steady"


def test_a_count_of_zero_keeps_its_question_while_the_camera_watches(house):
    house.sit()
    film = Film(pool=9).lay(6, "r1-4").rest(3)
    house.show(film)
    house.tap("counts", counts={"1": 0})
    screen = house.show(film.rest(8))
    assert (screen["maybe_out"], screen["over"]) == (1, False)
    house.tap("not-out")
    assert house.show(film.rest(2))["maybe_out"] is None


def test_hands_free_has_no_buttons_but_undo_and_hint(house):
    house.sit()
    house.show(Film().lay(6, "r1-4").rest(3))
    assert house.laptop.text(".side :is(button, .button)") == "Undo Hint"


def test_a_rack_that_is_held_up_gives_a_hint_and_the_referee_ignores_it(house):
    house.sit()
    film, rack = Film(pool=9, rack=STANDING).lay(6, "r1-4").rest(3), "b5 b6 b7 y1 y9 g3 g8 r9 y4"
    before = house.show(film)
    house.laptop.press("Hint")
    house.show(film.rest(3))
    assert "Hold your rack up" in house.laptop.text("#hint")  # another's rack is in view
    assert house.show(film.hold_up(rack, 3).rest(3)) == before
    assert house.laptop.text("#hint .hint") == "Yes, you can open."
    assert house.laptop.press("Tell me more").tiles("#hint") == "b5"
    assert "y9" not in house.laptop.html + Device(house.app.test_client()).go("/check").html
    assert "/page/picture.jpg" in house.laptop.press("Tell me more").press("Tell me more").html


def test_a_whole_rack_that_is_laid_straight_after_its_hint_is_a_play(house):
    house.sit()
    house.show(film := Film(pool=9))
    house.laptop.press("Hint")
    house.show(film.hold_up("r2 r5 r6 r7 b2 y2 g3 g4 g5", 2))
    assert house.laptop.text("#hint .hint") == "Yes, you can open."
    assert house.show(film.lay(6, "r5-7 | r2 b2 y2 | g3-5").rest(3))["turns"] == 1


def test_a_rack_that_never_comes_is_given_up(house):
    house.laptop.do("with-taps"), house.laptop.press("Hint")
    house.ahead += 60
    assert "Press the bulb again." in house.laptop.spoken
