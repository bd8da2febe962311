"""Pruning with subtree raising, on many threads, where each row weighs 1 and ends in one leaf."""

import numpy as np

from dtcli.data.table import Ints
from dtcli.learn.greedy.growth import GrownRows
from dtcli.learn.prune.kernels.whole_raising import WholeRaiser
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.settings import PruneSettings
from dtcli.model import buffers
from dtcli.model.splits import SplitKind
from dtcli.model.tree import Tree
from dtcli.runtime import crew, scratch

LEAST_SHARED_ROWS = 5000
TABLED_ROWS = 128  # a smaller leaf's estimate is worked out only once
SHARES = 32  # a subtree with less than this part of the rows stays on one thread


def suits(tree: Tree, training: Sample) -> bool:
    """Every test must place every row, which groups of values and weighted sums may fail to do."""
    if not (tree.branches[0] and training.complete and training.weights.min() == 1 == training.weights.max()):
        return False
    return bool(np.all(tree.records[tree.test_start[tree.branches > 0]] <= SplitKind.CUTS))


class WholeRows:
    """What the threads share. Each works on the nodes of its own subtree, and on their range of the rows."""

    def __init__(self, tree: Tree, rows: GrownRows, settings: PruneSettings) -> None:
        """It reorders the rows' `numbers`, if they are `by_leaf`."""
        self.tree, self.settings, self.cells, self.classes = tree, settings, rows.cells, rows.classes
        self.firsts, self.sizes = np.zeros(len(tree), np.int32), np.empty(len(tree), np.int32)
        self.estimates, self.trial_estimates = np.full(len(tree), -1.0), np.empty(len(tree))
        self.tabled, self.sizes[0] = np.zeros((TABLED_ROWS, TABLED_ROWS)), len(rows.numbers)
        with scratch.in_memory():
            self.spare, self.reached = (scratch.empty(len(rows.numbers), np.int32) for _ in range(2))
            self.order = rows.numbers if rows.by_leaf else scratch.empty(len(rows.numbers), np.int32)
        if rows.by_leaf:
            WholeRaiser(self).place_all()
        else:
            self._sort(rows.numbers)

    def prune(self) -> None:
        """In place."""
        for nodes in self._rounds():
            crew.each(self._prune_below, nodes)

    def _sort(self, rows: Ints) -> None:
        def find_leaves(start: int) -> None:
            WholeRaiser(self).from_root(start, min(start + step, len(rows)))

        step = buffers.BURST // 32
        self.spare[:] = rows
        crew.each(find_leaves, range(0, len(rows), step))
        WholeRaiser(self).sort_all()

    def _prune_below(self, node: int) -> None:
        raiser = WholeRaiser(self)
        raiser.schedule(node)
        buffers.run(raiser.prune)

    def _rounds(self) -> list[list[int]]:
        """The nodes that are worth a thread, the largest first, each in a round after those below it."""
        tree, sizes = self.tree, self.sizes
        large = max(LEAST_SHARED_ROWS, sizes[0] // SHARES)
        nodes, parents = [0], {}
        for node in nodes:
            for child in tree.children(node) if sizes[node] > large else ():
                if tree.branches[child] and sizes[child] > LEAST_SHARED_ROWS // 10:
                    nodes.append(child)
                    parents[child] = node
        heights = dict.fromkeys(nodes, 0)
        for child, parent in reversed(parents.items()):
            heights[parent] = max(heights[parent], heights[child] + 1)
        rounds: list[list[int]] = [[] for _ in range(heights[0] + 1)]
        for node in sorted(nodes, key=lambda it: -sizes[it]):
            rounds[heights[node]].append(node)
        return rounds
