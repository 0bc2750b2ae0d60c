import ast

import pytest

from tests.conftest import ROOT

MAY_IMPORT = {
    "solver": set(),
    "vision": {"solver"},
    "calibration": {"vision", "solver"},
    "webui": {"calibration", "vision", "solver"},
    "rummyscan": {"webui", "calibration", "vision", "solver"},
    "training": {"vision", "solver"},
}
ONLY_IN = {"torch": {"training"}, "flask": {"webui"}, "cv2": {"vision", "training"}}


def broken_arrows(folder, source):
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}.{alias.name}" for alias in node.names]
    for top, inner, *_ in (f"{module}.".split(".") for module in modules):
        part = inner if top == "rummyscan" and inner in MAY_IMPORT else top
        ours = part in (*MAY_IMPORT, "benchmarks", "tests")
        if (ours and part not in {folder, *MAY_IMPORT[folder]}) or folder not in ONLY_IN.get(
            top, {folder}
        ):
            yield part


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_follow_the_arrows(folder):
    for path in (ROOT / folder).rglob("*.py"):
        assert not list(broken_arrows(folder, path.read_text(encoding="utf-8"))), path


@pytest.mark.parametrize(
    "planted",
    [
        "from rummyscan.vision.result import Scan",
        "from rummyscan import webui",
        "import cv2",
        "import rummyscan",
    ],
)
def test_a_planted_import_is_caught(planted):
    assert list(broken_arrows("solver", f"def late():\n    {planted}"))
