"""A leaf's best split, from its histogram of pairs (see shard.py).

With sums g and h, a leaf that answers v lowers the loss by about -(2gv + (h + l2)v²) / 2, which is most at
v = -g / (h + l2). Gradients, and so values and gains, stay in the rounded units of the pairs.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.data.kernels.shuffle import JavaRandom
from dtcli.learn.greedy.kernels.sorting import Sorter
from dtcli.model.buffers import view
from dtcli.runtime import scratch

BINS = cython.declare(cython.const[Index], 256)
LOWER_HALF = cython.declare(cython.const[longlong], 0xFFFFFFFF)
RANDOM_RANGE = cython.declare(cython.const[double], 2147483648.0)  # of 31 bits


class GrowingLeaves:
    """The leaves of the tree being grown, as an array for each field."""

    def __init__(self, most: int, bins: int, weighed: bool) -> None:
        self.histogram = view(scratch.zeros((most, bins), np.longlong))
        self.weights = view(
            scratch.zeros((most, bins if weighed else 1), np.longlong)
        )  # a histogram of those
        self.total, self.depth = view(np.zeros(most, np.longlong)), view(np.zeros(most, np.int32))
        self.lowest, self.highest = view(np.zeros(most)), view(np.zeros(most))  # keep the tree monotone
        # The best split: the first `cut` of a column's bins, as lined up, whose pairs sum to `left`, go left.
        self.gain, self.left = view(np.zeros(most)), view(np.zeros(most, np.longlong))
        self.column, self.cut = view(np.zeros(most, np.int32)), view(np.zeros(most, np.int32))
        self.missing_left = view(np.zeros(most, np.uint8))


class Splitter:
    def __init__(self, binned: Any, settings: Any, monotone: Any, columns: Any, random: JavaRandom) -> None:
        self.starts, self.columns, self.random = view(binned.starts), columns, random
        self.ordered = view(np.array([column.ordered for column in binned.columns], np.uint8))
        self.monotone, self.constrained = view(monotone), monotone.any()
        self.leaves = GrowingLeaves(settings.max_leaves, int(binned.starts.max()), settings.least_weight > 0)
        self.bins, self.sums = view(np.zeros(BINS, np.int32)), view(np.zeros(BINS + 1, np.longlong))
        self.weight_sums, self.least_weight = view(np.zeros(BINS + 1, np.longlong)), 0.0  # the grower sets it
        self.sides, self.sorter = view(np.zeros(BINS, np.uint8)), Sorter(BINS)
        self.l2, self.level_l2, self.least_hessian = settings.l2, settings.level_l2, settings.least_hessian
        self.cuts, self.noise, self.node_share = settings.cuts, settings.noise, settings.node_share

    def find(self, leaf: Index) -> None:
        """Leaves the gain at 0 if no split helps."""
        self.leaves.gain[leaf] = 0.0
        if self.hessian(self.leaves.total[leaf]) < 2.0 * self.least_hessian:
            return
        for j in range(self.columns.shape[0]):
            if self.random.next_31_bits() / RANDOM_RANGE < self.node_share:
                self.sweep(leaf, self.columns[j])

    def sweep(self, leaf: Index, column: Index) -> None:
        """Try evenly spaced cuts from a random start, with the missing values on either side."""
        count: Index = self.line_up(leaf, column)
        ordered: cython.bint = self.ordered[column]
        missing: longlong = self.leaves.histogram[leaf, self.starts[column]] if ordered else 0
        direction: cython.int = self.monotone[column]
        l2: double = self.l2 if ordered or count <= 2 else self.l2 + self.level_l2
        step: Index = max(1, (count - 2 + self.cuts) // self.cuts)
        cut: Index = 1 + self.random.below(step) if step > 1 else 1
        best: double = 0.0
        best_cut: Index = 0
        missing_left: cython.bint = False
        if missing and self.heavy_enough(leaf, column, count, 0, True):
            # Against all the known values, on whichever side a constraint allows.
            best, missing_left = self.worth(leaf, missing, l2, direction), True
            worth: double = self.worth(leaf, self.sums[count], l2, direction)
            if worth > best:
                best, best_cut, missing_left = worth, count, False
        while cut < count:
            worth = self.worth(leaf, self.sums[cut], l2, direction)
            if worth > best and self.heavy_enough(leaf, column, count, cut, False):
                best, best_cut, missing_left = worth, cut, False
            if missing:
                worth = self.worth(leaf, self.sums[cut] + missing, l2, direction)
                if worth > best and self.heavy_enough(leaf, column, count, cut, True):
                    best, best_cut, missing_left = worth, cut, True
            cut += step
        gain: double = best - self.saving(leaf, self.leaves.total[leaf], self.l2)
        gain *= 1.0 - self.noise * self.random.next_31_bits() / RANDOM_RANGE
        if gain > self.leaves.gain[leaf]:
            self.leaves.gain[leaf], self.leaves.column[leaf] = gain, column
            self.leaves.cut[leaf], self.leaves.missing_left[leaf] = best_cut, missing_left
            self.leaves.left[leaf] = self.sums[best_cut] + (missing if missing_left else 0)

    def line_up(self, leaf: Index, column: Index) -> Index:
        """List the `bins` that have rows, with the `sums` of those before each, and say how many there are.

        Levels are put in the order of their values, since the best grouping is then a cut. A missing value
        counts as one more level.
        """
        start: Index = self.starts[column]
        count: Index = 0
        for bin in range(self.ordered[column], self.starts[column + 1] - start):
            self.bins[count] = bin
            count += self.leaves.histogram[leaf, start + bin] != 0
        if count > 2 and not self.ordered[column]:
            for i in range(count):
                pair: longlong = self.leaves.histogram[leaf, start + self.bins[i]]
                self.sorter.keys[i] = self.gradient(pair) / (self.hessian(pair) + self.l2 + self.level_l2)
            self.sorter.sort(count)
            for i in range(count):
                self.sorter.order[i] = self.bins[self.sorter.order[i]]
            for i in range(count):
                self.bins[i] = self.sorter.order[i]
        total: longlong = 0
        for i in range(count):
            total += self.leaves.histogram[leaf, start + self.bins[i]]
            self.sums[i + 1] = total
        for i in range(count if self.least_weight else 0):
            self.weight_sums[i + 1] = self.weight_sums[i] + self.leaves.weights[leaf, start + self.bins[i]]
        return count

    def heavy_enough(
        self, leaf: Index, column: Index, count: Index, cut: Index, missing_left: cython.bint
    ) -> cython.bint:
        """Whether both sides of a cut in the `count` bins lined up have the least weight allowed."""
        if not self.least_weight:
            return True
        left, right = self.weight_sums[cut], self.weight_sums[count] - self.weight_sums[cut]
        start: Index = self.starts[column]
        if self.ordered[column] and self.leaves.histogram[leaf, start]:
            left += self.leaves.weights[leaf, start] if missing_left else 0
            right += 0 if missing_left else self.leaves.weights[leaf, start]
        return min(left, right) >= self.least_weight

    def worth(self, leaf: Index, left: longlong, l2: double, direction: cython.int) -> double:
        """What the two sides of a split save together, or 0 if it isn't allowed."""
        right: longlong = self.leaves.total[leaf] - left
        h_left, h_right = self.hessian(left), self.hessian(right)
        if min(h_left, h_right) < self.least_hessian:
            return 0.0
        if not self.constrained:  # the same as below, with one division
            g_left, g_right = self.gradient(left), self.gradient(right)
            h_left, h_right = h_left + l2, h_right + l2
            return (g_left * g_left * h_right + g_right * g_right * h_left) / (h_left * h_right)
        if direction * (self.value(leaf, right, l2) - self.value(leaf, left, l2)) < 0.0:
            return 0.0
        return self.saving(leaf, left, l2) + self.saving(leaf, right, l2)

    def value(self, leaf: Index, pair: longlong, l2: double) -> double:
        """The best answer for some of a leaf's rows."""
        return min(
            max(-self.gradient(pair) / (self.hessian(pair) + l2), self.leaves.lowest[leaf]),
            self.leaves.highest[leaf],
        )

    def saving(self, leaf: Index, pair: longlong, l2: double) -> double:
        """Twice what that answer takes off their loss."""
        value: double = self.value(leaf, pair, l2)
        return -value * (2.0 * self.gradient(pair) + (self.hessian(pair) + l2) * value)

    def gradient(self, pair: longlong) -> double:
        return pair >> 32

    def hessian(self, pair: longlong) -> double:
        return (pair & LOWER_HALF) * self.hessian_unit

    def mark_sides(self, leaf: Index) -> None:
        """Write the `sides` of a leaf's best split: 0 for a bin that goes left, and 1 for right.

        A level or missing value that none of its rows has goes to the heavier side.
        """
        column, cut, left = self.leaves.column[leaf], self.leaves.cut[leaf], self.leaves.left[leaf]
        count: Index = self.line_up(leaf, column)
        heavier: cython.bint = self.hessian(self.leaves.total[leaf] - left) > self.hessian(left)
        if not self.ordered[column]:
            for bin in range(BINS):
                self.sides[bin] = heavier
            for i in range(count):
                self.sides[self.bins[i]] = i >= cut
            return
        last_left: Index = 0 if cut == 0 else BINS
        if 0 < cut < count:
            last_left = (self.bins[cut - 1] + self.bins[cut] - 1) // 2
        for bin in range(BINS):
            self.sides[bin] = bin > last_left
        missing: longlong = self.leaves.histogram[leaf, self.starts[column]]
        self.sides[0] = not self.leaves.missing_left[leaf] if missing else heavier
