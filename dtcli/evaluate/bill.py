"""What a tree's predictions cost: in wrong answers, and in the values that it asks for."""

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.evaluate.confusion import Confusion
from dtcli.model.model import Model

Bill = dict[str, float]  # sums over rows, by weight; only of the costs that the model has


def error_bill(model: Model, confusion: Confusion, training_counts: Floats) -> Bill:
    """The baseline always gives the answer that is cheapest on the training rows."""
    if model.costs is None:
        return {}
    constant = model.choose(training_counts[np.newaxis])[0]
    return {
        "cost": float((model.costs.flat[confusion.cells.values] * confusion.cells.weights).sum()),
        "baseline_cost": float((model.costs[:, constant] * confusion.actual).sum()),
    }


def attribute_bill(model: Model, table: Table, rows: Ints) -> Bill:
    if model.attribute_costs is None:
        return {}
    prices = model.blend(_path_prices(model, model.attribute_costs)[:, np.newaxis], table, rows)
    return {"attribute_cost": float((prices[:, 0] * table.weights[rows]).sum())}


def per_row(bills: list[Bill], weight: float) -> Bill:
    return {key: sum(bill[key] for bill in bills) / weight for key in bills[0]}


def _path_prices(model: Model, costs: Floats) -> Floats:
    """For each node, the cost of the attributes tested above it, each paid once."""
    tree, prices = model.tree, np.zeros(len(model.tree))
    asked = np.append(-1, tree.records[tree.test_start[tree.parents[1:]] + 1]).astype(int)
    for attribute in np.unique(asked[1:]):
        prices += costs[attribute] * (tree.along_paths((asked == attribute).astype(float)) > 0)
    return prices
