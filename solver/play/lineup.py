"""Who plays a game's next round, and in which order. Players go by their place in its list."""

from msgspec import Struct


class Lineup(Struct, frozen=True, omit_defaults=True):
    """The seating order, and those who take no part. It is stored, so its names are fixed."""

    order: tuple[int, ...] = ()  # anyone who is not in it comes last
    sitting_out: frozenset[int] = frozenset()
    left: frozenset[int] = frozenset()  # their totals stand, but they cannot win

    def everyone(self, players: int) -> list[int]:
        """All of a game's players, in seating order."""
        return list(dict.fromkeys([*self.order, *range(players)]))

    def staying(self, players: int) -> list[int]:
        return [each for each in self.everyone(players) if each not in self.left]

    def playing(self, players: int) -> list[int]:
        return [each for each in self.staying(players) if each not in self.sitting_out]
