"""The command line's flags and help."""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from rummyscan.solver.game.rules import PRESETS, SETTINGS, VARIATIONS
from rummyscan.solver.text import words
from rummyscan.solver.text.words import LANGUAGES


def say(template: str, /, **values: object) -> str:
    """A sentence as a plain string, in the language now spoken, as argparse wants it."""
    return str(words.say(template, **values))


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    """Formats the help, with "usage:" translated."""

    def add_usage(
        self, usage: str | None, actions: Any, groups: Any, prefix: str | None = None
    ) -> None:
        super().add_usage(usage, actions, groups, say("usage:") + " " if prefix is None else prefix)


class _Parser(argparse.ArgumentParser):
    """A parser whose help is translated and ends with an example, and whose errors are one line."""

    def __init__(self, example: str, **options: Any) -> None:
        super().__init__(
            epilog=say("example:") + f"\n  rummyscan {example}",
            formatter_class=_HelpFormatter,
            add_help=False,
            allow_abbrev=False,  # a later flag must not break a script that used a short form
            **options,
        )
        self._positionals.title, self._optionals.title = say("arguments"), say("options")
        self.add_argument("-h", "--help", action="help", help=say("show this help"))

    def error(self, message: str) -> NoReturn:
        advice = say(
            "{command}: {problem}; see `{command} --help`.", command=self.prog, problem=message
        )
        self.exit(2, f"{advice}\n")


class _Version(argparse.Action):
    """The action of `--version`, which looks the version up only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"rummyscan {version('rummyscan')}")
        parser.exit()


def _region(text: str) -> tuple[float, ...]:
    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(say("give four fractions, such as 0,0,1,0.7")) from None
    return left, top, right, bottom


def _counts(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.replace(",", " ").split()))
    except ValueError:
        raise argparse.ArgumentTypeError(say("give tile counts, such as 7,12")) from None


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(say("give a number from 0 to 65535"))
    return int(text)


def _add_common(command: argparse.ArgumentParser, *, photos: bool) -> None:
    add = command.add_argument_group(say("for every game")).add_argument
    add(
        "--rules",
        default="classic",
        help=say("{games}, or a TOML file of house rules", games=", ".join(PRESETS)),
    )
    add("--json", action="store_true", help=say("answer in JSON"))
    add("--language", choices=LANGUAGES, help=say("of the answer (default: the system's)"))
    if photos:
        add("--profile", type=Path, metavar="FILE", help=say("a file made by `calibrate`"))
    add = command.add_argument_group(say("house rules")).add_argument
    add(
        "--variation",
        action="append",
        default=[],
        metavar="NAME",
        help=", ".join(f"{number} = {name}" for number, name in enumerate(VARIATIONS, 1)),
    )
    for name, setting in SETTINGS.items():
        flag, allowed = "--" + name.replace("_", "-"), setting.metadata["allowed"]
        label = str(setting.metadata["label"]).lower()
        if isinstance(setting.default, bool):
            add(flag, action=argparse.BooleanOptionalAction, help=label)
        elif isinstance(allowed, range):
            add(flag, type=int, metavar="N", help=label)
        else:
            add(flag, choices=allowed, metavar=None if allowed else "rbgy", help=label)


def _add_source(command: argparse.ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group().add_argument
    add("--camera", type=int, default=0, metavar="N", help=say("which camera (default 0)"))
    add("--video", type=Path, metavar="FILE", help=say("a recording instead"))


def build_parser() -> argparse.ArgumentParser:
    tiles = say("a photo, or typed tiles")
    parser = _Parser(
        'suggest --table "r3 r4 r5" --rack "r6 k9 b9 y9"',
        prog="rummyscan",
        description=say(
            "A scanner and assistant for tile rummy. With no command, it opens the page."
        ),
    )
    parser.add_argument("--version", action=_Version, nargs=0, help=say("show the version"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", parser_class=_Parser)

    options = say("options")

    def command(name: str, purpose: str, example: str) -> Any:
        return commands.add_parser(
            name,
            help=purpose,
            description=purpose.capitalize() + ".",
            usage=f"rummyscan {name} [{options}]",
            example=f"{name} {example}",
        )

    add = command("serve", say("start the page"), "--lan").add_argument
    add(
        "--port",
        type=_port,
        default=8765,
        metavar="N",
        help=say("default 8765; 0 picks a free one"),
    )
    add("--no-browser", action="store_true", help=say("do not open a browser"))
    add("--lan", action="store_true", help=say("let phones on this Wi-Fi join, with a QR code"))
    add("--data-dir", type=Path, metavar="DIR", help=say("where games are kept"))

    add = command("scan", say("read the tiles in photos"), "table.jpg --draw marked").add_argument
    add("photos", nargs="+", metavar="PHOTO", help=say("photos, or folders of them"))
    add("--draw", type=Path, metavar="DIR", help=say("save copies with the readings drawn on"))

    add = command(
        "suggest", say("find the best play"), "--table table.jpg --rack rack.jpg"
    ).add_argument
    add("--table", default="", metavar="T", help=f"{tiles}: r3 r4 r5 | k9 b9 y9")
    add(
        "--rack",
        metavar="R",
        help=say("{tiles}; not needed if the table's photo shows it", tiles=tiles),
    )
    add("--opening", action="store_true", help=say("this player has not opened yet"))
    add("--drawn", metavar="TILE", help=say("a rack tile that was drawn this turn"))
    add("--discard", metavar="TILE", help=say("the discard on offer, in gin"))
    add("--keep-jokers", action="store_true", help=say("play no joker from the rack"))
    add("--choices", action="store_true", help=say("also list plays that take less work"))
    add("--to-win", action="store_true", help=say("the play likeliest to win, not the most tiles"))
    add(
        "--others",
        type=_counts,
        default=(),
        metavar="N,N",
        help=say("with --to-win, the others' tile counts, the next player's first"),
    )
    add("--pool", type=int, metavar="N", help=say("with --to-win, the tiles left to draw"))
    add(
        "--hint", type=int, nargs="?", const=1, choices=range(1, 5), help=say("only hint, this far")
    )

    example = '--table "r3 r4 r5" --after "r3 r4 r5 r7"'
    add = command("check", say("judge a table or a turn"), example).add_argument
    add(
        "--table",
        required=True,
        metavar="T",
        help=say("{tiles}; with --after, before the turn", tiles=tiles),
    )
    add("--after", metavar="T2", help=say("the table after the turn"))
    add("--rack", metavar="R", help=say("the rack before the turn"))
    add("--opening", action="store_true", help=say("this player had not opened yet"))
    add("--more", action="store_true", help=say("name the tiles that could also have gone down"))

    example = '--table "r3 r4 | r5 k9 | b9 y9"'
    add = command("restore", say("put a messy table back into sets"), example).add_argument
    add("--table", required=True, metavar="T", help=tiles)

    add = command("score", say("score a round"), 'Ann= Bo="r4 k9" Cy=rack.jpg').add_argument
    add(
        "racks",
        nargs="+",
        metavar="NAME=RACK",
        help=say("{tiles}; nothing for who went out", tiles=tiles),
    )
    add("--melded", type=int, metavar="N", help=say("the value of the winner's own sets"))
    add("--one-go", action="store_true", help=say("the winner laid every tile in one turn"))
    add("--ended", metavar="NAME", help=say("in gin, who went down"))
    add("--laid", type=int, metavar="N", help=say("in gin, with how many tiles"))

    watch = command("watch", say("follow a game through a webcam"), "--camera 0")
    _add_source(watch)
    watch.add_argument(
        "--rack", metavar="R", help=say("{tiles}: suggest a play for each table", tiles=tiles)
    )
    watch.add_argument("--opening", action="store_true", help=say("this player has not opened yet"))

    referee = command("referee", say("referee a round hands-free"), "Ann=6 Bo=12 --camera 0")
    referee.add_argument(
        "seats",
        nargs="+",
        metavar="NAME=HOUR",
        help=say("in playing order; HOUR is the seat, on a clock face laid over the picture"),
    )
    _add_source(referee)

    add = command("calibrate", say("learn your box's inks"), "runs.jpg --out box.toml").add_argument
    add("photos", nargs="+", metavar="PHOTO", help=say("the box laid out in runs, jokers apart"))
    add("--out", type=Path, required=True, metavar="FILE", help=say("where to save the profile"))
    regions = {"table": say("a fixed camera's table"), "rack": say("a fixed camera's rack")}
    for place, purpose in regions.items():
        add(f"--{place}-region", type=_region, metavar="L,T,R,B", help=purpose)

    add = command("rules", say("explain the rules in force"), "--rules kids").add_argument
    add("--save", type=Path, metavar="FILE", help=say("save them as a TOML file of house rules"))

    for name, subparser in commands.choices.items():
        if name != "serve":
            _add_common(subparser, photos=name != "rules")
    return parser


def language_asked(arguments: list[str]) -> str | None:
    """The `--language` given, found before the parser is built so that its help can use it."""
    given = " ".join(arguments).replace("--language=", "--language ").split()
    asked = [code for flag, code in pairwise(given) if flag == "--language" and code in LANGUAGES]
    return asked[-1] if asked else None


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = build_parser()
    args, rest = parser.parse_known_args(arguments)
    # argparse ends a list of photos or racks at the first flag, and people go on after it.
    listed = next(filter(None, map(vars(args).get, ("photos", "racks", "seats"))), None)
    if listed and not any(word.startswith("-") for word in rest):
        listed += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args
