"""The rows that count in a figure, and the figures that need only a model's predictions for them."""

from collections.abc import Iterator

from dtcli.data import sampling
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.learn.training import counted_rows
from dtcli.model.base import Model
from dtcli.model.tree import MEAN
from dtcli.runtime import scratch


def confusion(model: Model, table: Table) -> Confusion:
    """The confusion matrix alone, which is less work than a score."""
    classes = len(table.schema.classes)
    return Confusion.pooled(
        [
            Confusion.of(actual, predicted, weights, classes)
            for actual, predicted, weights in _answers(model, table, None)
        ]
    )


def residuals(model: Model, table: Table, rows: Ints | None, training: Floats) -> Residuals:
    """Test a regression tree on `rows`. `training` is the `training_totals` of its training rows."""
    result = Residuals.pooled(
        [
            Residuals.of(actual, predicted, training[MEAN], weights)
            for actual, predicted, weights in _answers(model, table, rows)
        ]
    )
    return result._replace(rows=round(result.total)) if table.counted else result


def _answers(model: Model, table: Table, rows: Ints | None) -> Iterator[tuple[Column, Column, Floats]]:
    """A block at a time: the true classes, the predicted ones, and the weights."""
    counted = in_order(table, rows)
    for block in scratch.blocks(len(counted)):
        chosen = counted[block]
        yield table.target.take(chosen), model.predict(table, chosen), table.weights.take(chosen)


def in_order(table: Table, rows: Ints | None) -> Ints:
    """The counted rows, rising, since memory is read quickest in order."""
    return counted_rows(table, None if rows is None else sampling.rising(rows))
