"""Buckets of a numeric attribute's values, and what their class counts say of the cuts within them."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.scores import impurities

BUCKETS = 1024


def edges_of(sample: Floats) -> Floats:
    """The highest value of each bucket. They hold about equal shares, and a common value has its own."""
    quantiles = np.sort(sample)[np.arange(1, BUCKETS) * len(sample) // BUCKETS]
    repeated = np.append(quantiles[:-1] == quantiles[1:], False)
    edges = np.where(repeated, np.nextafter(quantiles, -np.inf), quantiles)
    return np.append(np.sort(edges), np.inf)


class BucketBounds(NamedTuple):
    """By bucket, at one node."""

    before: Floats  # the class counts of all earlier buckets; and last, of all
    at_edge: Floats  # the impurity that a cut at its end leaves
    at_best: Floats  # the least that a cut within it, or at either end, can leave
    wide: Flags  # it may have rows of several values, and so cuts within it

    @classmethod
    def of(cls, counts: Floats, edges: Floats, impurity: Impurity) -> "BucketBounds":
        """A cut within a bucket gives each of its rows to one side, at no less than the cheaper's cost."""
        before = np.vstack([np.zeros(counts.shape[1]), np.cumsum(counts, axis=0)])
        beyond = before[-1] - before
        left, right = impurities(impurity, before), impurities(impurity, beyond)
        ends = left + right
        costs = [_least_costs(side, counts, impurity) for side in (before[:-1], beyond[1:])]
        within = left[:-1] + right[1:] + (counts * np.minimum(*costs)).sum(axis=1)
        wide = np.append(True, np.nextafter(edges[:-1], np.inf) < edges[1:]) & counts.any(axis=1)
        return cls(before, ends[1:], np.where(wide, within, np.minimum(ends[:-1], ends[1:])), wide)

    @property
    def left_weights(self) -> Floats:
        return np.asarray(self.before.sum(axis=1))


def _least_costs(side: Floats, joining: Floats, impurity: Impurity) -> Floats:
    """By bucket and class, the least that one row adds to a side's impurity, whichever others join it.

    That is the impurity's derivative. For entropy it is -log₂ of the class's share of the side. For Gini it
    is the squared distance of the shares from that class's having it all.
    """
    weight = side.sum(axis=1, keepdims=True)
    if impurity == Impurity.ENTROPY:
        return np.asarray(np.log2((weight + joining).clip(1) / (side + joining).clip(1)))
    shares, more = side / weight.clip(1), joining.sum(axis=1, keepdims=True)
    distance = np.sqrt((1 - shares) ** 2 + ((shares**2).sum(axis=1, keepdims=True) - shares**2))
    return np.asarray((distance - np.sqrt(2) * more / (weight + more).clip(1)).clip(0) ** 2)
