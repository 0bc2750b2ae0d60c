"""The commands that always need OpenCV: scan and calibrate."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from rummyscan.calibration import learning, profile_file
from rummyscan.commands import print_json
from rummyscan.inputs import Inputs, photos_in
from rummyscan.solver.text.errors import InputError
from rummyscan.solver.text.files import cannot_write, write_whole
from rummyscan.solver.text.words import say
from rummyscan.terminal import Terminal
from rummyscan.vision.drawing import annotated_jpeg, is_annotated
from rummyscan.vision.input.photos import open_photo
from rummyscan.vision.read import tesseract
from rummyscan.vision.scanner import scan_photo


def _with_progress(paths: list[str]) -> Iterator[str]:
    shown = len(paths) > 3 and sys.stderr.isatty()
    # Results that share the terminal are printed above the bar; piped ones are left alone.
    with Progress(
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        disable=not shown,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        yield from progress.track(paths, description=str(say("Reading")))


def _drawing_paths(paths: list[str], folder: Path) -> Iterator[Path]:
    """A file for each photo's drawing. It may replace an older drawing, but never a photo."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from None
    taken = {Path(path).resolve() for path in paths}
    for path in paths:
        drawing, copy = folder / f"{Path(path).stem}.jpg", 1
        while drawing.resolve() in taken or (drawing.exists() and not is_annotated(drawing)):
            drawing, copy = folder / f"{Path(path).stem}-read{copy}.jpg", copy + 1
        taken.add(drawing.resolve())
        yield drawing


def scan(args: Namespace, inputs: Inputs) -> int:
    paths = [path for argument in args.photos for path in photos_in(argument)]
    drawings = list(_drawing_paths(paths, args.draw)) if args.draw else []
    terminal, status, doubtful = Terminal(inputs.profile), 0, False
    for number, path in enumerate(_with_progress(paths)):
        try:
            photo = open_photo(path)
            result = scan_photo(photo, inputs.rules, inputs.profiles)
        except InputError as error:
            status = 2
            print(error, file=sys.stderr)
            if args.json:
                print(json.dumps({"photo": path, "error": str(error)}), flush=True)
            continue
        if drawings:
            write_whole(drawings[number], annotated_jpeg(photo, result))
        doubtful |= any(seen.unsure for seen in result.tiles)
        if args.json:
            print(json.dumps({"photo": path, **result.to_json()}), flush=True)
        else:
            terminal.line(path, style="bold")
            terminal.scan(result)
    if doubtful and not tesseract.is_installed():
        print(say("Tesseract is not installed, so there was no second opinion."), file=sys.stderr)
    return status


def calibrate(args: Namespace, inputs: Inputs) -> int:
    photos = [open_photo(path) for argument in args.photos for path in photos_in(argument)]
    result = learning.calibrate(photos, inputs.rules)
    regions = args.table_region, args.rack_region
    profile = learning.with_regions(result.profile.made_for(inputs.rules), photos[0].size, *regions)
    profile_file.save_profile(profile, args.out)
    inputs.notes += [*result.report, say("Saved as {path}.", path=args.out)]
    if args.json:
        answer = {
            "profile": str(args.out),
            "inks": {letter: ink.name for letter, ink in profile.inks.items()},
            "jokers": len(profile.jokers),
        }
        print_json(answer | {"camera": asdict(result.measures)}, inputs)
    else:
        Terminal(profile).lines(inputs.notes)
    return 0
