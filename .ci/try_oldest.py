"""Scan, watch and referee a short rendered film, and serve a camera, with the oldest libraries."""

import json
import re
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, build_opener

from benchmarks.running import Server
from training.render import lighting
from training.render.films import Film


def answers(*arguments: object) -> list[Any]:
    command = [sys.executable, "-I", "-m", "rummyscan", *map(str, arguments), "--rules=kids"]
    return list(map(json.loads, subprocess.check_output([*command, "--json"]).splitlines()))


with tempfile.TemporaryDirectory() as folder:
    film = Film(pool=9).lay(6, "r1-4").rest(4)
    video, photo = film.save(Path(folder, "film.avi")), Path(folder, "table.jpg")
    photo.write_bytes(lighting.jpeg(film.picture))

    scan = answers("scan", photo)[0]
    assert sorted(tile["tile"] for tile in scan["tiles"]) == ["r1", "r2", "r3", "r4"], scan
    tables = answers("watch", "--video", video)
    assert tables[-1]["table"] == "r1 r2 r3 r4", tables
    calls = answers("referee", "Ann=6", "Bo=12", "--video", video)
    assert ("play", "Ann") in [(call["event"], call["player"]) for call in calls], calls

    with Server(Path(folder, "data"), "--lan") as server:
        trusting = ssl.create_default_context(cafile=next(Path(folder, "data").glob("*.pem")))
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        fetch = build_opener(
            ProxyHandler({}), HTTPSHandler(context=trusting), HTTPCookieProcessor()
        ).open
        page = fetch(f"{server.url}/phones?camera=1&secret={server.secret}")
        link = re.findall(r"https://[\d.:]+/camera\?key=[\w-]+", page.read().decode())[0]
        sent = fetch(link.replace("/camera", "/page/frames"), photo.read_bytes())
        assert json.load(sent)["width"]
print("The oldest libraries scan, watch, referee and serve a camera.")
