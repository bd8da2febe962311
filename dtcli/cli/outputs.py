"""Sending a result to the screen and to files: the one way out of every command that reports."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dtcli.api.arguments import IMAGE_FORMATS, MARKUP_FORMATS
from dtcli.api.files import STANDARD, check_output, format_of
from dtcli.api.results import Display, Result
from dtcli.cli.flags import FILE
from dtcli.errors import SettingsError
from dtcli.render.terminal.screen import Screen
from dtcli.runtime.files import is_standard_output
from dtcli.runtime.suffixes import format_for, names_model, suffixes_for

if TYPE_CHECKING:
    from dtcli.api.model import TrainedModel

LINES_PER_WRITE = 512
REPORT_OR_TREE = (
    "the report as .txt, .md, .tex or .csv, or the tree as .png, .pdf, .svg, .html, .dot, .sql or .py"
)

quiet_option = click.option("--quiet", "-q", is_flag=True, help="Print no report.")


def report_option(formats: Sequence[str]) -> Callable[[Any], Any]:
    """Passes `output`, for a command that has a report and no model to save."""
    return click.option("-o", "--output", type=FILE, help=f"Write to a {suffixes_for(formats)} file.")


def report_format(path: Path | None, formats: Sequence[str], asked: str | None, *inputs: Any) -> str:
    """The format for `send`. Stops before the work if the file can't be written."""
    check_output(path, *inputs)
    return format_of(path, formats, asked, formats[0]) if path else asked or formats[0]


def send(result: Result, form: str | None, path: Path | None = None, **display: Any) -> None:
    """To the file at `path`, or else to the screen."""
    if path and not is_standard_output(path):
        result.save(path, form, **display)
        return
    shown = Display.of(form or result.formats[0], **display)
    result.check(shown)
    _print(result, shown)


def _print(result: Result, display: Display) -> None:
    if display.form in IMAGE_FORMATS:
        format_of(STANDARD, IMAGE_FORMATS, display.form)  # refuses a terminal
        return result.write(STANDARD, display)
    if display.form in ("json", "sql", *MARKUP_FORMATS) and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # programs read these, and labels must match their tables'
    lines = iter(result.lines(display, screen()))
    while batch := list(islice(lines, LINES_PER_WRITE)):
        sys.stdout.write("\n".join(batch) + "\n")
    sys.stdout.flush()


def screen() -> Screen:
    """What standard output can show."""
    encoding = sys.stdout.encoding or "utf-8"
    if not sys.stdout.isatty() and not os.environ.get("FORCE_COLOR"):  # spares a pipe rich's start-up
        columns = os.environ.get("COLUMNS", "").lstrip("0")
        return Screen(int(columns) if columns.isdecimal() else 80, encoding)
    from rich.console import Console

    terminal = Console()
    colour = bool(terminal.color_system) and not (terminal.no_color or terminal.legacy_windows)
    return Screen(terminal.width, encoding, colour, terminal=True)


def output_options(others: str = REPORT_OR_TREE) -> Callable[[Any], Any]:
    """Passes `output` and `weka_output`. `others` tells the help what else -o can write."""
    help = f"Save the model as .json, or {others}. With -, print only the model."
    output = click.option("-o", "--output", type=FILE, help=help)
    weka = click.option(
        "-d", "weka_output", type=FILE, metavar="MODEL", help="Save the model, under any name."
    )
    return lambda command: output(weka(command))


class Outputs:
    """What is asked of a command that has both a model to save and a report to show."""

    def __init__(self, options: dict[str, Any], formats: Sequence[str]) -> None:
        """Takes its own options out of the command's."""
        output, self.model, form = options.pop("output"), options.pop("weka_output"), options.pop("form")
        self.report: Path | None = None
        if output and not names_model(output):
            self.report, form = output, format_for(output, formats, form)
        elif output and self.model:
            raise SettingsError("-o and -d would both save the model. Give one.")
        elif output:
            self.model = output
        depth, show_missing = options.pop("depth", None), options.pop("show_missing", False)
        self.display = Display.of(form or formats[0], depth, show_missing, options.pop("details", False))
        shown = formats[0] if self.report else self.display.form  # --format is the file's, if there is one
        self.on_screen: Display | None = self.display._replace(form=shown, fold=True)
        if options.pop("quiet", False) or is_standard_output(self.model) or is_standard_output(self.report):
            self.on_screen = None

    def check(self, *inputs: Path | None, predictions: Path | None = None) -> None:
        """Stop before the work if a file can't be written, or is named twice."""
        taken = set()
        for path in filter(None, [self.model, self.report, predictions]):
            check_output(path, *inputs)
            place = None if is_standard_output(path) else path.resolve()
            if place in taken:
                raise SettingsError(f"Two options would both write to {path}. Give each its own file.")
            taken.add(place)

    def shows(self, formats: Sequence[str]) -> bool:
        """Whether the screen or the report's file gets one of these."""
        return any(it and it.form in formats for it in (self.on_screen, self.report and self.display))

    def save(self, result: Result, model: "TrainedModel | None") -> None:
        """Standard output comes last, since its reader may have gone."""
        if self.report or self.on_screen:
            result.check(self.display)
        for path in sorted(filter(None, [self.model, self.report]), key=is_standard_output):
            if path == self.report:
                result.write(path, self.display)
            elif model:
                model.write(path, Display("json"))

    def print(self, result: Result) -> None:
        if self.on_screen:
            _print(result, self.on_screen)
