"""CART's surrogates: splits on other attributes that best predict which of two branches a row takes.

That is the usual search, with the branch for a class and the error rate for a criterion.
"""

from __future__ import annotations

from typing import Any

import cython
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.kernels.distributions import Distribution
from dtcli.learn.greedy.splits.kernels.cuts import CutFinder
from dtcli.model import splits, tolerance
from dtcli.model.buffers import view

GROUPS = cython.declare(Index, splits.SplitKind.GROUPS)
SIDES = cython.declare(Index, splits.SplitKind.SIDES)
ERROR = cython.declare(Index, Impurity.ERROR)
EPSILON = cython.declare(double, tolerance.EPSILON)
MOST = cython.declare(Index, 5)
LEAST_SIDE = cython.declare(double, 2.0)  # as in rpart: a lone row is no evidence for a side


class SurrogateFinder:
    def __init__(self, cuts: CutFinder, plan: Any) -> None:
        self.cuts, self.histograms = cuts, cuts.histograms
        self.scorer, self.candidates = cuts.scorer, cuts.candidates
        self.attributes, self.unordered = view(plan.attributes), view(plan.unordered)
        self.left = Distribution(2)

    def find(self, primary: Index) -> None:
        """Make candidates of those that beat the `majority` branch; their gain is the weight that agrees."""
        measure, numeric = self.scorer.measure, self.histograms.numeric
        self.scorer.measure, self.histograms.numeric = ERROR, False
        self._label_by_branch(numeric)
        self.histograms.open_node()
        self.histograms.count_coded()
        self.candidates.end = self.kept = 0
        for i in range(self.attributes.shape[0]):
            attribute = self.attributes[i]
            self.candidates.branches[attribute] = 0
            if attribute != primary and self.unordered[attribute]:
                self._propose_groups(attribute)
            elif attribute != primary:
                self._propose_cut(attribute)
        self.scorer.measure, self.histograms.numeric = measure, numeric
        self.histograms.stack.restore_weights()

    def next_best(self) -> Index:
        """The attribute of the next surrogate to keep, or -1."""
        best: Index = -1
        for i in range(self.attributes.shape[0] if self.kept < MOST else 0):
            attribute = self.attributes[i]
            if self.candidates.branches[attribute] and (
                best < 0 or self.candidates.gains[attribute] - self.candidates.gains[best] > EPSILON
            ):
                best = attribute
        if best >= 0:
            self.candidates.branches[best] = 0
            self.kept += 1
        return best

    def _label_by_branch(self, numeric: cython.bint) -> None:
        """Rows that the test can't place have no say."""
        left: double = 0.0
        right: double = 0.0
        for i in range(self.histograms.stack.size):
            branch = self.histograms.stack.branch[i]
            if branch >= 2:
                self.histograms.stack.weight[i], self.histograms.unit_weights = 0.0, False
            weight = self.histograms.stack.weight[i]
            if numeric:  # otherwise the amounts are the weights
                self.histograms.amount[i] = weight
            self.histograms.label[i] = branch & 1
            left += weight * (1 - (branch & 1))
            right += weight * (branch & 1)
        self.scorer.node.clear(2)
        self.scorer.node.add_row(0, left)
        self.scorer.node.add_row(1, right)
        self.majority = right - left > EPSILON

    def _beats_majority(self, agreement: double) -> cython.bint:
        return agreement - self.scorer.node.by_class[self.majority] > EPSILON

    def _propose_cut(self, attribute: Index) -> None:
        self.histograms.load(attribute, False)
        if not self._beats_majority(self.scorer.known.weight):
            return
        self.cuts.sweeper.cut_points.load(attribute, LEAST_SIDE - EPSILON)
        self.cuts.sweeper.search(0, self.histograms.items, self.scorer.known, self.scorer.before)
        agreement = (
            self.scorer.known.weight - self.scorer.before + self.cuts.sweeper.gain * self.scorer.node.weight
        )
        if self.cuts.sweeper.cut >= 0 and self._beats_majority(agreement):
            self.histograms.count(0, self.cuts.sweeper.cut + 1, self.left)
            below: Index = self.left.by_class[1] > self.left.by_class[0]
            self.candidates.begin(SIDES, attribute)
            self.candidates.add(self.cuts.threshold(self.cuts.sweeper.cut))
            self.candidates.add(below)
            self.candidates.add(1 - below)
            self.candidates.offer(2, agreement, 0.0)

    def _propose_groups(self, attribute: Index) -> None:
        self.histograms.load(attribute, True)
        agreement: double = 0.0
        against: double = 0.0  # the weight that it sends away from the majority
        for value in range(self.histograms.items):
            branch = self._branch_of(value)
            agreement += self.left.by_class[branch]
            if branch != self.majority:
                against += self.left.weight
        if against < LEAST_SIDE - EPSILON or not self._beats_majority(agreement):
            return
        self.candidates.begin(GROUPS, attribute)
        for value in range(self.histograms.items):
            self.candidates.add(self.histograms.codes[value])
        for value in range(self.histograms.items):
            self.candidates.add(self._branch_of(value))
        self.candidates.offer(2, agreement, 0.0)

    def _branch_of(self, value: Index) -> Index:
        """The one that most rows with this value take. Leaves their distribution in `left`."""
        self.histograms.bins.read(self.histograms.bin_of[value], self.left)
        lead = self.left.by_class[1] - self.left.by_class[0]
        return self.majority if abs(lead) < EPSILON else lead > 0
