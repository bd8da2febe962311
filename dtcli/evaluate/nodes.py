"""What pictures can add at a node: its impurity and gain, and the rows that its test divides."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.learn.greedy.criteria import CRITERIA, Criterion, criterion_of
from dtcli.learn.greedy.scores import impurities, score_counts
from dtcli.learn.training import counted_rows
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import SQUARED_ERROR
from dtcli.model.tree_model import TreeModel


class NodeFigures(NamedTuple):
    criterion: Criterion
    impurity: float
    gain: float | None = None  # the fall in impurity from the node to its children
    ratio: float | None = None


class NodeRows(NamedTuple):
    """The rows at a test that have a class and a value for it."""

    values: Floats  # numbers, weighted sums, or the positions of nominal values
    target: Floats | Ints
    weights: Floats
    branches: Ints  # -1 where the test has no branch for the value


def node_figures(model: TreeModel, node: int) -> NodeFigures:
    """By the criterion that grew the tree, and from the training counts that it keeps."""
    tree, name = model.tree, str(model.settings.get("criterion"))
    criterion = criterion_of(name if name in CRITERIA else "gain", tree.regression)
    weight, children = float(tree.weights[node]) or 1, tree.counts[tree.children(node)]
    if tree.regression:
        variance = float(tree.counts[node, SQUARED_ERROR]) / weight
        left = float(children[:, SQUARED_ERROR].sum()) / weight
        return NodeFigures(criterion, variance, max(variance - left, 0) if len(children) else None)
    impurity = float(impurities(criterion.impurity, tree.counts[[node]])[0]) / weight
    if not children.any():
        return NodeFigures(criterion, impurity)
    _, gain, _, ratio = score_counts(criterion.impurity, children[None], np.zeros(children.shape[1]), False)
    return NodeFigures(criterion, impurity, float(gain[0]), float(ratio[0]) if criterion.by_ratio else None)


def rows_at_tests(model: TreeModel, table: Table, depth: int | None = None) -> Iterator[tuple[int, NodeRows]]:
    """For each test of the first `depth` levels that any such row reaches."""
    tree, cells = model.tree, Cells.plain(table, model.tested_attributes())
    rows = counted_rows(table, None)
    opened = (tree.branches > 0) & (tree.depths < (len(tree) if depth is None else depth))
    waiting = [(0, rows, table.weights[rows])] if opened[0] else []
    while waiting:
        node, rows, weights = waiting.pop()
        if len((found := _known(model, tree.tests(node)[0], table, rows, weights)).values):
            yield node, found
        if len(rows) and opened[tree.children(node)].any():
            waiting += [
                it for it in Flow(tree, cells, node, rows, weights, False).children() if opened[it[0]]
            ]


def _known(model: TreeModel, test: Split, table: Table, rows: Ints, weights: Floats) -> NodeRows:
    terms = test.terms() if test.kind == SplitKind.OBLIQUE else [(test.attribute, 1.0)]
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.asarray(sum(table.columns[at][rows] * weight for at, weight in terms))
    known, attribute = np.isfinite(values), model.schema.attributes[terms[0][0]]
    if attribute.kind == "nominal":
        known &= values >= 0
    cuts, branches = test.ranges(model.schema)
    taken = np.array([-1 if it is None else it for it in branches], np.int32)[np.searchsorted(cuts, values)]
    return NodeRows(values[known], table.target[rows[known]], weights[known], taken[known])


def histogram(rows: NodeRows, bins: Ints, size: int, groups: Ints) -> Floats:
    """The rows' weight by bin and by the group that each class is in."""
    width = int(groups.max()) + 1
    sums = np.bincount(bins * width + groups[rows.target.astype(np.int32)], rows.weights, size * width)
    return sums.astype(float).reshape(size, width)


def bin_edges(values: Floats, cut: float, count: int) -> Floats:
    """About `count` equal bins that cover the values and the cut, which is on an edge."""
    low, high = min(float(values.min()), cut), max(float(values.max()), cut)
    step = high / count - low / count or abs(cut) or 1
    return cut + step * np.arange(np.ceil(low / step - cut / step) - 1, np.ceil(high / step - cut / step) + 1)


def mean_of(rows: NodeRows, chosen: Flags) -> float:
    return float(np.average(rows.target[chosen], weights=rows.weights[chosen]))
