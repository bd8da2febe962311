"""The criteria: how impure a set of rows is, and how much a split gains.

An *impurity* here is the set's entropy, Gini index or error rate times its weight, so those of a split's
branches simply add up. With a numeric target, Gini's formula differs from the squared error by a term that
every split shares, and a gain is the share of the variance that a split explains.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import log2

from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.kernels.distributions import Distribution
from dtcli.model import tolerance
from dtcli.model.buffers import view

EPSILON = cython.declare(double, tolerance.EPSILON)
ENTROPY = cython.declare(Index, Impurity.ENTROPY)
GINI = cython.declare(Index, Impurity.GINI)
ERROR = cython.declare(Index, Impurity.ERROR)
VARIANCE = cython.declare(Index, Impurity.VARIANCE)


class Scorer:
    """The rows of the current `node` divide into those whose current attribute is `known` or `missing`."""

    def __init__(
        self, classes: int, xlogx: Any, measure: int, tolerance: float, missing_branch: bool
    ) -> None:
        """`xlogx` tabulates the whole numbers. With `missing_branch`, missing values are one more branch."""
        self.measure, self.tolerance, self.missing_branch = measure, tolerance, missing_branch
        self.node, self.missing, self.known, self.right = map(Distribution, [classes] * 4)
        self.table = view(xlogx)
        if self.impurity(self.node) < 0:
            raise ValueError(f"The scorer has no formula for impurity {measure}.")

    def xlogx(self, x: double) -> double:
        whole = cython.cast(Index, x)
        if whole == x and 0 <= whole < self.table.shape[0]:
            return self.table[whole]
        return x * log2(x) if x >= EPSILON else 0.0

    def impurity(self, rows: Distribution) -> double:
        if self.measure == ENTROPY:
            return self._entropy(rows)
        if self.measure in (GINI, VARIANCE):
            return self._gini(rows)
        if self.measure == ERROR:
            return self._errors(rows)
        return -1.0

    def two_way(self, left: Distribution, whole: Distribution) -> double:
        """The impurity after `left` is split from the rest of `whole`, which is then in `right`."""
        self.subtract(whole, left, self.right)
        return self.impurity(left) + self.impurity(self.right)

    def open_node(self) -> None:
        """Call once `node` is counted."""
        self.node_impurity, self.all_known = self.impurity(self.node), False

    def open_attribute(self) -> None:
        """Call once `missing` is counted. Sets `known`, and the impurity `before` a split."""
        if self.all_known and self.missing.weight == 0.0:  # as for the last attribute
            return
        self.subtract(self.node, self.missing, self.known)
        self.all_known = self.missing.weight == 0.0
        if self.all_known:
            self.before = self.node_impurity
        elif self.missing_branch:
            self.before = self.node_impurity - self.impurity(self.missing)
        else:
            self.before = self.impurity(self.known)

    def gain(self, after: double) -> double:
        """Of a split whose branches' impurities sum to `after`; scaled by the share of known rows."""
        gain = (self.before - after) / self.node.weight
        return 0.0 if abs(gain * self.known.weight) < self.tolerance else gain

    def split_info(self, weight_terms: double) -> double:
        """Given the sum of xlogx over the branches' weights. The missing values are one more branch."""
        return (
            self.xlogx(self.node.weight) - weight_terms - self.xlogx(self.missing.weight)
        ) / self.node.weight

    def two_way_split_info(self, left_weight: double) -> double:
        return self.split_info(self.xlogx(left_weight) + self.xlogx(self.known.weight - left_weight))

    def ratio(self, gain: double, split_info: double) -> double:
        return 0.0 if abs(split_info * self.node.weight) < EPSILON else gain / split_info

    def impurities(self, counts: cython.const[double][:, ::1], weights: cython.const[double][::1]) -> Any:
        """Of each row of class counts."""
        impurities: double[::1] = view(np.empty(counts.shape[0]))
        for i in range(counts.shape[0]):
            self.node.weight = weights[i]
            for k in range(self.node.classes):
                self.node.by_class[k] = counts[i, k]
            impurities[i] = self.impurity(self.node)
        return np.asarray(impurities)

    def score(self, branches: list[list[float]], missing: list[float]) -> tuple[float, ...]:
        """The mean impurity, gain, split information and gain ratio of a split with these class counts."""
        rows: Distribution = Distribution(len(missing))
        after = weight_terms = 0.0
        self.node.clear(len(missing))
        for counts in branches:
            _fill(rows, counts)
            self.node.add(rows)
            after += self.impurity(rows)
            weight_terms += self.xlogx(rows.weight)
        _fill(self.missing, missing)
        self.node.add(self.missing)
        self.open_node()
        self.open_attribute()
        gain, split_info = self.gain(after), self.split_info(weight_terms)
        if self.missing_branch:
            mean = (after + self.impurity(self.missing)) / self.node.weight
        else:
            mean = after / max(self.known.weight, 1e-300)
        return mean, gain, split_info, self.ratio(gain, split_info)

    def _entropy(self, rows: Distribution) -> double:
        terms: double = 0.0
        for k in range(rows.classes):
            terms += self.xlogx(rows.by_class[k])
        return self.xlogx(rows.weight) - terms

    def subtract(self, whole: Distribution, side: Distribution, rest: Distribution) -> None:
        rest.weight, rest.classes = whole.weight - side.weight, whole.classes
        for k in range(whole.classes):
            rest.by_class[k] = whole.by_class[k] - side.by_class[k]

    def _gini(self, rows: Distribution) -> double:
        squares: double = 0.0
        for k in range(rows.classes):
            squares += rows.by_class[k] * rows.by_class[k]
        return rows.weight - squares / rows.weight if rows.weight >= EPSILON else 0.0

    def _errors(self, rows: Distribution) -> double:
        majority: double = 0.0
        for k in range(rows.classes):
            majority = max(majority, rows.by_class[k])
        return rows.weight - majority


def _fill(rows: Distribution, counts: list[float]) -> None:
    rows.clear(len(counts))
    for label, weight in enumerate(counts):
        rows.add_row(label, weight)
