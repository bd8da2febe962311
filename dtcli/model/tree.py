"""One tree in flat arrays, which every learner, pruner, view and export shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Flags, Floats, Ints
from dtcli.model.buffers import view
from dtcli.model.kernels import walks
from dtcli.model.splits import HEADER, Split, SplitKind
from dtcli.model.tolerance import EPSILON

WEIGHT, MEAN, SQUARED_ERROR = range(3)  # what a regression tree keeps in place of class counts


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Node 0 is the root. Siblings are neighbours, and come after their parent."""

    counts: Floats  # by node and class: the training weight that reached the node
    first_child: Ints
    branches: Ints  # 0 at a leaf
    test_start: Ints  # a node's tests are records[test_start:test_stop]
    test_stop: Ints
    records: Floats
    regression: bool = False
    # By node, what it answers as a leaf: class probabilities, or one number. By default its counts say.
    values: Floats | None = None

    @classmethod
    def leaf(cls, counts: Floats) -> "Tree":
        first_child, branches, test_start, test_stop = np.zeros((4, 1), np.int32)
        return cls(counts[np.newaxis], first_child, branches, test_start, test_stop, np.zeros(0))

    @classmethod
    def binary(
        cls,
        counts: Floats,
        first_child: Sequence[int],
        records: Sequence[Sequence[float]],
        regression: bool = False,
    ) -> "Tree":
        """Of two-way tests, from lists by node. A leaf's `first_child` is 0, and it has no `records`."""
        firsts = np.array(first_child, np.int32)
        branches = np.where(firsts > 0, 2, 0).astype(np.int32)
        edges = np.cumsum([0, *map(len, records)], dtype=np.int32)
        joined = np.array([field for record in records for field in record], float)
        return cls(counts, firsts, branches, edges[:-1], edges[1:], joined, regression)

    def __len__(self) -> int:
        return len(self.branches)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.branches[node]))

    def tests(self, node: int) -> list[Split]:
        """The node's test, then any that stand in for it when it has no answer. Empty at a leaf."""
        return Split.parse(self.records[self.test_start[node] : self.test_stop[node]].tolist())

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.branches == 0))

    @property
    def size_in_bytes(self) -> int:
        return self.counts.nbytes + 4 * self.branches.nbytes + self.records.nbytes

    @cached_property
    def weights(self) -> Floats:
        return np.array(self.counts[:, WEIGHT] if self.regression else self.counts.sum(axis=1))

    @property
    def clean_weights(self) -> Floats:
        """With 0 for a node that is all but empty."""
        return np.where(self.weights < EPSILON, 0, self.weights)

    @cached_property
    def most_branches(self) -> int:
        return int(self.branches.max())

    @cached_property
    def deciders(self) -> Ints:
        """The node whose counts answer for each: itself or, if empty, the nearest above that isn't."""
        deciders = np.where(self.weights < EPSILON, self.parents, np.arange(len(self), dtype=np.int32))
        while not np.array_equal(higher := deciders[deciders], deciders):
            deciders = higher
        return deciders

    @cached_property
    def parents(self) -> Ints:
        """The root is its own parent."""
        parents = np.zeros(len(self), np.int32)
        parents[ranges(self.first_child, self.branches)] = np.repeat(np.arange(len(self)), self.branches)
        return parents

    @cached_property
    def depths(self) -> Ints:
        return self.along_paths(np.sign(np.arange(len(self), dtype=np.float64))).astype(np.int32)

    @cached_property
    def leaf_numbers(self) -> Ints:
        """By node: leaves count from 1 in printed order, which is depth first. Other nodes have 0."""
        return np.where(self.branches == 0, self.leaves_before + 1, 0).astype(np.int32)

    @property
    def leaves_before(self) -> Floats:
        """By node: how many leaves are printed before its subtree."""
        below = self.over_leaves(np.ones(len(self)))
        earlier = np.cumsum(below) - below
        under_elder_siblings = np.append(0, earlier[1:] - earlier[self.first_child[self.parents[1:]]])
        return self.along_paths(under_elder_siblings)

    def paths(self, nodes: Ints) -> tuple[Ints, NDArray[np.int64]]:
        """Steps and edges: steps[edges[i]:edges[i + 1]] are the nodes from the root down to nodes[i]."""
        edges = np.append(0, np.cumsum(self.depths[nodes] + 1, dtype=np.int64))
        steps, places = np.zeros(edges[-1], np.int32), edges[1:] - 1
        while len(nodes):
            steps[places] = nodes
            nodes, places = self.parents[nodes[nodes > 0]], places[nodes > 0] - 1
        return steps, edges

    def along_paths(self, values: Floats) -> Floats:
        """For each node, the sum of `values` from the root down to it."""
        sums = values.copy()
        walks.add_downwards(view(self.parents), view(sums))
        return sums

    def over_leaves(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over the leaves below it."""
        return self.over_subtrees(np.where(self.branches == 0, values, 0.0))

    def over_children(self, values: Floats) -> Floats:
        return np.bincount(self.parents[1:], values[1:], len(self)).astype(float)

    def over_subtrees(self, values: Floats) -> Floats:
        """For each node, the sum of `values` over it and all the nodes below it."""
        sums = values.astype(float)
        walks.add_upwards(view(self.first_child), view(self.branches), view(sums))
        return sums

    def test_records(self) -> tuple[Ints, Ints]:
        """For every test of every node, in order: the node, and where its record starts."""
        found = np.empty((2, (self.test_stop - self.test_start).sum() // HEADER + 1), np.int32)
        count = walks.list_records(
            *map(view, (self.branches, self.test_start, self.test_stop, self.records, found))
        )
        return found[0, :count], found[1, :count]

    def tested_attributes(self) -> list[int]:
        """Every attribute that some test reads, in file order."""
        _, starts = self.test_records()
        _, attributes = self.attributes_read(starts[self.records[starts] != SplitKind.ALWAYS])
        return list(map(int, np.bincount(attributes).nonzero()[0]))

    def attributes_read(self, starts: Ints) -> tuple[Ints, Ints]:
        """By the tests whose records have these starts: how many each reads, and which, test after test."""
        sums = self.records[starts] == SplitKind.OBLIQUE
        terms = np.where(sums, self.records[starts + 2] // 2, 1).astype(np.int32)
        return terms, self.records[ranges(starts + 1 + HEADER * sums, terms)].astype(np.int32)

    def cut(self, nodes: Flags) -> "Tree":
        """The tree in which `nodes` are leaves."""
        return replace(self, branches=np.where(nodes, 0, self.branches)).compacted()

    def with_fallbacks(self, branches: Ints) -> "Tree":
        """The tree in which a row with no answer at a node takes the given branch, where that isn't -1."""
        extra = np.zeros((len(self), HEADER + 1))
        extra[:] = Split(SplitKind.ALWAYS, 0, (0,)).record()
        extra[:, HEADER] = branches
        starts = np.column_stack([self.test_start, len(self.records) + np.arange(len(self)) * (HEADER + 1)])
        lengths = np.column_stack([self.test_stop - self.test_start, (branches >= 0) * (HEADER + 1)])
        records = np.append(self.records, extra)[ranges(starts.ravel(), lengths.ravel())]
        edges = np.cumsum(np.append(0, lengths.sum(axis=1)), dtype=np.int32)
        return replace(self, test_start=edges[:-1], test_stop=edges[1:], records=records)

    def compacted(self) -> "Tree":
        """The nodes that the root reaches, numbered by the tree's shape alone."""
        order, first_child = np.empty(len(self), np.int32), np.zeros(len(self), np.int32)
        arrays = self.first_child, self.branches, order, first_child, np.empty_like(order)
        size = walks.renumber(*map(view, arrays))
        kept, tests = order[:size], np.empty((3, size), np.int32)
        records = walks.gather_tests(
            *map(view, (kept, self.branches, self.test_start, self.test_stop, self.records, tests))
        )
        links = first_child[:size], tests[0], tests[1], tests[2]
        values = None if self.values is None else self.values.take(kept, axis=0)
        return Tree(self.counts.take(kept, axis=0), *links, records, self.regression, values)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Starts 7, 2 and lengths 2, 3 give 7, 8, 2, 3, 4."""
    offsets = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - offsets, lengths) + np.arange(lengths.sum()), np.int32)
