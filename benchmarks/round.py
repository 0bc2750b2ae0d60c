"""How fast a command is answered, and seen on other devices, as a round grows to 200 turns.

Example: python -m benchmarks.round
"""

import http.client
import json
import random
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.running import Server
from rummyscan.solver.game.rules import preset
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.search.plays import Position, best_play

TURNS, PLAYERS, PHONES, SAMPLE = 200, 4, 4, 50
# Large racks and swaps keep the round going, and fill the table.
HOUSE_RULES = {"dealt": 24, "timer": 3600}


class Caller:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def __call__(self, path: str, body: object = None) -> Any:
        method = "GET" if body is None else "POST"
        self._connection.request(method, path, None if body is None else json.dumps(body))
        reply = self._connection.getresponse()
        answer = json.load(reply)
        if reply.status >= 300:
            raise RuntimeError(answer)
        return answer


def turns() -> Iterator[dict[str, Any]]:
    """Every third turn lays a tile or two if it can, and nobody goes out."""
    rules, dice = preset("classic").changed(HOUSE_RULES), random.Random(0)
    pool = list(rules.box.elements())
    dice.shuffle(pool)
    racks = [[pool.pop() for _ in range(rules.dealt)] for _ in range(PLAYERS)]
    table, opened = Table(), set[int]()
    for turn in range(TURNS):
        seat, rack = turn % PLAYERS, racks[turn % PLAYERS]
        some = dice.sample(rack[1:], min(len(rack) - 1, 2 if seat in opened else len(rack)))
        play = best_play(Position(table, tuple(some), rules, seat not in opened))
        if turn % 3 or not play.placed:
            yield {"drew": True}
            continue
        table = play.table
        opened.add(seat)
        for tile in play.placed:
            rack.remove(tile)
        yield {"table": str(table)}


def follow(server: Server, seen: dict[int, float]) -> None:
    """Note when each revision is drawn. In this round, each turn is one revision."""
    first = None
    for html in server.screens("/check"):
        revision = int(re.findall(r'data-revision="(\d+)"', html)[0])
        first = revision if first is None else first
        seen.setdefault(revision - first, time.perf_counter())
        if TURNS in seen:
            return


def summary(seconds: list[float]) -> str:
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {1000 * median:.1f} ms, 95th percentile {1000 * high:.1f} ms"


def main() -> None:
    script = list(turns())
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server:
        call, names = Caller(server.port), [f"Player {i}" for i in range(PLAYERS)]
        game = {"key": "1", "players": names, "rules": "classic", "settings": HOUSE_RULES}
        call("/api/games", game)
        seen: list[dict[int, float]] = [{} for _ in range(PHONES)]
        for each in seen:
            threading.Thread(target=follow, args=[server, each], daemon=True).start()
        while not all(seen):
            time.sleep(0.01)
        now, answered, spread = call("/api/round"), [], []
        for number, turn in enumerate(script, 1):
            time.sleep(0.05)
            sent = time.perf_counter()
            now = call("/api/round/turns", {"revision": now["revision"], **turn})
            answered.append(time.perf_counter() - sent)
            if now["turns"] != number:
                raise RuntimeError(f"turn {number} was not taken: {now}")
            while not all(number in each for each in seen):
                time.sleep(0.002)
            spread.append(max(each[number] for each in seen) - sent)
    first, last = answered[:SAMPLE], answered[-SAMPLE:]
    tiles = len(now["table"].replace("|", "").split())
    print(f"{TURNS} turns, {PHONES} devices following, {tiles} tiles on the table at the end")
    print(f"Answered, first {SAMPLE} turns: {summary(first)}")
    print(f"Answered, last {SAMPLE} turns: {summary(last)}")
    print(f"Last to first: {statistics.median(last) / statistics.median(first):.2f} ×")
    print(f"Seen by every other device, last {SAMPLE} turns: {summary(spread[-SAMPLE:])}")


if __name__ == "__main__":
    main()
