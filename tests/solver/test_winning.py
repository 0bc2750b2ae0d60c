import pytest

from benchmarks import winning as benchmark
from rummyscan import InputError, advise, best_play, check, load_rules
from rummyscan.solver.advice import turn
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.referee.round import Round
from rummyscan.solver.search.plays import Position
from rummyscan.solver.search.reach import sets_broken

# Every one of these six runs has to be broken up to lay all four yellow tiles.
SIX_RUNS = "r1-3 | b1-3 | k1-3 | r7-9 | b7-9 | k7-9"


def to_win(table, rack, others=(9, 9, 9), pool=30, rules="rummikub", **more):
    return advise(table, rack, rules=rules, to_win=True, others=others, pool=pool, **more)


def test_it_draws_on_purpose_and_says_why_and_at_what_risk():
    advice = to_win("r3-5", "r6 k1 k9")
    assert not advice.play.placed and str(advice.play.table) == "r3 r4 r5"
    assert advice.notes == (advice.reason,)
    assert advice.reason.startswith("Draw: you are 2 tiles from going out")
    assert "16 points" in advice.reason
    assert advice.hints[0] == "You could play, but it is better to wait."


def test_most_tiles_stays_the_default():
    advice = advise("r3-5", "r6 k1 k9", others=[9], pool=30)
    assert (str(advice.play.placed), advice.reason) == ("r6", None)


def test_it_goes_out_when_it_can():
    assert len(to_win("r3-5", "r6 k1-3").play.placed) == 4
    assert len(to_win("", "r10-12 k1-3", opening=True).play.placed) == 6


@pytest.mark.parametrize(("others", "pool"), [((9, 9, 1), 30), ((1, 9, 9), 30), ((9,), 0)])
def test_it_sheds_points_when_the_round_is_about_to_end(others, pool):
    advice = to_win("r3-5", "r6 b11-13 k1 k9", others, pool)
    assert len(advice.play.placed) == 4 and advice.reason.startswith("Shed points")


def test_one_tile_from_out_it_does_not_hand_the_round_over_with_many_tiles():
    rack = "b1-9 k13"
    assert "has one tile left" in to_win("r3-5", rack, (1, 9, 9)).reason
    for others in [(1, 9, 9), (9, 9, 1)]:
        assert not to_win("r3-5", rack, others).play.placed
    assert not to_win("r3-5", f"{rack} y7", (1,)).play.placed
    for tiles, others in [(rack, (1, 1, 9)), (f"{rack} y7", (1, 9, 9))]:
        assert len(to_win("r3-5", tiles, others).play.placed) == 9


def test_it_opens_with_little_and_keeps_its_joker():
    advice = to_win("", "r10-13 b1-4 J k5 y8", opening=True)
    assert str(advice.play.placed) == "r11 r12 r13" and "keep your joker" in advice.reason


def test_it_puts_off_opening_until_it_is_close_or_pressed():
    rack = "r11-13 k1 k4 k7 b2 b5 b8 y3 y6 y9"
    assert not to_win("", rack, opening=True).play.placed
    assert not to_win("", rack, (9, 3, 9), opening=True).play.placed
    assert to_win("", rack, (9, 2, 9), opening=True).play.placed
    assert to_win("", rack, pool=2, opening=True).play.placed


def test_it_opens_once_the_table_is_crowded():
    rack, table = "k11-13 b1 b2 k1 k2 y4 y4 k6", "r7-13 | b7-13 | y7-13"
    assert not to_win(table, rack, opening=True).play.placed
    assert str(to_win(f"{table} | r3-5", rack, opening=True).play.placed) == "k11 k12 k13"


def test_it_breaks_up_at_most_five_sets_except_to_go_out():
    table, rack = parse_table(SIX_RUNS), "y1 y2 y7 y8"
    assert sets_broken(table, best_play(table, rack).table) == 6
    out = to_win(table, rack)
    assert str(out.play.placed) == rack and "It takes 6 stages." in out.reason
    assert str(out.headline_of(out.play)) == "You go out!"
    rack += " k13"
    shed = to_win(table, rack, pool=0).play
    assert str(shed.placed) == "y7 y8" and sets_broken(table, shed.table) == 3
    assert check(table, shed.table, rack, rules="rummikub").legal


def test_in_classic_it_gives_back_a_tile_that_fits_nowhere():
    assert str(to_win("r10-12", "r13 k1 k2", rules="classic").give_up) == "k2"


def test_a_tile_that_must_wait_is_not_counted_as_laid():
    advice = to_win("r3-5", "r6 k9", drawn="k9")
    assert not advice.play.placed and advice.reason.startswith("Lay nothing")


@pytest.mark.parametrize("rules", ["kids", "kids-mini"])
def test_a_child_is_never_told_to_hold_back(rules):
    advice = to_win("r3-5", "r6 b1 b9", (5,), 10, rules)
    assert str(advice.play.placed) == "r6" and "usual advice" in advice.notes[0]


def test_gin_gets_its_usual_advice():
    advice = to_win("", "r1-4 k5-8 b9 y11 r13", (10,), 30, "gin")
    assert len(advice.play.placed) == 8 and "usual advice" in advice.notes[0]


@pytest.mark.parametrize(
    ("others", "pool"), [([0], 9), ([-3], 9), ([60, 60], 0), ([1] * 8, 9), ([5], -1), ([5], 200)]
)
def test_counts_that_cannot_be_are_refused(others, pool):
    with pytest.raises(InputError, match="count"):
        to_win("r3-5", "r6 k9", others, pool)


def test_the_round_supplies_the_counts_and_the_names():
    rules = load_rules("rummikub")
    round_ = Round.deal(rules, ["Ann", "Bo", "Cy"]).done(parse_table("r10-13"), at=0)[0].draw(at=0)
    rivals = Rivals.of(round_, 2)
    assert (rivals.counts, rivals.pool) == ((10, 15), 63)
    position = Position(round_.state.table, parse_tiles("r9 k1"), rules)
    assert "would help Ann" in turn.advise(position, to_win=rivals).reason


def test_the_command_line(cli):
    asked = ["suggest", "--rules", "rummikub", "--table", "r3-5", "--rack", "r6 k9", "--to-win"]
    answer = cli(*asked, "--others", "7,12", "--pool", "40", "--json").json
    assert (answer["placed"], answer["notes"]) == ([], [answer["reason"]])
    said = cli(*asked).out
    assert said.startswith("Draw:") and "were not given" in said and "No play" not in said
    cli(*asked, "--others", "Bo").refused("7,12")


@pytest.mark.parametrize("rules", ["rummikub", "classic"])
def test_a_whole_round_is_legal_and_accounts_for_every_tile(rules):
    score = benchmark.play_round(load_rules(rules), [benchmark.ToWin(), benchmark.most_tiles], 1)
    assert score.winners == ("seat 0",)


@pytest.mark.parametrize(("language", "words"), [("fr", "afficher cette aide"), ("it", "aiuto")])
def test_help_speaks_the_language(cli, monkeypatch, language, words):
    assert words in cli("suggest", "--help", "--language", language).out
    monkeypatch.setenv("LANGUAGE", language)
    said = cli("--help").out
    assert words in said and "usage" not in said and "the " not in said
