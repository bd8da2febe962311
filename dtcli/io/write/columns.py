"""Named columns on their way to a file, and the bytes of their cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import orjson

from dtcli.data.table import Floats, Ints
from dtcli.io.source import Block
from dtcli.io.text.block import TextBlock
from dtcli.io.text.kernels.labels import distinct_items
from dtcli.io.values.spelling import unguard_formula
from dtcli.io.write.kernels.join import place

Formatter = Callable[[str | None], str]  # how a format writes a text, or a missing value


class EncodedCells(NamedTuple):
    """Each cell as (start, length) in `text`."""

    text: bytearray
    spans: Ints


@dataclass(repr=False, eq=False)
class TextColumn:
    name: str
    texts: Sequence[str | None]
    codes: Ints  # positions in `texts`, or MISSING_CODE
    arff_type: str | Sequence[str] | None = None  # or the values to declare; by default, the texts

    def __len__(self) -> int:
        return len(self.codes)

    def encoded(self, format_cell: Formatter) -> EncodedCells:
        texts = [format_cell(text).encode() for text in (*self.texts, None)]
        lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        spans = np.stack([np.cumsum(lengths) - lengths, lengths], axis=1, dtype=np.int32)
        return EncodedCells(bytearray().join(texts), spans.take(self.codes, axis=0))

    def cells(self) -> list[str | None]:
        texts = [*self.texts, None]
        return [texts[code] for code in self.codes.tolist()]


class LongNumbers(TextColumn):
    """Numbers as their digits, since some have more than a float holds."""

    def encoded(self, format_cell: Formatter) -> EncodedCells:
        return super().encoded(lambda text: text or format_cell(None))


class Untyped(TextColumn):
    """Cells that the model gives no type. They may all be numbers."""


class Times(TextColumn):
    """Times of day or durations, written like 36:00:30.5."""


@dataclass(repr=False, eq=False)
class NumberColumn:
    name: str
    values: Floats  # finite, or NaN for a missing value

    def __len__(self) -> int:
        return len(self.values)

    def encoded(self, format_cell: Formatter) -> EncodedCells:
        """In the fewest digits that read back the same. Each distinct value is formatted once."""
        codes, first_rows = distinct_items(self.values)
        listed = orjson.dumps(self.values[first_rows], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
        text = bytearray(listed.replace(b".0,", b",").replace(b"null", format_cell(None).encode()))
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(","))
        lengths = np.diff(ends, prepend=-1) - 1
        return EncodedCells(
            text, np.stack([ends - lengths, lengths], axis=1, dtype=np.int32).take(codes, axis=0)
        )


class WholeNumbers(NumberColumn):
    """For a format that tells them from other numbers."""


@dataclass(repr=False, eq=False)
class InputColumn:
    """A column of the input, as it stands there."""

    name: str
    block: Block
    column: int
    typed: Callable[[], TextColumn | NumberColumn] | None = None  # its values, for a format that has types

    def __len__(self) -> int:
        return len(self.block)

    def as_text(self, rows: slice | Ints = slice(None)) -> TextColumn:
        texts, codes, _ = self.block.words(self.column, rows, verbatim=True)
        if isinstance(self.block, TextBlock) and not self.block.source.declared:  # only R's NA has no text
            texts = ["NA" if text is None else unguard_formula(text) for text in texts]
        elif not self.block.source.declared:
            texts = [unguard_formula(text or "") for text in texts]
        return TextColumn(self.name, texts, codes)

    def encoded(self, format_cell: Formatter) -> EncodedCells:
        """For delimited text, where plain numbers can be copied as they are."""
        if not isinstance(block := self.block, TextBlock):
            return self.as_text().encoded(format_cell)
        spans = block.spans[self.column]
        rows = block.rows_without_numbers(self.column)
        if len(rows) > len(block) // 2:
            return self.as_text().encoded(format_cell)
        if not len(rows):
            return EncodedCells(block.text, spans)
        others, spans = self.as_text(rows).encoded(format_cell), spans.copy()
        spans[rows] = others.spans + np.array([len(block.text), 0])
        return EncodedCells(block.text + others.text, spans)


OutColumn = TextColumn | NumberColumn | InputColumn


def with_types(column: OutColumn) -> TextColumn | NumberColumn:
    return (column.typed or column.as_text)() if isinstance(column, InputColumn) else column


def joined(columns: Sequence[EncodedCells], leads: Sequence[str], end: str) -> bytearray:
    """Rows in which each cell follows its column's lead, and `end` follows the last."""
    rows = len(columns[0].spans)
    columns = [*columns, EncodedCells(bytearray(1), np.zeros((rows, 2), np.int32))]
    fixed = [text.encode() for text in (*leads, end)]
    lengths = np.full(rows, sum(map(len, fixed)), np.int64)
    for column in columns:
        lengths += column.spans[:, 1]
    out, ends = bytearray(int(lengths.sum())), np.cumsum(lengths) - lengths
    for column, lead in zip(columns, fixed, strict=True):
        place(memoryview(out), memoryview(ends), memoryview(column.text), memoryview(column.spans), lead)
    return out


def unused_name(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name
