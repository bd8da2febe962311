"""Which branch a row takes. Growing, pruning and predicting all ask here."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import splits
from dtcli.model.buffers import view
from dtcli.model.cells import IN_NUMBERS, Cells

HEADER = cython.declare(Index, splits.HEADER)
VALUES = cython.declare(Index, splits.SplitKind.VALUES)
EQUALS = cython.declare(Index, splits.SplitKind.EQUALS)
CUTS = cython.declare(Index, splits.SplitKind.CUTS)
GROUPS = cython.declare(Index, splits.SplitKind.GROUPS)
SIDES = cython.declare(Index, splits.SplitKind.SIDES)
ALWAYS = cython.declare(Index, splits.SplitKind.ALWAYS)
OBLIQUE = cython.declare(Index, splits.SplitKind.OBLIQUE)
NUMBERS = cython.declare(Index, IN_NUMBERS)
BLOCK = cython.declare(Index, 1 << 10)  # rows
NAN = cython.declare(double, float("nan"))


class Router:
    def __init__(self, tree: Any, cells: Cells) -> None:
        self.slots, self.starts, self.numbers, self.codes, self.byte_codes, self.levels = map(view, cells)
        self.by_value = view(np.empty(1 << 12, np.int32))
        self.values, self.sums = view(np.empty(BLOCK)), view(np.empty(BLOCK))
        self.follow(tree)

    def follow(self, tree: Any) -> None:
        self.counts = view(tree.counts)
        self.first_child = view(tree.first_child)
        self.branches = view(tree.branches)
        self.test_start = view(tree.test_start)
        self.test_stop = view(tree.test_stop)
        self.records = view(tree.records)

    def cell(self, attribute: Index, row: Index) -> double:
        slot = self.slots[attribute]
        if slot >= 0:
            return self.levels[slot, self.byte_codes[row, slot]]
        if slot == NUMBERS:
            return self.numbers[self.starts[attribute] + row]
        code = self.codes[self.starts[attribute] + row]
        return code if code >= 0 else NAN

    def answer(self, at: Index, row: Index) -> Index:
        """The branch that the record at `at` gives the row, or -1."""
        kind = cython.cast(Index, self.records[at])
        count: Index = cython.cast(Index, self.records[at + 2])
        first = at + HEADER
        if kind == ALWAYS:
            return cython.cast(Index, self.records[first])
        value: double = self.cell(cython.cast(Index, self.records[at + 1]), row)
        if kind == OBLIQUE:
            value = 0.0
            count >>= 1
            for term in range(first + 1, first + 1 + count):
                value += self.records[term + count] * self.cell(cython.cast(Index, self.records[term]), row)
            count = 1
        if value != value:
            return -1
        if kind == VALUES:
            return cython.cast(Index, value)
        if kind == EQUALS:
            return value != self.records[first]
        if kind in (CUTS, OBLIQUE):
            return self._count_below(first, count, value)
        if kind == SIDES:
            return cython.cast(Index, self.records[first + 1 + (value > self.records[first])])
        count >>= 1
        place = first + self._count_below(first, count, value)
        if place == first + count or self.records[place] != value:
            return -1
        return cython.cast(Index, self.records[place + count])

    def answers(self, records: cython.const[cython.int][::1], row: Index) -> list[int]:
        """What each of these records, given by where it starts, answers for the row."""
        return [self.answer(records[i], row) for i in range(records.shape[0])]

    def assign(
        self,
        node: Index,
        rows: cython.const[cython.int][::1],
        start: Index,
        size: Index,
        branch: cython.int[::1],
    ) -> None:
        """Give each of `size` rows its branch at the node; one past the last stands for no answer."""
        missing: Index = self.branches[node]
        at: Index = self.test_start[node]
        past: Index = self._tabulate(at, size, missing) if self.records[at] == GROUPS else 0
        kind = cython.cast(Index, self.records[at])
        if past or kind in (VALUES, EQUALS, OBLIQUE) or (kind == CUTS and self.records[at + 2] == 1):
            for block in range((size + BLOCK - 1) // BLOCK):  # the commonest tests go quickest
                first: Index = block * BLOCK
                count: Index = min(size - first, BLOCK)
                if kind == OBLIQUE:
                    self._add_terms(at, rows, start + first, count)
                else:
                    self._fetch(cython.cast(Index, self.records[at + 1]), rows, start + first, count)
                self._to_branches(at, past, missing, branch, first, count)
            at += HEADER + cython.cast(Index, self.records[at + 2])
        else:
            for i in range(size):
                branch[i] = missing
        while at < self.test_stop[node]:
            for i in range(size):
                if branch[i] == missing:
                    found = self.answer(at, rows[start + i])
                    branch[i] = missing if found < 0 else found
            at += HEADER + cython.cast(Index, self.records[at + 2])

    def _count_below(self, first: Index, count: Index, value: double) -> Index:
        """How many of `count` rising parameters are less than the value."""
        low: Index = 0
        while count > 1:
            half: Index = count >> 1
            low += half * (self.records[first + low + half - 1] < value)
            count -= half
        return low + (self.records[first + low] < value)

    def _tabulate(self, at: Index, rows: Index, missing: Index) -> Index:
        """List groups `by_value`, up to one past its last, and return that; 0 if it won't pay."""
        count: Index = cython.cast(Index, self.records[at + 2]) >> 1
        first = at + HEADER
        past: Index = cython.cast(Index, self.records[first + count - 1]) + 1
        if past >= min(self.by_value.shape[0], 32 * rows):
            return 0
        for value in range(past + 1):
            self.by_value[value] = missing
        for place in range(first, first + count):
            self.by_value[cython.cast(Index, self.records[place])] = cython.cast(
                Index, self.records[place + count]
            )
        return past

    def _fetch(
        self, attribute: Index, rows: cython.const[cython.int][::1], start: Index, size: Index
    ) -> None:
        """Each row's `cell`, into `values`. In a short loop, more cells are on their way at once."""
        slot: Index = self.slots[attribute]
        first: Index = self.starts[attribute]
        if slot >= 0:
            for i in range(size):
                self.values[i] = self.levels[slot, self.byte_codes[rows[start + i], slot]]
        elif slot == NUMBERS:
            for i in range(size):
                self.values[i] = self.numbers[first + rows[start + i]]
        else:
            for i in range(size):
                self.values[i] = self.cell(attribute, rows[start + i])

    def _add_terms(self, at: Index, rows: cython.const[cython.int][::1], start: Index, size: Index) -> None:
        """The sums of an oblique test, into `values`."""
        terms: Index = cython.cast(Index, self.records[at + 2]) >> 1
        for i in range(size):
            self.sums[i] = 0.0
        for term in range(at + HEADER + 1, at + HEADER + 1 + terms):
            self._fetch(cython.cast(Index, self.records[term]), rows, start, size)
            weight = self.records[term + terms]
            for i in range(size):
                self.sums[i] += weight * self.values[i]
        for i in range(size):
            self.values[i] = self.sums[i]

    def _to_branches(
        self, at: Index, past: Index, missing: Index, branch: cython.int[::1], first: Index, size: Index
    ) -> None:
        """From `values` to branches. Every comparison with NaN is false, but for `!=`."""
        kind = cython.cast(Index, self.records[at])
        if kind == VALUES:
            for i in range(size):
                value = self.values[i]
                branch[first + i] = cython.cast(cython.int, value if value == value else missing)
        elif kind == GROUPS:
            for i in range(size):
                value = self.values[i]
                branch[first + i] = self.by_value[cython.cast(Index, value if value < past else past)]
        elif kind == EQUALS:
            wanted = self.records[at + HEADER]
            for i in range(size):
                value = self.values[i]
                branch[first + i] = (value != wanted) + (missing - 1) * (value != value)
        else:
            threshold = self.records[at + HEADER]
            for i in range(size):
                value = self.values[i]
                branch[first + i] = (value > threshold) + missing * (value != value)
