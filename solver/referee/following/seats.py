"""Where the players sit, and whose an arm is likely to be."""

import math
import re
from collections.abc import Sequence

from rummyscan.solver.referee.following import rates
from rummyscan.solver.referee.following.observations import HOURS, Arms, hours_apart
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import say

CLOSEST_SEATS = 1  # hour
_ARM_SWINGS = 0.8  # hours to either side of its seat
_ANYWHERE, _NOBODYS = 0.1, 0.002  # how well an arm fits a seat that is not known, or a far one


def seat_odds(arms: Arms, hours: Sequence[float | None]) -> list[float]:
    """The chance that each seat did it. A seat with no hour yet takes what is left."""
    if not arms:
        return [1] * len(hours)
    chances = [max(0, 1 - sum(odds for _, odds in arms)) / len(hours)] * len(hours)
    for hour, odds in arms:
        fits = [_ANYWHERE if own is None else _fit(hours_apart(hour, own)) for own in hours]
        chances = [sum_ + odds * fit / sum(fits) for sum_, fit in zip(chances, fits, strict=True)]
    total, wrong = sum(chances), rates.WRONG_SEAT / max(1, len(hours) - 1)
    return [(1 - rates.WRONG_SEAT - wrong) * chance / total + wrong for chance in chances]


def _fit(apart: float) -> float:
    return math.exp(-((apart / _ARM_SWINGS) ** 2) / 2) + _NOBODYS


def is_free(hour: float, hours: Sequence[float | None]) -> bool:
    return all(own is None or hours_apart(hour, own) >= CLOSEST_SEATS for own in hours)


def parse_seats(given: Sequence[str]) -> tuple[list[str], list[float]]:
    """Names and hours, from words such as Ann=6, Bo=10.5 and Cy=1:30."""
    names: list[str] = []
    hours: list[float] = []
    for word in given:
        found = re.fullmatch(r"(.+)=\s*([0-9]{1,2}(?:[.,][0-9]+)?)(?::([0-5][0-9]))?\s*", word)
        hour = float(found[2].replace(",", ".")) + int(found[3] or 0) / 60 if found else -1
        if not found or not 0 <= hour < HOURS + 1:
            raise InputError(
                say(
                    "{text} is not a seat; write a name and an hour from 1 to 12, as in Ann=6.",
                    text=quoted(word),
                )
            )
        for name, taken in zip(names, hours, strict=True):
            if hours_apart(hour, taken) < CLOSEST_SEATS:
                raise InputError(
                    say(
                        "{name} and {other} sit too close to tell their arms apart; "
                        "give hours that differ by one or more.",
                        name=name,
                        other=found[1].strip(),
                    )
                )
        names.append(found[1].strip())
        hours.append(hour % HOURS)
    return names, hours
