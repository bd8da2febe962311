"""Finding and reading the answers. One that can't be read is reported, and stops nothing."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dtcli.errors import DtreeError
from dtcli.learn.written.outline import read_outline
from dtcli.learn.written.source import read_text
from dtcli.teach.marking.marker import MarkedAnswer, Marker

_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}  # what file managers and zip tools leave in folders


def answer_files(paths: Iterable[Path], others: Iterable[Path]) -> list[Path]:
    """A folder stands for the files under it, but for hidden ones and the `others`, such as the data."""
    files, skipped = [], {it.resolve() for it in others}
    for path in paths:
        is_pattern = not path.exists() and {"*", "?"} & set(path.name)  # Python has no shell to fill it in
        if is_pattern and (found := sorted(path.parent.glob(path.name))):
            files += answer_files([it for it in found if it.resolve() not in skipped], skipped)
        elif not path.is_dir():
            files.append(path)
        elif inside := [it for it in _files_under(path) if it.resolve() not in skipped]:
            files += inside
        else:
            raise DtreeError(f"{path}: the folder has no answers in it. Name the files, or their folder.")
    return [*dict.fromkeys(files)]


def _files_under(folder: Path) -> Iterator[Path]:
    def wanted(names: list[str]) -> list[str]:
        return sorted(it for it in names if not it.startswith((".", "~$")) and it.lower() not in _LITTER)

    for place, folders, names in os.walk(folder):
        folders[:] = wanted(folders)
        yield from (path for name in wanted(names) if (path := Path(place, name)).is_file())


def marked(marker: Marker, answers: Mapping[str, str | Path]) -> Iterator[MarkedAnswer]:
    """Each answer, by its name, is a text or a file."""
    by_text: dict[str, MarkedAnswer] = {}
    for name, source in answers.items():
        try:
            text = source if isinstance(source, str) else read_text(source)
            if text not in by_text:
                top = read_outline(text, marker.procedure.schema, name)
                by_text[text] = marker.mark(name, top)
            yield replace(by_text[text], file=name)
        except DtreeError as error:
            yield MarkedAnswer(name, marker.procedure, problem=str(error))
