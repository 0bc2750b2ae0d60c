"""How often things happen at a family's table, and how often the camera gets them wrong.

Only the ratios between them matter, and those only roughly.
"""

# What a turn turns out to be.
PLAYS = DRAWS = 0.5
BREAKS_A_RULE = 0.1  # sets that are sound, in a turn that is not: a low opening, for one
LAYS_BESIDE_A_MISTAKE = 0.1
LEAVES_A_MISTAKE, LEAVES_A_BROKEN_RULE = 0.02, 0.15  # and the next player goes on
MISTAKE_STAYS_LYING = 0.6  # through each later change to the table
DRAWS_BEFORE_PUTTING_BACK = 0.1
PLAYS_DURING_THE_DEAL = 0.05
STARTS_DEALING = 0.03  # with one tile, and not a handful

# What else hands do, beside each thing that a turn's player does.
MOVES_TILES = 0.1  # tidying, or helping
LAYS_FOR_ANOTHER = 0.01
STIRS_THE_POOL = 0.12
DRAWS_A_HANDFUL = 0.02

# The camera's errors.
WRONG_SEAT = 0.015
MISREADS_A_TURN = 0.02  # so that a legal one looks wrong
SURPRISES = 0.02  # of all moves, are so at odds with the game that the camera must have erred
COUNT_IS_LOST = 0.01
# That a draw goes unseen, after so many in a row have: the pool may have been put in a bag.
MISSES_A_DRAW = 0.03, 0.06, 0.3, 1.0

_A_DRAW_TAKES, _A_TURN_TAKES = 5, 10  # seconds


def goes_on_after(seconds: float) -> float:
    """That a player whose table is legal lays more, after so long."""
    return min(1.0, max(0.08, (2.5 / max(seconds, 0.1)) ** 1.5))


def has_time_for(draws: int, seconds: float) -> float:
    return min(1.0, max(0.05, seconds / (_A_DRAW_TAKES * draws)) ** 2) if draws else 1.0


def odds_of(turns: int, seconds: float) -> float:
    """That so many turns were played in a lapse, beside none."""
    return min(3.0, (seconds / (_A_TURN_TAKES * turns)) ** 2)
