"""The commands that follow a camera or a video."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rummyscan.commands import print_json
from rummyscan.inputs import Inputs
from rummyscan.solver.advice.turn import Advice, advise
from rummyscan.solver.game import explain
from rummyscan.solver.game.playable import check_playable
from rummyscan.solver.game.scoring import check_players
from rummyscan.solver.game.tiles import Row
from rummyscan.solver.referee.following.caller import PLAY_AFTER
from rummyscan.solver.referee.following.calls import Call
from rummyscan.solver.referee.following.observations import CameraReport
from rummyscan.solver.referee.following.referee import Referee
from rummyscan.solver.referee.following.seats import parse_seats
from rummyscan.solver.referee.round import Round
from rummyscan.solver.referee.turn_faults import table_faults
from rummyscan.solver.search.plays import Position
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import Text, say, say_count
from rummyscan.terminal import Terminal
from rummyscan.vision.input.camera import CameraStoppedError, Frame, camera_frames, video_frames
from rummyscan.vision.live.watcher import Watcher
from rummyscan.vision.result import Scan

_HAND_STAYS = 5  # seconds before a new table is reported with a hand still on it
_TRY_AGAIN = 1  # seconds between tries at a camera that has stopped
_STYLES = {"remark": "yellow", "question": "yellow", "mistake": "bold red", "out": "bold green"}


def watch(args: Namespace, inputs: Inputs) -> int:
    """Report each new steady table. A half-finished turn gets a quiet status, never a fault."""
    rack = None if args.rack is None else inputs.rack(inputs.read(args.rack))
    frames = (
        video_frames(args.video) if args.video else camera_frames(args.camera, time.monotonic())
    )
    watcher, reported, settled_at = Watcher(inputs.rules, inputs.profiles), 0, 0.0
    if not args.json:
        Terminal().line(say("Watching the table. Press Ctrl+C to stop."), style="dim")
    with suppress(KeyboardInterrupt):
        for at, picture in frames:
            watcher.see(picture, at)
            if watcher.version == reported:
                settled_at = at
            elif watcher.scan and (watcher.state == "steady" or at - settled_at > _HAND_STAYS):
                reported = watcher.version
                _print_table(watcher.scan, rack, args, inputs)
        _require_a_table(watcher)
    return 0


def referee(args: Namespace, inputs: Inputs) -> int:
    """Follow one round, from the deal or from the table that lies there, until somebody is out."""
    players, hours = parse_seats(args.seats)
    check_players(players, inputs.rules)
    check_playable(inputs.rules, len(players))
    if inputs.rules.is_gin:
        raise InputError(say("Gin cannot be followed hands-free; use the page, and tap Done."))
    following = Referee(Round.deal(inputs.rules, players), hours)
    watcher, terminal = Watcher(inputs.rules, inputs.profiles), Terminal(inputs.profile)
    if not args.json:
        terminal.line(explain.title(inputs.rules), style="dim")
        terminal.line(say("Watching the table. Press Ctrl+C to stop."), style="dim")
        _announce(following.round, terminal)
    with suppress(KeyboardInterrupt):
        frames = video_frames(args.video) if args.video else _lasting_camera(args.camera)
        for report in _reports(watcher, frames):
            before = following.round
            round_, calls = following.see(before, report)
            for call in calls:
                _call_out(call, round_, None if args.json else terminal)
            if not args.json and round_.state.turns is not before.state.turns:
                _announce(round_, terminal)
            if round_.state.over:
                break
    return 0


def _lasting_camera(number: int) -> Iterator[Frame]:
    """A camera's frames, reopening it when it stops: a round must outlive a loose cable."""
    began, has_worked = time.monotonic(), False
    while True:
        try:
            yield from camera_frames(number, began)
        except CameraStoppedError:
            has_worked = True
            print(say("The camera stopped. Plug it back in, and play goes on."), file=sys.stderr)
        except InputError:
            if not has_worked:
                raise
        time.sleep(_TRY_AGAIN)


def _reports(watcher: Watcher, frames: Iterator[Frame]) -> Iterator[CameraReport]:
    """The watcher's reports on these frames.

    Each piece of advice is given once. A play that ends a video is given time to rest.
    """
    report, advised = None, set()
    for at, picture in frames:
        if report := watcher.see(picture, at):
            yield report
        for tip in watcher.advice:
            if tip.code not in advised:
                advised.add(tip.code)
                print(tip.text, file=sys.stderr)
    _require_a_table(watcher)
    if report:
        yield replace(report, at=report.at + PLAY_AFTER, settled=(), clear=True, hands=(), turned=0)


def _require_a_table(watcher: Watcher) -> None:
    if watcher.scan is None:
        tips = (tip.text for tip in watcher.advice)
        restless = say("The table never held still in that video; record for longer.")
        raise InputError(next(tips, restless))


def _call_out(call: Call, round_: Round, terminal: Terminal | None) -> None:
    if terminal is None:
        print(json.dumps(call.to_json(round_.players)), flush=True)
        return
    minutes, seconds = divmod(round(call.at), 60)
    terminal.line(
        f"{minutes}:{seconds:02}", call.text(round_.players), style=_STYLES.get(call.event, "")
    )


def _announce(round_: Round, terminal: Terminal) -> None:
    state = round_.state
    if not state.over:
        name, tiles = round_.players[state.current], state.seats[state.current].tiles
        exactly = say_count(
            "{name} to play, with {count} tile.",
            "{name} to play, with {count} tiles.",
            tiles,
            name=name,
        )
        terminal.line(
            exactly if state.is_sure_of(state.current) else say("{name} to play.", name=name),
            style="bold",
        )
    elif state.out is None:
        terminal.line(say("Everybody has passed, so the round is over."), style="bold")


def _print_table(seen: Scan, rack: Row | None, args: Namespace, inputs: Inputs) -> None:
    table, rack = seen.table, seen.rack if rack is None else rack
    finished = not table_faults(table, inputs.rules)
    advice: Advice | None = None
    problems: list[Text] = []
    try:
        advice = advise(Position(table, rack, inputs.rules, args.opening)) if rack else None
    except InputError as error:  # a misread tile must not end the watch
        problems.append(error.text)
    if args.json:
        doubts = seen.doubts_in(seen.rows_at("table"), "table")
        answer = {
            "table": str(table),
            "status": "all-sets" if finished else "not-finished",
            "play": advice and advice.to_json(),
        }
        notes = [*problems, *(tip.text for tip in seen.advice)]
        print_json(answer, Inputs(inputs.rules, inputs.profile, doubts, notes))
        return
    terminal = Terminal(inputs.profile)
    terminal.line()
    terminal.scan(seen)
    if table:
        terminal.line(say("All sets") if finished else say("Not finished yet"), style="bold")
    if advice:
        terminal.advice(advice)
    terminal.lines(problems)
