"""A row's class and coded attributes in one 64-bit word.

Where every row weighs 1 and no value is missing, weights never change, so a row's word travels down the tree
in place of its weight. Counting and routing then read memory in order, not from rows that lie far apart.

    from the highest bits to the lowest:   class | the other coded attributes | flags

A *flag* is a nominal attribute of two values. Flags are counted eight at a time (kernels/tallies.py) and
scored together (splits/kernels/flags.py).
"""

import numpy as np

from dtcli.data.table import Column, Floats, Ints
from dtcli.learn.greedy.kernels import bulk
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.kernels.tallies import MOST_CELLS
from dtcli.learn.greedy.presorted import Presorted
from dtcli.model.buffers import view
from dtcli.runtime import scratch, threads

WORD_BITS = 63  # without the sign
BLOCK = 1 << 16  # rows


class Packing:
    """`shifts` and `masks` say where each slot's code is. `slots` lists them from the lowest bits up."""

    def __init__(self, presorted: Presorted, classes: int, fixed_weights: bool, flags: Ints) -> None:
        widths = [(max(levels, 1) - 1).bit_length() for levels in presorted.levels[presorted.coded].tolist()]
        cells = (int(presorted.levels[presorted.coded].sum()) + len(widths)) * classes
        bits = sum(widths) + classes.bit_length()
        self.suits = fixed_weights and classes > 0 and bits <= WORD_BITS and cells <= MOST_CELLS
        self.flags, self.class_shift = flags, sum(widths)
        first = presorted.cells.slots[flags].tolist()
        self.slots = np.array([*dict.fromkeys([*first, *range(len(widths))])], np.int64)
        width = np.array(widths, np.int64)
        self.shifts, self.masks = np.empty_like(width), (1 << width) - 1
        self.shifts[self.slots] = np.cumsum(width[self.slots]) - width[self.slots]

    def pack(self, stack: Stack, presorted: Presorted, target: Column) -> None:
        """If a new stack's rows all weigh 1, write their words over their weights."""
        rows, weights = stack.root_arrays()
        if not (self.suits and _all_one(weights)):
            return
        ones, packed = presorted.table.weights[: len(rows)], weights.view(np.int64)
        if not (len(ones) == len(rows) and ones.flags.carray and _all_one(ones)):
            ones = scratch.copy(weights)
        layout = *map(view, (presorted.cells.narrow, target, self.shifts)), self.class_shift
        threads.each(
            lambda at: bulk.pack(view(rows[at : at + BLOCK]), *layout, view(packed[at : at + BLOCK])),
            range(0, len(rows), BLOCK),
        )
        stack.carry(packed, ones)


def _all_one(weights: Floats) -> bool:
    return bool(weights.min(initial=1) == 1 == weights.max(initial=0))
