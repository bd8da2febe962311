"""The text of an outline's file, and the errors that point into it."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from dtcli.errors import DtreeError
from dtcli.io.text.stream import Stream, name_of, open_binary
from dtcli.messages import suggestion
from dtcli.options.values import Unfit

MOST_BYTES = 16 * 2**20


class OutlineError(DtreeError):
    def __init__(self, problem: object, line: int = 0, name: str = "") -> None:
        super().__init__(f"{name}, line {line}: {problem}" if name else str(problem))
        self.line = line


class Mistake(Exception):
    """One way of reading a line has failed. Most are never shown, so a suggestion is made only if it is."""

    def __init__(self, problem: str, word: str = "", choices: Sequence[str] = (), line: int = 0) -> None:
        self.problem, self.word, self.choices, self.line = problem, word, choices, line

    def __str__(self) -> str:
        return f"{self.problem} {suggestion(self.word[:200], self.choices)}" if self.choices else self.problem


class OutlineSource(str):
    """A file's name or, if it has a line break, the outline itself.

    The file is read once, and only to learn from: a saved model that names it doesn't need it.
    """

    _content: bytes | None = None

    @classmethod
    def of(cls, value: Any) -> Self:
        if not isinstance(value, str | os.PathLike) or value == "":
            raise Unfit("a file's name, or the text of a tree", value)
        return value if isinstance(value, cls) else cls(os.fspath(value))

    @classmethod
    def holding(cls, name: str, text: str) -> Self:
        """As if a file of this name had been read."""
        source = cls(name)
        source._content = text.encode()
        return source

    @property
    def name(self) -> str:
        return "the outline" if "\n" in self else name_of(Path(self))

    @property
    def text(self) -> str:
        return str(self) if "\n" in self else _decoded(self.loaded()._content or b"", self.name)

    def loaded(self) -> Self:
        if self._content is None and "\n" not in self:
            self._content = _content_of(Path(self))
        return self


def read_text(path: Path) -> str:
    return _decoded(_content_of(path), name_of(path))


def _content_of(path: Path) -> bytes:
    with open_binary(path) as file:
        return bytes(file.read(MOST_BYTES + 1))


def _decoded(content: bytes, name: str) -> str:
    """--encoding is the data's alone: a table from Excel in GBK often has a tree in UTF-8 beside it."""
    stream = Stream(io.BufferedReader(io.BytesIO(content)), name, None)
    stream.fill(MOST_BYTES + 1)
    if max(len(content), len(stream.buffer)) > MOST_BYTES:
        raise DtreeError(f"{name} is over the limit of {MOST_BYTES >> 20} MiB for a written tree.")
    if stream.is_workbook or stream.is_parquet:
        raise DtreeError(f"{name} is not plain text. Save it as a .txt file, in UTF-8.")
    try:
        return stream.buffer.decode("utf-8-sig")
    except UnicodeError as error:
        raise DtreeError(
            f"{name} is not text in UTF-8. Save it as UTF-8, or set DTREE_ENCODING to its encoding."
        ) from error
