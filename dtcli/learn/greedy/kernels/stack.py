"""The nodes that wait to be grown, each with its rows, their weights, and its sorted lists.

A list has an entry per row: the value's code in the high half and, in the low half, the row's position among
the node's rows. Children take the place of their parent, on top of the stack: `split` partitions the rows,
and list_splitter.py the lists.

A row has no entry in the list of an attribute whose value it lacks. Such a list is shorter than its node, and
the last of the places that it leaves free holds its size, as the negative number ~size.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.model import tolerance
from dtcli.model.buffers import enlarged, view
from dtcli.runtime import scratch

EPSILON = cython.declare(double, tolerance.EPSILON)
INFINITY = cython.declare(double, float("inf"))
MOST_GIVEN = 0.6  # the largest share of the waiting rows that is handed to another thread
SMALL = cython.declare(Index, 32)  # rows; only so small a node is likely to have no child worth splitting


class Stack:
    def __init__(
        self, rows: Any, weights: Any, lists: Any, most_branches: int, frame: tuple[int, ...]
    ) -> None:
        """Holds one node, numbered 0. `frame` is its depth, offset, size and first buffer in the arrays."""
        depth, offset, size, first_buffer = frame
        self.rows, self.weights, self.lists, self.buffers = view(rows), view(weights), view(lists), len(lists)
        self.entries = view(lists.reshape(-1))
        self.row, self.branch = map(view, scratch.empty((2, size), np.int32))
        self.weight = view(scratch.empty(size))
        with scratch.in_memory():
            self.position = view(scratch.empty(size, np.uint32))
        self.sizes, self.offsets, self.cursors, self.sharing = map(
            view, np.empty((4, most_branches + 1), np.int64)
        )
        self.shares = view(np.empty(most_branches + 1))
        self.frames = view(np.empty((64, 6), np.int64))
        self.waiting = self.offset = self.size = 0
        self.push(0, depth, offset, size, first_buffer, 0)
        # What travels with a row is its weight, as bits, until the stack is told to `carry` other words.
        self.words, self.word, self.packed = _bits(self.weights), _bits(self.weight), False

    def root_arrays(self) -> tuple[Any, Any]:
        """The rows and weights of a new stack's node."""
        size = self.frames[0, 3]
        return np.asarray(self.rows)[:size], np.asarray(self.weights)[:size]

    def carry(self, packing: Any, words: Any, ones: Any) -> None:
        """From now on the rows carry these words (see packing.py). Their weights are all 1, and stay put."""
        self.packing, self.words, self.packed = packing, view(words), True
        self.weights = self.weight = view(ones)

    def push(
        self, node: Index, depth: Index, offset: Index, size: Index, first_buffer: Index, next_branch: Index
    ) -> cython.int:
        at = self.waiting
        if at == self.frames.shape[0]:
            with cython.gil:
                self.frames = enlarged(self.frames, at)
        self.frames[at, 0], self.frames[at, 1], self.frames[at, 2] = node, depth, offset
        self.frames[at, 3], self.frames[at, 4], self.frames[at, 5] = size, first_buffer, next_branch
        self.waiting += 1
        return 0

    def pop(self) -> None:
        """Make the latest node the current one, with its rows in `row`, `weight` and `word`."""
        self.waiting -= 1
        at = self.waiting
        self.node, self.depth, self.offset = self.frames[at, 0], self.frames[at, 1], self.frames[at, 2]
        self.size, self.first_buffer = self.frames[at, 3], self.frames[at, 4]
        self.next_branch = self.frames[at, 5]
        for i in range(self.size):
            self.row[i] = self.rows[self.offset + i]
        self.restore_weights()

    def restore_weights(self) -> None:
        for i in range(self.size):
            self.word[i] = self.words[self.offset + i]

    def give_away(self, least_rows: int, in_place: bool) -> tuple[int, Stack] | None:
        """Move a large waiting node to a stack of its own, if one is worth it.

        That is the largest, unless it has most of the rows: this stack has its tallies, and room for it.
        Where no row is ever shared, a subtree stays within its root's range, so it can grow `in_place`.
        """
        frames = np.asarray(self.frames)[: self.waiting]
        sizes = np.where(frames[:, 5], 0, frames[:, 3])
        sizes[sizes > MOST_GIVEN * frames[:, 3].sum()] = 0
        if sizes.max(initial=0) < least_rows:
            return None
        node, arrays, frame = self.remove(int(sizes.argmax()), 0 if in_place else 2)
        rows, weights, lists = arrays
        stack: Stack = Stack(rows, weights, lists, len(self.shares) - 1, frame)
        if self.packed:
            stack.carry(self.packing, np.asarray(self.words), weights)
        return node, stack

    def remove(self, at: int, room: int) -> tuple[int, list[Any], tuple[int, ...]]:
        """A node's number, arrays and frame. With `room`, those are copies, so many times as long."""
        frames = np.asarray(self.frames)[: self.waiting]
        node, depth, offset, size, first_buffer, _ = frames[at].tolist()
        self.waiting -= 1
        frames[at : self.waiting] = frames[at + 1 :]
        arrays = [np.asarray(self.rows), np.asarray(self.weights), np.asarray(self.lists)]
        if not room:
            return node, arrays, (depth, offset, size, first_buffer)
        copies = [
            scratch.empty((*array.shape[: array.ndim - 1], room * size), array.dtype) for array in arrays
        ]
        for copy, array in zip(copies, arrays, strict=True):
            copy[..., :size] = array[..., offset : offset + size]
        return node, copies, (depth, 0, size, first_buffer)

    def next_size(self) -> Index:
        """The rows of the latest node, or 0 if that is partly split already."""
        return 0 if self.frames[self.waiting - 1, 5] else self.frames[self.waiting - 1, 3]

    def buffer(self, number: Index) -> Index:
        """Where the current node keeps its list with this number; -1 gives the free buffer."""
        buffer = self.first_buffer + number
        return buffer + self.buffers * ((buffer < 0) - (buffer >= self.buffers))

    def list_start(self, number: Index) -> Index:
        """In `entries`, which is all the buffers end to end."""
        return self.buffer(number) * self.lists.shape[1] + self.offset

    def list_size(self, start: Index) -> Index:
        last: longlong = self.entries[start + self.size - 1] if self.size else 0
        return self.size if last >= 0 else ~last

    def split(self, first_child: Index, branches: Index, least: double) -> cython.int:
        """Partition the node's rows by `branch`, for the children from `next_branch` to `stop_branch`.

        Returns whether they need lists, as those lighter than `least` don't.
        """
        self.branches = branches
        heaviest = self._measure_branches()
        first = self.next_branch
        # Rows with a missing value are copied to every child, so a wide test makes a few children at a time.
        last = first
        total: Index = 0
        while last < branches and total <= 2 * self.size:
            self.offsets[last] = total
            total += self.sizes[last]
            last += 1
        base = self.offset
        if last < branches:
            self.push(self.node, self.depth, self.offset, self.size, self.first_buffer, last)
            base += self.size
        if base + total > self.rows.shape[0]:
            with cython.gil:
                self.enlarge(base + total)

        self.stop_branch, self.sharing_count = last, 0
        for b in range(first, last):
            self.offsets[b] += base
            if self.sizes[b]:
                self.push(first_child + b, self.depth + 1, self.offsets[b], self.sizes[b], self.buffer(-1), 0)
            if self.shares[b] > EPSILON:
                self.sharing[self.sharing_count] = b
                self.sharing_count += 1
        self.in_two = branches == 2 and (self.sharing_count == 2 or not self.missing)
        if not self.in_two:
            self._partition_rows()
        elif self.missing:
            self._share_rows_in_two()
        else:
            self._partition_rows_in_two()
        return self.buffers > 1 and least - heaviest <= EPSILON

    def enlarge(self, room: int) -> None:
        used = self.offset + self.size
        self.rows, self.weights = enlarged(self.rows, room, used), enlarged(self.weights, room, used)
        self.words = _bits(self.weights)
        lists = scratch.empty((self.buffers, len(self.rows)), np.int64)
        lists[:, :used] = np.asarray(self.lists)[:, :used]
        self.lists, self.entries = view(lists), view(lists.reshape(-1))

    def _measure_branches(self) -> double:
        """Find each child's share of the missing values and its size. Returns the weight of the heaviest.

        With nothing to share, a node that is large or has no lists isn't weighed, and counts as heavy.
        """
        branches = self.branches
        for b in range(branches + 1):
            self.sizes[b], self.shares[b] = 0, 0.0
        self._count_branches()
        self.missing = self.sizes[branches]
        if not self.missing and (self.size > SMALL or self.buffers == 1):
            return INFINITY
        self._weigh_branches()
        known: double = 0.0
        heaviest: double = 0.0
        for b in range(branches):
            known += self.shares[b]
            heaviest = max(heaviest, self.shares[b])
        for b in range(branches):
            self.shares[b] /= known
            self.sizes[b] += self.missing * (self.shares[b] > EPSILON)
        return heaviest * (1 + self.shares[branches] / known)

    def _count_branches(self) -> None:
        if self.branches > 2:
            for i in range(self.size):
                self.sizes[self.branch[i]] += 1
            return
        right: cython.int = 0
        missing: cython.int = 0
        for i in range(self.size):
            right += self.branch[i] & 1
            missing += self.branch[i] >> 1
        self.sizes[0], self.sizes[1], self.sizes[2] = self.size - right - missing, right, missing

    def _weigh_branches(self) -> None:
        if self.branches > 2:
            for i in range(self.size):
                self.shares[self.branch[i]] += self.weight[i]
            return
        left: double = 0.0  # a sum in memory would have to wait for its last update
        right: double = 0.0
        missing: double = 0.0
        for i in range(self.size):
            branch, weight = self.branch[i], self.weight[i]
            left += weight * ((2 - branch) >> 1)
            right += weight * (branch & 1)
            missing += weight * (branch >> 1)
        self.shares[0], self.shares[1], self.shares[2] = left, right, missing

    def _partition_rows_in_two(self) -> None:
        """Where none is shared, each row's position follows from one count, which can stay in a register.

        In a split `in_two`, a position's two low bits say who takes the row: 1 left, 2 right, 3 both.
        `x & -branch` is x on the right and 0 on the left, without a jump.
        """
        left, right = self.offsets[0], self.offsets[1]
        rights: Index = 0
        for i in range(self.size):
            branch: Index = self.branch[i]
            position: Index = i - rights + ((2 * rights - i) & -branch)
            at: Index = position + left + ((right - left) & -branch)
            self.position[i], self.rows[at], self.words[at] = (
                position << 2 | branch + 1,
                self.row[i],
                self.word[i],
            )
            rights += branch

    def _share_rows_in_two(self) -> None:
        """As `_partition_rows`, with no jump to guess: a row that isn't shared goes to its child twice."""
        self.cursors[0], self.cursors[1], self.cursors[2] = self.missing, self.missing, 0
        first_shares = cython.declare(double[3], [1.0, 1.0, self.shares[0]])
        second_shares = cython.declare(double[3], [1.0, 1.0, self.shares[1]])
        for i in range(self.size):
            branch: Index = self.branch[i]
            position: Index = self.cursors[branch]
            first: Index = self.offsets[branch & 1] + position
            second: Index = self.offsets[(branch + 1) >> 1] + position
            self.cursors[branch], self.position[i] = position + 1, position << 2 | branch + 1
            self.rows[first] = self.rows[second] = self.row[i]
            self.weights[first] = self.weight[i] * first_shares[branch]
            self.weights[second] = self.weight[i] * second_shares[branch]

    def _partition_rows(self) -> None:
        """Rows with a missing value come first in each child, so each has one position wherever it goes.

        Where there is room, a position's low `branch_bits` hold the branch, so that one look finds both.
        """
        first, last, branches = self.next_branch, self.stop_branch, self.branches
        bits: Index = 1
        while branches >> bits:
            bits += 1
        self.branch_bits = bits = 0 if self.size >> 32 - bits else bits
        for b in range(branches):
            self.cursors[b] = self.missing * (self.shares[b] > EPSILON)
        self.cursors[branches] = 0
        for i in range(self.size):
            branch = self.branch[i]
            position = self.cursors[branch]
            self.cursors[branch] = position + 1
            self.position[i] = position << bits | branch & (1 << bits) - 1
            if first <= branch < last:
                self.rows[self.offsets[branch] + position] = self.row[i]
                self.words[self.offsets[branch] + position] = self.word[i]
            elif branch == branches:
                for k in range(self.sharing_count):
                    child = self.sharing[k]
                    self.rows[self.offsets[child] + position] = self.row[i]
                    self.weights[self.offsets[child] + position] = self.weight[i] * self.shares[child]


def _bits(weights: Any) -> Any:
    return view(np.asarray(weights).view(np.int64))
