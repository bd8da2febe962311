"""Dropping the premises that a rule does as well without."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, uchar

from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.model.kernels.router import Router
    from cython.cimports.dtcli.prune.kernels.estimates import Estimator
else:
    from dtcli.model.kernels.router import Router
    from dtcli.prune.kernels.estimates import Estimator


@cython.final
@cython.cclass
class Shortener(Router):
    """Follows a path of the tree, and knows which of its premises each training row fails.

    A row's *mark* is the sum of `unit` + level over the premises that it fails. So a mark below two units
    means at most one failure, and then tells which.
    """

    estimator: Estimator
    rows: cython.const[cython.int][::1]
    classes: cython.const[cython.int][::1]
    weights: cython.const[double][::1]
    branch: cython.int[::1]
    marks: cython.int[::1]
    trial_marks: cython.int[::1]
    failed: uchar[:, ::1]
    kept: uchar[::1]
    gained: double[
        :, ::1
    ]  # by level, the right and wrong rows that fail it alone; last, those that fail none
    unit: cython.int
    path: list  # type: ignore[type-arg]

    def __init__(self, tree: Any, sample: Any, confidence: float, depth: int) -> None:
        Router.__init__(self, tree, sample.cells)
        self.estimator, self.path, self.unit = Estimator(confidence, None), [], depth + 1
        self.rows, self.weights = view(sample.rows), view(sample.weights)
        self.classes = view(sample.target[sample.rows])
        self.branch, self.marks, self.trial_marks = map(view, np.zeros((3, len(sample.rows)), np.int32))
        self.failed = view(np.zeros((depth + 1, len(sample.rows)), np.uint8))
        self.kept, self.gained = view(np.empty(depth + 1, np.uint8)), view(np.empty((depth + 1, 2)))

    def shorten(self, path: list[tuple[int, int]], label: Index) -> tuple[list[int], float, float]:
        """For a path of nodes and branches: the levels to keep, the weight they cover, and its errors."""
        while self.path != path[: len(self.path)]:
            self.path.pop()
            self.mark(len(self.path), -1)
        for node, branch in path[len(self.path) :]:
            self.test(len(self.path), node, branch)
            self.mark(len(self.path), 1)
            self.path.append((node, branch))
        length: Index = len(path)
        with cython.nogil:
            self.drop_premises(length, label)
        right, wrong = self.gained[self.unit - 1, 0], self.gained[self.unit - 1, 1]
        return [level for level in range(length) if self.kept[level]], right + wrong, wrong

    @cython.cfunc
    @cython.exceptval(check=False)
    def test(self, level: Index, node: Index, branch: cython.int) -> cython.void:
        failed, answers = self.failed, self.branch
        with cython.nogil:
            self.assign(node, self.rows, 0, self.rows.shape[0], answers)
            for i in range(answers.shape[0]):
                failed[level, i] = answers[i] != branch

    @cython.cfunc
    @cython.exceptval(check=False)
    def mark(self, level: Index, sign: cython.int) -> cython.void:
        with cython.nogil:
            _add_failures(self.marks, self.marks, self.failed, level, sign * (self.unit + level))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop_premises(self, length: Index, label: Index) -> cython.void:
        """One at a time, whichever leaves the lowest estimated error rate, until each would raise it."""
        everyone: Index = self.unit - 1
        for level in range(length):
            self.kept[level] = True
        _add_failures(self.trial_marks, self.marks, self.failed, everyone, 0)
        for remaining in range(length, 0, -1):
            self.tally(label)
            weakest: Index = -1
            lowest = self.rate(everyone, 0.0, 0.0) + 1e-9
            for level in range(length if remaining > 1 else 0):
                rate = self.rate(everyone, self.gained[level, 0], self.gained[level, 1])
                if self.kept[level] and rate < lowest:
                    weakest, lowest = level, rate - 1e-12
            if weakest < 0:
                return
            self.kept[weakest] = False
            _add_failures(self.trial_marks, self.trial_marks, self.failed, weakest, -(self.unit + weakest))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tally(self, label: Index) -> cython.void:
        unit = self.unit
        for level in range(unit):
            self.gained[level, 0] = self.gained[level, 1] = 0.0
        near: Index = 0
        for i in range(self.trial_marks.shape[0]):
            self.branch[near] = i
            near += self.trial_marks[i] < 2 * unit
        for at in range(near):
            i = self.branch[at]
            level = self.trial_marks[i] - unit if self.trial_marks[i] else unit - 1
            self.gained[level, cython.cast(Index, self.classes[i] != label)] += self.weights[i]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rate(self, everyone: Index, more_right: double, more_wrong: double) -> double:
        errors = self.gained[everyone, 1] + more_wrong
        size = self.gained[everyone, 0] + more_right + errors
        return (errors + self.estimator.extra(size, errors)) / size if size > 1e-6 else 1.0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_failures(
    marks: cython.int[::1], before: cython.int[::1], failed: uchar[:, ::1], level: Index, amount: cython.int
) -> cython.void:
    for i in range(marks.shape[0]):
        marks[i] = before[i] + (amount & -cython.cast(cython.int, failed[level, i]))
