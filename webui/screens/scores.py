"""The scores: the round being scored, then the game, then the standings."""

from rummyscan.solver.play.game import Game
from rummyscan.solver.play.standings import standings
from rummyscan.webui import sheets
from rummyscan.webui.screens.round import RoundView
from rummyscan.webui.screens.tally import TallyView
from rummyscan.webui.storage import games
from rummyscan.webui.visit import Visit


class ScoresScreen:
    """One game's scores; or, with no game, racks that are added up and not kept."""

    template = "scores.html"

    def __init__(self, visit: Visit) -> None:
        self.visit, current = visit, visit.state.game
        self.game = visit.stored_game(visit.game_id) if visit.game_id is not None else current
        self.is_in_play = bool(self.game and current and self.game.id == current.id)
        self.round = RoundView(visit) if self.is_in_play else None
        with visit.home.store.transaction() as database:
            every_game = [] if visit.game_id else games.load_all(database)
            self.reviewable = games.rounds_with_plays(database, self.game.id if self.game else None)
        self.others = [game for game in every_game if not current or game.id != current.id]
        self.standings = standings(every_game, visit.state.game_id)
        self._drop_a_lapsed_correction(self.game)
        self.correction = visit.tab.correction

    def _drop_a_lapsed_correction(self, game: Game | None) -> None:
        """It is another game's, its line has been taken off, or it has been saved after all."""
        if draft := self.visit.tab.correction:
            lines = game.lines if game and game.id == draft.game else None
            is_there = any(draft.line == line.id or draft.key == line.key for line in lines or ())
            if lines is None or is_there != bool(draft.line):
                self.visit.tab.correction = None
            elif game and draft.points is not None:  # somebody may have joined since
                draft.points += ["0"] * (len(game.players) - len(draft.points))

    @property
    def tally(self) -> TallyView | None:
        if self.correction.points is None if self.correction else not self.game:
            return TallyView(self.visit, sheets.sheet_of(self.visit, 0))
        return TallyView.of_the_round(self.round) if self.round and not self.correction else None
