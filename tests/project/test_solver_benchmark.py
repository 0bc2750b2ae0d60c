import json
import sys

import pytest

from benchmarks import solver

# Like the real one, it takes any back end's name without complaint.
PEER = """
import enum
class MILPSolver(enum.StrEnum):
    SCIPY = "SCIPY"
    GLPK_MI = "GLPK_MI"
    @classmethod
    def supported(cls):
        return {cls.SCIPY}
"""


def test_the_benchmark_stops_when_the_peer_lacks_a_back_end(tmp_path, monkeypatch, capfd):
    case = {"rules": "rummikub", "opening": False, "table": "r1-3", "rack": "r4"}
    (tmp_path / "positions.json").write_text(json.dumps([case]))
    (tmp_path / "rummikub_solver.py").write_text(PEER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    start = solver.subprocess.Popen
    monkeypatch.setattr(
        solver.subprocess,
        "Popen",
        lambda command, **options: start([word for word in command if word != "-I"], **options),
    )
    with pytest.raises(SystemExit, match="No answer from the peer, GLPK_MI"):
        solver.beside_peer(tmp_path, sys.executable, ["GLPK_MI"])
    assert "GLPK_MI is not installed" in capfd.readouterr().err
