"""A laptop and some phones calling one app, as the page's scripts do."""

from rummyscan.webui.app import create_app
from tests.webui.phones import joined_phone, listen


class Device:
    def __init__(self, client):
        self.client = client

    @property
    def screen(self):
        return self.client.get("/page/round").json

    def post(self, path, **fields):
        """A request about what is on this device's screen."""
        screen = self.screen
        fields = {"revision": screen["revision"], "round_id": screen["round_id"], **fields}
        return self.client.post(f"/page/{path}", json=fields)

    def ask(self, path, **fields):
        reply = self.post(path, **fields)
        assert reply.status_code == 200, reply.json
        return reply.json

    def send(self, command, **fields):
        return self.post("command", do=command, **fields)

    def do(self, command, **fields):
        return self.ask("command", do=command, **fields)

    def show_table(self, table, **fields):
        return self.do("table", table=table, **fields)

    def show_rack(self, rack):
        return self.do("rack", rack=rack)

    def play(self, table):
        self.show_table(table)
        return self.do("done")

    def name_tile(self, **change):
        return self.do("tile", held=len(self.screen["mine"]["rack"]), **change)

    def photograph(self, path, **query):
        query["revision"] = self.screen["revision"]
        return self.client.post(
            "/page/table/photo", data=path.read_bytes(), query_string=query
        ).json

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

    def phone(self, name):
        self.laptop.client.put("/api/phones", json={"on": True})
        self.devices.append(Device(joined_phone(self.app, name)))
        return self.devices[-1]

    def restart(self):
        """Only the disk, and each browser's cookies, outlive a server."""
        phones_on = self.app.extensions["phones"].on
        self.app = create_app(self.folder, listen)
        self.app.extensions["phones"].switch(phones_on)
        for device in self.devices:
            device.client.application = self.app
