"""Sending rows down a tree as `Flow` does, where they have no weights and every test can answer."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index

from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.router import Router

BLOCK = cython.declare(Index, 1 << 13)  # rows


class Descent(Router):
    def __init__(self, tree: Any, cells: Cells, rows: Any, reached: Any) -> None:
        Router.__init__(self, tree, cells)
        self.rows, self.reached = view(rows), view(reached)
        self.branch, self.held, self.nodes, self.stops = map(view, np.empty((4, BLOCK + 1), np.int32))
        self.edges = view(np.empty(tree.most_branches + 1, np.int32))

    def from_root(self, start: Index, stop: Index) -> None:
        with cython.nogil:
            self.find_leaves(0, start, stop)

    def find_leaves(self, top: Index, start: Index, stop: Index) -> None:
        """Reorder rows[start:stop], and put the leaf of each in the same place of `reached`."""
        waiting: Index = 0
        while start < stop:
            if not waiting:
                self.nodes[0], self.stops[0], waiting = top, min(start + BLOCK, stop), 1
            waiting -= 1
            node, end = self.nodes[waiting], self.stops[waiting]
            if not self.branches[node]:
                for i in range(start, end):
                    self.reached[i] = node
                start = end
                continue
            self._group(node, start, end - start)
            for b in range(self.branches[node] - 1, -1, -1):
                self.nodes[waiting], self.stops[waiting] = self.first_child[node] + b, self.edges[b]
                waiting += self.edges[b] > (self.edges[b - 1] if b else start)

    def _group(self, node: Index, start: Index, size: Index) -> None:
        """Order the rows by branch; `edges[b]` is then where branch b ends."""
        self.assign(node, self.rows, start, size, self.branch)
        if self.branches[node] == 2:
            right: Index = 0
            for i in range(size):
                self.rows[start + i - right] = self.held[right] = self.rows[start + i]
                right += self.branch[i]
            for i in range(right):
                self.rows[start + size - right + i] = self.held[i]
            self.edges[0], self.edges[1] = start + size - right, start + size
            return
        for b in range(self.branches[node] + 1):
            self.edges[b] = 0
        for i in range(size):
            self.edges[self.branch[i] + 1] += 1
            self.held[i] = self.rows[start + i]
        self.edges[0] = start
        for b in range(self.branches[node]):
            self.edges[b + 1] += self.edges[b]
        for i in range(size):
            self.rows[self.edges[self.branch[i]]] = self.held[i]
            self.edges[self.branch[i]] += 1
