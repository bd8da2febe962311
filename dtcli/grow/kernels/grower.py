"""Growing the subtree of one stack, depth first."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.model import tolerance
from dtcli.model.buffers import enlarged
from dtcli.model.tree import Tree

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.candidates import Candidates
    from cython.cimports.dtcli.grow.kernels.chooser import Chooser
    from cython.cimports.dtcli.grow.kernels.stack import Stack
    from cython.cimports.dtcli.grow.kernels.tally import Tally
    from cython.cimports.dtcli.model.kernels.loss import Loss
    from cython.cimports.dtcli.model.kernels.router import Router
else:
    from dtcli.grow.kernels.candidates import Candidates
    from dtcli.grow.kernels.chooser import Chooser
    from dtcli.grow.kernels.stack import Stack
    from dtcli.grow.kernels.tally import Tally
    from dtcli.model.kernels.loss import Loss
    from dtcli.model.kernels.router import Router

EPSILON = cython.declare(double, tolerance.EPSILON)


@cython.final
@cython.cclass
class Grower(Router):
    """Routes rows by the tree that it is writing."""

    stack: Stack
    tally: Tally
    chooser: Chooser
    loss: Loss
    min_node: double
    node_count: Index
    record_count: Index
    settled = cython.declare(double, visibility="readonly")  # the weight that has reached a leaf

    def __init__(self, stack: Stack, plan: Any) -> None:
        self.stack, self.tally = stack, Tally(stack, plan.ranking)
        self.chooser, self.loss = Chooser(self.tally, plan), Loss()
        Router.__init__(self, Tree.leaf(np.zeros(self.tally.scorer.width)), plan.ranking.cells)
        self.node_count, self.record_count, self.settled = 1, 0, 0.0
        self.min_node = 2 * plan.settings.min_leaf

    def grow(self, work: Index) -> bool:
        """Grow nodes until about `work` cells have been read. False once the subtree is complete."""
        with cython.nogil:
            while self.stack.waiting and work > 0:
                self.stack.pop()
                work -= (self.stack.size + 16) * self.chooser.attributes.shape[0]
                node = self.stack.node
                if self.stack.next_branch or self.decide(node):
                    self.assign(node, self.stack.row, 0, self.stack.size, self.stack.branch)
                    self.stack.split(self.first_child[node], self.branches[node], self.min_node)
                else:
                    self.settled += self.loss.size
        return self.stack.waiting > 0

    def tree(self) -> Tree:
        links = [self.first_child, self.branches, self.test_start, self.test_stop]
        arrays = [np.asarray(array)[: self.node_count] for array in [self.counts, *links]]
        arrays.append(np.asarray(self.records)[: self.record_count])
        return Tree(*arrays)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self, node: Index) -> cython.int:
        """Count the node's rows, and give it a test and children if it should have them."""
        self.tally.count_classes(self.counts, node)
        self.loss.judge(self.counts, node)
        if self.min_node - self.loss.size > EPSILON or self.loss.errors < EPSILON:
            return False
        winner = self.chooser.choose()
        if winner < 0:
            return False
        self.test_start[node] = self.record_count
        self.append_test(node, self.chooser.candidates, winner)
        self.add_children(node, self.chooser.candidates.branches[winner])
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def append_test(self, node: Index, candidates: Candidates, attribute: Index) -> cython.int:
        start, stop = candidates.starts[attribute], candidates.stops[attribute]
        if self.record_count + stop - start > self.records.shape[0]:
            with cython.gil:
                self.records = enlarged(self.records, self.record_count + stop - start + 256)
        for at in range(start, stop):
            self.records[self.record_count] = candidates.records[at]
            self.record_count += 1
        self.test_stop[node] = self.record_count
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_children(self, node: Index, count: Index) -> cython.int:
        self.first_child[node], self.branches[node] = self.node_count, count
        self.node_count += count
        if self.node_count > self.branches.shape[0]:
            with cython.gil:
                self.enlarge(self.node_count + 256)
        return 0

    def enlarge(self, nodes: int) -> None:
        self.counts = enlarged(self.counts, nodes)
        self.first_child, self.branches = enlarged(self.first_child, nodes), enlarged(self.branches, nodes)
        self.test_start, self.test_stop = enlarged(self.test_start, nodes), enlarged(self.test_stop, nodes)
