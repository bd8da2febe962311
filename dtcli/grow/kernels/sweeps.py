"""The best cut among an attribute's rising values.

Cuts are taken in order, and one replaces the best so far only if it is clearly better, so the winner depends
on that order. The shortcuts here skip only the scoring of cuts that would not replace it. Each sweep moves
rows to the left one by one, and keeps the impurity up to date in constant time, with no logarithms.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.grow.impurity import Impurity
from dtcli.model import tolerance
from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.blocks import Blocks
    from cython.cimports.dtcli.grow.kernels.tally import Tally
    from cython.cimports.libc.math import log2
else:
    from math import log2

    from dtcli.grow.kernels.blocks import Blocks
    from dtcli.grow.kernels.tally import Tally

GAP = cython.declare(double, tolerance.GAP)
TINY = cython.declare(double, tolerance.TINY)
ENTROPY = cython.declare(Index, Impurity.ENTROPY)
ERROR = cython.declare(Index, Impurity.ERROR)
LOW = cython.declare(cython.const[longlong], 0x7FFFFFFF)  # the part of an entry that numbers its row
LONG = cython.declare(Index, 60)  # entries: a shorter list is quicker swept whole than by blocks


class Sweeper:
    """A cut is named by the last item on its left. Those from `first` to `last` leave enough on each side."""

    def __init__(self, tally: Tally, plan: Any) -> None:
        self.tally, self.scorer, self.blocks = tally, tally.scorer, Blocks(tally)
        self.charged = self.leapt = False
        self.spacings, self.no_gain = view(plan.spacings), plan.no_gain
        self.terms = view(np.empty(self.scorer.width))
        self.doubts = view(np.empty(4096, np.int32))
        self.counts = view(np.empty(2 * self.scorer.width, np.int64))

    def load(self, attribute: Index, least: double) -> None:
        """Call after the tally has loaded the attribute. Each side will weigh more than `least`."""
        self.near, self.far = self.spacings[attribute, 0], self.spacings[attribute, 1]
        self.first_tiny, self.last_tiny = self.spacings[attribute, 2], self.spacings[attribute, 3]
        self.least = least

    def search(self, start: Index, stop: Index, whole: Index, before: double) -> None:
        """Among items whose counts are at `whole`, find the best `cut`, or -1, with its `gain`."""
        self.cut = -1
        if stop - start < 2 or self.tally.code(start) == self.tally.code(stop - 1):
            return
        self.first, self.last = _enough(self, start, stop, 1), _enough(self, stop - 1, start - 1, -1) - 1
        if self.first > self.last:
            return
        self.tie = self.scorer.tolerance * self.scorer.node_size
        self.bar = before - self.no_gain * self.scorer.node_size - self.tie  # what a cut must beat
        self.scorer.clear(self.scorer.left)
        if self.tally.in_runs:
            _scan_runs(self, start, whole)
        elif self.scorer.measure == ERROR:
            _sweep_errors(self, start, whole)
        elif self.scorer.measure != ENTROPY:
            _sweep_squares(self, start, whole)
        elif self.tally.unit_weights:
            _sweep_rows(self, start, whole)
        elif stop - start < LONG or not _sweep_blocks(self, start, whole, before):
            _sweep_weights(self, start, self.last + 1, whole)
        self.gain = self.scorer.gain(self.bar + self.tie + (self.scorer.before - before))

    def count_cuts(self, enough: double) -> Index:
        """How many the last search chose among; but it may stop once there are more than `enough`."""
        cuts: Index = 0
        start = self.first
        while start <= self.last and cuts <= enough:
            stop = min(start + min(start - self.first + 32, self.doubts.shape[0] - 1), self.last + 1)
            if self.tally.in_runs:
                for run in range(start, stop):
                    cuts += _distinct(self, run, self.tally.codes[run], self.tally.codes[run + 1])
            else:
                cuts += _count_entries(self, start, stop)
            start = stop
        return cuts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _entry(sweeper: Sweeper, item: Index) -> longlong:
    return sweeper.tally.stack.lists[sweeper.tally.strip, sweeper.tally.stack.offset + item]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _enough(sweeper: Sweeper, item: Index, end: Index, step: Index) -> Index:
    """Going from `item` towards `end`, the item that brings the weight past the least."""
    size: double = 0.0
    while item != end:
        if sweeper.tally.in_runs:
            size += sweeper.scorer.pad[sweeper.tally.vectors[item]]
        else:
            size += sweeper.tally.stack.weight[_entry(sweeper, item) & LOW]
        if size > sweeper.least:
            break
        item += step
    return item


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _in_doubt(sweeper: Sweeper, code: Index, step: Index) -> cython.bint:
    """Whether it takes the values, not just the codes, to tell two neighbours apart. See coding.number."""
    tiny: cython.bint = (sweeper.first_tiny <= code) & (code <= sweeper.last_tiny)
    return (step > 0) & (step <= sweeper.far) & ((step >= sweeper.near) | tiny)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _apart(sweeper: Sweeper, item: Index) -> cython.bint:
    below, above = sweeper.tally.value(item), sweeper.tally.value(item + 1)
    return (below + GAP < above) | ((below > -TINY) & (above < TINY))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _distinct(sweeper: Sweeper, item: Index, code: Index, next_code: Index) -> cython.bint:
    step = next_code - code
    return step > sweeper.far or (_in_doubt(sweeper, code, step) and _apart(sweeper, item))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _count_entries(sweeper: Sweeper, start: Index, stop: Index) -> Index:
    """The cuts after these entries. Doubts are settled last, so that their values are fetched together."""
    cuts: Index = 0
    close: Index = 0
    for item in range(start, stop):
        step: Index = (_entry(sweeper, item + 1) >> 32) - (_entry(sweeper, item) >> 32)
        sweeper.doubts[close] = item
        cuts += step > sweeper.far
        close += step <= sweeper.far
    doubts: Index = 0
    for i in range(close if sweeper.far else 0):
        sweeper.doubts[doubts] = item = sweeper.doubts[i]
        code: Index = _entry(sweeper, item) >> 32
        doubts += _in_doubt(sweeper, code, (_entry(sweeper, item + 1) >> 32) - code)
    for i in range(doubts):
        cuts += _apart(sweeper, sweeper.doubts[i])
    return cuts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _allowed(sweeper: Sweeper, item: Index) -> cython.bint:
    code, next_code = _entry(sweeper, item) >> 32, _entry(sweeper, item + 1) >> 32
    return item >= sweeper.first and _distinct(sweeper, item, code, next_code)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _consider(sweeper: Sweeper, item: Index, left_size: double, after: double) -> cython.void:
    if after < sweeper.bar:
        sweeper.leapt |= after < sweeper.bar - sweeper.tie
        sweeper.cut, sweeper.left_size, sweeper.bar = item, left_size, after - sweeper.tie


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score(sweeper: Sweeper, item: Index, left_size: double, whole: Index) -> cython.void:
    """In full, from the counts on the left."""
    sweeper.scorer.pad[sweeper.scorer.left] = left_size
    _consider(sweeper, item, left_size, sweeper.scorer.two_way(sweeper.scorer.left, whole))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_runs(sweeper: Sweeper, start: Index, whole: Index) -> cython.void:
    left = sweeper.scorer.left
    for run in range(start, sweeper.last + 1):
        sweeper.scorer.add(left, sweeper.tally.vectors[run])
        if run >= sweeper.first and _distinct(
            sweeper, run, sweeper.tally.codes[run], sweeper.tally.codes[run + 1]
        ):
            _score(sweeper, run, sweeper.scorer.pad[left], whole)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_rows(sweeper: Sweeper, start: Index, whole: Index) -> cython.void:
    """Entropy where every weight is 1, so that the table of x·log₂x gives it exactly."""
    table, counts, labels = sweeper.scorer.table, sweeper.counts, sweeper.tally.label
    lists, strip, offset = sweeper.tally.stack.lists, sweeper.tally.strip, sweeper.tally.stack.offset
    total = cython.cast(Index, sweeper.scorer.pad[whole])
    order: double = 0.0
    for k in range(sweeper.scorer.width):
        counts[2 * k], counts[2 * k + 1] = 0, cython.cast(Index, sweeper.scorer.pad[whole + 1 + k])
        order += table[counts[2 * k + 1]]
    for item in range(start, sweeper.last + 1):
        at: Index = 2 * labels[lists[strip, offset + item] & LOW]
        left: Index = counts[at]
        right: Index = counts[at + 1] - left
        counts[at] = left + 1
        order += (table[left + 1] - table[left]) - (table[right] - table[right - 1])
        size = item - start + 1
        after = table[size] + table[total - size] - order
        if after < sweeper.bar and _allowed(sweeper, item):
            _consider(sweeper, item, size, after)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _chord(table: cython.const[double][::1], x: double) -> double:
    """x·log₂x, along the chord between whole numbers: too high by less than 0.54."""
    below = cython.cast(Index, x)
    return table[below] + (x - below) * (table[below + 1] - table[below])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_blocks(sweeper: Sweeper, start: Index, whole: Index, before: double) -> cython.bint:
    """Start from a bar that the winner must pass anyway, and sweep only the blocks that may reach it.

    Skipping cuts could change which of several near-equals wins. But a cut that leaps past the bar by more
    than a tie takes over in any order of events, and from there on they are the same. Without such a leap,
    this returns False.
    """
    bar = sweeper.bar
    sweeper.blocks.measure(start, sweeper.last + 1, whole)
    slack: double = 1e-4 * sweeper.scorer.width + 1e-9 * sweeper.scorer.pad[whole]
    if sweeper.charged:  # a gain below the least that the MDL correction could charge is of no use
        sweeper.bar = min(bar, before - log2(max(sweeper.count_cuts(200), 1)))
    for block in range(1, sweeper.blocks.count):
        reached = sweeper.blocks.at_edge[block] + 16 * sweeper.tie + 1 + slack
        if reached < sweeper.bar and _allowed(sweeper, start + block * sweeper.blocks.size - 1):
            sweeper.bar = reached
    sweeper.leapt = sweeper.bar == bar
    for block in range(sweeper.blocks.count):
        if sweeper.blocks.at_best[block] - slack < sweeper.bar:
            first = start + block * sweeper.blocks.size
            sweeper.scorer.subtract(sweeper.scorer.left, sweeper.blocks.left_of(block), sweeper.scorer.zero)
            _sweep_weights(sweeper, first, min(first + sweeper.blocks.size, sweeper.last + 1), whole)
    if sweeper.leapt or sweeper.cut < 0:
        return True
    sweeper.cut, sweeper.bar = -1, bar
    sweeper.scorer.clear(sweeper.scorer.left)
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_weights(sweeper: Sweeper, start: Index, stop: Index, whole: Index) -> cython.void:
    """Entropy for any weights. Chords, on counts scaled up to make the table finer, give an estimate that is
    too high by less than `margin`. Only the cuts that come that close are scored in full.
    """
    table, pad, terms = sweeper.scorer.table, sweeper.scorer.pad, sweeper.terms
    labels, weights = sweeper.tally.label, sweeper.tally.stack.weight
    lists, strip, offset = sweeper.tally.stack.lists, sweeper.tally.strip, sweeper.tally.stack.offset
    total, left = pad[whole], sweeper.scorer.left
    scale: double = min((table.shape[0] - 2) / total, max(8.0, 4096 / total))
    margin: double = 1.1 / scale + 1e-4 * sweeper.scorer.width + 1e-9 * total
    order: double = 0.0
    for k in range(sweeper.scorer.width):
        count: double = pad[left + 1 + k]
        terms[k] = _chord(table, count * scale) + _chord(table, (pad[whole + 1 + k] - count) * scale)
        order += terms[k]
    size: double = pad[left]
    bar: double = (sweeper.bar + margin) * scale
    for item in range(start, stop):
        label: Index = labels[lists[strip, offset + item] & LOW]
        weight = weights[lists[strip, offset + item] & LOW]
        size += weight
        count = pad[left + 1 + label] + weight
        pad[left + 1 + label] = count
        term = _chord(table, count * scale) + _chord(table, (pad[whole + 1 + label] - count) * scale)
        order += term - terms[label]
        terms[label] = term
        after = _chord(table, size * scale) + _chord(table, (total - size) * scale) - order
        if after < bar and _allowed(sweeper, item):
            _score(sweeper, item, size, whole)
            bar = (sweeper.bar + margin) * scale


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_squares(sweeper: Sweeper, start: Index, whole: Index) -> cython.void:
    """Gini or variance. The sums of squares drift as they are updated, so close cuts are scored in full."""
    pad, labels = sweeper.scorer.pad, sweeper.tally.label
    weights, amounts = sweeper.tally.stack.weight, sweeper.tally.amount
    lists, strip, offset = sweeper.tally.stack.lists, sweeper.tally.strip, sweeper.tally.stack.offset
    total, left = pad[whole], sweeper.scorer.left
    left_squares: double = 0.0
    right_squares: double = 0.0
    for k in range(1, sweeper.scorer.width + 1):
        right_squares += pad[whole + k] * pad[whole + k]
    size: double = 0.0
    needed: double = total - sweeper.bar - 1e-7 * total
    for item in range(start, sweeper.last + 1):
        at: Index = 1 + labels[lists[strip, offset + item] & LOW]
        amount = amounts[lists[strip, offset + item] & LOW]
        size += weights[lists[strip, offset + item] & LOW]
        count = pad[left + at] + amount
        pad[left + at] = count
        left_squares += amount * (2 * count - amount)
        right_squares -= amount * (2 * (pad[whole + at] - count) + amount)
        rest = total - size
        if left_squares * rest + right_squares * size > needed * size * rest and _allowed(sweeper, item):
            _score(sweeper, item, size, whole)
            needed = total - sweeper.bar - 1e-7 * total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_errors(sweeper: Sweeper, start: Index, whole: Index) -> cython.void:
    """The errors, which take a look at every class."""
    pad, labels, weights = sweeper.scorer.pad, sweeper.tally.label, sweeper.tally.stack.weight
    lists, strip, offset = sweeper.tally.stack.lists, sweeper.tally.strip, sweeper.tally.stack.offset
    left, width = sweeper.scorer.left, sweeper.scorer.width
    size: double = 0.0
    for item in range(start, sweeper.last + 1):
        weight = weights[lists[strip, offset + item] & LOW]
        size += weight
        pad[left + 1 + labels[lists[strip, offset + item] & LOW]] += weight
        most_left: double = 0.0
        most_right: double = 0.0
        for k in range(1, width + 1):
            most_left = max(most_left, pad[left + k])
            most_right = max(most_right, pad[whole + k] - pad[left + k])
        after = pad[whole] - most_left - most_right
        if after < sweeper.bar and _allowed(sweeper, item):
            _consider(sweeper, item, size, after)
