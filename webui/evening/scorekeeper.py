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
from rummyscan.webui.evening.holder import Evening
from rummyscan.webui.storage.deals import Deal, Deals
from rummyscan.webui.storage.games import FullError, Game, Games
from rummyscan.webui.storage.store import StorageError
from rummyscan.webui.storage.together import together


def start(night: Evening) -> None:
    """The first call makes up for a server that died between a round's end and its score."""

    def keep_up() -> None:
        # The tally says why it is not saved, and the rematch tries again.
        with suppress(InputError):
            save(night)

    night.listeners.append(keep_up)
    with night.lock:
        keep_up()


def current_tally(night: Evening, game: Game | None) -> Tally | None:
    unsure = [seat for seat, kept in night.scene.racks.items() if kept.unsure]
    tally = tally_of(night.round, unsure=unsure, set_up=bool(night.deal.game))
    if tally and game and (saved := game.round_of(night.deal.id)):
        racks = [written(rack.tiles or ()) for rack in tally.racks]
        return replace(tally, rules=replace(game, rules=tally.rules).rules_for(saved, racks))
    return tally


def save(night: Evening) -> None:
    """While a rack is being corrected, the score that was saved before stands."""
    if not night.deal.game or not night.deal.id:
        return
    games = Games(night.home.store)
    game = games.get(night.deal.game)
    tally, saved = current_tally(night, game), game.round_of(night.deal.id)
    if tally and night.round.now.over:
        if entry := tally.entry:
            games.score_deal(game.id, night.deal.id, entry, night.round.rules)
    elif saved:
        games.undo_round(game.id, saved.id)


def rematch(night: Evening) -> None:
    """The next round; or, once the game has a winner, the first of a new game."""
    try:
        save(night)
    except (StorageError, FullError):
        raise
    except InputError:
        pass  # racks that cannot be true, which the players have chosen to leave unscored
    game, played = night.game, night.round
    if not (game and game.winners):
        return rounds.next_round(night, redeal=not played.now.over)
    key = f"after {game.id} at {night.deal.revision}"
    started = Games(night.home.store).start(key, game.players, night.home.rules, game.target)
    starter = played.next_starter if played.now.earlier else played.now.current
    night.begin(Deal(Round.deal(night.home.rules, game.players, starter), started))


class Sheet:
    """A game's scores, open for one change by hand."""

    def __init__(self, games: Games, game: int, last: Deal | None) -> None:
        self._games, self._game = games, game
        self._deal = last.id if last and last.round.now.over else None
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
def by_hand(night: Evening, game_id: int) -> Iterator[Sheet]:
    """Change a game's scores. If that ends its round, the next is dealt in the same write."""
    game, following = Games(night.home.store).get(game_id), None
    is_current = night.deal.game == game_id
    last = night.deal if is_current else night.deals.last_of(game_id)
    rules, offset = (night.home.rules, night.deal.revision + 1) if is_current else (game.rules, 0)
    with together(night.home.store) as store:
        yield (sheet := Sheet(Games(store), game_id, last))
        if last and sheet.ends_the_round:
            dealt = Round.deal(rules, game.players, last.round.next_starter)
            following = Deals(store).save(Deal(dealt, game_id, offset))
    if following and is_current:
        with suppress(StorageError):  # the score is safe, and the answer must say so
            night.begin(following)
    night.announce()
