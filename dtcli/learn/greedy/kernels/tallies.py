"""The coded attributes' histograms at nodes whose rows all weigh 1, counted in whole numbers.

After a two-way split only the smaller child's rows are read: the larger has what is left of the parent's
counts. Each depth has a table for either child, and a table knows its node, so one that has been reused is
simply counted again.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import longlong

from dtcli.learn.greedy.kernels.distributions import Bins
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.model.buffers import view
from dtcli.model.tree import ranges

DEPTHS = cython.declare(Index, 16)  # after so many, the tables are reused
BLOCK = cython.declare(Index, 64)  # rows
MOST_IN_BYTE = cython.declare(Index, 255)
MOST_CELLS = 1 << 15
WORTH_SETTING_UP = 200  # rows; fewer grow in less time than that takes
# Each of a byte's bits in a byte of its own, so that one addition counts eight flags.
SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)


class Tallies:
    """A table has a line for each class, but only the lines of the `present` classes are kept up.

    A line counts the rows that have each flag's second value, then those in each bin of the other coded
    attributes, and last all the rows.
    """

    def __init__(self, stack: Stack, plan: Any, first_bins: Any) -> None:
        self.stack, self.classes = stack, plan.target.classes
        self.present = view(np.empty(self.classes, np.int64))
        self.touched = 0  # a sum of what is prefetched, so that the compiler keeps those reads
        cells = first_bins[len(first_bins) - 1] * self.classes
        self.in_use = stack.packed or (0 < cells <= MOST_CELLS and len(stack.row) >= WORTH_SETTING_UP)
        if not self.in_use:
            return
        slots, self.flags = np.arange(len(first_bins) - 1), 0
        if stack.packed:
            self.flags, self.class_shift = len(stack.packing.flags), stack.packing.class_shift
            slots = stack.packing.slots[self.flags :]
            self.shifts, self.masks = view(stack.packing.shifts[slots]), view(stack.packing.masks[slots])
        bins = np.diff(first_bins)[slots]
        self.first_cells = view(self.flags + np.cumsum(bins) - bins)
        self.bin_of = view(ranges(first_bins[slots], bins))
        self.width, self.target = self.flags + len(self.bin_of) + 1, view(plan.target.values)
        self.byte_codes = view(plan.presorted.cells.byte_codes)
        # Fewer rows take less time than a pass over a table.
        self.least_rows = max(BLOCK // 2, self.width * self.classes // len(first_bins))
        self.cells = view(np.empty(2 * DEPTHS * self.classes * self.width, np.int32))
        self.nodes = view(np.full(2 * DEPTHS, -1, np.int64))
        sums = np.zeros((self.classes, 8), np.uint64)
        self.sums, self.sum_bytes, self.spread = view(sums), view(sums.view(np.uint8)), view(SPREAD)

    def count_classes(self, totals: cython.int[::1]) -> None:
        """Add the current node's rows, which are packed, to the `totals` by class."""
        if self._has_node():
            for k in range(self.classes):
                totals[k] = self.cells[self._line(self._place(), k) + self.width - 1]
        else:
            for i in range(self.stack.size):
                totals[self.stack.word[i] >> self.class_shift] += 1

    def suits_node(self) -> cython.bint:
        return self.in_use and (self.stack.packed or self.stack.size > self.least_rows)

    def fill(self, bins: Bins) -> None:
        """Count the current node, unless its parent has, and write the bins of all but the flags."""
        self.table = self._place()
        if not self._has_node():
            self._count(self.table, self.stack.offset, self.stack.size)
            self.nodes[self.table] = self.stack.node
        for label in range(self.present_count):
            first: Index = self.line(label) + self.flags
            for cell in range(self.bin_of.shape[0]):
                bins.cells[self.bin_of[cell] * bins.classes + label] = self.cells[first + cell]

    def line(self, label: Index) -> Index:
        """Where a present class's cells begin, in the table that was last filled from."""
        return self._line(self.table, self.present[label])

    def pass_down(self, first_child: Index) -> None:
        """Call once the current node has been split in two."""
        branch: Index = self.stack.sizes[1] < self.stack.sizes[0]
        if self.stack.missing or not self._has_node() or self.stack.sizes[1 - branch] <= self.least_rows:
            return
        left: Index = 2 * ((self.stack.depth + 1) % DEPTHS)
        for k in range(2 * self.classes):  # in both tables, an absent class has no rows
            self.cells[self._line(left, k) + self.width - 1] = 0
        self._count(left + branch, self.stack.offsets[branch], self.stack.sizes[branch])
        for label in range(self.present_count):
            parent: Index = self._line(self._place(), self.present[label])
            smaller: Index = self._line(left + branch, self.present[label])
            larger: Index = self._line(left + 1 - branch, self.present[label])
            for cell in range(self.width):
                self.cells[larger + cell] = self.cells[parent + cell] - self.cells[smaller + cell]
        self.nodes[left], self.nodes[left + 1] = first_child, first_child + 1

    def _place(self) -> Index:
        """The number of the current node's table."""
        left: Index = 2 * (self.stack.depth % DEPTHS)
        return left + (self.nodes[left] != self.stack.node)

    def _has_node(self) -> cython.bint:
        return self.in_use and self.nodes[self._place()] == self.stack.node

    def _line(self, table: Index, k: Index) -> Index:
        return (table * self.classes + k) * self.width

    def _count(self, table: Index, offset: Index, size: Index) -> None:
        for label in range(self.present_count):
            line: Index = self._line(table, self.present[label])
            for cell in range(self.width):
                self.cells[line + cell] = 0
        step: Index = MOST_IN_BYTE if self.stack.packed else BLOCK
        start: Index = offset
        while start < offset + size:
            stop: Index = min(start + step, offset + size)
            if self.stack.packed:
                self._count_words(table, start, stop)
            else:
                self._count_rows(table, start, stop)
            start = stop

    def _count_words(self, table: Index, start: Index, stop: Index) -> None:
        first, width, class_shift = self._line(table, 0), self.width, self.class_shift
        flag_bytes: Index = (self.flags + 7) >> 3
        for i in range(start, stop):
            word: longlong = self.stack.words[i]
            k: Index = word >> class_shift
            line: Index = first + k * width
            self.cells[line + width - 1] += 1
            for byte in range(flag_bytes):
                self.sums[k, byte] += self.spread[word >> 8 * byte & 255]
            for at in range(self.shifts.shape[0]):
                self.cells[line + self.first_cells[at] + (word >> self.shifts[at] & self.masks[at])] += 1
        for label in range(self.present_count if flag_bytes else 0):
            k = self.present[label]
            for flag in range(self.flags):
                self.cells[first + k * width + flag] += self.sum_bytes[k, flag]
            for byte in range(8):
                self.sums[k, byte] = 0

    def _count_rows(self, table: Index, start: Index, stop: Index) -> None:
        row: Index
        for i in range(start, stop):  # far-apart rows arrive together if they are asked for together
            row = self.stack.rows[i]
            self.touched += self.byte_codes[row, 0] + self.target[row]
        for i in range(start, stop):
            row = self.stack.rows[i]
            line: Index = self._line(table, self.target[row])
            for slot in range(self.first_cells.shape[0]):
                self.cells[line + self.first_cells[slot] + self.byte_codes[row, slot]] += 1
