"""The cost of each kind of error, from a matrix, from named pairs of classes, or from class weights."""

from typing import NamedTuple

import numpy as np

from dtcli.data.schema import label_named
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.learn.shared import CostOptions
from dtcli.messages import listed, quoted, suggestion


def cost_matrix(classes: tuple[str, ...], settings: CostOptions, totals: Floats) -> Floats:
    """By true class and answer. `totals` is the training weight of each class."""
    size = len(classes)
    if settings.cost_matrix and [len(row) for row in settings.cost_matrix] != [size] * size:
        raise DtreeError(f"--cost-matrix needs {size} rows of {size}, for the classes {listed(classes)}.")
    matrix = np.array(settings.cost_matrix, float) if settings.cost_matrix else 1 - np.eye(size)
    for pair, cost in settings.costs:
        matrix[_positions(pair, classes)] = cost
    weights = settings.class_weights
    for name, weight in _balanced(classes, totals) if isinstance(weights, str) else weights:
        if (label := label_named(name, classes)) is None:
            raise DtreeError(f"--class-weight: there is no class {quoted(name)}. {suggestion(name, classes)}")
        matrix[label] *= weight
    if matrix.diagonal().any() or not matrix.any():
        raise DtreeError("A right answer must cost 0, and some wrong answer more. Change the costs.")
    return matrix


def costs_on(table: Table, rows: Ints, settings: CostOptions) -> Floats | None:
    """The matrix for these training rows, if the settings have costs."""
    if not settings.has_costs:
        return None
    return cost_matrix(table.schema.classes, settings, table.class_totals(rows))


def _balanced(classes: tuple[str, ...], totals: Floats) -> list[tuple[str, float]]:
    """scikit-learn's n / (k * n_class), over the k classes that have rows."""
    present = [(name, total) for name, total in zip(classes, totals.tolist(), strict=True) if total]
    return [(name, totals.sum() / (len(present) * total)) for name, total in present]


def _positions(pair: str, classes: tuple[str, ...]) -> tuple[int, int]:
    for at in range(len(pair)):  # a class may have a colon in its name
        if pair[at] in ":：":
            actual, answer = label_named(pair[:at], classes), label_named(pair[at + 1 :], classes)
            if actual is not None and answer is not None:
                return actual, answer
    raise DtreeError(
        f"--cost: {quoted(pair)} is not TRUE:PREDICTED, with two of the classes {listed(classes)}."
    )


class Costs(NamedTuple):
    """Costs scaled so that an error on the average training row costs 1, as the pruners' constants assume."""

    matrix: Floats | None  # by true class and answer; None if all errors cost alike
    class_weights: Floats  # the mean cost of getting each class wrong


def scaled_costs(costs: Floats | None, counts: Floats) -> Costs:
    """`counts` is the training weight of each class."""
    if costs is None:
        return Costs(None, np.ones(len(counts)))
    weights = costs.sum(axis=1) / (len(costs) - 1)
    mean = (weights * counts).sum() / counts.sum()
    return Costs(costs / mean, weights / mean) if mean else Costs(costs, np.ones(len(counts)))
