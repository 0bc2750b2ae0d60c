"""Name the inks of a photo's tiles, judging them together."""

import math

import numpy as np

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Ink
from rummyscan.vision import outputs as out
from rummyscan.vision.arrays import Array
from rummyscan.vision.networks import Weights, log_softmax

_FOREIGN_INK = 1.5  # log-odds against an ink that the rules in force do not have
_TRUST_ONE = 0.6  # scales the logits of a lone judge, which is too sure of a strange box
_PLAIN_INK = 0.8
_TEAL = -0.42  # yellowness for each unit of redness, below which a green is bluish
_PURPLE = -0.1  # the yellowness below which a red is purple
_TRUE_BLUE = 0.6  # the most redness for each unit of blueness


def measure_colours(crops: Array) -> tuple[Array, Array]:
    """The RGB colour of each crop's ink, and of the tile's face around it."""
    middles = crops[:, 17:-17, 13:-13].transpose(0, 3, 1, 2)
    pixels = np.ascontiguousarray(middles, np.float32).reshape(len(crops), 3, -1)
    count = pixels.shape[2]
    # Every ink is darker than the face in at least one channel.
    brightest = np.sort(pixels)[..., count * 85 // 100, None] + 4
    order = np.argsort((pixels / brightest).min(axis=1))
    shares = np.zeros((len(crops), count, 2), np.float32)
    for part, ranks in enumerate((order[:, count // 50 : count // 8], order[:, -count // 4 :])):
        np.put_along_axis(shares[..., part], ranks, 1 / ranks.shape[1], axis=1)
    means = pixels @ shares
    return means[..., 0], means[..., 1]


def in_logs(colours: Array) -> Array:
    """Colours as logarithms, in which a change of light is a shift."""
    return np.asarray(np.log(colours + 8.0))


def features(crops: Array, raw: Array) -> Array:
    """What the ink judges are told of each tile."""
    return _features(np.stack(measure_colours(crops), axis=1), raw)


def _features(colours: Array, raw: Array) -> Array:
    ink, face = in_logs(colours).transpose(1, 0, 2)
    level = face.mean(axis=1, keepdims=True)
    alone = np.maximum(log_softmax(raw[:, out.INK]), -8) / 4 + 1
    paper = 4 * (face - level) + (level - 5) / 2
    return np.hstack([alone, 4 * raw[:, out.TINT], 2 * (ink - face) + 1.5, paper])


def _judged(weights: Weights, told: Array, few_colours: bool) -> Array:
    """Log-probabilities of each tile's ink, from the mean of two judges that err differently.

    So where they disagree, the tile is unsure. A picture with few colours is left to the judge
    that has seen such pictures.
    """
    judges, trust = ([out.PALETTE_JUDGE], _TRUST_ONE) if few_colours else (out.INK_JUDGES, 1)
    each = [log_softmax(trust * weights.infer(judge, told[None])[0]) for judge in judges]
    return log_softmax(np.logaddexp.reduce(each))


def signatures(colours: Array, raw: Array) -> Array:
    """Each tile's ink as numbers that change little with the light."""
    ink, face = in_logs(colours).transpose(1, 0, 2)
    ratio = ink - face
    darkness = ratio.mean(axis=1, keepdims=True)
    return np.hstack([raw[:, out.TINT], 0.25 * (ratio - darkness), 0.25 * darkness])


def name_inks(
    weights: Weights,
    colours: Array,
    raw: Array,
    rules: Rules,
    few_colours: bool = False,
) -> Array:
    """Log-probabilities of this game's inks for each tile. Leave jokers out."""
    inks = _judged(weights, _features(colours, raw), few_colours)
    red, blue, black, green = (out.INKS.index(letter) for letter in "rbkg")
    _, redness, yellowness = raw[:, out.TINT].T
    if not ((inks.argmax(axis=1) == blue) & (redness < -_TRUE_BLUE * yellowness)).any():
        # The judges never saw purple, and call it red, though it may be this box's blue.
        purple = (inks.argmax(axis=1) == red) & (yellowness < _PURPLE)
        inks[purple, blue] = inks[purple, red]
        inks = log_softmax(inks)
    seen = set(inks.argmax(axis=1)[inks.max(axis=1) > math.log(_PLAIN_INK)])
    if Ink.GREEN not in rules.inks and blue not in seen:
        # The letters are slots: with no true blue about, a teal or a green fills blue's.
        slotted = (black in seen) | (yellowness < _TEAL * redness)
        inks[slotted, blue] = np.logaddexp(inks[slotted, blue], inks[slotted, green])
        inks[slotted, green] = -20
    foreign = [letter not in rules.colours for letter in out.INKS]
    return log_softmax(inks - _FOREIGN_INK * np.array(foreign))
