"""Which games a profile applies to, and what it calls its inks."""

import tomllib
from dataclasses import asdict, replace

import pytest

from rummyscan import load_rules, scan
from rummyscan.calibration.profile_file import as_toml, load_profile, save_profile, to_dict
from rummyscan.webui.app import create_app
from rummyscan.webui.storage import settings
from rummyscan.webui.storage.store import Store
from tests.conftest import FIXTURES, SAMPLES

OLD = FIXTURES / "profile-v1.toml"  # red, purple, black and brown


@pytest.fixture
def client(tmp_path):
    return create_app(tmp_path).test_client()


def calibrate(client, black_as="k", **names):
    stored = to_dict(load_profile(OLD))
    for letter, name in names.items():
        stored["inks"][letter]["name"] = name
    stored["inks"][black_as] = stored["inks"].pop("k")
    return client.put("/api/profile", json={"profile": stored})


def colours(client, rules, **changes):
    return client.put("/api/rules", json={"rules": rules, "settings": changes}).json["colours"]


def fault(client, table, language="en"):
    answer = client.post(f"/api/check?language={language}", json={"table": table})
    return answer.json["faults"][0]["message"]


def test_a_calibration_names_the_inks_only_of_games_that_have_them(client):
    calibrate(client)
    assert colours(client, "kids") == "rbgy" and "blue 6" in fault(client, "b4 b5 b7")
    assert colours(client, "gin") == "rbky" and "purple 6" in fault(client, "b4 b5 b7")
    client.put("/api/profile", json={"profile": None})
    assert "blue 6" in fault(client, "b4 b5 b7") and client.get("/profile.toml").status_code == 422


def test_a_calibration_gives_its_inks_to_the_games_of_its_box(client):
    colours(client, "kids")
    calibrate(client)
    assert [colours(client, game) for game in ("kids-mini", "kids")] == ["rbky", "rbky"]
    assert colours(client, "kids", colours="rbgy") == "rbgy"


def test_an_earlier_releases_calibration_becomes_a_box_and_keeps_its_games_inks(tmp_path):
    stored = to_dict(load_profile(OLD).made_for(load_rules("kids")))
    with Store(tmp_path).transaction(write=True) as database:
        settings.save(database, {"profile": stored, "rules": asdict(load_rules("kids"))})
    for _ in range(2):
        client = create_app(tmp_path).test_client()
        assert "purple 6" in fault(client, "b4 b5 b7 | k1-3")
        assert tomllib.loads(client.get("/profile.toml").text) == {"version": 2, **stored}


def test_a_calibration_in_mid_game_brings_its_inks_to_the_scores(client):
    client.post("/api/games", json={"key": "k", "players": ["A", "B"], "rules": "classic"})
    calibrate(client, black_as="g")
    reply = client.post("/api/games/1/rounds", json={"key": "1", "racks": ["", "g7"]})
    assert reply.json["totals"] == [7, -7]


def test_a_file_is_left_out_for_another_box_with_a_word_of_warning(cli):
    ran = cli("check", "--table", "g1-3", "--rules", "kids", "--profile", OLD)
    assert ran.status == 0 and "calibration is off" in ran.err
    assert not cli(
        "check", "--table", "k1-3", "--rules", "kids", "--colours", "rbky", "--profile", OLD
    ).err
    read = scan(SAMPLES / "kids-rack.jpg", rules="kids", profile=OLD)
    assert "g" in str(read.rack) and read.advice[-1].code == "profile-off"


def test_format_2_keeps_the_games(tmp_path):
    profile = load_profile(OLD).made_for(load_rules("kids"))
    save_profile(profile, tmp_path / "box.toml")
    assert (tmp_path / "box.toml").read_text().startswith("version = 2")
    assert load_profile(tmp_path / "box.toml") == profile
    assert profile.games == ("kids", "kids-mini")


def test_colour_names_follow_the_language_and_own_names_stay(client):
    calibrate(client, r="Cherry", y="marron")
    assert "violet" in fault(client, "b4 b5 b7", "fr")
    assert "brown 6" in fault(client, "y4 y5 y7")
    assert "Cherry" in fault(client, "r4 r5 r7", "it")


@pytest.mark.parametrize(
    ("name", "told"), [(" ", "a name"), ("RED", "rename"), ("Rouge", "rename")]
)
def test_blank_and_duplicate_names_are_refused_but_old_ones_still_open(client, name, told):
    assert told in calibrate(client, b=name).json["error"]
    old = load_profile(OLD)
    stored = replace(old, inks={**old.inks, "b": replace(old.inks["b"], name=name)})
    assert stored.names_in("en")["b"] == "blue"


def test_regions_hold_for_a_live_cameras_other_sizes_but_not_for_other_shapes():
    profile = load_profile(OLD)
    assert profile.for_frames((960, 540)).frame == (960, 540)
    assert profile.for_frames((960, 720)).frame == (1280, 720)


def test_a_profile_of_format_version_2_opens_whole():
    stored = FIXTURES / "profile-v2.toml"
    profile = load_profile(stored)
    assert profile.suits(load_rules("kids")) and not profile.suits(load_rules("classic"))
    assert as_toml(profile) == stored.read_bytes()
