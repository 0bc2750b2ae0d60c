import pytest

from rummyscan import InputError, load_rules
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.tally import tally_of, tally_of_entry

PLAYERS = ["Ann", "Bo", "Cy"]


def deal(rules="classic", players=PLAYERS, **settings):
    return Round.deal(load_rules(rules, **settings), players, timed=False)


def play(round_, *turns):
    """A turn is a table, None for a draw, or an event."""
    for turn in turns:
        if isinstance(turn, str):
            round_, verdict = round_.done(parse_table(turn), 0)
            assert verdict.legal
        else:
            round_ = round_.draw(0) if turn is None else round_.push(turn)
    return round_


def scores(round_, **options):
    score = tally_of(round_, **options).score()
    return score and [score.scores[name] for name in round_.players]


def ann_goes_out(*first):
    """With 33 + 9 melded. Bo has 4 tiles, and so has Cy."""
    return play(deal(dealt=4), *first, "r10-12", None, None, "r9-12")


def test_there_is_no_tally_while_the_round_goes_on():
    assert tally_of(play(deal(), "r10-12", None)) is None


def test_a_followed_round_knows_its_winner_melds_and_counts_and_asks_for_the_rest():
    tally = tally_of(ann_goes_out())
    assert (tally.out, tally.melded, tally.one_go, tally.missing) == (0, 42, False, [1, 2])
    assert str(tally.waiting_for) == "Racks still to count: Bo and Cy."
    round_ = play(ann_goes_out(), ev.RackSeen(1, "k1-4"), ev.Counted(2, 26))
    assert scores(round_) == [78, -10, -26]
    assert scores(play(round_, ev.Declared(melded=2, one_go=True))) == [76, -20, -52]


def test_all_in_one_go_is_seen_and_doubles():
    round_ = play(deal(dealt=4), "r9-12", ev.Counted(1, 1), ev.Counted(2, 2))
    assert scores(round_) == [90, -2, -4]


def test_a_wrong_count_is_queried_until_somebody_agrees_to_it():
    round_ = play(ann_goes_out(), ev.RackSeen(1, "k1-3"), ev.Counted(2, 0))
    assert str(tally_of(round_).racks[1].query("Bo")) == "Bo should have 4 tiles, and I see 3."
    assert scores(round_) is None
    assert scores(play(round_, ev.Declared(agreed=(1,)))) == [48, -6, 0]


def test_no_score_rests_on_an_unsure_tile():
    round_ = play(
        ann_goes_out(), ev.RackSeen(1, "k1-4"), ev.Counted(2, 1), ev.Declared(agreed=(1,))
    )
    assert scores(round_) and scores(round_, unsure=[1]) is None


def test_a_kept_rack_counts_only_if_it_is_whole():
    named = ev.RackChanged(1, "y5", "k1")
    round_ = ann_goes_out(ev.RackSeen(1, "k1-4"), named, ev.RackSeen(2, "b1-4"))
    # Cy swapped a tile too, and never said which.
    bo, cy = tally_of(round_).racks[1:]
    assert (bo.tiles, bo.is_in, cy.tiles) == (parse_table("k2-4 y5")[0], True, None)
    assert tally_of(round_, set_up=False).racks[1].tiles is None


@pytest.mark.parametrize("out", [0, None])
def test_a_round_that_nobody_refereed_claims_no_count_and_no_melds(out):
    round_ = play(deal(), ev.RackSeen(1, "k1-13 J"), ev.Ended(out))
    tally = tally_of(round_)
    assert (tally.melded, tally.racks[1].expected, tally.racks[1].tiles) == (None, None, None)
    shown = tally_of(play(round_, ev.RackSeen(1, "k1 k2")))
    assert str(shown.racks[1].query("Bo")) == "I see 2 tiles. Is that all?"


def test_the_childrens_games_need_racks_only_when_nobody_goes_out():
    assert scores(play(deal("kids"), ev.Ended(2))) == [0, 0, 1]
    stopped = play(deal("kids"), ev.Ended(), ev.Counted(0, 9), ev.Counted(1, 4))
    assert scores(stopped) is None
    assert scores(play(stopped, ev.Counted(2, 5))) == [0, 1, 0]


def test_gin_hides_kept_racks_until_everyone_has_revealed():
    down = play(deal("gin", PLAYERS[:2]), None, None, ev.RackSeen(1, "b1-9 k3"), "r1-9")
    tally = tally_of(down)
    assert (tally.out, tally.laid, [rack.expected for rack in tally.racks]) == (0, 9, [2, None])
    assert tally.racks[1].tiles is None
    assert scores(play(down, "r1-9 | b1-9", ev.RackSeen(0, "r2 b5"))) == [13, 27]


def test_gin_that_nobody_refereed_asks_how_many_tiles_were_laid():
    round_ = play(deal("gin", PLAYERS[:2]), ev.Ended(1), ev.Counted(0, 8))
    assert "How many" in str(tally_of(round_).waiting_for)
    assert scores(play(round_, ev.Declared(laid=11))) == [-8, 70]
    assert scores(play(deal("gin"), ev.Ended())) == [0, 0, 0]


def test_racks_that_cannot_all_be_true_are_refused():
    round_ = play(ann_goes_out(), ev.RackSeen(1, "k1 k1 k2 k3"), ev.RackSeen(2, "k1 b2 b3 b4"))
    with pytest.raises(InputError, match="3 copies"):
        scores(round_)


@pytest.mark.parametrize(
    "round_",
    [
        play(ann_goes_out(), ev.RackSeen(1, "k1-4"), ev.Counted(2, 0)),
        play(deal(), ev.Ended(), *(ev.Counted(seat, 5 - seat) for seat in range(3))),
        play(deal("gin", PLAYERS[:2]), ev.Ended(1), ev.Counted(0, 8), ev.Declared(laid=11)),
        play(deal("gin"), ev.Ended()),
        play(deal("kids"), ev.Ended(0)),
    ],
)
def test_a_stored_round_opens_as_the_tally_that_made_it(round_):
    tally = tally_of(round_)
    opened = tally_of_entry(tally.entry, round_.players, round_.rules)
    assert (opened.out, opened.entry) == (tally.out, tally.entry)
