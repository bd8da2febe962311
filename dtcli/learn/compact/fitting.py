"""From the rows of a table to a compact tree: bins, a lesson, the search, and then each leaf's answer."""

from typing import TYPE_CHECKING

import numpy as np

from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.learn.compact import monotone
from dtcli.learn.compact.lessons import Lesson, lesson
from dtcli.learn.compact.search import Limits, Place, Search
from dtcli.learn.compact.thresholds import readable_bins
from dtcli.learn.gradient.binning import Binning
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import Tree

if TYPE_CHECKING:
    from dtcli.learn.compact.learner import CompactTree

T = dict(m=20, parent=1.0, bins=64, level=5)


def compact_tree(table: Table, rows: Ints, settings: "CompactTree") -> Tree:
    """`rows` all have a class."""
    rows = rows[table.weights[rows] > 0]
    classes, target, weights = len(table.schema.classes), table.target[rows], table.weights[rows]
    binned = readable_bins(table, rows, T["bins"] if len(rows) < 20000 else 255, T["level"])
    signs = np.array(settings.signs(table.schema), np.int8)
    taught = lesson(
        binned,
        target,
        weights,
        weights if table.counted else np.ones(len(rows)),
        classes,
        signs,
        settings.seed,
    )
    limits = Limits(settings.max_leaves, settings.max_depth, max(settings.min_leaf, 1), signs)
    return assembled(Search(taught, limits).tree(), taught, target, weights, classes, signs)


def assembled(places, taught, target, weights, classes, signs):
    binned = taught.binned
    branches = np.array([2 if it.split else 0 for it in places], np.int32)
    first_child = np.where(branches > 0, np.cumsum(branches) - 1, 0).astype(np.int32)
    reach, records = np.ones((len(places), binned.starts[-1]), bool), []
    for node, place in enumerate(places):
        if split := place.split:
            bins = slice(*binned.starts[split.column : split.column + 2])
            for side in range(2):
                reach[first_child[node] + side] = reach[node]
                reach[first_child[node] + side, bins] &= split.sides == side
        records.append(
            _records(binned.columns[split.column], split.sides, reach[node, bins]) if split else []
        )
    edges = np.cumsum([0, *map(len, records)], dtype=np.int32)
    real = [it.node.rows[: np.searchsorted(it.node.rows, taught.real)] for it in places]
    counts = np.array([_counts(target[it], weights[it], classes) for it in real])
    flat = np.array([number for it in records for number in it], float)
    tree = Tree(counts, first_child, branches, edges[:-1], edges[1:], flat, not classes)
    values = _values(tree, places, taught)
    if signs.any():
        leaves = branches == 0
        pairs = monotone.ordered_pairs(reach[leaves], binned.starts, signs)
        values[leaves, -1] = monotone.pooled(values[leaves, -1], tree.weights[leaves], pairs)
        if classes:
            values[:, 0] = 1 - values[:, 1]
    return Tree(counts, first_child, branches, edges[:-1], edges[1:], flat, not classes, values).compacted()


def _records(column: Binning, sides: Ints, reach: Flags) -> list[float]:
    """A node's test, then the branch for missing and unseen values."""
    if column.ordered:
        threshold = column.thresholds[np.count_nonzero(sides[1:] == 0) - 1]
        test = Split(SplitKind.CUTS, column.attribute, (float(threshold),))
    else:
        values = np.flatnonzero(reach[column.bin_of] & (column.bin_of > 0))
        test = Split(SplitKind.GROUPS, column.attribute, (*values, *sides[column.bin_of[values]]))
    return test.record() + Split(SplitKind.ALWAYS, 0, (int(sides[0]),)).record()


def _counts(target: Floats, weights: Floats, classes: int) -> Floats:
    if classes:
        return np.bincount(target, weights, classes)
    mean = target[0] + np.average(target - target[0], weights=weights)
    return np.array([weights.sum(), mean, (weights * (target - mean) ** 2).sum()])


def _values(tree: Tree, places: list[Place], taught: Lesson) -> Floats:
    totals = tree.counts[:, :1] * tree.counts[:, 1:2] if tree.regression else tree.counts
    values = np.empty_like(totals)
    for node, place in enumerate(places):
        total, weight = totals[node], tree.weights[node]
        made = taught.sums[place.node.rows[np.searchsorted(place.node.rows, taught.real) :], 1:].sum(axis=0)
        if made.any():
            rate = taught.centre + taught.scale * made[1] / made[0] if tree.regression else made / made.sum()
            total, weight = total + T["m"] * rate, weight + T["m"]
        above = values[tree.parents[node]] if node else total / weight if tree.regression else 1 / len(total)
        values[node] = (total + T["parent"] * above) / (weight + T["parent"])
    return values
