"""Rows of a text file that have been split into cells."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from dtcli.data.schema import Kind
from dtcli.data.table import Floats, Ints
from dtcli.io.source import ALL, Block, DistinctTexts, rows_where
from dtcli.io.text.kernels.labels import decoded, distinct
from dtcli.io.text.kernels.numbers import read_numbers
from dtcli.io.text.stream import ENCODING_ADVICE

if TYPE_CHECKING:
    from dtcli.io.text.source import TextSource

NO_ROWS = np.empty(0, np.int32)
SAFE_LENGTH = 15  # a float holds any number of this many digits


class TextBlock(Block):
    """`spans` holds the start and length in `text` of each cell, by column. See cells.py."""

    source: "TextSource"

    def __init__(self, source: "TextSource", text: bytearray, spans: Ints, lines: Ints) -> None:
        self.source, self.text, self.spans, self.lines = source, text, spans, lines
        self._numbers: dict[tuple[int, str], tuple[Floats, int]] = {}  # by column and mark; see `prepare`
        self._distinct: dict[int, tuple[Ints, Ints]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def prepare(self, marks: Mapping[int, str], labels: Sequence[int]) -> None:
        if marks:
            out = np.empty((len(marks), len(self)))
            unread = self._read_numbers(marks, out)
            self._numbers = {key: (out[at], unread[at]) for at, key in enumerate(marks.items())}
        if labels:
            found = distinct(memoryview(self.text), self.spans.data, labels)
            self._distinct = dict(zip(labels, found, strict=True))

    def words(self, column: int, rows: slice | Ints = ALL, verbatim: bool = False) -> DistinctTexts:
        spans = self.spans[column, rows]
        prepared = self._distinct.pop(column, None) if rows is ALL else None
        codes, first_rows = prepared or distinct(memoryview(self.text), spans[np.newaxis].data, [0])[0]
        lines = self.lines[rows][first_rows].tolist()
        texts = decoded(self.text, spans[first_rows].data, self.source.omitted(column))
        if len(texts) < len(lines):
            raise self.source.error(lines[len(texts)], f"this is not UTF-8. {ENCODING_ADVICE}")
        return DistinctTexts(texts if verbatim else self.source.clean(texts), codes, lines)

    def unread_rows(self, column: int, mark: str, out: Floats, kind: Kind = "numeric") -> Ints:
        if kind != "numeric":
            return np.arange(len(self), dtype=np.int32)
        if prepared := self._numbers.pop((column, mark), None):
            out[:], unread = prepared
        else:
            [unread] = self._read_numbers({column: mark}, out[np.newaxis])
        return rows_where(np.isinf(out)) if unread else NO_ROWS

    def _read_numbers(self, marks: Mapping[int, str], out: Floats, as_typed: bool = False) -> list[int]:
        blanks = not (as_typed or self.source.declared)  # in ARFF, '' and '?' are texts like any other
        return read_numbers(memoryview(self.text), self.spans.data, marks, not as_typed, blanks, out.data)

    def rows_without_numbers(self, column: int) -> Ints:
        """Those whose cell is anything but a plain number with a decimal point."""
        values = np.empty((1, len(self)))
        self._read_numbers({column: "."}, values, as_typed=True)
        return rows_where(np.isinf(values[0]) | (self.spans[column, :, 1] < 0))

    def long_rows(self, column: int) -> Ints:
        return rows_where(self.spans[column, :, 1] > SAFE_LENGTH)

    def take(self, rows: slice) -> "TextBlock":
        return TextBlock(self.source, self.text, self.spans[:, rows], self.lines[rows])
