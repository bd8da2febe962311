"""Quick lower bounds on the impurity that cuts in a sorted list leave, so that few need scoring in full.

The entropy of a cut is a term for the two sides' weights less a term for each class. Each term is
x·log₂x + (total − x)·log₂(total − x), of a weight x on the left, and so is convex. Across a block of the
list, a class's term is therefore below its chord, and the sides' term sags below its own by a known amount at
most. With chords in their place, each row that crosses changes the impurity at a fixed rate for its class. At
best, just the classes that lower it have crossed.
"""

from __future__ import annotations

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.kernels.distributions import Distribution
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.model.buffers import view
from dtcli.runtime import scratch

ENTROPY = cython.declare(Index, Impurity.ENTROPY)
GINI = cython.declare(Index, Impurity.GINI)
LOW = cython.declare(cython.const[longlong], 0xFFFFFFFF)  # the half of an entry that numbers its row
SAG = cython.declare(double, 0.1804)  # from x to x + d, x·log₂x is within SAG·d²/(x + d/3) of its chord
SLIVER = cython.declare(double, 1e-9)  # of weight, so that nothing is divided by 0


class Estimates:
    """By block: the impurity `at_edge`, where it starts, the chords' `slack`, and the least `at_best`."""

    def __init__(self, histograms: Histograms) -> None:
        self.histograms, self.list, self.table = histograms, histograms.list, histograms.scorer.table
        self.scorer, self.bins = histograms.scorer, histograms.bins
        self.terms, self.rates = map(view, np.empty((2, histograms.most_classes)))
        self.at_edge, self.slack, self.at_best = map(view, np.empty((3, self.list.most_edges)))
        # By block and class: how the impurity changes when all those rows cross to the left.
        self.changes = view(scratch.empty(len(self.list.totals)))

    def open(self, whole: Distribution) -> None:
        """Fractional weights are scaled up, which makes the table of x·log₂x finer, and read between its
        entries. That and rounding make an impurity too high by less than the `margin`.
        """
        self.scale, self.margin = 1.0, 1e-4 * whole.classes + 1e-9 * whole.weight
        if self.scorer.measure == ENTROPY and not self.histograms.integer_weights:
            total: double = max(whole.weight, SLIVER)
            finest: double = 1e9 / self.scorer.node.weight  # or the sums' rounding could lead off the table
            self.scale = min((self.table.shape[0] - 2) / total, max(8.0, 4096 / total), finest)
            self.margin += 1.1 / self.scale

    def bound_blocks(self, start: Index, stop: Index, whole: Distribution) -> None:
        """For entropy, Gini or the errors."""
        self.list.count_blocks(start, stop)
        if self.scorer.measure == ENTROPY:
            self._bound_entropy(whole)
        elif self.scorer.measure == GINI:
            self._bound_gini(whole)
        else:
            self._bound_errors(whole)

    def _bound_entropy(self, whole: Distribution) -> None:
        classes, total, unscale = whole.classes, whole.weight, 1 / self.scale
        sides: double = self._term(0.0, total)
        impurity: double = sides
        for k in range(classes):
            self.terms[k] = self._term(0.0, whole.by_class[k])
            impurity -= self.terms[k]
        for block in range(self.list.blocks):
            edge, next_edge = block * (classes + 1), (block + 1) * (classes + 1)
            left, next_left = self.list.totals[edge + classes], self.list.totals[next_edge + classes]
            moved = next_left - left + SLIVER
            next_sides = self._term(next_left, total)
            slope = (next_sides - sides) / moved
            at_edge, impurity, sides = impurity, next_sides, next_sides
            fall: double = 0.0
            for k in range(classes):
                count = self.list.totals[next_edge + k]
                term = self._term(count, whole.by_class[k])
                change: double = (count - self.list.totals[edge + k]) * slope - (term - self.terms[k])
                self.changes[edge + k], self.terms[k] = change, term
                fall += 0.5 * (abs(change) - change)
                impurity -= term
            below: double = left + moved * (1 / 3.0)
            above: double = abs(total - next_left) + moved * (1 / 3.0)
            slack = SAG * moved * moved * (below + above) / (below * above) + self.margin
            self.at_edge[block], self.slack[block] = at_edge * unscale, slack
            self.at_best[block] = (at_edge - fall) * unscale - slack

    def _bound_gini(self, whole: Distribution) -> None:
        """A cut gains total · Σ excess² / (left · right), where a class's excess is its weight on the left
        less its fair share of that side. Each excess is furthest from 0 at a corner of the block's range.
        """
        classes, total, before = whole.classes, whole.weight, self.scorer.impurity(whole)
        for k in range(classes):
            self.rates[k] = whole.by_class[k] / total
        for block in range(self.list.blocks):
            edge, next_edge = block * (classes + 1), (block + 1) * (classes + 1)
            left, next_left = self.list.totals[edge + classes], self.list.totals[next_edge + classes]
            squares: double = 0.0
            most_squares: double = 0.0
            for k in range(classes):
                crossing: double = self.list.totals[next_edge + k] - self.list.totals[edge + k]
                excess: double = self.list.totals[edge + k] - self.rates[k] * left
                highest: double = excess + crossing * (1 - self.rates[k])
                lowest: double = excess - (next_left - left - crossing) * self.rates[k]
                squares += excess * excess
                most_squares += max(highest * highest, lowest * lowest)
            sides: double = abs(left * (total - left))
            least_sides: double = min(sides, abs(next_left * (total - next_left)))
            self.at_edge[block] = before - total * squares / (sides + SLIVER)
            self.at_best[block] = before - total * most_squares / (least_sides + SLIVER) - self.margin

    def _bound_errors(self, whole: Distribution) -> None:
        """A cut saves errors only if its sides differ in their majority. At best, each side has all the
        block's rows of its own.
        """
        classes, before = whole.classes, self.scorer.impurity(whole)
        for block in range(self.list.blocks):
            edge, next_edge = block * (classes + 1), (block + 1) * (classes + 1)
            left: double = 0.0  # the most of any class so far
            next_left: double = 0.0
            right: double = 0.0
            correct: double = 0.0
            for k in range(classes):
                own_left: double = self.list.totals[next_edge + k]
                own_right: double = whole.by_class[k] - self.list.totals[edge + k]
                correct = max(correct, own_left + right, next_left + own_right)
                left = max(left, self.list.totals[edge + k])
                next_left, right = max(next_left, own_left), max(right, own_right)
            self.at_edge[block] = whole.weight - left - right
            self.at_best[block] = min(before, whole.weight - correct - self.margin)

    def reach(self, block: Index, start: Index, stop: Index, to_beat: double) -> Index:
        """Follow the block's rows in their order. From the item returned on, no cut can beat `to_beat`."""
        if self.scorer.measure != ENTROPY:
            return stop
        edge, width = block * (self.list.classes + 1), self.list.classes + 1
        for k in range(self.list.classes):
            crossing = self.list.totals[edge + width + k] - self.list.totals[edge + k]
            self.rates[k] = self.changes[edge + k] / (crossing + SLIVER)
        excess = (self.at_edge[block] - self.slack[block] - to_beat) * self.scale
        end = start
        for item in range(start, stop):
            i = self._position(item)
            rate = self.rates[self.list.label[i]]
            excess += rate if self.list.unit_weights else rate * self.list.amount[i]
            end = item + 1 if excess < 0.0 else end
        return end

    def begin(self, left: Distribution, whole: Distribution) -> None:
        """For entropy: prepare to `advance` from the cut that has these rows on its left."""
        self.class_terms = 0.0
        for k in range(whole.classes):
            self.terms[k] = self._term(left.by_class[k], whole.by_class[k])
            self.class_terms += self.terms[k]

    def advance(
        self, start: Index, stop: Index, left: Distribution, whole: Distribution, to_beat: double
    ) -> Index:
        """Move items to the `left` until the cut after one may beat `to_beat`. Returns it, or `stop`."""
        limit = (to_beat + self.margin) * self.scale
        weight, class_terms = left.weight, self.class_terms
        item = start
        while item < stop:
            label: Index = self.list.label[self._position(item)]
            amount = self.list.amount[self._position(item)]
            weight += amount
            left.by_class[label] += amount
            term = self._term(left.by_class[label], whole.by_class[label])
            class_terms += term - self.terms[label]
            self.terms[label] = term
            if self._term(weight, whole.weight) - class_terms < limit:
                break
            item += 1
        left.weight, self.class_terms = weight, class_terms
        return item

    def advance_bins(
        self, start: Index, stop: Index, left: Distribution, whole: Distribution, to_beat: double
    ) -> Index:
        """The same where the items are bins. Its estimate is left in `impurity`."""
        limit = (to_beat + self.margin) * self.scale
        for item in range(start, stop):
            bin = self.histograms.bin_of[item]
            left.weight += self.bins.weights[bin]
            impurity: double = self._term(left.weight, whole.weight)
            for k in range(whole.classes):
                left.by_class[k] += self.bins.cells[bin * whole.classes + k]
                impurity -= self._term(left.by_class[k], whole.by_class[k])
            if impurity < limit:
                self.impurity = impurity
                return item
        return stop

    def _position(self, item: Index) -> Index:
        return self.list.stack.entries[self.list.start + item] & LOW

    def _term(self, left: double, total: double) -> double:
        if self.histograms.integer_weights:
            return self.table[cython.cast(Index, left)] + self.table[cython.cast(Index, total - left)]
        return self._between(left * self.scale) + self._between((total - left) * self.scale)

    def _between(self, x: double) -> double:
        """x·log₂x, along the line between whole numbers: too high by less than 0.54."""
        below = cython.cast(Index, x)
        return self.table[below] + (x - below) * (self.table[below + 1] - self.table[below])
