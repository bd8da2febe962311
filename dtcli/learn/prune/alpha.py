"""Scoring the subtrees of cost-complexity pruning on unseen rows, to choose alpha by."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats
from dtcli.learn.prune.methods.cost_complexity import AlphaPath, Links
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.runtime import budget, feedback, scratch, threads

FOLDS = 10
FIRST_FOLDS, MANY_ROWS = 3, 100_000

# Each subtree's sums of losses and of their squares, and the weight of the test rows.
FoldResult = tuple[list[Floats], float]


def scored_path(builder: TreeBuilder, links: Links, settings: GreedyTree, start: Start) -> AlphaPath:
    """The path with each subtree's error: on held-out rows if there are any, else cross-validated.

    A large table's first folds are enough if they choose the same subtree, each alone and together.
    """
    path, table = links.path(), builder.table
    if start.held_out is not None:
        return links.tested(path, start.held_out, start.costs.matrix)
    if len(path.alphas) == 1:
        return path.scored(np.zeros(1), np.zeros(1), 1.0)
    rows = scratch.compress(start.growing.rows, start.growing.weights > 0)
    if builder.presorted.complete:  # the folds' surrogates would take much time, and have nothing to do
        settings = replace(settings, missing="fractional")

    def test(fold: sampling.Fold) -> FoldResult:
        weights, held = (builder.share(start.reweighted, it) for it in (fold.train_counts, fold.test_counts))
        inner = builder.on(fold.train_counts).start(settings, fold.train, weights)
        inner = replace(inner, left_out=start.left_out)
        pruner = builder.pruner(settings, inner)
        tree = pruner.collapse(pruner.stop_early(builder.grow(settings, inner)))
        fold_links, tested = pruner.links(tree), builder.sample(fold.test, held)
        sums = [fold_links.totals(it, path.typical) for it in tested.losses(tree, start.costs.matrix)]
        progress.done += 1
        return sums, float(tested.weights.sum())

    count = min(settings.prune_folds or FOLDS, max(sampling.units(table, rows), 2))
    weight, by_time = float(start.growing.weights.sum()), table.times is not None
    with feedback.stage("Choosing alpha", count) as progress:
        folds, results = sampling.folds(table, count, settings.seed, rows), []
        if len(rows) >= MANY_ROWS and not (by_time or settings.prune_folds):
            results = [*map(test, islice(folds, FIRST_FOLDS))]
            paths = [_scaled(path, some, weight) for some in [results, *([it] for it in results)]]
            if len({it.choose(settings.standard_errors) for it in paths}) == 1:
                return paths[0]
        results += [*map(test, folds)] if budget.spilling() else threads.each(test, folds)
    sums, squares = np.sum([sums for sums, _ in results], axis=0)
    # Folds by time don't test every row.
    return path.scored(sums, squares, math.fsum(tested for _, tested in results) if by_time else weight)


def _scaled(path: AlphaPath, results: list[FoldResult], weight: float) -> AlphaPath:
    """The path as it would be if test rows of this whole weight all did as in these folds."""
    scale = weight / math.fsum(tested for _, tested in results)
    sums, squares = np.sum([sums for sums, _ in results], axis=0)
    return path.scored(sums * scale, squares * scale, weight)
