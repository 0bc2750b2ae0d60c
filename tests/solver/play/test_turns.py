"""Closing a turn by taps, correcting its table, and the position for a hint."""

import tracemalloc
from dataclasses import replace

import pytest

from rummyscan import InputError
from rummyscan.solver.game.notation import parse_tiles
from rummyscan.solver.play import commands
from rummyscan.solver.play.apply import apply
from rummyscan.solver.play.positions import position_for_a_hint
from rummyscan.solver.play.refusals import ConflictError
from rummyscan.solver.referee import events as ev
from tests.solver.play.players import ANN, BO, CY, Players


def test_a_command_leaves_the_old_state_alone_and_a_stale_one_is_refused():
    players = Players()
    before = players.game
    players.play("r1-3")
    assert (before.revision, before.round.events, before.pending.table) == (0, (), None)
    with pytest.raises(ConflictError):
        players.tap("drew", revision=0)
    with pytest.raises(ConflictError):
        players.tap("rack", ANN, rack="r1", round_id=2)


def test_a_game_of_scores_only_has_no_turns():
    players = Players(mode="scores")
    for name, fields in [("drew", {}), ("done", {}), ("their-turn", {"seat": BO})]:
        with pytest.raises(InputError, match="only scores"):
            players.tap(name, **fields)
    players.tap("end", out=BO).tap("next-round")
    assert (players.game.game.totals, players.game.mode) == ([0, 1, 0], "scores")


def test_done_asks_before_it_names_a_winner():
    players = Players().play("r1-9")
    assert (players.state.maybe_out, players.game.game.lines) == (ANN, ())
    assert players.tap("end", out=ANN).game.game.totals == [1, 0, 0]
    assert players.state.exact and players.state.followed


def test_play_that_goes_on_unanswered_shows_that_the_count_was_wrong():
    assert Players().play("r1-9", None).counts == "? 10 9"


def test_a_player_who_says_that_they_went_out_is_not_asked_and_nor_is_a_program():
    assert Players().tap("lay", ANN, table="r1-9", out=True).state.out == ANN
    assert apply(Players().game, commands.SendTable("r1-9", revision=0), 0).round.state.out == ANN


def test_drawing_a_penalty_does_not_use_up_the_next_turn():
    def penalised():
        return Players("rummikub").play(None, None, "r1 r2")

    players = penalised().tap("drew")
    assert (players.verdict, players.state.current) == ("penalty", ANN)
    assert (players.tap("drew", seat=CY).counts, players.verdict) == ("15 15 17", None)
    assert players.tap("drew").counts == "16 15 17"
    assert penalised().tap("drew").tap("drew", seat=ANN).counts == "16 15 17"


def test_a_joker_changed_into_a_wrong_tile_is_a_mistake():
    players = Players("classic", 2).play("r10 J r12", "r10 J r12 | k10-12")
    players.show("r10 b11 r12 | k10-12", how="mended")
    players.show("r10 b11 r12 | k10-12 | y4 y5 J", how="mended").tap("done")
    assert (players.state.turns[-1].kind, players.counts) == ("mistake", "14 11")
    assert str(players.state.table) == "r10 J r12 | k10 k11 k12"


def test_a_joker_changed_into_its_tile_is_swapped_or_was_misread():
    def changed():
        players = Players("classic", 2).play("r10 J r12", "r10 J r12 | k10-12")
        return players.show("r10-12 | k10-12", how="mended")

    assert changed().play("r10-12 | k10-12 | y4 y5 J").turns.endswith("Ann r11 y4 y5")
    assert changed().play("r10-12 | k10-13").turns.endswith("Ann k13")


def test_mending_a_misread_tile_is_nobodys_move_unless_it_breaks_the_set():
    players = Players("classic").play("r10 b10 k10").show("y10 b10 k10", how="mended")
    assert (str(players.state.table), players.counts) == ("y10 b10 k10", "11 14 14")
    assert str(players.show("y11 b10 k10", how="mended").state.table) == "y10 b10 k10"


def test_mending_a_tile_of_a_wrong_move_judges_it_again_in_one_step():
    players = Players("classic").play("r10 r11 k12").show("r10-12", how="mended")
    assert (players.turns, players.counts) == ("Ann r10 r11 r12", "11 14 14")
    assert players.tap("undo").turns == "Ann mistake"


def test_an_unsure_tile_is_asked_about_and_its_answer_closes_the_turn():
    players = Players("classic").show("r10 y11 r12", unsure=[{"index": 1, "others": ["r11"]}])
    assert (players.tap("done").verdict, players.turns) == ("unsure", "")
    assert players.show("r10-12", how="mended").turns == "Ann r10 r11 r12"


def test_an_unsure_tile_that_was_accepted_may_be_read_otherwise_later():
    players = Players("classic").show("r10 b10 k10", unsure=[{"others": ["y10"]}]).tap("done")
    assert players.play("y10 b10 k10 | r11-13").counts == "11 11 14"


def test_a_photo_that_lacks_an_old_tile_is_queried_before_any_penalty():
    players = Players("classic").play("k10-13").show("k10-12 | r10-12", how="photo")
    assert players.tap("done").verdict == "missing"
    assert players.tap("done", nothing_hidden=True).counts == "10 17 14"


@pytest.mark.parametrize("rack", ["r2 J b9 r3 g1 g5 y7 y9 b4", "r2 J b9 r3"])
def test_tiles_that_went_back_are_not_counted_twice_in_a_hint(rack):
    def position(players):
        return position_for_a_hint(players.game, ANN, parse_tiles(rack), is_kept=False)

    assert position(Players().play("r2 J b9")) == position(Players())


def test_a_hint_in_mid_turn_goes_on_from_what_is_laid():
    players = Players(count=2).play("r4-6", None).show("r4-7")
    position = position_for_a_hint(players.game, ANN, parse_tiles("r8 b1"), is_kept=False)
    assert (str(position.table), position.rack) == ("r4 r5 r6 r7", parse_tiles("r8 b1"))


def test_a_rack_shown_in_mid_turn_loses_only_what_is_laid_after():
    players = Players(dealt=6).show("r1-3").tap("rack", ANN, rack="r3 r4 b9")
    assert players.play("r1-4").rack_of(ANN) == "r3 b9"


def test_a_draw_shown_as_a_whole_rack_can_be_undone_and_made_again():
    players = Players(count=2, dealt=3).tap("rack", ANN, rack="r1 r2 b9").play(None)
    players.tap("rack", ANN, rack="r1 r2 b9 g4").tap("undo").play(None)
    assert players.state.seats[ANN].rack_is_whole


def test_in_gin_a_discard_is_one_tap_and_is_on_offer_for_one_turn():
    players = Players("gin", 2).tap("rack", ANN, rack="r1-9 b11 k1")
    assert players.tap("drew", ANN, seat=ANN, discard="b11").game.discard == "b11"
    assert players.play(None).game.discard is None
    assert players.tap("undo").tap("undo").rack_of(ANN).count("b11") == 1
    with pytest.raises(InputError, match="did not have"):
        players.tap("drew", BO, discard="b11")


def test_a_play_that_the_camera_calls_is_questioned_if_the_rack_lacked_it():
    players = Players(dealt=4, mode="hands-free").tap("rack", ANN, rack="r1-4")
    for table, verdict in [("r1-3", None), ("b1-3", "whose")]:
        called = players.game.round.push(ev.Played(ANN, table))
        later = apply(players.game, commands.FollowCamera(called, None, None, False), 0)
        assert (later.pending.verdict and later.pending.verdict.kind) == verdict


def test_the_clock_stops_after_a_lap_in_which_nobody_played():
    players = Players("classic", 2).play(None)
    for running in (True, False):
        players.now += 61
        players.game = apply(replace(players.game, watched=True), commands.TimeIsUp(), players.now)
        assert (players.state.deadline is not None) == running


def test_a_rounds_memory_grows_in_step_with_its_turns():
    def memory(turns):
        dealt = Players("classic").game.round
        tracemalloc.start()
        kept = dealt.replay(ev.Drew(turn % 3) for turn in range(turns))
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert len(kept.state.turns) == turns
        return size

    assert memory(2000) < 5 * memory(500)
