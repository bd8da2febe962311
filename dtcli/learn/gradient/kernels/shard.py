"""The stretch of rows that one thread looks after, sorted by their leaf in the tree being grown.

A row's gradient and hessian are rounded to whole numbers, and kept as a *pair*: the upper and lower halves of
64 bits. One addition then sums both, and sums are exact, so they don't depend on how the rows are shared out.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong, uchar, ulonglong

from dtcli.model.buffers import view
from dtcli.runtime import scratch

if cython.compiled:
    from cython.cimports.dtcli.learn.gradient.kernels.histograms import count_rows, pour
else:
    from dtcli.learn.gradient.kernels.histograms import count_rows, pour

UPPER = cython.declare(cython.const[longlong], 0x100000000)
LOWER_HALF = cython.declare(cython.const[ulonglong], 0xFFFFFFFF)
GOLDEN_STEP = cython.declare(cython.const[ulonglong], 0x9E3779B9)
LIFT = cython.declare(cython.const[longlong], 0x80000000)  # makes a gradient positive, for a cast


class Shard:
    def __init__(
        self, binned: Any, bundles: Any, derivatives: Any, weights: Any, part: slice, leaves: int
    ) -> None:
        """The loss writes each tree's `derivatives`. The `weights` are whole numbers, or none."""
        self.weights = view(weights[part])
        size, self.offset = part.stop - part.start, part.start
        self.codes, self.by_column = view(bundles.codes[part]), view(binned.by_column)
        self.gradients, self.hessians = view(derivatives[0, part]), view(derivatives[1, part])
        self.pairs = view(scratch.empty(size, np.longlong))
        self.histogram = view(np.zeros(bundles.starts.max(), np.longlong))
        self.rows, self.spare = view(scratch.empty(size, np.int32)), view(scratch.empty(size, np.int32))
        self.firsts, self.lasts = view(np.zeros(leaves, np.int32)), view(np.zeros(leaves, np.int32))

    def start(
        self, gradient_scale: double, hessian_scale: double, share: double, certain: double, seed: longlong
    ) -> None:
        """Put a `share` of the rows in leaf 0, and sum their pairs.

        A row whose pair is smaller than `certain` is drawn that much less often, and then enlarged to that
        size. Sums stay right on average, and vary far less than if all rows had the same chance.
        """
        count: Index = _drawn(
            self.gradients,
            self.hessians,
            gradient_scale,
            hessian_scale,
            certain,
            seed + self.offset,
            self.rows,
        )
        taken: Index = 0
        total: longlong = 0
        limit: ulonglong = cython.cast(ulonglong, share * UPPER)
        for i in range(count):
            row: Index = self.rows[i]
            gradient, hessian = self.gradients[row] * gradient_scale, self.hessians[row] * hessian_scale
            growth: double = max(certain / (abs(gradient) + hessian), 1.0) if certain else 1.0
            upper: longlong = cython.cast(longlong, gradient * growth + (LIFT + 0.5)) - LIFT
            pair: longlong = upper * UPPER + cython.cast(longlong, hessian * growth + 0.5)
            chosen: longlong = share >= 1.0 or _scrambled(seed + self.offset + row) < limit
            self.pairs[row], self.rows[taken] = pair, row
            taken += chosen
            total += chosen * pair
        self.firsts[0], self.lasts[0], self.total = 0, taken, total

    def partition(self, leaf: Index, new: Index, column: Index, sides: cython.const[uchar][::1]) -> None:
        """Move the rows whose bin is on side 1 to the `new` leaf. Both leaves' rows stay in rising order."""
        kept: Index = _partition(
            self.rows,
            self.spare,
            self.firsts[leaf],
            self.lasts[leaf],
            self.by_column,
            column,
            self.offset,
            sides,
        )
        self.firsts[new], self.lasts[new] = kept, self.lasts[leaf]
        self.lasts[leaf] = kept

    def size(self, leaf: Index) -> Index:
        return self.lasts[leaf] - self.firsts[leaf]

    def count(
        self,
        leaf: Index,
        starts: cython.const[cython.int][::1],
        bundles: cython.const[cython.int][::1],
        width: Index,
        weighing: cython.bint,
    ) -> None:
        """Add a leaf's pairs, or weights, to the histogram of the first `width` bundles."""
        first, last = self.firsts[leaf], self.lasts[leaf]
        if weighing:
            count_rows(
                self.codes, starts, bundles, width, self.rows, first, last, self.weights, self.histogram
            )
        else:
            count_rows(self.codes, starts, bundles, width, self.rows, first, last, self.pairs, self.histogram)

    def absorb(self, other: Shard) -> None:
        """Empty another's histogram into this one's."""
        self.total, other.total = self.total + other.total, 0
        pour(other.histogram, self.histogram)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _drawn(
    gradients: cython.const[double][::1],
    hessians: cython.const[double][::1],
    gradient_scale: double,
    hessian_scale: double,
    certain: double,
    first_number: ulonglong,
    rows: cython.int[::1],
) -> Index:
    """List the `rows` that are drawn, and count them. Steps of the golden ratio spread the luck evenly."""
    count: Index = 0
    luck: longlong = first_number * GOLDEN_STEP & LOWER_HALF
    unit: double = certain / UPPER
    for row in range(rows.shape[0]):
        rows[count] = row
        count += luck * unit < abs(gradients[row]) * gradient_scale + hessians[row] * hessian_scale
        luck = (luck + GOLDEN_STEP) & LOWER_HALF
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _partition(
    rows: cython.int[::1],
    spare: cython.int[::1],
    first: Index,
    last: Index,
    by_column: cython.const[uchar][:, ::1],
    column: Index,
    offset: Index,
    sides: cython.const[uchar][::1],
) -> Index:
    """Each row is written to both sides, since a branch here would be guessed wrong half the time."""
    kept: Index = first
    moved: Index = 0
    for i in range(first, last):
        row: cython.int = rows[i]
        side: Index = sides[by_column[column, offset + row]]
        rows[kept] = spare[moved] = row
        kept += 1 - side
        moved += side
    for i in range(moved):
        rows[kept + i] = spare[i]
    return kept


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scrambled(number: ulonglong) -> ulonglong:
    """32 bits that look random, and depend on the number alone."""
    for _ in range(2):
        number = ((number ^ (number >> 16)) * 0x45D9F3B) & LOWER_HALF
    return number ^ (number >> 16)
