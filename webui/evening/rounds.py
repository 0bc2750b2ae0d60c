"""Which round is the current one: starting, resuming and leaving games, and changing rules."""

import time
from contextlib import suppress
from dataclasses import asdict

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import check_players
from rummyscan.solver.referee.events import Clock, RulesChanged
from rummyscan.solver.referee.round import Round
from rummyscan.webui.evening.holder import GameHost, unnamed
from rummyscan.webui.storage.deals import StoredRound
from rummyscan.webui.storage.games import Game, Games, GoneError
from rummyscan.webui.storage.scene import Scene
from rummyscan.webui.storage.store import StorageError

_ANOTHER_DAY = 6 * 3600  # seconds


def play_game(host: GameHost, game_id: int) -> None:
    """Go on from where that game was left, or deal its first round."""
    with host.lock:
        game = Games(host.home.store).get(game_id)
        if host.deal.game == game_id:
            return
        host.home.choose(game.rules)
        first = StoredRound(Round.deal(host.home.rules, game.players), game_id)
        host.begin(host.deals.last_of(game_id) or first)
        if host.round.state.deadline:
            host.commit(host.round.push(Clock("restart", at=time.time())))


def next_round(host: GameHost, *, redeal: bool = False) -> None:
    """After a misdeal, the same player starts."""
    with host.lock:
        round_, rules = host.round, host.home.rules
        if host.deal.game:
            starter = (round_.next_starter - redeal) % len(round_.players)
            host.begin(StoredRound(Round.deal(rules, round_.players, starter), host.deal.game))
        else:
            host.begin(StoredRound(unnamed(rules, len(round_.players))))


def leave_game(host: GameHost) -> None:
    """The game's round stays on disk, to be resumed."""
    if host.deal.game:
        host.home.remember("game", host.deal.game)
    host.begin(StoredRound(unnamed(host.home.rules), scene=Scene(midway=True)))


def latest_game(host: GameHost) -> Game | None:
    """The game that is being played, or else the one that was last put away."""
    with suppress(GoneError, StorageError):
        return Games(host.home.store).get(host.deal.game or host.home.recall("game") or 0)
    return None


def forget_stale_round(host: GameHost) -> None:
    """With no game set up, last week's table and rack would only be in the way."""
    with host.lock:
        if not host.deal.game and time.time() - host.deal.touched > _ANOTHER_DAY:
            leave_game(host)


def use_rules(host: GameHost, rules: Rules) -> None:
    """House rules apply from now on. Another box is another game."""
    with host.lock:
        if rules.name != host.round.rules.name:
            host.home.choose(rules)
            return leave_game(host)
        if rules.colours == host.round.rules.colours:  # new inks are there to mend the table
            rules.check_box(host.round.state.table.tiles.elements())
        if host.deal.game:
            check_players(list(host.round.players), rules)
            Games(host.home.store).change_rules(host.deal.game, rules)
        host.home.choose(rules)
        follow_rules(host)


def follow_rules(host: GameHost) -> None:
    """After the household's rules, or its profile, have changed."""
    with host.lock:
        if (rules := host.home.rules) != host.round.rules:
            host.commit(host.round.push(RulesChanged(asdict(rules), at=time.time())))
        host.announce()
