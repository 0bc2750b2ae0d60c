"""Whole rounds on `Round`: the advice to win in one seat, other players in the rest.

Example: python -m benchmarks.winning --rules classic --players 4 --deals 250
Each deal is played once from every seat, and the referee judges every play.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import mean, quantiles, stdev

from rummyscan.api import load_rules
from rummyscan.solver.advice.turn import Advice, advise
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.scoring import Score, score_round
from rummyscan.solver.game.tiles import without
from rummyscan.solver.referee.round import Round
from rummyscan.solver.search.plays import Position, no_play
from rummyscan.solver.search.reach import MOST_BROKEN, sets_broken

Player = Callable[[Position, Rivals], Advice]
CASUAL_MOVES = 3


@dataclass
class ToWin:
    seconds: list[float] = field(default_factory=list)

    def __call__(self, position: Position, rivals: Rivals) -> Advice:
        started = time.process_time()
        advice = advise(position, to_win=rivals)
        advice.play.plan.to_json()
        self.seconds.append(time.process_time() - started)
        stays_in = len(advice.play.placed) < len(position.rack)
        if stays_in and sets_broken(position.table, advice.play.table) > MOST_BROKEN:
            raise SystemExit(f"too many sets broken: {position}")
        return advice


def most_tiles(position: Position, _: Rivals) -> Advice:
    return advise(position)


def casual(position: Position, _: Rivals) -> Advice:
    advice = advise(position)
    easy = [play for play in advice.choices if play.moved <= CASUAL_MOVES]
    return replace(advice, play=easy[-1] if easy else no_play(position))


def play_round(rules: Rules, players: Sequence[Player], seed: int) -> Score:
    dice, pool = random.Random(seed), list(rules.box.elements())
    dice.shuffle(pool)
    racks = [[pool.pop() for _ in range(rules.dealt)] for _ in players]
    round_ = Round.deal(rules, [f"seat {i}" for i in range(len(players))], timed=False)
    while not (state := round_.state).over and len(state.turns) < 100 * len(players):
        seat, rack = state.current, racks[state.current]
        rack += [pool.pop() for _ in range(state.opening_draw(seat)[0])]
        position = Position(state.table, tuple(rack), rules, not state.seats[seat].opened)
        advice = players[seat](position, Rivals.of(round_, seat))
        if advice.play.placed:
            round_, verdict = round_.done(advice.play.table, at=0)
            if not verdict.legal:
                raise SystemExit(f"{verdict.faults[0].message} {position}")
            rack[:] = without(rack, advice.play.placed)
        else:
            round_ = round_.draw(at=0)
            rack += [pool.pop()] if pool and rules.turn_start == "play" else []
        # Whoever must give a tile back, and has named none, gives the highest.
        if len(rack) > round_.state.seats[seat].tiles:
            given = advice.give_up or max(rack, key=lambda tile: tile.number)
            rack.remove(given)
            pool.insert(dice.randint(0, len(pool)), given)
        assert [len(each) for each in racks] == [each.tiles for each in round_.state.seats]
    winner = None if state.out is None else state.seats[state.out]
    return score_round(
        dict(zip(round_.players, map(tuple, racks), strict=True)),
        rules,
        melded=winner.melded if winner else None,
        one_go=bool(winner and winner.plays == 1),
    )


def contest(rules: Rules, player: Player, other: Player, count: int, seeds: range) -> str:
    """Errors are standard errors over deals, since the seats of one deal are not independent."""
    wins, points = [], []
    for seed in seeds:
        seated = ([player if i == seat else other for i in range(count)] for seat in range(count))
        scores = {f"seat {i}": play_round(rules, each, seed) for i, each in enumerate(seated)}
        wins.append(mean((name in s.winners) / len(s.winners) for name, s in scores.items()))
        points.append(mean(score.scores[name] for name, score in scores.items()))
    root = len(seeds) ** 0.5
    return (
        f"{count * len(seeds)} rounds: won {mean(wins):.1%} ± {stdev(wins) / root:.1%}, "
        f"{mean(points):+.1f} ± {stdev(points) / root:.1f} points a round"
    )


def main() -> None:
    to_win = ToWin()
    players: dict[str, Player] = {"to-win": to_win, "most-tiles": most_tiles, "casual": casual}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="rummikub")
    parser.add_argument("--variation", action="append", default=[])
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--player", choices=players, default="to-win")
    parser.add_argument("--against", choices=players, default="most-tiles")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    rules = load_rules(asked.rules, variations=asked.variation)
    seeds = range(asked.seed, asked.seed + asked.deals)
    result = contest(rules, players[asked.player], players[asked.against], asked.players, seeds)
    print(
        f"{asked.rules}, {asked.players} players, {asked.player} against {asked.against}, {result}"
    )
    if to_win.seconds:
        cuts = [1000 * seconds for seconds in quantiles(to_win.seconds, n=20)]
        print(
            f"{len(to_win.seconds)} pieces of advice to win: median {cuts[9]:.0f} ms, "
            f"95th percentile {cuts[-1]:.0f} ms, slowest {1000 * max(to_win.seconds):.0f} ms"
        )


if __name__ == "__main__":
    main()
