"""Choices of rows that keep each group, such as one patient's visits, on one side."""

from collections.abc import Iterator

import numpy as np

from dtcli.data.fold import Fold
from dtcli.data.kernels.shuffle import JavaRandom
from dtcli.data.table import MISSING_CODE, Flags, Ints, Table
from dtcli.errors import DtreeError


def numbered(table: Table, rows: Ints) -> tuple[Ints, int]:
    """The group of each of `rows`, counted from 0, and how many groups there are."""
    assert table.groups is not None
    codes = table.groups[rows]
    distinct, groups = np.unique(np.where(codes == MISSING_CODE, -1 - rows, codes), return_inverse=True)
    return groups.astype(np.int32), len(distinct)


def folds(table: Table, count: int, seed: int, order: Ints) -> Iterator[Fold]:
    """Groups are dealt out in turn: by their commonest class, then from large to small, then at random."""
    groups, size = _at_least(count, table, order, f"Dividing the rows into {count} folds", "Use fewer folds.")
    magnitudes = np.frexp(np.bincount(groups))[1]  # exact sizes would leave the seed little to decide
    turns = np.lexsort((_shuffled(size, seed), -magnitudes, commonest_classes(table, order, groups)))
    numbers = np.empty(size, np.int32)
    numbers[turns] = np.arange(size) % count
    numbers = numbers[groups]
    for number in range(count):
        yield Fold(order[numbers != number], order[numbers == number])


def split(table: Table, share: float, seed: int, order: Ints) -> Fold:
    """Groups drawn at random, with as near to `share` of the rows as they can have, are for training."""
    groups, size = _at_least(2, table, order, "A split", "Test on another file, with --test.")
    turns = _shuffled(size, seed)
    sizes = np.cumsum(np.bincount(groups)[turns])[:-1]
    trains = np.zeros(size, bool)
    trains[turns[: 1 + np.argmin(abs(sizes - share * len(order)))]] = True
    return Fold(order[trains[groups]], order[~trains[groups]])


def tested_apart(table: Table, rows: Ints, train: Flags, test: Flags, seed: int) -> Flags:
    """Which of `rows` are in a group that is for testing. Of the groups on both sides, half at random are."""
    groups, size = numbered(table, rows)
    trained, tested = (np.bincount(groups[side], minlength=size) > 0 for side in (train, test))
    shared = np.flatnonzero(trained & tested)
    has_own_training = bool((trained & ~tested).any())
    kept_for_training = (len(shared) + (not has_own_training)) // 2
    tested[shared[_shuffled(len(shared), seed)[:kept_for_training]]] = False
    return np.asarray(tested[groups])


def _at_least(least: int, table: Table, rows: Ints, purpose: str, remedy: str) -> tuple[Ints, int]:
    groups, size = numbered(table, rows)
    if size < least:
        remedy = remedy if size > 1 else "Add rows with other ids, or choose another column with --group."
        raise DtreeError(
            f"{purpose} needs at least {least} different ids, since rows with one id stay together, but "
            f"these rows have {size}. {remedy}"
        )
    return groups, size


def _shuffled(size: int, seed: int) -> Ints:
    order = np.arange(size, dtype=np.int32)
    JavaRandom(seed).shuffle(memoryview(order))
    return order


def commonest_classes(table: Table, rows: Ints, groups: Ints) -> Ints:
    if table.schema.regression:
        return np.zeros(groups.max() + 1, np.int32)
    width = len(table.schema.classes) + 1  # a missing class is one more
    pairs, sizes = np.unique(groups.astype(np.int64) * width + table.target[rows] + 1, return_counts=True)
    pairs = pairs[np.argsort(-sizes, kind="stable")]
    return np.asarray(pairs[np.unique(pairs // width, return_index=True)[1]] % width, np.int32)
