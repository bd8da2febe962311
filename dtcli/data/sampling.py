"""Choices of rows: folds and holdouts, the same as Weka's for the same seed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtcli import scratch
from dtcli.data.kernels.shuffle import JavaRandom, group_by_class
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError


class Fold(NamedTuple):
    train: Ints
    test: Ints


def folds(table: Table, count: int, seed: int, rows: Ints | None = None) -> Iterator[Fold]:
    """Stratified folds of `rows` (by default, all) for cross-validation."""
    order = table.all_rows() if rows is None else scratch.copy(rows)
    if count > len(order):
        raise DtreeError(
            f"{count} folds need at least {count} rows, but there are {len(order)}. Use fewer folds."
        )
    random = JavaRandom(seed)
    random.shuffle(memoryview(order))
    for fold in _deal(table, order, count):
        random.shuffle(memoryview(fold.train))
        yield fold


def percentage_split(table: Table, percent: float, seed: int) -> Fold:
    """Shuffle, and train on the first `percent` of the rows."""
    order = shuffled(table.all_rows(), seed)
    size = math.floor(len(order) * percent / 100 + 0.5)
    if not 0 < size < len(order):
        side = "test" if size else "train"
        raise DtreeError(
            f"A {percent:g}% split of {len(order)} rows leaves none to {side} on. Change --split."
        )
    return Fold(order[:size], order[size:])


def holdout(table: Table, rows: Ints, count: int) -> Fold:
    """The last of `count` unshuffled folds of the labelled `rows`."""
    order = scratch.copy(table.labelled(rows))
    if count > len(order):
        raise DtreeError(
            f"Holding out one part in {count} needs at least {count} rows with a class, but there are "
            f"{len(order)}. Lower --prune-folds, or prune another way."
        )
    return next(_deal(table, order, count, first=count - 1))


def shuffled(rows: Ints, seed: int) -> Ints:
    order = scratch.copy(rows)
    JavaRandom(seed).shuffle(memoryview(order))
    return order


def rising(rows: Ints) -> Ints:
    if not np.all(rows[:-1] < rows[1:]):
        rows = scratch.copy(rows)
        rows.sort()
    return rows


def seeds(seed: int, count: int) -> list[int]:
    random = JavaRandom(seed)
    return [random.below(1 << 30) for _ in range(count)]


def bag(size: int, seed: int) -> Floats:
    """How often each of `size` rows is drawn into a bootstrap sample."""
    counts = np.zeros(size)
    JavaRandom(seed).draw(memoryview(counts))
    return counts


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
