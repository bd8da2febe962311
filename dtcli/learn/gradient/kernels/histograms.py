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
    width: Index,
    rows: cython.const[cython.int][::1],
    first: Index,
    last: Index,
    pairs: cython.const[longlong][::1],
    histogram: longlong[::1],
) -> None:
    """Add the pairs (see shard.py) of rows[first:last] to the bins of the first `width` columns."""
    fours: Index = width // 4 * 4
    while first < last:
        stop: Index = min(first + CACHED_ROWS, last)
        for j in range(0, fours, 4):  # four at a time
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
        for j in range(fours, width):
            a = columns[j]
            bins_a = starts[a]
            for i in range(first, stop):
                histogram[bins_a + codes[rows[i], a]] += pairs[rows[i]]
        first = stop


def pour(source: longlong[::1], histogram: longlong[::1]) -> None:
    for bin in range(source.shape[0]):
        histogram[bin] += source[bin]
        source[bin] = 0


def drain(
    source: longlong[::1],
    start: Index,
    size: Index,
    digits: cython.const[cython.int][:, ::1],
    first: Index,
    last: Index,
    histograms: longlong[:, ::1],
    leaf: Index,
) -> None:
    """Empty a bundle's bins (see bundles.py) into its columns' bins in a leaf's histogram.

    The bins of each value of the leading digit are a stretch. Piled up, they are the other digits' bins.
    """
    for digit in range(first, last - 1):
        size //= digits[digit, 0]
        for value in range(digits[digit, 0]):
            stretch: Index = start + value * size
            total: longlong = 0
            for bin in range(size):
                total += source[stretch + bin]
            histograms[leaf, digits[digit, 1] + value] = total
            for bin in range(size if value else 0):
                source[start + bin] += source[stretch + bin]
                source[stretch + bin] = 0
    place: Index = digits[last - 1, 1]
    for bin in range(size):
        histograms[leaf, place + bin] = source[start + bin]
    for bin in range(size):
        source[start + bin] = 0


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
        bin: Index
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
