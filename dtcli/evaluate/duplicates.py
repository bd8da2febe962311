"""Noticing test rows that are copies of training rows, which flatter a model that can memorise them."""

import math
from collections.abc import Iterable

import numpy as np

from dtcli.data.fold import Fold
from dtcli.data.table import Table
from dtcli.runtime.feedback import note

LEAST_SHARE = 0.05  # of the test rows: fewer move the figures little
SAMPLE_ROWS = 1000
FINE = 0.15  # an attribute is fine-grained if two rows agree on it less often than this


def note_duplicates(table: Table, folds: Iterable[Fold]) -> None:
    """The folds are drawn only if many rows repeat where chance can't explain it."""
    if table.times is not None:  # a later row is no copy of an earlier one
        return
    if table.counted or table.origins is not None or not _has_unlikely_duplicates(table):
        return
    patterns = table.patterns([*table.schema.inputs, table.schema.class_index])
    distinct, kinds = np.unique(patterns, return_inverse=True)
    repeated = tested = 0
    for fold in folds:
        trained = np.zeros(len(distinct), bool)
        trained[kinds[fold.train]] = True
        repeated, tested = repeated + int(trained[kinds[fold.test]].sum()), tested + len(fold.test)
    if repeated >= LEAST_SHARE * tested:
        note(
            f"{repeated:,} of {tested:,} test rows repeat a training row exactly. If they are copies, and "
            "not separate cases, the figures are too good: remove the copies."
        )


def _has_unlikely_duplicates(table: Table) -> bool:
    agreements = {}
    for attribute in table.schema.inputs:
        sizes = np.unique(table.columns[attribute][:: len(table) // SAMPLE_ROWS + 1], return_counts=True)[1]
        agreements[attribute] = float(((sizes / sizes.sum()) ** 2).sum())
    finest = sorted(agreements, key=agreements.__getitem__)[:4]
    if not finest or agreements[finest[0]] > FINE:
        return False
    hashes = table.patterns(finest)  # a few attributes rule out most tables
    hashes.sort()
    repeats = np.count_nonzero(hashes[1:] == hashes[:-1])
    by_chance = (len(table) - repeats) * math.prod(agreements.values())
    return bool(2 * repeats >= LEAST_SHARE * len(table) and by_chance < LEAST_SHARE)
