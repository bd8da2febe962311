"""An attribute's values as bytes, which are all that boosted trees look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Column, Floats
from dtcli.model.boosted.kernels.bins import bin_numbers
from dtcli.model.buffers import view

Codes = NDArray[np.uint8]

MISSING_BIN = 0  # also of a level that training didn't see
MOST_BINS = 255  # besides that one


@dataclass(frozen=True, eq=False)
class Binning:
    """How one attribute's values fall into bins, which are numbered from 1."""

    attribute: int
    ordered: bool
    thresholds: Floats  # if ordered: a value is in bin b or a lower one if it's at most thresholds[b - 1]
    bin_of: Codes  # if nominal: the bin of each value

    @staticmethod
    def at_thresholds(attribute: int, thresholds: Floats, values: int = 0) -> "Binning":
        """Of a number, or of the positions of an ordinal attribute's `values`."""
        bin_of = np.searchsorted(thresholds, np.arange(values)) + 1
        return Binning(attribute, True, thresholds, bin_of.astype(np.uint8))

    @cached_property
    def size(self) -> int:
        """The number of bins, MISSING_BIN among them."""
        return len(self.thresholds) + 2 if self.ordered else int(self.bin_of.max(initial=0)) + 1

    def values_in(self, bins: Iterable[int]) -> list[int]:
        """The positions of a nominal attribute's values that fall in these bins."""
        chosen = np.zeros(self.size, bool)
        chosen[list(bins)] = True
        return [int(value) for value in np.flatnonzero(chosen[self.bin_of])]

    def codes(self, values: Column) -> Codes:
        if values.dtype.kind != "f":
            return np.append(self.bin_of, np.uint8(MISSING_BIN))[values]  # a missing value is -1: the last
        codes, thresholds = np.empty(len(values), np.uint8), np.full(MOST_BINS, np.inf)
        thresholds[: len(self.thresholds)] = self.thresholds
        bin_numbers(view(values), view(thresholds), view(codes))
        return codes
