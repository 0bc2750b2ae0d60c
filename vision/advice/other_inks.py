"""Notice a box whose inks are not those of the rules, and offer the setting."""

from rummyscan.solver.game.rules import Rules, as_colours
from rummyscan.solver.game.tiles import Ink
from rummyscan.solver.text.words import Named, say
from rummyscan.vision.outputs import INKS
from rummyscan.vision.read.reader import TileReading
from rummyscan.vision.result import SURE, Tip

_SURELY_THERE = 2.0  # log-odds


def inks_seen(chains: list[list[TileReading]], rules: Rules) -> str | None:
    """The box's inks, if one that the rules lack is plainly there."""
    sure = [r for chain in chains for r in chain if r.presence > _SURELY_THERE and not r.is_joker]
    return box_with({Ink(INKS[r.inks.argmax()]) for r in sure if r.inks.max() > SURE}, rules)


def box_with(plain: set[Ink], rules: Rules) -> str | None:
    """The likeliest inks of a box that has these ones, unless the rules have them all."""
    if plain <= set(rules.inks):
        return None
    # Green most often takes black's place, and black green's.
    likely = [ink for ink in "rybkg" if ink in rules.colours and ink not in plain]
    return as_colours([*plain, *likely][: max(4, len(plain))])


def offer(colours: str, rules: Rules) -> Tip:
    text = say(
        "These tiles have {inks} ink, which the {rules} rules do not. "
        "Choose your box's game, or set the colours to {colours}.",
        inks=[Ink(letter) for letter in colours if letter not in rules.colours],
        rules=rules.title,
        colours=Named(colours, say("{inks}", inks=[Ink(letter) for letter in colours])),
    )
    if len(colours) > 4:
        text = say("This photo seems to hold five inks. Check the colours, or calibrate this box.")
    return Tip("other-inks", text)
