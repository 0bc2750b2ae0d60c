"""Time and memory for a 720p frame, beside an earlier commit's. Linux only, in a git checkout.

Example: python -m benchmarks.scanning --against HEAD~5
"""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.running import memory_in_megabytes
from rummyscan.solver.game.rules import Rules
from training.render import lighting, tables
from training.render.dice import Dice
from training.render.stage import Camera

ROOT = Path(__file__).parent.parent
VIEWS = {"overhead": 85, "from 30°": 30, "from 22°": 22}
# For each path that it is sent, answers with the seconds, the processor's seconds and the tiles.
WORKER = """
import sys, time, rummyscan
for path in sys.stdin:
    wall, processor = time.perf_counter(), time.process_time()
    tiles = len(rummyscan.scan(path.strip()).tiles)
    print(time.perf_counter() - wall, time.process_time() - processor, tiles, flush=True)
"""


def package_at(commit: str, folder: Path) -> Path:
    """Lay a commit out as it is installed, with its parts inside `rummyscan`."""
    archive = folder / "commit.tar"
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, commit], check=True)
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
    for part in ("vision", "solver", "calibration"):
        (folder / part).rename(folder / "rummyscan" / part)
    return folder


def worker(folder: Path) -> "subprocess.Popen[str]":
    # With no PATH there is no Tesseract, which live frames do without.
    return subprocess.Popen(
        [sys.executable, "-c", WORKER],
        cwd=folder,
        env=os.environ | {"PATH": ""},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def timed(process: "subprocess.Popen[str]", frame: Path) -> list[float]:
    assert process.stdin and process.stdout
    print(frame, file=process.stdin, flush=True)
    return list(map(float, process.stdout.readline().split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="HEAD", help="a commit")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    table = tables.random_sets(Dice(3), Rules(), 39)
    with tempfile.TemporaryDirectory() as name:
        frame = Path(name, "frame.bmp")
        with worker(package_at(options.against, Path(name))) as old, worker(ROOT) as new:
            for view, elevation in VIEWS.items():
                scene = tables.table_photo(table, camera=Camera((1280, 720), 46, elevation))
                Image.fromarray(lighting.relight(scene.picture, Dice(3), 0.2)).save(frame)
                runs = [(timed(old, frame), timed(new, frame)) for _ in range(options.repeats)]
                then, now = np.min(runs, axis=0)
                print(
                    f"{view}: {1000 * now[0]:.0f} ms against {1000 * then[0]:.0f} "
                    f"({then[0] / now[0]:.2f}x as fast; {then[1] / now[1]:.2f}x by processor), "
                    f"{now[2]:.0f} and {then[2]:.0f} of {len(scene.labels)} tiles"
                )
            peaks = [memory_in_megabytes(str(process.pid), "VmHWM") for process in (new, old)]
            print("peak memory: {:.0f} MB against {:.0f}".format(*peaks))


if __name__ == "__main__":
    main()
