import pytest

from rummyscan import InputError, best_play, check, explain_rules, load_rules, score
from rummyscan.solver.game.explain import SUMMARIES
from rummyscan.solver.game.playable import check_playable
from rummyscan.solver.game.rules import GAME_NAMES, PRESETS, SETTINGS, VARIATIONS
from rummyscan.solver.text.files import read_toml
from rummyscan.solver.text.words import speaking
from rummyscan.webui.app import create_app
from tests.conftest import FIXTURES


@pytest.mark.parametrize(
    ("name", "tiles", "dealt", "opening", "timer"),
    [
        ("classic", 106, 14, 30, 60),
        ("rummikub", 106, 14, 30, 60),
        ("rummikub-xp", 160, 14, 30, 60),
        ("kids", 82, 9, 0, 0),
        ("kids-mini", 42, 9, 0, 0),
        ("gin", 104, 10, 0, 0),
    ],
)
def test_rule_sets(name, tiles, dealt, opening, timer):
    rules = load_rules(name)
    assert (rules.box.total(), rules.dealt) == (tiles, dealt)
    assert (rules.opening_points, rules.timer) == (opening, timer)
    assert f"{tiles} tiles" in explain_rules(name)[0]


@pytest.mark.parametrize(
    ("number", "changed"),
    [
        (1, {"no_play": "draw"}),
        (2, {"turn_start": "draw-and-discard"}),
        (3, {"turn_start": "draw"}),
        (4, {"opening_points": 0}),
        (5, {"opening_points": 50}),
        (6, {"jokers": 0}),
        (7, {"timer": 0}),
    ],
)
def test_each_variation_changes_the_rules_and_their_explanation(number, changed):
    rules = load_rules(variations=[number])
    assert rules.house_rules == changed
    assert explain_rules(rules) != explain_rules("classic")


def test_contradictory_variations_are_refused():
    with pytest.raises(InputError, match="contradicts"):
        load_rules(variations=[4, 5])


def test_flags_are_saved_and_read_back(cli, tmp_path):
    path = tmp_path / "ours.toml"
    flags = "--rules", "kids", "--opening-points", 12, "--colours", "RBKO", "--variation", 6
    assert cli("rules", *flags, "--play-on-after-opening", "--save", path).status == 0
    assert load_rules(path).house_rules == {
        "opening_points": 12,
        "colours": "rbky",
        "jokers": 0,
        "play_on_after_opening": True,
    }
    assert not best_play("", "k1 k2 k3", rules=path, opening=True).placed
    assert set(SETTINGS) < set(cli("rules", "--rules", path, "--json").json["settings"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "règles.toml"
    path.write_bytes('# Mémé\r\nbase\u00a0= "Rummikub"\r\ntimer = 90\r\n'.encode(encoding))
    assert load_rules(path) == load_rules("rummikub", timer=90)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("opening_pionts = 3", "opening_points"),
        ("version = 2", "update rummyscan"),
        ("timer = -1", "timer"),
        ("timer = true", "timer"),
        ('joker_rule = "wild"', "swap-new-set"),
        ('colours = "rrbk"', "four"),
        ('base = "clasic"', "classic"),
        pytest.param("timer = 0x" + "f" * 5000, "digits", id="endless-number"),
        ("timer: 3", "line 1"),
        ("# nothing yet", "no settings"),
    ],
)
def test_a_wrong_file_is_named_and_never_overwritten(cli, tmp_path, content, named):
    path = tmp_path / "ours.toml"
    path.write_text(content)
    cli("rules", "--rules", path).refused("ours.toml", named)
    cli("rules", "--save", path).refused("ours.toml")
    assert path.read_text() == content


def test_house_rules_of_format_version_1_still_open():
    rules = load_rules(FIXTURES / "house-rules-v1.toml")
    # It was saved while rummikub had no penalties, and it still has none.
    saved = {"opening_points": 40, "timer": 0, "late_penalty": 0, "mistake_penalty": 0}
    assert rules == PRESETS["rummikub"].changed(saved)


@pytest.mark.parametrize("name", ["rummikub", "rummikub-xp"])
def test_rummikub_has_the_rulebooks_penalties(name):
    assert check("r1-3", "r1-3 r5", rules=name).penalty == 3
    assert "Do not run out of time. The penalty is to draw 1 tile." in " ".join(explain_rules(name))


def test_the_big_box_has_three_copies_four_jokers_and_six_seats():
    rack = "r1 r2 r3 " * 3 + "k5 J J b7 J J"
    assert len(best_play("", rack, rules="rummikub-xp").placed) == 15
    racks = {"A": "", **dict.fromkeys("BCDE", "J"), "F": "r1"}
    assert score(racks, rules="rummikub-xp").scores["A"] == 121


@pytest.mark.parametrize("name", PRESETS)
def test_every_game_can_be_played_with_every_variation(name):
    assert name in GAME_NAMES and name in SUMMARIES
    for variations in [[], *([variation] for variation in VARIATIONS)]:
        rules = load_rules(name, variations=variations)
        for players in (rules.min_players, rules.max_players):
            check_playable(rules, players)


@pytest.mark.parametrize(
    ("name", "players", "setting", "last_playable", "refused", "named"),
    [
        ("kids-mini", 2, "dealt", 21, 30, "deal 21 at most"),
        ("kids-mini", 3, "dealt", 14, 15, "deal 14 at most"),
        ("rummikub-xp", 6, "dealt", 26, 27, "deal 26 at most"),
        ("gin", 2, "dealt", 10, 11, "deal 7 to 10"),
        ("gin", 2, "dealt", 7, 6, "deal 7 to 10"),
        ("gin", 4, "highest", 6, 5, "deal 9 at most"),
        ("classic", 2, "opening_points", 178, 179, "178 at most"),
        ("kids-mini", 3, "opening_points", 190, 191, "190 at most"),
    ],
)
def test_settings_that_cannot_be_played(name, players, setting, last_playable, refused, named):
    check_playable(load_rules(name, **{setting: last_playable}), players)
    rules = load_rules(name, **{setting: refused})
    with pytest.raises(InputError, match=named):
        check_playable(rules, players)


@pytest.mark.parametrize(
    ("mistake", "typed", "shown"),
    [
        (lambda: load_rules(min_players=5), "min_players", "Fewest players"),
        (lambda: load_rules(joker_value=-1), "joker_value", "Points for a joker"),
        (lambda: best_play("", "k1", rules="kids-mini"), "kids-mini", "Rummy for kids, starter"),
    ],
)
def test_a_code_name_is_only_for_those_who_type_it(mistake, typed, shown):
    with pytest.raises(InputError, match=typed) as refusal:
        mistake()
    with speaking("en", codes=False):
        assert shown in str(refusal.value) and typed not in str(refusal.value)


@pytest.mark.parametrize(
    "content",
    [
        "a." * 30_000 + "a = 1",
        "[" + "'a' . " * 10_000 + "a]",
        "timer = {" + '"a\\"".' * 10_000 + "a = 1}",
    ],
    ids=["key", "table", "inline"],
)
def test_an_endless_dotted_key_is_refused_before_it_is_parsed(cli, tmp_path, content):
    (tmp_path / "ours.toml").write_text(f"# {'.' * 99}\n{content}")
    cli("rules", "--rules", tmp_path / "ours.toml").refused("line 2 has too many dots")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_accents_survive_every_editors_encoding(tmp_path, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    (tmp_path / "box.toml").write_bytes(f'{mark}name = "rosé cœur"'.encode(encoding))
    assert read_toml(tmp_path / "box.toml", 1) == {"name": "rosé cœur"}


def test_quotes_round_a_number_or_a_switch_change_nothing(tmp_path):
    (tmp_path / "ours.toml").write_text('timer = "90"\nplay_on_after_opening = "True"')
    assert load_rules(tmp_path / "ours.toml") == load_rules(timer=90, play_on_after_opening=True)


def test_an_empty_file_holds_no_settings(cli, tmp_path):
    (tmp_path / "ours.toml").touch()
    cli("rules", "--rules", tmp_path / "ours.toml").refused("no settings")


def test_the_page_refuses_an_unplayable_game_and_names_no_code(tmp_path):
    client = create_app(tmp_path).test_client()
    game = {"key": "k", "players": ["A", "B"], "rules": "kids-mini"}
    refusals = [
        client.post("/api/games", json=game | {"settings": {"dealt": 30}}),
        client.put("/api/rules", json={"rules": "kids", "settings": {"min_players": 5}}),
        client.post("/api/suggest?sample=kids&language=fr", json={"rack": "k1"}),
    ]
    undealt, unseated, no_such_tile = (reply.json["error"] for reply in refusals)
    assert "deal 21 at most" in undealt and "Fewest players" in unseated
    assert no_such_tile.startswith("Le jeu Rummy des enfants")
