"""Whatever a screen sends, in whatever order, it gets an answer or a reason."""

import json
import random

import pytest

TABLES = ["", "r1-3", "r10-13", "r10-13 | k1-3", "r1 r2", "r1 r1 r1", "J J", "g1-3", "r1-9", "x"]
VALUES = {
    "table": TABLES,
    "rack": [*TABLES, None],
    "seat": [0, 1, -1, 5],
    "out": [0, 1, None, 7],
    "turn": [0, 1, 2, 3],
    "opened": [True, False],
    "counts": [{"0": 1, "1": 1}, {"0": 0}, {"1": None}, {"0": 90, "1": 90}, {"7": 1}, {}],
    "tiles": [None, None, "", "r1", "r10-12", "k1-3"],
    "unsure": [[], [{"index": 1, "others": ["y2", None]}], [{"row": 5, "others": []}]],
    "how": ["typed", "mended", "photo"],
    "action": ["start", "pause", "restart"],
    "drew": ["r1", "J", "", "g4", None],
    "gave": ["r1", "r10", None],
    "held": [0, 2, 3, 4],
    "discard": [None, "r4"],
    "earlier": [None, True, False],
    "asks": [False, False, False, True],
    **dict.fromkeys(["tiles_stay", "own", "nothing_hidden", "others_drew", "on"], (True, False)),
}
COMMANDS = [
    *["table", "done", "give"] * 4,
    *["rack", "tile", "drew", "undo", "clock", "end", "next-round", "lay", "hands-free"],
    *["add-draw", "drop", "their-turn", "counts", "opened", "not-out", "take-up", "declare"],
]
PAGES = [*["/check", "/play"] * 4, "/scores", "/scores", "/review", "/start", "/game", "/join"]


def is_answered(reply):
    return reply.status_code == 200 or (reply.status_code < 500 and reply.json["error"])


@pytest.mark.parametrize("rules", [None, "classic", "kids", "gin"])
def test_no_command_makes_the_server_fail(house, rules):
    dice = random.Random(str(rules))
    if rules:
        house.start(["Ann", "Bo"], rules)
    devices = [house.laptop, house.phone("Ann")]
    for _ in range(200):
        name, fields = dice.choice(COMMANDS), {k: dice.choice(v) for k, v in VALUES.items()}
        if name == "lay":
            fields["out"] = bool(fields["out"])
        assert is_answered(dice.choice(devices).send(name, **fields)), name
    before = house.laptop.client.get("/api/round").json
    house.restart()
    assert house.laptop.client.get("/api/round").json == before


def fidget(device, dice):
    """Press anything on a screen that may be out of date, with anything typed in its form."""
    page = device.page
    offered = (page.dialog or page).select("[data-tap], [data-set]:not([disabled])")
    offered = [e for e in offered if e.name != "input" and '"phones"' not in e.get("data-tap", "")]
    plain = [element for element in offered if not element.get("data-tile")]
    if not offered or (not page.dialog and dice.random() < 0.1):
        device.address = dice.choice(PAGES)
        return device.exchange()
    element = dice.choice(plain if plain and dice.random() < 0.8 else offered)
    if changes := element.get("data-set"):
        device.tab |= {"dialog": None} | json.loads(changes)
        return device.exchange()
    form = element if element.name == "form" else element.find_parent("form")
    names = [field["name"] for field in form.select("[name]")] if form else []
    typed = {
        name: dice.choice([*TABLES, "0", "1", "7"]) for name in dice.sample(names, bool(names))
    }
    tap = json.loads(element["data-tap"])
    return device.send(tap.pop("do"), fields=typed, **tap)


@pytest.mark.parametrize("rules", ["classic", "kids", "gin"])
@pytest.mark.slow
def test_no_button_makes_the_server_fail(house, rules):
    dice = random.Random(rules)
    house.start(["Ann", "Bo"], rules)
    devices = [house.laptop.go("/check"), house.phone("Ann").go("/play")]
    for _ in range(250):
        assert is_answered(fidget(dice.choice(devices), dice))
