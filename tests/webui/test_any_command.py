"""Whatever a screen sends, in whatever order, it gets an answer or a reason."""

import random

import pytest

from tests.webui.household import House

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
    **dict.fromkeys(["tiles_stay", "own", "nothing_hidden", "others_drew", "on"], (True, False)),
}
COMMANDS = [
    *["table", "done", "give"] * 4,
    *["rack", "tile", "drew", "undo", "clock", "end", "next-round", "lay", "hands-free"],
    *["add-draw", "drop", "their-turn", "counts", "opened", "not-out", "take-up", "declare"],
]
QUESTIONS = ["fix", "seat", "advice", "hints", "quick/play", "quick/check", "quick/fix"]


@pytest.mark.parametrize("rules", [None, "classic", "kids", "gin"])
def test_no_command_makes_the_server_fail(tmp_path, rules):
    house, dice = House(tmp_path), random.Random(str(rules))
    if rules:
        house.start(["Ann", "Bo"], rules)
    devices = [house.laptop, house.phone("Ann")]
    for _ in range(300):
        name, fields = dice.choice(COMMANDS), {k: dice.choice(v) for k, v in VALUES.items()}
        if name == "lay":
            fields["out"] = bool(fields["out"])
        path = dice.choice(["command"] * 6 + ["preview", dice.choice(QUESTIONS)])
        reply = dice.choice(devices).post(path, do=name, **fields)
        assert reply.status_code == 200 or (reply.status_code < 500 and reply.json["error"]), name
    before = house.laptop.client.get("/api/round").json
    house.restart()
    assert house.laptop.client.get("/api/round").json == before
