"""Error-based pruning with subtree raising, in place, on one subtree and its weighted training rows."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.prune.kernels.estimates import estimator_for
from dtcli.model import tolerance
from dtcli.model.buffers import enlarged, view
from dtcli.model.kernels.flow import Flow

EPSILON = cython.declare(double, tolerance.EPSILON)
ALLOWANCE = cython.declare(double, tolerance.ALLOWANCE)
NEVER = cython.declare(double, float("inf"))
PENDING = cython.declare(double, -1.0)


class Raiser(Flow):
    """Each test is visited twice: to send its rows down and, once its children are pruned, to judge it.

    By node, `estimates` holds the estimated errors of what is kept, and PENDING until that is known. `whole`
    marks the subtrees in which no row is shared among branches.
    """

    def __init__(self, work: Any, node: int, rows: Any, weights: Any) -> None:
        Flow.__init__(self, work.tree, work.sample.cells, node, rows, weights, True)
        self.fewest_apart, self.most_apart = work.apart.start, work.apart.stop
        self.prune_apart = work.prune_apart
        self.log, self.logging = work.log, work.log is not None
        self.stop_early = work.log is None and work.costs is None
        self.estimator, self.classes = estimator_for(work.settings, work.costs), view(work.sample.target)
        self.estimates, self.whole = view(work.estimates), view(work.whole)
        self.scratch = view(np.empty((1, work.tree.counts.shape[1])))
        self.opened, self.depth = view(np.empty((64, 3), np.int64)), 0

    def prune(self, work: Index) -> bool:
        """False once the subtree is done."""
        with cython.nogil:
            work += self.work
            while self.waiting and self.work < work:
                self.enter()
                if self.depth and self.opened[self.depth - 1, 0] == self.node:
                    self.depth -= 1
                    self.judge(self.opened[self.depth, 1], self.opened[self.depth, 2])
                elif self.branches[self.node]:
                    self.open()
        return self.waiting > 0

    def first_entries(self, count: int) -> tuple[Any, Any]:
        """The rows and weights that it was given, in the order that pruning has left them."""
        return np.asarray(self.rows)[:count], np.asarray(self.weights)[:count]

    def hand_over(self) -> None:
        self.prune_apart(self.node, *self.entries())

    def record(self, node: int, estimates: list[float], cut: bool, raised: int) -> None:
        first = self.first_child[node]
        counts = np.asarray(self.counts)[[node, *range(first, first + self.branches[node])]]
        self.log.append((node, counts[0].sum(), *estimates, cut, raised, counts))

    def open(self) -> cython.int:
        node = self.node
        if self.estimates[node] != PENDING:  # another thread has pruned it
            return 0
        if self.fewest_apart <= self.stop - self.start < self.most_apart:
            with cython.gil:
                self.hand_over()
            return 0
        self.schedule(node, self.start, self.stop)
        self.met_missing = False
        self.fan_out()
        self.whole[node] = not self.met_missing
        if self.depth == self.opened.shape[0]:
            with cython.gil:
                self.opened = enlarged(self.opened, self.depth)
        largest = self.largest_child(node) - self.first_child[node]
        self.opened[self.depth, 0] = node
        self.opened[self.depth, 1] = self.edges[largest - 1] if largest else self.start
        self.opened[self.depth, 2] = self.edges[largest]
        self.depth += 1
        return 0

    def judge(self, largest_start: Index, largest_stop: Index) -> cython.int:
        node, start, stop, top = self.node, self.start, self.stop, self.top
        largest = self.largest_child(node)
        undivided = self.whole[node] and self.whole[largest]
        as_leaf = self.estimator.leaf(self.counts, node)
        as_subtree: double = 0.0
        for child in range(self.first_child[node], self.first_child[node] + self.branches[node]):
            as_subtree += self.estimate(child)
            self.whole[node] &= self.whole[child]

        limit = as_subtree + ALLOWANCE + EPSILON
        raised: double = as_leaf
        if self.branches[largest]:
            if undivided:
                self.append(start, largest_start, 1.0)
                self.append(largest_stop, stop, 1.0)
                raised = self.try_raising(largest, top, True, limit if self.stop_early else NEVER)
            if not undivided or self.met_missing:
                self.top = top
                self.append(start, stop, 1.0)
                raised = self.try_raising(largest, top, False, limit if self.stop_early else NEVER)

        cut: cython.bint = as_leaf < limit and as_leaf - (raised + ALLOWANCE) < EPSILON
        if self.logging:
            with cython.gil:
                self.record(
                    node, [as_leaf, as_subtree, raised], cut, largest if not cut and raised < limit else 0
                )
        if cut:
            self.branches[node], self.whole[node] = 0, True
        elif raised < limit:
            self.top = top
            self.raise_child(node, largest, start, stop)
        else:
            self.estimates[node] = as_subtree
        return 0

    def estimate(self, node: Index) -> double:
        """Of a subtree that has been pruned, or that no row reaches."""
        if not self.branches[node]:
            return self.estimator.leaf(self.counts, node)
        if self.estimates[node] == PENDING:
            self.branches[node], self.whole[node] = 0, True
            return 0.0
        return self.estimates[node]

    def largest_child(self, node: Index) -> Index:
        """The last of equals."""
        largest: Index = 0
        most: double = 0.0
        for child in range(self.first_child[node], self.first_child[node] + self.branches[node]):
            size: double = 0.0
            for k in range(self.counts.shape[1]):
                size += self.counts[child, k]
            if most - size < EPSILON:
                largest, most = child, size
        return largest

    def try_raising(self, child: Index, start: Index, on_top: cython.bint, limit: double) -> double:
        """The estimate of the child's subtree for the entries from `start` up, or infinity past `limit`.

        With `on_top` they join the rows that it already has. That is exact until a missing value is met,
        since shares are worked out from all the rows that pass. Without costs, more rows never lower a leaf's
        estimate, so the sum only grows.
        """
        floor = self.waiting
        total = self.estimates[child] if on_top else 0.0
        self.met_missing = False
        self.schedule(child, start, self.top)
        while self.waiting > floor and total < limit and not (on_top and self.met_missing):
            self.enter()
            if self.branches[self.node]:
                self.fan_out()
                continue
            for k in range(self.counts.shape[1]):
                self.scratch[0, k] = self.counts[self.node, k] if on_top else 0.0
            total -= self.estimator.leaf(self.scratch, 0)
            self.add_classes(self.classes, self.scratch, 0)
            total += self.estimator.leaf(self.scratch, 0)
        self.waiting = floor
        return max(total, 0.0) if total < limit else NEVER

    def raise_child(self, node: Index, child: Index, start: Index, stop: Index) -> cython.int:
        """Put the child in the node's place, count the node's rows through it, and prune it again."""
        self.first_child[node], self.branches[node] = self.first_child[child], self.branches[child]
        self.test_start[node], self.test_stop[node] = self.test_start[child], self.test_stop[child]
        self.schedule(node, start, stop)
        floor = self.waiting
        self.schedule(node, start, stop)
        while self.waiting > floor:
            self.enter()
            if self.node != node:
                self.add_classes(self.classes, self.counts, self.node)
            first = self.first_child[self.node]
            for below in range(first, first + self.branches[self.node]):
                self.estimates[below] = PENDING
                for k in range(self.counts.shape[1]):
                    self.counts[below, k] = 0.0
            if self.branches[self.node]:
                self.fan_out()
        return 0
