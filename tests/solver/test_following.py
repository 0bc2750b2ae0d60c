"""Following a round hands-free, from looks that are written out: no picture is needed."""

from collections import Counter
from dataclasses import replace

import msgspec
import pytest

from rummyscan import InputError, load_rules
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.referee.doubts import UnsureTile
from rummyscan.solver.referee.following.journal import Notes
from rummyscan.solver.referee.following.observations import CameraReport, PoolTouched, TableChanged
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.following.seats import parse_seats, seat_odds
from rummyscan.solver.referee.round import Round
from rummyscan.vision.live.pool import ONE_GONE, STIRRED
from tests.solver.simulation import Errors, TrueRound, refereed

HOURS = {"Ann": 6, "Bo": 10, "Cy": 2}
OPENING, SECOND = "r10 b10 y10", "b11 b12 b13"


class Family:
    """Each deed takes two seconds. `heard` gives the calls since it was last asked."""

    def __init__(self, rules="kids", players=3, *, seated=True, bag=False, table="", **settings):
        self.round = Round.deal(load_rules(rules, **settings), list(HOURS)[:players])
        hours = [HOURS[name] if seated else None for name in self.round.players]
        self.referee, self.calls = Referee(self.round, hours), []
        self.look = CameraReport(0, parse_table(table), pool_in_view=not bag)
        self.wait(1)

    def see(self, *observations, **changes):
        """Observations stay recent, so that a test may revise them."""
        recent = (*self.look.recent, *observations)
        self.look = replace(self.look, **{"at": self.look.at + 1, "recent": recent} | changes)
        self.round, calls = self.referee.see(self.round, self.look)
        self.calls += calls
        return self

    def wait(self, seconds, **changes):
        for _ in range(seconds):
            self.see(**changes)
        return self

    def arms(self, who):
        return tuple((HOURS[name], 1 / len(who.split())) for name in who.split())

    def lay(self, who, table, **doubts):
        table, at, pool = parse_table(table), self.see().look.at + 1, self.look.pool_in_view
        seen = TableChanged(at, str(table), self.arms(who), pool_in_view=pool, **doubts)
        return self.see(seen, table=table)

    def draw(self, *names, lost=ONE_GONE, handful=False):
        for name in names:
            self.see(PoolTouched(self.see().look.at + 1, self.arms(name), lost, handful))
        return self

    def answer(self, name):
        seat = self.round.players.index(name)
        self.round, calls = self.referee.answer(self.round, seat, self.look.at)
        self.calls += calls
        return self

    def restart(self):
        """As the server does: from what was stored, with a camera that starts from nothing."""
        notes = msgspec.json.decode(msgspec.json.encode(self.referee.notes), type=Notes)
        self.referee = Referee(self.round, self.referee.hours, notes)
        return self.see(recent=(TableChanged(self.look.at + 1, str(self.look.table)),))

    @property
    def heard(self):
        calls, self.calls = [call.to_json(self.round.players) for call in self.calls], []
        return ", ".join(f"{call['event']} {call['player']}" for call in calls)

    @property
    def tiles(self):
        return [seat.tiles for seat in self.round.state.seats]

    @property
    def sure(self):
        return list(map(self.round.state.is_sure_of, range(len(self.tiles))))


def test_a_legal_play_is_called_after_a_short_rest_and_quietly_goes_on():
    family = Family().lay("Ann", "r1-3")
    assert family.wait(2).heard == ""
    assert (family.wait(1).heard, family.round.state.current) == ("play Ann", 1)
    family.lay("Ann", "r1-3 | b5 b6").wait(3).lay("Ann", "r1-3 | b5-7").wait(3)
    assert [call.laid for call in family.calls] == [parse_tiles("b5-7")]
    assert (len(family.round.state.turns), family.tiles) == (1, [3, 9, 9])


def test_the_next_player_need_not_wait_for_the_call_and_skipped_seats_drew():
    family = Family().lay("Ann", "r1-3").wait(5).lay("Cy", "r1-3 | b5-7").draw("Ann", "Bo").wait(2)
    assert family.heard == "play Ann, draw Bo, play Cy, draw Ann, draw Bo"
    assert family.tiles == [7, 11, 6]


def test_a_wrong_row_gets_one_remark_and_costs_nothing_if_it_is_put_back():
    family = Family("rummikub", timer=0).lay("Ann", "r1 b5 y9")
    assert family.wait(5).heard == ""
    assert family.wait(20).heard == "remark Ann"
    assert family.lay("Ann", "").draw("Ann").wait(2).heard == "draw Ann"
    assert (family.tiles, family.referee.remark) == ([15, 14, 14], None)


@pytest.mark.parametrize(
    "row, words, meant",
    [
        ("r1-4 y9", "Take the yellow 9 out of that row.", "y9"),
        ("r1-4 r6", "Take the red 6 out of that row.", "r6"),
        ("r1-4 | b2 b3 b5", "This run jumps from 3 to 5. It needs a blue 4.", "b3 b5"),
        ("r1-4 | b5 y6 g9", "A set cannot be made of blue 5, yellow 6 and green 9.", "b5 y6 g9"),
    ],
)
def test_a_remark_says_one_short_thing_about_the_tile_that_is_meant(row, words, meant):
    family = Family(players=2).lay("Ann", "r1-4").draw("Bo").lay("Ann", row).wait(7)
    (fault,) = family.calls[-1].faults
    assert (fault.message, tuple(s.tile for s in fault.tiles)) == (words, parse_tiles(meant))


@pytest.mark.parametrize("unfinished", ["r1-3 | r4", "r1 r2 | r3 r4", "r1-4 | b5 b6", "r2-4"])
def test_unfinished_work_is_left_alone(unfinished):
    family = Family().lay("Ann", "r1-4").lay("Bo", unfinished).wait(40)
    assert family.lay("Bo", "r1-4").draw("Bo").wait(2).heard == "play Ann, draw Bo"


def test_a_low_opening_is_unfinished_until_its_turn_ends():
    family = Family("rummikub", timer=0).lay("Ann", "r1-3").wait(30)
    assert family.heard == ""
    assert family.draw("Bo", "Cy").wait(2).calls[0].faults[0].code == "low-opening"
    assert family.heard == "mistake Ann, draw Bo, draw Cy"


def test_a_quiet_referee_waits_for_the_end_of_the_turn():
    family = Family()
    family.referee.quiet = True
    assert family.lay("Ann", "r1 b5 y9").wait(30).heard == ""
    assert family.draw("Bo", "Cy").wait(2).heard == "mistake Ann, draw Bo, draw Cy"


def test_a_hand_at_work_holds_a_remark_up_but_not_for_ever():
    family = Family().lay("Ann", "r1 b5 y9")
    assert family.wait(7, hands=(6,)).heard == ""
    assert family.wait(3).heard == "remark Ann"


@pytest.mark.parametrize("wrong, remark", [("r1-3", ""), ("r1 b5 y9", "remark Ann, ")])
def test_the_next_player_going_on_over_a_mistake_is_not_blamed_for_it(wrong, remark):
    family = Family("rummikub", timer=0).lay("Ann", wrong).wait(7)
    family.lay("Bo", f"{wrong} | {OPENING}").wait(3).lay("Cy", f"{wrong} | {OPENING} | {SECOND}")
    assert family.wait(3).heard == f"{remark}mistake Ann, play Bo, play Cy"
    # Ann draws her penalty late, and takes her tiles back.
    family.draw("Ann").lay("Ann", f"{OPENING} | {SECOND}").wait(9)
    assert (family.heard, family.tiles) == ("", [17, 11, 11])


def test_a_wrong_tile_left_on_a_set_does_not_spoil_the_next_plays():
    family = Family().lay("Ann", "r1-3").lay("Bo", "r1-3 | b5-7").lay("Cy", "r1-3 | b5-7 y9")
    family.lay("Ann", "r1-4 | b5-7 y9").draw("Bo").wait(9)
    assert family.heard == "play Ann, play Bo, mistake Cy, play Ann, draw Bo"
    assert sorted(map(len, family.round.state.table)) == [3, 4]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_penalty_drawn_late_or_in_several_goes_is_no_turn(restarts):
    family = Family("rummikub", timer=0).lay("Ann", "r1 b5 y9").wait(7).draw("Bo").wait(2)
    if restarts:
        family.restart()
    family.draw("Ann", "Ann", "Ann").lay("Ann", "").wait(9)
    assert (family.heard, family.tiles) == ("remark Ann, mistake Ann, draw Bo", [17, 15, 14])


def test_a_restart_in_mid_turn_forgets_neither_the_player_nor_what_was_said():
    family = Family().draw("Ann").lay("Bo", "r1 b5 y9").wait(7).restart().wait(9)
    family.lay("Cy", "r1").lay("Bo", "r1-3").restart().wait(9)
    assert (family.heard, family.tiles) == ("draw Ann, remark Bo, play Bo", [10, 6, 9])


def test_a_clock_that_is_put_back_changes_nothing():
    family = Family().wait(100).draw("Ann").lay("Bo", "r1 r2")
    family.look = replace(family.look, at=5, recent=())
    assert family.lay("Bo", "r1-3").wait(3).heard == "draw Ann, play Bo"
    assert (family.tiles, family.sure) == ([10, 6, 9], [True] * 3)


@pytest.mark.parametrize(
    "deal",
    [
        lambda family: family.draw("Ann", "Bo", "Bo", "Cy", "Cy", "Ann", "Ann", "Cy", "Bo"),
        lambda family: family.draw("Ann", "Bo", "Cy", handful=True),
    ],
    ids=["tile by tile", "in handfuls"],
)
def test_the_deal_is_not_taken_for_draws(deal):
    family = deal(Family()).wait(15)
    assert family.tiles == [9, 9, 9]
    assert family.draw("Ann").lay("Bo", "r1-3").wait(3).tiles == [10, 6, 9]


def test_stirring_the_pool_is_no_draw_in_turn_or_out_of_it():
    family = Family().lay("Ann", "r1-3").draw("Cy", "Bo", lost=STIRRED).wait(5).draw("Bo").wait(2)
    assert (family.heard, family.sure) == ("play Ann, draw Bo", [True] * 3)


def test_a_tile_given_back_is_no_second_draw():
    family = Family("classic", timer=0).lay("Ann", OPENING).draw("Bo", "Bo", "Cy", "Ann", "Cy")
    assert family.wait(2).heard == "play Ann, draw Bo, draw Cy, draw Ann"


def test_where_every_turn_starts_with_a_draw_it_closes_the_turn_before():
    family = Family("classic", players=2, timer=0, turn_start="draw").draw("Ann").wait(7)
    assert family.heard == ""
    family.draw("Bo").wait(7).draw("Ann").lay("Ann", OPENING).wait(3)
    assert (family.heard, family.tiles) == ("draw Ann, draw Bo, play Ann", [13, 15])
    assert family.sure == [True, True]


@pytest.mark.parametrize("helped", ["r1 | r2 r3", "r1 r2 | r3"])
def test_a_parent_who_moves_a_childs_tiles_takes_neither_the_turn_nor_the_blame(helped):
    family = Family().lay("Ann", "r1 r3 | r2").lay("Bo", helped).lay("Bo", "r1-3").wait(3)
    assert (family.heard, family.tiles) == ("play Ann", [6, 9, 9])


def test_a_parent_who_finishes_a_childs_row_is_helping():
    assert Family().lay("Ann", "r1 r2").wait(7).lay("Bo", "r1-3").wait(3).heard == "play Ann"


def test_of_two_arms_at_once_the_one_whose_turn_it_is_played():
    assert Family().lay("Cy Ann", "r1-3").wait(3).heard == "play Ann"


def test_of_two_arms_out_of_turn_it_asks_and_waits():
    family = Family(bag=True).lay("Bo Cy", "r1-3")
    assert family.wait(19).heard == "question None"
    assert family.answer("Cy").heard == "draw Ann, draw Bo, play Cy"


def test_an_arm_given_to_the_wrong_seat_is_outvoted_by_the_turns_around_it():
    family = Family().draw("Ann").lay("Ann", "r1-3").draw("Cy", "Ann").wait(2)
    assert family.heard == "draw Ann, play Bo, draw Cy, draw Ann"


def test_a_call_is_revised_when_a_tile_turns_out_to_have_been_laid_before_it():
    family = Family(bag=True).wait(5).lay("Bo", "b5-7").wait(3)
    assert family.heard == "draw Ann, play Bo"
    first = TableChanged(4, "r1 r2 r3", family.arms("Ann"))
    second = msgspec.structs.replace(family.look.recent[0], table="r1 r2 r3 | b5 b6 b7")
    family.see(recent=(first, second)).wait(3)
    assert (family.heard, family.tiles) == ("undo Bo, undo Ann, play Ann, play Bo", [6, 6, 9])


def test_a_reading_that_lasts_a_moment_revises_no_call():
    family = Family().lay("Ann", "r1-3").wait(3).lay("Bo", "r1-3 | b5-7").wait(3)
    assert family.heard == "play Ann, play Bo"
    true = family.look.recent
    misread = tuple(msgspec.structs.replace(seen, table=f"{seen.table} | g1-3") for seen in true)
    family.see(recent=misread).see(recent=true, at=family.look.at + 0.3).wait(3)
    assert family.heard == ""


def test_a_player_goes_out_when_every_draw_was_seen():
    family = Family(players=2).draw("Ann").lay("Bo", "r1-3 | b1-6").wait(3)
    assert (family.heard, family.round.state.out) == ("draw Ann, play Bo, out Bo", 1)
    assert family.lay("Ann", "").wait(20).heard == ""


def test_with_the_pool_in_a_bag_it_asks_once_and_follows_on():
    family = Family(players=2, bag=True).lay("Ann", "y1-3").lay("Bo", "y1-3 | r1-3 | b1-6").wait(30)
    assert family.heard == "play Ann, play Bo, question Bo"
    assert (family.round.state.over, family.round.state.maybe_out) == (False, 1)
    family.lay("Ann", "y1-4 | r1-3 | b1-6").wait(3)
    assert (family.heard, family.round.state.maybe_out) == ("play Ann", None)


def test_more_tiles_than_the_count_allows_name_no_winner():
    family = Family(players=2).draw("Ann").lay("Bo", "r1-4 | b1-6").wait(9)
    assert (family.heard, family.sure[1]) == ("draw Ann, play Bo, question Bo", False)


@pytest.mark.parametrize("lapse", [{"at": 40}, {"too_slow": True}], ids=["gone", "slow"])
def test_after_a_lapse_no_count_is_exact_and_no_winner_is_named(lapse):
    family = Family(players=2).lay("Ann", "r1-4").draw("Bo").wait(9)
    assert family.sure == [True, True]
    assert family.see(**lapse).sure == [False, False]
    family.lay("Ann", "r1-4 | b1-5").wait(9)
    assert (family.heard, family.round.state.over) == (
        "play Ann, draw Bo, play Ann, question Ann",
        False,
    )


def test_several_plays_in_a_lapse_are_nobodys_and_cost_nobody_a_penalty():
    family = Family("rummikub").draw("Ann").wait(2)
    table = f"{OPENING} k10 | {SECOND}"
    family.see(TableChanged(300, table), at=300).wait(9)
    assert (family.heard, family.round.state.followed) == ("draw Ann", False)
    assert family.lay("Cy", f"{OPENING} k10 | b10-13").wait(3).heard == "play Cy"


def test_a_table_that_is_already_laid_is_taken_as_given():
    family = Family("rummikub", timer=0, table=f"r1-3 | {SECOND}").wait(9)
    assert (family.heard, family.sure, family.round.state.followed) == ("", [False] * 3, False)
    assert family.lay("Cy", f"r1-4 | {SECOND}").wait(3).calls[0].laid == parse_tiles("r4")
    assert family.heard == "play Cy"


def test_the_last_rounds_table_is_forgotten_once_it_is_cleared():
    family = Family(table="r1-3 | b1-3").wait(9).lay("Bo", "").wait(9).lay("Ann", "y1-3").wait(3)
    assert (family.heard, family.tiles, family.sure) == ("play Ann", [6, 9, 9], [True] * 3)


def test_a_picture_that_turns_takes_the_seats_with_it():
    family = Family().lay("Ann", "r1 r2")
    family.see(settled=family.look.recent, recent=(), turned=6).see(settled=(), turned=0)
    assert family.referee.hours == [0, 4, 8]
    family.see(TableChanged(family.look.at + 1, "r1 r2 r3", ((0, 1),), pool_in_view=True))
    assert family.wait(3).heard == "play Ann"


def test_an_opening_and_then_the_table_means_a_lap_of_unseen_draws():
    family = Family("rummikub", timer=0, bag=True).lay("Ann", OPENING)
    family.lay("Bo", f"{OPENING} | {SECOND}").wait(9).lay("Bo", f"{OPENING} k10 | {SECOND}")
    assert family.wait(9).heard == "play Ann, play Bo, draw Cy, draw Ann, play Bo"


def test_with_the_pool_in_view_the_same_is_a_fault_and_the_opening_stands():
    family = Family("rummikub", timer=0).lay("Ann", OPENING).draw("Bo")
    family.lay("Cy", f"{OPENING} | {SECOND}").wait(3).lay("Cy", f"{OPENING} k10 | {SECOND}")
    assert family.wait(7).draw("Ann", "Bo").wait(2).heard == (
        "play Ann, draw Bo, play Cy, mistake Cy, draw Ann, draw Bo"
    )
    assert family.round.state.table.tiles.total() == 6


def test_classic_with_a_bag_blames_nobody_for_the_clock_and_stops_it_when_all_have_left():
    family = Family("classic", bag=True).lay("Ann", OPENING).wait(3 + 60)
    assert (family.heard, family.tiles) == ("play Ann, draw Bo", [11, 14, 14])
    assert family.lay("Bo", f"{OPENING} | {SECOND}").wait(3).heard == "undo Bo, play Bo"
    assert family.wait(600).heard == "draw Cy, draw Ann, draw Bo"
    assert family.round.state.deadline is None


def test_classic_with_the_pool_in_view_has_its_penalties_for_the_clock():
    family = Family("classic").lay("Ann", OPENING).wait(3 + 60)
    assert (family.heard, family.tiles) == ("play Ann, draw Bo", [11, 15, 14])
    family.draw("Bo").wait(50).lay("Cy", f"{OPENING} | r1 r2").wait(9, hands=(2,))
    assert family.heard == ""
    assert (family.wait(1, hands=()).heard, family.tiles) == ("mistake Cy", [11, 15, 17])


def test_a_legal_play_stands_though_time_runs_out_on_it():
    family = Family("classic").lay("Ann", OPENING).wait(60).lay("Bo", f"{OPENING} | {SECOND}")
    assert family.wait(3).heard == "play Ann, play Bo"


def test_a_camera_that_blinks_costs_no_penalty_and_asks_who_played():
    family = Family("classic").lay("Ann", OPENING).wait(60)
    at, table = family.look.at + 5, f"{OPENING} | {SECOND}"
    family.see(TableChanged(at, table), at=at).wait(5)
    assert family.heard == "play Ann, question None"
    # Nobody answers, and play goes on.
    assert family.lay("Cy", f"{table} | r11-13").wait(3).heard == "play Bo, play Cy"


def test_after_an_undo_the_same_call_is_not_made_again():
    family = Family().lay("Ann", "r1-3").wait(3)
    family.round = family.round.undo(family.look.at)
    assert family.wait(15).heard == "play Ann, question None"
    assert (family.answer("Bo").heard, family.tiles) == ("draw Ann, play Bo", [10, 6, 9])


def test_done_still_works():
    family = Family().lay("Ann", "r1-3")
    family.round = family.round.done(family.look.table, family.look.at)[0]
    assert family.wait(20).lay("Bo", "r1-3 | b5-7").wait(3).heard == "play Bo"


def test_a_play_that_is_taken_back_whole_is_undone():
    family = Family().lay("Ann", "r1-3").wait(3).lay("Ann", "").wait(1).draw("Ann").wait(2)
    assert (family.heard, family.tiles) == ("play Ann, undo Ann, draw Ann", [10, 9, 9])


def test_sets_that_are_only_tidied_are_not_held_against_the_next_opening():
    family = Family().lay("Ann", "r1-6").draw("Bo").lay("Ann", "r1-3 | r4-6").wait(7)
    assert family.lay("Cy", "r1-3 | r4-6 | b1-3").wait(9).heard == "play Ann, draw Bo, play Cy"


def test_the_last_table_explains_an_unsure_tile_but_never_a_plain_one():
    misread = "r1 r7 r3 | b5-7"
    family = (
        Family().lay("Ann", "r1-3").lay("Bo", misread, unsure=(UnsureTile(0, 1, ("r9",)),)).wait(9)
    )
    assert (family.heard, str(family.round.state.table)) == (
        "play Ann, play Bo",
        "r1 r2 r3 | b5 b6 b7",
    )
    assert Family().lay("Ann", "r1-3").lay("Bo", misread).wait(9).heard == "play Ann, remark Bo"


@pytest.mark.parametrize(
    "table, doubts, remark",
    [
        ("", {}, ""),
        ("r1-5", {}, ""),
        ("r1-6 | b5 b6", {"partly_unread": True}, ""),
        ("r1-6 | r11-13", {}, "remark None, "),
    ],
)
def test_nobody_is_blamed_for_what_the_camera_cannot_make_out(table, doubts, remark):
    family = Family().lay("Ann", "r1-6").wait(3).lay("Bo", table, **doubts).wait(9)
    assert family.draw("Cy", "Ann").wait(2).heard == f"play Ann, {remark}draw Bo, draw Cy, draw Ann"


def test_seats_that_nobody_set_are_learnt_from_the_order_of_play():
    family = Family(seated=False).lay("Ann", "r1-3").wait(9).lay("Bo", "r1-3 | b5-7").wait(9)
    assert family.draw("Cy").wait(2).heard == "play Ann, play Bo, draw Cy"
    assert family.referee.hours == [6, 10, 2]


def test_an_arm_is_likeliest_the_nearest_seats_and_an_onlookers_is_anybodys():
    assert seat_odds(((11.2, 1),), [6, 0])[1] > 0.95
    assert seat_odds(((3, 1),), [6, 0]) == pytest.approx([0.5, 0.5])
    assert seat_odds(((6, 0.1),), [6, 0])[0] < 0.6


@pytest.mark.slow
def test_simulated_rounds_with_a_camera_that_errs_name_no_wrong_winner():
    ends = Counter()
    for seed in range(200):
        true = TrueRound(seed, Errors(wrong_seat=0.05, missed_draw=0.05, false_touch=0.05))
        state = refereed(true)
        assert state.out in (None, true.winner), seed
        ends[true.winner == state.out, true.winner == state.maybe_out] += 1
    named, asked = ends[True, False], ends[False, True]
    assert named + asked >= 190 and named >= 80


def test_seats_are_read_as_people_type_them():
    assert parse_seats(["Ann=12", "Mary Jo = 1:30", "Zoé=7,5"]) == (
        ["Ann", "Mary Jo", "Zoé"],
        [0, 1.5, 7.5],
    )
    for wrong in (["Ann"], ["Ann=13"], ["=6"], ["Ann=nan"], ["Ann=-1"], ["Ann=12", "Bo=0.5"]):
        with pytest.raises(InputError):
            parse_seats(wrong)
