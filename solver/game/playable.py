"""Refuse to start a game that could not be dealt, or in which nobody could ever lay a tile."""

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

_GIN_DEALS = range(7, 11)  # with the tile just drawn, a player goes down with 8 to 11


def check_playable(rules: Rules, players: int) -> None:
    """Refuse rules that cannot be played by so many players.

    This is only for a new game. Stored games and files open whatever their settings.
    """
    if rules.is_gin and rules.dealt not in _GIN_DEALS:
        raise InputError(
            say(
                "In gin a player goes down with 8 to 11 tiles, after drawing; "
                "deal 7 to 10 tiles, not {dealt}.",
                dealt=rules.dealt,
            )
        )
    starters_extra = rules.starter == "dealers-left"
    needed_in_pool = rules.is_gin  # where an empty pool voids the round
    most = (rules.box.total() - starters_extra - needed_in_pool) // players
    if rules.dealt > most:
        raise InputError(
            say(
                "A box of {total} tiles cannot deal {dealt} each to {players} players; "
                "deal {most} at most, or play with more tiles.",
                total=rules.box.total(),
                dealt=rules.dealt,
                players=players,
                most=most,
            )
        )
    if not rules.is_gin and rules.opening_points > (best := _richest_rack(rules, players)):
        raise InputError(
            say(
                "Nobody could open with {points} points, since a rack can hold {best} at most; "
                "lower the points needed to open.",
                points=rules.opening_points,
                best=best,
            )
        )


def _richest_rack(rules: Rules, players: int) -> int:
    """The most that the tiles on one rack can be worth, short of collecting penalties."""
    keeps_draws = rules.turn_start == "draw" or (
        rules.turn_start == "play" and rules.no_play == "draw"
    )
    if keeps_draws:
        held = rules.box.total() - rules.dealt * (players - 1)
    else:
        held = rules.dealt + (rules.starter == "dealers-left")
    values = sorted(tile.number or rules.highest for tile in rules.box.elements())
    return sum(values[-held:])
