"""A table's inputs, coded and sorted once, for every tree that will grow on its rows."""

import copy
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.greedy.kernels import coding
from dtcli.learn.greedy.lists import Lists, select, sort_labels, sort_numbers
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.tolerance import SAME_VALUE
from dtcli.runtime import scratch, threads

# An attribute with up to this many values is coded in a byte, and counted into a histogram at each node. One
# with more is kept in a sorted list: at small nodes, a histogram costs more to clear and read than to fill.
FEW_VALUES = 64
WORTH_THREADS = 100_000  # cells


class Presorted:
    """The arrays by attribute cover the whole schema."""

    def __init__(self, table: Table, once: bool = False) -> None:
        """With `once`, the first tree uses the sorted lists up, which saves a copy. They aren't sorted until
        it asks for them, which BOAT never does.
        """
        self.table, self._once = table, once
        inputs = table.schema.inputs
        self.levels = np.zeros(len(table.columns), np.int32)  # how many values there are
        self.spacings = np.zeros((len(table.columns), 4), np.int32)  # as coding.py describes
        self.denominators = np.zeros(len(table.columns))  # of those that are listed as decimals
        self.complete = True  # no input has a missing value
        self._parallel = len(table) * len(inputs) > WORTH_THREADS
        # A histogram can't show rows of weight 0, nor how many rows make up a weight, and J48's cuts
        # depend on both.
        self._weightless = bool(table.weights.min(initial=1) == 0)
        self._heavy = bool(table.weights.max(initial=1) > 1)
        self.cells = self._code_few_valued(inputs)
        self.listed = np.array([a for a in inputs if self.cells.slots[a] < 0], np.int32)
        self._sorted: Lists | None = None if once else self._sort()

        self.origins = np.zeros(0, np.int32)  # of a subset: its rows' numbers in the whole table
        self._tabulated = int(min(table.weights.sum(), 2 * len(table)))
        _ = self.xlogx  # now, while all the threads are free

    @property
    def is_subset(self) -> bool:
        return len(self.origins) > 0

    @cached_property
    def xlogx(self) -> Floats:
        table = scratch.empty(max(1 << 13, self._tabulated) + 2)

        def fill(block: slice) -> None:
            numbers = np.arange(block.start, block.stop, dtype=float)
            numbers[0] = max(numbers[0], 1)  # 0·log 0 is 0, as is 1·log 1
            np.multiply(numbers, np.log2(numbers, out=table[block]), out=table[block])

        self._each(fill, [*scratch.blocks(len(table))])
        return table

    def subset(self, rows: Ints, weight: float) -> "Presorted":
        """Just what it takes to grow a subtree of these rows, numbered from 0, given their sorted lists."""
        subset, table = copy.copy(self), self.table
        columns = tuple(column[:0].copy() for column in table.columns)
        subset.table, subset.cells = Table(table.schema, columns, np.zeros(0)), self.cells.take(rows)
        subset.origins = scratch.take(self.origins, rows) if len(self.origins) else scratch.copy(rows)
        subset._sorted, subset._tabulated = None, min(self._tabulated, int(weight) + 1)
        vars(subset).pop("xlogx", None)
        return subset

    def part(self, rows: range) -> "Presorted":
        """For one subtree of these rows, numbered from 0, which sorts lists of its own. Nothing is copied."""
        part, cells, schema = copy.copy(self), self.cells, self.table.schema
        part.cells = cells._replace(
            starts=cells.starts + rows.start, byte_codes=cells.byte_codes[rows.start : rows.stop]
        )
        columns = [column[:0] for column in self.table.columns]
        for attribute in self.listed:
            columns[attribute] = part.cells.column(attribute, len(rows))
        part.table = Table(schema, tuple(columns), self.table.weights[: len(rows)])
        part.levels, part.spacings = self.levels.copy(), self.spacings.copy()
        part.denominators = np.zeros_like(self.denominators)
        part._sorted, part._once = None, True
        return part

    def lists(self, rows: Ints) -> Lists:
        """A sorted list of these rising rows for each listed attribute, and a spare."""
        source = self._sort() if self._sorted is None else self._sorted
        if self._once:
            self._sorted = None
            if len(rows) == len(self.table):
                return source
        target = source if self._once else self._room(len(rows))
        with scratch.in_memory():
            new_rows = scratch.full(len(self.table), -1, np.int32)
        for block in scratch.blocks(len(rows)):
            new_rows[rows[block]] = np.arange(block.start, block.stop, dtype=np.int32)
        self._each(lambda at: select(source[at], new_rows, target[at], len(rows)), range(len(self.listed)))
        return target

    def _each(self, function: Any, items: Any) -> list[Any]:
        return threads.each(function, items, parallel=self._parallel)

    def _room(self, rows: int) -> Lists:
        """Shared rows need more. What is never touched takes no memory."""
        return scratch.empty((len(self.listed) + 1, rows + 1 if self.complete else 2 * rows + 64), np.int64)

    def _code_few_valued(self, inputs: list[int]) -> Cells:
        table = self.table
        codes = scratch.empty((len(inputs), len(table)), np.uint8)
        ranks = np.zeros((len(inputs), 256), np.uint8)
        levels = np.full((len(inputs), FEW_VALUES + 2), np.nan)

        def code(at: int) -> bool:
            found = self._code(inputs[at], codes[at])
            if found is not None:
                values = np.array(sorted({*found[~np.isnan(found)].tolist()}))  # np.unique imports numpy.ma
                levels[at, : len(values)], self.levels[inputs[at]] = values, len(values)
                ranks[at, : len(found)] = np.searchsorted(values, found)
                self.spacings[inputs[at], 1] = FEW_VALUES * np.any(values[:-1] + SAME_VALUE >= values[1:])
            if self.complete and table.missing(inputs[at]).any():
                self.complete = False
            return found is not None

        chosen = np.flatnonzero(self._each(code, range(len(inputs)))).astype(np.int32)
        self.coded = np.array(inputs, np.int32)[chosen]
        by_row = scratch.empty((len(table), max(len(chosen), 1)), np.uint8)
        arrays = [*map(view, (codes, chosen, ranks, by_row))]
        step = 1 << 16
        self._each(
            lambda at: coding.interleave(at, min(at + step, len(table)), *arrays), range(0, len(table), step)
        )
        cells = Cells.plain(table, sorted({*inputs} - {*self.coded.tolist()}))
        cells.slots[self.coded] = np.arange(len(chosen))
        return cells._replace(byte_codes=by_row, levels=levels[chosen]) if len(chosen) else cells

    def _code(self, attribute: int, codes: NDArray[np.uint8]) -> Floats | None:
        """If the attribute has few values: fill its codes, and return the value of each."""
        column, declared = self.table.columns[attribute], self.table.schema.attributes[attribute]
        if declared.kind == "nominal":
            self.levels[attribute] = count = len(declared.values)
            if count > FEW_VALUES:
                return None
            np.minimum(column.view(np.uint32), count, out=codes, casting="unsafe")  # -1 is the largest
            return np.append(np.arange(count, dtype=float), np.nan)
        seen = np.empty(FEW_VALUES, np.uint64)
        count = coding.intern(
            *map(view, (column.view(np.uint64), codes, seen, np.full(1 << 12, 255, np.uint8)))
        )
        found = seen[:count].view(np.float64) + 0.0  # -0 and 0 are one value
        return None if count < 0 or self._weightless or (self._heavy and np.isnan(found).any()) else found

    def _sort(self) -> Lists:
        lists = self._room(len(self.table))

        def sort(at: int) -> None:
            attribute, entries = self.listed[at], lists[at, : len(self.table)]
            if self.table.schema.attributes[attribute].kind == "nominal":
                sort_labels(self.table.columns[attribute], entries)
            else:
                codes = sort_numbers(self.table.columns[attribute], entries)
                self.levels[attribute], self.spacings[attribute], self.denominators[attribute] = codes

        self._each(sort, range(len(self.listed)))
        return lists
