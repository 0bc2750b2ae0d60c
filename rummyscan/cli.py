"""The `rummyscan` command: settle the rules and the language, run one command, report failure."""

import codecs
import io
import locale
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from rummyscan.arguments import language_asked, parse
from rummyscan.solver.game.house_rules import load_rules
from rummyscan.solver.game.rules import SETTINGS, with_variations
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.words import LANGUAGES, Text, say, speaking

BAD_INPUT, INTERNAL_FAILURE, INTERRUPTED = 2, 4, 130
# Only these load OpenCV, which would double the time that a typed question takes.
_NEED_OPENCV = {
    "scan": "camera_commands",
    "calibrate": "camera_commands",
    "watch": "live_commands",
    "referee": "live_commands",
}
_MISSING_DLL = re.compile(r"\bdll\b|WinError (126|127|1114)\b", re.IGNORECASE)
_PLAINER = "rummyscan-plainer"
_PLAIN_SIGNS = {"−": "-", "–": "-", "×": "x", "÷": "/"}


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """An encoding error handler that puts in a plain sign for one that cannot be printed.

    Some consoles have no minus sign, and a score must not lose it.
    """
    assert isinstance(error, UnicodeEncodeError)
    return _PLAIN_SIGNS.get(error.object[error.start], "?"), error.start + 1


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments or (arguments[0][:2] == "--" and arguments[0] not in ("--help", "--version")):
        arguments.insert(0, "serve")
    codecs.register_error(_PLAINER, _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_PLAINER)
    language = language_asked(arguments) or _system_language()
    with speaking(language):
        args = parse(arguments)
        try:
            return _serve(args) if args.command == "serve" else _answer(args, language)
        except InputError as error:
            print(error, file=sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            return INTERRUPTED
        except BrokenPipeError:  # the reader of a pipe has all it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except Exception as error:
            if os.environ.get("RUMMYSCAN_DEBUG"):
                raise
            print(_failure(error), file=sys.stderr)
            return INTERNAL_FAILURE


def _failure(error: Exception) -> Text:
    reason = f"{type(error).__name__}: {error}"
    if isinstance(error, ImportError | OSError) and _MISSING_DLL.search(reason):
        return say(
            "Windows could not load a part of rummyscan ({reason}). Install the Microsoft Visual "
            "C++ Redistributable from {url}, and start again.",
            reason=reason,
            url="https://aka.ms/vs/17/release/vc_redist.x64.exe",
        )
    return say(
        "rummyscan failed, so there is no answer ({reason}). "
        "Set RUMMYSCAN_DEBUG=1 to see details for a bug report.",
        reason=reason,
    )


def _system_language() -> str:
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    language = (next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE))[:2].lower()
    return language if language in LANGUAGES else "en"


def _serve(args: Namespace) -> int:
    from rummyscan.webui.server import serve

    serve(args.port, args.data_dir, lan=args.lan, open_browser=not args.no_browser)
    return 0


def _answer(args: Namespace, language: str) -> int:
    from rummyscan.calibration.profile_file import load_profile
    from rummyscan.inputs import Inputs

    profile = load_profile(args.profile) if getattr(args, "profile", None) else None
    rules = with_variations(load_rules(args.rules), args.variation)
    flags = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    if profile and not profile.if_asked_for(rules.changed(flags)):
        print(profile.why_off(rules), file=sys.stderr)
        profile = None
    rules = (profile.fit(rules) if profile else rules).changed(flags)
    module = _NEED_OPENCV.get(args.command, "commands")
    command = getattr(import_module(f"rummyscan.{module}"), args.command)
    inks = profile.names_in(language) if profile else None
    with speaking(language, inks, children=rules.is_for_children):
        return int(command(args, Inputs(rules, profile)))
