"""Where the rows of `predict` and `convert` go."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from dtcli.cli.paths import STANDARD
from dtcli.render.text import printable

raw_option = click.option(
    "--raw", is_flag=True, help="Put no apostrophe before cells that a spreadsheet would run as formulas."
)


def format_of(path: Path, formats: Sequence[str]) -> str | None:
    """The format that the name of the file asks for."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    suffix = {"tab": "tsv", "ndjson": "jsonl"}.get(suffix, suffix)
    return suffix if suffix in formats else None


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
