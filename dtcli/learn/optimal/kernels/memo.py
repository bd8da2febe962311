"""Lower bounds for sets of rows that were met before, as when two tests are taken in the other order."""

from __future__ import annotations

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, longlong

from dtcli.model.buffers import view

if not cython.compiled:
    from dtcli.learn.optimal.kernels.node import Node

SLOTS = cython.declare(cython.const[Index], 1 << 16)


class Memo:
    """A set is known by 128 bits: the exclusive or of its rows' random marks. A newer one takes its slot."""

    def __init__(self, marks: np.ndarray) -> None:
        self.marks, self.slots = view(marks), view(np.zeros((SLOTS, 4), np.int64))

    def look_for(self, node: Node, order: Index, cut: Index, right: bint, limits: longlong) -> None:
        """The rows on one side of a cut, under limits on their tree that are given as one number."""
        first: longlong = 0
        second: longlong = 0
        for place in range(cut if right else 0, node.count if right else cut):
            first ^= self.marks[node.lists[order, place], 0]
            second ^= self.marks[node.lists[order, place], 1]
        self.first, self.second, self.limits = first, second, limits
        self.slot = (first ^ limits) & (SLOTS - 1)

    def bound(self) -> longlong:
        is_known: bint = self.slots[self.slot, 0] == self.first and self.slots[self.slot, 1] == self.second
        return self.slots[self.slot, 3] if is_known and self.slots[self.slot, 2] == self.limits else 0

    def keep(self, bound: longlong) -> None:
        self.slots[self.slot, 0], self.slots[self.slot, 1] = self.first, self.second
        self.slots[self.slot, 2], self.slots[self.slot, 3] = self.limits, bound
