"""A real server and a real browser, for the benchmarks, the screenshots and the tests."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Without these, Chromium calls home at every start.
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Phones call here. It is loopback, but the server does not take it for the laptop.
PHONES_HOST = "127.0.0.2"


def find_chromium() -> str | None:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class Server:
    """`rummyscan serve` in its own process, reached through loopback."""

    def __init__(self, data: Path, *flags: str, python: str = sys.executable) -> None:
        self._command = [python, "-P", "-m", "rummyscan", "serve", "--no-browser", *flags]
        self._command += ["--data-dir", str(data)]
        self.port = 0
        self.start()

    def start(self) -> None:
        command = [*self._command, "--port", str(self.port)]
        settings = os.environ | {"RUMMYSCAN_ADDRESSES": PHONES_HOST}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings)
        assert self.process.stdout
        greeting = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/(?:\S*secret=(\S+))?", greeting)
        if not found:
            self.kill()
            raise RuntimeError(f"the server did not start: {greeting!r}")
        self.port, self.secret = int(found[1]), found[2]
        self.url = f"http://127.0.0.1:{self.port}"
        self.phones_url = f"http://{PHONES_HOST}:{self.port}"

    def screens(self, address: str) -> Iterator[str]:
        """The HTML of a tab at that address, each time that it is drawn again."""
        connection, version = http.client.HTTPConnection("127.0.0.1", self.port), None
        while True:
            asked: dict[str, object] = {"address": address, "tab": {}, "since": version}
            connection.request("POST", "/page/screen", json.dumps(asked))
            html = json.load(connection.getresponse())["html"]
            version = re.findall(r'data-version="(.*?)"', html)[0]
            yield html

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


def memory_in_megabytes(process: int | str, kind: str = "VmRSS") -> float:
    """A process's memory now, or with VmHWM at its peak. Linux only."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(rf"{kind}:\s*(\d+)", status)[0]) / 1024
