"""Call everything that release 0.1.0 documented, and note the shape of each answer.

fixtures/released-0.1.0.json is what that release itself gave: this file prints it when it is run
with the release installed. So it uses nothing that came later.
"""

import io
import json
import shlex
import tempfile
from contextlib import chdir, redirect_stdout
from importlib.resources import files
from pathlib import Path

import cv2

import rummyscan
from rummyscan.cli import main
from rummyscan.webui.app import create_app

RUNS = "r1-7 | b1-7 | k1-7 | y1-7"
SETTINGS = (
    "--colours rbky --highest 13 --copies 2 --jokers 2 --min-players 2 --max-players 8 --dealt 14 "
    "--starter highest --opening-points 40 --play-on-after-opening --joker-rule free "
    "--no-play draw --turn-start draw --timer 9 --late-penalty 2 --mistake-penalty 2 "
    "--joker-value 9 --scoring racks"
)
COMMANDS = [
    "rules --rules kids --variation 6 --variation no-timer --language fr --save ours.toml",
    f"rules --rules ours.toml {SETTINGS} --no-play-on-after-opening",
    "calibrate runs.jpg --out box.toml --table-region 0,0,1,0.9 --rack-region 0,0.9,1,1",
    "scan rack.jpg missing.jpg --draw marked --profile box.toml",
    "suggest --table 'r1-7 | k1' --rack 'b4 y4 r8 J k9' --drawn k9 --keep-jokers --choices",
    "suggest --table '' --rack 'red 10, 11r, 12 rouge; 13 rosso jolly o1' --opening",
    "suggest --table r1-3 --rack r4 --hint",
    "suggest --table r1-3 --rack r4 --hint 4",
    "suggest --rules gin --rack 'r1-7 k1 k5 b9' --discard r8",
    "check --table 'r1 r2 r4'",
    "check --table r1-3 --after 'r1-4 k1' --rack 'r4 k1' --opening",
    "check --table r1-3 --after r1-4 --rack r4-5 --more",
    "restore --table 'r3 r4 | r5 k9'",
    "score Ann= Bo='r4 k9' --melded 60 --one-go",
    "score Ann=r2 Bo=k3 --rules gin --ended Ann --laid 9",
    "watch --video film.avi --rack k11-13 --opening",
]
GAME = {"key": "a", "players": ["Ann", "Bo"], "rules": "classic", "target": 10}
ROUND = {"key": "b", "racks": ["", "r4 k9"], "melded": 60, "one_go": True}
TURN = {"table": "r1-3", "after": "r1-3 r5", "rack": "r4 r5", "opening": False, "more": True}
DOUBT = {"in": "after", "tile": "r5", "row": 0, "index": 3, "others": ["r4"]}
PAGES = "/ /game /play /check /scores /scores/1 /calibrate /phones /join /?language=fr"


def requests(photo):
    """Each is a route and a body, and is sent back its answer."""
    yield "PUT /api/rules", {"rules": "classic", "variations": ["no-timer"], "settings": {}}
    yield "POST /api/scan", photo("rack.jpg")
    for _ in range(4):
        yield "POST /api/frames/webcam", photo("runs.jpg")
    yield "GET /api/shared", None  # while that camera still counts as live
    yield "POST /api/rows", {"table": "r1-3 | k1"}
    advice = {"opening": False, "drawn": "k9", "discard": None, "keep_jokers": True}
    yield "POST /api/suggest", {"table": "r1-7", "rack": "b4 y4 r8 J k9", **advice}
    yield "POST /api/suggest", {"rack": "r99"}
    yield "POST /api/check", TURN
    yield "POST /api/check", {**TURN, "doubts": [DOUBT]}
    yield "POST /api/restore", {"table": "r3 r4 | r5 k9"}
    yield "POST /api/restore", {"table": "r3 r4 | r5", "to": "r3-5"}
    yield "POST /api/seats", {"name": "Bo"}
    yield "GET /api/seats", None
    yield "POST /api/games", {**GAME, "variations": [], "settings": {"joker_value": 50}}
    yield "PUT /api/shared/table", {"table": "r1-3 r5", "doubts": [DOUBT]}
    yield "PUT /api/shared/referee", {"table": "r1-3", "count": 2, "current": 1, "opened": [True]}
    yield "GET /api/shared", None
    yield "POST /api/games/1/tally", ROUND
    yield "POST /api/games/1/rounds", ROUND
    yield "PUT /api/games/1/rounds/1", {**ROUND, "racks": ["", "J"]}
    yield "GET /api/games/1", None
    for page in [*PAGES.split(), "/scores/1.csv"]:
        yield f"GET {page}", None
    yield "DELETE /api/games/1/rounds/1", None
    yield "POST /api/games", {**GAME, "key": "c", "rules": "gin"}
    yield "POST /api/games/2/rounds", {"key": "d", "racks": ["r2", "k3"], "ended": 0, "laid": 9}
    yield "POST /api/suggest", {"rack": "r1-7 k1 k5 b9", "discard": "r8"}
    yield "POST /api/games/1/resume", None
    yield "DELETE /api/games/2", None
    yield "GET /api/games/2", None
    learnt = yield "POST /api/calibrate", photo("runs.jpg")
    yield "PUT /api/profile", {"profile": learnt["profile"]}
    yield "GET /profile.toml", None
    yield "PUT /api/phones", {"on": True}


def shape(value, path=""):
    """Every path to a value, with the value's type. A null only shows that its key is there."""
    if isinstance(value, dict):
        return {path}.union(*(shape(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(shape(inner, f"{path}[]") for inner in value))
    kind = {bool: "boolean", int: "number", float: "number", str: "text"}.get(type(value))
    return {path, f"{path} is {kind}"} if kind else {path}


def lay_out_inputs(runs):
    Path("rack.jpg").write_bytes((files("rummyscan.samples") / "classic-rack.jpg").read_bytes())
    frame = cv2.cvtColor(runs, cv2.COLOR_RGB2BGR)
    cv2.imwrite("runs.jpg", frame)
    film = cv2.VideoWriter("film.avi", cv2.VideoWriter_fourcc(*"MJPG"), 2, frame.shape[1::-1])
    for _ in range(6):
        film.write(frame)
    film.release()


def answers_of_commands():
    for command in COMMANDS:
        with redirect_stdout(io.StringIO()) as printed:
            status = main([*shlex.split(command), "--json"])
        lines = [json.loads(line) for line in printed.getvalue().splitlines()]
        yield command, {f"exit {status}"}.union(*map(shape, lines))


def answers_of_routes():
    client = create_app(Path("data").resolve()).test_client()
    asking, answer = requests(lambda name: Path(name).read_bytes()), None
    while True:
        try:
            route, body = asking.send(answer)
        except StopIteration:
            return
        method, path = route.split()
        content = {"data" if isinstance(body, bytes) else "json": body}
        reply = client.open(path, method=method, follow_redirects=True, **content)
        answer = reply.get_json(silent=True)
        yield route, {f"{reply.status_code} {reply.mimetype}", *shape(answer)}


def answers_of_functions():
    ours = rummyscan.load_rules("classic", variations=[7], opening_points=40)
    scan = rummyscan.scan("rack.jpg", rules=ours, profile=None)
    turn = {"rules": "classic", "opening": False}
    results = {
        "scan": scan,
        "best_play": rummyscan.best_play("r1-7 | k1", "b4 y4", **turn),
        "advise": rummyscan.advise(
            "r1-3", scan, **turn, drawn=None, discard=None, keep_jokers=True
        ),
        "check": rummyscan.check("r1-3", "r1-3 r5", "r5", **turn, more=True),
        "restore": rummyscan.restore("r3 r4 | r5 k9", rules=ours),
        "score": rummyscan.score(
            {"A": "", "B": "r4"}, rules=ours, melded=3, one_go=True, ended=None, laid=None
        ),
    }
    for name, result in results.items():
        yield name, shape(json.loads(json.dumps(result.to_json())))


def answers(runs):
    """Run in an empty folder, with a picture of RUNS. A repeated call's answers are merged."""
    lay_out_inputs(runs)
    found = {}
    for source in (answers_of_commands, answers_of_routes, answers_of_functions):
        for call, parts in source():
            found[call] = found.get(call, set()) | parts - {""}
    return found


def briefly(parts):
    """Without the paths that longer ones imply."""
    longer = [other for other in parts if " " not in other]
    return sorted(
        part
        for part in parts
        if not any(other.startswith((f"{part}.", f"{part}[")) for other in longer)
        and not any(other.startswith(f"{part} is ") for other in parts)
    )


if __name__ == "__main__":
    from rummyscan.solver.notation import parse_table
    from training.tables import table_photo

    runs = table_photo(parse_table(RUNS)).picture
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        lines = [f"{json.dumps(c)}: {json.dumps(briefly(p))}" for c, p in answers(runs).items()]
    print("{\n" + ",\n".join(lines) + "\n}")
