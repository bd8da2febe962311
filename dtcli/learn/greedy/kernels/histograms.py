"""The class counts of each value of an attribute, at the current node.

An attribute of few values is *coded* in a byte, and has a histogram with a bin for each value and a last one
for the missing values. Any other has a sorted list (see stack.py). Once an attribute is loaded, its known
rows are a rising sequence of *items*: the bins of the values that are present, or else the list's entries.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.kernels.class_counts import ClassCounts
from dtcli.learn.greedy.kernels.coding import ZERO_CODE
from dtcli.learn.greedy.kernels.distributions import Bins, Distribution
from dtcli.learn.greedy.kernels.sorted_list import SortedList
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.kernels.tallies import Tallies
from dtcli.model.buffers import view

ZERO = cython.declare(Index, ZERO_CODE)
MOST_BINS = cython.declare(Index, 1 << 15)  # of a numeric attribute


class Histograms(ClassCounts):
    def __init__(self, stack: Stack, plan: Any) -> None:
        presorted, cells = plan.presorted, plan.presorted.cells
        # The coded attributes' bins come first. Those from `free_bin` on serve the list that is loaded.
        edges = np.append(0, np.cumsum(presorted.levels[presorted.coded] + 1, dtype=np.int64))
        ClassCounts.__init__(self, stack, plan, Tallies(stack, plan, edges))
        classes = self.most_classes
        self.touched = 0  # a sum of what is prefetched, so that the compiler keeps those reads
        self.byte_codes, self.coded_values = view(cells.byte_codes), view(cells.levels)
        self.slots, self.numbers, self.starts = view(cells.slots), view(cells.numbers), view(cells.starts)
        self.levels, self.denominators = view(presorted.levels), view(presorted.denominators)
        list_numbers = np.zeros(len(presorted.levels), np.int32)
        list_numbers[presorted.listed] = range(len(presorted.listed))
        self.list_numbers = view(list_numbers)
        self.list = SortedList(stack, self.label, self.amount, classes)

        self.first_bins, self.free_bin = view(edges), int(edges.max())
        self.first_cells = view(np.empty(len(presorted.coded), np.int64))
        nominal = max(len(attribute.values) for attribute in presorted.table.schema.attributes)
        list_bins = min(max(nominal, MOST_BINS), len(self.label)) + 3
        self.bins = Bins(self.free_bin + list_bins, classes)
        self.bin_of, self.codes, self.first_items = map(view, np.empty((3, list_bins), np.int64))
        self.row_counts = view(np.empty(self.free_bin * classes, np.int32))

    def open_node(self) -> None:
        """Call once the node is counted, or its rows have new labels."""
        self.bins.classes = self.scorer.node.classes
        self.scorer.open_node()

    def count_coded(self) -> None:
        """Fill the histograms of all coded attributes in one pass, which reads a row's codes side by side."""
        for slot in range(self.first_cells.shape[0]):
            self.first_cells[slot] = self.first_bins[slot] * self.bins.classes
        if self.free_bin and self.unit_weights and self.stack.size > 64:
            self._count_coded_rows()
        elif self.free_bin:
            self._count_coded_weights()

    def count_coded_by_target(self) -> None:
        """The same while the labels are the target's, when a parent's counts may spare the pass."""
        if self.unit_weights and self.tallies.suits_node():
            self.tallies.fill(self.bins)
        else:
            self.count_coded()

    def load(self, attribute: Index, need_bins: cython.bint) -> None:
        self.attribute = attribute
        if self.slots[attribute] >= 0:
            self._load_histogram(self.first_bins[self.slots[attribute]], self.levels[attribute])
        else:
            self._load_list(attribute, need_bins)
        self.scorer.open_attribute()

    def code(self, item: Index) -> Index:
        return self.codes[item] if self.in_bins else self.list.code(item)

    def value(self, item: Index) -> double:
        """Of a numeric attribute."""
        if self.slots[self.attribute] >= 0:
            return self.coded_values[self.slots[self.attribute], self.codes[item]]
        if self.denominators[self.attribute]:
            return (self.code(item) - ZERO) / self.denominators[self.attribute]
        position = self.list.position(self.first_items[item] if self.in_bins else item)
        return self.numbers[self.starts[self.attribute] + self.stack.row[position]]

    def count(self, start: Index, stop: Index, total: Distribution) -> None:
        """Set `total` to the distribution of a range of items."""
        if self.in_bins:
            total.clear(self.bins.classes)
            for item in range(start, stop):
                self.bins.add_to(self.bin_of[item], total)
        else:
            self.list.count(start, stop, total)

    def assign(self, attribute: Index, threshold: double) -> None:
        """Give each row its branch at a cut of a listed number, which spares fetching the rows' values."""
        self._open_list(attribute)
        low: Index = 0
        high: Index = self.items
        while low < high:
            middle: Index = (low + high) >> 1
            low, high = (low, middle) if self.value(middle) > threshold else (middle + 1, high)
        self.list.assign(low)

    def _count_coded_rows(self) -> None:
        classes = self.bins.classes
        for cell in range(self.free_bin * classes):
            self.row_counts[cell] = 0
        for i in range(self.stack.size):
            self._prefetch(i)
            row: Index = self.stack.row[i]
            label: Index = self.label[i]
            for slot in range(self.first_cells.shape[0]):
                cell = self.first_cells[slot] + self.byte_codes[row, slot] * classes + label
                self.row_counts[cell] += 1
        for cell in range(self.free_bin * classes):
            self.bins.cells[cell] = self.row_counts[cell]

    def _count_coded_weights(self) -> None:
        classes = self.bins.classes
        for cell in range(self.free_bin * classes):
            self.bins.cells[cell] = 0.0
        if self.numeric:
            for bin in range(self.free_bin):
                self.bins.weights[bin] = 0.0
        for i in range(self.stack.size):
            self._prefetch(i)
            row: Index = self.stack.row[i]
            label: Index = self.label[i]
            amount, weight = self.amount[i], self.stack.weight[i]
            for slot in range(self.first_cells.shape[0]):
                cell = self.first_cells[slot] + self.byte_codes[row, slot] * classes + label
                self.bins.cells[cell] += amount
            if self.numeric:
                for slot in range(self.first_cells.shape[0]):
                    self.bins.weights[self.first_bins[slot] + self.byte_codes[row, slot]] += weight

    def _prefetch(self, i: Index) -> None:
        """Far-apart rows arrive from memory together if they are asked for together."""
        for ahead in range(i, 0 if i & 63 else min(i + 64, self.stack.size)):
            self.touched += self.byte_codes[self.stack.row[ahead], 0]

    def _weigh(self, bin: Index) -> double:
        """The weight of a bin of class counts is their sum, which is quicker found once than kept up."""
        if not self.numeric:
            weight: double = 0.0
            for k in range(self.bins.classes):
                weight += self.bins.cells[bin * self.bins.classes + k]
            self.bins.weights[bin] = weight
        return self.bins.weights[bin]

    def _load_histogram(self, first_bin: Index, values: Index) -> None:
        items: Index = 0
        for code in range(values):
            self.bin_of[items], self.codes[items] = first_bin + code, code
            items += self._weigh(first_bin + code) > 0.0
        if self._weigh(first_bin + values) > 0.0 or not self.scorer.all_known:
            self.bins.read(first_bin + values, self.scorer.missing)
        self.in_bins, self.items, self.known_rows = True, items, self.stack.size

    def _open_list(self, attribute: Index) -> None:
        self.list.open(self.list_numbers[attribute], self.bins.classes, self.unit_weights, self.numeric)
        self.attribute, self.in_bins = attribute, False
        self.items = self.known_rows = self.list.size

    def _load_list(self, attribute: Index, need_bins: cython.bint) -> None:
        classes = self.bins.classes
        self._open_list(attribute)
        # A bin costs more to score than an entry, so bins pay only where values repeat often.
        span = self.list.code(self.items - 1) - self.list.code(0) + 1 if self.items else 0
        values: Index = min(span, self.levels[attribute])
        self.in_bins = need_bins or (values <= MOST_BINS and 2 * values * (classes + 1) < self.items)
        if self.in_bins:
            self.items = self.list.count_values(self.bins, self.free_bin, self.first_items)
            for item in range(self.items):
                self.bin_of[item], self.codes[item] = (
                    self.free_bin + item,
                    self.list.code(self.first_items[item]),
                )
        if self.known_rows < self.stack.size:
            self.count(0, self.items, self.scorer.right)
            self.scorer.subtract(self.scorer.node, self.scorer.right, self.scorer.missing)
        else:
            self.scorer.missing.clear(classes)
