"""A numeric or ordinal attribute's two-way split, and J48's rules for whether it is usable."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import exp2, floor, log2, log10

from dtcli.learn.greedy.kernels.candidates import Candidates
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.learn.greedy.splits.kernels.sweeps import Sweeper
from dtcli.model import splits, tolerance
from dtcli.model.buffers import view

CUTS = cython.declare(Index, splits.SplitKind.CUTS)
EPSILON = cython.declare(double, tolerance.EPSILON)
ROUNDING = cython.declare(double, tolerance.ROUNDING)
EXACT_POWERS = cython.declare(Index, 22)  # of ten, in a float
POWERS = np.array([float(10**power) for power in range(EXACT_POWERS + 1)])


class CutFinder:
    def __init__(self, histograms: Histograms, candidates: Candidates, plan: Any) -> None:
        self.histograms, self.scorer, self.candidates = histograms, histograms.scorer, candidates
        self.sweeper, self.nominal = Sweeper(histograms, plan), view(plan.nominal)
        self.classes = max(plan.target.classes, 1)
        self.min_leaf, self.least_side = plan.settings.min_leaf, plan.settings.least_side
        self.mdl_correction, self.tidy = plan.mdl_correction, not plan.settings.tolerances
        self.estimating, self.doubt = False, 0.0
        self.powers, self.most_digits = view(POWERS), view(plan.midpoint_digits)
        self.counted = plan.presorted.table.schema.weight_kind == "counts"
        self.least_sides = view(np.full(len(plan.nominal), float(self.min_leaf)))  # by attribute, for explain
        self.cut_counts = view(np.zeros(len(plan.nominal), np.int64))

    def find(self, attribute: Index) -> cython.bint:
        """Whether the attribute has a usable cut. If so the sweeper holds it, before its `mdl_charge`."""
        self.histograms.load(attribute, False)
        least = self.min_leaf
        if self.least_side and not self.nominal[attribute]:
            share: double = 0.1 * self.scorer.known.weight / self.classes  # J48 wants this on each side
            least = self.least_sides[attribute] = least if share - least < EPSILON else min(share, 25.0)
            cases: double = self.scorer.known.weight if self.counted else self.histograms.known_rows
            if 2 * least - cases > EPSILON:
                return False
        self.sweeper.cut_points.load(attribute, max(least - EPSILON, EPSILON))
        charged: cython.bint = self.mdl_correction and not self.nominal[attribute]
        self.sweeper.charged = charged and self.sweeper.no_gain == 0.0
        self.sweeper.search(0, self.histograms.items, self.scorer.known, self.scorer.before)
        self.sweeper.charged = False
        if self.sweeper.cut < 0:
            return False
        surplus, self.mdl_charge = self.sweeper.gain - self.sweeper.no_gain, 0.0
        if charged:  # the bits that it takes to name the cut
            self.cut_counts[attribute] = self._count_cuts(surplus)
            self.mdl_charge = log2(self.cut_counts[attribute]) / self.scorer.node.weight
        self.candidates.mdl_charges[attribute] = self.mdl_charge
        return surplus - self.mdl_charge > self.scorer.tolerance

    def _count_cuts(self, surplus: double) -> Index:
        """While `estimating`, it may stop short if the split is usable anyway.

        The charge is then too low, by less than `doubt`.
        """
        items, weight = self.histograms.items, self.scorer.node.weight
        if not self.estimating or surplus - log2(items) / weight <= self.scorer.tolerance:
            return self.sweeper.cut_points.count(exp2(min(surplus * weight, 40.0)))
        cuts = self.sweeper.cut_points.count(items >> 4)
        if cuts > items >> 4:
            self.doubt = max(self.doubt, (log2(items) - log2(cuts)) / weight + ROUNDING)
        return cuts

    def propose(self, attribute: Index) -> None:
        if self.find(attribute):
            self.candidates.begin(CUTS, attribute)
            self.candidates.add(self.threshold(self.sweeper.cut))
            split_info = self.scorer.two_way_split_info(self.sweeper.left_weight)
            self.candidates.offer(2, self.sweeper.gain - self.mdl_charge, split_info)

    def threshold(self, cut: Index) -> double:
        if self.nominal[self.histograms.attribute]:
            return (self.histograms.code(cut) + self.histograms.code(cut + 1)) >> 1
        below, above = self.histograms.value(cut), self.histograms.value(cut + 1)
        middle: double = (below + above) / 2
        size = max(abs(below), abs(above))
        most_digits = self.most_digits[self.histograms.attribute]
        if (self.tidy or most_digits >= 0) and 1e-7 < size < 1e13:  # 4.95, as on paper, not 4.949999999999999
            middle = self._rounded(middle, _magnitude(size) - 14)
        if not below <= middle < above:
            middle = below
        if most_digits < 0 or not 1e-20 < abs(middle) <= size < 1e20:
            return middle
        place = _magnitude(middle) + 1 - most_digits
        if most_digits and place >= -EXACT_POWERS and self._rounded(middle, place) == middle:
            return middle
        return self._shortest(below, middle, above)

    def _shortest(self, below: double, middle: double, above: double) -> double:
        """Of the shortest decimals from `below` to just under `above`, the nearest to `middle`.

        A step wider than their distance has at most one multiple there, so no wider one need be tried.
        """
        place = min(_magnitude(above - below) + 2, EXACT_POWERS)
        while place >= -EXACT_POWERS:
            nearest = self._rounded(middle, place)
            if nearest >= above:  # `below` is as near, and may be as short
                nearest = self._rounded(below, place)
            if below <= nearest < above:
                return nearest
            place -= 1
        return middle

    def _rounded(self, number: double, place: Index) -> double:
        """To a multiple of 10 to that power. The powers are exact, so this is the float of that decimal."""
        if place >= 0:
            return floor(number / self.powers[place] + 0.5) * self.powers[place]
        return floor(number * self.powers[-place] + 0.5) / self.powers[-place]


def _magnitude(number: double) -> Index:
    """The place of its first digit: 0 for units, -1 for tenths."""
    return cython.cast(Index, floor(log10(abs(number))))
