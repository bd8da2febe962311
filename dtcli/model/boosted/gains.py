"""What the splits of boosted trees achieve, worked out for all the trees at once."""

from collections.abc import Sequence

import numpy as np

from dtcli.data.table import Flags, Floats, Ints
from dtcli.model.boosted.trees import COLUMN, OLD, Trees


def column_figures(sums: Sequence[Trees], columns: int) -> Floats:
    """By column: the gain, the mean share of a tree's rows that meet a test of it, and the tests.

    A split's gain is the squared difference that it makes to the training rows' scores, on any one scale.
    """
    figures = np.zeros((3, columns))
    scale = max(abs(trees.values).max(initial=0) for trees in sums) or 1
    for trees in sums:
        old, column = trees.of_splits(OLD), trees.of_splits(COLUMN)
        gains, shares = _gains_and_shares(old, trees.values / scale, trees.weights)
        shares *= _first_of_its_column(old, column) / max(len(trees.ends) * len(sums), 1)
        made = old >= 0
        figures += [np.bincount(column[made], it, columns) for it in (gains[made], shares[made], None)]
    return figures


def _gains_and_shares(old: Ints, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """By tree and split. The splits are undone from the last, each giving its new leaf back to the old."""
    gains, shares = np.zeros((2, *old.shape))
    means, weights = values.copy(), weights / weights.sum(axis=1, keepdims=True)
    for new in range(old.shape[1] - 1, 0, -1):
        trees = np.flatnonzero(old[:, new] >= 0)
        kept, moved = (trees, old[trees, new]), (trees, new)
        shares[moved] = both = weights[kept] + weights[moved]
        part, difference = weights[moved] / np.where(both > 0, both, 1), means[moved] - means[kept]
        gains[moved] = weights[kept] * part * difference**2
        means[kept] += part * difference
        weights[kept] = both
    return gains, shares


def _first_of_its_column(old: Ints, column: Ints) -> Flags:
    """By tree and split: whether no split above it has the same column."""
    trees = np.arange(len(old))
    parents, latest = np.zeros((2, *old.shape), int)  # 0 is no split; `latest` is by leaf
    for new in range(1, old.shape[1]):
        parents[:, new] = latest[trees, old[:, new]] * (old[:, new] >= 0)
        latest[trees, old[:, new]] = latest[:, new] = new
    first, above = np.ones(old.shape, bool), parents
    while above.any():
        first &= np.take_along_axis(column, above, axis=1) != column
        above = np.take_along_axis(parents, above, axis=1)
    return first
