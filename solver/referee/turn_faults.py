"""Every fault in a table, or in the turn that changed one table into another."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rummyscan.solver.game.jokers import joker_fault
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import is_set, joker_faces, points, readings
from rummyscan.solver.game.tiles import JOKER, Row, Table, Tile, in_order
from rummyscan.solver.referee.faults import Fault, Spot, row_faults, spots
from rummyscan.solver.text.words import say, say_count

GIN_TILES = range(8, 12)


def table_faults(table: Table, rules: Rules) -> list[Fault]:
    return [fault for i, row in enumerate(table) for fault in row_faults(row, i, rules)]


def turn_faults(
    before: Table, after: Table, rack: Row | None, rules: Rules, opening: bool
) -> list[Fault]:
    """`rack` is the player's before the turn, or None if it is not known."""
    gone, laid = before.tiles - after.tiles, after.tiles - before.tiles
    faults = [fault for i, row in enumerate(after) for fault in row_faults(row, i, rules, laid)]
    if gone:
        tiles = in_order(gone.elements())
        text = say("Tiles on the table must stay there. Put back {tiles}.", tiles=tiles)
        faults.append(Fault("taken-back", text, tuple(Spot(t, None, None) for t in tiles)))
    if rack is not None and (strange := laid - Counter(rack)):
        text = say("Your rack did not have {tiles}.", tiles=in_order(strange.elements()))
        faults.append(Fault("not-on-rack", text, _new_spots(before, after, strange)))
    if not laid and not (rules.is_gin and before):  # in gin, those who reveal need lay nothing
        text = say("No tile came from your rack. Lay at least one, or draw.")
        faults.append(Fault("nothing-played", text))
    elif rules.is_gin:
        if not before and laid.total() not in GIN_TILES:
            text = say("Going down takes 8 to 11 tiles. You laid {count}.", count=laid.total())
            code = "low-opening" if laid.total() < GIN_TILES[0] else "too-long"
            faults.append(Fault(code, text, _new_spots(before, after, laid)))
    elif opening:
        faults += _opening_faults(before, after, rules)
    may_use_table = not opening or rules.play_on_after_opening
    if may_use_table and not gone and all(is_set(row, rules) for row in before):
        faults += _joker_faults(before, after, rules)
    return faults


def _changed(before: Table, after: Table, rules: Rules) -> tuple[list[Row], dict[int, Row]]:
    """The old rows that are gone, and the rows, by number, that are new."""
    new, gone = dict(enumerate(after)), []
    for old in before:
        ways = set(readings(old, rules))
        same = (
            i
            for i, row in new.items()
            if row == old or (in_order(row) == in_order(old) and ways & set(readings(row, rules)))
        )
        if new.pop(next(same, -1), None) is None:
            gone.append(old)
    return gone, new


def _new_spots(before: Table, after: Table, tiles: Counter[Tile]) -> tuple[Spot, ...]:
    rows = [(i, row) for i, row in enumerate(after) if after.count(row) > before.count(row)]
    return tuple(spot for i, row in rows for spot in spots(row, i, tiles))


def _opening_faults(before: Table, after: Table, rules: Rules) -> Iterator[Fault]:
    touched, new = _changed(before, after, rules)
    laid = after.tiles - before.tiles
    candidates = list(after if rules.play_on_after_opening else new.values())
    own = _richest([row for row in candidates if not Counter(row) - laid], laid, rules)
    worth = sum(points(row, rules) for row in own)
    if touched and not (rules.play_on_after_opening and own):
        if rules.play_on_after_opening:
            text = say("First lay a new set from your own rack. Then you may use the table.")
        elif not own:
            text = say("First lay a new set from your own rack. Next turn you may use the table.")
        else:
            text = say("In your first play, leave the sets on the table as they are.")
        rows = [(i, row) for i, row in new.items() if row not in own]
        concerned = tuple(spot for i, row in rows for spot in spots(row, i, row))
        yield Fault("opening-touches-table", text, concerned)
    # A row that is not a set yet may be worth enough once mended.
    hoped = sum(
        sum(tile.number or rules.highest for tile in row)
        for row in new.values()
        if not is_set(row, rules) and not Counter(row) - laid
    )
    if own and worth + hoped < rules.opening_points:
        text = say(
            "Your first play makes {worth} points, and it needs {needed}. That is {short} too few.",
            worth=worth,
            needed=rules.opening_points,
            short=rules.opening_points - worth,
        )
        rows = [(i, row) for i, row in new.items() if row in own]
        yield Fault("low-opening", text, tuple(s for i, row in rows for s in spots(row, i, row)))


def _richest(rows: Sequence[Row], stock: Counter[Tile], rules: Rules) -> list[Row]:
    """The sets worth the most that `stock` can make at once."""
    rows = [row for row in rows if is_set(row, rules) and not Counter(row) - stock]
    contested = Table(rows).tiles - stock
    first = next((i for i, row in enumerate(rows) if contested.keys() & set(row)), None)
    if first is None:
        return rows
    row, rest = rows[first], rows[:first] + rows[first + 1 :]
    best = [row, *_richest(rest, stock - Counter(row), rules)]
    if sum(points(row, rules) for row in best) >= max(1, rules.opening_points):
        return best
    return max(best, _richest(rest, stock, rules), key=lambda s: sum(points(r, rules) for r in s))


def _joker_faults(before: Table, after: Table, rules: Rules) -> Iterator[Fault]:
    # A joker in a broken row stands for nothing yet, so it cannot be judged.
    if any(JOKER in row and not is_set(row, rules) for row in after):
        return
    # Tile by tile, since a broken row may show the same one twice.
    shown = [part for row in after for part in ([row] if is_set(row, rules) else zip(row))]
    fault = joker_fault(before, shown, rules)
    if fault is None:
        return
    if fault.code == "joker-not-swapped":
        text = say_count(
            "The joker stood for {tiles}. To take it, put that tile from your rack in its place.",
            "The jokers stood for {tiles}. To take them, put those tiles in their places.",
            len(fault.faces),
            tiles=in_order(fault.faces),
        )
        concerned = _new_spots(before, after, Counter([JOKER]))
    else:
        text = say("A joker that you win must go into a new set, not onto an old one.")
        concerned = tuple(
            spot
            for i, row in enumerate(after)
            if any(fault.faces & joker_faces(row, way) for way in readings(row, rules))
            for spot in spots(row, i, [JOKER])
        )
    yield Fault(fault.code, text, concerned)
