"""The best two-way split of each column, from a node's histogram.

A histogram has a line for each bin of each column; a column's first bin is for missing values. A line holds
the real rows in the bin, then the weight of each class or, for a number, the weight and the weighted sum.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.model.boosted.kernels.exact import exact_log
else:
    from dtcli.model.boosted.kernels.exact import exact_log

EMPTY = cython.declare(double, 1e-9)  # less weight than this is what subtraction left over
TIE = cython.declare(double, 1 + 1e-9)  # a later split must gain this many times as much
MOST_ORDERS = cython.declare(Index, 8)  # classes by whose rates a column's levels are ordered


@cython.final
@cython.cclass
class SideFinder:
    starts: cython.const[cython.int][::1]
    ordered: cython.const[cython.uchar][::1]
    directions: cython.const[cython.schar][::1]
    regression: cython.bint
    least: double
    histogram: cython.const[double][:, ::1]
    total: cython.const[double][::1]
    gains: double[::1]
    sides: cython.uchar[::1]
    left: double[::1]
    right: double[::1]
    order: cython.int[::1]
    rates: double[::1]

    def __init__(self, starts: Any, ordered: Any, directions: Any, regression: bool, least: float) -> None:
        """`directions` says which way the last sum's rate must go. A side needs `least` real rows."""
        self.starts, self.ordered, self.directions = view(starts), view(ordered), view(directions)
        self.regression, self.least = regression, least
        self.order, self.rates = view(np.empty(256, np.int32)), view(np.empty(256))

    def find(self, histogram: Any, total: Any) -> tuple[Any, Any]:
        """By column, its best gain, or 0; and by bin, the side that it then takes."""
        gains, sides = np.zeros(self.ordered.shape[0]), np.zeros(len(histogram), np.uint8)
        self.histogram, self.total = view(histogram), view(total)
        self.gains, self.sides = view(gains), view(sides)
        self.left, self.right = view(np.empty(len(total))), view(np.empty(len(total)))
        classes = 1 + np.argsort(-total[1:], kind="stable")[:MOST_ORDERS] if len(total) > 3 else [2]
        by: cython.int[::1] = view(np.array(classes, np.int32))
        with cython.nogil:
            for column in range(self.ordered.shape[0]):
                if self.ordered[column]:
                    self.cut(column)
                else:
                    for at in range(by.shape[0]):
                        self.group(column, by[at])
        return gains, sides

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cut(self, column: Index) -> cython.void:
        """Try each threshold."""
        count: Index = 0
        for line in range(self.starts[column] + 1, self.starts[column + 1]):
            if self.weight(line) > EMPTY:
                self.order[count] = line
                count += 1
        self.sweep_both_ways(column, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def group(self, column: Index, by: Index) -> cython.void:
        """Order the levels by the rate of one sum. For two classes or a number, the best split is a cut."""
        count: Index = 0
        for line in range(self.starts[column] + 1, self.starts[column + 1]):
            weight: double = self.weight(line)
            if weight > EMPTY:
                rate: double = self.histogram[line, by] / weight
                at: Index = count
                while at and self.rates[at - 1] > rate:
                    self.rates[at], self.order[at] = self.rates[at - 1], self.order[at - 1]
                    at -= 1
                self.rates[at], self.order[at] = rate, line
                count += 1
        self.sweep_both_ways(column, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sweep_both_ways(self, column: Index, count: Index) -> cython.void:
        """With the missing values on the right and then, if there are any, on the left."""
        self.sweep(column, count, 1)
        if self.weight(self.starts[column]) > EMPTY:
            self.sweep(column, count, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sweep(self, column: Index, count: Index, missing_side: Index) -> cython.void:
        """Move the bins in `order` to the left one by one, and keep the split if it is the column's best."""
        missing: Index = self.starts[column]
        for k in range(self.total.shape[0]):
            self.left[k], self.right[k] = 0.0 if missing_side else self.histogram[missing, k], self.total[k]
        whole: double = self.fit(self.right)
        moved: Index = 0
        heavier: Index = 0
        for at in range(count - 1):
            for k in range(self.total.shape[0]):
                self.left[k] += self.histogram[self.order[at], k]
                self.right[k] = self.total[k] - self.left[k]
            if self.left[0] < self.least or self.right[0] < self.least or self.wrong_way(column):
                continue
            gain: double = self.fit(self.left) + self.fit(self.right) - whole
            if gain > self.gains[column] * TIE + EMPTY:
                self.gains[column], moved, heavier = gain, at + 1, self.right[0] > self.left[0]
        if not moved:
            return
        other: Index = missing_side if self.weight(missing) > EMPTY else heavier
        middle: Index = (self.order[moved - 1] + self.order[moved] - 1) // 2
        for line in range(missing, self.starts[column + 1]):
            self.sides[line] = line > middle if self.ordered[column] and line > missing else other
        for at in range(count):
            self.sides[self.order[at]] = at >= moved

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wrong_way(self, column: Index) -> cython.bint:
        if not self.directions[column]:
            return False
        below: double = self.left[1] if self.regression else self.left[1] + self.left[2]
        above: double = self.right[1] if self.regression else self.right[1] + self.right[2]
        return self.directions[column] * (self.right[2] * below - self.left[2] * above) <= 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weight(self, line: Index) -> double:
        weight: double = 0.0
        for k in range(1, 2 if self.regression else self.total.shape[0]):
            weight += self.histogram[line, k]
        return weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fit(self, sums: double[::1]) -> double:
        """The log likelihood of a leaf with these sums, up to what no split changes."""
        if self.regression:
            return sums[2] * sums[2] / (2 * sums[1]) if sums[1] > EMPTY else 0.0
        weight: double = 0.0
        fit: double = 0.0
        for k in range(1, sums.shape[0]):
            weight += sums[k]
        for k in range(1, sums.shape[0]):
            if sums[k] > EMPTY:
                fit += sums[k] * exact_log(sums[k] / weight)
        return fit
