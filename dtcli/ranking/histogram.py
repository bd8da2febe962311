"""The distinct values of some rows, and the weight of each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import Column, Floats


def ratio(top: Any, bottom: Any) -> Any:
    """`top / bottom` for numbers or arrays, and NaN where `bottom` is not above 0."""
    return top / np.where(bottom > 0, bottom, np.nan)


class Histogram(NamedTuple):
    values: Column  # distinct and rising
    weights: Floats  # of the rows with each value

    @staticmethod
    def of(values: Column, weights: Floats) -> "Histogram":
        if (weights == 1).all():  # then a plain sort will do, which is several times quicker
            distinct, counts = np.unique(values, return_counts=True)
            return Histogram(distinct, counts.astype(np.float64))
        distinct, positions = np.unique(values, return_inverse=True)
        return Histogram(distinct, np.bincount(positions, weights).astype(np.float64))

    @staticmethod
    def pooled(parts: Sequence["Histogram"]) -> "Histogram":
        return Histogram.of(*map(np.concatenate, zip(*parts, strict=True)))

    def above(self, values: Column) -> Floats:
        """The weight above each of `values`, with that at it counting half."""
        return (self.from_each(values) + self.from_each(values, inclusive=False)) / 2

    def from_each(self, values: Column, inclusive: bool = True) -> Floats:
        """The weight at or above each of `values`; or, if not `inclusive`, just above."""
        tails = np.append(np.cumsum(self.weights[::-1])[::-1], 0.0)
        return tails[np.searchsorted(self.values, values, "left" if inclusive else "right")]
