"""The search for a small tree: many greedy trees that share their nodes, and the best tree among them.

A node may be split in several ways. `Search.solve` finds, for each number of leaves, the best choice of
splits among all that have been tried, so trying more never makes the tree worse.
"""

import heapq
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.compact.kernels.sides import SideFinder
from dtcli.learn.compact.real_rows import SearchData
from dtcli.learn.gradient.binning import Directions
from dtcli.learn.gradient.kernels.histograms import add_rows
from dtcli.model.boosted.bins import Codes
from dtcli.model.buffers import view
from dtcli.runtime import threads

MOST_BREADTH = 5  # tests tried at a node
SURCHARGE = 1.0  # of luck, on any but a node's strongest test: a narrow win over that is mostly noise
OVERGROWTH = 1.5  # a weak test may lead to strong ones, so trees are grown this many times too large
MOST_WORK = 5_000_000_000  # the breadth, times the leaves, times the cells that fill the root's histogram
BIN_WORK = 100  # judging a bin costs as much as so many cells
SAME_GAIN = 1e-9  # a smaller difference is rounding error


class TreeLimits(NamedTuple):
    leaves: int
    depth: int | None
    least: float  # real rows in a leaf
    directions: Directions  # by column: which way the number, or the second class's rate, must go


@dataclass(eq=False)
class CandidateTest:
    column: int
    sides: Codes  # by bin: its branch
    gain: float  # in log likelihood, less the price of a leaf
    children: tuple["SearchNode", ...] = ()


class SizedSubtree(NamedTuple):
    """The best subtree of some size."""

    gain: float
    split: CandidateTest | None = None
    left_leaves: int = 0


@dataclass(eq=False)
class SearchNode:
    rows: Ints
    histogram: Floats
    depth: int
    splits: list[CandidateTest]  # best first
    best: list[SizedSubtree] = field(default_factory=lambda: [SizedSubtree(0.0)])  # with 1, 2, ... leaves
    solved: int = 0  # how many nodes there were when `best` was found


class Place(NamedTuple):
    """A node of the chosen tree."""

    node: SearchNode
    leaves: int

    @property
    def split(self) -> CandidateTest | None:
        return self.node.best[self.leaves - 1].split


class Search:
    def __init__(self, data: SearchData, limits: TreeLimits, draft: bool) -> None:
        self.data, self.limits, binned = data, limits, data.binned
        ordered = np.array([it.ordered for it in binned.columns], np.uint8)
        self.finder = SideFinder(binned.starts, ordered, limits.directions, data.regression, limits.least)
        cells = (binned.codes.size + BIN_WORK * int(binned.starts[-1])) * data.sums.shape[1]
        affordable = MOST_WORK // (1 + cells * max(limits.leaves, 16))
        self.breadth = 1 if draft else min(max(affordable, 1), MOST_BREADTH)
        self.nodes: list[SearchNode] = []
        rows = np.arange(len(binned.codes), dtype=np.int32)
        self.root = self._node(rows, self._histogram(rows), 0)

    def best_tree(self) -> list[Place]:
        """Level by level, try other tests at the nodes of the best tree so far, and regrow below them."""
        self._grow([self.root], int(OVERGROWTH * self.limits.leaves))
        places, depth = self.solve(), 0
        while self.breadth > 1 and (level := [it for it in places if it.node.depth == depth]):
            for node, leaves in level:
                for split in node.splits if leaves > 1 or not depth else ():
                    self._grow(list(self._children(node, split)), int(OVERGROWTH * max(leaves, 3)))
            places, depth = self.solve(), depth + 1
        return places

    def solve(self) -> list[Place]:
        """The best tree of those tried, breadth first. Each of its leaves repays its price."""
        for node in reversed(self.nodes):  # children before their parents
            if any(child.solved > node.solved for split in node.splits for child in split.children):
                self._solve(node)
        gains = [it.gain for it in self.root.best]
        places = [Place(self.root, gains.index(max(gains)) + 1)]
        for node, leaves in places:
            _, split, left = node.best[leaves - 1]
            if split:
                places += map(Place, split.children, (left, leaves - left))
        return places

    def penalise(self, split: CandidateTest, loss: float) -> None:
        """From now on, take the split to gain so much less."""
        split.gain -= loss
        for age, node in enumerate(self.nodes, 1):
            node.solved = age

    def _solve(self, node: SearchNode) -> None:
        best, most = [SizedSubtree(0.0)], self.limits.leaves - node.depth
        for split in (it for it in node.splits if it.children):
            left, right = (child.best for child in split.children)
            for size, first in enumerate(left, 1):
                for at, second in enumerate(right[: max(most - size, 0)], size):
                    gain = split.gain + first.gain + second.gain
                    if at == len(best):
                        best.append(SizedSubtree(gain, split, size))
                    elif gain > best[at].gain + SAME_GAIN:
                        best[at] = SizedSubtree(gain, split, size)
        node.best, node.solved = best, len(self.nodes)

    def _grow(self, tops: list[SearchNode], leaves: int) -> None:
        """Split the leaf that gains most, until there are so many below `tops`."""
        waiting: list[tuple[float, int, SearchNode]] = []
        fresh = tops
        for step in range(leaves - len(tops)):
            for at, node in enumerate(fresh):
                if node.splits:
                    heapq.heappush(waiting, (-node.splits[0].gain, 2 * step + at, node))
            if not waiting:
                return
            node = heapq.heappop(waiting)[2]
            fresh = list(self._children(node, node.splits[0]))

    def _children(self, node: SearchNode, split: CandidateTest) -> tuple[SearchNode, ...]:
        if not split.children:
            threads.checkpoint()
            right = split.sides.view(bool).take(self.data.binned.by_column[split.column].take(node.rows))
            rows = node.rows.compress(~right), node.rows.compress(right)
            smaller = self._histogram(min(rows, key=len))
            larger = node.histogram - smaller
            histograms = (smaller, larger) if len(rows[0]) <= len(rows[1]) else (larger, smaller)
            split.children = tuple(
                self._node(*it, node.depth + 1) for it in zip(rows, histograms, strict=True)
            )
        return split.children

    def _histogram(self, rows: Ints) -> Floats:
        binned, sums = self.data.binned, self.data.sums
        histogram = np.zeros((binned.starts[-1], sums.shape[1]))
        add_rows(*map(view, (binned.codes, binned.starts, rows, sums, histogram)))
        return histogram

    def _node(self, rows: Ints, histogram: Floats, depth: int) -> SearchNode:
        target = self.data.target.take(self.data.real(rows))
        settled = target.min() == target.max() and not self.data.splits_pure
        splits = [] if settled or depth == self.limits.depth else self._splits(histogram)
        self.nodes.append(SearchNode(rows, histogram, depth, splits, solved=len(self.nodes) + 1))
        return self.nodes[-1]

    def _splits(self, histogram: Floats) -> list[CandidateTest]:
        """The best split of each of the best columns."""
        starts = self.data.binned.starts
        gains, sides = self.finder.find(histogram, histogram[: starts[1]].sum(axis=0))
        columns, net = np.flatnonzero(gains), gains - self.data.price * self.data.luck
        best = columns[np.argsort(-net[columns].round(9), kind="stable")[: self.breadth]].tolist()
        net[best[1:]] -= SURCHARGE * self.data.luck[best[1:]]
        return [CandidateTest(it, sides[starts[it] : starts[it + 1]], float(net[it])) for it in best]
