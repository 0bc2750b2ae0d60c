"""Time and memory at the usual size of each input, and at ten times that. Linux only.

Example: python -m benchmarks.sizes
"""

import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

import rummyscan
from benchmarks.baseline import fastest
from benchmarks.running import memory_in_megabytes
from rummyscan.solver.game.notation import parse_table
from rummyscan.solver.game.rules import Rules
from rummyscan.webui.app import create_app
from training.render import lighting, tables
from training.render.dice import Dice
from training.render.stage import Camera


def photo(folder: Path, size: tuple[int, int], tiles: int) -> Path:
    rows = [
        row for seed in range(tiles // 40) for row in tables.random_sets(Dice(seed), Rules(), 39)
    ]
    drawn = min(size, (4000, 3000))
    camera = Camera(drawn, drawn[0] / (28 if tiles <= 40 else 56), 85, distance=90)
    picture = cv2.resize(tables.table_photo(rows, camera=camera).picture, size)
    grain = np.resize(Dice(0).noise(1_000_003).clip(-3, 3).astype(np.int8) + 3, picture.shape)
    path = folder / f"{size[0]}-{tiles}.jpg"
    path.write_bytes(lighting.jpeg(cv2.add(picture, grain.astype(np.uint8))))
    return path


def scanning(path: Path) -> Callable[[], object]:
    return lambda: rummyscan.scan(path)


def parsing(characters: int) -> Callable[[], object]:
    uncached = parse_table.__wrapped__
    return lambda: uncached("r10 b10 k10 | " * (characters // 14))


def scoreboard(rounds: int) -> Callable[[], object]:
    client = create_app(Path(tempfile.mkdtemp())).test_client()
    client.post("/api/games", json={"key": "1", "players": list("ABCD"), "rules": "classic"})
    for key in map(str, range(rounds)):
        client.post("/api/games/1/rounds", json={"key": key, "racks": ["", "r1", "r2", "r3"]})
    return lambda: client.get("/scores/1")


def measure(prepare: Callable[..., Callable[[], object]], given: object) -> tuple[float, float]:
    return fastest(prepare(given), 7), memory_in_megabytes("self", "VmHWM")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        usual = photo(folder, (4000, 3000), 40)
        cases: list[tuple[str, Callable[..., Callable[[], object]], list[object]]] = [
            ("a 720p frame, 40 tiles", scanning, [photo(folder, (1280, 720), 40)]),
            ("12, then 120 megapixels", scanning, [usual, photo(folder, (12_648, 9486), 40)]),
            ("40, then 400 tiles", scanning, [usual, photo(folder, (4000, 3000), 400)]),
            ("400, then 4,000 characters", parsing, [400, 4000]),
            ("10, then 100 rounds", scoreboard, [10, 100]),
        ]
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            for title, prepare, sizes in cases:
                results = [pool.submit(measure, prepare, size).result() for size in sizes]
                figures = "; ".join(f"{1000 * t:.1f} ms, {memory:.0f} MB" for t, memory in results)
                ratio = f" ({results[1][0] / results[0][0]:.1f}x the time)" if results[1:] else ""
                print(f"{title}: {figures}{ratio}")


if __name__ == "__main__":
    main()
