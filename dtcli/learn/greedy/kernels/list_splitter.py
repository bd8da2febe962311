"""Partitioning a node's sorted lists among its children, once the stack has done so with its rows.

Each list keeps its order, so nothing is sorted twice:

    branches of rows 0 to 4:  R L R L L        their positions there:  0 0 1 1 2
    list 3 0 4 1 2   becomes   left 1 2 0,  right 0 1

There is one more buffer than there are lists, so each list is written into the buffer that the one before it
has just left.
"""

from __future__ import annotations

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import longlong

from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.model.buffers import view

LOW = cython.declare(cython.const[longlong], 0xFFFFFFFF)  # the half of an entry that numbers its row
CACHE_LINE = 8  # spare cursors, so that two threads never write to one cache line


class ListSplitter:
    def __init__(self, stack: Stack) -> None:
        self.stack, self.cursors = stack, view(np.empty(len(stack.cursors) + CACHE_LINE, np.int64))

    def split(self, first_number: Index, stop_number: Index) -> None:
        for number in range(first_number, stop_number):
            start = self.stack.list_start(number)
            self.split_from(number, self.stack.entries, start, start + self.stack.list_size(start))

    def split_from(
        self, number: Index, source: cython.const[longlong][::1], start: Index, stop: Index
    ) -> None:
        """The list with this number, whose entries are a range of `source`."""
        target = self.stack.list_start(number - 1) - self.stack.offset
        for b in range(self.stack.next_branch, self.stack.stop_branch):
            self.cursors[b] = target + self.stack.offsets[b]
        if self.stack.in_two:
            self._in_two(source, start, stop)
        else:
            self._in_many(source, start, stop)
        for b in range(self.stack.next_branch, self.stack.stop_branch):
            size = self.cursors[b] - target - self.stack.offsets[b]
            if size < self.stack.sizes[b]:
                self.stack.entries[target + self.stack.offsets[b] + self.stack.sizes[b] - 1] = ~size

    def _in_two(self, source: cython.const[longlong][::1], start: Index, stop: Index) -> None:
        """Each entry is written to both children, and kept by those that take it: no jump needs guessing."""
        left: Index = self.cursors[0]
        right: Index = self.cursors[1]
        left_end, right_end = left + self.stack.sizes[0], right + self.stack.sizes[1]
        i = start
        while i < stop and left < left_end and right < right_end:
            entry: longlong = source[i]
            position: Index = self.stack.position[entry & LOW]
            self.stack.entries[left] = self.stack.entries[right] = entry & ~LOW | position >> 2
            left += position & 1
            right += position >> 1 & 1
            i += 1
        self.cursors[0], self.cursors[1] = left, right
        unfilled: Index = left == left_end  # one child is full, so the rest go to the other
        shift: Index = self.cursors[unfilled] - i
        for rest in range(i, stop):
            entry = source[rest]
            self.stack.entries[rest + shift] = entry & ~LOW | self.stack.position[entry & LOW] >> 2
        self.cursors[unfilled] += stop - i

    def _in_many(self, source: cython.const[longlong][::1], start: Index, stop: Index) -> None:
        first, last, branches = self.stack.next_branch, self.stack.stop_branch, self.stack.branches
        bits = self.stack.branch_bits
        for i in range(start, stop):
            entry: longlong = source[i]
            position: Index = self.stack.position[entry & LOW]
            branch: Index = position & (1 << bits) - 1 if bits else self.stack.branch[entry & LOW]
            entry = entry & ~LOW | position >> bits
            if first <= branch < last:
                cursor = self.cursors[branch]
                self.stack.entries[cursor], self.cursors[branch] = entry, cursor + 1
            elif branch == branches:
                for k in range(self.stack.sharing_count):
                    self.stack.entries[self.cursors[self.stack.sharing[k]]] = entry
                    self.cursors[self.stack.sharing[k]] += 1
