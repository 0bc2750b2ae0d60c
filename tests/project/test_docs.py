import doctest
import re
import shlex

import pytest

import rummyscan
from rummyscan.solver.game.rules import PRESETS, SETTINGS
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_readmes_commands_print_what_it_shows(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"^\$ rummyscan (.*)\n((?:[^$`].*\n)+)", read("README.md"), re.MULTILINE)
    assert len(examples) == 3
    for command, shown in examples:
        printed = cli(*shlex.split(command)).out
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_table_of_games_is_true():
    for name in SETTINGS:
        values = " | ".join(str(getattr(rules, name)).lower() for rules in PRESETS.values())
        assert f"| `{name}` | {values} |" in read("docs/rules.md")


def test_the_example_of_house_rules_loads(tmp_path):
    (tmp_path / "ours.toml").write_text(
        re.search("```toml(.*?)```", read("docs/rules.md"), re.S)[1]
    )
    assert rummyscan.load_rules(tmp_path / "ours.toml").house_rules == {
        "opening_points": 40,
        "timer": 0,
    }


def test_every_public_name_is_documented():
    assert all(f"`{name}" in read("docs/reference.md") for name in rummyscan.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", read(page)):
        assert (page.parent / target).exists(), target


def test_the_oldest_browsers_are_those_that_ci_checks():
    names = {"safari": "Safari", "ios_saf": "iOS"}
    checked = re.findall(r"^(\w+) ([\d.]+)$", read(".ci/browserslist"), re.MULTILINE)
    assert checked
    for browser, version in checked:
        assert f"{names.get(browser, browser.title())} {version}" in read("docs/install.md")
