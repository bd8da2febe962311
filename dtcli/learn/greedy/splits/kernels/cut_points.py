"""Where a cut may lie among an attribute's rising values: between distinct ones, with enough on each side."""

from __future__ import annotations

from typing import Any

import cython
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.model import tolerance
from dtcli.model.buffers import view

SAME_VALUE = cython.declare(double, tolerance.SAME_VALUE)
TINY = cython.declare(double, tolerance.TINY)
LOW = cython.declare(cython.const[longlong], 0xFFFFFFFF)  # the half of an entry that numbers its row
BATCH = cython.declare(Index, 32)  # cuts that are counted at a time


class CutPoints:
    """A cut is named by the last item on its left. Those from `first` to `last` leave enough on each side."""

    def __init__(self, histograms: Histograms, plan: Any) -> None:
        self.histograms, self.spacings = histograms, view(plan.spacings)
        self.list, self.stack = histograms.list, histograms.stack

    def load(self, attribute: Index, least: double) -> None:
        """Call after the attribute is loaded. Each side will weigh more than `least`."""
        self.near, self.far = self.spacings[attribute, 0], self.spacings[attribute, 1]
        self.first_tiny, self.last_tiny = self.spacings[attribute, 2], self.spacings[attribute, 3]
        self.least = least

    def open(self, start: Index, stop: Index) -> cython.bint:
        """Turn to a range of items. False if it has no room for a cut."""
        if stop - start < 2 or self._code(start) == self._code(stop - 1):
            return False
        self.first, self.last = self._enough(start, stop, 1), self._enough(stop - 1, start - 1, -1) - 1
        return self.first <= self.last

    def allows(self, item: Index) -> cython.bint:
        """Of an item up to `last`."""
        return item >= self.first and self._distinct(item)

    def count(self, enough: double) -> Index:
        """How many cuts the range allows; but it may stop once there are more than `enough`."""
        cuts: Index = 0
        start = self.first
        while start <= self.last and cuts <= enough:
            stop = min(start + BATCH, self.last + 1)
            cuts += self._count_batch(start, stop)
            start = stop
        return cuts

    def _entry(self, item: Index) -> longlong:
        return self.stack.entries[self.list.start + item]

    def _code(self, item: Index) -> Index:
        return self.histograms.codes[item] if self.histograms.in_bins else self._entry(item) >> 32

    def _enough(self, item: Index, end: Index, step: Index) -> Index:
        """Going from `item` towards `end`, the item that brings the weight past the least."""
        if self.histograms.unit_weights and not self.histograms.in_bins:
            return item + step * cython.cast(Index, min(self.least, step * (end - item)))
        weight: double = 0.0
        while item != end:
            if self.histograms.in_bins:
                weight += self.histograms.bins.weights[self.histograms.bin_of[item]]
            else:
                weight += self.stack.weight[self._entry(item) & LOW]
            if weight > self.least:
                break
            item += step
        return item

    def _distinct(self, item: Index) -> cython.bint:
        """Whether its value is told from the next. The codes settle most cases: see coding.py."""
        code, next_code = self._code(item), self._code(item + 1)
        step = next_code - code
        if step > self.far or not step:
            return step > 0
        if self.first_tiny <= code and next_code <= self.last_tiny:
            return True
        return step >= self.near and self._apart(item)

    def _apart(self, item: Index) -> cython.bint:
        below, above = self.histograms.value(item), self.histograms.value(item + 1)
        return (below + SAME_VALUE < above) | ((below > -TINY) & (above < TINY))

    def _count_batch(self, start: Index, stop: Index) -> Index:
        """If no step of the codes leaves a doubt, a loop without jumps will do."""
        cuts: cython.int = 0
        if not self.histograms.in_bins:
            tiny: cython.bint = self._code(start) < self.last_tiny and self._code(stop) > self.first_tiny
            far = cython.cast(cython.int, self.far)
            near = cython.cast(cython.int, 1 if tiny else max(self.near, 1))
            possible: cython.int = 0
            for item in range(start, stop):
                step = cython.cast(cython.int, (self._entry(item + 1) - (self._entry(item) & ~LOW)) >> 32)
                cuts += step > far
                possible += step >= near
            if cuts == possible:
                return cuts
        cuts = 0
        for item in range(start, stop):
            cuts += self._distinct(item)
        return cuts
