"""Growing a subtree, depth first: take a node off the stack, choose its split, and push its children.

Start reading at `decide`. It calls chooser.py, which asks splits/kernels/ for each attribute's best split,
which scorer.py scores.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.kernels.candidates import Candidates
from dtcli.learn.greedy.kernels.chooser import Chooser
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.learn.greedy.kernels.list_splitter import ListSplitter
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.splits.kernels.oblique import ObliqueFinder
from dtcli.learn.greedy.splits.kernels.pruning_bound import PruningBound
from dtcli.learn.greedy.splits.kernels.surrogates import SurrogateFinder
from dtcli.model import cells, splits, tolerance
from dtcli.model.buffers import enlarged, view
from dtcli.model.kernels.router import Router
from dtcli.model.tree import Tree

ALWAYS = cython.declare(Index, splits.SplitKind.ALWAYS)
VALUES = cython.declare(Index, splits.SplitKind.VALUES)
CUTS = cython.declare(Index, splits.SplitKind.CUTS)
HEADER = cython.declare(Index, splits.HEADER)
IN_NUMBERS = cython.declare(Index, cells.IN_NUMBERS)
EPSILON = cython.declare(double, tolerance.EPSILON)


class Grower(Router):
    """Routes rows by the tree that it is writing."""

    def __init__(self, stack: Stack, plan: Any) -> None:
        self.stack, self.histograms = stack, Histograms(stack, plan)
        self.scorer, self.chooser = self.histograms.scorer, Chooser(self.histograms, plan)
        self.lists = ListSplitter(stack)
        self.surrogates = SurrogateFinder(self.chooser.cuts, plan)
        Router.__init__(self, Tree.leaf(np.zeros(plan.target.classes or 3)), plan.presorted.cells)
        self.node_count, self.record_count, self.settled = 1, 0, 0.0
        self.min_node, self.min_gain, self.max_depth = plan.min_node, plan.settings.min_gain, plan.max_depth
        self.by_hyperplanes = plan.settings.oblique != "none"
        if self.by_hyperplanes:
            self.oblique = ObliqueFinder(
                Router(Tree.leaf(np.zeros(1)), plan.presorted.cells), self.chooser, plan
            )
        self.by_surrogates = plan.settings.missing == "surrogates"
        self.bounded = plan.later_pruning is not None
        if self.bounded:
            self.bound = PruningBound(self.histograms, plan)
        if stack.packed:
            self.shifts, self.masks = view(stack.packing.shifts), view(stack.packing.masks)

    def grow(self, work: Index, fewest: Index, most: Index) -> bool:
        """Grow nodes until about `work` cells have been read, or none waits.

        Stops early, and returns True, at a node that has from `fewest` rows to just under `most`.
        """
        with cython.nogil:
            while self.stack.waiting and work > 0 and not fewest <= self.stack.next_size() < most:
                self.stack.pop()
                node = self.stack.node
                if self.stack.next_branch:  # it has its test, and some of its children
                    self.assign(node, self.stack.row, 0, self.stack.size, self.stack.branch)
                    with_lists = self.stack.split(self.first_child[node], self.branches[node], self.min_node)
                else:
                    with_lists = self.split(node, self.histograms.count_node(self.counts, node))
                if with_lists:
                    self.lists.split(0, self.stack.buffers - 1)
                work -= (self.stack.size + 16) * self.chooser.attributes.shape[0]
                work -= self.branches[node] * self.counts.shape[1]  # so that its size is checked in time
        return self.stack.waiting > 0 and work > 0

    def score_attributes(self) -> tuple[Any, ...]:
        """Score the waiting node, even if it is to be a leaf. Returns the winner, and the figures."""
        self.stack.pop()
        self.histograms.count_node(self.counts, 0)
        self.chooser.intervals.logging, self.chooser.may_estimate = True, False
        return self.chooser.choose(self.least_gain(0)), *self.chooser.figures()

    def adopt(self, split: Any) -> None:
        """Give the waiting node this two-way test, and the surrogates for it."""
        self.stack.pop()
        self.histograms.count_node(self.counts, 0)
        self.chooser.candidates.end = 0
        self.chooser.candidates.begin(split.kind, split.attribute)
        for parameter in split.parameters:
            self.chooser.candidates.add(parameter)
        self.chooser.candidates.offer(2, 0.0, 0.0)
        self.apply(0, split.attribute)
        self.append_surrogates(0, -1 if split.kind == splits.SplitKind.OBLIQUE else split.attribute)

    def tree(self) -> Tree:
        links = [self.first_child, self.branches, self.test_start, self.test_stop]
        arrays: list[Any] = [np.asarray(array)[: self.node_count] for array in [self.counts, *links]]
        arrays += [np.asarray(self.records)[: self.record_count], self.histograms.numeric]
        return Tree(*arrays)

    def split(self, node: Index, impure: cython.bint) -> cython.int:
        """Push the children of a counted node, unless it is to be a leaf. Returns whether they need lists."""
        if not (impure and self.decide(node)):
            self.settled += self.scorer.node.weight
            return False
        with_lists = self.stack.split(self.first_child[node], self.branches[node], self.min_node)
        if self.branches[node] == 2:
            self.histograms.tallies.pass_down(self.first_child[node])
        return with_lists and self.stack.depth + 1 < self.max_depth

    def decide(self, node: Index) -> cython.int:
        """If the node should have a test, give it one, its children, and each row its branch."""
        if self.stops(self.scorer.node.weight):
            return False
        if self.bounded and self.bound.removes_any_split(self, node):
            return False
        winner = self.chooser.choose(self.least_gain(node))
        gain = max(self.chooser.candidates.gains[winner] if winner >= 0 else 0.0, self.min_gain)
        self.test_start[node] = self.record_count
        if (
            self.by_hyperplanes
            and self.oblique.propose(gain)
            and self.apply(node, self.oblique.slot)
            and self.oblique.beats(gain)
        ):
            winner = self.oblique.slot
        else:
            self.remove_test(node)
            if winner < 0:
                return False
            self.apply(node, winner)
        if self.by_surrogates:
            self.append_surrogates(node, winner)
        elif self.scorer.missing_branch and self.any_missing(node):
            self.append_fallback(node, self.branches[node])
            self.branches[node] += 1
        self.add_children(node)
        if self.bounded and self.bound.removes_its_split(self, node):
            self.node_count = self.first_child[node]
            self.remove_test(node)
        return self.branches[node] > 0

    def stops(self, weight: double) -> cython.bint:
        """Whether the current node is too light or too deep to split. If so, it may have no lists."""
        return self.min_node - weight > EPSILON or self.stack.depth >= self.max_depth

    def remove_test(self, node: Index) -> None:
        self.record_count = self.test_stop[node] = self.test_start[node]
        self.branches[node] = 0

    def apply(self, node: Index, attribute: Index) -> cython.int:
        """Give the node the attribute's candidate for a test, and each row its branch."""
        self.branches[node] = self.chooser.candidates.branches[attribute]
        self.append_test(node, self.chooser.candidates, attribute)
        at: Index = self.test_start[node]
        if self.records[at] == CUTS and self.branches[node] == 2 and self.slots[attribute] == IN_NUMBERS:
            self.histograms.assign(attribute, self.records[at + HEADER])
        elif not (self.stack.packed and self.assign_by_words(node)):
            self.assign(node, self.stack.row, 0, self.stack.size, self.stack.branch)
        return True

    def assign_by_words(self, node: Index) -> cython.bint:
        """As `assign` does, for the commonest tests of a coded attribute. False for any other."""
        at: Index = self.test_start[node]
        kind, slot = self.records[at], self.slots[cython.cast(Index, self.records[at + 1])]
        if slot < 0 or not (kind == VALUES or (kind == CUTS and self.branches[node] == 2)):
            return False
        shift, mask = self.shifts[slot], self.masks[slot]
        if kind == VALUES:
            for i in range(self.stack.size):
                self.stack.branch[i] = self.stack.word[i] >> shift & mask
            return True
        on_left: cython.int = 0  # codes
        while self.levels[slot, on_left] <= self.records[at + HEADER]:
            on_left += 1
        for i in range(self.stack.size):
            self.stack.branch[i] = cython.cast(cython.int, self.stack.word[i] >> shift & mask) >= on_left
        return True

    def least_gain(self, node: Index) -> double:
        """For a numeric class, gains are shares of the node's variance, but the setting is in its units."""
        if self.histograms.numeric and self.counts[node, 2] > 0.0:
            return self.min_gain * self.counts[node, 0] / self.counts[node, 2]
        return self.min_gain

    def any_missing(self, node: Index) -> cython.bint:
        missing: cython.bint = False
        for i in range(self.stack.size):
            missing |= self.stack.branch[i] == self.branches[node]
        return missing

    def append_surrogates(self, node: Index, primary: Index) -> cython.int:
        self.surrogates.find(primary)
        attribute = self.surrogates.next_best()
        while attribute >= 0:
            self.append_test(node, self.chooser.candidates, attribute)
            attribute = self.surrogates.next_best()
        self.append_fallback(node, self.surrogates.majority)
        if self.any_missing(node):
            self.assign(node, self.stack.row, 0, self.stack.size, self.stack.branch)
        return 0

    def append_fallback(self, node: Index, branch: Index) -> cython.int:
        self.chooser.candidates.end = 0
        self.chooser.candidates.begin(ALWAYS, 0)
        self.chooser.candidates.add(branch)
        self.chooser.candidates.offer(0, 0.0, 0.0)
        return self.append_test(node, self.chooser.candidates, 0)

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

    def add_children(self, node: Index) -> cython.int:
        self.first_child[node] = self.node_count
        self.node_count += self.branches[node]
        if self.node_count > self.branches.shape[0]:
            with cython.gil:
                self.enlarge(self.node_count + 256)
        return 0

    def enlarge(self, nodes: int) -> None:
        self.counts = enlarged(self.counts, nodes)
        self.first_child, self.branches = enlarged(self.first_child, nodes), enlarged(self.branches, nodes)
        self.test_start, self.test_stop = enlarged(self.test_start, nodes), enlarged(self.test_stop, nodes)
