"""The class that a leaf answers, and what that answer loses."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import tolerance
from dtcli.model.buffers import view

EPSILON = cython.declare(double, tolerance.EPSILON)


class Loss:
    def judge(self, counts: cython.const[double][:, ::1], node: Index) -> Index:
        """The node's majority, the first of equals. Sets `size` and `errors`."""
        label: Index = 0
        most: double = 0.0
        size: double = 0.0
        for k in range(counts.shape[1]):
            size += counts[node, k]
            if counts[node, k] - most > EPSILON:
                label, most = k, counts[node, k]
        self.size, self.errors = size, size - counts[node, label]
        return label

    def as_leaves(self, counts: cython.const[double][:, ::1]) -> tuple[Any, Any]:
        """Each node's class and errors, were it a leaf."""
        labels: cython.int[::1] = view(np.empty(counts.shape[0], np.int32))
        errors: double[::1] = view(np.empty(counts.shape[0]))
        for node in range(counts.shape[0]):
            labels[node] = self.judge(counts, node)
            errors[node] = self.errors
        return np.asarray(labels), np.asarray(errors)
