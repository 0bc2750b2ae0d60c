"""Hands-free play: its processor time, its delay, and its memory. Then four phones at once.

Example: python -m benchmarks.live. It needs Linux. To time another film, add the arguments of
`rummyscan referee`, with --rules, --colours and --video.
"""

import contextlib
import http.client
import io
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from benchmarks.running import Server, memory_in_megabytes
from rummyscan import load_rules
from rummyscan.arguments import parse
from rummyscan.cli import main as run_command
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.following.seats import parse_seats
from rummyscan.solver.referee.round import Round
from rummyscan.vision.input.camera import video_frames
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.live.watcher import Watcher
from rummyscan.vision.scanner import scan_photo
from training.render import lighting, tables
from training.render.dice import Dice
from training.render.films import FPS, Film, childrens_round
from training.render.stage import Camera

KIDS = load_rules("kids")
MINUTES, UPLOADS = 60, 10
_STILL_COVERING = 4  # frames of a reach until the hand starts to draw back


def processor_time(arguments: list[str]) -> None:
    video = Path(arguments[arguments.index("--video") + 1])
    scan_photo(Photo.of(Film("r1-3").picture), KIDS)  # loads the networks
    started, calls = time.process_time(), io.StringIO()
    with contextlib.redirect_stdout(calls):
        assert run_command(["referee", *arguments, "--json"]) == 0
    refereed, frames = time.process_time(), 0
    for _, picture in video_frames(video):
        scan_photo(Photo.of(picture), KIDS, second_opinion=False)
        frames += 1
    ours, every = refereed - started, time.process_time() - refereed
    print(
        f"referee: {len(calls.getvalue().splitlines())} calls for {ours:.1f} s of processor time; "
        f"reading all {frames} frames: {every:.1f} s ({ours / every:.0%})"
    )


def ask(server: Server, path: str, body: bytes | None = None) -> Any:
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    with contextlib.closing(connection):
        connection.request("GET" if body is None else "POST", path, body)
        reply = connection.getresponse()
        assert reply.status < 300, reply.read()
        return json.loads(reply.read())


def film_live(server: Server, frames: list[bytes]) -> None:
    """As a phone does: the frame of this moment, and then the pause that the server asks for."""
    started = time.perf_counter()
    while (number := int((time.perf_counter() - started) * FPS)) < len(frames):
        time.sleep(ask(server, "/page/frames", frames[number])["wait"] / 1000)


def delay(server: Server) -> None:
    def shown_at(table: str) -> float:
        for html in server.screens("/check"):
            drawn = BeautifulSoup(html, "html.parser").select("#table [data-tile]")
            if {tile["data-tile"] for tile in drawn} == set(map(str, parse_table(table).tiles)):
                break
        return time.perf_counter()

    game = {"key": "delay", "players": ["Ann", "Bo"], "rules": "kids", "settings": {"dealt": 20}}
    ask(server, "/api/games", json.dumps(game).encode())
    film, delays = Film(), []
    film_live(server, film.rest(1).jpegs())
    rows = ["r1-4", "b5-8", "y1-3", "g2-6", "r7-9", "b1-3"]
    for count in range(1, len(rows) + 1):
        table = " | ".join(rows[:count])
        frames = film.lay(6 + 6 * (count % 2), table).rest(2).jpegs()
        with ThreadPoolExecutor() as pool:
            shown = pool.submit(shown_at, table)
            left = time.perf_counter() + _STILL_COVERING / FPS
            film_live(server, frames)
            delays.append(shown.result() - left)
    print(f"from the hand leaving to the screen: {min(delays):.2f} to {max(delays):.2f} s")


def memory(arguments: list[str]) -> None:
    """One watcher sees the film over and over, with a new round each time."""
    asked = parse(["referee", *arguments])
    rules, (players, hours) = (
        load_rules(asked.rules, colours=asked.colours),
        parse_seats(asked.seats),
    )
    watcher, used, rounds, began = Watcher(rules), list[float](), 0, 0.0
    while len(used) < MINUTES // 10:
        referee, rounds = Referee(Round.deal(rules, players), hours), rounds + 1
        for at, picture in video_frames(asked.video):
            if look := watcher.see(picture, began + at):
                referee.see(referee.round, look)
            if began + at > 600 * (len(used) + 1):
                used.append(memory_in_megabytes("self"))
        began += at + 1 / FPS
    figures = ", ".join(f"{megabytes:.0f}" for megabytes in used)
    print(f"memory each ten minutes ({rounds} rounds): {figures} MB ({used[-1] / used[0]:.2f}x)")


def phones(server: Server) -> None:
    table = tables.random_sets(Dice(0), Rules(), 39)
    photo = lighting.jpeg(tables.table_photo(table, camera=Camera((2048, 1536), 74, 80)).picture)
    seconds = []
    for count in (1, 4):
        started = time.perf_counter()
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(lambda _: ask(server, "/api/scan", photo), range(count * UPLOADS)))
        seconds.append((time.perf_counter() - started) / UPLOADS)
    lone, crowded = seconds
    print(f"four phones: each waits {1000 * crowded:.0f} ms, {crowded / lone:.1f}x a lone phone")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        video = str(childrens_round().save(Path(folder, "round.avi")))
        usual = ["Ann=6", "Bo=12", "--rules", "kids", "--colours", "rbgy", "--video", video]
        processor_time(sys.argv[1:] or usual)
        with Server(Path(folder)) as server:
            delay(server)
            phones(server)
            print(f"the server's peak: {memory_in_megabytes(server.process.pid, 'VmHWM'):.0f} MB")
        memory(sys.argv[1:] or usual)


if __name__ == "__main__":
    main()
