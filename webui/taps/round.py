"""Taps on the table's screen and the player's: commands, hints, seats and the camera."""

from typing import Annotated

import msgspec
from msgspec import Meta

from rummyscan.solver.game.scoring import check_name
from rummyscan.solver.play import commands
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.telling import outcomes
from rummyscan.solver.referee.following.observations import HOURS
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import say, worded
from rummyscan.vision.live.overlay import is_a_play_area
from rummyscan.webui import boards, clock, seats
from rummyscan.webui.live.camera import live_camera
from rummyscan.webui.screens import hints
from rummyscan.webui.sheets import whole_number
from rummyscan.webui.tab import Code, Dialog, HintWish
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit

_Share = Annotated[float, Meta(ge=0, le=1)]
_Corner = tuple[_Share, _Share]


def send(visit: Visit, command: commands.Tap) -> None:
    """Carry out a command of the game. One that closes a turn waits for the table as it lies."""
    if isinstance(command, commands.Done | commands.Draw):
        visit.host.settle()
    if isinstance(command, commands.ShowTable):
        return boards.show_table(visit, command)
    return visit.apply(command)


def preview(visit: Visit, repair: commands.Repair) -> None:
    """Ask whether a repair is right, in each way that it could be meant."""
    ways = [
        (msgspec.to_builtins(way.command), list(worded(way.changes)))
        for way in outcomes(visit.state, repair, clock.now())
    ]
    visit.tab.dialog = Dialog("preview", ways=ways, about=visit.turn)


class PreviewCounts(Tap, tag="preview-counts"):
    """The counts that were changed in the form. A blank one is unknown."""

    def carry_out(self, visit: Visit) -> None:
        typed = {s: visit.fields.get(f"count-{s}") for s in range(len(visit.state.round.players))}
        counts = {
            s: whole_number(t) if t.strip() else None for s, t in typed.items() if t is not None
        }
        if counts:
            preview(visit, commands.SetCounts(counts, revision=self.revision))


class AskForAHint(Tap, tag="hint"):
    """A press of the bulb. It tells more, or else begins a hint and looks for the rack."""

    def carry_out(self, visit: Visit) -> None:
        is_shared, wish = visit.page == "check", hints.wish_in(visit)
        shown = hints.at_the_table(visit) if is_shared else None
        if wish and not (shown and not shown.advice):
            wish.rung += 1
            return
        visit.tab.hint = HintWish(visit.key, hints.moment(visit))
        if is_shared and hints.kept_rack(visit) is None:
            live_camera().look_for_a_rack(visit.key)


class NameOffer(Tap, tag="offer"):
    """The discard that is on offer, in gin."""

    about: str
    tile: Code

    def carry_out(self, visit: Visit) -> None:
        visit.tab.offer = self.about, self.tile


class Sit(Tap, tag="sit"):
    """Take a player's seat, or give a name for the next game. A seat that is taken asks first."""

    name: str
    anyway: bool = False

    def carry_out(self, visit: Visit) -> None:
        check_name(name := self.name.strip())
        if not self.anyway and seats.is_taken(visit.host, visit.device, name):
            question = say("{name} is playing on another device. Take that seat?", name=name)
            again = {"do": "sit", "name": name, "anyway": True}
            visit.tab.dialog = Dialog("confirm", str(question), str(say("Take the seat")), again)
            return
        seats.sit(visit.host, visit.device, name, on_laptop=visit.on_laptop)
        visit.go("/play")


class SwitchRemarks(Tap, tag="remarks"):
    """Whether the camera's remarks wait until the turn ends."""

    quiet: bool

    def carry_out(self, visit: Visit) -> None:
        visit.home.save({"quiet": self.quiet})
        visit.host.announce()


class SayWhoPlayed(Tap, tag="played"):
    """The answer to the camera's "Who played?"."""

    seat: int

    def carry_out(self, visit: Visit) -> None:
        with visit.host.lock:
            if self.revision != visit.host.state.revision:
                raise moved_on()
            live_camera().hands_free.answer(visit.state.round.check_seat(self.seat))
            visit.host.announce()


class TakeSide(Tap, tag="side"):
    """A player's side of the picture, as an hour on a clock face."""

    seat: int
    hour: Annotated[float, Meta(ge=0, le=HOURS)]

    def carry_out(self, visit: Visit) -> None:
        round_, seating = visit.state.round, live_camera().hands_free.seating
        with visit.host.lock:
            if not seating.seat(round_.players, round_.check_seat(self.seat), self.hour):
                raise InputError(say("Somebody sits there already; tap a little further round."))
            visit.host.announce()


class SetSidesAgain(Tap, tag="sides"):
    """Call every name again."""

    def carry_out(self, visit: Visit) -> None:
        with visit.host.lock:
            live_camera().hands_free.seating.start_again(visit.state.round.players)
            visit.host.announce()


class MarkPlayArea(Tap, tag="area"):
    """The play area's corners. With none, it is learnt again."""

    corners: tuple[_Corner, _Corner, _Corner, _Corner] | None = None

    def carry_out(self, visit: Visit) -> None:
        if self.corners and not is_a_play_area(self.corners):
            raise InputError(
                say("That area has no room for tiles; drag its corners further apart.")
            )
        with visit.host.lock:
            live_camera().hands_free.seating.mark_play_area(self.corners)
            visit.host.announce()
