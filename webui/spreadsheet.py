"""A game as a CSV file that Excel opens rightly."""

import csv
import io

from rummyscan.solver.play.game import Game
from rummyscan.solver.text.words import say


def _as_text(name: str) -> str:
    """A name that stays text: a leading apostrophe keeps it from being run as a formula."""
    return f"'{name}" if name.lstrip()[:1] in "=+-@＝＋－＠" else name


def as_csv(game: Game, language: str) -> bytes:
    file = io.StringIO()
    # Where the comma is the decimal mark, Excel parts columns at semicolons. Quoting all
    # text keeps a name in one cell whichever separator a spreadsheet assumes.
    separator = "," if language == "en" else ";"
    sheet = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow([str(say("Round")), *map(_as_text, game.players)])
    sheet.writerows([str(label), *line.scores] for label, line in game.labelled_lines)
    sheet.writerow([str(say("Total")), *game.totals])
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
