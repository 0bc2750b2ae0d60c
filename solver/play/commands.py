"""The commands that change a game state. Tiles are in the notation, and seats count from 0.

One tap on a screen is one `Tap`, sent as JSON with its tag in `do`.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from rummyscan.solver.game.entries import Entry
from rummyscan.solver.game.rules import Rules
from rummyscan.solver.game.tiles import Table
from rummyscan.solver.play.lineup import Lineup
from rummyscan.solver.referee.doubts import Count, UnsureTile
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.journal import Notes
from rummyscan.solver.referee.round import Round

Unsure = Annotated[tuple[UnsureTile, ...], Meta(max_length=500)]
How = Literal["typed", "mended", "photo", "camera"]


class InTurn(Struct, frozen=True, kw_only=True, tag_field="do"):
    """A command for the turn that its sender saw. It is refused once the revision has moved on."""

    revision: int


class InRound(Struct, frozen=True, kw_only=True, tag_field="do"):
    """A command that is no part of a turn, and so names only the round that its sender saw."""

    round_id: int | None


# Playing a turn


class ShowTable(InTurn, frozen=True, tag="table"):
    """This is how the table lies. A `mended` one was corrected tile by tile."""

    table: str
    unsure: Unsure = ()
    how: How = "typed"


class Done(InTurn, frozen=True, tag="done"):
    """Close the turn on the table as it was last seen."""

    own: bool = False  # the sender says that the new tiles are theirs
    nothing_hidden: bool = False  # a tile that the photo lacks has really left the table


class Draw(InTurn, frozen=True, tag="drew"):
    """Close the turn with nothing laid. `seat` is who drew, where the sender knows."""

    seat: int | None = None
    discard: str | None = None  # in gin, from the sender's rack


class LayPlay(InTurn, frozen=True, tag="lay"):
    """The sender, or that seat, made the play that was suggested, which left this table."""

    table: str
    seat: int | None = None
    out: bool = False  # and says that their rack is empty


class Undo(InTurn, frozen=True, tag="undo"):
    """Take back the last turn, correction or repair."""

    tiles_stay: bool = False  # only the call was wrong, and the tiles lie where they were laid


class WorkClock(InTurn, frozen=True, tag="clock"):
    """Start the turn's clock, pause it, or give the whole time back."""

    action: Literal["start", "pause", "restart"]


class PassClock(InTurn, frozen=True, tag="pass-clock"):
    """With scores only, hand the clock on. `passes` is how often its sender had seen that done."""

    passes: int


class SetHandsFree(InTurn, frozen=True, tag="hands-free"):
    """Let the camera close turns, or leave that to taps."""

    on: bool


class EndRound(InTurn, frozen=True, tag="end"):
    """The round is over, with that seat out, or nobody. It may correct an earlier such word."""

    out: int | None = None


class NextRound(InTurn, frozen=True, tag="next-round"):
    """Deal again. Once the game has a winner, that begins a new game."""


# Repairing the list of turns. Turns are numbered from 0, and the open one comes last.


class GiveTiles(InTurn, frozen=True, tag="give"):
    """Some tiles of a turn, or all of them, were laid by this seat."""

    turn: Count
    seat: int
    tiles: str | None = None
    earlier: bool | None = None  # in their turn before that one, or after it; None is the likelier


class AddDraw(InTurn, frozen=True, tag="add-draw"):
    """This seat drew once more than the list says."""

    seat: int


class DropTurn(InTurn, frozen=True, tag="drop"):
    """A draw or a penalty in the list never happened."""

    turn: Count


class SetTurn(InTurn, frozen=True, tag="their-turn"):
    """It is this seat's turn."""

    seat: int
    others_drew: bool | None = None  # None is yes, but leaves counts that were just given


class SetCounts(InTurn, frozen=True, tag="counts"):
    """How many tiles some seats hold. None is unknown."""

    counts: dict[int, Count | None]


class SetOpened(InTurn, frozen=True, tag="opened"):
    """Whether this seat has made its opening."""

    seat: int
    opened: bool


class NotOut(InTurn, frozen=True, tag="not-out"):
    """The answer no, to "Is Bo out?". The answer yes is `EndRound`."""


class TakeUpTable(InTurn, frozen=True, tag="take-up"):
    """Go on from this table, or the one last seen, whatever turns led to it."""

    table: str | None = None
    unsure: Unsure = ()


# Racks, and the tally


class ShowRack(InRound, frozen=True, tag="rack"):
    """The sender's whole rack. None forgets it."""

    rack: str | None
    unsure: Unsure = ()


class NameTile(InRound, frozen=True, tag="tile"):
    """A tile that the sender drew, or gave back."""

    held: int  # how many tiles they saw on the rack, so that a double tap names one tile
    drew: str | None = None
    gave: str | None = None
    took_discard: bool = False


class GivenRack(Struct, frozen=True):
    """A leftover rack as the players give it: its tiles, or only their value."""

    tiles: str | None = None
    total: int | None = None
    agreed: bool = False  # a person has confirmed the number of tiles
    unsure: Unsure = ()  # the tile "?" is one that could not be read at all
    close: bool = False  # other tiles of its photo may be the right ones


class CountRack(InRound, frozen=True, tag="count-rack"):
    """A leftover rack, for the tally."""

    seat: int
    rack: GivenRack


class Declare(InRound, frozen=True, tag="declare"):
    """What the winner laid, for the tally. Whatever is left out stays as it was."""

    melded: int | UnsetType | None = UNSET
    one_go: bool | UnsetType = UNSET
    laid: int | UnsetType = UNSET


# Commands that come from programs and from the camera


class SendTable(InTurn, frozen=True):
    """A whole turn from a program, which is trusted to say whose it is and who is out."""

    table: str


@dataclass(frozen=True)
class SetReferee:
    """A program says how the round stands. The table is taken as it is, sets or not."""

    table: Table | None
    unsure: tuple[UnsureTile, ...]
    current: int
    opened: list[bool]


@dataclass(frozen=True)
class FollowCamera:
    """What the hands-free referee has made of the round, and the remark that it has on show."""

    round: Round
    notes: Notes
    remark: Call | None
    is_new_remark: bool


@dataclass(frozen=True)
class TimeIsUp:
    """The clock has run out, and a camera sees no hand at work."""


@dataclass(frozen=True)
class ChangeRules:
    """House rules, from now on."""

    rules: Rules


@dataclass(frozen=True)
class ChangePlayers:
    """The game's names, in their old order and then any newcomers; who plays; and the target."""

    players: list[str]
    lineup: Lineup
    target: int


@dataclass(frozen=True)
class AddScore:
    """A round's score, or an adjustment, given by hand."""

    entry: Entry
    key: str
    after: int | None = None  # how many rounds the sender saw


@dataclass(frozen=True)
class EditScore:
    """A line of the scores, corrected by hand. With no entry it is taken off."""

    line_id: int
    entry: Entry | None
    was: object = None  # the stored entry that the sender began from


Repair = GiveTiles | AddDraw | DropTurn | SetTurn | SetCounts | SetOpened | NotOut | TakeUpTable
Tap = (
    ShowTable
    | Done
    | Draw
    | LayPlay
    | Undo
    | WorkClock
    | PassClock
    | SetHandsFree
    | EndRound
    | NextRound
    | Repair
    | ShowRack
    | NameTile
    | CountRack
    | Declare
)
Command = (
    Tap
    | SendTable
    | SetReferee
    | FollowCamera
    | TimeIsUp
    | ChangeRules
    | ChangePlayers
    | AddScore
    | EditScore
)
