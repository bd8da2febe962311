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

from dtcli.model import records, tolerance
from dtcli.model.buffers import view

if cython.compiled:
    from cython.cimports.dtcli.grow.kernels.candidates import Candidates
    from cython.cimports.dtcli.grow.kernels.tally import Tally
    from cython.cimports.libc.math import log2
else:
    from math import log2

    from dtcli.grow.kernels.candidates import Candidates
    from dtcli.grow.kernels.tally import Tally

CUTS = cython.declare(Index, records.TestKind.CUTS)
EPSILON = cython.declare(double, tolerance.EPSILON)
GAP = cython.declare(double, tolerance.GAP)
TINY = cython.declare(double, tolerance.TINY)


class CutFinder:
    def __init__(self, tally: Tally, candidates: Candidates, ranking: Any, settings: Any) -> None:
        self.tally, self.scorer, self.candidates = tally, tally.scorer, candidates
        self.values, self.starts = view(ranking.cells.values), view(ranking.cells.starts)
        self.reaches = view(ranking.reaches)
        self.classes = self.scorer.width
        self.terms = view(np.empty(self.classes))
        self.min_leaf, self.mdl_correction = settings.min_leaf, settings.mdl_correction

    def propose(self, attribute: Index) -> None:
        self.tally.load(attribute, False)
        self.first_value, self.reach = self.starts[attribute], self.reaches[attribute]
        known = self.scorer.pad[self.scorer.known]
        least = 0.1 * known / self.classes
        least = self.min_leaf if least - self.min_leaf < EPSILON else min(least, 25.0)
        if 2 * least - self.tally.known_rows > EPSILON:
            return
        self.least = max(least - EPSILON, EPSILON)
        self.search(0, self.tally.items, self.scorer.known)
        if self.cut < 0:
            return
        gain = self.gain - self.mdl_correction * log2(self.cuts) / self.scorer.node_size
        if gain > EPSILON:
            spread = self.scorer.xlogx(self.left_size) + self.scorer.xlogx(known - self.left_size)
            self.candidates.begin(CUTS, attribute)
            self.candidates.add(self.threshold(self.cut))
            self.candidates.offer(2, gain, self.scorer.split_info(spread))

    def search(self, start: Index, stop: Index, whole: Index) -> None:
        """Among items whose counts are at `whole`, find the best `cut`: the last item on its left, or -1."""
        self.cut, self.cuts, self.gain = -1, 0, 0.0
        self.scorer.clear(self.scorer.left)
        if stop - start < 2 or self.tally.code(start) == self.tally.code(stop - 1):
            return
        if self.tally.in_runs:
            _scan_runs(self, start, stop, whole)
        else:
            _sweep_entries(
                self, start, stop, whole, self.tally.stack.lists, self.tally.label, self.tally.stack.weight,
                self.scorer.pad, self.scorer.table, self.terms,
            )  # fmt: skip

    def threshold(self, cut: Index) -> double:
        below = self.values[self.first_value + self.tally.code(cut)]
        above = self.values[self.first_value + self.tally.code(cut + 1)]
        middle = (below + above) / 2
        return middle if below <= middle < above else below


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _distinct(finder: CutFinder, reach: Index, code: Index, next_code: Index) -> cython.bint:
    """Whether a cut may lie between two neighbours. Ranks more than `reach` apart always allow one."""
    if reach and next_code - code <= reach and next_code != code:
        below, above = finder.values[finder.first_value + code], finder.values[finder.first_value + next_code]
        return below + GAP < above or (below > -TINY and above < TINY)
    return next_code != code


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _consider(finder: CutFinder, item: Index, left_size: double, after: double) -> cython.void:
    gain = finder.scorer.gain(after)
    if gain - finder.gain > EPSILON:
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
            finder, finder.reach, finder.tally.codes[run], finder.tally.codes[run + 1]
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
def _sweep_entries(
    finder: CutFinder,
    start: Index,
    stop: Index,
    whole: Index,
    lists: longlong[:, ::1],
    labels: ushort[::1],
    weights: double[::1],
    pad: double[::1],
    table: cython.const[double][::1],
    terms: double[::1],
) -> cython.void:
    """Move rows left one by one, keeping the impurity up to date in constant time and without logarithms.

    With weights of 1 the table gives it exactly. Otherwise counts are scaled up to make the table finer, the
    result is too high by less than `margin`, and only cuts that come that close are scored in full.
    """
    exact, total = finder.tally.unit_weights, pad[whole]
    scale: double = 1.0 if exact else min((table.shape[0] - 2) / total, max(8.0, 4096 / total))
    margin: double = 0.0 if exact else 1.1 / scale + 1e-4 * finder.scorer.width + 1e-9 * total
    left, strip, offset = finder.scorer.left, finder.tally.strip, finder.tally.stack.offset
    least, reach = finder.least, finder.reach
    class_terms: double = 0.0
    for k in range(finder.scorer.width):
        terms[k] = _look_up(table, pad[whole + 1 + k] * scale, exact)
        class_terms += terms[k]
    bar = _bar(finder, margin) * scale
    size: double = 0.0
    cuts: Index = 0
    low: longlong = 0xFFFFFFFF
    for i in range(offset + start, offset + stop - 1):
        entry = lists[strip, i]
        label: Index = labels[entry & low]
        weight: double = 1.0 if exact else weights[entry & low]
        count = pad[left + 1 + label] + weight
        pad[left + 1 + label] = count
        size += weight
        term = _look_up(table, count * scale, exact) + _look_up(
            table, (pad[whole + 1 + label] - count) * scale, exact
        )
        class_terms += term - terms[label]
        terms[label] = term
        after = (
            _look_up(table, size * scale, exact)
            + _look_up(table, (total - size) * scale, exact)
            - class_terms
        )
        allowed: cython.bint = _distinct(finder, reach, entry >> 32, lists[strip, i + 1] >> 32)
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
    return finder.scorer.before - (finder.gain + 0.999 * EPSILON) * finder.scorer.node_size + margin
