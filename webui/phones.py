"""The phones in the house: whether they may call, their secrets, and who has joined."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from flask import current_app

from rummyscan.webui.clock import AN_EVENING, is_tonight
from rummyscan.webui.household import Household

MOST_JOINED = 50


class Address(NamedTuple):
    """Where phones can call. A camera needs HTTPS, which has its own port, if it could start."""

    host: str
    port: int
    camera_port: int | None = None


# Starts or stops listening for phones, and gives the addresses, the likeliest first.
Listen = Callable[[bool], list[Address]]


class Device(NamedTuple):
    """One browser. Whoever has its token can see its rack, so others only get its `id`."""

    token: str
    name: str | None = None

    @property
    def id(self) -> str:
        return hashlib.sha256(self.token.encode()).hexdigest()[:16]


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Phones:
    """The switch that lets phones call, the secrets that they need, and those that have joined."""

    def __init__(self, home: Household, listen: Listen) -> None:
        self._home, self._listen = home, listen
        self._lock = threading.RLock()
        self.on = False
        self.resumed = False  # on only because they were when the server stopped
        self.on_the_laptop: set[str] = set()  # the tokens of browsers that needed no secret
        self.addresses: list[Address] = []
        self._last_seen: dict[str, float] = {}  # by the token of each phone that has joined
        self.on_change: Callable[[], object] = lambda: None

    def switch(self, on: bool) -> None:
        with self._lock:
            self.on = True  # the secret is demanded before anyone new can call
            try:
                addresses = self._listen(on)
            except BaseException:
                self.on, self.addresses = False, []
                raise
            self.on, self.resumed, self.addresses = on, False, addresses if on else []
        self.on_change()

    def follow_network(self) -> None:
        """Listen on the network that the laptop is on now, which may be another Wi-Fi."""
        with self._lock:
            if self.on:
                self.addresses = self._listen(True)

    def switch_for_the_evening(self, on: bool) -> None:
        """Switch so that a restart changes nothing. Off is refused if it cannot be stored."""
        until = time.time() + AN_EVENING
        if not on:
            self._home.save_or_refuse({"phones": {"hosts": [], "until": until}})
        self.switch(on)
        if on:
            self._home.save({"phones": {"hosts": [a.host for a in self.addresses], "until": until}})

    def resume(self, hosts: Callable[[], list[str]]) -> None:
        """Carry on after a restart, but not on another day or another network."""
        kept = self._home.settings.get("phones")
        if kept and time.time() < kept["until"] and set(hosts()) & set(kept["hosts"]):
            self.switch(True)
            self.resumed = True

    @property
    def secret(self) -> str:
        with self._lock:
            if "secret" not in self._home.settings:
                self._home.save({"secret": new_token()})
            return self._home.settings["secret"]

    @property
    def camera_key(self) -> str:
        with self._lock:
            if "camera_key" not in self._home.settings:
                self._home.save({"camera_key": new_token()})
            return self._home.settings["camera_key"]

    @property
    def join_links(self) -> list[str]:
        return [f"http://{a.host}:{a.port}/join?secret={self.secret}" for a in self.addresses]

    @property
    def camera_links(self) -> list[str]:
        return [
            f"https://{address.host}:{address.camera_port}/camera?key={self.camera_key}"
            for address in self.addresses
            if address.camera_port
        ]

    @property
    def joined(self) -> list[Device]:
        """In the order that they joined."""
        return [Device(*seat) for seat in self._home.settings.get("seats", {}).items()]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(phone.name for phone in self.joined if phone.name))

    @property
    def tonight(self) -> list[Device]:
        """The phones that have called this evening. The others may be an earlier one's guests."""
        seen = self._last_seen
        return [p for p in self.joined if self.on and is_tonight(seen.get(p.token, 0))]

    def device(self, token: str) -> Device:
        """The browser that is calling with this token."""
        if name := dict(self.joined).get(token):
            self._last_seen[token] = time.time()
        return Device(token, name)

    def join(self, token: str, name: str) -> None:
        with self._lock:
            seats = self._home.settings.get("seats", {}) | {token: name}
            self._home.save({"seats": dict([*seats.items()][-MOST_JOINED:])})
            self._last_seen[token] = time.time()
        self.on_change()

    def remove(self, device_id: str) -> None:
        """Shut one phone out, and change the secret. The others stay in by their own tokens."""
        with self._lock:
            seats = self._home.settings.get("seats", {})
            seats = {token: name for token, name in seats.items() if Device(token).id != device_id}
            if len(seats) < len(self.joined):
                self._home.save_or_refuse({"secret": new_token(), "seats": seats})
        self.on_change()

    def change_secret(self) -> None:
        """Shut out every phone, the camera too, until it scans the new code."""
        with self._lock:
            self._home.save_or_refuse(
                {"secret": new_token(), "camera_key": new_token(), "seats": {}}
            )
        self.on_change()


def phones() -> Phones:
    current: Phones = current_app.extensions["phones"]
    return current
