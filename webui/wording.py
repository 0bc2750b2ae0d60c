"""The language of a request, and the words that its game uses."""

from contextlib import ExitStack

from flask import g, request

from rummyscan.solver.game.rules import Rules
from rummyscan.solver.text import words
from rummyscan.webui import guard
from rummyscan.webui.household import household

LANGUAGE_COOKIE = "rummyscan-language"


def choose_language() -> None:
    if (chosen := request.args.get("language")) in words.LANGUAGES and chosen:
        guard.remember(LANGUAGE_COOKIE, chosen)
    browsers = (tag[:2].lower() for tag in request.accept_languages.values())
    wishes = [chosen, request.cookies.get(LANGUAGE_COOKIE), *browsers, "en"]
    g.language = next(language for language in wishes if language in words.LANGUAGES)
    g.wording = ExitStack()
    choose_words(household().rules)


def choose_words(rules: Rules) -> None:
    """Word the rest of the request for this game, and for the box's own inks."""
    profile = household().profile
    inks = profile.names_in(g.language) if profile else None
    g.for_children = rules.is_for_children
    g.wording.enter_context(words.speaking(g.language, inks, codes=False, children=g.for_children))


def stop_wording(_: BaseException | None) -> None:
    g.pop("wording", ExitStack()).close()
