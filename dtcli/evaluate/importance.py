"""Which attributes matter to a model."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats, Ints
from dtcli.model.base import Model
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import threads


class Importance(NamedTuple):
    name: str
    gain: float  # its share of all the entropy, or squared error, that the tests remove
    rows: float  # the share of the training rows that meet a test of it
    tests: int


def importances(model: Model) -> list[Importance]:
    """Every input, the greatest gain first. An ensemble averages its members by their votes."""
    if (figures := model.split_figures()) is not None:
        gains, rows, tests = figures
    elif model.trees:
        each = np.array(threads.each(_of_tree, model.trees))
        gains, rows, _ = np.average(each, axis=0, weights=model.votes)
        tests = each[:, 2].sum(axis=0)
    else:
        gains, rows, tests = _of_rules(model)
    gains = gains / (gains.sum() or 1)
    found = [
        Importance(model.schema.attributes[at].name, float(gains[at]), float(rows[at]), int(tests[at]))
        for at in model.schema.inputs
    ]
    return sorted(found, key=lambda importance: -importance.gain)


def _of_tree(model: TreeModel) -> Floats:
    """Gains, rows and tests, by attribute. Surrogates don't count, and an oblique test's gain is shared."""
    tree = model.tree
    if tree.regression:
        impurity = model.errors
    else:
        totals = tree.weights[:, np.newaxis]
        shares = np.divide(tree.counts, totals, out=np.ones_like(tree.counts), where=tree.counts > 0)
        impurity = -(tree.counts * np.log2(shares)).sum(axis=1)
    removed = np.maximum(impurity - tree.over_children(impurity), 0)
    nodes = np.flatnonzero(tree.branches).astype(np.int32)
    terms, attributes = tree.attributes_read(tree.test_start[nodes])
    nodes, terms = np.repeat(nodes, terms), np.repeat(terms, terms)
    met = tree.weights[nodes] / tree.weights[0] * _highest(tree, nodes, attributes)
    gains, rows, tests = (
        np.bincount(attributes, it, len(model.schema.attributes))
        for it in (removed[nodes] / terms, met, None)
    )
    return np.array([gains / (gains.sum() or 1), rows, tests])


def _highest(tree: Tree, nodes: Ints, attributes: Ints) -> Flags:
    """Whether each node is the first on its path to test its attribute: no earlier test spans its leaves."""
    firsts = tree.leaves_before[nodes] + attributes * float(len(tree))  # a range for each attribute
    order = np.argsort(firsts, kind="stable")  # of equals, the higher node is first
    stops = firsts + tree.over_leaves(np.ones(len(tree)))[nodes]
    highest = np.ones(len(nodes), bool)
    highest[order[1:]] = firsts[order[1:]] >= np.maximum.accumulate(stops[order[:-1]])
    return highest


def _of_rules(model: Model) -> Floats:
    """Rules overlap and keep no class counts, so each shares the rows it gets right among its attributes."""
    gains, rows, tests = figures = np.zeros((3, len(model.schema.attributes)))
    for rule in model.rules:
        tested = [at for test, _ in rule.premises for at in test.attributes()]
        np.add.at(tests, tested, 1)
        for at in (distinct := set(tested)):
            gains[at] += (rule.rows - rule.errors) / len(distinct)
            rows[at] += rule.rows
    rows /= sum(rule.rows for rule in model.rules) or 1
    return figures
