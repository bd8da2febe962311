"""The exact cut of a node's guessed attribute, from the rows that its range holds."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Floats, Ints
from dtcli.learn.boat.buckets import BucketBounds
from dtcli.learn.boat.kernels.leaders import Leaders
from dtcli.learn.boat.node import CountedNode, Histogram
from dtcli.model import buffers
from dtcli.runtime import scratch


def best_cut(node: CountedNode, attribute: int) -> Histogram | None:
    """The values next to it, and the class counts on each side. None unless it is surely in the range."""
    bounds, buckets = node.bounds[attribute], node.top.buckets[node.number]
    low, high = node.top.ranges[node.number]
    if bounds.at_edge.argmin() not in buckets:
        return None
    sides = _sweep(node, bounds, buckets, node.scan.held_values(node.number, attribute))
    if sides is None:  # the held rows leave a tie open, so sweep from the lowest value
        sides = _sweep(
            node, bounds, range(buckets.stop), node.scan.values_up_to(node.number, attribute, high)
        )
    return sides if sides and low < sides[0][0] and sides[0][1] <= high else None


def _sweep(
    node: CountedNode, bounds: BucketBounds, buckets: range, pieces: Iterable[tuple[Floats, Ints]]
) -> Histogram | None:
    """`pieces` has the values and labels of the rows in these buckets."""
    left = bounds.before[buckets.start]
    limits = np.append(0, np.cumsum(bounds.before[buckets.stop] - left)).astype(np.int64)
    values = _sorted_by_class(pieces, limits)
    earlier = bounds.at_best[: buckets.start].min(initial=node.impurity)
    later = bounds.at_best[buckets.stop :].min(initial=bounds.at_edge[buckets.stop - 1])

    leaders = Leaders(node.plan, left, node.counts, node.least_side, node.rounding)
    leaders.start(values, limits, earlier - node.rounding.most)
    buffers.run(leaders.sweep)
    if (leader := leaders.only()) is None:
        return None
    after, below, above = leader
    if later - node.rounding.most < after - node.plan.tolerance * node.weight:
        return None
    left = left + [run.searchsorted(below, "right") for run in np.split(values, limits)[1:-1]]
    return np.array([below, above]), np.array([left, node.counts - left])


def _sorted_by_class(pieces: Iterable[tuple[Floats, Ints]], limits: NDArray[np.int64]) -> Floats:
    """Each class's values, rising, between its `limits`."""
    with scratch.in_memory():
        values, cursors = scratch.empty(int(limits[-1]) + 1), limits[:-1].copy()
    for piece, labels in pieces:
        for label, at in enumerate(cursors):
            chosen = piece.compress(labels == label)
            values[at : at + len(chosen)], cursors[label] = chosen, at + len(chosen)
    for run in np.split(values, limits)[1:-1]:
        run.sort()
    return values
