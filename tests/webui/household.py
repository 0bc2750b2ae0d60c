"""A laptop and some phones calling one app, as the page's scripts do."""

import json
import uuid

from bs4 import BeautifulSoup
from flask import template_rendered

from rummyscan.webui.app import create_app
from tests.webui.facts import facts_of
from tests.webui.phones import joined_phone, listen


class Device:
    """One tab. `screen` holds the facts behind what it was last drawn, and `page` the HTML."""

    def __init__(self, client, address="/check"):
        self.client, self.address, self.tab, self.photos = client, address, {}, []
        self.html, self._facts = "", None

    def exchange(self, upload=b"", headers=None, **request):
        token = self.token

        def note(app, template, context):
            if context["visit"].device.token == token:  # another thread may be drawing too
                self._facts = facts_of(context["visit"])

        sent = {"address": self.address, "tab": self.tab, "photos": self.photos, **request}
        with template_rendered.connected_to(note, self.client.application):
            body = json.dumps(sent).encode() + b"\n" + upload
            reply = self.client.post("/page/screen", data=body, headers=headers)
        if "html" in reply.json:
            self.html, self.tab, self.address = map(reply.json.get, ("html", "tab", "address"))
        return reply

    @property
    def token(self):
        if not self.client.get_cookie("rummyscan-seat"):
            self.client.get("/api/round")
        return self.client.get_cookie("rummyscan-seat").value

    @property
    def screen(self):
        assert self.exchange().status_code == 200
        return self._facts

    def go(self, address):
        self.address = address
        return self.set()

    def set(self, **changes):
        self.tab |= {"dialog": None, **changes}
        assert self.exchange().status_code == 200
        return self

    def send(self, name, /, fields=None, upload=b"", key=None, **tap):
        """A tap on the turn that is in play, unless it names another."""
        state = self.client.application.extensions["host"].state
        tap = {"do": name, "revision": state.revision, "round_id": state.round_id, **tap}
        return self.exchange(upload, tap=tap, fields=fields or {}, key=key or uuid.uuid4().hex)

    def do(self, name, /, **tap):
        reply = self.send(name, **tap)
        assert reply.status_code == 200, reply.json["error"]
        return self._facts

    @property
    def page(self):
        page = BeautifulSoup(self.html, "html.parser")
        for hidden in page.select("[data-say], script, .mark"):
            hidden.extract()
        return page

    def text(self, selector="main"):
        """What is read there, once the screen has caught up with the game."""
        self.exchange()
        return " ".join(" ".join(e.get_text(" ") for e in self.page.select(selector)).split())

    def tiles(self, selector):
        self.exchange()
        return " ".join(e["data-tile"] for e in self.page.select(f"{selector} [data-tile]"))

    @property
    def spoken(self):
        self.exchange()
        return " ".join(
            e.text for e in BeautifulSoup(self.html, "html.parser").select("[data-say]")
        )

    def press(self, label, within="body", **fields):
        """Press the first button with these words or this tile, in the dialog if one is open."""
        self.exchange()
        page = self.page.dialog or self.page
        for button in (b for part in page.select(within) or [page] for b in part.select("button")):
            if label in (
                " ".join(button.text.split()),
                button.get("aria-label"),
                button.get("data-tile"),
            ):
                break
        else:
            raise AssertionError(f"no button {label!r} in: {' '.join(page.text.split())}")
        if changes := button.get("data-set"):
            return self.set(**json.loads(changes))
        tap = json.loads(button.get("data-tap") or button.find_parent("form")["data-tap"])
        self.do(tap.pop("do"), fields=fields, **tap)
        return self

    def show_table(self, table, **fields):
        return self.do("table", table=table, **fields)

    def show_rack(self, rack):
        return self.do("type", board="rack", text=rack)

    def play(self, table):
        self.show_table(table)
        return self.do("done")

    def name_tile(self, **change):
        return self.do("tile", held=len(self.screen["mine"]["rack"]), **change)

    def photograph(self, path, board="table", **tap):
        self.photos.append(name := uuid.uuid4().hex)
        return self.do("photo", upload=path.read_bytes(), board=board, id=name, **tap)

    @property
    def rack(self):
        rack = self.screen["mine"]["rack"]
        return rack and " ".join(rack)


class House:
    def __init__(self, folder):
        self.folder, self.games = folder, 0
        self.app = create_app(folder, listen)
        self.laptop = Device(self.app.test_client())
        self.devices = [self.laptop]

    def start(
        self, players=("Ann", "Bo", "Cy"), rules="classic", mode="taps", target=0, **settings
    ):
        self.games += 1
        game = {"key": f"{self.games}", "players": players, "rules": rules, "settings": settings}
        reply = self.laptop.client.post("/api/games", json=game | {"mode": mode, "target": target})
        assert reply.status_code == 201, reply.json
        return reply.json["id"]

    def choose(self, rules, **settings):
        choice = {"rules": rules, "settings": settings}
        assert self.laptop.client.put("/api/rules", json=choice).status_code == 200

    def phone(self, name):
        self.laptop.client.put("/api/phones", json={"on": True})
        self.devices.append(Device(joined_phone(self.app, name), "/play"))
        return self.devices[-1]

    def restart(self):
        """Only the disk, and each browser's cookies, outlive a server."""
        phones_on = self.app.extensions["phones"].on
        self.app = create_app(self.folder, listen)
        self.app.extensions["phones"].switch(phones_on)
        for device in self.devices:
            device.client.application = self.app
