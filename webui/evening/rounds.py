"""Which round is the current one: starting, resuming and leaving games, and changing rules."""

import time
from contextlib import suppress
from dataclasses import asdict

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import check_players
from rummyscan.solver.referee.events import Clock, RulesChanged
from rummyscan.solver.referee.round import Round
from rummyscan.webui.evening.holder import Evening, unnamed
from rummyscan.webui.storage.deals import Deal
from rummyscan.webui.storage.games import Game, Games, GoneError
from rummyscan.webui.storage.scene import Scene
from rummyscan.webui.storage.store import StorageError

_ANOTHER_DAY = 6 * 3600  # seconds


def play_game(night: Evening, game_id: int) -> None:
    """Go on from where that game was left, or deal its first round."""
    with night.lock:
        game = Games(night.home.store).get(game_id)
        if night.deal.game == game_id:
            return
        night.home.choose(game.rules)
        first = Deal(Round.deal(night.home.rules, game.players), game_id)
        night.begin(night.deals.last_of(game_id) or first)
        if night.round.now.deadline:
            night.commit(night.round.push(Clock("restart", at=time.time())))


def next_round(night: Evening, *, redeal: bool = False) -> None:
    """After a misdeal, the same player starts."""
    with night.lock:
        played, rules = night.round, night.home.rules
        if night.deal.game:
            starter = (played.next_starter - redeal) % len(played.players)
            night.begin(Deal(Round.deal(rules, played.players, starter), night.deal.game))
        else:
            night.begin(Deal(unnamed(rules, len(played.players))))


def leave_game(night: Evening) -> None:
    """The game's round stays on disk, to be resumed."""
    if night.deal.game:
        night.home.remember("game", night.deal.game)
    night.begin(Deal(unnamed(night.home.rules), scene=Scene(midway=True)))


def latest_game(night: Evening) -> Game | None:
    """The game that is being played, or else the one that was last put away."""
    with suppress(GoneError, StorageError):
        return Games(night.home.store).get(night.deal.game or night.home.recall("game") or 0)
    return None


def forget_stale_round(night: Evening) -> None:
    """With no game set up, last week's table and rack would only be in the way."""
    with night.lock:
        if not night.deal.game and time.time() - night.deal.touched > _ANOTHER_DAY:
            leave_game(night)


def use_rules(night: Evening, rules: Rules) -> None:
    """House rules apply from now on. Another box is another game."""
    with night.lock:
        if rules.name != night.round.rules.name:
            night.home.choose(rules)
            return leave_game(night)
        if rules.colours == night.round.rules.colours:  # new inks are there to mend the table
            rules.check_box(night.round.now.table.tiles.elements())
        if night.deal.game:
            check_players(list(night.round.players), rules)
            Games(night.home.store).change_rules(night.deal.game, rules)
        night.home.choose(rules)
        follow_rules(night)


def follow_rules(night: Evening) -> None:
    """After the household's rules, or its profile, have changed."""
    with night.lock:
        if (rules := night.home.rules) != night.round.rules:
            night.commit(night.round.push(RulesChanged(asdict(rules), at=time.time())))
        night.announce()
