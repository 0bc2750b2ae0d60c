import os
import subprocess
import sys
import sysconfig

import pytest

import run
from rummyscan import commands


@pytest.mark.parametrize(
    ("python", "said"),
    [
        (run.Python(15, "win-amd64"), "3.11 to 3.14, not 3.15. Get Python 3.13"),
        (run.Python(9, "macosx-arm64", 15), "3.11 to 3.14, not 3.9"),
        (run.Python(14, "macosx-arm64", 13), "3.11 to 3.13, not 3.14"),
        (run.Python(14, "macosx-x86_64", 15), "3.11 to 3.13, not 3.14"),
        (run.Python(13, "macosx-x86_64", 12), "Get Python 3.12"),
        (run.Python(12, "macosx-x86_64", 10), "not made for macOS 10"),
        (run.Python(13, "win-arm64"), "Windows installer (64-bit)"),
        (run.Python(13, "linux-armv7l"), "not made for linux-armv7l"),
        (run.Python(13, "linux-x86_64", usual=False), "unusual build"),
        (run.Python(11, "linux-x86_64", has_pip=False), "python3-venv"),
    ],
)
def test_a_python_without_wheels_is_told_which_to_get(python, said):
    assert said in run.obstacle(python)


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """What setting up would run, in a folder where the environment's Python does not work."""
    taken = []
    monkeypatch.setattr(run, "HOME", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(run, "step", lambda *command: taken.append(" ".join(command)))
    monkeypatch.setattr(run.subprocess, "call", lambda *_, **__: 0)
    return taken


def test_an_unfit_environment_is_made_anew_with_a_python_that_fits(steps, monkeypatch):
    unfit = [sys.executable, "-c", "raise SystemExit(1)"]
    monkeypatch.setattr(run, "pythons", lambda: [["no-such-python"], unfit, [sys.executable]])
    run.set_up(testing=False)
    assert steps[0] == f"{sys.executable} -m venv --clear {run.HOME}"
    assert "pip install" in steps[1] and "--only-binary" in steps[1]

    monkeypatch.setattr(run, "PYTHON", sys.executable)
    run.set_up(testing=False)
    assert len(steps) == 2


def test_with_no_python_that_fits_nothing_is_touched(steps, monkeypatch):
    monkeypatch.setattr(run, "pythons", lambda: [])
    monkeypatch.setattr(run, "this", lambda: run.Python(15, "win-amd64"))
    with pytest.raises(SystemExit, match=r"Get Python 3\.13"):
        run.set_up(testing=False)
    assert not steps


@pytest.mark.skipif(os.name != "posix", reason="only macOS hides .pth files")
def test_it_starts_though_python_reads_no_pth_file(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(run, "set_up", lambda testing: None)
    monkeypatch.setattr(run.os, "execv", lambda _, command: started.extend(command) or sys.exit())
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))
    with pytest.raises(SystemExit):
        run.main(["suggest", "--rack", "r1-3"])
    without_pth = [sys.executable, "-S"]
    assert b"r1 r2 r3" in subprocess.check_output([*without_pth, *started[1:]], cwd=tmp_path)
    samples = "import importlib.resources as r; print(*r.files('rummyscan.samples').iterdir())"
    assert b"kids-rack.jpg" in subprocess.check_output([*without_pth, "-P", "-c", samples])


@pytest.mark.parametrize(
    ("error", "is_the_cause"),
    [
        (ImportError("DLL load failed while importing _pywraplp"), True),
        (FileNotFoundError("Could not find module 'ortools.dll' (or a dependency)"), True),
        (OSError("[WinError 1114] Une routine d'initialisation a échoué"), True),
        (ImportError("No module named 'ortools'"), False),
    ],
)
def test_a_dll_that_fails_to_load_names_the_redistributable(cli, monkeypatch, error, is_the_cause):
    def fail(*_):
        raise error

    monkeypatch.setattr(commands, "suggest", fail)
    ran = cli("suggest", "--rack", "r1-3")
    assert ran.status == 4
    assert ("Visual C++ Redistributable" in ran.err) == is_the_cause
