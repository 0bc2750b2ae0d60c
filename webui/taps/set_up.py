"""Taps that set a game up, change its rules, and let phones in."""

from typing import Literal, get_args

from rummyscan.solver.game.rules import preset
from rummyscan.solver.play import commands
from rummyscan.solver.play.game import Game
from rummyscan.solver.play.refusals import moved_on
from rummyscan.solver.play.state import Mode
from rummyscan.solver.referee.doubts import Count
from rummyscan.solver.text.words import say
from rummyscan.webui import clock, guard, switching
from rummyscan.webui.phones import phones
from rummyscan.webui.screens.round import ANIMALS, animals_for
from rummyscan.webui.screens.set_up import set_up_in, with_typed
from rummyscan.webui.sheets import whole_number
from rummyscan.webui.tab import Dialog
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class EditSetUp(Tap, tag="set-up"):
    """Take what was typed into the set-up, and then make any one change to its list of names."""

    change: Literal["", "add", "remove", "earlier", "animal"] = ""
    seat: Count = 0
    animal: str = ""

    def carry_out(self, visit: Visit) -> None:
        draft, fields = set_up_in(visit), dict(visit.fields)
        if (box := fields.pop("rules", draft.rules)) != draft.rules:
            draft.rules, draft.settings = preset(box).name, {}
        mode = fields.pop("mode", draft.mode)
        draft.mode = next((each for each in get_args(Mode) if each == mode), draft.mode)
        names = draft.names = [fields.pop(f"name-{i}", old) for i, old in enumerate(draft.names)]
        draft.settings |= fields
        seat = min(self.seat, len(names) - 1)
        if self.change == "add":
            names.append("")
        elif self.change == "remove":
            del names[seat]
        elif self.change == "earlier" and seat:
            names.insert(seat - 1, names.pop(seat))
        elif self.change == "animal" and self.animal in set(ANIMALS):
            now = animals_for(names, visit.home.settings.get("animals", {}) | draft.animals)
            names[seat] = names[seat] or str(say("Player {number}", number=seat + 1))
            swapped = [now[seat] if each == self.animal else each for each in now]
            draft.animals = dict(zip(names, swapped, strict=True)) | {names[seat]: self.animal}


class Start(Tap, tag="start"):
    """Deal the game that has been set up."""

    def carry_out(self, visit: Visit) -> None:
        EditSetUp().carry_out(visit)
        home, draft = visit.home, set_up_in(visit)
        rules = with_typed(home.rules_of(draft.rules), draft.settings)
        animals = animals_for(draft.names, home.settings.get("animals", {}) | draft.animals)
        has_enough = sum(bool(name.strip()) for name in draft.names) >= rules.min_players
        players = {
            seat: name.strip() or str(say("Player {number}", number=seat + 1))
            for seat, name in enumerate(draft.names)
            if name.strip() or not has_enough
        }
        target = whole_number(draft.settings.get("target", ""))
        game = Game.new(visit.key, list(players.values()), rules, target, clock.now())
        chosen = {name: animals[seat] for seat, name in players.items() if rules.is_for_children}
        switching.start(visit.host, game, draft.mode, chosen)
        visit.tab.set_up = None
        _go_to_the_game(visit)


class PlayAgain(Tap, tag="play-again"):
    """Start a game like the last one."""

    def carry_out(self, visit: Visit) -> None:
        switching.start_again(visit.host, visit.key)
        _go_to_the_game(visit)


def _go_to_the_game(visit: Visit) -> None:
    visit.look()
    visit.tab.asking_for = ""
    visit.go(address_of_the_game(visit))


def address_of_the_game(visit: Visit) -> str:
    return "/scores" if visit.state.mode == "scores" else "/check" if visit.on_laptop else "/play"


class PutAway(Tap, tag="put-away"):
    """Go back to quick answers. The game stays, to be resumed."""

    def carry_out(self, visit: Visit) -> None:
        with visit.host.lock:
            if self.revision != visit.host.state.revision:
                raise moved_on()
            switching.put_away(visit.host)
        visit.go("/")


class ChooseBox(Tap, tag="box"):
    """The box for quick answers, with the house rules that it was last played by."""

    rules: str

    def carry_out(self, visit: Visit) -> None:
        with visit.host.lock:
            if not visit.host.state.game:  # one may have been started elsewhere meanwhile
                switching.use_rules(visit.host, visit.home.rules_of(self.rules))
        visit.tab.asking_for = ""


class SaveHouseRules(Tap, tag="house-rules"):
    """Change the settings in the form, or go back to the `usual` ones."""

    usual: bool = False

    def carry_out(self, visit: Visit) -> None:
        rules = visit.home.rules
        changed = preset(rules.name) if self.usual else with_typed(rules, visit.fields)
        switching.use_rules(visit.host, changed)


class PlayWithTaps(Tap, tag="with-taps"):
    """Stop waiting for a camera."""

    def carry_out(self, visit: Visit) -> None:
        visit.tab.asking_for = ""
        if visit.state.mode == "hands-free":
            visit.apply(commands.SetHandsFree(False, revision=visit.state.revision))


class UsePhones(Tap, tag="phones"):
    """Let phones call, or stop them. `asking_for` is the code that is wanted on this screen."""

    on: bool = True
    asking_for: Literal["", "camera", "players"] = ""

    def carry_out(self, visit: Visit) -> None:
        guard.laptop_only()
        if visit.page == "start":
            EditSetUp().carry_out(visit)
        phones().switch_for_the_evening(self.on)
        guard.keep_the_laptop_in()
        visit.tab.asking_for = self.asking_for
        if visit.tab.dialog:
            visit.tab.dialog = Dialog("players")


class ShutOut(Tap, tag="shut-out"):
    """Remove one phone; or, with none named, change the secret on all of them."""

    phone: str | None = None

    def carry_out(self, visit: Visit) -> None:
        guard.laptop_only()
        if self.phone is None:
            phones().change_secret()
        else:
            phones().remove(self.phone)
        guard.keep_the_laptop_in()
