"""The standings: how each name has done across games, under each set of rules."""

from collections.abc import Iterable
from dataclasses import dataclass

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play.game import Game


@dataclass
class Standing:
    """One name's results under one set of rules. Adjustments are no part of `points`."""

    name: str
    games: int = 0
    games_won: int = 0
    rounds: int = 0
    rounds_won: int = 0
    points: int = 0

    @property
    def average(self) -> float:
        return self.points / self.rounds


def winners_of(game: Game, *, is_in_play: bool) -> list[str]:
    """A game with a target is won by reaching it, and one with none by leading at its end."""
    return game.winners if game.target or is_in_play else game.leaders


def standings(games: Iterable[Game], in_play: int | None) -> list[tuple[Rules, list[Standing]]]:
    """A table for each set of rules, best first. `games` come newest first.

    Names that differ only in capitals are one player, who is shown as last written.
    """
    tables: dict[str, tuple[Rules, dict[str, Standing]]] = {}
    for game in games:
        table = tables.setdefault(game.rules.name, (game.rules, {}))[1]
        winners = winners_of(game, is_in_play=game.id == in_play)
        for place, name in enumerate(game.players):
            if lines := game.rounds_of(place):
                own = table.setdefault(name.casefold(), Standing(name))
                own.games += 1
                own.games_won += name in winners
                own.rounds += len(lines)
                own.rounds_won += sum(line.is_won_by(place) for line in lines)
                own.points += sum(line.points_of(place) or 0 for line in lines)
    return [
        (rules, sorted(table.values(), key=lambda s: (-s.games_won, -s.rounds_won, -s.average)))
        for rules, table in tables.values()
        if table
    ]
