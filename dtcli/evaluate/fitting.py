"""How a model does on the rows that it was trained on."""

import math
from typing import Any, NamedTuple

from dtcli.data.table import Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.costs import CostFigures, attribute_costs, error_costs, per_row
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.evaluate.metrics.rows import confusion, counted_rows, residuals
from dtcli.learn.training import training_totals
from dtcli.model.base import Model
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.histogram import ratio


class TrainingFit(NamedTuple):
    result: Confusion | Residuals
    mean_costs: CostFigures  # per row

    @staticmethod
    def of(model: Model, table: Table) -> "TrainingFit":
        totals, costs = training_totals(table, None), attribute_costs(model, table, counted_rows(table, None))
        result = residuals(model, table, None, totals) if model.schema.regression else confusion(model, table)
        if isinstance(result, Confusion):
            costs = error_costs(model, result, totals) | costs
        return TrainingFit(result, per_row([costs], result.total))

    def to_json(self) -> dict[str, Any]:
        figures = self.result.to_json() if isinstance(self.result, Confusion) else self.result.figures
        return figures | self.mean_costs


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
