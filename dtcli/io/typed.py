"""Sources that hand over typed columns, such as a workbook or a DataFrame. Nothing in them is scanned.

A new one needs only to give `TypedSource` its names, and each column as `Stored` or `Coded`.
"""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from numbers import Number
from typing import Any

import numpy as np

from dtcli.data.schema import Attribute, Kind
from dtcli.data.table import Column, Floats, Ints
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.source import Block, DistinctTexts, Source, rows_where
from dtcli.io.text.kernels.labels import distinct_items
from dtcli.io.values.numbers import StoredNumber
from dtcli.io.values.spelling import ALWAYS_MISSING, tidy
from dtcli.io.values.times import format_time
from dtcli.messages import quoted

KINDS: dict[str, Kind] = {"f": "numeric", "i": "numeric", "u": "numeric", "M": "date", "m": "time"}


class Stored:
    """An array of numbers, truth values, datetime64 in UTC, or timedelta64."""

    def __init__(self, cells: Column, is_whole: bool = False) -> None:
        self.cells, self.kind = cells, KINDS.get(cells.dtype.kind)
        self.is_whole = is_whole  # integers, held as floats for the sake of NaN

    def fill(self, kind: Kind, rows: slice, out: Floats) -> None:
        """With the cells' values; infinite for those that aren't of this kind."""
        cells = self.cells[rows]
        if kind != (self.kind or "numeric"):
            out[:] = np.inf
        elif kind == "date":
            out[:] = np.where(np.isnat(cells), np.nan, cells.astype("datetime64[ms]").astype(np.int64))
        else:
            out[:] = cells / np.timedelta64(1, "s") if kind == "time" else cells

    def texts_of(self, cells: Column) -> list[str | None]:
        return [text_of(cell) for cell in cells]


class Coded:
    """Values of any types, and each cell's position among them: -1 if it is missing.

    The kind is "nominal" if the values are all labels, in this order, and "string" if no tree can use them.
    """

    def __init__(
        self, cells: Ints, values: Sequence[Any], kind: Kind | None = None, ordered: bool = False
    ) -> None:
        self.cells, self.values, self.kind, self.ordered = cells, values, kind, ordered

    @classmethod
    def of(cls, values: Iterable[Any], kind: Kind | None = None) -> "Coded":
        codes: dict[tuple[type, Any], int] = {}  # by type too, since True == 1
        cells = [codes.setdefault((type(value), value), len(codes)) for value in values]
        return cls(np.array(cells, np.int32), [value for _, value in codes], kind)

    @cached_property
    def texts(self) -> list[str | None]:
        return [*map(text_of, self.values), None]

    @cached_property
    def _numbers(self) -> Floats:
        unread = (np.nan if text is None else np.inf for text in self.texts)
        pairs = zip(self.texts, unread, strict=True)
        return np.array([float(text) if isinstance(text, StoredNumber) else other for text, other in pairs])

    def fill(self, kind: Kind, rows: slice, out: Floats) -> None:
        out[:] = self._numbers[self.cells[rows]] if kind == "numeric" else np.inf

    def texts_of(self, cells: Column) -> list[str | None]:
        return [self.texts[code] for code in cells.tolist()]


Values = Stored | Coded


def integers(cells: Column, missing: Column) -> Values:
    """Whole numbers, of which some are missing."""
    if not _are_long(cells[~missing]).any():
        return Stored(np.where(missing, np.nan, cells), is_whole=True)
    values, codes = np.unique(cells, return_inverse=True)
    return Coded(np.where(missing, -1, codes).astype(np.int32), values.tolist())


def _are_long(wholes: Column) -> Column:
    return np.asarray(np.abs(wholes.astype(float)) >= 2**53)


def label_text(value: Any) -> str:
    """A label as a file would have it. One missing value turns whole numbers into floats, so 1.0 is 1."""
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole and abs(float(value)) < 1e16 else value)


def text_of(value: Any) -> str | None:
    """The value as a label, or in a message. It can be read in only one way."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if value is None or (np.isscalar(value) and value != value):
        return None
    if isinstance(value, np.timedelta64 | datetime.timedelta):
        return format_time(np.timedelta64(value) / np.timedelta64(1, "s"), in_full=True)
    if isinstance(value, np.datetime64):
        is_whole = value.dtype != "datetime64[D]" and value == value.astype("datetime64[s]")
        return str(np.datetime_as_string(value, "s" if is_whole else None))
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    is_number = isinstance(value, Number) and not isinstance(value, bool)
    return StoredNumber(label_text(value)) if is_number else str(value)


class TypedSource(Source):
    """`column` is asked only for the columns that are read. `places` numbers or labels the rows."""

    def __init__(
        self, name: str, names: list[str], column: Callable[[int], Values], places: Any, options: ReadOptions
    ) -> None:
        super().__init__(name, options)
        self.names, self.column, self.places = names, cache(column), places
        self.missing = ALWAYS_MISSING.union(options.na)
        self.check_width(len(names))
        if twice := [text for text, count in Counter(filter(None, names)).items() if count > 1]:
            raise DtreeError(f"{name}: two columns have the same name, {quoted(twice[0])}. Rename one.")

    def empty(self) -> DtreeError:
        return DtreeError(f"{self.name} is empty.")

    def place(self, line: int) -> str:
        return f"row {self.places[line - 1]}"

    def progress(self) -> tuple[int, int | None, bool]:
        return len(self.places), len(self.places), True

    def batches(self) -> Iterator[list[Block]]:
        if len(self.places):
            yield [TypedBlock(self, self.column, range(len(self.places)))]

    def no_rows(self) -> Block:
        return TypedBlock(self, self.column, range(0))


class TypedBlock(Block):
    """These `rows` of the arrays that `column` gives. `before` rows of the source precede the arrays."""

    source: TypedSource

    def __init__(
        self, source: TypedSource, column: Callable[[int], Values], rows: range, before: int = 0
    ) -> None:
        self.source, self.column, self.before = source, column, before
        self.rows = slice(rows.start, rows.stop)
        self.lines = np.arange(before + rows.start + 1, before + rows.stop + 1, dtype=np.int32)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: slice) -> Block:
        return TypedBlock(self.source, self.column, range(self.rows.start, self.rows.stop)[rows], self.before)

    def words(self, column: int, rows: slice | Ints = slice(None), verbatim: bool = False) -> DistinctTexts:
        values = self.column(column)
        cells = values.cells[self.rows][rows]
        codes, firsts = distinct_items(cells)
        texts = values.texts_of(cells[firsts])
        if self.source.declared or values.kind == "nominal":
            texts = [None if text in self.source.options.na and not verbatim else text for text in texts]
        elif not verbatim:
            tidied = (tidy(text) if type(text) is str else text for text in texts)
            texts = [None if text in self.source.missing else text for text in tidied]
        return DistinctTexts(texts, codes, self.lines[rows][firsts].tolist())

    def unread_rows(self, column: int, mark: str, out: Floats, kind: Kind = "numeric") -> Ints:
        self.column(column).fill(kind, self.rows, out)
        return rows_where(np.isinf(out))

    def long_rows(self, column: int) -> Ints:
        cells = (values := self.column(column)).cells[self.rows]
        if isinstance(values, Coded):
            return np.arange(len(self), dtype=np.int32)
        if values.kind == "date":
            return rows_where(cells > cells.astype("datetime64[ms]"))
        return rows_where(_are_long(cells) if cells.dtype.kind in "iu" else cells[:0])

    def floats(self, column: int) -> Floats | None:
        cells = self.column(column).cells[self.rows]
        fits = cells.dtype == np.float64 and cells.flags.c_contiguous and not np.isinf(cells).any()
        return np.asarray(cells) if fits else None

    def stored_kind(self, column: int) -> Kind | None:
        kind = self.column(column).kind
        return None if kind == "numeric" and len(self.long_rows(column)) else kind  # they may be codes

    def categories(self, column: int) -> Attribute | None:
        values, missing = self.column(column), tuple(dict.fromkeys(self.source.options.na))
        if not isinstance(values, Coded) or values.kind != "nominal":
            return None
        labels = dict.fromkeys(str(text) for text in values.texts if text is not None and text not in missing)
        return Attribute(self.source.names[column], "nominal", (*labels,), values.ordered, False, missing)
