"""A tree's size and errors, to set side by side before and after pruning."""

from dtcli.data.table import Table
from dtcli.evaluate.confusion import ratio
from dtcli.evaluate.score import fit
from dtcli.model.model import Model


def size(model: Model) -> dict[str, int]:
    return {"leaves": model.tree.leaves, "nodes": len(model.tree), "depth": int(model.tree.depths.max())}


def standing(model: Model, table: Table | None) -> dict[str, float]:
    """The size, the training errors that the leaves record, and the errors on `table`."""
    errors = float(model.errors[model.tree.branches == 0].sum())
    figures = {"training_errors": errors, "training_error_rate": float(ratio(errors, model.tree.weights[0]))}
    if table is not None:
        confusion = fit(model, table)
        figures |= {"data_errors": confusion.wrong, "data_error_rate": 1 - confusion.accuracy}
    return {**size(model), **figures}
