"""Scoring the subtrees of cost-complexity pruning on unseen rows, to choose alpha by."""

import math
from dataclasses import replace

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats
from dtcli.learn.prune.methods.cost_complexity import AlphaPath, Links
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.runtime import budget, feedback, scratch, threads

FOLDS = 10


def scored_path(builder: TreeBuilder, links: Links, settings: GreedyTree, start: Start) -> AlphaPath:
    """The path with each subtree's error: on held-out rows if there are any, else cross-validated."""
    path, table = links.path(), builder.table
    if start.held_out is not None:
        return links.tested(path, start.held_out, start.costs.matrix)
    if len(path.alphas) == 1:
        return path.scored(np.zeros(1), np.zeros(1), 1.0)
    rows = scratch.compress(start.growing.rows, start.growing.weights > 0)
    if builder.presorted.complete:  # the folds' surrogates would take much time, and have nothing to do
        settings = replace(settings, missing="fractional")

    def test(fold: sampling.Fold) -> tuple[list[Floats], float]:
        """Each subtree's sums of losses and of their squares, and the weight of the test rows."""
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
    with feedback.stage("Choosing alpha", count) as progress:
        folds = sampling.folds(table, count, settings.seed, rows)
        results = [*map(test, folds)] if budget.spilling() else threads.each(test, folds)
    sums, squares = np.sum([sums for sums, _ in results], axis=0)
    if table.times is None:
        return path.scored(sums, squares, float(start.growing.weights.sum()))
    return path.scored(sums, squares, math.fsum(weight for _, weight in results))  # some rows aren't tested
