"""Tiles go to the player who laid them, or the players are asked."""

from dataclasses import replace

import pytest

from rummyscan.solver.play.whose_tiles import whose_tiles
from tests.solver.play.players import ANN, BO, CY, Players


def bo_taps_nothing():
    """Ann holds six tiles. Bo has laid two sets, and she has said that it is her turn."""
    return Players(count=2).play("r1-3").tap("their-turn", by=ANN, seat=ANN)


def test_the_tiles_of_a_player_who_tapped_nothing_are_asked_about_as_soon_as_they_are_seen():
    players = bo_taps_nothing().show("r1-3 | b1-3 | g1-3").answer(BO)
    assert (players.counts, players.state.current, players.verdict) == ("6 3", ANN, None)
    players.play("r1-4 | b1-3 | g1-3")
    assert (players.turns, players.counts) == ("Ann r1 r2 r3, Bo b1 b2 b3 g1 g2 g3, Ann r4", "5 3")


def test_done_asks_again_and_the_answer_shares_the_tiles_out():
    players = bo_taps_nothing().play("r1-4 | b1-3 | g1-3")
    assert (players.counts, players.state.maybe_out) == ("6 10", None)
    players.answer(BO, "b1-3 g1-3")
    assert (players.counts, players.state.current, players.verdict) == ("5 3", BO, None)


def test_undoing_the_answer_brings_the_question_back():
    players = bo_taps_nothing().play("r1-4 | b1-3").answer(ANN).tap("undo", tiles_stay=True)
    assert players.tap("done").verdict == "whose"


def test_a_player_may_own_some_tiles_and_is_then_asked_about_the_rest():
    players = bo_taps_nothing().play("r1-4 | b1-3").answer(ANN, "r4").answer(BO)
    assert (players.counts, players.state.current) == ("5 6", BO)


def test_tiles_that_cannot_have_come_first_go_to_the_players_next_turn():
    players = Players(count=2).play("r1-3", "r1-3 | g1-3", None).tap("their-turn", by=ANN, seat=ANN)
    players.play("r1-3 | g1-3 | b1-4").answer(BO, "b4")
    assert players.turns.endswith("Ann drew, Bo drew, Ann b1 b2 b3, Bo b4")


def test_two_silent_players_each_get_their_own():
    players = Players().play("r1-3").tap("their-turn", seat=ANN).show("r1-3 | b1-3 | g1-4")
    assert players.answer(CY, "g1-4").answer(BO).counts == "6 6 5"


def test_a_table_that_shows_nothing_new_confirms_the_draw():
    players = bo_taps_nothing().show("r1-3").play("r1-4")
    assert (players.verdict, players.counts) == (None, "5 10")


def test_the_twin_of_a_tile_on_her_rack_is_not_taken_off_it():
    players = Players("rummikub", 2, dealt=4).tap("rack", ANN, rack="b9-12").play("b9-11")
    players.show("b9-12").tap("their-turn", by=ANN, seat=ANN)
    assert players.tap("done", ANN, own=True).verdict == "whose"
    players.tap("opened", seat=BO, opened=True).tap("done", ANN, own=True).answer(BO)
    assert (players.rack_of(ANN), players.counts, players.state.current) == ("b12", "1 3", ANN)


def test_a_silent_play_is_found_even_after_plays_that_were_made_with_no_photo():
    players = Players().play("r1-3").tap("their-turn", seat=CY).tap("lay", CY, table="r1-3 | y1-3")
    assert players.play("r1-4 | y1-3 | b1-3").answer(BO, "b1-3").counts == "5 6 6"
    assert players.turns == "Ann r1 r2 r3, Bo b1 b2 b3, Cy y1 y2 y3, Ann r4"


def test_tiles_that_are_not_on_a_known_rack_are_asked_about_and_convict_nobody():
    players = Players(dealt=4).tap("rack", ANN, rack="r1-4").play("b1-3")
    assert players.answer(ANN).turns == "Ann b1 b2 b3"


def test_a_tile_that_was_drawn_and_never_named_raises_no_question():
    players = Players(count=2, dealt=4).tap("rack", ANN, rack="r1 r2 b7 b9").play(None, None)
    assert players.play("r1-3").verdict is None


def test_more_tiles_than_one_player_held_are_shared_out_or_lose_the_count():
    assert Players().play("r1-5 | b1-5").answer(BO, "b1-5").counts == "4 4 9"
    players = Players().play("r1-5 | b1-5").answer(ANN)
    assert (players.counts, players.state.maybe_out, players.state.over) == ("? 9 9", ANN, False)


def test_a_tap_out_of_turn_is_asked_about():
    players = Players().show("b1-3").tap("done", BO, own=True)
    assert players.answer(BO).turns == "Ann drew, Bo b1 b2 b3"


@pytest.mark.parametrize(
    ("arm", "tap", "whose"), [(None, None, ANN), (CY, None, CY), (CY, CY, CY), (CY, ANN, None)]
)
def test_an_arm_outweighs_the_order_of_turns_but_not_a_tap(arm, tap, whose):
    assert whose_tiles(replace(Players().show("b1-3").game, arm=arm), tap) == whose


def test_a_mistake_that_still_lies_there_is_asked_about():
    def after_a_bad_photo():
        return Players("classic").play("r10 r11", "r10-12")

    assert after_a_bad_photo().answer(ANN).turns == "Ann r10 r11 r12"
    assert after_a_bad_photo().answer(BO).turns == "Ann mistake, Bo r10 r11 r12"
    assert Players("classic").play("k1-3", "r10-12").counts == "17 11 14"


def test_the_next_player_may_split_a_run_as_the_mistaken_one_did():
    players = Players("classic", 2).play("r10-12 | b1-7", "r10-12 | b1-7 | k10-12")
    players.play("r10-12 | k10-12 | b1-3 | b5-7 | b4 k4")
    assert players.play("r10-12 | k10-12 | b1-3 | b5-7 | b4 y4 r4").counts == "7 9"
