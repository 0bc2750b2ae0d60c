import msgspec
import pytest

from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import preset, with_variations
from rummyscan.solver.game.tiles import written
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.round import Round, TooManyTilesError, is_untouched
from rummyscan.solver.text.errors import InputError


def deal(name="classic", players=3, variations=(), **settings):
    rules = with_variations(preset(name), variations).changed(settings)
    return Round.deal(rules, ["Ann", "Bo", "Cy", "Di"][:players])


def lay(round_, table, at=0, **options):
    later, verdict = round_.done(parse_table(table), at, **options)
    assert verdict.legal, verdict.faults
    return later


def counts(round_):
    return [seat.tiles for seat in round_.state.seats]


def rack(round_, seat):
    return written(round_.state.seats[seat].rack)


def test_a_play_counts_tiles_and_passes_the_turn():
    round_ = lay(deal(), "r10-12")
    assert (counts(round_), round_.state.pool, round_.state.current) == ([11, 14, 14], 64, 1)
    assert [seat.opened for seat in round_.state.seats] == [True, False, False]


def test_each_player_must_open_for_themselves():
    later, verdict = lay(deal(), "r10-12").done(parse_table("r10-12 | k1-3"), 0)
    assert [fault.code for fault in verdict.faults] == ["low-opening"]
    assert (counts(later), later.state.current) == ([11, 17, 14], 2)
    assert str(later.state.table) == "r10 r11 r12"


def test_with_no_penalty_the_same_player_tries_again():
    round_ = deal("kids")
    later, verdict = round_.done(parse_table("r1 r2 r4"), 0)
    assert later is round_ and verdict.verdict == "illegal"


def test_done_on_an_untouched_table_is_no_mistake():
    round_ = lay(deal(), "r10-12")
    later, verdict = round_.done(round_.state.table, 1)
    assert later is round_ and is_untouched(verdict)


def test_tiles_said_to_be_another_seats_skip_those_before():
    round_ = lay(deal("kids"), "r1-3", seat=2)
    assert (counts(round_), round_.state.current) == ([10, 10, 6], 0)
    assert round_.undo(0).state == deal("kids").state


@pytest.mark.parametrize(
    ("name", "variations", "after_draw", "after_play"),
    [
        ("classic", [], 14, 11),
        ("classic", ["keep-drawn"], 15, 11),
        ("classic", ["draw-first"], 15, 12),
        ("classic", ["draw-and-discard"], 14, 11),
        ("rummikub", [], 15, 11),
    ],
)
def test_what_a_turn_draws(name, variations, after_draw, after_play):
    round_ = deal(name, variations=variations)
    assert counts(round_.draw(0))[0] == after_draw
    assert counts(lay(round_, "r10-12"))[0] == after_play


def test_the_clock_starts_with_the_second_turn_and_can_wait():
    round_ = deal()
    assert round_.state.deadline is None
    round_ = round_.draw(100)
    assert round_.state.deadline == 160
    round_ = round_.push(ev.Clock("pause", at=110))
    assert not round_.is_late(1000)
    assert round_.push(ev.Clock("start", at=500)).state.deadline == 550
    assert deal(variations=["no-timer"]).draw(0).state.deadline is None


def test_when_time_runs_out():
    round_ = deal().draw(0)
    late = round_.done(round_.state.table, 61)[0]
    assert (counts(late), late.state.turns[-1].kind, late.state.current) == (
        [14, 15, 14],
        "late",
        2,
    )
    assert counts(round_.draw(61)) == [14, 15, 14]
    assert counts(lay(round_, "r10-12", at=61)) == [14, 11, 14]
    assert counts(round_.done(parse_table("r10 r11"), 61)[0]) == [14, 17, 14]
    lenient = deal(late_penalty=0).draw(0).draw(61)
    assert (counts(lenient), lenient.state.turns[-1].kind) == ([14, 14, 14], "drew")


def test_going_out_ends_the_round_until_it_is_undone():
    round_ = lay(deal("kids"), "r1-9")
    assert (round_.state.out, round_.state.over, round_.starter) == (0, True, 0)
    with pytest.raises(InputError, match="over"):
        round_.draw(0)
    assert round_.undo(0).state.out is None


def test_a_count_that_is_only_a_minimum_asks_who_is_out():
    round_ = lay(deal("kids").push(ev.Corrected(exact=False)), "r1-10")
    assert (round_.state.maybe_out, round_.state.over) == (0, False)
    assert round_.draw(0).state.maybe_out is None
    assert round_.push(ev.Ended(0)).state.followed


def test_nobody_lays_more_than_they_hold():
    with pytest.raises(TooManyTilesError, match="10 new tiles, and Ann held only 9"):
        deal("kids").done(parse_table("r1-10"), 0)


def test_with_an_empty_pool_the_round_ends_when_all_have_passed():
    round_ = deal("kids-mini", players=2, dealt=20).draw(0).draw(0)
    assert round_.state.pool == 0
    round_ = lay(round_.draw(0), "r1-3").draw(0)
    assert (counts(round_), round_.state.over) == ([21, 18], False)
    assert round_.draw(0).state.over and round_.draw(0).state.out is None


def test_a_penalty_takes_no_more_than_the_pool_holds():
    round_ = deal("kids-mini", players=2, dealt=20, mistake_penalty=3)
    assert counts(round_.done(parse_table("r1 r2"), 0)[0]) == [22, 20]


def test_melded_points_count_a_joker_as_the_tile_it_then_stood_for():
    round_ = lay(deal(players=2), "r10 r11 J")
    round_ = lay(lay(round_, "r10 r11 J | k11-13"), "r10-12 | k11-13 | b1 b2 J")
    assert [seat.melded for seat in round_.state.seats] == [33 + 12 + 1 + 2, 36]


def test_a_rack_follows_its_own_seat_only():
    round_ = deal("kids", players=2).push(ev.RackSeen(1, "y9 b1 b2 b3 r5"))
    round_ = lay(round_, "y7-9")
    assert (rack(round_, 1), round_.state.seats[1].opened) == ("r5 b1 b2 b3 y9", False)
    round_ = lay(round_, "y7-9 | b1-3")
    assert rack(round_, 1) == "r5 y9"
    corrected = round_.push(ev.RackSeen(1, "r6 y9"))
    assert rack(corrected.undo(0), 1) == "r6 b1 b2 b3 y9"


@pytest.mark.parametrize("named_first", [True, False])
def test_a_tile_given_back_is_gone(named_first):
    round_ = deal(dealt=3).push(ev.RackSeen(0, "k11 r1 r2"))
    swap = ev.RackChanged(0, drew="b4"), ev.RackChanged(0, gave="k11")
    round_ = round_.replay(swap).draw(0) if named_first else round_.draw(0).replay(swap)
    assert rack(round_, 0) == "r1 r2 b4" and round_.state.seats[0].rack_is_whole
    if not named_first:
        assert rack(round_.undo(0), 0) == "r1 r2 k11"


def test_a_draw_leaves_a_tile_to_name():
    round_ = deal("kids", dealt=3).push(ev.RackSeen(0, "r1 r2 b9")).draw(0)
    assert round_.state.seats[0].to_add == 1
    assert round_.push(ev.RackSeen(0, "r1 r2 b9 b1")).state.seats[0].rack_is_whole


@pytest.mark.parametrize(("players", "pools"), [(2, [83, 83, 82, 82]), (3, [73, 73, 73, 73])])
def test_gin_discards(players, pools):
    first = deal("gin", players)
    second = first.draw(0)
    third = second.draw(0)
    steps = [first, second, third, third.draw(0, took_discard=True)]
    assert [step.state.pool for step in steps] == pools
    assert counts(first)[0] == 11 and set(counts(third)) == {10}


def test_in_gin_the_others_reveal_before_the_round_is_over():
    round_ = lay(deal("gin").draw(0), "r1-9")
    assert (round_.state.out, round_.state.over, counts(round_)) == (1, False, [10, 2, 10])
    round_ = lay(lay(round_, "r1-10"), "r1-10")
    assert (round_.state.out, round_.state.over, counts(round_)) == (1, True, [10, 2, 9])


def test_an_empty_pool_voids_gin():
    round_ = deal("gin", 2)
    for _ in range(84):
        round_ = round_.draw(0)
    assert (round_.state.over, round_.state.out, round_.state.pool) == (True, None, 0)


def test_a_change_of_rules_outlives_an_undo():
    harder = {"name": "classic", "joker_value": 50}
    round_ = lay(deal(), "r10-12").push(ev.RulesChanged(harder))
    assert round_.revision == 1 and round_.undo(0).rules.joker_value == 50


def test_a_table_that_skips_turns_makes_the_counts_a_minimum():
    round_ = lay(deal(), "r10-12")
    assert round_.push(ev.Corrected(table="b10-12")).state.exact
    assert not round_.push(ev.Corrected(table="r10-12 | b1-3")).state.exact


@pytest.mark.parametrize(
    "event",
    [
        ev.Undone(),
        ev.Drew(3),
        ev.Corrected(tiles=(1, 2)),
        ev.Corrected(tiles=(100, 100, 1)),
        ev.Corrected(table="r1 r1 r1"),
        ev.RackSeen(0, "g4"),
        ev.RackChanged(0, gave="r1"),
        ev.Counted(0, -1),
    ],
)
def test_impossible_events_are_refused(event):
    with pytest.raises(InputError):
        deal().push(event)


def test_stored_events_replay_to_the_same_round():
    round_ = lay(deal().push(ev.RackSeen(1, "k1 k2")), "r10-12").draw(5).draw(70).undo(80)
    events = msgspec.json.decode(msgspec.json.encode(round_.events), type=list[ev.Event])
    assert deal().replay(events) == round_


def test_after_unseen_plays_nobody_is_blamed_for_an_opening_or_made_to_pass():
    table = "r1-13 | b1-13 | k1-13 | y1-13 | r1-13"
    round_ = deal().push(ev.RackSeen(1, "k1")).push(ev.Corrected(table=table, current=2))
    assert [seat.opened for seat in round_.state.seats] == [True, False, False]
    round_ = round_.draw(0).draw(0).draw(0)
    assert not round_.state.over and round_.state.turns[-1].kind == "drew"
