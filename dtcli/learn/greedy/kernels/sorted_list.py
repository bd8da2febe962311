"""One attribute's sorted list at the current node (see stack.py), and the class counts along it."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.learn.greedy.kernels.distributions import Bins, Distribution
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.model.buffers import view
from dtcli.runtime import scratch

LOW = cython.declare(cython.const[longlong], 0xFFFFFFFF)  # the half of an entry that numbers its row
ONE_HOT = cython.declare(double[16], np.eye(4).ravel().tolist())


class SortedList:
    """Its `size` items are the rows that have a value.

    They are counted in blocks. At each *edge* of a block, `totals` has the counts of all the items before it,
    by class and then in all.
    """

    def __init__(self, stack: Stack, label: Any, amount: Any, classes: int) -> None:
        self.stack, self.label, self.amount = stack, label, amount
        self.most_edges = int(len(label) ** (2 / 3.0)) + 2
        self.totals = view(scratch.empty(min(self.most_edges * (classes + 1), len(label) + 2 * classes) + 8))

    def open(self, number: Index, classes: Index, unit_weights: cython.bint, numeric: cython.bint) -> None:
        self.start = self.stack.list_start(number)
        self.size = self.stack.list_size(self.start)
        self.classes, self.unit_weights, self.numeric = classes, unit_weights, numeric
        self.counted_start = self.counted_stop = -1

    def entry(self, item: Index) -> longlong:
        return self.stack.entries[self.start + item]

    def code(self, item: Index) -> Index:
        return self.entry(item) >> 32

    def position(self, item: Index) -> Index:
        """Among the node's rows."""
        return self.entry(item) & LOW

    def assign(self, on_left: Index) -> None:
        """Give the first so many items branch 0, the others branch 1, and the rows with no value branch 2."""
        default: cython.int = 2 if self.size < self.stack.size else 2 * on_left < self.size
        for i in range(self.stack.size):
            self.stack.branch[i] = default
        for item in range(on_left if default != 0 else 0):
            self.stack.branch[self.position(item)] = 0
        for item in range(on_left, self.size if default != 1 else 0):
            self.stack.branch[self.position(item)] = 1

    def count(self, start: Index, stop: Index, total: Distribution) -> None:
        """Set `total` to the distribution of a range of items."""
        self.count_blocks(start, stop)
        self.read(self.blocks, total)

    def count_blocks(self, start: Index, stop: Index) -> None:
        """Divide a range into so many `blocks` of `block_size` items, and fill their `totals`."""
        if start == self.counted_start and stop == self.counted_stop:
            return
        self.counted_start, self.counted_stop = start, stop
        size, classes = _block_size(stop - start, self.classes), self.classes
        self.block_size, self.blocks = size, (stop - start + size - 1) // size
        for k in range(classes + 1):
            self.totals[k] = 0.0
        if self.numeric:
            self._count_numbers(start, stop)
        elif classes > 4:
            self._count_many_classes(start, stop)
        elif self.unit_weights:
            self._count_rows(start, stop)
        else:
            self._count_weights(start, stop)

    def read(self, edge: Index, into: Distribution) -> None:
        at = edge * (self.classes + 1)
        into.weight, into.classes = self.totals[at + self.classes], self.classes
        for k in range(self.classes):
            into.by_class[k] = self.totals[at + k]

    def count_values(self, bins: Bins, first_bin: Index, first_items: longlong[::1]) -> Index:
        """Count each run of equal values into a bin, and note its first item. Returns how many there are."""
        values: Index = 0
        item: Index = 0
        while item < self.size:
            bin, first_items[values] = first_bin + values, item
            bins.weights[bin] = 0.0
            for k in range(self.classes):
                bins.cells[bin * self.classes + k] = 0.0
            code = self.code(item)
            while item < self.size and self.code(item) == code:
                item = self._count_run(item, bins, bin)
            for k in range(0 if self.numeric else self.classes):  # so a pure bin's share is exactly 1
                bins.weights[bin] += bins.cells[bin * self.classes + k]
            values += 1
        return values

    def _count_run(self, start: Index, bins: Bins, bin: Index) -> Index:
        """Add to the bin some items that have the first one's value. Returns the next."""
        last_entry, at = self.entry(start) | LOW, bin * self.classes
        item = start
        if self.unit_weights and self.classes <= 4:
            packed: longlong = 0
            stop = min(start + 0x7FFF, self.size)
            while item < stop and self.entry(item) <= last_entry:
                packed += self._packed(item)
                item += 1
            for k in range(self.classes):
                bins.cells[at + k] += packed >> 16 * k & 0xFFFF
            return item
        while item < self.size and self.entry(item) <= last_entry:
            position = self.position(item)
            bins.cells[at + self.label[position]] += 1.0 if self.unit_weights else self.amount[position]
            if self.numeric:
                bins.weights[bin] += self.stack.weight[position]
            item += 1
        return item

    def _packed(self, item: Index) -> longlong:
        """One integer can hold the counts of up to four classes, in 16 bits each."""
        return cython.cast(longlong, 1) << 16 * self.label[self.position(item)]

    def _count_numbers(self, start: Index, stop: Index) -> None:
        amount: double = 0.0
        weight: double = 0.0
        for edge in range(1, self.blocks + 1):
            for item in range(start, min(start + self.block_size, stop)):
                amount += self.amount[self.position(item)]
                weight += self.stack.weight[self.position(item)]
            self.totals[2 * edge], self.totals[2 * edge + 1] = amount, weight
            start += self.block_size

    def _count_many_classes(self, start: Index, stop: Index) -> None:
        width = self.classes + 1
        for edge in range(1, self.blocks + 1):
            at = edge * width
            for k in range(self.classes):
                self.totals[at + k] = self.totals[at - width + k]
            weight = self.totals[at - 1]
            for item in range(start, min(start + self.block_size, stop)):
                amount: double = 1.0 if self.unit_weights else self.amount[self.position(item)]
                self.totals[at + self.label[self.position(item)]] += amount
                weight += amount
            self.totals[at + self.classes] = weight
            start += self.block_size

    def _count_rows(self, start: Index, stop: Index) -> None:
        width = self.classes + 1
        for edge in range(1, self.blocks + 1):
            at, end = edge * width, min(start + self.block_size, stop)
            packed: longlong = 0
            for item in range(start, end):
                packed += self._packed(item)
            for k in range(self.classes):
                self.totals[at + k] = self.totals[at - width + k] + (packed >> 16 * k & 0xFFFF)
            self.totals[at + self.classes] = end - self.counted_start
            start = end

    def _count_weights(self, start: Index, stop: Index) -> None:
        """Up to four classes are summed in registers: a sum in memory has to wait for its last update."""
        width = self.classes + 1
        sums = cython.declare(double[4], [0.0, 0.0, 0.0, 0.0])
        for edge in range(1, self.blocks + 1):
            for item in range(start, min(start + self.block_size, stop)):
                label: Index = self.label[self.position(item)]
                amount = self.amount[self.position(item)]
                for k in range(4):
                    sums[k] += amount * ONE_HOT[4 * label + k]
            for k in range(4):
                self.totals[edge * width + k] = sums[k]
            self.totals[edge * width + self.classes] = (sums[0] + sums[1]) + (sums[2] + sums[3])
            start += self.block_size


def _block_size(items: Index, classes: Index) -> Index:
    """Bounding a block costs as much as sweeping a few items, and about √(size · items) items lie in blocks
    that can't be ruled out. Their sum is least where the size grows as the cube root of the items.
    """
    size: Index = 8
    while size * size * size < 24 * items:
        size += size >> 2
    return max(size, 2 * classes)
