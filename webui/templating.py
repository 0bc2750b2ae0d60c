"""What every template may call."""

import cmath
import math

import msgspec
from jinja2 import Environment

from rummyscan.solver.game import explain, rules, sets
from rummyscan.solver.game.notation import parse_table, parse_tile
from rummyscan.solver.game.palette import MARKS
from rummyscan.solver.game.tiles import Ink, written
from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.solver.text import words
from rummyscan.webui import boards, other_inks, seats, sheets
from rummyscan.webui.phones import phones
from rummyscan.webui.screens import player, round, set_up, stages, turn_list
from rummyscan.webui.screens.codes import codes_for
from rummyscan.webui.screens.marks import Marks
from rummyscan.webui.tab import Corners, Piece, Point
from rummyscan.webui.taps.set_up import address_of_the_game
from rummyscan.webui.visit import digest


def _signed(points: int, plus: str = "+") -> str:
    return f"{plus}{points}" if points > 0 else str(points).replace("-", "−")


def _on_the_edge(hour: float) -> Point:
    """Where an hour of a clock face meets the picture's edge, in per cent of its sides."""
    way = cmath.rect(1, math.tau * (hour / HOURS - 0.25))
    edge = 50 * way / max(abs(way.real), abs(way.imag))
    return 50 + edge.real, 50 + edge.imag


def _tile_frame(corners: Corners) -> str:
    """The transform that lays a square of side 1 on a tile in its photo."""
    (x, y), (right_x, right_y), _, (down_x, down_y) = corners
    return f"matrix({right_x - x} {right_y - y} {down_x - x} {down_y - y} {x} {y})"


def _view_of(pieces: list[Piece], size: tuple[int, int]) -> str:
    """The part of a photo that holds these tiles, so that they are large enough to tap."""
    points = [point for piece in pieces for point in piece.corners] or [(0, 0), size]
    margin = 1.5 * max((math.dist(*piece.corners[:2]) for piece in pieces), default=0)
    (left, right), (top, bottom) = ((min(each), max(each)) for each in zip(*points, strict=True))
    top, bottom = max(0, top - margin), min(size[1], bottom + margin)
    return f"{left - margin} {top} {right - left + 2 * margin} {bottom - top}"


def _turned_upright(corners: Corners) -> str:
    """The transform that turns a photo, so that this tile stands upright, 1 wide, at the origin."""
    first, second = complex(*corners[0]), complex(*corners[1])
    scale, angle = cmath.polar(second - first or 1)
    return (
        f"scale({1 / scale}) rotate({-math.degrees(angle)}) translate({-first.real} {-first.imag})"
    )


def set_up_templates(jinja: Environment) -> None:
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.policies["json.dumps_function"] = lambda value, **_: msgspec.json.encode(value).decode()
    jinja.filters.update(
        signed=_signed,
        spoken=words.spoken,
        written=written,
        on_the_edge=_on_the_edge,
        tile_frame=_tile_frame,
        view_of=_view_of,
        turned_upright=_turned_upright,
    )
    jinja.globals.update(
        say=words.say,
        say_count=words.say_count,
        words=words,
        explain=explain,
        game_rules=rules,
        sets=sets,
        parse_table=parse_table,
        parse_tile=parse_tile,
        Ink=Ink,
        INK_MARKS=MARKS,
        ANIMALS=round.ANIMALS,
        Marks=Marks,
        RoundView=round.RoundView,
        boards=boards,
        seats=seats,
        sheets=sheets,
        phones=phones,
        stages=stages,
        codes_for=codes_for,
        editable_turns=turn_list.editable_turns,
        usually_changed=set_up.usually_changed,
        table_after=player.table_after,
        address_of_the_game=address_of_the_game,
        question_about_inks=other_inks.question,
        digest=digest,
    )
