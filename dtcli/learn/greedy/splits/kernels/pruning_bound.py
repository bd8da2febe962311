"""Not growing what pruning by description length is sure to remove: PUBLIC (Rastogi and Shim, 1998).

Before that pruning, J48 collapses any subtree that makes no fewer training errors than a leaf. So a split
that will be pruned may be all that saves the tests above it. It is left out only once those are `safe`,
because another split below them saves errors.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.model import tolerance
from dtcli.model.buffers import enlarged, view
from dtcli.model.kernels.lengths import Coder
from dtcli.model.kernels.router import Router

MARGIN = cython.declare(double, 10 * tolerance.SLACK)  # by which a verdict must be clear of rounding


class PruningBound:
    """Nodes' `parents` count from 1, which leaves 0 for whatever is above the root."""

    def __init__(self, histograms: Histograms, plan: Any) -> None:
        schema = plan.presorted.table.schema
        self.histograms, self.coder = histograms, Coder(schema)
        self.collapse = plan.later_pruning == "collapse and mdl"
        self.parents, self.safe = view(np.zeros(1, np.int32)), view(np.zeros(2, np.uint8))
        self.missing = view(np.empty(len(schema.classes)))

    def removes_any_split(self, tree: Router, node: Index) -> cython.bint:
        self._judge(tree, node)
        return self._may_stop(node) and self.coder.least_split(self.weight) > self.bits + MARGIN

    def removes_its_split(self, tree: Router, node: Index) -> cython.int:
        """The node has its test and its children, still uncounted, and each row has its branch."""
        first, branches = tree.first_child[node], tree.branches[node]
        self._judge(tree, node)
        as_leaf, errors = self.bits, self.errors
        least = 1 + self.coder.test(tree.records, tree.test_start[node], self.weight, branches)
        self._count_children(tree, first, branches)
        for child in range(first, first + branches):
            self._judge(tree, child)
            least += min(self.bits, self.coder.least_split(self.weight))
            errors -= self.errors
            for k in range(tree.counts.shape[1]):
                tree.counts[child, k] = 0.0
        if self._may_stop(node) and least > as_leaf + MARGIN:
            return True
        if first + branches > self.parents.shape[0]:
            with cython.gil:
                self.enlarge(first + branches)
        for child in range(first, first + branches):
            self.parents[child] = node + 1
        above: Index = node + 1
        while errors > MARGIN and not self.safe[above]:
            self.safe[above] = True
            above = self.parents[above - 1] if above else 0
        return False

    def enlarge(self, nodes: int) -> None:
        self.parents, self.safe = enlarged(self.parents, nodes), enlarged(self.safe, nodes + 1)

    def _may_stop(self, node: Index) -> cython.bint:
        return not self.collapse or self.safe[self.parents[node]]

    def _judge(self, tree: Router, node: Index) -> None:
        """Set the node's `weight`, and its `errors` and `bits` as a leaf."""
        weight: double = 0.0
        most: double = 0.0
        terms: double = 0.0
        for k in range(tree.counts.shape[1]):
            weight += tree.counts[node, k]
            most = max(most, tree.counts[node, k])
            terms += self.histograms.scorer.xlogx(tree.counts[node, k])
        self.weight, self.errors = weight, weight - most
        self.bits = self.coder.leaf(weight, self.histograms.scorer.xlogx(weight) - terms)

    def _count_children(self, tree: Router, first: Index, branches: Index) -> None:
        for k in range(tree.counts.shape[1]):
            self.missing[k] = 0.0
        known: double = 0.0
        for i in range(self.histograms.stack.size):
            branch, weight = self.histograms.stack.branch[i], self.histograms.stack.weight[i]
            label = self.histograms.target_classes[self.histograms.stack.row[i]]
            if branch < branches:
                tree.counts[first + branch, label] += weight
                known += weight
            else:
                self.missing[label] += weight
        for child in range(first, first + branches):
            self._judge(tree, child)
            for k in range(tree.counts.shape[1]):
                tree.counts[child, k] += self.missing[k] * self.weight / known
