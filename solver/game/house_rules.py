"""Rule sets by name, and house rules in TOML files."""

import os
import re
from dataclasses import asdict
from os import PathLike
from pathlib import Path

import tomli_w

from rummyscan.solver.game.rules import (
    PRESETS,
    SETTINGS,
    Rules,
    preset,
    refuse_unknown,
    with_variations,
)
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.files import read_toml, write_whole
from rummyscan.solver.text.words import say

FORMAT_VERSION = 1


def load_rules(source: Rules | str | PathLike[str]) -> Rules:
    """A rule set, from its name or from a file of house rules."""
    if isinstance(source, Rules):
        return source
    is_a_name = isinstance(source, str) and not set(source) & set("./\\")
    if is_a_name and (source in PRESETS or not os.path.isfile(source)):
        return preset(str(source))
    path = Path(source)
    content = read_toml(path, FORMAT_VERSION)
    try:
        refuse_unknown(content, ["base", "variations", *SETTINGS])
        base, variations = (
            preset(str(content.pop("base", "classic"))),
            content.pop("variations", []),
        )
        chosen = variations if isinstance(variations, list) else [variations]
        settings = {name: _unquoted(value) for name, value in content.items()}
        return with_variations(base, chosen).changed(settings)
    except InputError as error:
        raise InputError(say("In {path}: {problem}", path=path, problem=error.text)) from None


def _unquoted(value: object) -> object:
    """A setting's value, as a number or a boolean if it is one in quotes.

    People put quotes round numbers, and round true and false, as they do round words.
    """
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if re.fullmatch("[0-9]{1,9}", word):
        return int(word)
    return {"true": True, "false": False}.get(word, value)


def save_rules(rules: Rules, path: Path) -> None:
    settings = asdict(rules)
    content = {"version": FORMAT_VERSION, "base": settings.pop("name"), **settings}
    write_whole(path, tomli_w.dumps(content).encode(), may_replace=load_rules)
