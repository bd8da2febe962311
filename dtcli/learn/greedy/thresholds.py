"""Lowering each threshold, as J48 does, to a value that some training row has."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.model.splits import HEADER, SplitKind
from dtcli.model.tree import Tree, ranges
from dtcli.runtime import threads

BLOCK = 1 << 18  # rows, sorted at a time
WORTH_THREADS = 20_000  # rows


def moved(tree: Tree, table: Table, rows: Ints) -> Tree:
    records = tree.records.copy()
    starts = tree.test_start[tree.branches > 0]
    starts = starts[records[starts] == SplitKind.CUTS]
    attributes = records[starts + 1].astype(int)

    def move(attribute: int) -> None:
        tests = starts[attributes == attribute]
        cuts = ranges(tests + HEADER, records[tests + 2].astype(np.int32))
        records[cuts] = _floors(table.columns[attribute], rows, records[cuts]) + 0.0  # never -0

    threads.each(move, np.flatnonzero(np.bincount(attributes)).tolist(), parallel=len(rows) > WORTH_THREADS)
    return replace(tree, records=records)


def _floors(column: Column, rows: Ints, thresholds: Floats) -> Floats:
    floors = np.full(len(thresholds), -np.inf)
    step = max(BLOCK, 64 * len(thresholds))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        values = column[block].copy() if len(rows) == len(column) else column.take(rows[block])
        values.sort()
        below = np.searchsorted(values, thresholds, side="right")
        np.maximum(floors, values[below - 1], out=floors, where=below > 0)
    return floors
