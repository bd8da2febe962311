"""Summing what binned rows carry, for each bin of each column."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, longlong, uchar

CACHED_ROWS = cython.declare(cython.const[Index], 256)  # stay in the fastest cache from column to column


def count_rows(
    codes: cython.const[uchar][:, ::1],
    starts: cython.const[cython.int][::1],
    columns: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    first: Index,
    last: Index,
    pairs: cython.const[longlong][::1],
    histogram: longlong[::1],
) -> None:
    """Add the pairs (see shard.py) of rows[first:last] to the bins of these columns, four at a time."""
    fours: Index = columns.shape[0] // 4 * 4
    while first < last:
        stop: Index = min(first + CACHED_ROWS, last)
        for j in range(0, fours, 4):
            a, b, c, d = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
            bins_a: Index = starts[a]
            bins_b: Index = starts[b]
            bins_c: Index = starts[c]
            bins_d: Index = starts[d]
            for i in range(first, stop):
                row: Index = rows[i]
                pair: longlong = pairs[row]
                in_a, in_b, in_c, in_d = codes[row, a], codes[row, b], codes[row, c], codes[row, d]
                histogram[bins_a + in_a] += pair
                histogram[bins_b + in_b] += pair
                histogram[bins_c + in_c] += pair
                histogram[bins_d + in_d] += pair
        for j in range(fours, columns.shape[0]):
            a = columns[j]
            bins_a = starts[a]
            for i in range(first, stop):
                histogram[bins_a + codes[rows[i], a]] += pairs[rows[i]]
        first = stop


def drain(
    source: longlong[::1],
    histograms: longlong[:, ::1],
    leaf: Index,
    starts: cython.const[cython.int][::1],
    columns: cython.const[cython.int][::1],
    afresh: cython.bint,
) -> None:
    """Empty the `source` into a leaf's histogram."""
    for j in range(columns.shape[0]):
        for bin in range(starts[columns[j]], starts[columns[j] + 1]):
            histograms[leaf, bin] = source[bin] + (0 if afresh else histograms[leaf, bin])
            source[bin] = 0


def subtract(
    histograms: longlong[:, ::1],
    whole: Index,
    part: Index,
    starts: cython.const[cython.int][::1],
    columns: cython.const[cython.int][::1],
    swap: cython.bint,
) -> None:
    """Take one leaf's histogram from another's. With `swap`, the part and the rest then change places."""
    for j in range(columns.shape[0]):
        for bin in range(starts[columns[j]], starts[columns[j] + 1]):
            counted, rest = histograms[part, bin], histograms[whole, bin] - histograms[part, bin]
            histograms[whole, bin] = counted if swap else rest
            histograms[part, bin] = rest if swap else counted


def add_rows(
    codes: cython.const[uchar][:, ::1],
    starts: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    values: cython.const[double][:, ::1],
    out: double[:, ::1],
) -> None:
    """Add any number of values for each row to its bin in every column."""
    with cython.nogil:
        for i in range(rows.shape[0]):
            row: Index = rows[i]
            for column in range(codes.shape[1]):
                bin: Index = starts[column] + codes[row, column]
                for k in range(values.shape[1]):
                    out[bin, k] += values[row, k]
