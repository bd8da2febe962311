"""Making leaves answer as they were written."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.written.outline import WrittenNode
from dtcli.model.base import best_classes
from dtcli.model.tree_model import TreeModel

TIE_BREAK = 1e-5  # of probability
PRINT_ERROR = 5.001e-4  # a mean is printed to the fourth digit of itself, or of the class's deviation


def with_answers(model: TreeModel, written: Mapping[int, WrittenNode]) -> TreeModel:
    """The same model, if its counts give every written answer anyway."""
    values = _numbers(model, written) if model.tree.regression else _probabilities(model, written)
    return model if values is None else replace(model, tree=replace(model.tree, values=values))


def _probabilities(model: TreeModel, written: Mapping[int, WrittenNode]) -> Floats | None:
    """A written class wins a tie by a hair. One that goes against the rows is certain."""
    labels = model.labels.copy()
    for node, it in written.items():
        labels[node] = labels[node] if it.label is None else it.label
    if np.array_equal(labels, model.labels):
        return None
    values = model.answers.copy()
    for share in TIE_BREAK, 1.0:
        nodes = np.flatnonzero(best_classes(values, model.costs) != labels)
        values[nodes] *= 1 - share
        values[nodes, labels[nodes]] += share
    return values


def _numbers(model: TreeModel, written: Mapping[int, WrittenNode]) -> Floats | None:
    """A number that is just the rows' mean, rounded, stands for that mean."""
    values, deviation = model.answers.copy(), model.deviation()
    for node, it in written.items():
        mean = values[node, 0]
        if it.value is not None and abs(it.value - mean) > PRINT_ERROR * min(abs(mean), deviation):
            values[node] = it.value
    return None if np.array_equal(values, model.answers) else values
