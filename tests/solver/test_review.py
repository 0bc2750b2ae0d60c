import unicodedata
from collections import Counter

import pytest

from rummyscan import InputError, best_play, load_rules
from rummyscan.solver.advice.review import misses, tried
from rummyscan.solver.game.notation import parse_table, parse_tiles
from rummyscan.solver.game.tiles import without, written
from rummyscan.solver.referee import events as ev
from rummyscan.solver.referee.record import Record, read_record
from rummyscan.solver.referee.round import Round
from rummyscan.solver.search.plays import Position
from tests.conftest import FIXTURES
from training.render.dice import Dice

SAVED = (FIXTURES / "round-v1.txt").read_text(encoding="utf-8")


def opened(text):
    return read_record(text.encode())


def told(record):
    return [(t.seat, t.kind, Counter(t.table), t.laid, t.rack) for t in record.turns]


def test_a_record_of_version_1_opens_whole():
    record = opened(SAVED)
    assert (record.players, record.rules.timer, str(record)) == (("Zoë", "Bo"), 0, SAVED)
    assert [turn.kind for turn in record.turns[:3]] == ["played", "mistake", "drew"]
    assert str(record.turns[-1].table) == "r7 r8 r9 r10 r11 r12 r13 | b11 k11 y11 r11"


@pytest.mark.parametrize("names", [("Ann", "Bo"), ("end", "#1. x: plays (a)")])
def test_a_round_comes_back_from_its_record(names):
    rules, dice = load_rules("rummikub", jokers=4, play_on_after_opening=True), Dice(len(names[1]))
    pool = dice.sample(list(rules.box.elements()), rules.box.total())
    racks = [[pool.pop() for _ in range(14)] for _ in names]
    round_ = Round.deal(rules, names, timed=False)
    while not (state := round_.state).over and len(state.turns) < 24:
        seat = state.current
        round_ = round_.push(ev.RackSeen(seat, written(racks[seat])))
        play = best_play(
            state.table, racks[seat], rules=rules, opening=not state.seats[seat].opened
        )
        racks[seat] = [*without(racks[seat], play.placed), *([] if play.placed else [pool.pop()])]
        round_ = round_.done(play.table, at=0)[0] if play.placed else round_.draw(at=0)
    record = Record.of(round_, frozenset([0]))
    again = opened(str(record))
    assert (again.rules, again.players, told(again)) == (rules, names, told(record))
    assert [bool(turn.rack) for turn in again.turns] == [t.seat == 0 for t in round_.state.turns]
    assert misses(again).biggest == () and misses(again).thorough


def test_corrections_and_undone_turns_are_recorded_as_they_ended():
    round_ = Round.deal(load_rules(), ["Ann", "Bo"]).draw(at=0).undo(at=0)
    round_ = round_.push(ev.Corrected(table="r1 r2 r3 | k9 k11", opened=(True, True)))
    round_ = round_.push(ev.Played(1, "r1 r2 r3 r4 | k9 k11"))
    assert str(Record.of(round_)).splitlines()[4:] == [
        "table: r1 r2 r3 | k9 k11",
        "1. Ann: draws",
        "2. Bo: plays r1 r2 r3 > r1 r2 r3 r4",
        "end",
    ]
    assert told(opened(str(Record.of(round_)))) == told(Record.of(round_))


def test_a_tile_drawn_in_a_turn_is_not_missed_in_that_turn():
    round_ = Round.deal(load_rules("kids", dealt=3), ["Ann", "Bo"])
    round_ = round_.replay([ev.RackSeen(0, "r1 r2 b9"), ev.RackChanged(0, drew="r3")]).draw(at=0)
    round_ = round_.draw(at=0).draw(at=0)
    assert [miss.number for miss in misses(Record.of(round_, frozenset([0]))).biggest] == [2]


@pytest.mark.parametrize(
    "raw",
    [
        SAVED.replace("\n", "\r\n").encode("utf-8-sig"),
        SAVED.encode("utf-16"),
        SAVED.encode("cp1252"),
        unicodedata.normalize("NFD", SAVED).replace("\n", " \n\n").encode(),
        SAVED.replace(" ", "\u00a0").replace("plays", "PLAYS").rstrip().encode(),
    ],
)
def test_a_record_opens_however_it_was_saved(raw):
    assert str(read_record(raw)) == SAVED


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("round 1", "round 2", 1, "version"),
        ("rummyscan round 1", "Dear Bo", 1, "not the record"),
        ("timer=0", "timer=soon", 2, "timer"),
        ("rules: rummikub, timer=0\n", "", 2, "rules"),
        ("2. Bo: tries k3 k4 k6\n", "", 6, "Turn 2"),
        ("2. Bo", "2. Cy", 6, "Cy"),
        ("Bo: plays b11 k11", "Bo: plays b11 x11", 8, "x11"),
        ("Bo: plays b11 k11", "Bo: plays b11 k12", 8, "not a set"),
        ("Bo: plays", "Bo: draws", 8, "Only a play"),
        ("Bo: plays", "Bo: lays", 8, "not a turn"),
        ("plays b11 k11 y11 >", "plays b1 k1 y1 >", 9, "not on the table"),
        ("> b11 k11 y11 r11", "> b11 k11 r11", 9, "yellow 11"),
        ("(rack: r11 ", "(rack: ", 9, "red 11"),
        ("player: Bo", "player: A B\nplayer: a  b", 5, "Two players"),
        ("Bo: tries", "Bo: TRİES", 6, "not a turn"),
        ("Bo: plays", "Bo: playſ", 8, "not a turn"),
        ("Bo: tries k3 k4 k6", "Bo: plays", 6, "no tile"),
        ("Bo: tries k3 k4 k6", "Bo: plays k1-3 | k1-3 | k1-3", 6, "3 copies"),
        ("Bo: tries k3 k4 k6", "Bo: draws (rack: J J J)", 6, "3 copies"),
        ("2. Bo", "table: k1 k1 k1\n2. Bo", 6, "3 copies"),
        ("6. Bo: overruns\nend\n", "", 9, "cut short"),
        ("end\n", "end\n7. Zoë: draws\n", 12, "one round"),
    ],
)
def test_a_damaged_record_is_refused_by_its_line(old, new, line, words):
    with pytest.raises(InputError, match=f"^Line {line}: .*{words}"):
        opened(SAVED.replace(old, new))


@pytest.mark.parametrize("raw", [b"", b"\xff\xd8\xff" * 99, b"\n" * 300_000])
def test_another_kind_of_file_is_refused(raw):
    with pytest.raises(InputError, match="record"):
        read_record(raw)


def test_a_reveal_in_gin_may_lay_nothing():
    turns = "1. Ann: plays r1-8\n2. Bo: plays\nend"
    record = opened(f"rummyscan round 1\nrules: gin\nplayer: Ann\nplayer: Bo\n{turns}")
    assert [len(turn.laid) for turn in record.turns] == [8, 0]


def test_a_chance_left_for_several_turns_is_one_miss():
    (miss,) = misses(opened(SAVED)).biggest
    assert (miss.number, miss.goal) == (0, 9)


def test_the_three_biggest_misses_come_with_going_out_first():
    racks = ["r1-4 g9", "b1-3", "y1-5 g9", "g1-3 b9", "g9"]
    turns = "".join(f"{i}. Ann: draws (rack: {rack})\n" for i, rack in enumerate(racks, 1))
    record = opened(f"rummyscan round 1\nrules: kids\nplayer: Ann\n{turns}end")
    assert [miss.number for miss in misses(record).biggest] == [1, 2, 0]


@pytest.mark.parametrize(("dealt", "missed"), [(14, []), (4, [1])])
def test_a_draw_that_the_advice_to_win_would_have_made_is_no_miss(dealt, missed):
    """With four tiles dealt, Bo is down to one, and it is time to shed points."""
    turns = "1. Bo: plays r10-12\n2. Ann: draws (rack: r13 k1 k5 b9)\nend"
    rules = f"rules: rummikub, dealt={dealt}"
    record = opened(f"rummyscan round 1\n{rules}\nplayer: Bo\nplayer: Ann\n{turns}")
    assert [miss.number for miss in misses(record).biggest] == missed


def test_a_puzzles_rows_are_put_in_order_and_judged():
    position = Position(parse_table("r2-4"), parse_tiles("r1 k5 k7 J"), load_rules())
    so_far = tried(position, parse_table("r2 r3 r4 r1 | k7 k5 J"))
    assert (str(so_far.table), so_far.laid, so_far.faults) == ("r1 r2 r3 r4 | k5 J k7", 4, ())
    assert tried(position, parse_table("r2-4 | k5 k7")).sets == (True, False)
