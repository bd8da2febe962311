"""A table's inputs, sorted once, for every tree that will grow on its rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli import threads
from dtcli.data.table import Floats, Ints, Table
from dtcli.grow.kernels import coding
from dtcli.model.buffers import view
from dtcli.model.cells import Cells

# An attribute with up to this many values is counted into a table at each node. One with more is kept in a
# sorted list, since at small nodes it would cost more to clear and read its table than to fill it.
NARROW = 40
HASHED = 1 << 14  # up to this many distinct values, hashing the cells is quicker than sorting them


class Coded(NamedTuple):
    values: Floats  # rising; the code after the last stands for a missing cell
    narrow: bool
    reach: int


class Ranking:
    """Each cell as the rank of its value. The arrays by attribute cover the whole schema."""

    def __init__(self, table: Table) -> None:
        self.table = table
        inputs = table.schema.inputs
        # A count table can't show rows of weight 0, nor how many rows make up a weight, and J48's cuts
        # depend on both.
        self._weightless = bool(table.weights.min(initial=1) == 0)
        self._heavy = bool(table.weights.max(initial=1) > 1)
        # Each attribute fills its row in just one of these; memory that is never touched costs nothing.
        self._thin = np.empty((len(table.columns), len(table)), np.uint8)
        self._wide = np.empty((len(table.columns), len(table)), np.int32)
        coded = dict(zip(inputs, threads.each(self._code, inputs), strict=True))

        self.narrow = np.array([a for a in inputs if coded[a].narrow], np.int32)
        self.listed = np.array([a for a in inputs if not coded[a].narrow], np.int32)
        self.levels, self.reaches = np.zeros((2, len(table.columns)), np.int32)
        self.levels[inputs] = [len(column.values) for column in coded.values()]
        self.reaches[inputs] = [column.reach for column in coded.values()]
        self.cells = self._pack(coded)
        del self._thin

        whole = np.arange(max(1 << 13, min(table.weights.sum(), 2 * len(table))) + 2, dtype=float)
        self.xlogx = whole * np.log2(np.maximum(whole, 1))

    def values(self, attribute: int, rows: Ints) -> Floats:
        """The distinct values that these rows have, rising."""
        start, levels, slot = (
            self.cells.starts[attribute],
            self.levels[attribute],
            self.cells.slots[attribute],
        )
        values = self.cells.values[start : start + levels]
        if len(rows) == len(self.table):
            return values
        present = np.zeros(levels + 1, bool)
        present[self.cells.narrow[rows, slot] if slot >= 0 else self._wide[attribute][rows]] = True
        return values[present[:-1]]

    def sort_into(self, lists: NDArray[np.int64], rows: Ints) -> None:
        """Fill a sorted list of the rows for each listed attribute. This takes no comparisons."""

        def fill(strip: int) -> None:
            attribute = self.listed[strip]
            places = np.zeros(self.levels[attribute] + 2, np.int32)
            coding.sort_rows(*map(view, (self._wide[attribute], rows, places, lists[strip])))

        threads.each(fill, range(len(self.listed)))

    def _code(self, attribute: int) -> Coded:
        column, declared = self.table.columns[attribute], self.table.schema.attributes[attribute]
        if declared.kind == "nominal":
            values = np.arange(len(declared.values), dtype=float)
            narrow = len(values) <= NARROW
            codes = (self._thin if narrow else self._wide)[attribute]
            np.minimum(column.view(np.uint32), len(values), out=codes, casting="unsafe")  # -1 is the largest
            return Coded(values, narrow, 0)

        numbers, seen = np.empty(len(column), np.int32), np.empty(HASHED, np.uint64)
        arrays: tuple[Any, ...] = column.view(np.uint64), numbers, seen, np.full(1 << 16, -1, np.int32)
        count = coding.intern(*map(view, arrays))
        if count < 0:
            values, narrow = _rank(column, self._wide[attribute]), False
        else:
            distinct, ranks = seen[:count].view(np.float64), np.empty(count, np.int32)
            values = _rank(distinct, ranks)
            inexact = self._weightless or (self._heavy and np.isnan(distinct).any())
            narrow = len(values) <= NARROW and not inexact
            codes = (self._thin if narrow else self._wide)[attribute]
            np.take(ranks.astype(codes.dtype), numbers, out=codes, mode="wrap")
        return Coded(values, narrow, coding.reach(view(values)))

    def _pack(self, coded: dict[int, Coded]) -> Cells:
        slots = ~np.arange(len(self.levels), dtype=np.int32)
        slots[self.narrow] = np.arange(len(self.narrow))
        narrow = np.empty((len(self.table), max(len(self.narrow), 1)), np.uint8)
        coding.interleave(*map(view, (self._thin, self.narrow, narrow)))
        starts = np.cumsum(self.levels + 1, dtype=np.int64) - self.levels - 1
        values = np.full(starts[-1] + self.levels[-1] + 1, np.nan)
        for attribute, column in coded.items():
            values[starts[attribute] :][: len(column.values)] = column.values
        return Cells(narrow, self._wide, slots, starts, values)


def _rank(column: Floats, ranks: Ints) -> Floats:
    """Fill `ranks`, and return the distinct values."""
    missing = np.isnan(column)
    if missing.any():  # numpy's quickest sort takes no NaN
        known = np.flatnonzero(~missing)
        order = known[np.argsort(column[known])]
    else:
        order = np.argsort(column)
    values = np.empty(len(order))
    count = coding.rank(*map(view, (column, order, ranks, values)))
    ranks[missing] = count
    values = values[:count]
    values += 0.0  # -0 and 0 are one value, and which of them sorts first varies
    return values
