"""The tap that changes a game's players, or its target."""

from rummyscan.solver.play import commands
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.lineup import Lineup
from rummyscan.solver.play.refusals import moved_on
from rummyscan.webui import seats
from rummyscan.webui.sheets import whole_number
from rummyscan.webui.tab import RowId
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class SavePlayers(Tap, tag="save-players"):
    """Take the fields that were changed: names, who plays, a newcomer, and the target."""

    game: RowId
    newcomer: str = ""
    after: int | None = None  # the player whom the newcomer follows; with none, the last
    target: str | None = None

    def carry_out(self, visit: Visit) -> None:
        with visit.host.lock:
            game = visit.host.state.game
            if not game or game.id != self.game:
                raise moved_on()
            old, fields = game.players, visit.fields
            names = [fields.get(f"name-{i}", name).strip() for i, name in enumerate(old)]
            players = [*names, *filter(None, [self.newcomer.strip()])]
            target = game.target if self.target is None else whole_number(self.target)
            change = commands.ChangePlayers(players, self._lineup(visit, game), target)
            renames = {was: name for was, name in zip(old, names, strict=True) if was != name}
            visit.host.apply(change, changes=seats.renaming(visit.home.settings, renames))

    def _lineup(self, visit: Visit, game: Game) -> Lineup:
        lineup, count = game.lineup, len(game.players)
        order = lineup.everyone(count)
        parts = {i: visit.fields.get(f"part-{i}") for i in order}
        if self.newcomer.strip() and self.after in order:
            order.insert(order.index(self.after) + 1, count)

        def those(part: str, before: frozenset[int]) -> frozenset[int]:
            return frozenset(i for i, now in parts.items() if (now == part if now else i in before))

        return Lineup(tuple(order), those("out", lineup.sitting_out), those("left", lineup.left))
