"""Inside solver/ and vision/, each part imports only from those before it."""

import ast
import subprocess
import sys

import pytest

from tests.conftest import ROOT

SHARED = [
    "arrays",
    "outputs",
    "networks",
    "profile",
    "plane",
    "seen",
    "tiers",
    "counting",
    "result",
]
ORDERS = {
    "solver": ["text", "game", "search", "referee", "play", "advice"],
    "vision": [*SHARED, "input", "find", "read", "layout", "advice", "scanner", "drawing", "live"],
}


def parts_imported(source, folder):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                names = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if names[:2] == ["rummyscan", folder]:
                    yield names[2]


@pytest.mark.parametrize(("folder", "order"), ORDERS.items())
def test_each_part_imports_only_from_those_before_it(folder, order):
    for path in (ROOT / folder).rglob("[!_]*.py"):
        part = path.relative_to(ROOT / folder).with_suffix("").parts[0]
        allowed = set(order[: order.index(part) + 1])
        assert set(parts_imported(path.read_text(encoding="utf-8"), folder)) <= allowed, path


@pytest.mark.parametrize(
    "planted", ["from rummyscan.solver import advice", "import rummyscan.solver.advice.gin"]
)
def test_a_planted_import_is_seen(planted):
    assert list(parts_imported(planted, "solver")) == ["advice"]


def test_the_scanner_does_not_load_or_tools():
    program = "import sys, rummyscan.vision.scanner; sys.exit('ortools' in sys.modules)"
    assert subprocess.call([sys.executable, "-P", "-c", program]) == 0
