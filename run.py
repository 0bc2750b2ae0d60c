"""Run rummyscan from this folder, making its environment on first use.

`python3 run.py` opens the page, `python3 run.py test` runs the tests,
and any other arguments go to `rummyscan`.
"""

import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("rummyscan needs Python 3.11 or later; get it from python.org.")

root = Path(__file__).resolve().parent
home = root / ".venv"
python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
testing = sys.argv[1:2] == ["test"]
stamp = home / ("installed-for-tests" if testing else "installed")
wanted = f"{root}\n".encode() + (root / "pyproject.toml").read_bytes()

if not (python.exists() and stamp.exists() and stamp.read_bytes() == wanted):
    print("Setting up rummyscan. This takes a minute, once.", file=sys.stderr)
    install = [str(python), "-m", "pip", "install", "-q", "-e", ".[test]" if testing else "."]
    for step in ([sys.executable, "-m", "venv", str(home)], install):
        if subprocess.call(step, cwd=root, stdout=sys.stderr):
            sys.exit("Setting up failed, for the reason above; mend that and run this again.")
    for done in {stamp, home / "installed"}:
        done.write_bytes(wanted)

# -P keeps the current folder off the path, where it could hide the installed package.
command = ["pytest", *sys.argv[2:]] if testing else ["rummyscan", *sys.argv[1:]]
try:
    sys.exit(subprocess.call([python, "-P", "-m", *command], cwd=root if testing else None))
except KeyboardInterrupt:
    sys.exit(130)
