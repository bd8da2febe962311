"""Buckets of a numeric attribute's values, and what their class counts say of the cuts within them."""

from itertools import product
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
        """Within a bucket, the counts to the left of a cut stay in a box. The impurity is concave, so it is
        least at one of the box's corners.
        """
        before = np.vstack([np.zeros(counts.shape[1]), np.cumsum(counts, axis=0)])

        def after(left: Floats) -> Floats:
            return impurities(impurity, left) + impurities(impurity, before[-1] - left)

        ends = after(before)
        at_best = np.minimum(ends[:-1], ends[1:])
        wide = np.append(True, np.nextafter(edges[:-1], np.inf) < edges[1:]) & counts.any(axis=1)
        for corner in [*product((0, 1), repeat=counts.shape[1])][1:-1]:
            at_best[wide] = np.minimum(at_best[wide], after(before[:-1][wide] + counts[wide] * corner))
        return cls(before, ends[1:], at_best, wide)

    @property
    def left_weights(self) -> Floats:
        return np.asarray(self.before.sum(axis=1))
