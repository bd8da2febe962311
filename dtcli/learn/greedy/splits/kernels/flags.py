"""The splits of all the flags (see packing.py), straight from their whole-number counts.

These are the sums of `SubsetFinder._branch_per_value`, in the same order, so they round alike.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double

from dtcli.learn.greedy.splits.kernels.subsets import SubsetFinder
from dtcli.model import splits
from dtcli.model.buffers import view

VALUES = cython.declare(Index, splits.SplitKind.VALUES)


class FlagFinder:
    def __init__(self, subsets: SubsetFinder, flags: Any) -> None:
        self.scorer, self.candidates, self.least = subsets.scorer, subsets.candidates, subsets.least
        self.tallies, self.flags = subsets.histograms.tallies, view(flags)
        self.seconds, self.usable = map(view, np.empty((2, len(flags)), np.int32))
        self.lines = view(np.empty(subsets.histograms.most_classes, np.int64))

    def propose_all(self) -> None:
        if not self.flags.shape[0]:
            return
        size, classes, total = self.tallies.stack.size, self.tallies.present_count, self.tallies.width - 1
        self.scorer.missing.clear(classes)
        self.scorer.open_attribute()
        for i in range(self._find_usable()):
            flag: Index = self.usable[i]
            first_terms: double = 0.0
            second_terms: double = 0.0
            for label in range(classes):
                second: Index = self.tallies.cells[self.lines[label] + flag]
                first_terms += self._xlogx(self.tallies.cells[self.lines[label] + total] - second)
                second_terms += self._xlogx(second)
            first_side, second_side = self._xlogx(size - self.seconds[flag]), self._xlogx(self.seconds[flag])
            gain = self.scorer.gain((first_side - first_terms) + (second_side - second_terms))
            self.candidates.begin(VALUES, self.flags[flag])
            self.candidates.offer(2, gain, self.scorer.split_info(first_side + second_side))

    def _find_usable(self) -> Index:
        """Count the rows with each second value, and list the flags with enough on both sides."""
        for flag in range(self.flags.shape[0]):
            self.seconds[flag] = 0
        for label in range(self.tallies.present_count):
            self.lines[label] = line = self.tallies.line(label)
            for flag in range(self.flags.shape[0]):
                self.seconds[flag] += self.tallies.cells[line + flag]
        count: Index = 0
        for flag in range(self.flags.shape[0]):
            second: Index = self.seconds[flag]
            self.usable[count] = flag
            count += min(second, self.tallies.stack.size - second) > self.least
        return count

    def _xlogx(self, count: Index) -> double:
        return self.scorer.table[count] if count < self.scorer.table.shape[0] else self.scorer.xlogx(count)
