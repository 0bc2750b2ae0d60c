"""The list of turns can be edited, and the round is replayed from there."""

import pytest

from rummyscan import InputError
from rummyscan.solver.referee.record import Record, read_record
from tests.solver.play.players import ANN, BO, CY, Players


def ann_forgot_done():
    """She added r4 to a run, and Bo moved it into a group before he pressed Done."""
    players = Players(count=2).play("r1-3", "r1-3 | g5-7")
    return players.play("r1-3 | g5-7 | r4 b4 y4")


def test_a_turn_is_split_though_the_first_players_tile_was_moved():
    players = ann_forgot_done().tap("give", turn=2, seat=BO, tiles="b4 y4")
    assert players.turns.endswith("Ann r4, Bo b4 y4")
    assert (players.counts, players.state.current) == ("5 4", ANN)
    assert read_record(str(Record.of(players.game.round)).encode()).turns[2].laid == (("r", 4),)


def test_a_repair_says_what_it_will_change_and_one_undo_takes_it_back():
    players = ann_forgot_done()
    before = players.state
    assert players.ways("give", turn=2, seat=BO, tiles="b4 y4")[0] == (
        "Ann laid 1 tile. Bo laid 2 tiles. Ann's tiles: 3 → 5. Bo's tiles: 6 → 4. It is Ann's turn."
    )
    assert players.state == before
    assert players.tap("give", turn=2, seat=BO, tiles="b4 y4").tap("undo").state == before
    assert players.tap("undo").turns == "Ann r1 r2 r3, Bo g5 g6 g7"


def test_a_split_that_leaves_no_play_is_refused():
    with pytest.raises(InputError, match="leaves Ann with no legal play"):
        ann_forgot_done().tap("give", turn=2, seat=BO, tiles="r4 b4")


def test_tiles_that_are_given_away_are_judged_as_the_new_players():
    players = Players("classic").play("r10-12", None, None, "r10-13 | k1-3")
    players.tap("give", turn=3, seat=BO, tiles="k1-3")
    assert (players.counts, str(players.state.table)) == ("10 17 14", "r10 r11 r12 r13")


def test_two_good_plays_that_were_called_one_mistake_lose_the_penalty():
    players = Players("classic", 2).play("r10-12", "r10-13 | k10-12")
    assert players.counts == "11 17"
    assert players.tap("give", turn=1, seat=ANN, tiles="r13").counts == "10 11"


def test_an_old_turn_changes_hands_and_the_later_ones_stand():
    players = Players().play("r1-3", None, "r1-3 | b1-3", "r1-4 | b1-3")
    players.tap("give", turn=2, seat=BO)
    assert players.turns == "Ann r1 r2 r3, Bo b1 b2 b3, Cy drew, Ann r4"
    assert (players.counts, players.state.current) == ("5 6 10", BO)


def test_a_tile_added_after_done_may_go_to_the_turn_before():
    players = Players().play("r1-3", "r1-3 | b1-3", "r1-3 | b1-4")
    assert len(players.ways("give", turn=2, seat=BO)) == 2
    players.tap("give", turn=2, seat=BO, earlier=True)
    assert (players.turns, players.state.current) == ("Ann r1 r2 r3, Bo b1 b2 b3 b4", CY)


def test_an_old_penalty_goes_to_the_player_who_earned_it():
    players = Players("rummikub").play("r1 r2").tap("drew", seat=BO).play(None)
    assert players.tap("give", turn=0, seat=BO).counts == "15 17 15"


def test_racks_are_replayed_with_the_turns():
    players = Players(count=2, dealt=5).tap("rack", ANN, rack="r1-4 b9")
    players.tap("rack", BO, rack="g1-3 r4 y9").play("r1-3", "r1-3 | g1-3", "r1-4 | g1-3")
    assert (players.rack_of(ANN), players.rack_of(BO)) == ("b9", "r4 y9")
    players.tap("give", turn=2, seat=BO).tap("tile", ANN, held=2, drew="y1")
    assert (players.rack_of(ANN), players.rack_of(BO)) == ("r4 b9 y1", "y9")
    assert players.tap("undo").rack_of(BO) == "r4 y9"


def test_a_draw_is_added_or_dropped_and_the_turn_stays_where_it_is():
    players = Players().play("r1-3", None).tap("add-draw", seat=ANN)
    assert (players.counts, players.state.current) == ("7 10 9", CY)
    players.tap("drop", turn=1)
    assert (players.counts, players.state.current) == ("7 9 9", CY)
    with pytest.raises(InputError, match="give them to another"):
        players.tap("drop", turn=0)


def test_saying_whose_turn_it_is_offers_draws_or_none():
    assert Players().ways("their-turn", seat=CY) == [
        "Ann drew a tile. Bo drew a tile. "
        "Ann's tiles: 9 → 10. Bo's tiles: 9 → 10. It is Cy's turn.",
        "It is Cy's turn.",
    ]


@pytest.mark.parametrize("counts_first", [True, False])
def test_true_counts_after_a_later_table_stand(counts_first):
    players = Players().play("r1-3").tap("take-up", table="r1-6 | b1-3")
    assert players.counts == "? ? ?"
    steps = [("counts", {"counts": {0: 4, 1: 7, 2: 8}}), ("their-turn", {"seat": ANN})]
    for name, fields in steps if counts_first else steps[::-1]:
        players.tap(name, **fields)
    assert (players.counts, players.state.current) == ("4 7 8", ANN)


def test_one_count_that_was_just_given_stands_while_the_others_draw():
    assert Players().tap("counts", counts={1: 5}).tap("their-turn", seat=CY).counts == "10 5 9"
    assert (
        "Bo's tiles: 5 → 6."
        in Players().tap("counts", counts={1: 5}).ways("their-turn", seat=CY)[1]
    )


def test_a_table_with_a_wrong_row_cannot_be_gone_on_from():
    with pytest.raises(InputError, match="needs a red 3"):
        Players().tap("take-up", table="r1 r2 r4")


def test_a_player_who_is_passed_over_after_the_deadline_pays_for_it():
    players = Players("classic").play(None, None)
    players.now += 61
    assert players.tap("their-turn", seat=BO).turns == "Ann drew, Bo drew, Cy late, Ann drew"
    assert players.counts == "14 14 15"


def test_a_blank_count_is_unknown_and_zero_asks():
    players = Players().tap("counts", counts={BO: None})
    assert (players.counts, players.state.maybe_out) == ("9 ? 9", None)
    players = Players().tap("counts", counts={BO: 0})
    assert (players.state.maybe_out, players.state.over) == (BO, False)
    assert players.tap("not-out").counts == "9 ? 9"
    assert players.tap("undo").tap("end", out=BO).game.game.totals == [0, 1, 0]


def test_a_repair_that_empties_a_rack_names_no_winner_unasked():
    players = Players(count=2).play("r1-6", "r1-6 | b1-3", "r1-8 | b1-3", "r1-9 | b1-3", None)
    players.tap("drop", turn=4).tap("give", turn=3, seat=ANN, earlier=True)
    assert not players.state.over and players.state.out is None


def test_a_count_that_was_denied_is_exact_again_once_the_tiles_are_shared_out():
    players = Players().play("r1-5 | b1-4").tap("not-out")
    assert players.counts == "? 9 9"
    assert players.tap("give", turn=0, seat=BO, tiles="b1-4").counts == "4 5 9"


def test_only_the_last_turns_can_be_edited_and_none_once_the_round_is_over():
    players = Players("classic", timer=0).play(*[None] * 101)
    with pytest.raises(InputError, match="too long ago"):
        players.tap("drop", turn=0)
    with pytest.raises(InputError, match="round is over"):
        players.tap("end").tap("drop", turn=100)
