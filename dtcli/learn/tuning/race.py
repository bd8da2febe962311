"""The search on a large table: one held-out part in place of folds, and few candidates on all the rows."""

from collections.abc import Callable, Sequence

import numpy as np

from dtcli.data import sampling, times
from dtcli.data.fold import Fold
from dtcli.data.table import Ints, Table
from dtcli.learn.learner import Learner
from dtcli.learn.tuning.findings import Findings

LARGE = 200_000  # rows
PARTS = 5  # of which one is held out
LEAST_HELD_OUT = 400  # of each class, in rows or groups of equal weight
STEP = 4  # each sample has this many times the rows of the one before
MOST_PROMISING = 3


def parts(table: Table, rows: Ints, seed: int) -> tuple[Fold, Fold] | None:
    """A fold to test the choice on and, within its training rows, one to choose by. None if folds are needed.

    They are if the table is small, or if one part would hold too little of some class.
    """
    if len(rows) < LARGE or table.divisible or sampling.units(table, rows) < PARTS * LEAST_HELD_OUT:
        return None
    labels = [] if table.schema.regression else np.flatnonzero(table.class_totals(rows)).tolist()
    folds = []
    for _ in range(2):
        if table.times is not None and not times.have_order(table, rows):
            return None
        fold = sampling.holdout(table, sampling.shuffled(rows, seed), PARTS, seed)
        if not (_has_enough(table, fold.test, labels) and _has_enough(table, fold.train, labels, PARTS - 1)):
            return None
        folds.append(fold)
        rows = fold.train
    return folds[0], folds[1]


def _has_enough(table: Table, rows: Ints, labels: list[int], shares: int = 1) -> bool:
    target = table.target[rows]
    return all(
        len(own)
        and table.weights[own].sum() ** 2 >= shares * LEAST_HELD_OUT * sampling.squared_weights(table, own)
        for own in ((rows[target == label] for label in labels) if labels else [rows])
    )


def race(
    trial: Callable[[Sequence[Learner], Fold], Findings], everyone: list[Learner], fold: Fold
) -> Findings:
    """All learn from two samples of the training rows, and those that may yet be chosen from all of them."""
    first, second = (trial(everyone, fold._replace(train=fold.train[::it].copy())) for it in (STEP**2, STEP))
    finalists = _finalists(first, second)
    last = trial([it for it in everyone if it in finalists], fold)
    finished = {it.learner: it for it in last.tried}
    return last._replace(tried=[finished.get(it.learner, it._replace(dropped=True)) for it in second.tried])


def _finalists(first: Findings, second: Findings) -> set[Learner]:
    """The choice so far; and, if each gains as much again from more rows, the best and the choice then."""
    hopes = [
        now._replace(loss=max(now.loss - max(before.loss - now.loss, 0), 0))
        for before, now in zip(first.tried, second.tried, strict=True)
    ]
    promising = sorted(hopes, key=lambda it: it.loss)[:MOST_PROMISING]
    return {
        it.learner for it in (second.best, second.chosen, second._replace(tried=hopes).chosen, *promising)
    }
