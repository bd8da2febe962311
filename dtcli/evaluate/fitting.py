"""How a model does on the rows that it was trained on."""

import math
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import Floats, Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.costs import CostFigures, attribute_costs, error_costs, per_row
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.evaluate.metrics.rows import confusion, residuals
from dtcli.learn.learner import Learner
from dtcli.learn.training import counted_rows, training_totals
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.base import Model
from dtcli.model.splits import SplitKind
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.histogram import ratio
from dtcli.runtime import scratch

ANSWER_ANY_VALUE = {SplitKind.VALUES, SplitKind.EQUALS, SplitKind.CUTS}


class TrainingFit(NamedTuple):
    result: Confusion | Residuals
    mean_costs: CostFigures  # per row

    @staticmethod
    def of(model: Model, table: Table, learner: Learner) -> "TrainingFit":
        totals, costs = training_totals(table, None), attribute_costs(model, table, counted_rows(table, None))
        result: Confusion | Residuals
        if model.schema.regression:
            result = residuals(model, table, None, totals)
        elif isinstance(model, TreeModel) and _leaves_hold_the_rows(model, table, learner, totals):
            result = _confusion_at_leaves(model)
        else:
            result = confusion(model, table)
        if isinstance(result, Confusion):
            costs = error_costs(model, result, totals) | costs
        return TrainingFit(result, per_row([costs], result.total))

    def to_json(self) -> dict[str, Any]:
        figures = self.result.to_json() if isinstance(self.result, Confusion) else self.result.figures
        return figures | self.mean_costs


def _leaves_hold_the_rows(model: TreeModel, table: Table, learner: Learner, totals: Floats) -> bool:
    """Whether each row is counted, whole, in the one leaf that answers it, so that none need be predicted."""
    if type(learner) is not GreedyTree or learner.holds_out or learner.is_written:
        return False
    tree = model.tree
    kinds = tree.records[tree.test_start[tree.branches > 0]].tolist()
    return (
        np.array_equal(tree.counts[0], totals)
        and {*kinds} <= ANSWER_ANY_VALUE
        and all((table.weights[block] == 1).all() for block in scratch.blocks(len(table)))
        and not any(table.missing(attribute).any() for attribute in model.tested_attributes())
    )


def _confusion_at_leaves(model: TreeModel) -> Confusion:
    leaves = model.tree.branches == 0
    counts, predicted = model.tree.counts[leaves], model.choose(model.answers[leaves])
    leaf, actual = counts.nonzero()
    return Confusion.of(actual.astype(np.int32), predicted[leaf], counts[leaf, actual], counts.shape[1])


def size_and_errors(model: TreeModel, table: Table | None) -> dict[str, float]:
    """The size, the training errors that the leaves record, and the errors on `table`."""
    losses = {"training": (model.errors[model.tree.branches == 0].sum(), model.tree.weights[0])}
    if table is not None:
        rows = table.labelled()
        losses["data"] = model.loss(table, rows), table.weights[rows].sum()
    figures: dict[str, float] = {**model.size()}
    for source, (loss, weight) in losses.items():
        mean = float(ratio(loss, weight))
        if model.schema.regression:
            figures |= {f"{source}_mse": mean, f"{source}_rmse": math.sqrt(mean)}
        else:
            figures |= {f"{source}_errors": float(loss), f"{source}_error_rate": mean}
    return figures
