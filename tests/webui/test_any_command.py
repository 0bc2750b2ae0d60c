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
    "current": [0, 1, None, -2],
    "opened": [[True, False], [True], None],
    "tiles": [[1, 1], [0, 3], [90, 90], [2], None],
    "exact": [True, False, None],
    "spots": [[], [[0, 0]], [[0, 0], [0, 1], [0, 2]], [[9, 9]]],
    "unsure": [
        [],
        [{"row": 0, "index": 1, "others": ["y2", None]}],
        [{"row": 5, "index": 0, "others": []}],
    ],
    "action": ["start", "pause", "restart"],
    "drew": ["r1", "J", "", "g4", None],
    "gave": ["r1", "r10", None],
    "held": [0, 2, 3, 4],
    "discard": [None, "r4"],
    **dict.fromkeys(["tiles_stay", "back", "own", "mended", "sure", "for_advice"], (True, False)),
}
COMMANDS = [
    *["table", "done"] * 3,
    *["rack", "rack/tile", "drew", "undo", "whose", "first-play", "correct", "clock", "end"],
    *["next-round", "fix", "seat", "lay", "pass", "laid", "my-turn", "advice", "hints"],
    "their-turn",
    "retry",
]


@pytest.mark.parametrize("rules", [None, "classic", "kids", "gin"])
def test_no_command_makes_the_server_fail(tmp_path, rules):
    house, dice = House(tmp_path), random.Random(str(rules))
    if rules:
        house.start(["Ann", "Bo"], rules)
    devices = [house.laptop, house.phone("Ann")]
    for _ in range(200):
        path, fields = dice.choice(COMMANDS), {k: dice.choice(v) for k, v in VALUES.items()}
        if path == "correct":
            fields["table"] = bool(fields["table"])
        method = "PUT" if path in ("table", "rack") else "POST"
        reply = dice.choice(devices).send(path, method, deal=None, **fields)
        assert reply.status_code == 200 or (reply.status_code < 500 and reply.json["error"]), path
    before = house.laptop.client.get("/api/round").json
    house.restart()
    assert house.laptop.client.get("/api/round").json == before
