"""A table's cells in the form that kernels read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.pool import pooled
from dtcli.data.table import Floats, Ints, Table

IN_NUMBERS, IN_CODES = -1, -2


class Cells(NamedTuple):
    """An attribute's slot says where its cells are: in `numbers` or in `codes`, from its start on.

    Or, from 0 up, the slot is a column of `narrow`, which holds positions in the same row of `levels`.
    """

    slots: Ints
    starts: NDArray[np.int64]
    numbers: Floats
    codes: Ints
    narrow: NDArray[np.uint8] = np.zeros((1, 1), np.uint8)
    levels: Floats = np.zeros((1, 1))

    @classmethod
    def plain(cls, table: Table, attributes: Sequence[int], rows: Ints | slice = slice(None)) -> "Cells":
        slots, starts = np.zeros(len(table.columns), np.int32), np.zeros(len(table.columns), np.int64)
        pools = []
        for slot, dtype in (IN_NUMBERS, np.float64), (IN_CODES, np.int32):
            chosen = [attribute for attribute in attributes if table.columns[attribute].dtype == dtype]
            pool, starts[chosen] = pooled([table.columns[attribute][rows] for attribute in chosen], dtype)
            slots[chosen] = slot
            pools.append(pool)
        return cls(slots, starts, *pools)
