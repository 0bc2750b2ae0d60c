import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rummyscan import InputError
from rummyscan.solver.game.notation import LONGEST_TEXT, parse_table
from rummyscan.solver.game.tiles import JOKER, Ink, Table, Tile

tiles = st.just(JOKER) | st.builds(Tile, st.sampled_from(Ink), st.integers(1, 13))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("R7 b8 j", "r7 b8 J"),
        ("7r 13K", "r7 k13"),
        ("o5 5O orange 6", "y5 y5 y6"),
        ("joker JOKER Jolly", "J J J"),
        ("red 7 Blue 8 black 9", "r7 b8 k9"),
        ("7 red 8 red", "r7 r8"),
        ("7 rouge, 8 nero", "r7 k8"),
        ("r3-7", "r3 r4 r5 r6 r7"),
        ("r3 – r5 3-4b red 9-8", "r3 r4 r5 b3 b4 r9 r8"),
        ("r1,r2, r3 ,", "r1 r2 r3"),
        ("r1 r2;b1\r\nk1\n\n|y1|", "r1 r2 | b1 | k1 | y1"),
        ("\ufeff  r1\u00a0r2\u202f\tr3\u200b ", "r1 r2 r3"),
        ("", ""),
    ],
)
def test_tiles_are_read_as_people_type_them(typed, meant):
    assert str(parse_table(typed)) == meant


@pytest.mark.parametrize("token", ["r14", "r0", "x7", "7", "red", "r3-b5", "r3-15", "r7r8", "J2"])
def test_an_error_quotes_the_token(token):
    with pytest.raises(InputError, match=f'"{token}"'):
        parse_table(f"k1 {token}")


def test_endless_text_is_refused():
    with pytest.raises(InputError, match=str(LONGEST_TEXT)):
        parse_table("r1 " * LONGEST_TEXT)


@given(st.lists(st.lists(tiles, min_size=1, max_size=6), max_size=5))
def test_notation_round_trips(rows):
    assert parse_table(str(Table(rows))) == Table(rows)


@given(st.text() | st.text("rbkyogJ0123456789 -,|;\n\u00a0red"))
def test_any_text_is_a_table_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        table = parse_table(text)
        assert parse_table(str(table)) == table
