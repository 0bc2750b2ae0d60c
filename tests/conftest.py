import importlib.util
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from rummyscan.cli import main
from rummyscan.solver.game.notation import parse_table, parse_tiles
from training.render import lighting, tables

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_images"
FIXTURES = ROOT / "tests" / "fixtures"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def need(found, what):
    """Skip without it, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(autouse=True, scope="session")
def in_english():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", "en")
        patch.setenv("PYTHONIOENCODING", "utf-8")
        patch.delenv("FORCE_COLOR", raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def templates_compiled_once(tmp_path_factory):
    """Each test makes its own app, and compiling its templates would take most of the time."""
    cache = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})
        yield


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    need((folder / "cases").is_dir(), "the shared cases and photos in ../shared")
    return folder


@pytest.fixture(scope="session")
def shared_tool(shared):
    def load(name):
        spec = importlib.util.spec_from_file_location(name, shared / "tools" / f"{name}.py")
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.fixture
def tesseract_program():
    return need(shutil.which("tesseract"), "Tesseract on the PATH")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        assert self.status == 2, self
        assert len(self.err.splitlines()) == 1, self.err
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def photo_of(tmp_path):
    """Render typed tiles, or save a picture, as a JPEG file."""

    def save(tiles, *, rack=False, box=None):
        if not isinstance(tiles, str):
            picture = tiles
        elif rack:
            picture = tables.rack_photo(parse_tiles(tiles), box).picture
        else:
            picture = tables.table_photo(parse_table(tiles), box).picture
        path = tmp_path / f"photo-{len(list(tmp_path.iterdir()))}.jpg"
        path.write_bytes(lighting.jpeg(picture))
        return path

    return save


def rows_of(table):
    """A table's rows, in no particular order."""
    return sorted(row.strip() for row in str(table).split("|") if row.strip())
