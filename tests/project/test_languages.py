import re

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po

from rummyscan.solver.text.words import Text, sentences, speaking
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def said():
    """Each sentence in the source, with the files that say it."""
    with (ROOT / "babel.cfg").open() as config:
        methods, options = parse_mapping_cfg(config)
    found = {}
    keywords = {"say": None, "say_count": (1, 2)}
    for file, _, message, *_ in extract_from_dir(ROOT, methods, options, keywords):
        found.setdefault(message, set()).add(file)
    return found


def blanks(text):
    return set(re.findall(r"{(\w+)", text))


@pytest.mark.parametrize("language", ["fr", "it"])
def test_every_sentence_is_translated_with_the_same_blanks(said, language):
    with (ROOT / "solver" / "text" / "locale" / f"{language}.po").open("rb") as file:
        catalogue = {message.id: message for message in read_po(file) if message.id}
    assert set(catalogue) == set(said)
    for english, message in catalogue.items():
        pairs = (
            zip(english, message.string, strict=True)
            if message.pluralizable
            else [(english, message.string)]
        )
        for original, translated in pairs:
            assert translated and not message.fuzzy and blanks(translated) == blanks(original), (
                english
            )
        if any(file.endswith(".js") for file in said[english]):
            assert english in sentences(language)


def test_the_childrens_french_has_no_tuile_and_keeps_the_blanks(said):
    with (ROOT / "solver" / "text" / "locale" / "fr-children.po").open("rb") as file:
        assert {message.id for message in read_po(file) if message.id} <= set(said)
    for english, files in said.items():
        one, many = (english, None) if isinstance(english, str) else english
        values = dict.fromkeys(blanks(one), "x") | {"count": 2}
        with speaking("fr", children=True):
            french = str(Text(one, values, many))
        assert "tuile" not in french.lower() or files == {"rummyscan/arguments.py"}, english


def test_italian_shortens_the_article_before_a_vowel(cli):
    said = cli("suggest", "--table", "r5-7", "--rack", "r4 r8", "--language", "it").out
    assert "il 4 rosso e l'8 rosso" in said


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fr", "Il lui faut un 6 rouge."),
        ("it", "Le serve un 6 rosso."),
        ("de", "It needs a red 6."),
    ],
)
def test_the_terminal_follows_the_systems_language(cli, monkeypatch, language, expected):
    monkeypatch.setenv("LANGUAGE", language)
    assert expected in cli("check", "--table", "r4 r5 r7").out
    assert "Pose 3 tuiles" in cli("suggest", "--rack", "r1-3", "--language", "fr").out
