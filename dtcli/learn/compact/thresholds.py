"""Thresholds that people can read: 50000, not 50012.735."""

from dataclasses import replace

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned, binnings, coded
from dtcli.model.boosted.bins import MOST_BINS, Binning

LEAST_BINS, ROWS_PER_BIN = 32, 16
MOST_CELLS = 1 << 20  # of a node's histogram, which has bins for each column and class
LEAST_LEVEL = 5  # rows; rarer levels share a bin
MOST_SORTED = 100_000  # rows that the thresholds are chosen from
CLOCK_STEPS = 1000, 60_000, 3_600_000, 86_400_000  # in milliseconds


def readable_bins(table: Table, rows: Ints) -> Binned:
    """The rows in bins whose edges are round numbers."""
    cases = sampling.cases(table, rows)
    affordable = MOST_CELLS // ((len(table.schema.inputs) + 1) * (len(table.schema.classes) + 1))
    bins = min(max(min(cases // ROWS_PER_BIN, affordable), LEAST_BINS), MOST_BINS)
    some = rows[:: 1 + len(rows) // MOST_SORTED]
    columns = (_rounded(it, table, some) for it in binnings(table, rows, bins, LEAST_LEVEL))
    return coded(tuple(columns), table, rows)


def _rounded(column: Binning, table: Table, rows: Ints) -> Binning:
    kind, cuts = table.schema.attributes[column.attribute].kind, column.thresholds
    if kind == "nominal" or not len(cuts):
        return column
    values = np.sort(table.columns[column.attribute][rows])
    values = values[~np.isnan(values)]
    if not len(values):
        return column
    above = np.searchsorted(values, cuts, side="right")
    # An edge may pass half of the rows in the bins beside it, if those hold several values.
    crowded = np.count_nonzero(values[1:] > values[:-1]) > len(cuts)
    sizes = np.diff(above, prepend=0, append=len(values)) // 2 if crowded else np.zeros(len(cuts) + 1, int)
    low = values.take(above - 1 - sizes[:-1], mode="clip")
    high = values.take(above + sizes[1:], mode="clip")
    short = roundest(cuts, low, high, CLOCK_STEPS if kind != "numeric" else ())
    return replace(column, thresholds=np.array(sorted({*short.tolist()})))


def roundest(numbers: Floats, low: Floats, high: Floats, steps: tuple[int, ...] = ()) -> Floats:
    """Each number with the fewest digits that keep it between `low` and `high`, or in the largest `steps`.

    It may equal `low` only if `high` is one step more: whole numbers are cut at 2, not at 2.5.
    """
    short = numbers
    with np.errstate(all="ignore"):
        for digits in range(15, -16, -1):
            scale = float(10 ** abs(digits))
            near = np.rint(numbers * scale) / scale if digits > 0 else np.rint(numbers / scale) * scale
            short = np.where((low < near) & (near < high), near, short)
        for step in (1, *steps):
            near = np.rint(numbers / step) * step
            short = np.where((low < near) & (near < high) & (step > 1), near, short)
            short = np.where((low % step == 0) & (high - low == step), low, short)
    return np.asarray(short + 0.0)  # never -0
