"""The verdicts of raising.py, sooner, where each row weighs 1 and has no missing value.

Such a row ends in one leaf, and counts are whole numbers, whose sums don't depend on their order. So the rows
are put in order of their leaves once, which gives every node a range of them, and raising is tried on a few
rows at a time.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.prune.kernels.descent import Descent
from dtcli.learn.prune.kernels.estimates import estimator_for
from dtcli.model import tolerance
from dtcli.model.buffers import view

EPSILON = cython.declare(double, tolerance.EPSILON)
ALLOWANCE = cython.declare(double, tolerance.ALLOWANCE)
PENDING = cython.declare(double, -1.0)


class WholeRaiser(Descent):
    """A node's rows are order[firsts[node]:][:sizes[node]]. It sends them down in that range of `rows`.

    Its `estimates` are PENDING until it is judged. In a trial, `trial_estimates` follow the leaves' counts.
    """

    def __init__(self, work: Any) -> None:
        Descent.__init__(self, work.tree, work.cells, work.spare, work.reached)
        self.estimator, self.classes = estimator_for(work.settings, None), view(work.classes)
        self.order = view(work.order)
        self.firsts, self.sizes = view(work.firsts), view(work.sizes)
        self.estimates, self.trial_estimates = view(work.estimates), view(work.trial_estimates)
        self.tabled = view(work.tabled)
        self.stack, self.waiting = view(np.empty(len(work.tree), np.int32)), 0

    def place_all(self) -> None:
        """For rows that are in order already."""
        for node in range(self.branches.shape[0]):
            size: double = 0.0
            for k in range(self.counts.shape[1]):
                size += self.counts[node, k]
            self.sizes[node] = cython.cast(cython.int, size)
        for node in range(self.branches.shape[0]):
            self._divide(node)

    def sort_all(self) -> None:
        self.sort(0)
        self.waiting = 0

    def schedule(self, node: Index) -> None:
        self._schedule(node, False)

    def _schedule(self, node: Index, again: cython.bint) -> None:
        """Stack the node, and then what is below it: all, if that is judged `again`, or what is pending."""
        at = self.waiting
        self.stack[at] = node
        self.waiting += 1
        while at < self.waiting:
            first = self.first_child[self.stack[at]]
            for child in range(first, first + self.branches[self.stack[at]]):
                if again or self.estimates[child] == PENDING:
                    self.stack[self.waiting] = child
                    self.waiting += 1
            at += 1

    def prune(self, work: Index) -> bool:
        """Judge the scheduled nodes, children first. False once that is done."""
        with cython.nogil:
            while self.waiting and work > 0:
                self.waiting -= 1
                work -= 1 + self.sizes[self.stack[self.waiting]]
                self.judge(self.stack[self.waiting])
        return self.waiting > 0

    def judge(self, node: Index) -> None:
        largest: Index = self.first_child[node]
        as_subtree: double = 0.0
        for child in range(self.first_child[node], self.first_child[node] + self.branches[node]):
            as_subtree += self.estimates[child]
            if self.sizes[child] >= self.sizes[largest]:
                largest = child
        as_leaf = self.as_leaf(node)
        limit = as_subtree + ALLOWANCE + EPSILON
        cut: cython.bint = not self.branches[node] or as_leaf < limit
        if cut:  # unless the raised branch beats the leaf
            limit = as_leaf - ALLOWANCE - EPSILON
        if self.branches[node] and self.branches[largest] and self.try_raising(node, largest, limit):
            self.raise_child(node, largest)
        elif cut:
            self.branches[node], self.estimates[node] = 0, as_leaf
        else:
            self.estimates[node] = as_subtree
        self.trial_estimates[node] = self.estimates[node]

    def as_leaf(self, node: Index) -> double:
        size: double = 0.0
        most: double = 0.0
        for k in range(self.counts.shape[1]):
            size += self.counts[node, k]
            most = max(most, self.counts[node, k])
        if size >= self.tabled.shape[0]:
            return size - most + self.estimator.extra(size, size - most)
        row, column = cython.cast(Index, size), cython.cast(Index, most)
        if size and not self.tabled[row, column]:
            self.tabled[row, column] = size - most + self.estimator.extra(size, size - most)
        return self.tabled[row, column]

    def try_raising(self, node: Index, child: Index, limit: double) -> cython.bint:
        """Whether the child's estimate stays below the limit with its siblings' rows. If so, it keeps them.

        More rows never lower a leaf's estimate, so the trial ends as soon as the limit is reached.
        """
        start: Index = self.firsts[node]
        stop: Index = start + self.sizes[node] - self.sizes[child]
        own_start, own_size = self.firsts[child], self.sizes[child]
        total = self.estimates[child]
        sent: Index = start
        while sent < stop and total < limit:
            # A row adds about a third of an error.
            end: Index = min(sent + 8 + cython.cast(Index, min(3 * (limit - total), 4000.0)), stop)
            for i in range(sent, end):
                self.rows[i] = self.order[i + own_size * (i >= own_start)]
            total += self.add_rows(child, sent, end)
            sent = end
        if total >= limit:
            self.take_back(start, sent)
        return total < limit

    def add_rows(self, node: Index, start: Index, stop: Index) -> double:
        """Count these rows in the leaves below the node. Returns how much that adds to their estimates."""
        self.find_leaves(node, start, stop)
        added: double = 0.0
        for i in range(start, stop):
            leaf = self.reached[i]
            self.counts[leaf, self.classes[self.rows[i]]] += 1
            if i + 1 == stop or self.reached[i + 1] != leaf:
                estimate = self.as_leaf(leaf)
                added += estimate - self.trial_estimates[leaf]
                self.trial_estimates[leaf] = estimate
        return added

    def take_back(self, start: Index, stop: Index) -> None:
        for i in range(start, stop):
            leaf = self.reached[i]
            self.counts[leaf, self.classes[self.rows[i]]] -= 1
            self.trial_estimates[leaf] = self.estimates[leaf]

    def raise_child(self, node: Index, child: Index) -> None:
        """Put the child, whose leaves have all the rows by now, in the node's place, to be pruned again."""
        stop = self.firsts[node] + self.sizes[node]
        for i in range(self.sizes[child]):
            self.rows[stop - 1 - i] = self.order[self.firsts[child] + i]
        self.find_leaves(child, stop - self.sizes[child], stop)
        self.first_child[node], self.branches[node] = self.first_child[child], self.branches[child]
        self.test_start[node], self.test_stop[node] = self.test_start[child], self.test_stop[child]
        floor = self.waiting
        self.sort(node)
        for at in range(self.waiting - 1, floor, -1):
            below = self.stack[at]
            for k in range(self.counts.shape[1] if self.branches[below] else 0):
                self.counts[below, k] = 0.0
                for part in range(self.first_child[below], self.first_child[below] + self.branches[below]):
                    self.counts[below, k] += self.counts[part, k]

    def sort(self, top: Index) -> None:
        """Put the top's `rows` in the `order` of the leaves that they `reached`, and schedule its subtree."""
        start, stop = self.firsts[top], self.firsts[top] + self.sizes[top]
        floor = self.waiting
        self._schedule(top, True)
        for at in range(floor, self.waiting):
            self.estimates[self.stack[at]], self.sizes[self.stack[at]] = PENDING, 0
        for i in range(start, stop):
            self.sizes[self.reached[i]] += 1
        for at in range(self.waiting - 1, floor - 1, -1):
            node = self.stack[at]
            for child in range(self.first_child[node], self.first_child[node] + self.branches[node]):
                self.sizes[node] += self.sizes[child]
        for at in range(floor, self.waiting):
            self._divide(self.stack[at])
        for i in range(start, stop):
            self.order[self.firsts[self.reached[i]]] = self.rows[i]
            self.firsts[self.reached[i]] += 1
        for at in range(floor, self.waiting):  # the leaves' firsts have moved
            self._divide(self.stack[at])

    def _divide(self, node: Index) -> None:
        """Share the node's range among its children."""
        edge = self.firsts[node]
        for child in range(self.first_child[node], self.first_child[node] + self.branches[node]):
            self.firsts[child] = edge
            edge += self.sizes[child]
