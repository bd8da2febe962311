"""What the search is given: rows as ranks, with whole numbers for weights, so that every sum is exact."""

import math
import random
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Flags, Floats, Ints
from dtcli.model.tolerance import ROUNDING

Wholes = NDArray[np.int64]
MOST_WEIGHT = 2.0**48  # in all, which leaves room to count tests beside errors


class Subtree(NamedTuple):
    """A test and its two subtrees. A leaf is None."""

    order: int
    threshold: int  # the highest rank that goes left
    left: "Subtree | None" = None
    right: "Subtree | None" = None


def tests_in(tree: Subtree | None) -> int:
    return 1 + tests_in(tree.left) + tests_in(tree.right) if tree else 0


@dataclass(frozen=True, eq=False)
class SearchProblem:
    """To get the least weight of rows wrong. Costs have been turned into weights."""

    ranks: Ints  # by order and row
    labels: Ints
    weights: Wholes
    sizes: Wholes  # what each row counts towards the size of its leaf
    least_size: int  # 0 if any row is enough for a leaf
    classes: int
    scale: float  # the weight of an error that costs 1
    offset: int  # the weight that is wrong in every tree, yet costs nothing
    unit: int  # what a weight of 1 adds to a tree's value; more than the tests in any tree

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "SearchProblem":
        by_row = {name: getattr(self, name)[rows] for name in ("labels", "weights", "sizes")}
        return replace(self, ranks=self.ranks.take(rows, axis=1), **by_row)

    def goes_left(self, test: Subtree, rows: Ints | slice = slice(None)) -> Flags:
        return np.asarray(self.ranks[test.order, rows] <= test.threshold)

    def sides(self, test: Subtree) -> tuple["SearchProblem", "SearchProblem"]:
        rows, left = np.arange(len(self), dtype=np.int32), self.goes_left(test)
        return self.take(rows[left]), self.take(rows[~left])

    @cached_property
    def lists(self) -> Ints:
        """The rows, sorted in each order."""
        lists, rows = np.empty_like(self.ranks), np.arange(len(self))
        for order, ranks in enumerate(self.ranks):
            lists[order] = np.sort(ranks.astype(np.int64) << 32 | rows) & 0xFFFFFFFF
        return lists

    @cached_property
    def marks(self) -> Wholes:
        """128 random bits for each row."""
        return np.frombuffer(random.Random(1).randbytes(16 * len(self)), np.int64).reshape(-1, 2)

    def value(self, tree: Subtree | None, rows: Ints | None = None) -> float:
        """What the search minimises: errors first, then tests. Infinite if a leaf is too small."""
        rows = np.arange(len(self), dtype=np.int32) if rows is None else rows
        if tree:
            left = self.goes_left(tree, rows)
            return self.value(tree.left, rows[left]) + self.value(tree.right, rows[~left]) + 1
        if self.sizes[rows].sum() < self.least_size or not len(rows):
            return math.inf
        totals = np.bincount(self.labels[rows], self.weights[rows])
        return int(totals.sum() - totals.max()) * self.unit

    def cost(self, value: float) -> float:
        """Of the errors in a tree of this value."""
        return max(value // self.unit - self.offset, 0) / self.scale


def problem_of(
    ranks: Ints, labels: Ints, weights: Floats, costs: Floats, min_leaf: float, depth: int
) -> SearchProblem:
    """`costs` are by true class and answer, and no weight is 0."""
    # An answer saves what it costs less than the worst one. A row is repeated for each answer that saves any.
    savings, cost_scale = _whole(costs.max(axis=1, keepdims=True) - costs, 2.0**20)
    sizes, weight_scale = _whole(weights, MOST_WEIGHT / max(int(savings.sum(axis=1).max()), 1))
    kept, sizes = _merged(ranks, labels, sizes)
    rows, answers = np.nonzero(((savings > 0) | np.eye(len(costs), dtype=bool))[labels[kept]])
    labels, sizes = labels[kept[rows]], sizes[rows]
    saved, is_own = sizes * savings[labels, answers], labels == answers
    least_size = min(math.ceil(min_leaf * weight_scale * (1 - ROUNDING)), int(sizes[is_own].sum()))
    return SearchProblem(
        ranks.take(kept[rows], axis=1),
        answers.astype(np.int32),
        saved,
        np.where(is_own, sizes, 0),
        least_size if least_size > sizes.min() else 0,
        len(costs),
        weight_scale * cost_scale,
        int(saved[~is_own].sum()),
        1 << depth,
    )


def _whole(numbers: Floats, most: float) -> tuple[Wholes, float]:
    """Whole numbers in proportion, which add up to about `most` or less, and their scale.

    They are exact if the numbers are short decimals, or such multiples of the least.
    """
    if not numbers.any():  # the savings of a lone class
        return numbers.astype(np.int64), 1
    finest = most / float(numbers.sum())
    least = float(numbers[numbers > 0].min())
    for scale in (10**digits / step for digits in range(7) for step in (1, least)):
        scaled = numbers * min(scale, finest)
        if scale <= finest and np.allclose(scaled, np.rint(scaled), rtol=1e-13, atol=0):
            wholes = np.rint(scaled).astype(np.int64)
            divisor = int(np.gcd.reduce(wholes.ravel()))
            return wholes // divisor, scale / divisor
    return np.ceil(numbers * finest).astype(np.int64), finest


def _merged(ranks: Ints, labels: Ints, weights: Wholes) -> tuple[Ints, Wholes]:
    """One of each set of equal rows, and the set's weight."""
    hashes = labels.astype(np.uint64)
    for column in ranks:
        hashes = (hashes ^ hashes >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + column.astype(np.uint64)
    rows = np.argsort(hashes, kind="stable").astype(np.int32)
    repeats = np.flatnonzero(np.diff(hashes[rows]) == 0) + 1
    for column in labels, *ranks:
        repeats = repeats[column[rows[repeats]] == column[rows[repeats - 1]]]
    firsts = np.delete(np.arange(len(rows)), repeats)
    rising = np.argsort(rows[firsts])
    return rows[firsts][rising], np.add.reduceat(weights[rows], firsts)[rising]
