"""Applying the pruning that the settings ask for, to a new tree or to a saved model."""

from dataclasses import asdict, replace

import numpy as np

from dtcli.data.table import Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.settings import Settings
from dtcli.model.cells import Cells
from dtcli.model.model import Model
from dtcli.model.tree import Tree
from dtcli.prune import error_based, reduced_error
from dtcli.prune.collapse import collapse
from dtcli.prune.sample import Sample


def prune_tree(tree: Tree, settings: Settings, sample: Sample | None) -> Tree:
    """`sample` is held-out rows for reduced-error pruning, and otherwise the training rows."""
    if settings.prune == "rep":
        if sample is None:
            raise SettingsError(
                "Reduced-error pruning needs a file of validation rows: give it after the model."
            )
        return reduced_error.prune(tree, sample)
    if settings.collapse:
        tree = collapse(tree)
    if settings.prune == "ebp":
        return error_based.prune(tree, settings.confidence, sample if settings.raising else None)
    return tree


def prune_model(model: Model, settings: Settings, table: Table | None) -> Model:
    """The table has the model's schema. It is validation data for `rep`, and otherwise the training data."""
    sample = None
    if table is not None:
        rows = table.labelled()
        if not len(rows):
            raise DtreeError(f"No row of the data has a value for the class {model.schema.target.name!r}.")
        sample = Sample(
            Cells.plain(table, model.tested_attributes()), table.target, rows, table.weights[rows]
        )
        if settings.prune == "ebp":
            _require_training_rows(model, sample)
    return replace(model, tree=prune_tree(model.tree, settings, sample), settings=asdict(settings))


def _require_training_rows(model: Model, sample: Sample) -> None:
    counts = sample.counts(model.tree)
    if not np.allclose(counts, model.tree.counts, rtol=1e-6, atol=1e-3):
        raise DtreeError(
            "These are not the rows that the model was grown on, and subtree raising needs those. Give the "
            "training file, give no file, or use --method rep for validation rows."
        )
