"""Run rummyscan from this folder, making its environment on first use.

`python3 run.py` opens the page, `python3 run.py test` runs the tests,
and any other arguments go to `rummyscan`.

This file must start on any Python 3.6 or later, to find a better one or to say which to get.
"""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = 11
# For each system: from which of its releases OR-Tools and ONNX Runtime have wheels, and up to
# which Python 3.x. CI resolves every line.
NEWEST = {
    "win-amd64": {0: 14},
    "linux-x86_64": {0: 14},
    "linux-aarch64": {0: 14},
    "macosx-arm64": {12: 12, 13: 13, 14: 14},
    "macosx-x86_64": {12: 12, 13: 13},
}
# One worker more than there are cores, since the browser's tests spend much of their time waiting.
_IN_PARALLEL = ["--numprocesses", str(min(4, (os.cpu_count() or 1) + 1)), "--dist=worksteal"]
_ASK_ANOTHER = (
    "import runpy, sys; run = runpy.run_path(sys.argv[1]); "
    "print(sys.version_info[:2]); sys.exit(run['obstacle'](run['this']()))"
)


class Python(NamedTuple):
    minor: int
    system: str
    release: int = 0  # of macOS
    usual: bool = True  # CPython, and not its free-threaded build
    has_pip: bool = True


def this() -> Python:
    system, release = sysconfig.get_platform(), 0
    if sys.platform == "darwin":
        # An older Python is told 10.16 for every release from 11 on, so ask the system itself.
        system = "macosx-" + platform.machine()
        release = int(subprocess.check_output(["/usr/bin/sw_vers", "-productVersion"])[:2])
    elif sys.platform == "linux" and (sys.maxsize < 2**32 or platform.libc_ver()[0] != "glibc"):
        system += " (32-bit, or without glibc)"
    usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    has_pip = sys.prefix != sys.base_prefix or bool(importlib.util.find_spec("ensurepip"))
    return Python(sys.version_info[1], system, release, usual, has_pip)


def obstacle(python: Python) -> Optional[str]:
    """Why rummyscan cannot be installed with this Python, and what to do about it."""
    if python.system in ("win32", "win-arm64"):
        return (
            "OR-Tools, which rummyscan needs, is not made for 32-bit or ARM64 Python on Windows. "
            'Get the "Windows installer (64-bit)" of Python 3.13 from python.org; '
            "Windows 11 on ARM runs it too."
        )
    releases = NEWEST.get(python.system, {})
    newest = max((minor for since, minor in releases.items() if since <= python.release), default=0)
    if not newest:
        where = f"macOS {python.release}" if releases else python.system
        return (
            f"The libraries that rummyscan needs are not made for {where}. "
            "Use a laptop with 64-bit Windows or Linux, or macOS 12 or later."
        )
    if not (OLDEST <= python.minor <= newest and python.usual):
        found = f"3.{python.minor}" + ("" if python.usual else ", in an unusual build")
        return (
            f"On this machine rummyscan needs Python 3.{OLDEST} to 3.{newest}, not {found}. "
            f"Get Python 3.{min(newest, 13)} from python.org or your package manager, "
            "and run this again."
        )
    if not python.has_pip:
        return "This Python cannot make environments. Run: sudo apt install python3-venv"
    return None


def version_if_fit(python: List[str]) -> Optional[bytes]:
    try:
        ask = [*python, "-c", _ASK_ANOTHER, str(ROOT / "run.py")]
        return subprocess.check_output(
            ask, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=60
        )
    except (OSError, subprocess.SubprocessError):
        return None


def pythons() -> Iterator[List[str]]:
    """This one, then those that the usual installers leave, on the PATH or not."""
    yield [sys.executable]
    newest = max(max(releases.values()) for releases in NEWEST.values())
    for version in (f"3.{minor}" for minor in range(newest, OLDEST - 1, -1)):
        if os.name == "nt":
            yield ["py", f"-{version}"]
        folders = [
            *os.get_exec_path(),
            "/opt/homebrew/bin",
            "/usr/local/bin",
            f"/Library/Frameworks/Python.framework/Versions/{version}/bin",
            *map(str, Path.home().glob(f".pyenv/versions/{version}.*/bin")),
        ]
        for folder in folders:
            found = shutil.which(f"python{version}", path=folder)
            if found:
                yield [found]
    yield from (["python3"], ["python"])


def step(*command: str) -> None:
    if subprocess.call(command, cwd=str(ROOT), stdout=sys.stderr):
        sys.exit("Setting up failed, for the reason above; mend that and run this again.")


def set_up(testing: bool) -> None:
    version = version_if_fit([str(PYTHON)])
    if not version:
        fit = next(filter(version_if_fit, pythons()), None)
        if not fit:
            sys.exit(obstacle(this()) or "Python could not be started again; reinstall it.")
        step(*fit, "-m", "venv", "--clear", str(HOME))
        version = version_if_fit(fit) or b""
    wanted = os.fsencode(str(ROOT)) + version + (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / ("installed-for-tests" if testing else "installed")
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up rummyscan. This takes a minute, once.", file=sys.stderr, flush=True)
    if subprocess.call([str(PYTHON), "-c", "import pip"], stderr=subprocess.DEVNULL):
        step(str(PYTHON), "-m", "ensurepip")  # uv, or an interrupted set-up, leaves none
    # Only wheels: on an older system, a library's newest release would have to be compiled.
    package = ".[test]" if testing else "."
    step(str(PYTHON), "-m", "pip", "install", "-q", "--only-binary=:all:", "-e", package)
    for done in {stamp, HOME / "installed"}:
        done.write_bytes(wanted)


def main(arguments: List[str]) -> int:
    testing = arguments[:1] == ["test"]
    set_up(testing)
    # The install's own way to this folder is a .pth file, which macOS can hide from Python.
    paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    # -P keeps the current folder off the path, where it could hide the package.
    command = ["pytest", *(arguments[1:] or _IN_PARALLEL)] if testing else ["rummyscan", *arguments]
    command = [str(PYTHON), "-P", "-m", *command]
    if testing:
        os.chdir(ROOT)
    if os.name == "posix":
        os.execv(command[0], command)  # so that stopping this process stops the server
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
