"""The commands that answer a question about the game."""

import json
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from rummyscan.inputs import Inputs, is_file
from rummyscan.solver.advice.turn import Advice, advise, headline
from rummyscan.solver.advice.winning import Rivals
from rummyscan.solver.game import explain
from rummyscan.solver.game.house_rules import save_rules
from rummyscan.solver.game.notation import parse_tile
from rummyscan.solver.game.scoring import check_players, score_round
from rummyscan.solver.referee import mending
from rummyscan.solver.referee.verdicts import Attempt, judge
from rummyscan.solver.search.plays import Position
from rummyscan.solver.search.stages import staged
from rummyscan.solver.text.errors import InputError, quoted
from rummyscan.solver.text.words import say
from rummyscan.terminal import Terminal

EXIT_STATUS = {"legal": 0, "illegal": 1, "unsure": 3}


def print_json(answer: dict[str, Any], inputs: Inputs) -> None:
    shared = {
        "rules": inputs.rules.name,
        "house_rules": inputs.rules.house_rules,
        "unsure": [doubt.to_json() for doubt in inputs.doubts],
        "notes": [*answer.get("notes", []), *map(str, inputs.notes)],
    }
    print(json.dumps(answer | shared), flush=True)


def _print_footer(terminal: Terminal, inputs: Inputs, *, ask: bool = True) -> None:
    terminal.lines(inputs.notes)
    terminal.doubts(inputs.doubts if ask else ())
    terminal.line(explain.title(inputs.rules), style="dim")


def suggest(args: Namespace, inputs: Inputs) -> int:
    table = inputs.table(inputs.read(args.table))
    rack = inputs.rack_by_the_table() if args.rack is None else inputs.rack(inputs.read(args.rack))
    position = Position(table, rack, inputs.rules, args.opening)
    advice = advise(
        position,
        drawn=parse_tile(args.drawn) if args.drawn else None,
        discard=parse_tile(args.discard) if args.discard else None,
        keep_jokers=args.keep_jokers,
        to_win=Rivals(args.others, args.pool).checked(position) if args.to_win else None,
    )
    if args.hint:
        return _hint(advice, args, inputs)
    choices = advice.choices if args.choices else []
    if args.json:
        listed = {"choices": [play.to_json() for play in choices]} if args.choices else {}
        print_json(advice.to_json() | listed, inputs)
        return 0
    terminal = Terminal(inputs.profile)
    if is_file(args.table):
        terminal.line(f"{say('Table')}:")
        terminal.table(table)
    if args.rack is None or is_file(args.rack):
        terminal.line(f"{say('Rack')}:", *map(terminal.tile, rack))
    terminal.advice(advice)
    for play in choices[-2::-1]:
        terminal.line(say("Or: {play}", play=headline(play)), style="bold")
        terminal.plan(play.plan)
    _print_footer(terminal, inputs)
    return 0


def _hint(advice: Advice, args: Namespace, inputs: Inputs) -> int:
    hints = advice.hints[: args.hint]
    if args.json:
        print_json({"has_play": bool(advice.play.placed), "hints": hints}, inputs)
        return 0
    terminal = Terminal(inputs.profile)
    terminal.lines(hints)
    if inputs.doubts:
        # Naming them would show the rack.
        terminal.line(say("Some tiles were unclear, so this may be wrong."), style="yellow")
    _print_footer(terminal, inputs, ask=False)
    return 0


def check(args: Namespace, inputs: Inputs) -> int:
    table = inputs.table(inputs.read(args.table))
    after = None if args.after is None else inputs.table(inputs.read(args.after), "after")
    rack = None if args.rack is None else inputs.rack(inputs.read(args.rack))
    attempt = Attempt(table, after, rack, inputs.rules, args.opening)
    verdict = judge(attempt, inputs.doubts, tell_more=args.more)
    if args.json:
        print_json(verdict.to_json(), inputs)
    else:
        terminal = Terminal(inputs.profile)
        legal = say("Every row is a set.") if after is None else say("That move is allowed!")
        terminal.verdict(verdict, table if after is None else after, legal, inputs.rules)
        _print_footer(terminal, inputs, ask=not verdict.questions)
    return EXIT_STATUS[verdict.verdict]


def restore(args: Namespace, inputs: Inputs) -> int:
    table = inputs.every_tile(inputs.read(args.table))
    restored = mending.restore(table, inputs.rules)
    if args.json:
        print_json(restored.to_json(), inputs)
        return 0
    terminal = Terminal(inputs.profile)
    terminal.plan(staged(table, restored.steps, inputs.rules))
    terminal.table(restored.table)
    terminal.lines(restored.notes)
    _print_footer(terminal, inputs)
    return 0


def score(args: Namespace, inputs: Inputs) -> int:
    given = []
    for argument in args.racks:
        if (at := argument.find("=", 1)) < 0:
            raise InputError(
                say(
                    '{text} names no player; write Bo="r4 k9", or Ann= for the one who went out.',
                    text=quoted(argument),
                )
            )
        given.append((argument[:at].strip(), argument[at + 1 :]))
    check_players([name for name, _ in given], inputs.rules)
    racks = {name: inputs.rack(inputs.read(rack)) for name, rack in given}
    result = score_round(
        racks,
        inputs.rules,
        melded=args.melded,
        one_go=args.one_go,
        ended=args.ended,
        laid=args.laid,
    )
    if args.json:
        print_json(result.to_json(), inputs)
        return 0
    terminal = Terminal(inputs.profile)
    for name, rack in racks.items():
        points = result.scores[name]
        terminal.line(
            f"{name}: {points:+}" if points else f"{name}: 0",
            *map(terminal.tile, rack),
            style="bold",
        )
    terminal.lines([*result.working, *result.notes])
    _print_footer(terminal, inputs)
    return 0


def rules(args: Namespace, inputs: Inputs) -> int:
    lines = [str(line) for line in explain.explain(inputs.rules)]
    if args.save:
        save_rules(inputs.rules, args.save)
        inputs.notes.append(say("Saved as {path}.", path=args.save))
    if args.json:
        print_json({"settings": asdict(inputs.rules), "explanation": lines}, inputs)
        return 0
    terminal = Terminal()
    terminal.line(explain.title(inputs.rules), style="bold")
    terminal.lines([*(f"- {line}" for line in lines), *inputs.notes])
    return 0
