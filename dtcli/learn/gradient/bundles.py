"""Columns of few bins share a byte, so that one addition to a histogram counts a row in them all.

A bundle's byte is a number whose digits are its columns' bins, each less the lowest that occurs. With columns
of 2, 3 and 5 bins, the digits 1, 0 and 4 make (1 × 3 + 0) × 5 + 4.
"""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Ints
from dtcli.learn.gradient.binning import Binned
from dtcli.model.boosted.bins import Codes
from dtcli.runtime import scratch

ROWS_PER_BIN = 64  # with fewer, taking a bundle's histogram apart costs more than it saves


class Bundles(NamedTuple):
    codes: Codes  # by row, then bundle
    starts: Ints  # of each bundle's bins in a histogram of them all, and then its size
    firsts: Ints  # of each bundle's digits, and then their number
    digits: Ints  # for each: how many values it has, and where they go in the columns' histogram
    of_column: Ints


def bundled(binned: Binned) -> Bundles:
    columns = binned.by_column
    lowest = columns.min(axis=1, initial=255)
    bases = np.maximum(columns.max(axis=1, initial=0).astype(int) - lowest + 1, 1)
    members, sizes = _packed(bases.tolist(), min(256, len(binned) // ROWS_PER_BIN))

    codes = scratch.empty((len(binned), len(members)), np.uint8)
    of_column = np.zeros(len(columns), np.int32)
    for bundle, (first, *others) in enumerate(members):
        of_column[[first, *others]] = bundle
        for block in scratch.blocks(len(binned)):
            byte = columns[first, block] - lowest[first]
            for column in others:
                byte = byte * np.uint8(bases[column]) + (columns[column, block] - lowest[column])
            codes[block, bundle] = byte
    order = [column for bundle in members for column in bundle]
    digits = np.column_stack([bases, binned.starts[:-1] + lowest]).astype(np.int32)[order]
    starts, firsts = (np.cumsum([0, *counts], dtype=np.int32) for counts in (sizes, map(len, members)))
    return Bundles(codes, starts, firsts, digits, of_column)


def _packed(bases: list[int], most_bins: int) -> tuple[list[list[int]], list[int]]:
    """Each bundle's columns, and its bins. The largest column left is joined by the smallest ones."""
    waiting = sorted(range(len(bases)), key=bases.__getitem__)
    members, sizes, smallest = [], [], 0
    while smallest < len(waiting):
        bundle = [waiting.pop()]
        size = bases[bundle[0]]
        while smallest < len(waiting) and size * bases[waiting[smallest]] <= most_bins:
            bundle.append(waiting[smallest])
            size *= bases[waiting[smallest]]
            smallest += 1
        members.append(bundle)
        sizes.append(size)
    return members, sizes
