"""The best threshold on a numeric attribute.

Cuts are taken in rising order, and one replaces the best so far only if it is clearly better, so the winner
depends on that order. The shortcut here skips only the scoring of cuts that would not replace it.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong, ushort

from dtcli.grow.impurity import Impurity
from dtcli.model import records, tolerance
from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.candidates import Candidates
    from cython.cimports.dtcli.grow.kernels.tally import Tally
    from cython.cimports.libc.math import floor, log2, log10, pow
else:
    from math import floor, log2, log10, pow

    from dtcli.grow.kernels.candidates import Candidates
    from dtcli.grow.kernels.tally import Tally

CUTS = cython.declare(Index, records.TestKind.CUTS)
EPSILON = cython.declare(double, tolerance.EPSILON)
GAP = cython.declare(double, tolerance.GAP)
TINY = cython.declare(double, tolerance.TINY)
ENTROPY = cython.declare(Index, Impurity.ENTROPY)
ERROR = cython.declare(Index, Impurity.ERROR)

# How a sweep keeps the impurity up to date. They are constants, so that the compiler writes a loop for each.
BY_TABLE = cython.declare(cython.const[cython.int], 0)
BY_CHORDS = cython.declare(cython.const[cython.int], 1)
BY_SQUARES = cython.declare(cython.const[cython.int], 2)
BY_ERROR = cython.declare(cython.const[cython.int], 3)


class CutFinder:
    def __init__(self, tally: Tally, candidates: Candidates, plan: Any) -> None:
        self.tally, self.scorer, self.candidates = tally, tally.scorer, candidates
        self.reaches, self.nominal = view(plan.reaches), view(plan.nominal)
        self.classes = max(len(plan.ranking.table.schema.classes), 1)
        self.terms, self.tallies = (
            view(np.empty(self.scorer.width)),
            view(np.empty(2 * self.scorer.width, np.int64)),
        )
        self.min_leaf, self.least_side = plan.settings.min_leaf, plan.settings.least_side
        self.tidy = not plan.settings.tolerances
        self.mdl_correction, self.no_gain = plan.mdl_correction, plan.no_gain

    def load(self, attribute: Index) -> None:
        self.tally.load(attribute, False)
        self.reach, self.ordinal = self.reaches[attribute], self.nominal[attribute]

    def find(self, attribute: Index) -> cython.bint:
        """Whether the attribute has a usable cut. If so, it is `cut`."""
        self.load(attribute)
        least = self.min_leaf
        if self.least_side and not self.ordinal:
            share = 0.1 * self.scorer.pad[self.scorer.known] / self.classes
            least = least if share - least < EPSILON else min(share, 25.0)
            if 2 * least - self.tally.known_rows > EPSILON:
                return False
        self.least = max(least - EPSILON, EPSILON)
        self.search(0, self.tally.items, self.scorer.known, self.scorer.before)
        return self.cut >= 0 and self.gain - self.penalty() - self.no_gain > self.scorer.tolerance

    def penalty(self) -> double:
        """The bits that it takes to say which cut was chosen, per row."""
        return log2(self.cuts) / self.scorer.node_size if self.mdl_correction and not self.ordinal else 0.0

    def propose(self, attribute: Index) -> None:
        if self.find(attribute):
            self.candidates.begin(CUTS, attribute)
            self.candidates.add(self.threshold(self.cut))
            self.candidates.offer(
                2, self.gain - self.penalty(), self.scorer.two_way_split_info(self.left_size)
            )

    def search(self, start: Index, stop: Index, whole: Index, before: double) -> None:
        """Among items whose counts are at `whole`, find the best `cut`: the last item on its left, or -1."""
        self.cut, self.cuts, self.gain, self.before = -1, 0, self.no_gain, before
        self.scorer.clear(self.scorer.left)
        if stop - start < 2 or self.tally.code(start) == self.tally.code(stop - 1):
            return
        if self.tally.in_runs:
            _scan_runs(self, start, stop, whole)
        elif self.scorer.measure == ERROR:
            _sweep(self, start, stop, whole, BY_ERROR)
        elif self.scorer.measure != ENTROPY:
            _sweep(self, start, stop, whole, BY_SQUARES)
        elif self.tally.unit_weights:
            _sweep(self, start, stop, whole, BY_TABLE)
        else:
            _sweep(self, start, stop, whole, BY_CHORDS)

    def threshold(self, cut: Index) -> double:
        if self.ordinal:
            return (self.tally.code(cut) + self.tally.code(cut + 1)) >> 1
        below, above = self.tally.value(cut), self.tally.value(cut + 1)
        middle: double = (below + above) / 2
        size = max(abs(below), abs(above))
        if self.tidy and 1e-7 < size < 1e13:  # 4.95, as on paper, and not 4.949999999999999
            scale = pow(10.0, 14 - floor(log10(size)))
            middle = floor(middle * scale + 0.5) / scale
        return middle if below <= middle < above else below


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _distinct(finder: CutFinder, reach: Index, item: Index, step: Index) -> cython.bint:
    """Whether a cut may follow the item, given how far the code rises from it to the next."""
    if reach and step <= reach and step:
        below, above = finder.tally.value(item), finder.tally.value(item + 1)
        return below + GAP < above or (below > -TINY and above < TINY)
    return step != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _consider(finder: CutFinder, item: Index, left_size: double, after: double) -> cython.void:
    gain = finder.scorer.gain(after + (finder.scorer.before - finder.before))
    if gain - finder.gain > finder.scorer.tolerance:
        finder.cut, finder.gain, finder.left_size = item, gain, left_size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_runs(finder: CutFinder, start: Index, stop: Index, whole: Index) -> cython.void:
    left = finder.scorer.left
    for run in range(start, stop - 1):
        finder.scorer.add(left, finder.tally.vectors[run])
        size = finder.scorer.pad[left]
        if min(size, finder.scorer.pad[whole] - size) > finder.least and _distinct(
            finder, finder.reach, run, finder.tally.codes[run + 1] - finder.tally.codes[run]
        ):
            finder.cuts += 1
            _consider(finder, run, size, finder.scorer.two_way(left, whole))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _look_up(table: cython.const[double][::1], x: double, exact: cython.bint) -> double:
    """x·log₂x from its values at whole numbers. Between them, the chord: too high by less than 0.54."""
    below = cython.cast(Index, x)
    return table[below] if exact else table[below] + (x - below) * (table[below + 1] - table[below])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sweep(finder: CutFinder, start: Index, stop: Index, whole: Index, way: cython.int) -> cython.void:
    _sweep_entries(
        finder, start, stop, whole, way, finder.tally.stack.lists, finder.tally.label,
        finder.tally.stack.weight, finder.tally.amount, finder.scorer.pad, finder.scorer.table, finder.terms,
    )  # fmt: skip


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sweep_entries(
    finder: CutFinder,
    start: Index,
    stop: Index,
    whole: Index,
    way: cython.int,
    lists: longlong[:, ::1],
    labels: ushort[::1],
    weights: double[::1],
    amounts: double[::1],
    pad: double[::1],
    table: cython.const[double][::1],
    terms: double[::1],
) -> cython.void:
    """Move rows left one by one, and keep an estimate of the impurity in constant time, with no logarithms.

    With weights of 1 the table gives the entropy exactly. Any other estimate is too high by at most
    `margin`, and the cuts that come that close are scored in full. Chords are taken on scaled-up counts,
    which makes the table finer.
    """
    exact: cython.bint = way == BY_TABLE
    total, width = pad[whole], finder.scorer.width
    scale: double = min((table.shape[0] - 2) / total, max(8.0, 4096 / total)) if way == BY_CHORDS else 1.0
    margin: double = 1e-7 * total * (way == BY_SQUARES) + (1.1 / scale + 1e-4 * width + 1e-9 * total) * (
        way == BY_CHORDS
    )
    left, strip, offset = finder.scorer.left, finder.tally.strip, finder.tally.stack.offset
    least, reach = finder.least, finder.reach
    left_order: double = 0.0
    right_order: double = 0.0
    for k in range(width):
        count: double = pad[whole + 1 + k]
        terms[k] = count * count if way >= BY_SQUARES else _look_up(table, count * scale, exact)
        right_order += terms[k]
    bar = _bar(finder, margin) * scale
    size: double = 0.0
    cuts: Index = 0
    low: longlong = 0xFFFFFFFF
    for i in range(offset + start, offset + stop - 1):
        entry = lists[strip, i]
        label: Index = labels[entry & low]
        amount: double = 1.0 if exact else amounts[entry & low]
        size += weights[entry & low] if way == BY_SQUARES else amount
        count = pad[left + 1 + label] + amount
        pad[left + 1 + label] = count
        rest: double = pad[whole + 1 + label] - count
        after: double = 0.0
        if way == BY_SQUARES:
            left_order += amount * (2 * count - amount)
            right_order -= amount * (2 * rest + amount)
            after = total - left_order / max(size, least) - right_order / max(total - size, least)
        elif way == BY_ERROR:
            left_order, right_order = max(left_order, count), 0.0
            for k in range(width):
                right_order = max(right_order, pad[whole + 1 + k] - pad[left + 1 + k])
            after = total - left_order - right_order
        else:
            term = _look_up(table, count * scale, exact) + _look_up(table, rest * scale, exact)
            right_order += term - terms[label]
            terms[label] = term
            after = (
                _look_up(table, size * scale, exact)
                + _look_up(table, (total - size) * scale, exact)
                - right_order
            )
        allowed: cython.bint = _distinct(
            finder, reach, i - offset, (lists[strip, i + 1] >> 32) - (entry >> 32)
        )
        allowed &= min(size, total - size) > least
        cuts += allowed
        if after < bar and allowed:
            pad[left] = size
            _consider(finder, i - offset, size, after if exact else finder.scorer.two_way(left, whole))
            bar = _bar(finder, margin) * scale
    finder.cuts = cuts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bar(finder: CutFinder, margin: double) -> double:
    """A cut can't take over unless its estimated impurity is below this."""
    return finder.before - (finder.gain + 0.999 * finder.scorer.tolerance) * finder.scorer.node_size + margin
