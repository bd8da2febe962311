"""The table that learners are given, with what they have prepared from it."""

import threading
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np

from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.runtime import scratch

T = TypeVar("T")


class TrainingData:
    """Shared by all the folds of a table, on any number of threads."""

    def __init__(self, table: Table, validation: Table | None = None, once: bool = False) -> None:
        """`validation` serves wherever rows would be held out. `once` says that one model will be learnt."""
        self.table, self.validation, self.once = table, validation, once
        self._whole, self._lock = table, threading.Lock()
        self._prepared: dict[Callable[..., Any], Any] = {}

    def prepared(self, make: Callable[..., T], *arguments: Any) -> T:
        """`make(table, *arguments)`, called only the first time. It sees test rows, so it may not learn."""
        with self._lock:
            if make not in self._prepared:
                self._prepared[make] = make(self._whole, *arguments)
        made: T = self._prepared[make]
        return made

    def on(self, counts: Floats | None) -> Self:
        """One side of a fold, which has these `counts` of the table's cases."""
        side = copy(self)
        side.table = self.table.reweighted(counts)
        return side


def counted_rows(table: Table, rows: Ints | None) -> Ints:
    """Those of `rows` that have a class and some weight, in the same order."""
    rows = table.labelled(rows)
    return rows if table.weights.all() else scratch.compress(rows, scratch.take(table.weights > 0, rows))


def rows_to_learn(table: Table, rows: Ints | None) -> Ints:
    """The counted rows, of which there must be some."""
    rows = counted_rows(table, rows)
    if not len(rows):
        raise DtreeError(
            f"No training row has both a value for the class {table.schema.target.name!r} and a weight "
            "above 0. Choose the class with --class."
        )
    return rows


def ignoring(table: Table, attributes: set[int]) -> Table:
    """The same rows, in which no learner may test these attributes."""
    marked = enumerate(table.schema.attributes)
    changed = tuple(replace(it, ignored=True) if at in attributes else it for at, it in marked)
    return replace(table, schema=replace(table.schema, attributes=changed))


def node_counts(target: Column, weights: Floats, classes: int) -> Floats:
    """What a tree keeps of these rows: each class's weight or, with no classes, weight, mean and error."""
    if classes:
        return np.bincount(target, weights, classes).astype(float)
    if not (weight := weights.sum()):
        return np.zeros(3)
    first = target[np.argmax(weights > 0)]  # so that equal values have their exact mean
    mean = first + (weights * (target - first)).sum() / weight
    return np.array([weight, mean, (weights * (target - mean) ** 2).sum()])


def training_totals(table: Table, rows: Ints | None) -> Floats:
    """As at a tree's root: the weight of each class or, of a numeric class, the weight and the mean."""
    rows = table.labelled(rows)
    if not table.schema.regression:
        return table.class_totals(rows)
    weights, offsets = scratch.take(table.weights, rows), scratch.take(table.target, rows)
    offsets -= table.target[rows[0]]
    offsets *= weights
    return np.array([weights.sum(), table.target[rows[0]] + offsets.sum() / weights.sum()])
