"""Rows of data, held by column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtcli import scratch
from dtcli.data.schema import Schema

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
Column = NDArray[Any]

MISSING_CODE = -1


@dataclass(frozen=True, eq=False)
class Table:
    """One contiguous, perhaps read-only, array per attribute of the schema.

    A nominal column holds int32 positions in the attribute's values, or MISSING_CODE. A numeric column holds
    finite float64 values, or NaN; so does a date, as milliseconds since 1970 in UTC. Learning and predicting
    read only the schema's inputs and its class.
    """

    schema: Schema
    columns: tuple[Column, ...]
    weights: Floats  # finite, and none negative

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def target(self) -> Column:
        return self.columns[self.schema.class_index]

    def missing(self, attribute: int) -> Flags:
        column = self.columns[attribute]
        return np.asarray(np.isnan(column) if column.dtype.kind == "f" else column == MISSING_CODE)

    def all_rows(self) -> Ints:
        rows = scratch.empty(len(self), np.int32)
        for block in scratch.blocks(len(self)):
            rows[block] = np.arange(block.start, block.stop, dtype=np.int32)
        return rows

    def labelled(self, rows: Ints | None = None) -> Ints:
        """Those of `rows` (by default, all) that have a class, in the same order."""
        rows = self.all_rows() if rows is None else rows
        unlabelled = self.missing(self.schema.class_index)
        return scratch.compress(rows, scratch.take(~unlabelled, rows)) if unlabelled.any() else rows

    def class_totals(self, rows: Ints, weights: Floats | None = None) -> Floats:
        """The weight of each class among labelled rows. `weights`, for all rows, replaces their own."""
        totals, weights = np.zeros(len(self.schema.classes)), self.weights if weights is None else weights
        for block in scratch.blocks(len(rows)):
            totals += np.bincount(self.target.take(rows[block]), weights.take(rows[block]), len(totals))
        return totals

    def losses(self, rows: Ints, answers: Column, costs: Floats | None = None) -> Column:
        """Of the answer for each labelled row: its squared error, its cost, or whether it's wrong."""
        actual = self.target[rows]
        if self.schema.regression:
            return np.asarray((answers - actual) ** 2)
        return np.asarray(answers != actual if costs is None else costs[actual, answers])

    def take(self, rows: Ints) -> "Table":
        return Table(self.schema, tuple(column[rows] for column in self.columns), self.weights[rows])
