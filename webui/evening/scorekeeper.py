"""Keep a game's scores in step with its round. Call these with the lock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.tiles import written
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.tally import Tally, tally_of
from rummyscan.solver.text.errors import InputError
from rummyscan.webui.evening import rounds
from rummyscan.webui.evening.holder import GameHost
from rummyscan.webui.storage.deals import Deals, StoredRound
from rummyscan.webui.storage.games import FullError, Game, Games
from rummyscan.webui.storage.store import StorageError
from rummyscan.webui.storage.together import together


def start(host: GameHost) -> None:
    """The first call makes up for a server that died between a round's end and its score."""

    def keep_up() -> None:
        # The tally says why it is not saved, and the rematch tries again.
        with suppress(InputError):
            save(host)

    host.listeners.append(keep_up)
    with host.lock:
        keep_up()


def current_tally(host: GameHost, game: Game | None) -> Tally | None:
    unsure = [seat for seat, kept in host.scene.racks.items() if kept.unsure]
    tally = tally_of(host.round, unsure=unsure, set_up=bool(host.deal.game))
    if tally and game and (saved := game.round_of(host.deal.id)):
        racks = [written(rack.tiles or ()) for rack in tally.racks]
        return replace(tally, rules=replace(game, rules=tally.rules).rules_for(saved, racks))
    return tally


def save(host: GameHost) -> None:
    """While a rack is being corrected, the score that was saved before stands."""
    if not host.deal.game or not host.deal.id:
        return
    games = Games(host.home.store)
    game = games.get(host.deal.game)
    tally, saved = current_tally(host, game), game.round_of(host.deal.id)
    if tally and host.round.state.over:
        if entry := tally.entry:
            games.score_deal(game.id, host.deal.id, entry, host.round.rules)
    elif saved:
        games.undo_round(game.id, saved.id)


def rematch(host: GameHost) -> None:
    """The next round; or, once the game has a winner, the first of a new game."""
    try:
        save(host)
    except (StorageError, FullError):
        raise
    except InputError:
        pass  # racks that cannot be true, which the players have chosen to leave unscored
    game, round_ = host.game, host.round
    if not (game and game.winners):
        return rounds.next_round(host, redeal=not round_.state.over)
    key = f"after {game.id} at {host.deal.revision}"
    started = Games(host.home.store).start(key, game.players, host.home.rules, game.target)
    starter = round_.next_starter if round_.state.earlier else round_.state.current
    host.begin(StoredRound(Round.deal(host.home.rules, game.players, starter), started))


class Sheet:
    """A game's scores, open for one change by hand."""

    def __init__(self, games: Games, game: int, last: StoredRound | None) -> None:
        self._games, self._game = games, game
        self._deal = last.id if last and last.round.state.over else None
        self._own = games.get(game).round_of(last.id if last else None)
        # Once the last round has been scored by hand, its own tally must not write over that.
        self.ends_the_round = False

    def add(self, entry: Entry, key: str, after: int | None) -> None:
        is_round = entry.adjust is None
        added = self._games.add_round(
            self._game, entry, key, after, self._deal if is_round else None
        )
        self.ends_the_round = added and is_round

    def edit(self, number: int, entry: Entry, was: object) -> None:
        self._games.edit_round(self._game, number, entry, was)
        self.ends_the_round = bool(self._own and self._own.id == number)

    def undo(self, number: int) -> None:
        self._games.undo_round(self._game, number)
        self.ends_the_round = bool(self._own and self._own.id == number)


@contextmanager
def by_hand(host: GameHost, game_id: int) -> Iterator[Sheet]:
    """Change a game's scores. If that ends its round, the next is dealt in the same write."""
    game, following = Games(host.home.store).get(game_id), None
    is_current = host.deal.game == game_id
    last = host.deal if is_current else host.deals.last_of(game_id)
    rules, offset = (host.home.rules, host.deal.revision + 1) if is_current else (game.rules, 0)
    with together(host.home.store) as store:
        yield (sheet := Sheet(Games(store), game_id, last))
        if last and sheet.ends_the_round:
            dealt = Round.deal(rules, game.players, last.round.next_starter)
            following = Deals(store).save(StoredRound(dealt, game_id, offset))
    if following and is_current:
        with suppress(StorageError):  # the score is safe, and the answer must say so
            host.begin(following)
    host.announce()
