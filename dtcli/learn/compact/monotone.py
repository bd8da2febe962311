"""Making a tree's answers rise or fall with some attributes, for every row."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Flags, Floats, Ints
from dtcli.learn.gradient.binning import Directions
from dtcli.model.tree import SQUARED_ERROR, Tree


def made_monotone(tree: Tree, reach: Flags, starts: Ints, directions: Directions) -> Tree:
    """`reach` says, by node and bin, whether a row in that bin can get there. `starts` are the columns'."""
    assert tree.values is not None
    values, leaves = tree.values.copy(), tree.branches == 0
    answers = values[:, -1]  # the number, or the second class's rate
    pairs = _ordered_pairs(reach[leaves], starts, directions)
    answers[leaves] = _pooled(answers[leaves], tree.weights[leaves], pairs)
    for node in np.flatnonzero(~leaves)[::-1]:
        left, right = tree.children(node)
        if leaves[left] and leaves[right] and answers[left] == answers[right]:  # the test no longer matters
            leaves[node], answers[node] = True, answers[left]
    if not tree.regression:
        values[:, 0] = 1 - answers
    return replace(tree, values=values, branches=np.where(leaves, 0, tree.branches))


def pooling_losses(free: Tree, monotone: Tree) -> Floats:
    """By node, roughly the log likelihood that it lost as a leaf in being made monotone."""
    assert free.values is not None and monotone.values is not None
    root = free.values[0]
    variance = free.counts[0, SQUARED_ERROR] / free.weights[0] if free.regression else root[0] * root[1]
    moved = np.where(free.branches == 0, monotone.values[:, -1] - free.values[:, -1], 0)
    return np.asarray(free.weights * np.square(moved) / (2 * variance or 1))


def _ordered_pairs(reach: Flags, starts: Ints, directions: Directions) -> Flags:
    """Whether leaf i may not answer more than leaf j, since a change in one attribute takes a row there."""
    pairs = np.zeros((len(reach), len(reach)), bool)
    for at, leaf in enumerate(reach):
        apart = ~np.logical_or.reduceat(reach & leaf, starts[:-1], axis=1)  # by leaf and column
        for column in np.flatnonzero(directions):
            known = reach[:, starts[column] + 1 : starts[column + 1]]
            position = known.argmax(axis=1) * int(directions[column])
            pairs[at] |= apart[:, column] & (apart.sum(axis=1) == 1) & (position > position[at])
    return pairs


def _pooled(values: Floats, weights: Floats, pairs: Flags) -> Floats:
    """Isotonic regression by pooling adjacent violators: leaves that are out of order share their mean."""
    values, pools, waiting = values.copy(), np.arange(len(values)), np.ones(len(values), bool)
    while waiting.any():
        ready = np.flatnonzero(waiting & ~pairs[waiting].any(axis=0))
        leaf = ready[values[ready].argmin()]
        waiting[leaf] = False
        while True:
            pool = pools == pools[leaf]
            higher = np.flatnonzero(pairs[:, pool].any(axis=1) & (values > values[leaf]))
            if not len(higher):
                break
            highest = higher[values[higher].argmax()]
            pool |= pools == pools[highest]
            mean = np.average(values[pool], weights=weights[pool])
            pools[pool], values[pool] = pools[leaf], min(mean, values[highest])
    return values
