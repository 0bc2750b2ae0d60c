"""Games as CSV files that Excel opens rightly."""

import csv
import io
from collections.abc import Iterable, Iterator

from rummyscan.solver.play.game import Game
from rummyscan.solver.play.standings import winners_of
from rummyscan.solver.text.words import say


def _as_text(name: str) -> str:
    """A name that stays text: a leading apostrophe keeps it from being run as a formula."""
    return f"'{name}" if name.lstrip()[:1] in "=+-@＝＋－＠" else name


def _file(rows: Iterable[Iterable[object]], language: str) -> bytes:
    file = io.StringIO()
    # Where the comma is the decimal mark, Excel parts columns at semicolons. Quoting all
    # text keeps a name in one cell whichever separator a spreadsheet assumes.
    separator = "," if language == "en" else ";"
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def as_csv(game: Game, language: str) -> bytes:
    """One game, with a row for each round and a column for each player."""
    rows: list[Iterable[object]] = [
        [str(say("Round")), *map(_as_text, game.players)],
        *([str(label), *game.points_in(line)] for label, line in game.labelled_lines),
        [str(say("Total")), *game.totals],
    ]
    return _file(rows, language)


def every_game_as_csv(games: Iterable[Game], in_play: int | None, language: str) -> bytes:
    """Every game, with a row for each player in each round. A win is 1, so that wins add up."""
    about = say("Game"), say("Started"), say("Rules"), say("Round")
    results = say("Player"), say("Points"), say("Won the round"), say("Won the game")
    rows = (row for game in games for row in _rows_of(game, is_in_play=game.id == in_play))
    return _file([map(str, (*about, *results)), *rows], language)


def _rows_of(game: Game, *, is_in_play: bool) -> Iterator[tuple[object, ...]]:
    """A game's win is marked once, in the last row of its winner."""
    about = game.id, game.started.strftime("%Y-%m-%d %H:%M"), game.rules.name
    winners = game.places_of(winners_of(game, is_in_play=is_in_play))
    last = {place: line for line in game.lines for place in line.places if place in winners}
    for label, line in game.labelled_lines:
        for place, points in zip(line.places, line.scores, strict=True):
            wins = int(line.is_won_by(place)), int(last.get(place) is line)
            yield *about, str(label), _as_text(game.players[place]), points, *wins
