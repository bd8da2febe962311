"""The coded attributes' histograms at large nodes whose rows all weigh 1, counted in whole numbers.

After a two-way split only the smaller child's rows are read: the larger has what is left of the parent's
counts. Each depth has a table for either child, and a table knows its node, so one that has been reused is
simply counted again.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index

from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.model.buffers import view

DEPTHS = cython.declare(Index, 16)  # after so many, the tables are reused
BLOCK = cython.declare(Index, 64)  # rows
MOST_CELLS = 1 << 15


class Tallies:
    """A table has a cell for each bin and each of the target's classes, present or not."""

    def __init__(self, stack: Stack, plan: Any, first_bins: Any) -> None:
        self.stack, self.row_codes, self.classes = (
            stack,
            view(plan.presorted.cells.narrow),
            plan.target.classes,
        )
        cells, slots = int(first_bins[len(first_bins) - 1]) * self.classes, len(first_bins) - 1
        self.in_use, self.touched = 0 < cells <= MOST_CELLS, 0
        if self.in_use:
            self.target, self.first_cells = view(plan.target.values), view(first_bins[:slots] * self.classes)
            self.least_rows = max(BLOCK, cells // slots)  # fewer take less time than a pass over a table
            self.tables = view(np.empty((2 * DEPTHS, cells), np.int32))
            self.nodes = view(np.full(2 * DEPTHS, -1, np.int64))

    def suits_node(self) -> cython.bint:
        return self.in_use and self.stack.size > self.least_rows

    def of_node(self) -> Index:
        """The number of the current node's table."""
        table = self._place()
        if self.nodes[table] != self.stack.node:
            self._count(table, self.stack.offset, self.stack.size)
            self.nodes[table] = self.stack.node
        return table

    def pass_down(self, first_child: Index) -> None:
        """Call once the current node has been split in two."""
        if not self.suits_node() or self.stack.missing or self.nodes[self._place()] != self.stack.node:
            return
        parent = self._place()
        left: Index = 2 * ((self.stack.depth + 1) % DEPTHS)
        branch: Index = self.stack.sizes[1] < self.stack.sizes[0]
        smaller: Index = left + branch
        larger: Index = left + 1 - branch
        if self.stack.sizes[1 - branch] > self.least_rows:
            self._count(smaller, self.stack.offsets[branch], self.stack.sizes[branch])
            for cell in range(self.tables.shape[1]):
                self.tables[larger, cell] = self.tables[parent, cell] - self.tables[smaller, cell]
            self.nodes[left], self.nodes[left + 1] = first_child, first_child + 1

    def _place(self) -> Index:
        left: Index = 2 * (self.stack.depth % DEPTHS)
        return left + (self.nodes[left] != self.stack.node)

    def _count(self, table: Index, offset: Index, size: Index) -> None:
        classes = self.classes
        for cell in range(self.tables.shape[1]):
            self.tables[table, cell] = 0
        row: Index
        for block in range((size + BLOCK - 1) // BLOCK):
            start: Index = offset + block * BLOCK
            stop: Index = min(start + BLOCK, offset + size)
            for i in range(start, stop):  # far-apart rows arrive together if they are asked for together
                row = self.stack.rows[i]
                self.touched += self.row_codes[row, 0] + self.target[row]
            for i in range(start, stop):
                row = self.stack.rows[i]
                label: Index = self.target[row]
                for slot in range(self.first_cells.shape[0]):
                    cell = self.first_cells[slot] + self.row_codes[row, slot] * classes + label
                    self.tables[table, cell] += 1
