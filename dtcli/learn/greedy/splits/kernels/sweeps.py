"""The best cut among an attribute's rising values.

A sweep moves the items to the `left` one by one, and a cut replaces the best so far only if it is clearly
better. `_sweep_plainly` does just that, for any criterion. The rest are shortcuts to the same cut: they keep
the impurity up to date without logarithms, and skip only the scoring of cuts that would not replace the best.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong
from cython.cimports.libc.math import exp2, log2

from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.kernels.distributions import Distribution
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.learn.greedy.splits.kernels.cut_points import CutPoints
from dtcli.learn.greedy.splits.kernels.estimates import Estimates
from dtcli.model.buffers import view

ENTROPY = cython.declare(Index, Impurity.ENTROPY)
GINI = cython.declare(Index, Impurity.GINI)
VARIANCE = cython.declare(Index, Impurity.VARIANCE)
ERROR = cython.declare(Index, Impurity.ERROR)
LOW = cython.declare(cython.const[longlong], 0xFFFFFFFF)  # the half of an entry that numbers its row
LONG = cython.declare(Index, 32)  # a list with fewer items is quicker swept whole than by blocks


class Sweeper:
    def __init__(self, histograms: Histograms, plan: Any) -> None:
        self.histograms, self.scorer, self.estimates = histograms, histograms.scorer, Estimates(histograms)
        self.list, self.stack, self.table = histograms.list, histograms.stack, histograms.scorer.table
        self.left, self.charged, self.clear_lead = Distribution(histograms.most_classes), False, False
        self.cut_points, self.no_gain = CutPoints(histograms, plan), plan.no_gain
        self.counts = view(np.empty(2 * histograms.most_classes, np.int64))

    def search(self, start: Index, stop: Index, whole: Distribution, before: double) -> None:
        """Among a range of items, which add up to `whole`, find the best `cut`, or -1, with its `gain`."""
        self.cut = -1
        if not self.cut_points.open(start, stop):
            return
        self.tie = self.scorer.tolerance * self.scorer.node.weight
        self.to_beat = before - self.no_gain * self.scorer.node.weight - self.tie
        self.left.clear(whole.classes)
        self.estimates.open(whole)
        bounded: cython.bint = self.scorer.measure in (ENTROPY, GINI, ERROR) and stop - start >= LONG
        if self.histograms.in_bins or not (bounded and self._sweep_blocks(start, stop, whole, before)):
            self._sweep(start, self.cut_points.last + 1, whole)
        self.gain = self.scorer.gain(self.to_beat + self.tie + (self.scorer.before - before))

    def _sweep(self, start: Index, stop: Index, whole: Distribution) -> None:
        """The items before `start` are counted in `left`."""
        measure, in_bins = self.scorer.measure, self.histograms.in_bins
        if measure == ENTROPY and in_bins:
            self._sweep_bins(start, stop, whole)
        elif measure == ENTROPY and self.histograms.integer_weights:
            self._sweep_counts(start, stop, whole)
        elif measure == ENTROPY:
            self._sweep_weights(start, stop, whole)
        elif measure in (GINI, VARIANCE) and not in_bins:
            self._sweep_squares(start, stop, whole)
        elif measure == ERROR and not in_bins:
            self._sweep_errors(start, stop, whole)
        else:
            self._sweep_plainly(start, stop, whole)

    def _sweep_plainly(self, start: Index, stop: Index, whole: Distribution) -> None:
        for item in range(start, stop):
            if self.histograms.in_bins:
                self.histograms.bins.add_to(self.histograms.bin_of[item], self.left)
            else:
                self._move(item)
            if self.cut_points.allows(item):
                self._consider(item, self.left.weight, self.scorer.two_way(self.left, whole))

    def _position(self, item: Index) -> Index:
        """As the list's own, which another module can't inline."""
        return self.stack.entries[self.list.start + item] & LOW

    def _move(self, item: Index) -> None:
        self.left.add_row(self.list.label[self._position(item)], self.stack.weight[self._position(item)])

    def _consider(self, item: Index, left_weight: double, after: double) -> None:
        if after < self.to_beat:
            self.clear_lead |= after < self.to_beat - self.tie
            self.cut, self.left_weight, self.to_beat = item, left_weight, after - self.tie

    def _score(self, item: Index, left_weight: double, whole: Distribution) -> None:
        """In full, from the counts on the left."""
        self.left.weight = left_weight
        self._consider(item, left_weight, self.scorer.two_way(self.left, whole))

    def _sweep_bins(self, start: Index, stop: Index, whole: Distribution) -> None:
        """Entropy in a histogram. Where every weight is an integer, the estimate is exact."""
        item = self.estimates.advance_bins(start, stop, self.left, whole, self.to_beat)
        while item < stop:
            if self.cut_points.allows(item):
                exact = self.histograms.integer_weights
                after = self.estimates.impurity if exact else self.scorer.two_way(self.left, whole)
                self._consider(item, self.left.weight, after)
            item = self.estimates.advance_bins(item + 1, stop, self.left, whole, self.to_beat)

    def _sweep_weights(self, start: Index, stop: Index, whole: Distribution) -> None:
        """Entropy for any weights. Only the cuts whose estimate comes close are scored in full."""
        self.estimates.begin(self.left, whole)
        item = self.estimates.advance(start, stop, self.left, whole, self.to_beat)
        while item < stop:
            if self.cut_points.allows(item):
                self._score(item, self.left.weight, whole)
            item = self.estimates.advance(item + 1, stop, self.left, whole, self.to_beat)

    def _sweep_counts(self, start: Index, stop: Index, whole: Distribution) -> None:
        """Entropy where every weight is an integer, so that the table of x·log₂x gives it exactly."""
        unit = self.histograms.unit_weights
        total = cython.cast(Index, whole.weight)
        left_weight = cython.cast(Index, self.left.weight)
        class_terms: double = 0.0
        for k in range(whole.classes):
            left: Index = cython.cast(Index, self.left.by_class[k])
            right: Index = cython.cast(Index, whole.by_class[k]) - left
            self.counts[2 * k], self.counts[2 * k + 1] = left, left + right
            class_terms += self.table[left] + self.table[right]
        for item in range(start, stop):
            i: Index = self._position(item)
            at: Index = 2 * self.list.label[i]
            weight: Index = 1 if unit else cython.cast(Index, self.stack.weight[i])
            left = self.counts[at]
            right = self.counts[at + 1] - left
            self.counts[at] = left + weight
            rise = self.table[left + weight] - self.table[left]
            class_terms += rise - (self.table[right] - self.table[right - weight])
            left_weight += weight
            after = self.table[left_weight] + self.table[total - left_weight] - class_terms
            if after < self.to_beat and self.cut_points.allows(item):
                self._consider(item, left_weight, after)

    def _sweep_blocks(self, start: Index, stop: Index, whole: Distribution, before: double) -> cython.bint:
        """Start from an impurity that the winner must beat anyway, and sweep the blocks that may reach it.

        Skipping cuts could change which of several near-equals wins. But a cut that leads by more than a tie
        takes over in any order of events, and from there on they are the same. Without such a clear lead,
        this returns False.
        """
        to_beat = self.to_beat
        self.estimates.bound_blocks(start, stop, whole)
        size, end = self.list.block_size, self.cut_points.last + 1
        first_block, stop_block = (self.cut_points.first - start) // size, (end - start + size - 1) // size
        self._lower_to_beat(start, first_block, stop_block, whole, before)
        self.clear_lead = self.to_beat == to_beat
        for block in range(first_block, stop_block):
            if self.estimates.at_best[block] < self.to_beat:
                edge = start + block * size
                reach = self.estimates.reach(block, edge, min(edge + size, end), self.to_beat)
                if reach > edge:
                    self.list.read(block, self.left)
                    self._sweep(edge, reach, whole)
        if self.clear_lead or self.cut < 0:
            return True
        self.cut, self.to_beat = -1, to_beat
        self.left.clear(whole.classes)
        return False

    def _lower_to_beat(
        self, start: Index, first_block: Index, stop_block: Index, whole: Distribution, before: double
    ) -> None:
        """The winner is as good as a cut near the best edge, and of no use unless it pays its MDL charge."""
        at_best = at_edge = self.to_beat
        best_edge: Index = 0
        for block in range(first_block, stop_block):
            at_best = min(at_best, self.estimates.at_best[block])
            if self.estimates.at_edge[block] < at_edge and block > first_block:
                at_edge, best_edge = self.estimates.at_edge[block], block
        if self.charged and before - at_edge < log2(self.list.size):  # fewer cuts only understate the charge
            enough: double = min(exp2(min(before - at_best, 40.0)), max(256, self.list.size >> 3))
            self.to_beat = min(self.to_beat, before - log2(max(self.cut_points.count(enough), 1)))
        if best_edge and at_edge < self.to_beat:
            room: double = 16 * self.tie + 0.01  # for a clear lead
            self.to_beat = min(self.to_beat, self._first_cut(start, best_edge, whole) + room)

    def _first_cut(self, start: Index, block: Index, whole: Distribution) -> double:
        """The impurity after the first cut from the block's edge on, if there is one in the block."""
        self.list.read(block, self.left)
        edge = start + block * self.list.block_size
        for item in range(edge - 1, min(edge + self.list.block_size, self.cut_points.last)):
            if self.cut_points.allows(item):
                return self.scorer.two_way(self.left, whole)
            self._move(item + 1)
        return self.to_beat

    def _sweep_squares(self, start: Index, stop: Index, whole: Distribution) -> None:
        """Gini or variance. The sums of squares drift with each update, so close cuts are scored in full."""
        total = whole.weight
        left_squares: double = 0.0
        right_squares: double = 0.0
        for k in range(whole.classes):
            below, above = self.left.by_class[k], whole.by_class[k] - self.left.by_class[k]
            left_squares += below * below
            right_squares += above * above
        left_weight: double = self.left.weight
        needed: double = total - self.to_beat - 1e-7 * total
        for item in range(start, stop):
            label: Index = self.list.label[self._position(item)]
            amount = self.list.amount[self._position(item)]
            left_weight += self.stack.weight[self._position(item)]
            count = self.left.by_class[label] + amount
            self.left.by_class[label] = count
            left_squares += amount * (2 * count - amount)
            right_squares -= amount * (2 * (whole.by_class[label] - count) + amount)
            rest = total - left_weight
            purity = left_squares * rest + right_squares * left_weight
            if purity > needed * left_weight * rest and self.cut_points.allows(item):
                self._score(item, left_weight, whole)
                needed = total - self.to_beat - 1e-7 * total

    def _sweep_errors(self, start: Index, stop: Index, whole: Distribution) -> None:
        """The errors, which take a look at every class."""
        left_weight: double = self.left.weight
        for item in range(start, stop):
            weight = self.stack.weight[self._position(item)]
            left_weight += weight
            self.left.by_class[self.list.label[self._position(item)]] += weight
            most_left: double = 0.0
            most_right: double = 0.0
            for k in range(whole.classes):
                most_left = max(most_left, self.left.by_class[k])
                most_right = max(most_right, whole.by_class[k] - self.left.by_class[k])
            after = whole.weight - most_left - most_right
            if after < self.to_beat and self.cut_points.allows(item):
                self._consider(item, left_weight, after)
