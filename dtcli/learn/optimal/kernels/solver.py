"""Trying tests: finding the best tree on each side, or a bound that rules it out."""

from __future__ import annotations

from typing import Any

import cython
from cython import Py_ssize_t as Index
from cython import bint, longlong

if not cython.compiled:
    from dtcli.learn.optimal.kernels.frontier import Frontier, Trials, copy_tree
    from dtcli.learn.optimal.kernels.memo import Memo
    from dtcli.learn.optimal.kernels.node import Node
    from dtcli.learn.optimal.kernels.stumps import Stumps

NEVER = cython.declare(cython.const[longlong], 1 << 61)
LEAF = cython.declare(cython.const[cython.int], -1)
STUMP = cython.declare(cython.const[cython.int], -2)
TESTS = cython.declare(cython.const[Index], 16)


class Solver:
    """One thread's room for trying the tests at one depth. Once `stop` is set, only its trees are of use."""

    def __init__(self, problem: Any, depth: Index, stop: Any) -> None:
        node = Node(problem)
        self.trials, self.side, self.stop = Trials(depth), Frontier(node, depth - 1), stop
        self.memo = Memo(problem.marks)
        if depth > 2:
            self.below = Solver(problem, depth - 1, stop)
        self.stumps = self.below.stumps if depth > 2 else Stumps(node, len(problem.labels))

    def run(self, frontier: Frontier) -> None:
        with cython.nogil:
            self.try_all(frontier)

    def try_all(self, frontier: Frontier) -> None:
        if frontier.depth == 2:
            self.try_shallow(frontier)
        else:
            self.trials.lefts[0], self.trials.rights[0] = self.trials.lows[0], self.trials.highs[0]
            self.try_deep(frontier, 0)

    def try_shallow(self, frontier: Frontier) -> None:
        """Tests with at most one more on each side."""
        self.stumps.find(frontier.node, self.trials)
        unit: longlong = frontier.node.unit
        least: longlong = NEVER
        for j in range(self.trials.count):
            for right in range(2):
                value: longlong = self.stumps.leaves[right * TESTS + j] * unit
                splits: Index = self.splits(frontier, j, right)
                if splits:
                    value = min(value, self.stumps.stumps[right * TESTS + j] * unit + 1)
                self.trials.subtrees[(2 * j + right) * self.trials.stride] = STUMP if splits else LEAF
                if right:
                    self.trials.rights[j] = value
                else:
                    self.trials.lefts[j] = value
            self.trials.values[j] = self.trials.lefts[j] + self.trials.rights[j] + 1
            if frontier.node.least_size:  # then that was only a bound
                self.trials.cutoffs[j] = min(self.trials.cutoffs[j], least + 1)
                self.try_deep(frontier, j)
                least = min(least, self.trials.values[j])

    def try_deep(self, frontier: Frontier, j: Index) -> None:
        """A side is searched no further than would rule out every cut that its bound speaks for."""
        cutoff: longlong = self.trials.cutoffs[j] - 1  # for the two sides together
        cut, first, last = self.trials.cuts[j], self.trials.firsts[j], self.trials.lasts[j]
        if frontier.depth == 2:  # the bounds are as good as they can be
            first = last = cut
        right: bint = cut == last and (cut > first or 2 * cut > frontier.node.count)
        value: longlong = 1
        for _ in range(2):
            if right:
                other: longlong = self.trials.lows[j] if cut > first else self.trials.lefts[j]
            else:
                other = self.trials.highs[j] if cut < last else self.trials.rights[j]
            value += self.solve_side(frontier, j, right, cutoff - other)
            right = not right
        self.trials.values[j] = min(value, NEVER)

    def solve_side(self, frontier: Frontier, j: Index, right: bint, cutoff: longlong) -> longlong:
        """The value of a side's best tree, if below `cutoff`. Also raises the side's bound."""
        if self.raise_bound(j, right, 0) >= cutoff:
            return NEVER
        order, cut, splits = self.trials.orders[j], self.trials.cuts[j], self.splits(frontier, j, right)
        self.memo.look_for(frontier.node, order, cut, right, splits << 8 | frontier.depth)
        if self.raise_bound(j, right, self.memo.bound()) >= cutoff:
            return NEVER
        self.side.node.fill(frontier.node, order, cut, right)
        self.side.start(frontier.depth - 1, splits, cutoff)
        while self.side.length and not self.stop[0] and self.side.take(self.below.trials):
            self.below.try_all(self.side)
            self.side.keep_best(self.below.trials)
            self.side.narrow(self.below.trials)
        self.memo.keep(self.raise_bound(j, right, self.side.bound))
        if not self.side.found:
            return NEVER
        copy_tree(self.side.tree, 0, self.trials.subtrees, (2 * j + right) * self.trials.stride)
        return self.side.best

    def splits(self, frontier: Frontier, j: Index, right: bint) -> Index:
        """The tests that a side may have."""
        return frontier.splits - 1 - self.trials.splits[j] if right else self.trials.splits[j]

    def raise_bound(self, j: Index, right: bint, bound: longlong) -> longlong:
        if right:
            self.trials.rights[j] = max(self.trials.rights[j], bound)
            return self.trials.rights[j]
        self.trials.lefts[j] = max(self.trials.lefts[j], bound)
        return self.trials.lefts[j]
