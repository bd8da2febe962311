"""What a model's predictions cost: in wrong answers, and in the values that it asks for."""

from collections.abc import Callable

import numpy as np

from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.model.base import Model
from dtcli.model.cells import Cells
from dtcli.model.tree import Tree

CostFigures = dict[str, float]  # sums over rows, by weight; only of the costs that the model has
Asked = Callable[[Cells, int], Floats]  # by row and tested attribute: how much of it is needed, from 0 to 1


def error_costs(model: Model, confusion: Confusion, training_counts: Floats) -> CostFigures:
    """The baseline always gives the answer that is cheapest on the training rows."""
    if model.costs is None:
        return {}
    constant = model.choose(training_counts[np.newaxis])[0]
    return {
        "cost": summed_cost(model.costs, confusion),
        "baseline_cost": float((model.costs[:, constant] * confusion.actual).sum()),
    }


def summed_cost(costs: Floats, confusion: Confusion) -> float:
    return float((costs.flat[confusion.cells.values] * confusion.cells.weights).sum())


def attribute_costs(model: Model, table: Table, rows: Ints) -> CostFigures:
    """A row pays once for each attribute, however many tests, trees or rules ask for it."""
    if model.attribute_costs is None:
        return {}
    tested = model.tested_attributes()
    asked = (_asked_by_rules if model.rules else _asked_by_trees)(model, tested)
    costs = model.attribute_costs[tested]
    prices = model.in_blocks(table, rows, lambda cells, size: (asked(cells, size) * costs).sum(axis=1))
    return {"attribute_cost": float((prices * table.weights[rows]).sum())}


def per_row(sums: list[CostFigures], weight: float) -> CostFigures:
    return {key: sum(part[key] for part in sums) / weight for key in sums[0]}


def _asked_by_trees(model: Model, tested: list[int]) -> Asked:
    """A row that is shared among branches asks for their attributes by its shares."""

    def asked(cells: Cells, size: int) -> Floats:
        spared, rows = np.ones((size, len(tested))), np.arange(size, dtype=np.int32)
        for member, above in zip(model.trees, paths, strict=True):
            spared *= 1 - member.mix(above.astype(float), cells, rows, size)
        return 1 - spared

    paths = [_tested_above(member.tree, tested) for member in model.trees]
    return asked


def _tested_above(tree: Tree, tested: list[int]) -> Flags:
    """By node and attribute."""
    above = np.zeros((len(tree), len(tested)), bool)
    for node in sorted(np.flatnonzero(tree.branches).tolist(), key=tree.depths.__getitem__):
        children = tree.children(node)
        above[children] = above[node]
        asked = np.searchsorted(tested, tree.tests(node)[0].attributes())
        above[children.start : children.stop, asked] = True
    return above


def _asked_by_rules(model: Model, tested: list[int]) -> Asked:
    """Every rule is read as far as its first condition that fails."""
    from dtcli.model.matcher import Matcher

    steps = [(rule, at) for rule in model.rules for at in range(len(rule.premises))]
    matcher = Matcher([rule.premises[:at] for rule, at in steps])

    def asked(cells: Cells, size: int) -> Floats:
        found, reaching = np.zeros((size, len(tested))), matcher.covered(cells, size)
        for (rule, at), rows in zip(steps, reaching, strict=True):
            for attribute in rule.premises[at][0].attributes():
                found[rows, tested.index(attribute)] = 1
        return found

    return asked
