"""All that has moved between a model's training rows and a later file."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data.table import MISSING_CODE, Table
from dtcli.evaluate.drift.columns import ColumnShift, column_shift
from dtcli.evaluate.drift.leaves import LeafShift, leaf_shift
from dtcli.evaluate.drift.stability import Shares
from dtcli.model.base import Model
from dtcli.model.profile import effective_rows
from dtcli.model.tree_model import TreeModel


class Shifts(NamedTuple):
    leaves: LeafShift | None  # of one tree that has a test
    columns: list[ColumnShift]  # the worst first


def shifts(model: Model, table: Table, unseen: dict[int, Counter[str]]) -> Shifts:
    """The table keeps its `unseen` values apart from missing ones, as `Match.whole_table` can."""
    rows = Shares(table.weights / table.weights.sum(), effective_rows(table.weights, table.counted))
    profiles, tested = {it.attribute: it for it in model.profiles}, model.tested_attributes()
    comparisons = len(tested) + 1
    columns = [
        column_shift(
            model.schema.attributes[at], profiles.get(at), table.columns[at], rows, unseen[at], comparisons
        )
        for at in tested
    ]
    columns.sort(key=lambda it: it.severity, reverse=True)
    if not (isinstance(model, TreeModel) and tested):
        return Shifts(None, columns)
    return Shifts(leaf_shift(model, as_predicted(table, unseen), rows, comparisons), columns)


def as_predicted(table: Table, unseen: dict[int, Counter[str]]) -> Table:
    """To a model, an unseen value is a missing one."""
    columns = (np.maximum(it, MISSING_CODE) if unseen.get(at) else it for at, it in enumerate(table.columns))
    return replace(table, columns=tuple(columns))
