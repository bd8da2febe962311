"""The rate of the class of interest at each node of a tree or under each rule."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.model.base import Model
from dtcli.model.tree import MEAN
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.histogram import ratio

if TYPE_CHECKING:
    from dtcli.model.rules import Rule

SAME_RATE = 1e-9  # a smaller difference is rounding error


class NodeRates(NamedTuple):
    """By node. Of a numeric class, the rates are means."""

    predicted: Floats  # a leaf's answer or, at a test, the mean answer for its training rows
    observed: Floats  # among its training rows; NaN if it has none
    lifts: Floats  # the observed rate over that of all the rows
    shares: Floats  # of the training rows
    adjusted: bool  # whether the model answers something else than the observed rates


def node_rates(model: TreeModel, positive: int | None) -> NodeRates:
    """`positive` is None for a numeric class."""
    tree, answers = model.tree, model.answers[:, positive or 0]
    weights = tree.clean_weights
    if positive is None:
        observed = np.where(weights > 0, tree.counts[:, MEAN], np.nan)
    else:
        observed = ratio(tree.counts[:, positive], weights)
    below = ratio(tree.over_leaves(answers * weights), tree.over_leaves(weights))
    predicted = np.where((tree.branches > 0) & ~np.isnan(below), below, answers)
    adjusted = not np.allclose(answers[weights > 0], observed[weights > 0], SAME_RATE, 0)
    lifts, shares = ratio(observed, observed[0]), ratio(weights, weights[0])
    return NodeRates(predicted if adjusted else answers, observed, lifts, shares, adjusted)


def rule_rates(model: Model, rule: "Rule", positive: int) -> tuple[float, float, float]:
    """The observed rate, lift and share of the rows that it covers, or NaN for what isn't recorded.

    A rule counts only its own class and the rest, so of a third class it knows nothing.
    """
    hits = rule.errors if len(model.schema.classes) == 2 else np.nan
    rate = float(ratio(rule.rows - rule.errors if rule.label == positive else hits, rule.rows))
    if (totals := model.training_totals) is None:
        return rate, np.nan, np.nan
    return rate, float(ratio(rate * totals.sum(), totals[positive])), float(ratio(rule.rows, totals.sum()))
