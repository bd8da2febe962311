"""The class counts of the current node, and of each value of an attribute there.

Once an attribute is loaded, its known rows are a rising sequence of *items*. Those are *runs*, a count vector
for each value present, or else the entries of its sorted list.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.criteria import Scorer
    from cython.cimports.dtcli.grow.kernels.stack import Stack
else:
    from dtcli.grow.kernels.criteria import Scorer
    from dtcli.grow.kernels.stack import Stack


class Tally:
    def __init__(self, stack: Stack, ranking: Any) -> None:
        schema, rows = ranking.table.schema, len(stack.row)
        self.stack = stack
        self.classes = view(ranking.table.target)
        self.narrow, self.slots = view(ranking.cells.narrow), view(ranking.cells.slots)
        self.levels, self.narrow_attributes = view(ranking.levels), view(ranking.narrow)
        list_numbers = np.zeros(len(ranking.levels), np.int32)
        list_numbers[ranking.listed] = range(len(ranking.listed))
        self.list_numbers = view(list_numbers)

        width = len(schema.classes)
        self.label, self.renumbered = (
            view(np.empty(rows, np.uint16)),
            view(np.empty(width, np.uint16)),
        )
        self.tables = view(np.empty(len(ranking.narrow), np.int64))
        self.vectors, self.codes = map(view, np.empty((2, min(ranking.levels.max(), rows) + 1), np.int64))
        bins = int(ranking.levels[ranking.narrow].sum()) + len(ranking.narrow)
        runs = min(max(len(attribute.values) for attribute in schema.attributes), rows)
        self.scorer = Scorer(width, (bins + runs) * (width + 1) + rows, ranking.xlogx)

    def count_classes(self, counts: double[:, ::1], node: Index) -> None:
        """Fill the node's `counts`, and label its rows. Only classes that are present take up a label."""
        unit: cython.bint = True
        for i in range(self.stack.size):
            self.label[i] = self.classes[self.stack.row[i]]
            counts[node, self.label[i]] += self.stack.weight[i]
            unit &= self.stack.weight[i] == 1.0
        self.unit_weights = unit

        width: Index = 0
        size: double = 0.0
        for k in range(counts.shape[1]):
            self.renumbered[k] = 0
            if counts[node, k] > 0.0:
                self.renumbered[k] = width
                width += 1
                self.scorer.pad[self.scorer.node + width] = counts[node, k]
                size += counts[node, k]
        self.scorer.width, self.scorer.pad[self.scorer.node] = width, size
        if 1 < width < counts.shape[1]:
            for i in range(self.stack.size):
                self.label[i] = self.renumbered[self.label[i]]

    def count_narrow(self) -> None:
        """Count all narrow attributes in one pass, which reads each row's codes side by side."""
        stride = self.scorer.width + 1
        at = self.scorer.free
        for slot in range(self.tables.shape[0]):
            self.tables[slot] = at
            at += (self.levels[self.narrow_attributes[slot]] + 1) * stride
        self.tables_end = at
        for k in range(self.scorer.free, at):
            self.scorer.pad[k] = 0.0
        for i in range(self.stack.size if self.tables.shape[0] else 0):
            row, weight = self.stack.row[i], self.stack.weight[i]
            column: Index = 1 + self.label[i]
            for slot in range(self.tables.shape[0]):
                self.scorer.pad[self.tables[slot] + self.narrow[row, slot] * stride + column] += weight

    def load(self, attribute: Index, need_runs: cython.bint) -> None:
        if self.slots[attribute] >= 0:
            _load_table(self, self.tables[self.slots[attribute]], self.levels[attribute])
        else:
            _load_list(self, attribute)
            # A run costs more to score than an entry, so runs pay only where they are long.
            values = self.code(self.items - 1) - self.code(0) + 1 if self.items else 0
            if need_runs or 2 * values * (self.scorer.width + 1) < self.items:
                _count_runs(self)
        self.scorer.open_attribute()

    def code(self, item: Index) -> Index:
        return (
            self.codes[item] if self.in_runs else self.stack.lists[self.strip, self.stack.offset + item] >> 32
        )

    def total(self, start: Index, stop: Index, at: Index) -> None:
        """Count a range of items into the vector at `at`."""
        self.scorer.clear(at)
        if self.in_runs:
            for item in range(start, stop):
                self.scorer.add(at, self.vectors[item])
            return
        low: longlong = 0xFFFFFFFF
        for item in range(self.stack.offset + start, self.stack.offset + stop):
            i = self.stack.lists[self.strip, item] & low
            self.scorer.pad[at + 1 + self.label[i]] += self.stack.weight[i]
        _add_up(self.scorer, at)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_up(scorer: Scorer, at: Index) -> double:
    size: double = 0.0
    for k in range(1, scorer.width + 1):
        size += scorer.pad[at + k]
    scorer.pad[at] = size
    return size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _load_table(tally: Tally, at: Index, levels: Index) -> cython.void:
    items: Index = 0
    for code in range(levels):
        tally.vectors[items], tally.codes[items] = at, code
        items += _add_up(tally.scorer, at) > 0.0
        at += tally.scorer.width + 1
    if _add_up(tally.scorer, at) > 0.0:
        tally.scorer.subtract(tally.scorer.unknown, at, tally.scorer.zero)
    else:
        tally.scorer.pad[tally.scorer.unknown] = 0.0
    tally.in_runs, tally.items, tally.known_rows = True, items, tally.stack.size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _load_list(tally: Tally, attribute: Index) -> cython.void:
    tally.in_runs = False
    tally.strip = tally.stack.strip(tally.list_numbers[attribute])
    known = tally.stack.size
    while known and tally.code(known - 1) == tally.levels[attribute]:
        known -= 1
    tally.items = tally.known_rows = known
    tally.total(known, tally.stack.size, tally.scorer.unknown)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _count_runs(tally: Tally) -> cython.void:
    stride = tally.scorer.width + 1
    at = tally.tables_end - stride
    runs: Index = 0
    code: longlong = -1
    low: longlong = 0xFFFFFFFF
    for item in range(tally.stack.offset, tally.stack.offset + tally.items):
        entry = tally.stack.lists[tally.strip, item]
        if entry >> 32 != code:
            code = entry >> 32
            at += stride
            tally.vectors[runs], tally.codes[runs] = at, code
            runs += 1
            for k in range(stride):
                tally.scorer.pad[at + k] = 0.0
        tally.scorer.pad[at + 1 + tally.label[entry & low]] += tally.stack.weight[entry & low]
    for run in range(runs):
        _add_up(tally.scorer, tally.vectors[run])
    tally.in_runs, tally.items = True, runs
