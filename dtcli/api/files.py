"""Where data comes from, where results go, and in which format. Loads no numpy."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from dtcli.api.arguments import IMAGE_FORMATS, PREDICTION_FORMATS
from dtcli.errors import DtreeError, SettingsError
from dtcli.messages import suggestion
from dtcli.render.text import printable
from dtcli.runtime.files import atomic_write, is_standard_output, refuse_read_only
from dtcli.runtime.suffixes import format_for, suffix_of, suffixes_for

FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Any  # a path, a DataFrame, or whatever else dtcli.io.read takes
Target: TypeAlias = str | int | None  # the class column
STANDARD = Path("-")  # standard input, or standard output


def is_frame(data: Data) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def paths_among(*sources: Any) -> list[Path]:
    return [Path(it) for it in sources if isinstance(it, str | os.PathLike)]


def name_of(data: Data) -> str:
    if not paths_among(data):
        return "the data"
    return "stdin" if Path(data) == STANDARD else str(Path(data))


def file_word(file: FilePath) -> str:
    """For a command: with the slashes that every system takes, and not to be read as an option."""
    name = Path(file).as_posix()
    return f"./{name}" if name.startswith(("-", "~")) and name != "-" else name


def check_output(output: Path | None, *inputs: Any) -> None:
    """Stop before the work if its result has nowhere to go, or would replace an input under any name."""
    if is_standard_output(output) and sys.__stdout__ is None:
        raise DtreeError("Standard output is closed, so the result has nowhere to go. Name a file for it.")
    if output is None or output == STANDARD:
        return
    if not output.parent.is_dir():
        raise DtreeError(f"{output}: can't write the file, since there is no folder {output.parent}.")
    for source in paths_among(*inputs) if output.is_file() else ():
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(0) if source == STANDARD else source.stat()):
                raise DtreeError(f"{output}: writing here would overwrite the input. Choose another name.")
    refuse_read_only(output)


def refuse_shared_input(*sources: Any) -> None:
    if paths_among(*sources).count(STANDARD) > 1:
        raise SettingsError("Standard input can carry only one file. Name the other.")


def check_format(form: str | None, offered: Sequence[str]) -> None:
    if form is not None and form not in offered:
        raise SettingsError(f"There is no format {form!r}. {suggestion(form, offered)}")


def format_of(path: Path, offered: Sequence[str], asked: str | None, usual: str | None = None) -> str:
    """The format that the name of the file asks for, or else `asked`, or else the `usual` one."""
    check_format(asked, offered)
    form = format_for(path, offered, asked) or usual
    if form is None:
        raise SettingsError(f"End the name {path} in {suffixes_for(offered)}, or give --format.")
    if form in ("xlsx", "parquet", *IMAGE_FORMATS) and is_standard_output(path) and sys.stdout.isatty():
        raise SettingsError(f"A terminal can't show {form}. Name a file for it.")
    return form


def prediction_format(
    path: Path, asked: str | None = None, offered: Sequence[str] = PREDICTION_FORMATS
) -> str:
    if suffix_of(path) == ".txt" and not asked:  # CSV is text too, and unlike a table can be read back
        return "csv"
    return format_of(path, offered, asked, "csv")


@contextmanager
def destination(path: Path, raw: bool = False) -> Iterator[tuple[Any, Callable[[str], str]]]:
    """A binary file, and what must be done to text from data before it goes there."""
    with atomic_write(path, raw) as file:
        yield file, printable if file.isatty() else str
