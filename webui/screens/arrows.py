"""One stage of a play as a drawing: an arrow from where each tile lies to a ghost of where it goes.

Points are complex numbers, so that they add, scale and turn.
"""

import cmath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import median
from typing import NamedTuple

from rummyscan.solver.game.tiles import Tile, names
from rummyscan.solver.search.stages import Plan
from rummyscan.solver.search.steps import Place
from rummyscan.webui.tab import Board, Photo

_PITCH, _HEIGHT = 1.12, 1.36  # of tiles in a row, in widths
_WIDTH_ON_FELT, _WIDEST_LINE = 40, 10  # pixels, and tiles
Outline = Sequence[complex]  # clockwise from a tile's own top left


def _centre(points: Outline) -> complex:
    return sum(points) / len(points)


def _written(*points: complex) -> str:
    return " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)


class DrawnTile(NamedTuple):
    """A tile to paint. Its `kind` is a class in the style sheet."""

    code: str
    outline: Outline
    kind: str

    @property
    def points(self) -> str:
        return _written(*self.outline)

    @property
    def centre(self) -> complex:
        return _centre(self.outline)

    @property
    def width(self) -> float:
        return abs(self.outline[1] - self.outline[0])


@dataclass
class Drawing:
    """Tiles and arrows, over a photo or on plain felt."""

    unit: float  # a tile's width
    photo: Photo | None = None
    tiles: list[DrawnTile] = field(default_factory=list)
    arrows: list[tuple[str, bool]] = field(default_factory=list)  # a path; from the rack or not
    in_view: list[complex] = field(default_factory=list)

    def add(self, tile: Tile, outline: Outline, kind: str = "") -> None:
        self.tiles.append(DrawnTile(str(tile), outline, kind))
        self.in_view += outline

    def point(self, start: complex, end: complex, *, from_rack: bool) -> None:
        """Add an arrow. It bows over a row that it runs along, and stops short of both numbers."""
        is_level = abs((end - start).imag) < self.unit
        bend = (start + end) / 2 - 2.2j * self.unit * is_level

        def towards_bend(point: complex, gap: float, turn: float = 0) -> complex:
            return point + cmath.rect(gap * self.unit, cmath.phase(bend - point) + turn)

        tail, tip = towards_bend(start, 0.5), towards_bend(end, 0.6)
        head = _written(towards_bend(tip, 0.35, 0.5), tip, towards_bend(tip, 0.35, -0.5))
        self.arrows.append((f"M{_written(tail)}Q{_written(bend, tip)}M{head}", from_rack))

    @property
    def frame(self) -> tuple[float, float, float, float]:
        """The left, top, width and height of the part to show."""
        xs, ys = [p.real for p in self.in_view], [p.imag for p in self.in_view]
        margin = self.unit * (1 if self.photo else 0.3)
        left, top = min(xs) - margin, min(ys) - margin
        return left, top, max(xs) + margin - left, max(ys) + margin - top


def _row_at(centre: complex, count: int, unit: float) -> list[Outline]:
    first = centre - complex(count * _PITCH, _HEIGHT) * unit / 2
    corners = [corner * unit for corner in (0, 1, 1 + _HEIGHT * 1j, _HEIGHT * 1j)]
    return [[first + place * _PITCH * unit + each for each in corners] for place in range(count)]


def _rows_before(plan: Plan, number: int) -> list[list[Tile]]:
    if not number:
        return list(map(list, plan.before))
    return [[piece.tile for piece in row] for row in plan.stages[number - 1].rows]


def on_felt(plan: Plan, number: int) -> Drawing:
    """Only the rows that a stage touches: those that lend above its set, and the rack below."""
    stage, rows, drawing = plan.stages[number], _rows_before(plan, number), Drawing(_WIDTH_ON_FELT)
    moving = [(p.tile, s) for p, s in zip(stage.pieces, stage.sources, strict=True)]
    lenders: dict[Place, list[Tile]] = {
        source: rows[source] if isinstance(source, int) else [t for t, s in moving if s == source]
        for _, source in moving
        if source != stage.target
    }
    lines: list[dict[Place, list[Tile]]] = [{}]
    for place, row in lenders.items():
        if place != "rack":
            is_full = lines[-1] and sum(map(len, lines[-1].values())) + len(row) > _WIDEST_LINE
            lines += [{}] if is_full else []
            lines[-1][place] = row
    lines.append({stage.target: [tile for tile, _ in moving]})
    lines.append({place: row for place, row in lenders.items() if place == "rack"})
    laid_out = _laid_out(filter(None, lines), drawing.unit)
    for (tile, source), (_, ghost) in zip(moving, laid_out.pop(stage.target), strict=True):
        drawing.add(tile, ghost, "" if source == stage.target else "ghost")
        if source != stage.target:
            lent = next(each for each in laid_out[source] if each[0] == tile)
            laid_out[source].remove(lent)
            drawing.add(*lent, "own" if source == "rack" else "borrowed")
            drawing.point(_centre(lent[1]), _centre(ghost), from_rack=source == "rack")
    for tile, outline in (each for row in laid_out.values() for each in row):
        drawing.add(tile, outline)
    return drawing


def _laid_out(
    lines: Iterable[dict[Place, list[Tile]]], unit: float
) -> dict[Place, list[tuple[Tile, Outline]]]:
    found = {}
    for level, line in enumerate(lines):
        slots = sum(len(row) + 1 for row in line.values()) - 1
        outlines = iter(_row_at(level * 2.3j * unit, slots, unit))
        for place, row in line.items():
            found[place] = [(tile, next(outlines)) for tile in row]
            next(outlines, None)  # a gap before the next row
    return found


def on_photo(plan: Plan, number: int, board: Board) -> Drawing:
    """The stage over the real table. Earlier ones that the picture lacks are painted in."""
    assert board.photo
    unused = [
        (sorted(p.tile for p in row), piece.tile, [complex(*point) for point in piece.corners])
        for row in board.rows
        for piece in row
        if piece.corners
    ]
    lying = [row for row, _, _ in unused]
    drawing = Drawing(median(abs(each[1] - each[0]) for _, _, each in unused) or 1, board.photo)
    drawing.in_view = [point for _, _, outline in unused for point in outline]
    taken = [_centre(outline) for _, _, outline in unused]

    def find(tile: Tile, *likely_rows: Sequence[Tile]) -> Outline | None:
        likely = [sorted(names(row)) for row in likely_rows]
        if not (twins := [each for each in unused if each[1] == str(tile)]):
            return None
        unused.remove(twin := max(twins, key=lambda each: each[0] in likely))
        return twin[2]

    for at, stage in enumerate(plan.stages[: number + 1]):
        is_now, rows = at == number, _rows_before(plan, at)
        if not is_now and sorted(str(piece.tile) for piece in stage.pieces) in lying:
            continue
        starts = [
            find(p.tile, plan.before[p.origin[0]], rows[s] if isinstance(s, int) else ())
            if p.origin
            else None
            for p, s in zip(stage.pieces, stage.sources, strict=True)
        ]
        staying = {i: o for i, o in enumerate(starts) if o and stage.sources[i] == stage.target}
        near = _centre([point for outline in starts for point in outline or ()] or taken)
        ends = _in_line(staying, len(starts)) or _in_a_free_spot(len(starts), near, taken, drawing)
        for piece, source, start, end in zip(
            stage.pieces, stage.sources, starts, ends, strict=True
        ):
            if source == stage.target:
                continue
            taken.append(_centre(end))
            if start:
                drawing.add(piece.tile, start, "lifted" if is_now else "gone")
            drawing.add(piece.tile, end, "ghost" if is_now else "")
            if is_now:
                tail = _centre(start) if start else _centre(end) + 1.9j * drawing.unit
                drawing.in_view.append(tail)
                drawing.point(tail, _centre(end), from_rack=source == "rack")
    return drawing


def _in_line(staying: dict[int, Outline], count: int) -> list[Outline]:
    """The places of a set's tiles, in line with those that stay; none if none does."""
    if not staying:
        return []
    i, j = min(staying), max(staying)
    first, last = staying[i], staying[j]
    step = (_centre(last) - _centre(first)) / (j - i) if j > i else (first[1] - first[0]) * _PITCH
    anchors = ((first, place - i) if place < i else (last, place - j) for place in range(count))
    return [[point + step * steps for point in outline] for outline, steps in anchors]


def _in_a_free_spot(
    count: int, near: complex, taken: list[complex], drawing: Drawing
) -> list[Outline]:
    """The places of a new set's tiles: the nearest free spot, or else below the picture."""
    assert drawing.photo
    unit, (width, height) = drawing.unit, drawing.photo.size
    across, down, step = (
        count * _PITCH * unit,
        _HEIGHT * unit,
        max(round(unit / 2), width // 100, 1),
    )
    xs = range(round(across / 2), round(width - across / 2), step)
    ys = range(round(down), round(height - down / 2), step)
    spots = sorted((complex(x, y) for x, y in product(xs, ys)), key=lambda spot: abs(spot - near))

    def is_free(spot: complex) -> bool:
        gaps = (each - spot for each in taken)
        return all(abs(g.real) > across / 2 + unit or abs(g.imag) > 1.5 * down for g in gaps)

    return _row_at(next(filter(is_free, spots), complex(width / 2, height + down)), count, unit)
