"""Which cut the grower's sweep would end on, when only a stretch of the rows is at hand.

In a sweep, a cut takes the lead only if it is better by more than a tie, so the last leader depends on all
the earlier ones. This follows every cut that could be leading. Their lines of successors tend to merge, and
if just one is left, it is the grower's.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.kernels.distributions import Distribution
from dtcli.learn.greedy.kernels.scorer import Scorer
from dtcli.model import tolerance
from dtcli.model.buffers import view

TINY = cython.declare(double, tolerance.TINY)
INFINITY = cython.declare(double, float("inf"))
MOST_LEADERS = 1024


class Leaders:
    def __init__(self, plan: Any, left: Any, whole: Any, least: float, rounding: Any) -> None:
        """`left` counts the classes before the stretch. Each side of a cut must weigh more than `least`."""
        classes = len(whole)
        self.scorer = Scorer(classes, plan.presorted.xlogx, plan.criterion.impurity, plan.tolerance, False)
        self.left, self.whole = Distribution(classes), Distribution(classes)
        for label in range(classes):
            self.left.add_row(label, float(left[label]))
            self.whole.add_row(label, float(whole[label]))
        self.tie, self.least = plan.tolerance * self.whole.weight, least
        self.rounding, self.rounding_per_row = rounding.fixed, rounding.per_row
        self.same_value = tolerance.SAME_VALUE if plan.settings.tolerances else 0.0
        self.cuts = view(np.zeros((MOST_LEADERS, 4)))  # as `only` gives them, and the rows on the left

    def start(self, values: Any, bounds: Any, unseen: float) -> None:
        """Each class's `values` rise, between its `bounds`. No earlier cut leaves less than `unseen`."""
        self.values = view(values)
        self.cursors, self.stops = view(bounds[: len(bounds) - 1].copy()), view(bounds[1:])
        self.count, self.lowest, self.highest = 0, INFINITY, -INFINITY
        self.unseen, self.open, self.earliest = unseen, True, self.left.weight
        if not self.left.weight:  # the sweep is seen from its start, where no split at all leads
            self.cuts[0, 0] = self.highest = self.scorer.impurity(self.whole)
            self.cuts[0, 1] = self.cuts[0, 2] = INFINITY
            self.count, self.open = 1, False

    def sweep(self, work: Index) -> bool:
        """Whether any rows are left."""
        with cython.nogil:
            label: Index = self._next_class()
            while label >= 0 and work > 0 and self.count < self.cuts.shape[0]:
                below: double = self.values[self.cursors[label]]
                self.cursors[label] += 1
                self.left.add_row(label, 1.0)
                label = self._next_class()
                above: double = self.values[self.cursors[label]] if label >= 0 else below
                tiny: cython.bint = below > -TINY and above < TINY
                apart: cython.bint = below + (0.0 if tiny else self.same_value) < above
                if apart and min(self.left.weight, self.whole.weight - self.left.weight) > self.least:
                    self._consider(self.scorer.two_way(self.left, self.whole), below, above)
                work -= 1
        return work == 0

    def only(self) -> tuple[float, float, float] | None:
        """If one cut is sure to lead: the impurity that it leaves, and the values on its two sides."""
        if self.open or self.count != 1 or self.cuts[0, 1] == INFINITY:
            return None
        return self.cuts[0, 0], self.cuts[0, 1], self.cuts[0, 2]

    def _next_class(self) -> Index:
        """That of the lowest value still to come, or -1."""
        found: Index = -1
        lowest: double = INFINITY
        for label in range(self.cursors.shape[0]):
            if self.cursors[label] < self.stops[label] and self.values[self.cursors[label]] <= lowest:
                found, lowest = label, self.values[self.cursors[label]]
        return found

    def _consider(self, after: double, below: double, above: double) -> None:
        """While `open`, the leader may be a cut from before the stretch."""
        doubt: double = self.rounding + self.rounding_per_row * (self.left.weight - self.earliest)
        may_lead: cython.bint = after < self.highest - self.tie + doubt
        if not (may_lead or (self.open and after < self.lowest + doubt)):
            return
        self.lowest, self.highest = min(self.lowest, after), after
        self.open = self.open and after >= self.unseen - self.tie
        kept: Index = 0
        for at in range(self.count):
            if after >= self.cuts[at, 0] - self.tie - doubt:
                self.highest = max(self.highest, self.cuts[at, 0])
                for field in range(4):
                    self.cuts[kept, field] = self.cuts[at, field]
                kept += 1
        self.cuts[kept, 0], self.cuts[kept, 1], self.cuts[kept, 2] = after, below, above
        self.cuts[kept, 3], self.count = self.left.weight, kept + 1
        if not self.open:  # later cuts are compared with none before this
            self.earliest = self.cuts[0, 3]
