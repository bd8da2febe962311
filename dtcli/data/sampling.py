"""Choices of rows: folds and holdouts, the same as Weka's for the same seed.

A table with times, groups or counts has ways of its own.
"""

import math
from collections.abc import Iterator

import numpy as np

from dtcli.data import counts, groups, times
from dtcli.data.fold import Fold as Fold
from dtcli.data.kernels.shuffle import JavaRandom, group_by_class
from dtcli.data.table import Floats, Ints, Table
from dtcli.data.table import cases as cases
from dtcli.data.table import rising as rising
from dtcli.errors import DtreeError
from dtcli.runtime import scratch

MOST_SINGLE_CASES = 3000  # past this, leave-one-out learns one model for all the copies of a row


def units(table: Table, rows: Ints) -> int:
    """How many things among `rows` can go to different folds: groups, cases or rows."""
    if table.groups is not None:
        return groups.numbered(table, rows)[1]
    return cases(table, rows)


def squared_weights(table: Table, rows: Ints) -> float:
    """Summed over the `units`. The squared total weight over this is Kish's effective number of them."""
    weights = table.weights[rows]
    if table.groups is not None:
        weights = np.bincount(groups.numbered(table, rows)[0], weights).astype(float)
    return float(weights.sum() if table.divisible else (weights**2).sum())


def folds(table: Table, count: int, seed: int, rows: Ints | None = None) -> Iterator[Fold]:
    """Stratified folds of `rows` (by default, all) for cross-validation.

    Folds by time don't test every row, and may be fewer than `count`.
    """
    order = table.all_rows() if rows is None else scratch.copy(rows)
    if times.have_order(table, order):
        yield from times.folds(table, count, seed, shuffled(order, seed))
        return
    if table.groups is None and count > (size := cases(table, order)):
        raise DtreeError(f"{count} folds need at least {count} rows, but there are {size}. Use fewer folds.")
    if table.divisible:
        yield from counts.folds(table, count, seed, order)
        return
    random = JavaRandom(seed)
    random.shuffle(memoryview(order))
    for fold in (
        _deal(table, order, count) if table.groups is None else groups.folds(table, count, seed, order)
    ):
        random.shuffle(memoryview(fold.train))
        yield fold


def fold_count(table: Table, count: int, rows: Ints | None = None) -> int:
    """How many `folds` there are when `count` are asked for, with any seed."""
    if table.times is None:
        return count
    rows = table.all_rows() if rows is None else rows
    return sum(1 for _ in times.folds(table, count, 1, rows)) if times.have_order(table, rows) else count


def leaving_one_out(table: Table, seed: int) -> tuple[Iterator[Fold], int]:
    """A fold for each row, case, group or time after the first; and how many folds that makes."""
    if table.times is not None:
        return folds(table, len(table), seed), fold_count(table, len(table))
    if table.divisible:
        return counts.leaving_one_out(table), int(np.count_nonzero(table.weights))
    if table.groups is None and table.origins is not None and len(table) > MOST_SINGLE_CASES:
        rows = table.all_rows()
        copies = np.split(rows, np.flatnonzero(np.diff(table.origins)) + 1)
        return (Fold(np.delete(rows, it[0]), it) for it in copies), len(copies)
    count = max(units(table, table.all_rows()), 2)
    return folds(table, count, seed), count


def percentage_split(table: Table, percent: float, seed: int) -> Fold:
    """Shuffle, and train on the first `percent` of the rows: the earliest, if they have times."""
    if table.times is not None:
        return times.split(table, percent / 100, seed, shuffled(table.all_rows(), seed))
    if table.divisible:
        return counts.split(table, percent / 100, seed, table.all_rows())
    order = shuffled(table.all_rows(), seed)
    if table.groups is not None:
        return groups.split(table, percent / 100, seed, order)
    size = math.floor(len(order) * percent / 100 + 0.5)
    if not 0 < size < len(order):
        side = "test" if size else "train"
        raise DtreeError(
            f"A {percent:g}% split of {len(order)} rows leaves none to {side} on. Change --split."
        )
    return Fold(order[:size], order[size:])


def holdout(table: Table, rows: Ints, count: int, seed: int = 1) -> Fold:
    """One part in `count` of the labelled `rows`: the latest, whole groups, or Weka's last unshuffled fold.

    Only groups and counts use the `seed`.
    """
    order = scratch.copy(table.labelled(rows))
    if times.have_order(table, order):
        return times.split(table, 1 - 1 / count, seed, order)
    if count > (size := units(table, order)):
        things = "rows" if table.groups is None else "different ids"
        raise DtreeError(
            f"Holding out one part in {count} needs at least {count} {things} with a class, but there are "
            f"{size}. Lower --prune-folds, or prune another way."
        )
    if table.divisible or table.groups is not None:
        return next(folds(table, count, seed, order))
    return next(_deal(table, order, count, first=count - 1))


def shuffled(rows: Ints, seed: int) -> Ints:
    order = scratch.copy(rows)
    JavaRandom(seed).shuffle(memoryview(order))
    return order


def seeds(seed: int, count: int) -> list[int]:
    random = JavaRandom(seed)
    return [random.below(1 << 30) for _ in range(count)]


def bag(size: int, seed: int) -> Floats:
    """How often each of `size` rows is drawn into a bootstrap sample."""
    drawn = np.zeros(size)
    JavaRandom(seed).draw(memoryview(drawn))
    return drawn


def _deal(table: Table, order: Ints, count: int, first: int = 0) -> Iterator[Fold]:
    if not table.schema.regression:
        group_by_class(memoryview(order), memoryview(table.target))
    if first or not table.schema.regression:  # a holdout isn't shuffled, so it must not be the file's end
        order = _joined([order[start::count] for start in range(count)])
    size, larger = divmod(len(order), count)
    for number in range(first, count):
        start = number * size + min(number, larger)
        stop = start + size + (number < larger)
        yield Fold(_joined([order[:start], order[stop:]]), order[start:stop])


def _joined(parts: list[Ints]) -> Ints:
    return np.concatenate(parts, out=scratch.empty(sum(map(len, parts)), np.int32))
