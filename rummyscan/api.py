"""The public functions. Each takes tiles in the notation, a scan, or what another returned."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from rummyscan.inputs import GivenTable, GivenTiles, Inputs
from rummyscan.solver.advice import turn as advice
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game import explain, house_rules
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.rules import Rules, with_variations
from rummyscan.solver.game.scoring import Score, score_round
from rummyscan.solver.game.tiles import Tile
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.verdicts import Attempt, Verdict, judge
from rummyscan.solver.search.plays import Play, Position
from rummyscan.solver.text.errors import InputError as InputError
from rummyscan.solver.text.errors import SolverError as SolverError

if TYPE_CHECKING:
    from rummyscan.vision.result import Scan

RulesSource = Rules | str | PathLike[str]


def load_rules(
    rules: RulesSource = "classic",
    *,
    variations: str | int | Iterable[str | int] = (),
    **settings: Any,
) -> Rules:
    """A rule set or a TOML file, with any changes: `load_rules("classic", opening_points=40)`."""
    chosen = [variations] if isinstance(variations, str | int) else variations
    return with_variations(house_rules.load_rules(rules), chosen).changed(settings)


def explain_rules(rules: RulesSource = "classic") -> list[str]:
    """The rules, in plain sentences."""
    return [str(line) for line in explain.explain(house_rules.load_rules(rules))]


def scan(
    photo: str | PathLike[str] | bytes,
    *,
    rules: RulesSource = "classic",
    profile: str | PathLike[str] | None = None,
) -> "Scan":
    """Read the tiles in a photo, given as a path or as the file's bytes."""
    from rummyscan.calibration.profile_file import load_profile
    from rummyscan.vision.input.photos import open_photo
    from rummyscan.vision.result import Tip
    from rummyscan.vision.scanner import scan_photo

    game, box_profile = house_rules.load_rules(rules), load_profile(profile) if profile else None
    used = box_profile and box_profile.if_asked_for(game)
    read = scan_photo(open_photo(photo), used.fit(game) if used else game, [used] if used else [])
    if box_profile and not used:
        read = replace(read, advice=(*read.advice, Tip("profile-off", box_profile.why_off(game))))
    return read if isinstance(photo, bytes) else replace(read, photo=fspath(photo))


def advise(
    table: GivenTable,
    rack: GivenTiles,
    *,
    rules: RulesSource = "classic",
    opening: bool = False,
    drawn: Tile | str | None = None,
    discard: Tile | str | None = None,
    keep_jokers: bool = False,
    to_win: bool = False,
    others: Iterable[int] | None = None,
    pool: int | None = None,
) -> advice.Advice:
    """The best play, with the other choices, hints, and what to do when there is none.

    It lays the most tiles or, with `to_win`, is the likeliest to win the round, and is empty for
    "draw instead". `others` are the opponents' tile counts, the next player's first.
    """
    inputs = Inputs(house_rules.load_rules(rules))
    position = Position(inputs.table(table), inputs.rack(rack), inputs.rules, opening)
    return advice.advise(
        position,
        drawn=parse_tile(str(drawn)) if drawn else None,
        discard=parse_tile(str(discard)) if discard else None,
        keep_jokers=keep_jokers,
        to_win=Rivals(tuple(others or ()), pool).checked(position) if to_win else None,
    )


def best_play(
    table: GivenTable, rack: GivenTiles, *, rules: RulesSource = "classic", opening: bool = False
) -> Play:
    """The play that lays the most tiles. Its `placed` is empty when there is none."""
    return advise(table, rack, rules=rules, opening=opening).play


def check(
    table: GivenTable,
    after: "GivenTable | None" = None,
    rack: "GivenTiles | None" = None,
    *,
    rules: RulesSource = "classic",
    opening: bool = False,
    more: bool = False,
) -> Verdict:
    """Judge a table; with `after`, the turn that led to it from `table`."""
    inputs = Inputs(house_rules.load_rules(rules))
    attempt = Attempt(
        inputs.table(table),
        None if after is None else inputs.table(after, "after"),
        None if rack is None else inputs.rack(rack),
        inputs.rules,
        opening,
    )
    return judge(attempt, inputs.doubts, tell_more=more)


def restore(table: GivenTable, *, rules: RulesSource = "classic") -> mending.Restored:
    """Put a messy table's tiles back into sets, with the fewest moves."""
    inputs = Inputs(house_rules.load_rules(rules))
    return mending.restore(inputs.every_tile(table), inputs.rules)


def score(
    racks: Mapping[str, GivenTiles],
    *,
    rules: RulesSource = "classic",
    melded: int | None = None,
    one_go: bool = False,
    ended: str | None = None,
    laid: int | None = None,
) -> Score:
    """Score a round from each player's leftover rack. Whoever went out has an empty one."""
    inputs = Inputs(house_rules.load_rules(rules))
    return score_round(
        {name: inputs.rack(rack) for name, rack in racks.items()},
        inputs.rules,
        melded=melded,
        one_go=one_go,
        ended=ended,
        laid=laid,
    )
