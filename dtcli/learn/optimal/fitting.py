"""From the rows of a table to the best tree, of a size that is given or is chosen on held-out rows."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.optimal.assembly import assembled
from dtcli.learn.optimal.clock import Clock
from dtcli.learn.optimal.deepening import deepened
from dtcli.learn.optimal.orders import RankOrders, orders_of
from dtcli.learn.optimal.problem import Subtree, problem_of
from dtcli.learn.optimal.proof import Proof
from dtcli.model.base import best_classes
from dtcli.model.tolerance import ROUNDING
from dtcli.model.tree import Tree
from dtcli.runtime import feedback

FOLDS = 5
ONE_HOLDOUT = 5000  # rows, from which one fold says enough
MOST_FOLD_ROWS = 10_000  # more are thinned out: they would hardly change so small a tree
CHOOSING_SHARE = 0.6  # of the time
STANDARD_ERRORS = 0.5  # a smaller size is taken if its held-out loss is within so many of the least


class TreeSize(NamedTuple):
    """Limits on a tree. They sort from the simplest."""

    leaves: int
    depth: int


class SubtreeLoss(NamedTuple):
    """What a tree loses."""

    training: float
    held_out: float
    squares: float  # of the held-out rows' losses


class Fitting:
    def __init__(self, table: Table, rows: Ints, costs: Floats | None, min_leaf: float, clock: Clock) -> None:
        """`rows` all have a class and some weight."""
        self.table, self.rows = table, np.sort(rows)
        self.costs = 1 - np.eye(len(table.schema.classes)) if costs is None else costs
        self.min_leaf, self.clock = min_leaf, clock
        self.orders: RankOrders = orders_of(table, self.rows)
        self.labels: Ints = table.target[self.rows]
        self.size_is_settled = True

    def best(self, size: TreeSize) -> tuple[Tree, Proof]:
        weights = self.table.weights[self.rows]
        problem = problem_of(self.orders.ranks, self.labels, weights, self.costs, self.min_leaf, size.depth)
        found = deepened(problem, size.depth, size.leaves - 1, self.clock)[-1]
        loss, bound = problem.cost(found.value), problem.cost(found.bound)
        proof = Proof(size.depth, size.leaves, loss, bound, found.finished and self.size_is_settled)
        return assembled(found.tree, self.orders, self.table, self.rows), proof

    def chosen_size(self, most: TreeSize, seed: int) -> TreeSize:
        """In each fold, the best trees of each depth are cut back to stand in for the best of each size."""
        count = min(FOLDS, sampling.units(self.table, self.rows))
        if count < 2 or most.leaves < 2 or most.depth < 1:
            return most
        folds = list(self._folds(count, seed))
        sizes = [TreeSize(1, 0)] + [
            TreeSize(leaves, depth)
            for leaves, depth in product(range(2, most.leaves + 1), range(1, most.depth + 1))
            if depth < leaves <= 1 << depth
        ]
        losses, tested = np.zeros((len(sizes), 3)), 0.0
        with feedback.stage("Choosing the size", len(folds)) as stage, self.clock.share(CHOOSING_SHARE):
            for training, held_out in folds:
                with self.clock.share(1 / (len(folds) - stage.done)):
                    found = self._fold_trees(training, most)
                everyone = np.arange(len(self.rows), dtype=np.int32)
                cut = [
                    it for tree in found for it in self._prunings(tree, everyone, training, held_out).items()
                ]
                losses += [_best_within(size, cut) for size in sizes]
                tested += held_out.sum()
                stage.done += 1
        _, least, squares = losses[losses[:, 1].argmin()]
        limit = least * (1 + ROUNDING) + STANDARD_ERRORS * max(squares - least**2 / tested, 0) ** 0.5
        return sizes[int(np.argmax(losses[:, 1] <= limit))]

    def _folds(self, count: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
        """The weight of each row in training, and held out."""
        table, rows = self.table, self.rows
        if len(rows) < ONE_HOLDOUT:
            folds = sampling.folds(table, count, seed, rows)
        else:
            folds = iter([sampling.holdout(table, sampling.shuffled(rows, seed), count, seed)])
        for fold in folds:
            training, held_out = np.zeros((2, len(table)))
            training[fold.train] = table.reweighted(fold.train_counts).weights[fold.train]
            held_out[fold.test] = table.reweighted(fold.test_counts).weights[fold.test]
            yield training[rows], held_out[rows]

    def _fold_trees(self, weights: Floats, most: TreeSize) -> list[Subtree | None]:
        rows = np.flatnonzero(weights)
        rows = rows[:: 1 + len(rows) // MOST_FOLD_ROWS]
        min_leaf = self.min_leaf * weights[rows].sum() / weights.sum()
        ranks = self.orders.ranks.take(rows, axis=1)
        problem = problem_of(ranks, self.labels[rows], weights[rows], self.costs, min_leaf, most.depth)
        found = deepened(problem, most.depth, most.leaves - 1, self.clock)
        self.size_is_settled &= found[-1].finished
        return [it.tree for it in found]

    def _prunings(
        self, tree: Subtree | None, rows: Ints, training: Floats, held_out: Floats
    ) -> dict[TreeSize, SubtreeLoss]:
        """Of the ways to cut a tree to each size, the one that does best in training."""
        labels = self.labels[rows]
        totals, tested = (np.bincount(labels, it[rows], len(self.costs)) for it in (training, held_out))
        costs = self.costs[:, best_classes(totals[np.newaxis].astype(float), self.costs)[0]]
        as_leaf = SubtreeLoss((totals * costs).sum(), (tested * costs).sum(), (tested * costs**2).sum())
        ways = {TreeSize(1, 0): as_leaf}
        if tree:
            left = self.orders.ranks[tree.order, rows] <= tree.threshold
            lefts = self._prunings(tree.left, rows[left], training, held_out)
            rights = self._prunings(tree.right, rows[~left], training, held_out)
            for (first, one), (second, other) in product(lefts.items(), rights.items()):
                size = TreeSize(first.leaves + second.leaves, max(first.depth, second.depth) + 1)
                if size not in ways or one.training + other.training < ways[size].training:
                    ways[size] = SubtreeLoss(*(a + b for a, b in zip(one, other, strict=True)))
        return ways


def _best_within(most: TreeSize, prunings: list[tuple[TreeSize, SubtreeLoss]]) -> SubtreeLoss:
    fitting = ((size, it) for size, it in prunings if size.leaves <= most.leaves and size.depth <= most.depth)
    return min(fitting, key=lambda it: (it[1].training, it[0]))[1]
