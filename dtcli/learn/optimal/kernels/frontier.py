"""The tests at one node that may still begin its best tree, as intervals of cuts.

More rows never make a side's best value lower, so no cut in an interval does better than the left side just
before it (`low`) plus the right side just after it (`high`). Those bounds ignore the least size of a leaf,
under which that would not hold.

A tree is written root first: a test is its order and threshold, and a leaf is LEAF. STUMP stands for the best
tree of at most one test, which is only looked for if it ends up in the answer.
"""

from __future__ import annotations

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, longlong

from dtcli.model.buffers import view

if not cython.compiled:
    from dtcli.learn.optimal.kernels.node import Node

LEAF = cython.declare(cython.const[cython.int], -1)
BATCH = cython.declare(cython.const[Index], 16)  # the tests that stumps.py tries at once
BROAD = cython.declare(cython.const[Index], 4096)  # spare room for intervals, before going depth first
ORDER = cython.declare(cython.const[Index], 0)
SPLITS = cython.declare(cython.const[Index], 1)  # the tests that the left side may have
FIRST = cython.declare(cython.const[Index], 2)
LAST = cython.declare(cython.const[Index], 3)
LOW = cython.declare(cython.const[Index], 4)
HIGH = cython.declare(cython.const[Index], 5)


class Trials:
    """Tests to try, each with its interval. Those from one interval are neighbours, in rising order."""

    def __init__(self, depth: Index) -> None:
        self.orders, self.splits, self.cuts, self.cutoffs = map(view, np.zeros((4, BATCH), np.int64))
        self.firsts, self.lasts, self.lows, self.highs = map(view, np.zeros((4, BATCH), np.int64))
        # The results: a lower bound for each side, and the value of the best tree found, with its two sides.
        self.lefts, self.rights, self.values = map(view, np.zeros((3, BATCH), np.int64))
        self.stride = 3 << depth
        self.subtrees = view(np.zeros(2 * BATCH * self.stride, np.int32))
        self.count = 0


class Frontier:
    def __init__(self, node: Node, depth: Index) -> None:
        self.node = node
        self.room = (node.orders << max(depth - 1, 0)) + BROAD
        self.waiting = view(np.empty((self.room + BROAD, HIGH + 1), np.int64))  # a ring
        self.tree = view(np.zeros(3 << depth, np.int32))

    def start(self, depth: Index, splits: Index, cutoff: longlong) -> None:
        """Look for the best tree with at most so many tests and a value below `cutoff`."""
        self.depth = min(depth, splits, cutoff - 1)
        self.splits = splits = min(splits, (1 << self.depth) - 1)
        self.head = self.length = 0
        leaf: longlong = self.node.leaf_value()
        allowed: bint = self.node.size >= self.node.least_size
        self.found = allowed and leaf < cutoff
        self.best, self.best_key, self.bound = leaf if self.found else cutoff, -1, min(leaf, cutoff)
        self.tree[0] = LEAF
        if leaf == 0 or splits <= 0:
            return
        if self.depth == 1:
            self.try_stump()
            return
        most: Index = min((1 << (self.depth - 1)) - 1, splits - 1)
        for order in range(self.node.orders):
            for left in range(splits - 1 - most, most + 1):
                self.add(order, left, 1, self.node.count - 1, 0, 0)

    def try_stump(self) -> None:
        self.node.find_stump(False)
        self.bound = min(self.bound, self.node.stump_bound)
        if self.node.stump_value < self.best:
            self.best, self.found = self.node.stump_value, True
            self.tree[0] = self.node.stump_order
            self.tree[1] = self.node.threshold(self.node.stump_order, self.node.stump_cut)
            self.tree[2] = self.tree[3] = LEAF

    def key(self, order: Index, splits: Index, cut: Index) -> longlong:
        """Of equal trees the one with the lowest key wins, in whatever order they are found."""
        return (cython.cast(longlong, order) * self.node.count + cut) * self.splits + splits

    def cutoff(self, order: Index, splits: Index, cut: Index) -> longlong:
        """The value that this test must be below."""
        return self.best + (self.key(order, splits, cut) < self.best_key)

    def add(
        self, order: Index, splits: Index, first: Index, last: Index, low: longlong, high: longlong
    ) -> None:
        if first > last or low + high + 1 >= self.cutoff(order, splits, first):
            return
        first = self.node.cut_from(order, first)
        if first <= last:
            at: Index = (self.head + self.length) % self.waiting.shape[0]
            self.waiting[at, ORDER], self.waiting[at, SPLITS] = order, splits
            self.waiting[at, FIRST], self.waiting[at, LAST] = first, self.node.cut_until(order, last)
            self.waiting[at, LOW], self.waiting[at, HIGH] = low, high
            self.length += 1

    def take(self, trials: Trials) -> bint:
        """Hand out the next tests, if there are any: the widest intervals first, while there is room."""
        wanted: Index = BATCH if self.depth == 2 else 1
        trials.count = 0
        while self.length and trials.count < wanted:
            count: Index = max((wanted - trials.count) // self.length, 1)
            self.length -= 1
            at: Index = self.head
            if self.length < self.room:
                self.head = (self.head + 1) % self.waiting.shape[0]
            else:
                at = (self.head + self.length) % self.waiting.shape[0]
            self.spread(trials, at, count)
        return trials.count > 0

    def spread(self, trials: Trials, at: Index, count: Index) -> None:
        """Add up to `count` tests, evenly over a waiting interval."""
        order, splits = self.waiting[at, ORDER], self.waiting[at, SPLITS]
        first, last = self.waiting[at, FIRST], self.waiting[at, LAST]
        cutoff: longlong = self.cutoff(order, splits, first)
        if self.waiting[at, LOW] + self.waiting[at, HIGH] + 1 >= cutoff:
            return
        cut: Index = first - 1
        while count and cut < last:
            cut = self.node.cut_from(order, cut + 1 + (last - cut - 1) // (count + 1))
            j: Index = trials.count
            trials.orders[j], trials.splits[j], trials.cuts[j], trials.cutoffs[j] = order, splits, cut, cutoff
            trials.firsts[j], trials.lasts[j] = first, last
            trials.lows[j], trials.highs[j] = self.waiting[at, LOW], self.waiting[at, HIGH]
            trials.count += 1
            count -= 1

    def keep_best(self, trials: Trials) -> None:
        for j in range(trials.count):
            order, splits, cut = trials.orders[j], trials.splits[j], trials.cuts[j]
            self.bound = min(self.bound, trials.lefts[j] + trials.rights[j] + 1)
            if trials.values[j] < self.cutoff(order, splits, cut):
                self.best, self.best_key, self.found = trials.values[j], self.key(order, splits, cut), True
                self.tree[0], self.tree[1] = order, self.node.threshold(order, cut)
                end: Index = copy_tree(trials.subtrees, 2 * j * trials.stride, self.tree, 2)
                copy_tree(trials.subtrees, (2 * j + 1) * trials.stride, self.tree, end)

    def narrow(self, trials: Trials) -> None:
        """Add what is left of the intervals between the tests that were tried."""
        first: Index = 0
        low: longlong = 0
        continued: bint = False
        for j in range(trials.count):
            order, splits, cut, last = trials.orders[j], trials.splits[j], trials.cuts[j], trials.lasts[j]
            if not continued:
                first, low = trials.firsts[j], trials.lows[j]
            excess: longlong = trials.lefts[j] + trials.rights[j] + 1 - self.cutoff(order, splits, first)
            self.add(order, splits, first, self.reach(order, cut, first - 1, excess), low, trials.rights[j])
            first, low = self.reach(order, cut, last + 1, excess), trials.lefts[j]
            continued = (
                j + 1 < trials.count
                and trials.lasts[j + 1] == last
                and trials.orders[j + 1] == order
                and trials.splits[j + 1] == splits
            )
            if not continued:
                self.add(order, splits, first, last, low, trials.highs[j])

    def reach(self, order: Index, cut: Index, end: Index, excess: longlong) -> Index:
        """The first place towards `end` that could make up the `excess`: a row saves at most its weight."""
        step: Index = 1 if end > cut else -1
        while (end - cut) * step > 0:
            excess -= self.node.weights[self.node.lists[order, min(cut, cut + step)]] * self.node.unit
            cut += step
            if excess < 0:
                break
        return cut

    def put_back(self, trials: Trials) -> None:
        """The intervals of tests that were not tried to the end."""
        for j in range(trials.count):
            order, splits = trials.orders[j], trials.splits[j]
            self.add(order, splits, trials.firsts[j], trials.lasts[j], trials.lows[j], trials.highs[j])

    def remaining(self) -> tuple[int, int]:
        """How many places the waiting intervals span, and a lower bound on the best value."""
        intervals = np.take(self.waiting, np.arange(self.head, self.head + self.length), axis=0, mode="wrap")
        least = (intervals[:, LOW] + intervals[:, HIGH] + 1).min(initial=self.best)
        return int((intervals[:, LAST] - intervals[:, FIRST] + 1).sum()), int(least)


def copy_tree(source: cython.int[::1], start: Index, target: cython.int[::1], at: Index) -> Index:
    """Returns where the copy ends."""
    branches: Index = 1
    while branches:
        is_test: bint = source[start] >= 0
        for _ in range(1 + is_test):
            target[at] = source[start]
            start, at = start + 1, at + 1
        branches += 1 if is_test else -1
    return at
