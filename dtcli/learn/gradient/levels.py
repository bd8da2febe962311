"""Where a column has more levels than bins, the rarer ones are grouped by how their rows' target leans.

Trees would trust such groups too much if a row's own target had helped to place it. So a training row takes
the group that its level would have without the fifth of the rows that it is in.
"""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned
from dtcli.learn.gradient.losses import ordered_sum
from dtcli.model.boosted.bins import MISSING_BIN, MOST_BINS, Binning, Codes

OWN_BINS, GROUPS = 128, 32
PARTS = 5
PRIOR = 3.0  # rows' worth of leaning neither way, which each level is given
GOLDEN_RATIO = 0.6180339887498949


def with_grouped_levels(binned: Binned, table: Table, rows: Ints, weights: Floats) -> Binned:
    """`binned`, which is used up, and `weights` are of these `rows`."""
    columns = list(binned.columns)
    for at, binning in enumerate(columns):
        if not binning.ordered and np.count_nonzero(binning.bin_of) > MOST_BINS:
            levels = table.columns[binning.attribute].take(rows)
            columns[at], binned.codes[:, at] = _grouped(
                binning, levels, _leanings(table, rows, weights), weights
            )
    return Binned(tuple(columns), binned.codes)


def _leanings(table: Table, rows: Ints, weights: Floats) -> Floats:
    """How far each row's number is above the mean. A class is 1 if it's the commonest, and else 0."""
    target = table.target.take(rows)
    if table.schema.regression:
        numbers = target / (np.abs(target).max() or 1)
    else:
        numbers = target == np.bincount(target, weights).argmax()
    return np.asarray(numbers - ordered_sum(numbers * weights) / ordered_sum(weights))


def _grouped(binning: Binning, levels: Ints, leanings: Floats, weights: Floats) -> tuple[Binning, Codes]:
    """The new binning, and the rows' codes."""
    parts = (np.arange(len(levels)) * GOLDEN_RATIO % 1 * PARTS).astype(int)  # no table repeats at this pace
    cells, shape = (levels + 1) * np.int64(PARTS) + parts, (len(binning.bin_of) + 1, PARTS)
    sums, counts = (
        np.bincount(cells, it, shape[0] * PARTS).reshape(shape) for it in (leanings * weights, weights)
    )
    total, count = sums.cumsum(axis=1)[:, -1:], counts.cumsum(axis=1)[:, -1:]
    # By level, from the missing value on: without each part, and then with them all.
    means = np.hstack([(total - sums) / (count - counts + PRIOR), total / (count + PRIOR)])

    seen = np.flatnonzero(binning.bin_of) + 1
    commonest, others = np.split(seen[np.argsort(-count[seen, 0], kind="stable")], [OWN_BINS])
    borders = np.sort(means[others, -1])[np.arange(1, GROUPS) * len(others) // GROUPS]
    bins = np.full(means.shape, MISSING_BIN, np.uint8)
    bins[np.sort(commonest)] = np.arange(1, OWN_BINS + 1)[:, None]
    bins[others] = OWN_BINS + 1 + np.searchsorted(borders, means[others])
    bin_of = bins[1:, -1].copy()
    return replace(binning, bin_of=bin_of), np.minimum(bins[levels + 1, parts], bin_of.max())
