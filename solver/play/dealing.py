"""Deal a game's next round, and change who plays it."""

from dataclasses import replace

from rummyscan.solver.play import commands
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.refusals import FullError, moved_on
from rummyscan.solver.play.state import GameState


def next_starter(state: GameState, game: Game) -> str:
    """Who starts the next round: the first player after this round's starter, who plays in it."""
    return _first_to_play(game, state.round.players[state.round.starter], skip=1)


def _first_to_play(game: Game, name: str, skip: int) -> str:
    names = game.names_of(game.lineup.everyone(len(game.players)))
    at = names.index(name) + skip
    return next(each for each in names[at:] + names[:at] if each in game.playing)


def _dealt(state: GameState, game: Game, starter: str) -> GameState:
    seat = game.playing.index(starter)
    return state.succeeded_by(GameState.dealt(game, state.mode, state.round.rules, seat))


def dealt_again(state: GameState, game: Game) -> GameState:
    """The round that follows this one, in that game."""
    return _dealt(state, game, next_starter(state, game))


def _same_starter(state: GameState, game: Game) -> str:
    return _first_to_play(game, state.round.players[state.round.starter], skip=0)


def next_round(state: GameState, now: float) -> GameState:
    """Deal the next round; or, once the game has a winner, the first of a new game."""
    game, round_ = state.game, state.round
    if not game:
        return state.succeeded_by(GameState.with_no_game(round_.rules, len(round_.players)))
    is_unscored = round_.state.over and not game.line_of_round(state.round_id)
    if is_unscored and game.why_full:
        raise FullError(game.why_full)
    # After a misdeal, the same player starts.
    starter = (next_starter if round_.state.over else _same_starter)(state, game)
    if game.winners:
        game = game.again(f"after {game.id} at {state.revision}", round_.rules, now)
    return _dealt(state, game, starter)


def change_players(state: GameState, change: commands.ChangePlayers) -> GameState:
    """Names and the target change at once. Who plays changes with the first round not yet begun."""
    if not (old := state.game):
        raise moved_on()
    game = old.with_players(change.players, change.lineup, change.target)
    names = game.names_of(old.places_of(state.round.players))
    state = replace(state, game=game, round=replace(state.round, players=tuple(names)))
    round_ = state.round.state
    if names == game.playing or round_.turns or round_.table or round_.over:
        return state
    return _dealt(state, game, _same_starter(state, game))
