"""From the rows of a table to a compact tree: bins, the teacher, the search, and then each node's answer."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Column, Flags, Floats, Ints, Table
from dtcli.learn.compact.distillation import SearchData, distilled
from dtcli.learn.compact.monotone import made_monotone, pooling_losses
from dtcli.learn.compact.search import CandidateTest, Place, Search, TreeLimits
from dtcli.learn.compact.thresholds import readable_bins
from dtcli.learn.gradient.binning import Binned
from dtcli.model.boosted.bins import MISSING_BIN, Binning, Codes
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import MEAN, Tree

PARENT_ROWS = 1.0  # the rows that its parent's answer is worth to a node
EVEN_ROWS = 0.1  # and those that have every class alike
LEAST_RATE = 1e-9
MONOTONE_TRIES = 12
SMALL_LOSS = 0.5  # of log likelihood, which is not worth another try


def compact_tree(table: Table, rows: Ints, limits: TreeLimits, seed: int, draft: bool = False) -> Tree:
    """`rows` all have a class."""
    rows = rows[table.weights[rows] > 0]
    binned = readable_bins(table, rows)
    data = distilled(table, rows, binned, limits.directions, seed, draft)
    if not binned.columns:
        limits = limits._replace(depth=0)
    search = Search(data, limits, draft)
    best_gain, best, penalties = -np.inf, None, dict[CandidateTest | None, float]()
    for _ in range(MONOTONE_TRIES):
        places = search.best_tree()
        free, reach = _assembled(places, binned, table, rows)
        free = replace(free, values=_values(free, places, data))
        if not limits.directions.any():
            return free.compacted()
        # The search can't see what pooling will cost, so it is told afterwards and tries again.
        tree = made_monotone(free, reach, binned.starts, limits.directions)
        losses = pooling_losses(free, tree)
        gain = sum(it.split.gain + penalties.get(it.split, 0) for it in places if it.split) - losses.sum()
        if best is None or gain > best_gain:
            best_gain, best = gain, tree
        if losses.sum() < SMALL_LOSS or not (blamed := places[free.parents[losses.argmax()]].split):
            break
        search.penalise(blamed, float(losses.sum()))
        penalties[blamed] = penalties.get(blamed, 0) + float(losses.sum())
    assert best is not None
    return best.compacted()


def _assembled(places: list[Place], binned: Binned, table: Table, rows: Ints) -> tuple[Tree, Flags]:
    """The tree with its training counts; and by node and bin, whether a row in that bin can get there."""
    target, weights = table.target[rows], table.weights[rows]
    arrivals, reach = [np.arange(len(rows), dtype=np.int32)], [np.ones(binned.starts[-1], bool)]
    counts, first_child, records = [], [0] * len(places), [list[float]() for _ in places]
    for node, place in enumerate(places):
        here = arrivals[node]
        counts.append(_counts(target[here], weights[here], len(table.schema.classes)))
        if split := place.split:
            bins = slice(binned.starts[split.column], binned.starts[split.column + 1])
            records[node] = _records(binned.columns[split.column], split.sides, reach[node][bins])
            first_child[node], taken = len(arrivals), split.sides[binned.codes[here, split.column]]
            for side in range(2):
                arrivals.append(here[taken == side])
                reach.append(reach[node].copy())
                reach[-1][bins] &= split.sides == side
    return Tree.binary(np.array(counts), first_child, records, table.schema.regression), np.array(reach)


def _records(column: Binning, sides: Codes, reach: Flags) -> list[float]:
    """A node's test, then the branch for missing and unseen values."""
    if column.ordered:
        threshold = column.thresholds[np.count_nonzero(sides[1:] == 0) - 1]
        test = Split(SplitKind.CUTS, column.attribute, (float(threshold),))
    else:
        values = column.values_in(it for it in np.flatnonzero(reach).tolist() if it != MISSING_BIN)
        test = Split(SplitKind.GROUPS, column.attribute, (*values, *sides[column.bin_of[values]].tolist()))
    return test.record() + Split(SplitKind.ALWAYS, 0, (int(sides[MISSING_BIN]),)).record()


def _counts(target: Column, weights: Floats, classes: int) -> Floats:
    if classes:
        return np.asarray(np.bincount(target, weights, classes), float)
    mean = target[0] + np.average(target - target[0], weights=weights)
    return np.array([weights.sum(), mean, (weights * np.square(target - mean)).sum()])


def _values(tree: Tree, places: list[Place], data: SearchData) -> Floats:
    """Each node's observed rates, or mean, shrunk towards what else is known."""
    values = tree.counts[:, [MEAN]] if tree.regression else tree.counts / tree.weights[:, None]
    values = np.ascontiguousarray(values)
    for node, place in enumerate(places):
        priors = [(PARENT_ROWS, values[tree.parents[node]])]
        if (taught := data.teacher_mean(place.node.rows)) is not None:
            priors.append((data.teacher_rows, taught))
        if not tree.regression:
            priors.append((EVEN_ROWS, np.full(values.shape[1], 1 / values.shape[1])))
        pull = sum(rows * (prior - values[node]) for rows, prior in priors)
        values[node] += pull / (tree.weights[node] + sum(rows for rows, _ in priors))
    if not tree.regression:
        np.maximum(values, LEAST_RATE, out=values)
        values /= values.sum(axis=1, keepdims=True)
    return values
