"""Choose the game that is in play: start one, resume it, put it away, or change its rules."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rummyscan.calibration import profile_file
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.play import commands
from rummyscan.solver.play.apply import apply
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.refusals import GoneError, moved_on
from rummyscan.solver.play.state import GameState, Mode
from rummyscan.solver.text.errors import InputError
from rummyscan.webui import clock
from rummyscan.webui.host import GameHost
from rummyscan.webui.storage import games, rounds
from rummyscan.webui.storage.settings import Settings
from rummyscan.webui.storage.store import StorageError

_MOST_ANIMALS = 100


def start(host: GameHost, game: Game, mode: Mode, animals: Mapping[str, str]) -> int:
    """Deal a new game's first round, and give its id. A key that is sent again resumes its game."""
    with host.lock:
        with host.home.store.transaction() as database:
            known = games.id_for_key(database, game.key)
        if known:
            resume(host, known)
            return known
        dealt = GameState.dealt(game, mode, game.rules)
        chosen = {**host.home.settings.get("animals", {}), **animals}
        changes = Settings(animals=dict([*chosen.items()][-_MOST_ANIMALS:]))
        host.commit(host.state.succeeded_by(dealt), changes | host.home.choosing(game.rules))
        assert host.state.game and host.state.game.id
        return host.state.game.id


def start_again(host: GameHost, key: str) -> None:
    """Start a game with the last one's players, rules, target and way to play."""
    with host.lock:
        if not (last := latest_game(host)) or not last.id:
            raise moved_on()
        mode = _where_it_was_left(host, last.id).mode
        start(host, last.again(key, last.rules, clock.now()), mode, {})


def _where_it_was_left(host: GameHost, game_id: int) -> GameState:
    with host.home.store.transaction() as database:
        game = games.load(database, game_id)
        stored = rounds.load_last_of(database, game_id)
    return stored or GameState.dealt(game, "hands-free", game.rules)


def resume(host: GameHost, game_id: int) -> None:
    """Go on from where that game was left, with a whole turn on the clock."""
    with host.lock:
        if host.state.game_id == game_id:
            return
        state = host.state.succeeded_by(_where_it_was_left(host, game_id))
        if state.round.state.deadline is not None:
            with suppress(InputError):  # a full round can only be ended
                restart = commands.WorkClock("restart", revision=state.revision)
                state = apply(state, restart, clock.now())
        assert state.game
        host.commit(state, host.home.choosing(state.game.rules))


def put_away(host: GameHost, rules: Rules | None = None) -> None:
    """Go back to quick answers, under these rules if given. The game stays, to be resumed."""
    with host.lock:
        home, game = host.home, host.state.game
        changes = home.choosing(rules) if rules else Settings()
        if game:
            changes["game"] = game.id
        fresh = GameState.with_no_game(rules or home.rules)
        host.commit(host.state.succeeded_by(fresh), changes)


def delete(host: GameHost, game_id: int) -> None:
    with host.lock:
        with host.home.store.transaction(write=True) as database:
            games.delete(database, game_id)
        if host.state.game_id == game_id:
            put_away(host)
        host.announce()


def latest_game(host: GameHost) -> Game | None:
    """The game that is being played, or else the one that was last put away."""
    with suppress(GoneError, StorageError), host.home.store.transaction() as database:
        return host.state.game or games.load(database, host.home.settings.get("game") or 0)
    return None


def use_rules(host: GameHost, rules: Rules) -> None:
    """House rules apply from now on. Another box is another game."""
    with host.lock:
        if rules.name != host.state.round.rules.name:
            return put_away(host, rules)
        change = commands.ChangeRules(rules)
        return host.commit(apply(host.state, change, clock.now()), host.home.choosing(rules))


def use_calibration(host: GameHost, stored: dict[str, Any], language: str) -> None:
    """Keep a calibrated box. Its games take its inks from now on, even one that is being played."""
    home, profile = host.home, profile_file.from_dict(stored)
    profile_file.check_names(profile, language)
    with host.lock:
        profile = profile if profile.games else profile.made_for(home.rules)
        home.boxes.calibrate(profile, home.taking_inks(profile, profile.games))
        host.apply(commands.ChangeRules(home.rules))
        host.announce()


def score_by_hand(
    host: GameHost, game_id: int, command: commands.AddScore | commands.EditScore
) -> None:
    """Change the scores of any game, in play or not."""
    with host.lock:
        if host.state.game_id == game_id:
            return host.apply(command)
        left = _where_it_was_left(host, game_id)
        later = apply(left, command, clock.now())
        assert later.game
        with host.home.store.transaction(write=True) as database:
            games.save(database, later.game)
            if left.round_id and not later.round_id:
                # The round in play is the stored one with the highest revisions.
                rounds.save(database, replace(later, first_revision=0))
        return host.announce()
