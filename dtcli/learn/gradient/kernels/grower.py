"""Growing one tree on the rows' gradients, always splitting the leaf that gains most."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double, longlong

from dtcli.data.kernels.shuffle import JavaRandom
from dtcli.learn.gradient.kernels.shard import Shard
from dtcli.learn.gradient.kernels.splitter import Splitter
from dtcli.model.buffers import view
from dtcli.runtime import crew, scratch

if cython.compiled:
    from cython.cimports.dtcli.learn.gradient.kernels.histograms import drain, subtract
else:
    from dtcli.learn.gradient.kernels.histograms import drain, subtract

ROOM = cython.declare(cython.const[double], 0x40000000)  # what half a pair sums to, before rounding
LEAST_DRAWS = 1000  # with so many, the enlarged pairs of a sample can't sum to twice that
NO_LEAF = cython.declare(cython.const[Index], -1)
WORTH_THREADS = cython.declare(cython.const[Index], 40_000)  # cells of a leaf, in each shard
UNBOUNDED = cython.declare(cython.const[double], 1e300)


class GradientGrower:
    def __init__(
        self, binned: Any, bundles: Any, weights: Any, shards: int, settings: Any, monotone: Any, seed: int
    ) -> None:
        width, leaves = len(binned.columns), settings.max_leaves
        self.derivatives = scratch.empty((2, len(binned)))
        self.bundle_starts, self.bundle_of = view(bundles.starts), view(bundles.of_column)
        self.digits, self.first_digits = view(bundles.digits), view(bundles.firsts)
        self.bundles, self.needed = view(np.zeros(width, np.int32)), view(np.zeros(width, np.uint8))
        self.random, self.starts = JavaRandom(seed), view(binned.starts)
        self.shuffled = view(np.arange(width, dtype=np.int32))
        self.columns = columns = view(np.arange(int(np.ceil(width * settings.column_share)), dtype=np.int32))
        self.splitter = Splitter(binned, settings, monotone, columns, self.random)
        self.leaves = self.splitter.leaves
        whole_weights = np.zeros(0, np.longlong)
        if settings.least_weight:
            scale = 2.0**60 / max(float(weights.max()) * len(weights), 1e-280)
            whole_weights = scratch.copy(weights * scale, np.longlong)
            self.splitter.least_weight = settings.least_weight * scale * (1 - 1e-9)  # less their rounding
        parts = [slice(len(binned) * k // shards, len(binned) * (k + 1) // shards) for k in range(shards)]
        self.shards = [
            Shard(binned, bundles, self.derivatives, whole_weights, part, leaves) for part in parts
        ]
        self.certain = 2.0 * ROOM / max(settings.draws, LEAST_DRAWS) if settings.draws else 0.0
        self.first_shard, self.shard_count = self.shards[0], shards
        self.max_leaves, self.max_depth = leaves, settings.max_depth
        self.row_share, self.learning_rate = settings.row_share, settings.learning_rate
        self.move_array = np.zeros((leaves * 128, 5), np.int32)  # a split has at most 128 runs
        self.moves = view(self.move_array)

    def reseed(self, seed: int) -> None:
        """Make the next tree independent of those that this grower grew before."""
        self.random.state = 0
        self.random.mix(seed)
        for j in range(self.shuffled.shape[0]):
            self.shuffled[j] = j

    def grow(self, gradient_sizes: double, hessians: double, largest: double, values: double[::1]) -> Any:
        """Takes the sums of the rows' `derivatives`. Writes the leaves' `values`, none past the `largest`
        either way, and returns the tree's moves (see scoring.py)."""
        self.gradient_scale = ROOM / max(gradient_sizes, 1e-290)
        self.hessian_scale = ROOM / max(hessians, 1e-290)
        self.splitter.hessian_unit = 1.0 / self.hessian_scale
        with cython.nogil:
            self.grow_leaves()
            for leaf in range(self.size):
                value: double = self.splitter.value(leaf, self.leaves.total[leaf], self.splitter.l2)
                values[leaf] = min(max(value / self.gradient_scale * self.learning_rate, -largest), largest)
        return self.move_array[: self.move_count].copy()

    def grow_leaves(self) -> cython.int:
        self.size, self.move_count, self.seed = 1, 0, self.random.next_31_bits()
        self.choose_columns()
        self.leaves.depth[0] = 0
        self.leaves.lowest[0], self.leaves.highest[0] = -UNBOUNDED, UNBOUNDED
        self.count(NO_LEAF, 0)
        self.leaves.total[0] = self.first_shard.total
        self.splitter.find(0)
        while self.size < self.max_leaves:
            best: Index = 0
            for leaf in range(1, self.size):
                if self.leaves.gain[leaf] > self.leaves.gain[best]:
                    best = leaf
            if self.leaves.gain[best] <= 0.0:
                break
            self.split(best)
        return 0

    def choose_columns(self) -> None:
        for j in range(self.columns.shape[0]):
            other: Index = j + self.random.below(self.shuffled.shape[0] - j)
            self.shuffled[j], self.shuffled[other] = self.shuffled[other], self.shuffled[j]
            self.columns[j] = self.shuffled[j]
            self.needed[self.bundle_of[self.columns[j]]] = True
        self.width = 0
        for bundle in range(self.needed.shape[0]):
            if self.needed[bundle]:
                self.bundles[self.width], self.needed[bundle] = bundle, False
                self.width += 1

    def split(self, leaf: Index) -> cython.int:
        """The left side keeps the leaf's number, and the right side takes the next one."""
        new: Index = self.size
        column: Index = self.leaves.column[leaf]
        self.size += 1
        self.splitter.mark_sides(leaf)
        self.record(leaf, new, column)
        self.leaves.total[new] = self.leaves.total[leaf] - self.leaves.left[leaf]
        self.leaves.total[leaf] = self.leaves.left[leaf]
        self.leaves.depth[leaf] = self.leaves.depth[new] = self.leaves.depth[leaf] + 1
        self.leaves.gain[leaf] = self.leaves.gain[new] = 0.0
        self.bound(leaf, new, self.splitter.monotone[column])
        if self.size == self.max_leaves or self.leaves.depth[leaf] == self.max_depth:
            return 0

        # Only the lighter side's rows are counted, into the new leaf's place. The rest is the other side's.
        excess: double = self.splitter.hessian(self.leaves.total[new])
        excess -= self.splitter.hessian(self.leaves.total[leaf])
        self.count(leaf, leaf if excess > 0.0 else new)
        subtract(self.leaves.histogram, leaf, new, self.starts, self.columns, excess > 0.0)
        if self.splitter.least_weight:
            subtract(self.leaves.weights, leaf, new, self.starts, self.columns, excess > 0.0)
        self.splitter.find(leaf)
        self.splitter.find(new)
        return 0

    def bound(self, left: Index, right: Index, direction: cython.int) -> None:
        """After a monotone split, all that grows on one side stays below all that grows on the other."""
        self.leaves.lowest[right] = self.leaves.lowest[left]
        self.leaves.highest[right] = self.leaves.highest[left]
        if direction:
            middle: double = self.splitter.value(left, self.leaves.total[left], self.splitter.l2) / 2
            middle += self.splitter.value(right, self.leaves.total[right], self.splitter.l2) / 2
            self.leaves.highest[left if direction > 0 else right] = middle
            self.leaves.lowest[right if direction > 0 else left] = middle

    def record(self, leaf: Index, new: Index, column: Index) -> None:
        """A move for each run of bins that go right. A run may go on from the last bin to the first."""
        for first in range(256):
            if self.splitter.sides[first] and not self.splitter.sides[(first + 255) & 255]:
                others: Index = 0
                while self.splitter.sides[(first + others + 1) & 255]:
                    others += 1
                at: Index = self.move_count
                self.moves[at, 0], self.moves[at, 1], self.moves[at, 2] = leaf, new, column
                self.moves[at, 3], self.moves[at, 4] = first, others
                self.move_count += 1

    def count(self, parent: Index, leaf: Index) -> cython.int:
        """Share out the rows of the `parent`, and write a `leaf`'s histogram in the newest leaf's place."""
        self.parent, self.counted, self.weighing = parent, leaf, False
        self.gather(self.leaves.histogram)
        if self.splitter.least_weight:
            self.weighing = True
            self.gather(self.leaves.weights)
        return 0

    def gather(self, histograms: longlong[:, ::1]) -> cython.int:
        if self.shard_count == 1:
            self.work(self.first_shard)
        else:
            rows: Index = self.first_shard.size(max(self.parent, 0))
            large: cython.bint = self.parent == NO_LEAF or rows * self.width > WORTH_THREADS
            with cython.gil:
                crew.each(self.work_on, self.shards, large)
                for number in range(1, self.shard_count):
                    self.first_shard.absorb(self.shards[number])
        leaf: Index = self.size - 1
        for j in range(self.width):
            bundle: Index = self.bundles[j]
            start: Index = self.bundle_starts[bundle]
            size: Index = self.bundle_starts[bundle + 1] - start
            first, last = self.first_digits[bundle], self.first_digits[bundle + 1]
            drain(self.first_shard.histogram, start, size, self.digits, first, last, histograms, leaf)
        return 0

    def work_on(self, shard: Shard) -> None:
        with cython.nogil:
            self.work(shard)

    def work(self, shard: Shard) -> None:
        if self.weighing:
            pass  # the rows are in place
        elif self.parent == NO_LEAF:
            shard.start(self.gradient_scale, self.hessian_scale, self.row_share, self.certain, self.seed)
        else:
            shard.partition(self.parent, self.size - 1, self.leaves.column[self.parent], self.splitter.sides)
        shard.count(self.counted, self.bundle_starts, self.bundles, self.width, self.weighing)
