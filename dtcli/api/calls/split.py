"""Dividing data between two files."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from dtcli.api.arguments import DATA_FORMATS
from dtcli.api.calls.convert import request_with, title_of
from dtcli.api.files import Data, FilePath, check_output, destination, format_of
from dtcli.api.wording import in_keywords
from dtcli.errors import SettingsError
from dtcli.io.convert import export
from dtcli.io.read import read_contents
from dtcli.prepare.dividing import divide
from dtcli.prepare.settings import Division
from dtcli.runtime.feedback import note, notes_to
from dtcli.runtime.files import is_standard_output


@in_keywords
def split(
    data: Data, first: FilePath, second: FilePath, form: str | None = None, **options: Any
) -> tuple[int, int]:
    """Write `percent` of the rows to `first`, and the others to `second`. Returns how many each has."""
    request, settings = request_with(Division, data, options)
    if request.reading.time is not None:
        request.refuse("chooses the rows, and so does --time", "way")
    paths = Path(first), Path(second)
    _check(paths, data)
    forms = [format_of(path, DATA_FORMATS, form) for path in paths]
    parts = divide(read_contents(data, request.reading, every_digit=True), settings)
    notes: list[str] = []
    with ExitStack() as stack, notes_to(notes.append):  # neither takes its name until both are written
        for part, path, its_form in zip(parts, paths, forms, strict=True):
            file, shown = stack.enter_context(destination(path, request["raw"]))
            export(part, its_form, file, title_of(data), request["raw"], shown)
            file.flush()
    if settings.way == "eval" and forms[0] != "arff":
        notes.append("The order of labels breaks ties, so for exactly the figures of eval, write ARFF.")
    for text in dict.fromkeys(notes):
        note(text)
    return len(parts[0].table), len(parts[1].table)


def _check(paths: tuple[Path, Path], data: Data) -> None:
    for path in paths:
        if is_standard_output(path):
            raise SettingsError("A split makes two files, so neither can be standard output. Name both.")
        check_output(path, data)
    if len({os.path.realpath(path).casefold() for path in paths}) == 1:  # most disks ignore letter case
        raise SettingsError(f"Both parts would be written to {paths[0]}. Give each its own file.")
