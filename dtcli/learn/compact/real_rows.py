"""The training rows, in the form that the search reads."""

from dataclasses import dataclass, field

import numpy as np

from dtcli.data.sampling import shuffled
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned
from dtcli.model.boosted.kernels.exact import log_all
from dtcli.model.buffers import view

MOST_SUMS = 1 << 25  # rows times classes; beyond it, a sample of the rows is learnt from
SCARCE_ROWS = 30


@dataclass(frozen=True, eq=False)
class SearchData:
    binned: Binned  # the real rows come first, and then any made-up ones
    target: Column  # of the real rows
    sums: Floats  # by row: the real cases in it, then its weight by class seen, or its weight and sum
    luck: Floats  # by column: the log likelihood that its best test might gain by chance
    regression: bool
    price: float = 1.0  # the share of `luck` that a test must gain
    answers: Floats = field(default_factory=lambda: np.zeros(0))  # the teacher's, for the made-up rows
    made_weights: Floats = field(default_factory=lambda: np.zeros(0))
    teacher_rows: float = 0.0  # the real rows that its mean answer in a leaf is worth
    splits_pure: bool = False  # a node whose real rows are all alike may still be split

    def real(self, rows: Ints) -> Ints:
        """Of rising rows."""
        return rows[: np.searchsorted(rows, len(self.target))]

    def teacher_mean(self, rows: Ints) -> Floats | None:
        """Its mean answer for the made-up ones among these rows, if there are any."""
        made = rows[len(self.real(rows)) :] - len(self.target)
        return np.average(self.answers[made], 0, self.made_weights[made]) if len(made) else None


class RealRows:
    def __init__(self, table: Table, rows: Ints, binned: Binned, seed: int) -> None:
        """`binned` is of these `rows`, which have a class and some weight."""
        self.regression, target, weights = table.schema.regression, table.target[rows], table.weights[rows]
        self.seen = np.zeros(0, int) if self.regression else np.flatnonzero(np.bincount(target))
        self._centre, self._spread = _centre_and_spread(target, weights) if self.regression else (0.0, 1.0)
        if len(rows) * len(self.seen) > MOST_SUMS:
            some = shuffled(np.arange(len(rows), dtype=np.int32), seed)[: MOST_SUMS // len(self.seen)]
            binned, target, weights = Binned(binned.columns, binned.codes[some]), target[some], weights[some]
        self.binned, self.target, self.weights = binned, target, weights
        self.cases = weights if table.counted else np.ones(len(weights))
        self.actual = target[:, None] if self.regression else target[:, None] == self.seen
        sums = self.sums(self.cases, weights, self.actual)
        self.data = SearchData(binned, target, sums, _luck(binned, len(self.seen)), self.regression)

    def sums(self, cases: Floats, weights: Floats, answers: Column) -> Floats:
        """`answers` has a number, or the chance of each class seen."""
        if self.regression:
            return np.column_stack([cases, weights, weights * (answers[:, 0] - self._centre) / self._spread])
        return np.column_stack([cases, weights[:, None] * answers])

    @property
    def scarce(self) -> bool:
        """Whether very few are outside the commonest class or, for a number, there are very few at all."""
        commonest = 0 if self.regression else np.bincount(self.target, self.cases).max()
        return bool(self.cases.sum() - commonest < SCARCE_ROWS)

    @property
    def loss(self) -> float:
        """Of a single leaf, in log likelihood: the most that tests could gain."""
        if self.regression:
            return float(self.weights.sum()) / 2
        totals = np.bincount(self.target, self.weights)[self.seen]
        logs = totals / totals.sum()
        log_all(view(logs), view(logs))
        return -float((totals * logs).sum())


def _centre_and_spread(target: Floats, weights: Floats) -> tuple[float, float]:
    centre = float(np.average(target, weights=weights))
    largest = float(abs(target - centre).max()) or 1.0  # so that the squares can't overflow or vanish
    variance = np.average(np.square((target - centre) / largest), weights=weights)
    return centre, largest * float(np.sqrt(variance)) or 1.0


def _luck(binned: Binned, classes: int) -> Floats:
    """It grows with the tests that there are to choose from."""
    bins = np.array([it.size for it in binned.columns], float)
    ordered = np.array([it.ordered for it in binned.columns], bool)
    choices = np.where(ordered, bins, 2) * len(bins)
    log_all(view(choices), view(choices))
    return np.asarray(choices + max(classes, 2) / 2 + np.where(ordered, 0, bins / 2))
