"""The rows at a node, sorted in every order, and the best single test of them.

A *cut* is a place in one of those lists where the rank rises: the rows before it go left. A tree's *value* is
the weight of its errors times `unit`, plus its number of tests, so the smaller of two equal trees wins.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, double, longlong

from dtcli.model.buffers import view

NEVER = cython.declare(cython.const[longlong], 1 << 61)  # the value of no tree


class Node:
    def __init__(self, problem: Any, lists: Any = None) -> None:
        """Of all the problem's rows, given their sorted `lists`. Otherwise it is empty until it is filled."""
        self.ranks, self.labels = view(problem.ranks), view(problem.labels)
        self.weights, self.sizes = view(problem.weights), view(problem.sizes)
        self.orders, rows = problem.ranks.shape
        self.classes, self.least_size, self.unit = problem.classes, problem.least_size, problem.unit
        self.lists = view(np.empty((self.orders, rows + 1), np.int32) if lists is None else lists)
        self.totals, self.below = map(view, np.zeros((2, self.classes), np.int64))
        self.kept = view(np.empty(rows, np.uint8))
        self.count = 0 if lists is None else rows
        self.add_up()

    def fill(self, parent: Node, order: Index, cut: Index, right: bint) -> None:
        """With the parent's rows on one side of a cut."""
        count: Index = parent.count
        for place in range(count):
            self.kept[parent.lists[order, place]] = (place >= cut) == right
        for other in range(self.orders):
            filled: Index = 0
            for place in range(count):
                row = parent.lists[other, place]
                self.lists[other, filled] = row
                filled += self.kept[row]
        self.count = count - cut if right else cut
        self.add_up()

    def add_up(self) -> None:
        self.weight = self.size = 0
        for label in range(self.classes):
            self.totals[label] = 0
        for place in range(self.count):
            row = self.lists[0, place]
            self.totals[self.labels[row]] += self.weights[row]
            self.weight += self.weights[row]
            self.size += self.sizes[row]

    def leaf_value(self) -> longlong:
        most: longlong = 0
        for label in range(self.classes):
            most = max(most, self.totals[label])
        return (self.weight - most) * self.unit

    def rank_at(self, order: Index, place: Index) -> Index:
        return self.ranks[order, self.lists[order, place]]

    def threshold(self, order: Index, cut: Index) -> Index:
        """The highest rank that goes left, midway between the rows on either side."""
        return (self.rank_at(order, cut - 1) + self.rank_at(order, cut) - 1) // 2

    def cut_from(self, order: Index, place: Index) -> Index:
        """The first cut at or after a place; with none, the end of the list."""
        rank: Index = self.rank_at(order, place - 1)
        while place < self.count and self.rank_at(order, place) == rank:
            place += 1
        return place

    def cut_until(self, order: Index, place: Index) -> Index:
        """The last cut at or before a place; with none, 0."""
        rank: Index = self.rank_at(order, place)
        while place > 0 and self.rank_at(order, place - 1) == rank:
            place -= 1
        return place

    def find_stump(self, by_gini: bint) -> None:
        """The first of the best tests. `stump_bound` is the best value if leaves had no least size."""
        self.stump_value = self.stump_bound = NEVER
        for order in range(self.orders):
            size: longlong = 0
            for label in range(self.classes):
                self.below[label] = 0
            for cut in range(1, self.count):
                row = self.lists[order, cut - 1]
                self.below[self.labels[row]] += self.weights[row]
                size += self.sizes[row]
                if self.ranks[order, row] == self.rank_at(order, cut):
                    continue
                value: longlong = self.gini() if by_gini else self.errors() * self.unit + 1
                self.stump_bound = min(self.stump_bound, value)
                if value < self.stump_value and min(size, self.size - size) >= self.least_size:
                    self.stump_value, self.stump_order, self.stump_cut = value, order, cut

    def errors(self) -> longlong:
        """Of two leaves, of which the first has the weights `below`."""
        left: longlong = 0
        right: longlong = 0
        for label in range(self.classes):
            left = max(left, self.below[label])
            right = max(right, self.totals[label] - self.below[label])
        return self.weight - left - right

    def gini(self) -> longlong:
        """Their impurity, in parts of 2^40."""
        left: double = 0
        left_squares: double = 0
        right_squares: double = 0
        for label in range(self.classes):
            below: double = self.below[label]
            above: double = self.totals[label] - below
            left += below
            left_squares += below * below
            right_squares += above * above
        purity: double = left_squares / max(left, 1.0) + right_squares / max(self.weight - left, 1.0)
        return cython.cast(longlong, (1 - purity / max(self.weight, 1)) * 2.0**40)
