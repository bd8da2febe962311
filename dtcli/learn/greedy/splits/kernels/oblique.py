"""A test on a weighted sum of numeric attributes, in the data's own units.

The plane is sought among a sample of the node's rows, standardised, with missing values at the mean. It is
then rounded for reading, and scored on all the rows like any other test, less the bits that state it.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import floor, log2, log10, pow, sqrt

from dtcli.learn.greedy.kernels.chooser import Chooser
from dtcli.learn.greedy.splits.kernels.hyperplanes import Climber
from dtcli.model import splits, tolerance
from dtcli.model.buffers import view
from dtcli.model.kernels.router import Router

HEADER = cython.declare(Index, splits.HEADER)
OBLIQUE = cython.declare(Index, splits.SplitKind.OBLIQUE)
EPSILON = cython.declare(double, tolerance.EPSILON)
MOST_TERMS = cython.declare(Index, 24)
MOST_POINTS = cython.declare(Index, 1000)


class ObliqueFinder:
    def __init__(self, router: Router, chooser: Chooser, plan: Any) -> None:
        self.router, self.histograms = router, chooser.histograms
        self.scorer, self.candidates = chooser.scorer, chooser.candidates
        self.numeric, self.slot = view(plan.numeric), plan.presorted.table.schema.class_index
        self.least = chooser.subsets.least
        self.quick, self.drawn = plan.settings.oblique == "fit", view(plan.numeric.copy())
        self.most_terms = 8 if self.quick else MOST_TERMS
        self.most_points = 128 if self.quick else MOST_POINTS
        self.charge = plan.settings.oblique_charge
        self.climber = Climber(self.scorer, chooser.random, MOST_TERMS + 1, MOST_POINTS)
        self.chosen = view(np.empty(MOST_TERMS + 1, np.int32))
        self.positions = view(np.empty(MOST_POINTS, np.int32))
        self.means, self.spreads, self.weights = map(view, np.empty((3, MOST_TERMS + 1)))

    def propose(self, gain: double) -> cython.bint:
        """Make a test the candidate in the class's `slot`, unless there is no hope of its gaining more."""
        price = self.charge * log2(max(self.scorer.node.weight, 2.0))  # of a coefficient
        if self.scorer.node_impurity - 3 * price <= gain * self.scorer.node.weight:
            return False
        self._draw_points()
        if self.climber.terms < 3:
            return False
        if self.quick:
            self.climber.fit()
        else:
            self.climber.search()
            self.climber.simplify(price)
        terms = self._write()
        if terms < 2:
            return False
        self.bits = (terms + 1) * price
        self.candidates.offer(2, 0.0, 0.0)
        at = self.candidates.starts[self.slot]
        self.candidates.records[at + 1] = self.candidates.records[at + HEADER + 1]
        return True

    def beats(self, gain: double) -> cython.bint:
        """Whether the test, which has given each row its branch, gains more."""
        self.climber.left.clear(self.scorer.node.classes)
        self.scorer.missing.clear(self.scorer.node.classes)
        for i in range(self.histograms.stack.size):
            label, weight = self.histograms.label[i], self.histograms.stack.weight[i]
            if self.histograms.stack.branch[i] == 0:
                self.climber.left.add_row(label, weight)
            elif self.histograms.stack.branch[i] == 2:
                self.scorer.missing.add_row(label, weight)
        self.scorer.open_attribute()
        after = self.scorer.two_way(self.climber.left, self.scorer.known)
        if min(self.climber.left.weight, self.scorer.right.weight) <= self.least:
            return False
        return self.scorer.gain(after + self.bits) - gain > EPSILON

    def _draw_points(self) -> None:
        """Take rows at even steps, and up to half as many attributes: at random, or those that gain most."""
        rows = self.histograms.stack.size
        size = self.climber.size = min(rows, self.most_points)
        self.climber.whole.clear(self.scorer.node.classes)
        for i in range(size):
            at = self.positions[i] = i * rows // size
            self.climber.labels[i] = self.histograms.label[at]
            self.climber.weights[i] = self.histograms.stack.weight[at]
            self.climber.whole.add_row(self.climber.labels[i], self.climber.weights[i])
        self.climber.least = self.least * size / rows
        self.climber.terms = 1
        last: Index = -1
        count = self.numeric.shape[0]
        for i in range(count):
            self.drawn[i] = self.numeric[i]
        for i in range(count):
            if self.climber.terms > min(self.most_terms, size // 2):
                return
            if self.quick:
                other = i + self.climber.random.below(count - i)
                last, self.drawn[other] = self.drawn[other], self.drawn[i]
            else:
                last = self._next_attribute(last)
            self.chosen[self.climber.terms] = last
            self.climber.terms += self._standardise(self.climber.terms)

    def _comes_before(self, one: Index, other: Index) -> cython.bint:
        gain = self.candidates.gains[one] if self.candidates.branches[one] else 0.0
        other_gain = self.candidates.gains[other] if self.candidates.branches[other] else 0.0
        return gain > other_gain or (gain == other_gain and one < other)

    def _next_attribute(self, last: Index) -> Index:
        best: Index = -1
        for i in range(self.numeric.shape[0]):
            attribute = self.numeric[i]
            if (last < 0 or self._comes_before(last, attribute)) and (
                best < 0 or self._comes_before(attribute, best)
            ):
                best = attribute
        return best

    def _standardise(self, term: Index) -> cython.bint:
        """False for an attribute that is constant here, or mostly missing."""
        size, points = self.climber.size, self.climber.points
        known: Index = 0
        mean: double = 0.0
        squares: double = 0.0
        for i in range(size):
            value = self.router.cell(self.chosen[term], self.histograms.stack.row[self.positions[i]])
            points[term, i] = value
            if value == value:
                known += 1
                deviation: double = value - mean
                mean += deviation / known
                squares += deviation * (value - mean)
        if 2 * known < size or not 1e-200 < squares < 1e200:
            return False
        self.means[term], self.spreads[term] = mean, sqrt(squares / known)
        for i in range(size):
            value = points[term, i]
            points[term, i] = (value - mean) / self.spreads[term] if value == value else 0.0
        return True

    def _write(self) -> Index:
        """Begin the candidate, with a weight of 1 for the term that matters most. Returns how many it has."""
        plane = self.climber.plane
        lead: Index = 1
        for term in range(2, self.climber.terms):
            if abs(plane[term]) > abs(plane[lead]):
                lead = term
        if plane[lead] == 0:
            return 0
        unit = plane[lead] / self.spreads[lead]
        centre: double = 0.0
        for term in range(1, self.climber.terms):
            weight = plane[term] / self.spreads[term] / unit
            self.weights[term] = _rounded(weight, abs(weight)) if weight else 0.0
            plane[term] = self.weights[term] * self.spreads[term] / self.spreads[lead]
            centre += self.weights[term] * self.means[term]
        self.climber.settle()
        self.candidates.begin(OBLIQUE, self.slot)
        self.candidates.add(_rounded(centre - plane[0] * self.spreads[lead], self.spreads[lead] / 10))
        terms: Index = 0
        for term in range(1, self.climber.terms):
            if self.weights[term]:
                self.candidates.add(self.chosen[term])
                terms += 1
        for term in range(1, self.climber.terms):
            if self.weights[term]:
                self.candidates.add(self.weights[term])
        return terms


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rounded(number: double, size: double) -> double:
    """To the third digit of `size`."""
    decimals = 2 - floor(log10(size))
    scale = pow(10.0, abs(decimals))
    return floor(number * scale + 0.5) / scale if decimals > 0 else floor(number / scale + 0.5) * scale
