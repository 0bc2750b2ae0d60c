"""One tab's request for a screen: who asks, at which address, and the game as it stands."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from flask import current_app, g
from werkzeug.exceptions import HTTPException

from rummyscan.solver.game.rules import Rules, preset
from rummyscan.solver.play import commands
from rummyscan.solver.play.game import Game
from rummyscan.webui import guard
from rummyscan.webui.host import game_host
from rummyscan.webui.live.camera import live_camera
from rummyscan.webui.seats import sender_of
from rummyscan.webui.tab import Photo, Tab


def digest(*things: object) -> str:
    """A short name for some things, by which to tell that they are still the same."""
    return f"{zlib.crc32(repr(things).encode(errors='replace')):x}"


class Visit:
    """A request from one tab. Screens are drawn from it, and taps change its `tab` or the game."""

    def __init__(self, address: str, tab: Tab, photos: Sequence[str] = ()) -> None:
        self.host, self.tab, self._photos = game_host(), tab, list(photos)
        self.home = self.host.home
        self.language: str = g.language
        self.on_laptop = guard.from_this_machine()
        self.key = ""  # names the tap, so that sending it twice does it once
        self.fields: Mapping[str, str] = {}  # those of its form that were changed
        self.upload = b""
        self.preview: str | None = None  # the upload as a JPEG, for a browser that cannot open it
        self.go(address)
        self.look()

    def go(self, address: str) -> None:
        """Show another screen, without leaving the page."""
        parts = urlsplit(address)
        self.address, self.path, self.query = address, parts.path, dict(parse_qsl(parts.query))
        self.page: str | None = None
        self.game_id: int | None = None
        with suppress(HTTPException):
            endpoint, values = current_app.url_map.bind("").match(self.path)
            self.page, self.game_id = endpoint.removeprefix("pages."), values.get("game")

    def look(self) -> None:
        """Take the game as it stands now, all of it from one moment."""
        host, self.device = self.host, guard.device()
        with host.lock:
            host.give_back_lost_time()
            self.state, self.version = host.state, host.version
            self.sender = sender_of(host, self.device)
            self.camera = live_camera().for_screens()

    def apply(self, command: commands.Command) -> None:
        self.host.apply(command, self.sender)
        self.look()

    @property
    def sample(self) -> str | None:
        return self.query.get("sample") or None

    @property
    def in_game(self) -> bool:
        """Whether the table and the rack are those of a game. If not, they are this tab's own."""
        return self.state.follows_turns and not self.sample

    @property
    def rules(self) -> Rules:
        """The rules that the screen's tiles are read and judged by."""
        if self.sample:
            return preset(self.sample)
        correction = self.tab.correction if self.page == "scores" else None
        if game_id := self.game_id or (correction and correction.game):
            return self.stored_game(game_id).rules
        return self.home.rules

    def stored_game(self, game_id: int) -> Game:
        if self.state.game and self.state.game.id == game_id:
            return self.state.game
        return self.home.stored_game(game_id)

    @property
    def turn(self) -> str:
        """A name for the turn on the screen, which changes with anything that is done to it."""
        return f"turn {self.state.revision}"

    def can_show(self, photo: Photo | None) -> bool:
        """Whether the browser still has that picture. A reload loses all but our own."""
        return photo is not None and (photo.id in self._photos or photo.id.startswith("/"))
