"""C4.5's estimate of the errors that a leaf will make: the top of a confidence interval."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import pow, sqrt

from dtcli.model import tolerance
from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss

EPSILON = cython.declare(double, tolerance.EPSILON)

# The textbooks' short table of the normal distribution: the chance of exceeding z, and z.
CHANCES = 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 0.5
DEVIATES = 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.0


def deviate(chance: float) -> float:
    """The z that a normal variable exceeds with this chance."""
    if chance == 0.25:  # the default, which spares most runs the import of statistics
        return 0.6744897501960817
    from statistics import NormalDist

    return -NormalDist().inv_cdf(chance)


def tabled_z(confidence: float) -> float:
    """To two places, on a straight line between entries: 0.69 at 0.25, where the true z is 0.6745."""
    beyond = deviate(confidence)
    return round(float(np.interp(confidence, CHANCES, DEVIATES, left=beyond)), 2)


def estimator_for(settings: Any, costs: Any) -> Estimator:
    if settings.bound == "j48":
        return Estimator(settings.confidence, costs)
    return Estimator(
        settings.confidence, costs, tabled_z(settings.confidence) if settings.z is None else settings.z
    )


class Estimator:
    def __init__(self, confidence: float, costs: Any, normal_z: Any = None) -> None:
        """With `normal_z` it is the textbook's bound at that z, and otherwise J48's."""
        self.loss = Loss(costs)
        if costs is not None:
            self.typical_costs = view(costs.sum(axis=0) / max(len(costs) - 1, 1))
        self.confidence = max(float(np.float32(confidence)), 1e-45)  # J48 holds it in a float
        self.z = deviate(self.confidence) if normal_z is None else normal_z
        self.continuity = 0.5 if normal_z is None else 0.0

    def upper_rate(self, size: double, errors: double) -> float:
        """The bound on a leaf's error rate."""
        return (errors + self.extra(size, errors)) / size

    def extra(self, size: double, errors: double) -> double:
        """The errors to expect beyond those seen."""
        if errors >= 1 or self.continuity == 0:
            return self._extra_errors(size, errors)
        with_none = size * (1 - pow(self.confidence, 1 / size))
        return with_none + errors * (self._extra_errors(size, 1.0) - with_none)

    def leaf(self, counts: cython.const[double][:, ::1], node: Index) -> double:
        label = self.loss.judge(counts, node)
        size, errors = self.loss.size, self.loss.errors
        if size < EPSILON:
            return 0.0
        extra = self.extra(size, errors)
        if self.loss.costed:  # errors to come cost what those seen did, counting one typical error among them
            extra *= (self.loss.cost + self.typical_costs[label]) / (errors + 1)
        return self.loss.cost + extra

    def leaves(self, counts: cython.const[double][:, ::1]) -> Any:
        estimates: double[::1] = view(np.empty(counts.shape[0]))
        with cython.nogil:
            for node in range(counts.shape[0]):
                estimates[node] = self.leaf(counts, node)
        return np.asarray(estimates)

    def _extra_errors(self, size: double, errors: double) -> double:
        """By Wilson's upper bound, to which J48 adds half an error for continuity."""
        if errors + self.continuity >= size:
            return max(size - errors, 0.0)
        z, rate = self.z, (errors + self.continuity) / size
        spread = z * sqrt(rate * (1 - rate) / size + z * z / (4 * size * size))
        return size * (rate + z * z / (2 * size) + spread) / (1 + z * z / size) - errors
