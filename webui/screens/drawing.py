"""Choose the screen for an address, and draw it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from flask import g, render_template

from rummyscan.solver.play.refusals import GoneError
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say
from rummyscan.webui import boards
from rummyscan.webui.screens.player import PlayerScreen, QuickPlay
from rummyscan.webui.screens.quick_check import QuickCheck
from rummyscan.webui.screens.review import ReviewScreen
from rummyscan.webui.screens.scores import ScoresScreen
from rummyscan.webui.screens.set_up import HomeScreen, SetUpScreen
from rummyscan.webui.screens.table import TableScreen
from rummyscan.webui.visit import Visit
from rummyscan.webui.wording import choose_words


class Screen(Protocol):
    """Anything that a template draws."""

    @property
    def template(self) -> str: ...


@dataclass(frozen=True)
class Plain:
    """A screen whose template needs nothing but the visit."""

    template: str
    problem: Text | None = None


SCREENS: dict[str, tuple[str, Callable[[Visit], Screen]]] = {
    "home": ("/", HomeScreen),
    "start": ("/start", SetUpScreen),
    "rules": ("/game", lambda _: Plain("rules.html")),
    "check": ("/check", lambda visit: (TableScreen if visit.in_game else QuickCheck)(visit)),
    "play": ("/play", lambda visit: (PlayerScreen if visit.in_game else QuickPlay)(visit)),
    "scores": ("/scores", ScoresScreen),
    "review": ("/review", ReviewScreen),
    "calibrate": ("/calibrate", lambda _: Plain("calibrate.html")),
    "phones": ("/phones", lambda _: Plain("phones.html")),
    "join": ("/join", lambda _: Plain("join.html")),
}
_NEED_A_BOX = ("check", "play", "scores", "calibrate", "rules")


def screen_for(visit: Visit) -> Screen:
    if visit.page not in SCREENS:
        raise GoneError(say("There is no such page; go back to the start."))
    is_wanted = not visit.home.has_chosen or visit.tab.asking_for == "box"
    is_free = not (visit.state.game or visit.sample or visit.game_id or visit.home.warning)
    if is_wanted and is_free and visit.page in _NEED_A_BOX:
        return Plain("box.html")
    return SCREENS[visit.page][1](visit)


def draw(visit: Visit, screen: Screen | None = None) -> str:
    """The whole page, as this tab should show it now."""
    g.visit, screen = visit, screen or screen_for(visit)
    if isinstance(screen, Plain) and screen.problem:
        visit.tab.dialog = None
    _close_a_lapsed_dialog(visit)
    choose_words(visit.rules)
    return render_template(screen.template, screen=screen, visit=visit)


def draw_problem(visit: Visit, problem: Text) -> str:
    visit.query, visit.game_id, visit.tab.correction = {}, None, None  # these may be the cause
    return draw(visit, Plain("problem.html", problem))


def _close_a_lapsed_dialog(visit: Visit) -> None:
    dialog, visit.tab.dialog = visit.tab.dialog, None
    with suppress(InputError):  # its board is gone
        if dialog:
            shown = boards.board(visit, dialog.board) if dialog.board else None
            if dialog.about in ("", visit.turn, shown and boards.name_of_contents(shown)):
                visit.tab.dialog = dialog
