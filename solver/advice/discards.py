"""Which tile a rack will miss least."""

from collections import Counter
from collections.abc import Iterable

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.sets import SHORTEST_SET, every_set
from rummyscan.solver.game.tiles import JOKER, Row, Tile, in_order


def promise(rack: Iterable[Tile], unseen: Counter[Tile], rules: Rules) -> int:
    """A score that grows with a rack's sets, and with the draws that would complete one."""
    held = set(rack)
    score, wanted = 0, set[Tile]()
    for faces in every_set(rules.inks, rules.highest, SHORTEST_SET):
        if len(faces) == SHORTEST_SET:
            missing = faces - held
            score += 6 * (not missing)
            wanted |= missing if len(missing) == 1 else set()
    return score + sum(unseen[tile] for tile in wanted)


def least_useful(rack: Row, seen: Iterable[Tile], rules: Rules, *, keep_high: bool = False) -> Tile:
    """The tile that the rack will miss least. `keep_high` is for one who needs points to open."""
    unseen = rules.box - Counter(seen)

    def merit(tile: Tile) -> tuple[bool, int, int]:
        rest = Counter(rack) - Counter([tile])
        return tile != JOKER, promise(rest, unseen, rules), tile.number * (-1 if keep_high else 1)

    return max(in_order(rack), key=merit)
