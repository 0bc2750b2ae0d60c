"""One server for a data folder: a second would write over the first one's settings."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say

_NOTE = "server.url"


class AlreadyRunningError(InputError):
    """Another server has claimed this data folder."""

    def __init__(self, folder: Path) -> None:
        self.url = None
        with suppress(OSError, ValueError):
            self.url = (folder / _NOTE).read_text(encoding="utf-8")
        super().__init__(
            say(
                "rummyscan is already running at {url} with the games in {folder}; "
                "use that one, or start with --data-dir and another folder.",
                url=self.url or "http://127.0.0.1",
                folder=folder,
            )
        )


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when the process ends, however it ends."""
    with ExitStack() as held:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / "server.lock", timeout=0.5))
        except Timeout:
            raise AlreadyRunningError(folder) from None
        except OSError:
            pass  # nothing can be saved there either, which the page says
        yield


def note_url(folder: Path, url: str) -> None:
    with suppress(OSError):
        (folder / _NOTE).write_text(url, encoding="utf-8")
