"""Profiles as TOML. docs/calibration.md describes the format."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w

from rummyscan.solver.game.rules import PRESETS, refuse_unknown
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.files import read_toml, write_whole
from rummyscan.solver.text.words import say
from rummyscan.vision.profile import (
    SIGNATURE_LENGTHS,
    THUMBNAIL_SIDE,
    LearntInk,
    Profile,
    colour_name,
)

FORMAT_VERSION = 3
_THUMBNAIL = f"[0-9a-f]{{{2 * THUMBNAIL_SIDE**2}}}"
_REGIONS = {"frame": 2, "table_region": 4, "rack_region": 4}


def to_dict(profile: Profile) -> dict[str, Any]:
    numerals = {str(number): pattern.hex() for number, pattern in profile.numerals.items()}
    return {
        **({"games": list(profile.games)} if profile.games else {}),
        "usual_inks": profile.usual_inks,
        "jokers": [pattern.hex() for pattern in profile.jokers],
        "joker_likeness": profile.joker_likeness,
        **{key: list(value) for key in _REGIONS if (value := getattr(profile, key))},
        "inks": {
            str(letter): {"name": ink.name, "colour": ink.colour, "signature": list(ink.signature)}
            for letter, ink in profile.inks.items()
        },
        **({"numerals": numerals} if numerals else {}),
    }


def from_dict(content: dict[str, Any]) -> Profile:
    keys = ["games", "usual_inks", "jokers", "joker_likeness", *_REGIONS, "inks", "numerals"]
    refuse_unknown(content, keys)
    inks, jokers = content.get("inks"), content.get("jokers", [])
    if not isinstance(inks, dict) or len(inks) != 4:
        raise _wrong("inks")
    refuse_unknown(inks, map(str, Ink))
    if not isinstance(jokers, list) or not all(_matches(_THUMBNAIL, joker) for joker in jokers):
        raise _wrong("jokers")
    if not isinstance(usual := content.get("usual_inks", True), bool):
        raise _wrong("usual_inks")
    games = content.get("games", [])
    if not isinstance(games, list) or not all(isinstance(game, str) for game in games):
        raise _wrong("games")
    refuse_unknown(games, PRESETS)
    return Profile(
        {letter: _ink(letter, inks[letter]) for letter in Ink if letter in inks},
        usual,
        tuple(map(bytes.fromhex, jokers)),
        _numbers("joker_likeness", [content.get("joker_likeness", 0.9)], 1)[0],
        games=tuple(games),
        numerals=_numerals(content.get("numerals", {})),
        **{k: _numbers(k, content[k], length) for k, length in _REGIONS.items() if k in content},
    )


def _wrong(key: str) -> InputError:
    return InputError(say("The profile's {key} is missing or wrong; calibrate again.", key=key))


def _matches(pattern: str, value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value))


def _numbers(key: str, values: object, *lengths: int) -> Any:
    if not isinstance(values, list) or len(values) not in lengths:
        raise _wrong(key)
    if not all(type(v) in (int, float) and abs(v) < 1e6 for v in values):  # refuses NaN too
        raise _wrong(key)
    return tuple(values)


def _numerals(stored: object) -> dict[int, bytes]:
    if not isinstance(stored, dict):
        raise _wrong("numerals")
    for number, pattern in stored.items():
        if not (_matches("[1-9]|1[0-3]", number) and _matches(_THUMBNAIL, pattern)):
            raise _wrong(f"numerals.{number}")
    return {int(number): bytes.fromhex(pattern) for number, pattern in stored.items()}


def _ink(letter: str, ink: object) -> LearntInk:
    if not isinstance(ink, dict):
        raise _wrong(f"inks.{letter}")
    refuse_unknown(ink, ["name", "colour", "signature"])
    for key, pattern in {"name": r".{1,30}", "colour": "#[0-9a-fA-F]{6}"}.items():
        if not _matches(pattern, ink.get(key)) or not ink[key].isprintable():
            raise _wrong(f"inks.{letter}.{key}")
    signature = _numbers(f"inks.{letter}.signature", ink.get("signature"), *SIGNATURE_LENGTHS)
    return LearntInk(ink["name"], ink["colour"], signature)


def check_names(profile: Profile, language: str) -> None:
    """Refuse blank or repeated ink names, as sentences tell the inks apart by name alone."""
    names = [ink.name.strip() for ink in profile.inks.values()]
    if not all(names):
        raise InputError(say("Give each ink a name."))
    said = [colour_name(name, language).casefold() for name in names]
    for name, word in zip(names, said, strict=True):
        if said.count(word) > 1:
            raise InputError(say("Two inks are called {name}; rename one.", name=quoted(name)))


def as_toml(profile: Profile) -> bytes:
    """The file, in the oldest format that holds it all."""
    is_longer = any(len(ink.signature) > SIGNATURE_LENGTHS[0] for ink in profile.inks.values())
    version = 3 if profile.numerals or is_longer else 2 if profile.games else 1
    return tomli_w.dumps({"version": version, **to_dict(profile)}).encode()


def load_profile(source: str | PathLike[str]) -> Profile:
    content = read_toml(Path(source), FORMAT_VERSION)
    try:
        return from_dict(content)
    except InputError as error:
        raise InputError(say("In {path}: {problem}", path=source, problem=error.text)) from None


def save_profile(profile: Profile, path: Path) -> None:
    write_whole(path, as_toml(profile), may_replace=load_profile)
