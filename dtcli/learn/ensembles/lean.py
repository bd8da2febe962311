"""Smaller trees for boosting on a large table.

Trees grown down to two rows grow in step with the table, and mostly fit its noise. But where the classes
part in fine detail they need that depth, so trial trees, tested on held-out rows, set the size of a leaf.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Ints
from dtcli.learn.ensembles.learner import Boosting
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.model.tree_model import TreeModel

LARGE_TABLE = 30_000  # rows
LEAST_ROUNDS = 10  # fewer don't repay the trial
TRIAL_FOLDS = 5
SMALLEST_LEAF = 8  # rows
CONFIDENCE = 0.01
CHANCE = 0.02  # of the errors: trial trees that differ by less are as good as each other
CLEAR_LEAD, WIDE_LEAD = 0.05, 0.15  # over a full tree


class LeanBoosting(Boosting):
    """A sum has many numbers to store, so it must gain more."""

    @property
    def oblique_charge(self) -> float:
        return 0.3


def is_large(start: Start) -> bool:
    return bool(np.count_nonzero(start.growing.weights) >= LARGE_TABLE)


def lean_settings(builder: TreeBuilder, settings: Boosting, start: Start) -> Boosting:
    """Halve the least leaf until that no longer helps, or isn't needed. Else `settings` may stand."""
    rows = start.growing.rows[start.growing.weights > 0]
    if settings.members < LEAST_ROUNDS or sampling.units(builder.table, rows) < TRIAL_FOLDS:
        return settings
    inputs = len(builder.table.schema.inputs) - len(start.left_out)
    # A path with fewer tests sees fewer attributes, so each test draws more.
    draws = settings.attributes_per_node or max(settings.draws(inputs), math.ceil(2 * math.sqrt(inputs)))
    lean = replace(LeanBoosting(**vars(settings)), confidence=CONFIDENCE, attributes_per_node=draws)
    errors_of = _trial(builder, settings, start, rows)
    in_full = errors_of(replace(settings, attributes_per_node=settings.draws(inputs)))
    row_weight, before = float(start.growing.weights.sum()) / len(rows), math.inf
    for leaf in _leaf_sizes(len(rows)):
        lean = replace(lean, min_leaf=max(round(leaf * row_weight), settings.min_leaf))
        errors = errors_of(lean)
        levelled_off = (1 - CHANCE) * before <= errors <= (1 + CHANCE) * in_full
        if levelled_off or errors < (1 - WIDE_LEAD) * in_full:
            return lean
        before = errors
    # Voting does more for deep trees than for shallow ones, so a tie between two trees is not enough.
    return lean if errors <= (1 - CLEAR_LEAD) * in_full else settings


def _leaf_sizes(rows: int) -> list[int]:
    """Falling by halves: from 64 for 30,000 rows, and from 256 for a million."""
    halvings = (math.isqrt(rows) * 2 // 5 // SMALLEST_LEAF).bit_length() - 1
    return [SMALLEST_LEAF * 2**power for power in range(max(halvings, 0), -1, -1)]


def _trial(builder: TreeBuilder, settings: Boosting, start: Start, rows: Ints) -> Callable[[Boosting], float]:
    """What gives the held-out errors of one tree, always on the same rows."""
    table = builder.table
    fold = sampling.holdout(table, sampling.shuffled(rows, settings.seed), TRIAL_FOLDS, settings.seed)
    builder, weights = builder.on(fold.train_counts), table.reweighted(fold.test_counts).weights[fold.test]
    start = replace(builder.start(settings, fold.train), left_out=start.left_out)

    def errors(candidate: Boosting) -> float:
        answers = builder.tree(candidate, start).predict(table, fold.test)
        return float(weights[answers != table.target[fold.test]].sum())

    return errors


def with_whole_counts(model: TreeModel) -> TreeModel:
    """The leaves' weights rounded, and each other node's the sum of its leaves'."""
    sums = [model.tree.over_leaves(column) for column in np.rint(model.tree.counts.T)]
    counts = np.column_stack(sums)
    return replace(model, tree=replace(model.tree, counts=counts)) if counts.any() else model
