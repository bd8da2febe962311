"""Lowering each threshold, as J48 does, to a value that some training row has."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.floors import raise_floors
from dtcli.model.splits import HEADER, SplitKind
from dtcli.model.tree import Tree, ranges
from dtcli.runtime import crew, scratch

CELLS_PER_THRESHOLD = 64
WORTH_THREADS = 20_000  # rows


def moved(tree: Tree, table: Table, rows: Ints, cells: Cells | None = None) -> Tree:
    """The table's `cells` spare reading a column whose few values they list."""
    records = tree.records.copy()
    starts = tree.test_start[tree.branches > 0]
    starts = starts[records[starts] == SplitKind.CUTS]
    attributes = records[starts + 1].astype(int)

    def move(attribute: int) -> None:
        tests = starts[attributes == attribute]
        cuts = ranges(tests + HEADER, records[tests + 2].astype(np.int32))
        column, among = table.columns[attribute], rows
        if cells and cells.slots[attribute] >= 0 and len(rows) == len(table) and column.dtype == float:
            column = cells.levels[cells.slots[attribute]]
            among = np.arange(len(column), dtype=np.int32)
        records[cuts] = _floors(column, among, records[cuts]) + 0.0  # never -0

    crew.each(move, np.flatnonzero(np.bincount(attributes)).tolist(), parallel=len(rows) > WORTH_THREADS)
    return replace(tree, records=records)


def _floors(column: Column, rows: Ints, thresholds: Floats) -> Floats:
    rising = np.sort(thresholds)
    rising = rising[np.append(True, rising[1:] > rising[:-1])]
    floors = np.full(len(rising) + 1, -np.inf)
    cells = np.empty(min(CELLS_PER_THRESHOLD * len(rising), len(rows)) + 5, np.int32)
    for block in scratch.blocks(len(rows)):
        values = column[block] if len(rows) == len(column) else column.take(rows[block])
        raise_floors(view(np.ascontiguousarray(values, float)), view(rising), view(floors), view(cells))
    return np.maximum.accumulate(floors)[np.searchsorted(rising, thresholds)]
