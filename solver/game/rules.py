"""The rule sets, and the settings that a table may change."""

import difflib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from rummyscan.solver.game.tiles import HIGHEST_NUMBER, JOKER, Ink, Tile, with_code
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import Named, Text, say

MOST_PLAYERS = 8


def _setting(default: Any, label: Text, allowed: range | Mapping[str, Text] | None = None) -> Any:
    return field(default=default, metadata={"label": label, "allowed": allowed})


def as_colours(letters: Iterable[str]) -> str:
    """Inks as the `colours` setting spells them, so that equal boxes compare equal."""
    return "".join(sorted(letters, key="rbkgy".index))


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Every setting of a game. The defaults are those of `classic`."""

    name: str = "classic"
    colours: str = _setting("rbky", say("The four inks"))
    highest: int = _setting(13, say("Highest number"), range(3, HIGHEST_NUMBER + 1))
    copies: int = _setting(2, say("Copies of each tile"), range(1, 5))
    jokers: int = _setting(2, say("Jokers"), range(9))
    min_players: int = _setting(2, say("Fewest players"), range(2, MOST_PLAYERS + 1))
    max_players: int = _setting(4, say("Most players"), range(2, MOST_PLAYERS + 1))
    dealt: int = _setting(14, say("Tiles dealt"), range(3, 31))
    starter: str = _setting(
        "lowest",
        say("Who starts"),
        {
            "lowest": say("Everyone draws a tile, and the lowest starts."),
            "highest": say("Everyone draws a tile, and the highest starts. Ties draw again."),
            "dealers-left": say(
                "The player on the dealer's left gets one more tile, and starts by discarding."
            ),
        },
    )
    opening_points: int = _setting(30, say("Points needed to open"), range(201))
    play_on_after_opening: bool = _setting(False, say("Use the table in the turn of an opening"))
    joker_rule: str = _setting(
        "swap",
        say("Joker rule"),
        {
            "free": say("A joker on the table may be moved like any other tile."),
            "swap": say(
                "To free a joker, put the tile it stands for in its place. "
                "Play the joker again in the same turn."
            ),
            "swap-new-set": say(
                "To free a joker, put the tile it stands for in its place. "
                "Play the joker in a new set in the same turn."
            ),
        },
    )
    no_play: str = _setting(
        "draw-and-give-back",
        say("With no play"),
        {
            "draw": say("Draw one tile and keep it."),
            "draw-and-give-back": say(
                "Draw one tile, and shuffle one of yours into the pool. "
                "The new tile waits until your next turn."
            ),
        },
    )
    turn_start: str = _setting(
        "play",
        say("Start of a turn"),
        {
            "play": say("A turn starts without a draw."),
            "draw": say("Every turn starts with a draw. That tile may be played at once."),
            "draw-and-discard": say(
                "Every turn starts with a draw and a discard. That tile may be played at once."
            ),
        },
    )
    timer: int = _setting(60, say("Seconds for a turn (0 for no timer)"), range(3601))
    late_penalty: int = _setting(1, say("Tiles drawn for running out of time"), range(11))
    mistake_penalty: int = _setting(3, say("Tiles drawn for a wrong move"), range(11))
    joker_value: int = _setting(25, say("Points for a joker left on a rack"), range(201))
    scoring: str = _setting(
        "melded",
        say("Scoring"),
        {
            "melded": say(
                "Losers lose the value of their racks. The winner gains all that, and the value "
                "of their own sets. Going out in one go doubles every score."
            ),
            "racks": say("Losers lose the value of their racks, and the winner gains all that."),
            "rounds": say("There are no points: the first player out wins the round."),
            "gin": say("Gin: laying 11 tiles scores 50, 10 tiles 25, and 8 or 9 tiles 20."),
        },
    )

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            _check_setting(name, getattr(self, name), setting.default, setting.metadata["allowed"])
        letters = self.colours.replace("o", "y")
        if len(letters) != 4 or len(set(letters) & set(Ink)) != 4:
            raise InputError(
                say(
                    "{value} is not four inks; give four different letters of r, b, k, y and g, "
                    "such as rbgy.",
                    value=quoted(self.colours),
                )
            )
        object.__setattr__(self, "colours", as_colours(letters))
        if self.min_players > self.max_players:
            raise InputError(
                say(
                    "{fewest} is more than {most}; change one of them.",
                    fewest=_named("min_players"),
                    most=_named("max_players"),
                )
            )

    @property
    def title(self) -> Named:
        """The game's name, for a sentence."""
        return Named(self.name, GAME_NAMES.get(self.name, self.name))

    @cached_property
    def inks(self) -> tuple[Ink, ...]:
        return tuple(map(Ink, self.colours))

    @cached_property
    def box(self) -> Counter[Tile]:
        numbers = range(1, self.highest + 1)
        numbered = {Tile(ink, number): self.copies for ink in self.inks for number in numbers}
        return +Counter({**numbered, JOKER: self.jokers})

    @property
    def is_gin(self) -> bool:
        return self.scoring == "gin"

    @property
    def is_for_children(self) -> bool:
        return self.scoring == "rounds"

    @property
    def house_rules(self) -> dict[str, Any]:
        """The settings that differ from the rule set of this name."""
        usual = asdict(PRESETS.get(self.name, self))
        return {name: value for name, value in asdict(self).items() if value != usual[name]}

    def value(self, tiles: Iterable[Tile]) -> int:
        """What the tiles count when left on a rack."""
        return sum(tile.number or self.joker_value for tile in tiles)

    def changed(self, settings: Mapping[str, Any]) -> "Rules":
        refuse_unknown(settings, SETTINGS)
        plain: dict[str, Any] = {
            k: v.strip().lower() if isinstance(v, str) else v for k, v in settings.items()
        }
        return replace(self, **plain)

    def check_box(self, tiles: Iterable[Tile]) -> None:
        """Refuse tiles that this box lacks, or holds fewer of."""
        for tile, count in Counter(tiles).items():
            if tile not in self.box:
                raise InputError(
                    say(
                        "The {rules} game has no {tile}; correct that tile, "
                        "or choose the rules and colours of your box.",
                        rules=self.title,
                        tile=with_code(tile),
                    )
                )
            if count > self.box[tile]:
                raise InputError(
                    say(
                        "There are {seen} copies of {tile} but the box has {most}; "
                        "correct the one that is wrong or counted twice.",
                        seen=count,
                        tile=with_code(tile),
                        most=self.box[tile],
                    )
                )


SETTINGS = {setting.name: setting for setting in fields(Rules) if setting.metadata}


def _named(setting: str) -> Named:
    return Named(setting, say("“{label}”", label=SETTINGS[setting].metadata["label"]))


def _check_setting(name: str, value: object, default: object, allowed: Any) -> None:
    if type(value) is type(default) and (allowed is None or value in allowed):
        return
    if isinstance(allowed, range):
        wanted = say("a whole number from {low} to {high}", low=allowed[0], high=allowed[-1])
    else:
        examples = allowed or (["true", "false"] if isinstance(default, bool) else ["rbky", "rbgy"])
        wanted = say("one of {choices}", choices=", ".join(examples))
    raise InputError(
        say(
            "{name} cannot be {value}; give {wanted}.",
            name=_named(name),
            value=quoted(value),
            wanted=wanted,
        )
    )


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    """Name a misspelt key, and what was probably meant."""
    known = list(known)
    for key in given:
        if key not in known:
            likely = difflib.get_close_matches(str(key)[:60], known, 1) or known
            raise InputError(
                say(
                    "{key} is not known here; did you mean {likely}?",
                    key=quoted(key),
                    likely=" / ".join(likely),
                )
            )


_DRAW_AND_KEEP = Rules(no_play="draw", starter="highest")
_NO_PENALTIES = replace(_DRAW_AND_KEEP, late_penalty=0, mistake_penalty=0)
_RUMMIKUB = replace(
    _DRAW_AND_KEEP, name="rummikub", joker_rule="free", joker_value=30, scoring="racks"
)
_KIDS = replace(
    _NO_PENALTIES,
    name="kids",
    colours="rbgy",
    highest=10,
    dealt=9,
    opening_points=0,
    joker_rule="swap-new-set",
    timer=0,
    joker_value=0,
    scoring="rounds",
)
PRESETS = {
    rules.name: rules
    for rules in [
        Rules(),
        _RUMMIKUB,
        replace(_RUMMIKUB, name="rummikub-xp", copies=3, jokers=4, max_players=6),
        _KIDS,
        replace(_KIDS, name="kids-mini", copies=1, max_players=3),
        replace(
            _NO_PENALTIES,
            name="gin",
            jokers=0,
            dealt=10,
            starter="dealers-left",
            opening_points=0,
            turn_start="draw-and-discard",
            timer=0,
            scoring="gin",
        ),
    ]
}
GAME_NAMES = {
    "classic": say("Classic Rummy"),
    "rummikub": say("Rummikub"),
    "rummikub-xp": say("Rummikub XP"),
    "kids": say("Rummy for kids"),
    "kids-mini": say("Rummy for kids, starter"),
    "gin": say("Gin"),
}

# The Italian sheet's seven variations, in its order.
VARIATIONS: dict[str, tuple[Text, dict[str, Any]]] = {
    "keep-drawn": (say("With no play, draw and keep the tile"), {"no_play": "draw"}),
    "draw-and-discard": (
        say("Start every turn with a draw and a discard"),
        {"turn_start": "draw-and-discard"},
    ),
    "draw-first": (say("Start every turn with a draw"), {"turn_start": "draw"}),
    "no-minimum": (say("Open with any set"), {"opening_points": 0}),
    "high-minimum": (say("Open with 50 points"), {"opening_points": 50}),
    "no-jokers": (say("Play without jokers"), {"jokers": 0}),
    "no-timer": (say("Play without a timer"), {"timer": 0}),
}


def preset(name: str) -> Rules:
    name = name.strip().lower()
    refuse_unknown([name], PRESETS)
    return PRESETS[name]


def variations_in(rules: Rules) -> list[str]:
    house = rules.house_rules.items()
    return [name for name, (_, settings) in VARIATIONS.items() if settings.items() <= house]


def without_variations(rules: Rules) -> Rules:
    """The rules with every variation undone. Other house rules stay."""
    varied = [setting for name in variations_in(rules) for setting in VARIATIONS[name][1]]
    return rules.changed({setting: getattr(PRESETS[rules.name], setting) for setting in varied})


def with_variations(rules: Rules, variations: Iterable[object]) -> Rules:
    """The rules with these variations, each given by name or by its number on the sheet."""
    numbered = {str(number): name for number, name in enumerate(VARIATIONS, 1)}
    chosen: dict[str, Any] = {}
    for name in (numbered.get(str(given), str(given)) for given in variations):
        refuse_unknown([name], VARIATIONS)
        for setting, value in VARIATIONS[name][1].items():
            if chosen.setdefault(setting, value) != value:
                raise InputError(
                    say("The variation {name} contradicts another; choose one of them.", name=name)
                )
    return rules.changed(chosen)
