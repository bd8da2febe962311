"""Keeping a greedy tree to --max-leaves.

Subtrees are judged by entropy, since a test that ranks a rare class well may save no errors.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.scores import impurities
from dtcli.learn.prune.pruner import Cut, Pruner
from dtcli.learn.prune.settings import OF_THE_METHOD
from dtcli.learn.tree.best_subtree import best_cuts
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.tree import SQUARED_ERROR, Tree

LIMITED, REGROWN = "max_leaves", "regrown"  # as the method of a `Cut`
ENOUGH = 2 / 3  # of what a regrown tree gains: with this much, the algorithm's own tree stays
TESTS_PER_LEAF = 16  # only so many tests, at the nodes with most to gain, are searched
FEW_VALUES, ROWS_PER_VALUE = 12, 20  # more values are split into subsets only if each has so many rows


def within_limit(pruned: Tree, most: int, pruner: Pruner, grow: Callable[[GreedyTree], Tree]) -> Tree:
    """The best subtree of `most` leaves, or that of a tree grown for its size if that gains far more.

    It may, since a test of many branches uses up the leaves, gain ratio spends them on few rows, and
    pruning by errors leaves nothing of a rare class.
    """
    weights, too_large = pruner.costs.class_weights, pruned.leaves > most
    tree = best_subtree(pruned, most, weights) if too_large else pruned
    gain, method = _gain(tree, weights), LIMITED
    may_regrow = too_large or not (tree.regression or _has_own_pruning(pruner.settings))
    if may_regrow and most > 1 and gain < ENOUGH * _losses(tree, weights)[0]:
        one_value = _has_thin_values(tree, pruner.schema)
        grown = pruner.stop_early(grow(_for_few_leaves(pruner.settings, most, one_value)))
        charge = 0.0 if tree.regression else _chance_gain(tree, len(pruner.schema.inputs))
        other = best_subtree(grown, most, weights, 0.0 if too_large else charge / 2)
        if too_large:
            is_real = tree.leaves == 1 or _gain(other, weights) > gain + charge
        else:
            is_real = best_subtree(grown, most, weights, charge).leaves > 1
        if is_real and gain < ENOUGH * _gain(other, weights):
            tree, method = other, REGROWN
    if pruner.cuts is not None and tree is not pruned:
        pruner.cuts.append(Cut(method, pruned.leaves, tree.leaves))
    return tree


def best_subtree(
    tree: Tree, most: int, class_weights: Floats, charge: float = 0.0, kept: Ints | None = None
) -> Tree:
    """Each leaf costs the `charge`. The tests at the `kept` nodes stay, if they fit."""
    losses = _losses(tree, class_weights) + charge
    if kept is not None:
        losses[kept] = 2 * losses[0] + 1
    tests, searched = losses[tree.branches > 0], TESTS_PER_LEAF * most
    least = np.partition(tests, -searched)[-searched] if len(tests) > searched else -np.inf
    return tree.cut(best_cuts(tree, losses, most, losses >= least))


def _losses(tree: Tree, class_weights: Floats) -> Floats:
    """Each node's as a leaf: in bits, or the squared error."""
    if tree.regression:
        return tree.counts[:, SQUARED_ERROR]
    return impurities(Impurity.ENTROPY, tree.counts * class_weights)


def _gain(tree: Tree, class_weights: Floats) -> float:
    losses = _losses(tree, class_weights)
    return float(losses[0] - losses[tree.branches == 0].sum())


def _chance_gain(tree: Tree, attributes: int) -> float:
    """The bits that it takes to state a test and its rates, which noise seldom gains."""
    classes = int(np.count_nonzero(tree.counts[0]))
    return math.log2(attributes + 1) + classes / 2 * math.log2(tree.weights[0] + 1)


def _has_own_pruning(settings: GreedyTree) -> bool:
    preset = settings.preset
    return any(getattr(settings, name) != getattr(preset, name) for name in ("prune", *OF_THE_METHOD))


def _has_thin_values(tree: Tree, schema: Schema) -> bool:
    """Whether some attribute has so many values that its best two subsets would fit mostly luck."""
    rows = tree.weights[0] if tree.regression else tree.weights[0] - tree.counts[0].max()
    values = max((len(schema.attributes[at].values) for at in schema.inputs), default=0)
    return bool(values > max(FEW_VALUES, rows / ROWS_PER_VALUE))


def _for_few_leaves(settings: GreedyTree, most: int, one_value: bool) -> GreedyTree:
    return replace(
        settings,
        criterion="gain" if settings.criterion == "ratio" else settings.criterion,
        nominal_splits="binary" if one_value or settings.nominal_splits == "binary" else "subsets",
        numeric_splits="binary",
        max_depth=most - 1 if settings.max_depth is None else min(settings.max_depth, most - 1),
    )
