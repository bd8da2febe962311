"""The best leaf and the best stump on both sides of 16 tests, in one pass over each sorted list.

Each side is a lane, in which the rows of the other side weigh nothing. The loops over lanes have a fixed
length and no branches, so compilers turn them into vector instructions: the narrower the numbers, the fewer.
Large weights are held as floats, for which every processor has a vector maximum, but stay whole and exact.
"""

# mypy: disable-error-code="index, operator"
from __future__ import annotations

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import longlong

from dtcli.model.buffers import view

if not cython.compiled:
    from dtcli.learn.optimal.kernels.frontier import Trials
    from dtcli.learn.optimal.kernels.node import Node

Weight = cython.fused_type(cython.short, cython.float, cython.double)
TESTS = cython.declare(cython.const[Index], 16)
LANES = cython.declare(cython.const[Index], 32)  # the left sides, then the right sides


class Stumps:
    def __init__(self, node: Node, rows: Index) -> None:
        """Only the memory that is used is ever touched."""
        self.narrow, self.narrow_sums = _buffers(rows, node.classes, np.int16)
        self.medium, self.medium_sums = _buffers(rows, node.classes, np.float32)
        self.wide, self.wide_sums = _buffers(rows, node.classes, np.float64)
        self.leaves, self.stumps = map(view, np.zeros((2, LANES), np.int64))

    def find(self, node: Node, trials: Trials) -> None:
        """Set the weight of the errors that `leaves` and `stumps` make in each lane."""
        if node.weight < 1 << 15:
            _find(self, node, trials, self.narrow, self.narrow_sums)
        elif node.weight < 1 << 24:
            _find(self, node, trials, self.medium, self.medium_sums)
        else:
            _find(self, node, trials, self.wide, self.wide_sums)


def _buffers(rows: int, classes: int, kind: type) -> tuple[memoryview, memoryview]:
    return view(np.zeros((rows, LANES), kind)), view(np.empty((classes, 2 * LANES), kind))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find(
    found: Stumps, node: Node, trials: Trials, weights: Weight[:, ::1], sums: Weight[:, ::1]
) -> cython.void:
    _deal(node, trials, weights)
    right: Weight[32] = [0] * 32  # the most that a stump gets right
    for order in range(node.orders):
        if order and node.rank_at(order, 0) == node.rank_at(order, node.count - 1):
            continue
        if order and node.classes == 2:  # the first order's sweep has added up the classes
            _sweep_two(node, order, weights, sums)
        else:
            _sweep(node, order, weights, sums)
        for label in range(node.classes):
            for lane in range(LANES):
                right[lane] = max(right[lane], sums[label, LANES + lane])
    for lane in range(LANES):
        total: Weight = 0
        most: Weight = 0
        for label in range(node.classes):
            total += sums[label, lane]
            most = max(most, sums[label, lane])
        found.leaves[lane] = cython.cast(longlong, total - most)
        found.stumps[lane] = cython.cast(longlong, total - right[lane])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _deal(node: Node, trials: Trials, weights: Weight[:, ::1]) -> cython.void:
    """Set each row's weight in each lane."""
    for place in range(node.count):
        for lane in range(TESTS):
            weights[node.lists[0, place], lane] = 0
    dealt: Weight[32] = [0] * 32
    flipped: Weight[16] = [0] * 16  # 1 if the marked side, which is the smaller, is the right one
    for j in range(trials.count):
        order: Index = trials.orders[j]
        cut: Index = trials.cuts[j]
        flipped[j] = 1 if 2 * cut > node.count else 0
        for place in range(cut if flipped[j] else 0, node.count if flipped[j] else cut):
            weights[node.lists[order, place], j] = 1
    for place in range(node.count):
        row: Index = node.lists[0, place]
        weight: Weight = node.weights[row]
        for j in range(TESTS):
            step: Weight = weights[row, j] - flipped[j]
            left: Weight = step * step * weight
            dealt[j], dealt[TESTS + j] = left, weight - left
        for lane in range(LANES):
            weights[row, lane] = dealt[lane]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep(node: Node, order: Index, weights: Weight[:, ::1], sums: Weight[:, ::1]) -> cython.void:
    """For each class, `sums` gets its weight, then the most that a stump gets right whose second leaf it is.

    That leaf either goes on from the row before or starts at the last cut, after the best first leaf. So a
    row takes the same few steps however many classes there are.
    """
    so_far: Weight[32] = [0] * 32  # the most that one leaf gets right
    at_cut: Weight[32] = [0] * 32  # the same, at the last cut
    copied: Weight[32] = [0] * 32  # a compiler can see that this doesn't overlap the sums
    for label in range(node.classes):
        for lane in range(2 * LANES):
            sums[label, lane] = 0
    previous: Index = -1
    for place in range(node.count):
        row: Index = node.lists[order, place]
        label = node.labels[row]
        is_cut: Weight = 1 if node.ranks[order, row] != previous else 0
        previous = node.ranks[order, row]
        for lane in range(LANES):
            copied[lane] = weights[row, lane]
        for lane in range(LANES):
            weight: Weight = copied[lane]
            first: Weight = so_far[lane] * is_cut
            first = max(first, at_cut[lane])
            at_cut[lane] = first
            sums[label, LANES + lane] = max(sums[label, LANES + lane], first) + weight
            total: Weight = sums[label, lane] + weight
            sums[label, lane] = total
            so_far[lane] = max(so_far[lane], total)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sweep_two(node: Node, order: Index, weights: Weight[:, ::1], sums: Weight[:, ::1]) -> cython.void:
    """The same for two classes, whose weights are known. The best cuts are where one leads by the most."""
    lead: Weight[32] = [0] * 32  # of the first class
    steps: Weight[32] = [0] * 32
    highest: Weight[32] = [0] * 32
    lowest: Weight[32] = [0] * 32
    previous: Index = -1
    for place in range(node.count):
        row: Index = node.lists[order, place]
        sign: Weight = 1 - 2 * node.labels[row]
        is_cut: Weight = 1 if node.ranks[order, row] != previous else 0
        previous = node.ranks[order, row]
        for lane in range(LANES):
            steps[lane] = sign * weights[row, lane]
        for lane in range(LANES):
            at_cut: Weight = lead[lane] * is_cut
            highest[lane] = max(highest[lane], at_cut)
            lowest[lane] = min(lowest[lane], at_cut)
            lead[lane] += steps[lane]
    for lane in range(LANES):
        sums[0, LANES + lane] = sums[0, lane] - lowest[lane]
        sums[1, LANES + lane] = sums[1, lane] + highest[lane]
