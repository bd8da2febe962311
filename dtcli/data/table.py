"""Rows of data, held by column."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtcli.data.schema import Schema
from dtcli.runtime import scratch

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
Column = NDArray[Any]

MISSING_CODE = -1


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """One contiguous, perhaps read-only, array per attribute of the schema.

    A nominal column holds int32 positions in the attribute's values, or MISSING_CODE. A numeric column holds
    finite float64 values, or NaN; so does a date, as milliseconds since 1970 in UTC. Learning and predicting
    read only the schema's inputs and its class.
    """

    schema: Schema
    columns: tuple[Column, ...]
    weights: Floats  # finite, and none negative
    groups: Ints | None = None  # rows with one code, such as a patient's, stay together, unless it's missing
    counted: bool = False  # each weight is a number of cases, which may fall in different folds
    origins: Ints | None = None  # if counts were written out as rows: the row of the data that each copies
    times: Floats | None = None  # no row is tested on what was learnt from a later one; NaN if missing
    group_name: str | None = None  # the columns that the groups and the times came from
    time_name: str | None = None

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def target(self) -> Column:
        return self.columns[self.schema.class_index]

    @property
    def divisible(self) -> bool:
        """Whether one row's cases can be on both sides of a fold."""
        return self.counted and self.groups is None

    def missing(self, attribute: int) -> Flags:
        column = self.columns[attribute]
        return np.asarray(np.isnan(column) if column.dtype.kind == "f" else column == MISSING_CODE)

    def all_rows(self) -> Ints:
        return scratch.arange(len(self))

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
        columns = tuple(column[rows] for column in self.columns)
        by_row = {name: getattr(self, name) for name in ("weights", "groups", "origins", "times")}
        taken = {name: values[rows] for name, values in by_row.items() if values is not None}
        return replace(self, columns=columns, **taken)

    def reweighted(self, weights: Floats | None) -> "Table":
        return self if weights is None else replace(self, weights=weights)

    def patterns(self, attributes: list[int]) -> NDArray[np.uint64]:
        """A hash of each row's values of these attributes."""
        hashes = scratch.zeros(len(self), np.uint64)
        for block in scratch.blocks(len(self)):
            part = hashes[block]
            for attribute in attributes:
                part ^= np.add(self.columns[attribute][block], 0.0).view(np.uint64)
                part ^= part >> np.uint64(32)
                part *= np.uint64(0x9E3779B97F4A7C15)
                part ^= part >> np.uint64(29)
        return hashes


def cases(table: Table, rows: Ints) -> int:
    return int(table.weights[rows].sum()) if table.counted else len(rows)


def rising(rows: Ints) -> Ints:
    if not np.all(rows[:-1] < rows[1:]):
        rows = scratch.copy(rows)
        rows.sort()
    return rows
