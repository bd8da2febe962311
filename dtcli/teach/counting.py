"""The count tables of a node's rows, and the textbook's figures for them.

A *vector* holds the weight of each class. With a numeric class it holds the weight, then the sums of the
values' distances from the node's mean and of their squares. Either way, vectors add up.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtcli.data.table import MISSING_CODE, Column, Flags, Floats, Ints, Table
from dtcli.learn.greedy.criteria import CRITERIA
from dtcli.learn.greedy.scores import impurities, score_counts, score_moments, variances
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON

MOST_CUTS = 20  # a longer table keeps the cuts around the best, and a few from all over the range
NEIGHBOURS, SPREAD = 2, 7
MOST_GROUPED, MOST_GROUPED_IN_FULL = 4, 10  # values, for listing every pair of subsets: 7 or 511 of them
MEASURES = {criterion.key: criterion for criterion in CRITERIA.values()}  # the impurities of classes
UNPLACED = MISSING_CODE - 1  # in place of a branch: the row has a value that the test doesn't name
Branch = tuple[Split, int]  # a test, and which of its branches was taken


class CountTable(NamedTuple):
    test: Split | None  # None if it was proposed, or a numeric attribute has no two values
    branches: Floats  # a vector for each
    missing: Floats  # the vector of the rows that lack the value
    figures: dict[str, float]

    @property
    def with_missing(self) -> Floats:
        return np.vstack([self.branches, self.missing])


class Alternatives(NamedTuple):
    """An attribute's two-way splits, or some of them."""

    tests: list[Split]
    sides: Floats  # by test: two vectors
    figures: dict[str, Floats]
    total: int
    places: list[int]  # of each among them all
    boundaries: Flags | None = None  # of cuts: the class changes there


class RowCounter:
    def __init__(
        self,
        table: Table,
        rows: Ints,
        weights: Floats,
        own_branch: bool,
        above: Sequence[Branch] = (),
        only: str | None = None,
    ) -> None:
        """With `own_branch`, missing values are one more branch. Vectors hold only the classes present.

        `only` names the one impurity that is to be reported.
        """
        self.only = only
        self.table, self.rows, self.weights, self.own_branch = table, rows, weights, own_branch
        self.above = above  # the tests that the rows have passed
        self.regression, self.size = table.schema.regression, float(weights.sum())
        self.mean, self.classes, target = 0.0, list[str](), table.target[rows]
        if self.regression and self.size:
            self.mean = float(target[0] + (weights * (target - target[0])).sum() / self.size)
        if self.regression:
            self._amounts = weights, weights * (target - self.mean), weights * (target - self.mean) ** 2
        else:
            present = np.bincount(target, minlength=len(table.schema.classes)) > 0
            self.classes = [table.schema.classes[k] for k in np.flatnonzero(present)]
            self._labels = (np.cumsum(present) - 1)[target]
        self.total: Floats = self._count(np.zeros(len(rows), int), 1)[0]

    @property
    def pure(self) -> bool:
        return bool(self.total[2] == 0 if self.regression else self.size - self.total.max() < EPSILON)

    @property
    def tied(self) -> bool:
        """Whether several classes are the commonest."""
        return int((self.total == self.total.max()).sum()) > 1

    @property
    def deviation(self) -> float:
        """The standard deviation of a numeric class."""
        return math.sqrt(variances(self.total))

    def sizes(self, vectors: Floats) -> Floats:
        return np.asarray(vectors[..., 0] if self.regression else vectors.sum(axis=-1))

    def means(self, vectors: Floats) -> Floats:
        """NaN where there are no rows."""
        return np.asarray(self.mean + vectors[..., 1] / np.where(vectors[..., 0], vectors[..., 0], np.nan))

    def impurities(self, vectors: Floats) -> dict[str, Floats]:
        """Each vector's entropy, Gini index and error rate, or else its variance."""
        if self.regression:
            return {"variance": variances(vectors)}
        sizes, flat = np.maximum(self.sizes(vectors), 1e-300), vectors.reshape(-1, vectors.shape[-1])
        totals = {name: impurities(it.impurity, flat).clip(0) for name, it in MEASURES.items()}
        return {
            name: it.reshape(sizes.shape) / sizes for name, it in totals.items() if self.only in (None, name)
        }

    def split(self, attribute: int, test: Split | None) -> CountTable:
        if test is None:
            return self.divided(
                np.where(_is_missing(self.table.columns[attribute][self.rows]), MISSING_CODE, 0), 1
            )
        taken = branches_taken(self.table, self.rows, test)
        return self.divided(taken, test.branches(self.table.schema))._replace(test=test)

    def divided(self, taken: Column, count: int) -> CountTable:
        """By the branch that each row takes, of `count`. A row that takes none counts as missing."""
        counts = self._count(np.where(taken < 0, count, taken), count + 1)
        figures = self._figures(counts[np.newaxis, :-1], counts[-1])
        return CountTable(None, counts[:-1], counts[-1], {name: float(it[0]) for name, it in figures.items()})

    def binned(self, attribute: int, edges: Floats) -> Floats:
        """A vector for each range of a number that the rising `edges` make."""
        cells = self.table.columns[attribute][self.rows]
        bins = np.where(_is_missing(cells), len(edges) + 1, np.searchsorted(edges, cells))
        return self._count(bins, len(edges) + 2)[:-1]

    def cuts(self, attribute: int, best: tuple[float, ...], in_full: bool, drawn: int = 0) -> Alternatives:
        """The thresholds halfway between neighbouring values. A curve needs about `drawn` of them."""
        cells = self.table.columns[attribute][self.rows]
        missing = _is_missing(cells)
        values = np.unique(cells[~missing] if missing.any() else cells).astype(float)
        total = len(values) - 1
        places = np.arange(total)
        if total > max(MOST_CUTS, drawn) and not in_full:
            near = np.add.outer(
                np.searchsorted(values, best, "right") - 1, range(-NEIGHBOURS, NEIGHBOURS + 1)
            )
            by_rank = np.linspace(0, total - 1, max(SPREAD, drawn // 2)).astype(int)
            by_value = np.searchsorted(values, 2 * np.linspace(values[0] / 2, values[-1] / 2, drawn // 2))
            places = np.unique(np.concatenate([near.ravel(), by_rank, by_value]).clip(0, total - 1))
        # The value on either side of a cut gets a bin to itself, which shows whether the class changes.
        edges = np.unique(np.concatenate([places - 1, places, places + 1, [total]]).clip(0))
        counts = self._count(
            np.where(missing, len(edges), np.searchsorted(values[edges], cells)), len(edges) + 1
        )
        at = np.searchsorted(edges, places)
        left, right = np.cumsum(counts[:-1], axis=0), np.cumsum(counts[-2::-1], axis=0)[::-1]
        sides = np.stack([left[at], right[at + 1]], axis=1)
        below, above = values[places], values[places + 1]
        middles = (below + above) // 2 if cells.dtype.kind != "f" else (below + above) / 2
        thresholds = np.where((below <= middles) & (middles < above), middles, below)
        for cut in best:  # the grower may round a midpoint, and its cuts must be found among these
            thresholds[(below <= cut) & (cut < above)] = cut
        tests = [Split(SplitKind.CUTS, attribute, (threshold,)) for threshold in thresholds.tolist()]
        boundaries = None if self.regression else ((counts[at] + counts[at + 1]) > 0).sum(axis=1) > 1
        return Alternatives(
            tests, sides, self._figures(sides, counts[-1]), total, places.tolist(), boundaries
        )

    def groupings(self, by_value: CountTable, best: Split, in_full: bool) -> Alternatives:
        """Every pair of subsets if there are few, or else each value against the rest."""
        codes = np.flatnonzero(self.sizes(by_value.branches)).tolist()
        counts, size = by_value.branches[codes], len(codes)
        if best.kind == SplitKind.GROUPS and size <= (MOST_GROUPED_IN_FULL if in_full else MOST_GROUPED):
            right = (2 * np.arange(1, 2 ** (size - 1))[:, np.newaxis] >> np.arange(size)) & 1
            tests = [Split(SplitKind.GROUPS, best.attribute, (*codes, *row)) for row in right.tolist()]
            sides = np.stack([(1 - right) @ counts, right @ counts], axis=1)
        else:
            tests = [Split(SplitKind.EQUALS, best.attribute, (code,)) for code in codes]
            sides = np.stack([counts, counts.sum(axis=0) - counts], axis=1)
        return Alternatives(
            tests, sides, self._figures(sides, by_value.missing), len(tests), [*range(len(tests))]
        )

    def _count(self, bins: Column, count: int) -> Floats:
        if self.regression:
            return np.column_stack([np.bincount(bins, amounts, count) for amounts in self._amounts])
        width = max(len(self.classes), 1)
        counts = np.bincount(bins.astype(np.intp) * width + self._labels, self.weights, count * width)
        return counts.astype(float).reshape(count, width)

    def _figures(self, tables: Floats, missing: Floats) -> dict[str, Floats]:
        """Of splits, each with a vector for each branch. A gain is scaled by the share of rows that count."""
        if self.regression:
            after, gain = score_moments(tables, missing, self.own_branch)
            return {"variance": after, "gain": gain}
        figures: dict[str, Floats] = {}
        for name, measure in MEASURES.items():
            after, gain, split_info, ratio = score_counts(measure.impurity, tables, missing, self.own_branch)
            figures |= {name: after, gain_key(name): gain}
            if name == "entropy":
                figures |= {"split_info": split_info, "ratio": ratio}
        return figures


def gain_key(measure: str) -> str:
    """The name of the fall in this impurity, among a split's figures."""
    return "gain" if measure in ("entropy", "variance") else f"{measure}_gain"


def branches_taken(table: Table, rows: Ints, test: Split) -> Ints:
    """Each row's branch, or else MISSING_CODE or UNPLACED."""
    cells = table.columns[test.attribute][rows]
    if test.kind == SplitKind.OBLIQUE:
        cells = np.asarray(sum(factor * table.columns[at][rows] for at, factor in test.terms()))
    cuts, branches = test.ranges(table.schema)
    by_range = np.array([UNPLACED if it is None else it for it in branches], np.int32)
    return np.where(_is_missing(cells), MISSING_CODE, by_range[_ranges(cuts, cells)])


def _ranges(cuts: list[float], cells: Column) -> Column:
    """How many cuts each known cell is above. On many rows, both shortcuts are far quicker than a search."""
    if len(cuts) == 1:
        return (cells > cuts[0]).view(np.uint8)
    if cells.dtype.kind != "f":
        return np.searchsorted(cuts, np.arange(cells.max(initial=0) + 1))[cells]
    return np.searchsorted(cuts, cells)


def _is_missing(cells: Column) -> Flags:
    return np.asarray(np.isnan(cells) if cells.dtype.kind == "f" else cells < 0)
