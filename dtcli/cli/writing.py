"""Where rows and plots go, and in which format."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from dtcli.cli.paths import STANDARD
from dtcli.cli.values import either
from dtcli.errors import SettingsError
from dtcli.render.text import printable

PREDICTION_FORMATS = ["csv", "tsv", "jsonl", "arff"]

raw_option = click.option(
    "--raw", is_flag=True, help="Put no apostrophe before cells that a spreadsheet would run as formulas."
)


def _suffix(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    return {"tab": "tsv", "ndjson": "jsonl"}.get(suffix, suffix)


def format_of(path: Path, suffixes: Sequence[str]) -> str:
    """The format that the name of the file asks for."""
    if _suffix(path) not in suffixes:
        raise SettingsError(
            f"End the name {path} in {either([f'.{it}' for it in suffixes])}, or give --format."
        )
    return _suffix(path)


def prediction_format(path: Path, formats: Sequence[str] = PREDICTION_FORMATS) -> str:
    """As the name of the file says, or else CSV."""
    if _suffix(path) == "xlsx":
        raise SettingsError(
            f"Predictions are text. For Excel, print them and pipe to: dtree convert - {path}"
        )
    return _suffix(path) if _suffix(path) in formats else "csv"


@contextmanager
def destination(path: Path) -> Iterator[tuple[Any, Callable[[str], str]]]:
    """A binary file, and what must be done to text from data before it goes there."""
    from dtcli.files import atomic_write

    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if path == STANDARD else stack.enter_context(atomic_write(path))
        shown = printable if file.isatty() else str
        if path.suffix.lower() == ".gz":
            import gzip

            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        yield file, shown
