"""Which attributes matter to a tree."""

from typing import NamedTuple

import numpy as np

from dtcli.model.model import Model


class Importance(NamedTuple):
    name: str
    gain: float  # its share of all the entropy, or squared error, that the tests remove
    rows: float  # the share of the training rows that meet a test of it
    tests: int


def importances(model: Model) -> list[Importance]:
    """Every input, the greatest gain first. Surrogates don't count."""
    tree, inputs = model.tree, model.schema.inputs
    impurity = model.errors
    if not tree.regression:
        totals = tree.weights[:, np.newaxis]
        shares = np.divide(tree.counts, totals, out=np.ones_like(tree.counts), where=tree.counts > 0)
        impurity = -(tree.counts * np.log2(shares)).sum(axis=1)
    removed = np.maximum(impurity - tree.over_children(impurity), 0)
    gains, rows, tests = np.zeros((3, len(model.schema.attributes)))
    waiting: list[tuple[int, frozenset[int]]] = [(0, frozenset())]
    while waiting:
        node, above = waiting.pop()
        if children := tree.children(node):
            at = tree.tests(node)[0].attribute
            gains[at] += removed[node]
            tests[at] += 1
            if at not in above:
                rows[at] += tree.weights[node] / tree.weights[0]
                above |= {at}
            waiting += [(child, above) for child in children]
    gains /= gains.sum() or 1
    names = [attribute.name for attribute in model.schema.attributes]
    found = [Importance(names[at], float(gains[at]), float(rows[at]), int(tests[at])) for at in inputs]
    return sorted(found, key=lambda importance: -importance.gain)
