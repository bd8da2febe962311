"""A table's cells in the form that kernels read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.pool import pooled
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.runtime import scratch

IN_NUMBERS, IN_CODES = -1, -2


class Cells(NamedTuple):
    """An attribute's slot says where its cells are: in `numbers` or in `codes`, from its start on.

    A slot from 0 up is a column of `byte_codes`, and a cell's value is then `levels[slot, code]`.
    """

    slots: Ints
    starts: NDArray[np.int64]
    numbers: Floats
    codes: Ints
    byte_codes: NDArray[np.uint8] = np.zeros((1, 1), np.uint8)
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

    def column(self, attribute: int, size: int) -> Column:
        """Of plain cells: an attribute's first `size`, as a table has them."""
        pool = self.numbers if self.slots[attribute] == IN_NUMBERS else self.codes
        return pool[self.starts[attribute] :][:size]

    @property
    def row_bytes(self) -> int:
        return int(
            self.byte_codes.shape[1]
            + 8 * np.sum(self.slots == IN_NUMBERS)
            + 4 * np.sum(self.slots == IN_CODES)
        )

    def take(self, rows: Ints) -> "Cells":
        """A copy that has only these rows, numbered from 0."""
        starts, pools = self.starts.copy(), []
        for slot, pool in (IN_NUMBERS, self.numbers), (IN_CODES, self.codes):
            chosen = np.flatnonzero(self.slots == slot)
            pools.append(scratch.empty(len(chosen) * len(rows) + 1, pool.dtype))
            starts[chosen] = np.arange(len(chosen)) * len(rows)
            for old, new in zip(self.starts[chosen], starts[chosen], strict=True):
                scratch.take(pool[old:], rows, out=pools[-1][new : new + len(rows)])
        byte_codes = scratch.take(self.byte_codes, rows) if len(self.byte_codes) > 1 else self.byte_codes
        return self._replace(starts=starts, numbers=pools[0], codes=pools[1], byte_codes=byte_codes)
