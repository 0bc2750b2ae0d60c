"""What is known about one box of tiles and one camera."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rummyscan.solver.game.rules import PRESETS, Rules
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.text.words import LANGUAGES, Text, say, speaking, spoken

SIGNATURE_LENGTHS = (6, 7)  # profiles of formats 1 and 2 lack the last number
TINT = slice(0, 3)  # the part of a signature that changes least from one camera to another
THUMBNAIL_SIDE = 14

# Left, top, right and bottom, as fractions of the picture.
Region = tuple[float, float, float, float]

# What a learnt ink may be called. Each of these is said in its reader's language.
COLOUR_WORDS = {
    word.template: word
    for word in [
        say("red"),
        say("orange"),
        say("yellow"),
        say("green"),
        say("teal"),
        say("blue"),
        say("purple"),
        say("pink"),
        say("brown"),
        say("grey"),
        say("black"),
    ]
}


@dataclass(frozen=True)
class Look:
    """What is measured of one tile, to learn its box from."""

    signature: tuple[float, ...]  # see `inks.signatures`
    shade: tuple[float, ...]  # its ink's RGB, as shares of its face's
    thumbnail: bytes  # see `likeness.thumbnails`
    ink: Ink  # the likeliest, by the networks alone
    ink_chance: float


@dataclass(frozen=True)
class LearntInk:
    """One ink of a known box."""

    name: str
    colour: str  # to show, as #rrggbb
    signature: tuple[float, ...]  # see `inks.signatures`


@dataclass(frozen=True)
class Profile:
    """A box's inks, jokers and numerals, and a fixed camera's regions."""

    inks: Mapping[Ink, LearntInk] = field(default_factory=dict)
    usual_inks: bool = True  # whether the shipped networks already name these inks rightly
    jokers: tuple[bytes, ...] = ()  # see `likeness.thumbnails`
    joker_likeness: float = 0.9  # the correlation that makes a joker, if no numeral can tell
    frame: tuple[int, int] | None = None  # the regions hold only for pictures of this size
    table_region: Region | None = None
    rack_region: Region | None = None
    games: tuple[str, ...] = ()  # those that are played with this box; format 1 did not say
    numerals: Mapping[int, bytes] = field(default_factory=dict)  # thumbnails, by number
    box: int | None = None  # its number among a household's boxes; a file has none
    names_inks: bool = True  # False for a box whose inks have given the networks no trouble

    @property
    def has_every_ink(self) -> bool:
        return len(self.inks) == 4

    def names_in(self, language: str) -> dict[Ink, str]:
        """What to call each ink. Names that would not tell the inks apart give way to the usual."""
        with speaking(language):
            usual = {letter: spoken(letter) for letter in self.inks}
        names = {at: colour_name(ink.name, language) or usual[at] for at, ink in self.inks.items()}
        return names if len(set(map(str.casefold, names.values()))) == len(names) else usual

    @property
    def _games(self) -> tuple[str, ...]:
        """The games that are played with this box.

        A box with black ink is not the children's. Of any other, format 1 tells nothing.
        """
        black = Ink.BLACK in self.inks
        return self.games or tuple(
            n for n, r in PRESETS.items() if not black or Ink.BLACK in r.inks
        )

    def has_inks_of(self, rules: Rules) -> bool:
        return not self.inks or set(self.inks) == set(rules.inks)

    def suits(self, rules: Rules) -> bool:
        """Whether that game is played with this box. Inks chosen for it may say otherwise."""
        if "colours" in rules.house_rules:
            return self.has_inks_of(rules) and (not self.games or rules.name in self.games)
        return rules.name in self._games

    def made_for(self, rules: Rules) -> "Profile":
        """This profile, marked as for that game and the others that come in the same box."""
        usual = PRESETS[rules.name]
        return replace(self, games=tuple(n for n, r in PRESETS.items() if r.inks == usual.inks))

    def fit(self, rules: Rules) -> Rules:
        """The rules, with this box's inks."""
        return rules if self.has_inks_of(rules) else rules.changed({"colours": "".join(self.inks)})

    def if_asked_for(self, rules: Rules) -> "Profile | None":
        """This profile, or None if it would bring the wrong inks. For one given by name."""
        return self if self.suits(rules) or self.has_inks_of(rules) else None

    def why_off(self, rules: Rules) -> Text:
        return say(
            "The calibration is off: it is of another box than the one for {game}.",
            game=rules.title,
        )

    def for_frames(self, size: tuple[int, int]) -> "Profile":
        """This profile, for frames of this size if they have its shape.

        A live camera sends the same view at several sizes, and the regions hold for each.
        """
        width, height = self.frame or (0, 1)
        same = math.isclose(width * size[1], height * size[0], rel_tol=0.005)
        return replace(self, frame=size) if same else self


@lru_cache
def colour_name(name: str, language: str) -> str:
    """A colour's name, from any of our languages into that one. Any other name stays as it is."""
    for learnt_in in LANGUAGES:
        with speaking(learnt_in):
            words = {str(word): word for word in COLOUR_WORDS.values()}
        if word := words.get(name.strip().casefold()):
            with speaking(language):
                return str(word)
    return name.strip()


def contains(region: Region, x: float, y: float) -> bool:
    return region[0] <= x <= region[2] and region[1] <= y <= region[3]
