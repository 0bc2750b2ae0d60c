"""The home page, the one set-up of a game, and its house rules."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rummyscan.solver.game.rules import PRESETS, SETTINGS, Rules
from rummyscan.solver.play.game import Game
from rummyscan.solver.text.errors import InputError
from rummyscan.webui import clock, switching
from rummyscan.webui.phones import phones
from rummyscan.webui.screens.round import animals_for
from rummyscan.webui.tab import SetUp
from rummyscan.webui.visit import Visit

_USUALLY_CHANGED = ("timer", "opening_points", "joker_rule", "joker_value", "mistake_penalty")
_CHANGED_FOR_CHILDREN = ("colours", "dealt", "joker_rule", "timer", "mistake_penalty")


def usually_changed(rules: Rules) -> tuple[str, ...]:
    """The few house rules that are shown. The rest are folded away."""
    if rules.is_gin:
        return "colours", "dealt", "timer"
    return _CHANGED_FOR_CHILDREN if rules.is_for_children else _USUALLY_CHANGED


def with_typed(rules: Rules, fields: Mapping[str, str]) -> Rules:
    """The rules with the settings that a form has changed."""
    settings: dict[str, Any] = {name: fields[name] for name in SETTINGS if name in fields}
    for name, text in settings.items():
        if isinstance(getattr(rules, name), bool):
            settings[name] = bool(text)
        elif isinstance(getattr(rules, name), int):
            with suppress(ValueError):  # the rules then say what is wanted
                settings[name] = int(text[:20])
    return rules.changed(settings)


def is_tonights(game: Game) -> bool:
    return clock.is_tonight(game.started.timestamp())


class HomeScreen:
    """What the product does, and the way back into the last game."""

    template = "home.html"

    def __init__(self, visit: Visit) -> None:
        self.last = switching.latest_game(visit.host)
        self.may_go_on = bool(visit.state.game and not visit.state.game.winners)
        self.is_tonights = self.last is not None and is_tonights(self.last)


def set_up_in(visit: Visit) -> SetUp:
    """The tab's set-up. It begins with tonight's players, and each phone brings its name once."""
    if not (draft := visit.tab.set_up):
        last = switching.latest_game(visit.host)
        names = last.playing if last and is_tonights(last) else []
        mode = visit.state.mode if visit.state.game else "hands-free"
        draft = visit.tab.set_up = SetUp(visit.home.rules.name, list(names), mode)
    for name in filter(None, (phone.name for phone in phones().tonight)):
        if name not in draft.met and name.casefold() not in map(str.casefold, draft.names):
            blank = [*draft.names, ""].index("")
            draft.names[blank : blank + 1] = [name]
        draft.met += [] if name in draft.met else [name]
    draft.names += [""] * (visit.home.rules_of(draft.rules).min_players - len(draft.names))
    return draft


class SetUpScreen:
    """The box, the names, and how to play."""

    template = "set_up.html"

    def __init__(self, visit: Visit) -> None:
        home, self.draft = visit.home, set_up_in(visit)
        self.boxes = {name: home.rules_of(name) for name in PRESETS}
        self.rules = home.rules_of(self.draft.rules)
        with suppress(InputError):  # Start says what is wrong
            self.rules = with_typed(self.rules, self.draft.settings)
        chosen = home.settings.get("animals", {}) | self.draft.animals
        self.animals = animals_for(self.draft.names, chosen)
