"""Thresholds that people can read: 50000, not 50012.735."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned, Binning, bin_rows

MOST_BINS = 255
MOST_SORTED = 100_000  # rows that the thresholds are chosen from
CLOCK_STEPS = 86_400_000, 3_600_000, 60_000, 1000  # in milliseconds


def readable_bins(table: Table, rows: Ints, most_bins: int, least_level: int) -> Binned:
    """The rows in bins whose edges are round numbers. Rare levels share a bin."""
    found = bin_rows(table, rows, most_bins, least_level)
    some = rows[:: 1 + len(rows) // MOST_SORTED]
    return Binned(tuple(_rounded(it, table, some) for it in found.columns), found.codes).of(table, rows)


def _rounded(column: Binning, table: Table, rows: Ints) -> Binning:
    kind, cuts = table.schema.attributes[column.attribute].kind, column.thresholds
    if kind == "nominal" or not len(cuts):
        return column
    values = np.sort(table.columns[column.attribute][rows])
    values = values[~np.isnan(values)]
    if not len(values):
        return column
    above = np.searchsorted(values, cuts, side="right")
    # An edge may pass a third of the rows in the bins beside it, if those hold several values.
    crowded = np.count_nonzero(values[1:] > values[:-1]) > len(cuts)
    sizes = np.diff(above, prepend=0, append=len(values)) // 3 if crowded else np.zeros(len(cuts) + 1, int)
    low = values.take(above - 1 - sizes[:-1], mode="clip")
    high = values.take(above + sizes[1:], mode="clip")
    short = roundest(cuts, low, high, CLOCK_STEPS if kind == "date" else ())
    return replace(column, thresholds=short) if np.all(short[1:] > short[:-1]) else column


def roundest(numbers: Floats, low: Floats, high: Floats, steps: tuple[int, ...] = ()) -> Floats:
    """Each number with as few digits as keep it between `low` and `high`. Whole `steps` come first."""
    short = numbers.copy()
    with np.errstate(all="ignore"):
        for digits in range(15, -16, -1):
            scale = float(10 ** abs(digits))
            near = np.rint(numbers * scale) / scale if digits > 0 else np.rint(numbers / scale) * scale
            short = np.where((low < near) & (near < high), near, short)
        for step in (1, *steps[::-1]):
            near = np.floor(numbers / step) * step
            is_multiple = short % step == 0
            short = np.where(
                (low <= near) & (near < high) & ~is_multiple & ((low < near) | (high - low == step)),
                near,
                short,
            )
    return short + 0.0  # never -0
