"""What every source of rows offers, whether it scans text (text/source.py) or has types (typed.py)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dtcli.data.schema import Attribute, Kind
from dtcli.data.table import Floats, Ints
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.text.kernels.labels import recode
from dtcli.limits import MAX_COLUMNS

ALL = slice(None)  # rows


class DistinctTexts(NamedTuple):
    """A column as its distinct texts, in order of appearance."""

    texts: list[str | None]  # None is a missing value
    codes: Ints  # each cell's position in `texts`
    lines: list[int]  # where each text first stands

    def recode(self, new_codes: list[int], out: Ints) -> list[int]:
        """Put the new code of each cell's text in `out`. Returns how often each text occurs."""
        return recode(self.codes.data, new_codes, out.data)


class Block(ABC):
    """Consecutive rows of a source, not yet converted."""

    source: "Source"
    lines: Ints  # of each row, counted from 1

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: slice) -> "Block": ...

    @abstractmethod
    def words(self, column: int, rows: slice | Ints = ALL, verbatim: bool = False) -> DistinctTexts:
        """The cells as text: tidied and with None for missing values, unless `verbatim`."""

    @abstractmethod
    def unread_rows(self, column: int, mark: str, out: Floats, kind: Kind = "numeric") -> Ints:
        """Put in `out` the values of this kind that are quick to read. Returns the other rows."""

    @abstractmethod
    def long_rows(self, column: int) -> Ints:
        """The rows that may have more digits than a table's floats hold."""

    def prepare(self, marks: Mapping[int, str], labels: Sequence[int]) -> None:  # noqa: B027
        """Do now, for many columns at once, what `unread_rows` and `words` will be asked. Any thread may."""

    def floats(self, column: int) -> Floats | None:
        """The column itself, if a table can use it without a copy."""
        return None

    def stored_kind(self, column: int) -> Kind | None:
        """The column's type, if its storage leaves no doubt."""
        return None

    def categories(self, column: int) -> Attribute | None:
        """The attribute of a column that is stored with a list of its labels."""
        return None


class Source(ABC):
    """A table whose column names are known, and whose rows come in batches of blocks."""

    names: list[str]
    first_column = 0  # those before it hold row labels
    declared: Sequence[Attribute] = ()  # by an ARFF header
    title: str | None = None
    has_weights = False  # in one more column, after the named ones
    delimiter = ","
    bare_na = False  # an unquoted NA is a missing value

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options
        self.notes: list[str] = []  # guesses about the layout
        self.prepare: Callable[[Block], None] = lambda _: None  # spare threads may call it on coming blocks

    @abstractmethod
    def batches(self) -> Iterator[list[Block]]:
        """The rows, in order, a few blocks at a time."""

    @abstractmethod
    def no_rows(self) -> Block: ...

    @abstractmethod
    def progress(self) -> tuple[int, int | None, bool]:
        """How much has been read, of how much if that is known, and whether that was all."""

    @abstractmethod
    def place(self, line: int) -> str:
        """Such as "line 7" or "row 7"."""

    def error(self, line: int, text: str) -> DtreeError:
        return DtreeError(f"{self.name}, {self.place(line)}: {text}")

    def empty(self) -> DtreeError:
        return DtreeError(f"{self.name}: there is a header, but no rows below it.")

    def select(self, columns: Collection[int]) -> None:  # noqa: B027
        """Say, before the first batch, that no other columns will be asked for."""

    def check_width(self, columns: int) -> None:
        if columns > MAX_COLUMNS:
            raise DtreeError(f"{self.name}: there are more columns than the limit of {MAX_COLUMNS:,}.")

    def first_and_batches(self) -> tuple[Block, Iterator[list[Block]]]:
        """For reading the whole source, which must have rows: a block to guess from, and all batches."""
        batches = self.batches()
        if (batch := next(batches, None)) is None:
            raise self.empty()
        return batch[0], chain([batch], batches)


def numbered_names(count: int) -> list[str]:
    """Weka's, for columns that have none."""
    return [f"att{number}" for number in range(1, count + 1)]


def rows_where(chosen: np.ndarray) -> Ints:
    return np.flatnonzero(chosen).astype(np.int32)
