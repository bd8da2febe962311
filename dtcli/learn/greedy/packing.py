"""A row's class and coded attributes in one 64-bit word.

Where every row weighs 1 and no value is missing, weights never change, so a row's word travels down the tree
in place of its weight. Counting and routing then read memory in order, not from rows that lie far apart.

    from the highest bits to the lowest:   class | the other coded attributes | flags

A *flag* is a nominal attribute of two values. Flags are counted eight at a time (kernels/tallies.py) and
scored together (splits/kernels/flags.py).
"""

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.kernels import bulk
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.kernels.tallies import MOST_CELLS, WORTH_SETTING_UP
from dtcli.learn.greedy.plan import Plan
from dtcli.model.buffers import view
from dtcli.runtime import scratch, threads

WORD_BITS = 63  # without the sign
BLOCK = 1 << 16  # rows


class Packing:
    """`shifts` and `masks` say where each slot's code is. `slots` lists them from the lowest bits up."""

    def __init__(self, plan: Plan) -> None:
        levels, classes = plan.presorted.levels[plan.presorted.coded], plan.target.classes
        widths = np.array([(max(it, 1) - 1).bit_length() for it in levels.tolist()], np.int64)
        self.flags, self.class_shift = _flags(plan), int(widths.sum())
        first = plan.presorted.cells.slots[self.flags].tolist()
        self.slots = np.array([*dict.fromkeys([*first, *range(len(widths))])], np.int64)
        self.shifts, self.masks = np.empty_like(widths), (1 << widths) - 1
        self.shifts[self.slots] = np.cumsum(widths[self.slots]) - widths[self.slots]
        cells = int((levels + 1).sum()) * classes  # words are counted only into tallies
        self.fits = self.class_shift + classes.bit_length() <= WORD_BITS and cells <= MOST_CELLS


def packed(stack: Stack, plan: Plan) -> Stack:
    """A new stack, with its rows' words written over their weights if that is possible."""
    rows, weights = stack.root_arrays()
    if len(rows) < WORTH_SETTING_UP or not (plan.never_shares and plan.target.classes and _all_one(weights)):
        return stack
    if not (packing := Packing(plan)).fits:
        return stack
    ones, words = plan.presorted.table.weights[: len(rows)], weights.view(np.int64)
    if not (len(ones) == len(rows) and ones.flags.carray and _all_one(ones)):
        ones = scratch.copy(weights)
    codes, target, shifts = map(view, (plan.presorted.cells.byte_codes, plan.target.values, packing.shifts))

    def pack(start: int) -> None:
        block = slice(start, start + BLOCK)
        bulk.pack(view(rows[block]), codes, target, shifts, packing.class_shift, view(words[block]))

    threads.each(pack, range(0, len(rows), BLOCK))
    stack.carry(packing, words, ones)
    return stack


def _flags(plan: Plan) -> Ints:
    """They are scored all at once, and in one way only."""
    usual = plan.settings.nominal_splits == "multiway" and plan.criterion.impurity == Impurity.ENTROPY
    two_valued = (plan.unordered[plan.attributes] > 0) & (plan.presorted.levels[plan.attributes] == 2)
    return plan.attributes.compress(two_valued & (usual and plan.draws == len(plan.attributes)))


def _all_one(weights: Floats) -> bool:
    return bool(weights.min() == 1 == weights.max())
