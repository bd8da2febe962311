"""A table's values as bytes: a number by its quantile, and a nominal value by its level."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dtcli.data.spread import evenly_spread
from dtcli.data.table import Floats, Ints, Table
from dtcli.model.boosted.bins import MISSING_BIN, MOST_BINS, Binning, Codes
from dtcli.runtime import scratch, threads

Directions = NDArray[np.int8]  # by column: 1 where an answer may only rise, -1 only fall, and else 0

SAMPLE = 100_000  # rows, which are enough to place the quantiles
MANY = 5000  # numbers
BLOCK = 1 << 14  # rows
WORTH_THREADS = 20_000  # rows


@dataclass(frozen=True, eq=False)
class Binned:
    columns: tuple[Binning, ...]
    codes: Codes  # by row, then column

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def starts(self) -> Ints:
        """Where each column's bins start in a histogram of them all, and then its size."""
        return np.cumsum([0, *(column.size for column in self.columns)], dtype=np.int32)

    @cached_property
    def by_column(self) -> Codes:
        """The codes, transposed."""
        transposed = scratch.empty(self.codes.shape[::-1], np.uint8)
        for start in range(0, len(self), BLOCK):
            transposed[:, start : start + BLOCK] = self.codes[start : start + BLOCK].T
        return transposed


def binnings(
    table: Table, rows: Ints, most_bins: int = MOST_BINS, least_level: int = 5, rounded: bool = False
) -> tuple[Binning, ...]:
    """One for each of the schema's inputs. Levels on fewer than `least_level` rows share a bin.

    With `rounded`, a bin of many numbers ends at a round one, where rules in data tend to change.
    """
    sample = evenly_spread(rows, SAMPLE)

    def binning(index: int) -> Binning:
        attribute, column = table.schema.attributes[index], table.columns[index]
        if attribute.kind != "nominal":
            return Binning.at_thresholds(index, _thresholds(column.take(sample), most_bins, rounded))
        if attribute.ordered:
            positions = column.take(sample)
            thresholds = np.floor(_thresholds(positions[positions >= 0].astype(float), most_bins)) + 0.5
            return Binning.at_thresholds(index, thresholds, len(attribute.values))
        counts = np.zeros(len(attribute.values) + 1)
        for block in scratch.blocks(len(rows)):
            cases = table.weights.take(rows[block]) if table.counted else None
            counts += np.bincount(column.take(rows[block]) + 1, cases, len(counts))
        return Binning(index, False, np.zeros(0), _level_bins(counts[1:], least_level))

    return tuple(threads.each(binning, table.schema.inputs, parallel=len(rows) > WORTH_THREADS))


def _thresholds(values: Floats, most_bins: int, rounded: bool = False) -> Floats:
    """Halfway between neighbouring values, so that the bins have about equally many rows."""
    values = np.sort(values[~np.isnan(values)])
    above = np.flatnonzero(values[1:] != values[:-1]) + 1  # where each value but the least starts
    if len(above) >= most_bins:
        # A value that would fill several bins can have only one, and leaves the rest to the others.
        counts = np.diff(above, prepend=0, append=len(values))
        for _ in range(4):
            counts = np.minimum(counts, -(-counts.sum() // most_bins))
        bins = (2 * np.cumsum(counts) - counts) * most_bins // (2 * counts.sum())
        above = above[bins[1:] != bins[:-1]]
        if rounded and len(above) and len(values) > MANY:
            halfway = (np.append(0, above) + np.append(above, len(values))) // 2
            return _roundest(values[halfway[:-1]], values[halfway[1:]])
    lower, upper = values[above - 1], values[above]
    middle = lower / 2 + upper / 2
    if rounded:  # 3.15, not 3.1500000000000004
        short = np.array([float(f"{it:.15g}") for it in middle.tolist()])
        middle = np.where((lower < short) & (short < upper), short, middle)
    return np.where((lower <= middle) & (middle < upper), middle, lower) + 0.0  # never -0


def _roundest(lower: Floats, upper: Floats) -> Floats:
    """For each pair, a number with the fewest digits that is at least the lower and below the upper."""
    found, middle = lower, lower / 2 + upper / 2
    with np.errstate(all="ignore"):
        for power in range(-12, 13):
            scale = float(10 ** abs(power))
            nearest = np.round(middle * scale) / scale if power < 0 else np.round(middle / scale) * scale
            found = np.where((lower <= nearest) & (nearest < upper), nearest, found)
    return found + 0.0


def _level_bins(counts: Floats, least_level: int) -> Codes:
    """The commonest levels have a bin each, in their own order, and the other ones seen share the last."""
    commonest = np.argsort(-counts, kind="stable")[: MOST_BINS - 1]
    common = np.sort(commonest[(counts[commonest] >= least_level) & (counts[commonest] > 0)])
    bin_of = np.where(counts > 0, len(common) + 1, MISSING_BIN).astype(np.uint8)
    bin_of[common] = np.arange(1, len(common) + 1)
    return bin_of


def coded(columns: tuple[Binning, ...], table: Table, rows: Ints) -> Binned:
    codes = scratch.empty((len(rows), len(columns)), np.uint8)

    def code(start: int) -> None:
        block = slice(start, start + BLOCK)
        chosen = rows[block].astype(np.intp)
        for at, binning in enumerate(columns):
            codes[block, at] = binning.codes(table.columns[binning.attribute].take(chosen))

    threads.each(code, range(0, len(rows), BLOCK))
    return Binned(columns, codes)
