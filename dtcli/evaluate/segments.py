"""A tree's leaves as segments: the rate or mean of each, in training and on held-out rows."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.evaluate.metrics.intervals import mean_interval, wilson_interval
from dtcli.evaluate.rates import node_rates
from dtcli.learn.training import counted_rows
from dtcli.model.base import Model
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.profile import with_profiles
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import MEAN, SQUARED_ERROR
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.histogram import ratio


class Observed(NamedTuple):
    """What some rows show. Whatever they can't tell is NaN."""

    rows: float
    share: float
    rate: float  # or mean
    low: float  # of the 95% interval
    high: float
    lift: float


class Segment(NamedTuple):
    node: int
    leaf: int  # its number, from 1 in printed order; 0 for all the rows
    predicted: float
    training: Observed
    held_out: Observed | None


class Segments(NamedTuple):
    model: TreeModel
    positive: int | None  # None for a numeric class
    leaves: list[Segment]  # the highest prediction first
    whole: Segment
    adjusted: bool  # whether the predictions differ from the training rates
    seen: bool  # the rows that were given as held out are the training rows, and so are left out


def segments(
    model: TreeModel, positive: int | None, table: Table | None = None, rows: Ints | None = None
) -> Segments:
    """The `rows` of any `table` are held out. Each counts in the leaf that `predict` names for it."""
    tree, rates = model.tree, node_rates(model, positive)
    leaves = np.flatnonzero(tree.branches == 0)
    nodes = np.append(0, leaves[np.lexsort((tree.leaf_numbers[leaves], -rates.predicted[leaves]))])
    weights = tree.clean_weights
    # A tree doesn't record how uneven relative weights were, and its intervals would need that.
    sizes = np.full(len(tree), np.nan) if model.schema.weight_kind == "relative" else weights
    squares = tree.counts[:, SQUARED_ERROR] if tree.regression else None
    training = _observed(nodes, weights, sizes, rates.observed, squares)
    held_out: list[Observed] | list[None] = [None] * len(nodes)
    seen = False
    if table is not None:
        rows = counted_rows(table, rows)
        if not (seen := _are_training_rows(model, table, rows)):
            held_out = _held_out(model, positive, table, rows, nodes)
    numbers = [0, *tree.leaf_numbers[nodes[1:]].tolist()]
    whole, *found = map(Segment, nodes.tolist(), numbers, rates.predicted[nodes].tolist(), training, held_out)
    return Segments(model, positive, found, whole, rates.adjusted, seen)


def rarest_class(model: Model) -> int:
    """Of those that have training rows. Of equals, the last."""
    recorded = model.training_totals
    totals = (
        np.ones(len(model.schema.classes)) if recorded is None else np.where(recorded > 0, recorded, np.inf)
    )
    return len(totals) - 1 - int(totals[::-1].argmin())


def _observed(
    nodes: Ints, weights: Floats, sizes: Floats, rates: Floats, squares: Floats | None
) -> list[Observed]:
    """From figures by node. `sizes` are the equal rows that the weights are worth."""
    if squares is None:
        low, high = wilson_interval(rates, sizes)
    else:
        low, high = mean_interval(rates, ratio(squares, weights), sizes)
    columns = weights, ratio(weights, weights[0]), rates, low, high, ratio(rates, rates[0])
    return [Observed(*row) for row in np.column_stack(columns)[nodes].tolist()]


def _held_out(
    model: TreeModel, positive: int | None, table: Table, rows: Ints, nodes: Ints
) -> list[Observed]:
    ends, weights, target = model.leaf_nodes(table, rows), table.weights[rows], table.target[rows]

    def sums(values: Floats) -> Floats:
        return model.tree.over_leaves(np.bincount(ends, values, len(model.tree)).astype(float))

    totals = sums(weights)
    rates = ratio(sums(weights * (target if positive is None else target == positive)), totals)
    sizes = totals if table.counted else ratio(totals**2, sums(weights**2))  # Kish's effective size
    squares = None
    if positive is None:
        squares = sums(weights * (target - rates[ends]) ** 2)
        squares[0] = (weights * (target - rates[0]) ** 2).sum()
    return _observed(nodes, totals, sizes, rates, squares)


def _are_training_rows(model: TreeModel, table: Table, rows: Ints) -> bool:
    return _give_the_counts(model, table, rows) or _give_the_profiles(model, table, rows)


def _give_the_profiles(model: TreeModel, table: Table, rows: Ints) -> bool:
    """Profiles are of all the training rows, even those that the tree's counts leave out, as pruning's."""
    if not model.profiles or len(rows) < len(counted_rows(table, None)):
        return False
    if table.weights[rows].sum() <= model.tree.weights[0] + EPSILON:
        return False
    again = with_profiles(model, table)
    return bool(again.profiles) and set(again.profiles) <= set(model.profiles)


def _give_the_counts(model: TreeModel, table: Table, rows: Ints) -> bool:
    """Whether they give the training counts again, at every node."""
    tree, cells = model.tree, Cells.plain(table, model.tested_attributes())
    waiting = [(0, rows, table.weights[rows])]
    while waiting:
        node, rows, weights = waiting.pop()
        if tree.regression:
            found = np.array([weights.sum(), (weights * table.target[rows]).sum()])
            trained = tree.weights[node] * np.array([1, tree.counts[node, MEAN]])
        else:
            found, trained = np.bincount(table.target[rows], weights, tree.counts.shape[1]), tree.counts[node]
        if not np.allclose(found, trained, EPSILON, EPSILON):
            return False
        if tree.branches[node] and len(rows):
            waiting += Flow(tree, cells, node, rows, weights, False).children()
    return True
