"""The class counts of the current node, and each of its rows' part in them."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import sqrt

from dtcli.learn.greedy.kernels.scorer import Scorer
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.kernels.tallies import Tallies
from dtcli.model import tolerance
from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss
from dtcli.runtime import scratch

EPSILON = cython.declare(double, tolerance.EPSILON)
CACHE_LINE = 16  # integers; so many to spare keep two threads from writing to one line
NO_FRACTION = cython.declare(double, 2.0**52)  # a float this large has no room for one


class ClassCounts:
    """Each row adds an `amount` to the class with its `label`: its weight, unless the target is numeric."""

    def __init__(self, stack: Stack, plan: Any, tallies: Tallies) -> None:
        self.stack, self.tallies, self.numeric, rows = stack, tallies, not plan.target.classes, len(stack.row)
        if self.numeric:
            self.target_numbers, self.amount = view(plan.target.values), view(scratch.empty(rows))
        else:
            self.target_classes, self.amount = view(plan.target.values), stack.weight
        with scratch.in_memory():  # with the stack's `position`, this is SLIQ's class list
            self.label = view(scratch.empty(rows, np.uint16))
        self.most_classes = classes = max(plan.target.classes, 2)
        self.renumbered = view(np.empty(classes, np.uint16))
        self.class_rows = view(np.empty(classes + CACHE_LINE, np.int32))
        measure, missing_branch = plan.criterion.impurity, plan.settings.missing == "branch"
        self.scorer = Scorer(classes, plan.presorted.xlogx, measure, plan.tolerance, missing_branch)
        self.loss = Loss()

    def count_node(self, counts: double[:, ::1], node: Index) -> cython.bint:
        """Returns whether the node's rows differ in their class."""
        if self.numeric:
            self._count_numbers(counts, node)
            return counts[node, 2] > 0.0
        self._count_classes(counts, node)
        if self.unit_weights:
            return self.scorer.node.classes > 1
        self.loss.judge(counts, node)
        return self.loss.errors >= EPSILON

    def _count_classes(self, counts: double[:, ::1], node: Index) -> None:
        """Fill the node's `counts`, and label its rows. Only classes that are present take up a label."""
        for k in range(counts.shape[1]):
            self.class_rows[k] = 0  # an integer in memory is updated several times quicker than a float
        self.unit_weights = self.integer_weights = True
        if self.stack.packed:
            self.tallies.count_classes(self.class_rows)
        else:
            self._count_weights(counts, node)
        for k in range(counts.shape[1] if self.unit_weights else 0):
            counts[node, k] = self.class_rows[k]

        present: Index = 0
        weight: double = 0.0
        for k in range(counts.shape[1]):
            count = counts[node, k]
            self.tallies.present[present], self.scorer.node.by_class[present] = k, count
            self.renumbered[k] = present if count > 0.0 else 0
            weight += count
            present += count > 0.0
        self.scorer.node.weight = weight
        self.scorer.node.classes = self.tallies.present_count = present
        self.integer_weights &= weight < self.scorer.table.shape[0]
        if self.stack.packed:
            for i in range(self.stack.size if self.stack.buffers > 1 and present > 1 else 0):  # for the lists
                self.label[i] = self.renumbered[self.stack.word[i] >> self.tallies.class_shift]
        elif present < counts.shape[1]:
            for i in range(self.stack.size):
                self.label[i] = self.renumbered[self.label[i]]

    def _count_weights(self, counts: double[:, ::1], node: Index) -> None:
        """Label the rows by class, and count them. Unless all weigh 1, add up their weights in `counts`."""
        size = self.stack.size
        for i in range(size):  # in a short loop, more labels are on their way at once
            self.label[i] = self.target_classes[self.stack.row[i]]
        ones: Index = 0
        while ones < size and self.stack.weight[ones] == 1.0:
            self.class_rows[self.label[ones]] += 1
            ones += 1
        whole = ones
        while whole < size and _is_whole(self.stack.weight[whole]):
            whole += 1
        self.unit_weights, self.integer_weights = ones == size, whole == size
        for i in range(size if ones < size else 0):
            counts[node, self.label[i]] += self.stack.weight[i]

    def _count_numbers(self, counts: double[:, ::1], node: Index) -> None:
        """Fill in the node's weight, mean and squared error, and each row's standardised `amount`."""
        size: double = 0.0
        shift: double = 0.0
        origin = self.target_numbers[self.stack.row[0]]  # so that equal values leave no error at all
        for i in range(self.stack.size):
            self.amount[i] = self.target_numbers[self.stack.row[i]] - origin
            size += self.stack.weight[i]
            shift += self.stack.weight[i] * self.amount[i]
        shift = shift / size if size > 0.0 else 0.0
        squares: double = 0.0
        for i in range(self.stack.size):
            self.amount[i] -= shift
            squares += self.stack.weight[i] * self.amount[i] * self.amount[i]
        counts[node, 0], counts[node, 1], counts[node, 2] = size, origin + shift, squares

        scale = sqrt(size) / sqrt(squares) if squares > 0.0 else 0.0
        total: double = 0.0
        for i in range(self.stack.size):
            self.label[i] = 0
            self.amount[i] *= self.stack.weight[i] * scale
            total += self.amount[i]
        self.scorer.node.classes = 1
        self.unit_weights = self.integer_weights = False
        self.scorer.node.weight, self.scorer.node.by_class[0] = size, total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_whole(weight: double) -> cython.bint:
    return (weight + NO_FRACTION) - NO_FRACTION == weight
