"""A table's cells in the form that kernels read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import MISSING_CODE, Floats, Ints, Table


class Cells(NamedTuple):
    """The cell of an attribute is `values[starts[attribute] + code]`, and NaN where it is missing.

    The code is `narrow[row, slot]` if the attribute's slot is 0 or more, and otherwise `wide[~slot, row]`.
    """

    narrow: NDArray[np.uint8]
    wide: Ints
    slots: Ints
    starts: NDArray[np.int64]
    values: Floats

    @classmethod
    def plain(cls, table: Table, attributes: Sequence[int], rows: Ints | slice = slice(None)) -> "Cells":
        """Cells that take no sorting to make: each one's code is its position in `rows`."""
        size = len(table.weights[rows])
        values = np.empty((len(attributes), size))
        for cells, attribute in zip(values, attributes, strict=True):
            column = table.columns[attribute][rows]
            cells[:] = column
            if column.dtype.kind != "f":
                cells[column == MISSING_CODE] = np.nan
        starts = np.zeros(len(table.columns), np.int64)
        starts[list(attributes)] = np.arange(len(attributes)) * size
        positions = np.arange(size, dtype=np.int32)[np.newaxis]
        slots = np.full(len(table.columns), ~0, np.int32)
        return cls(np.empty((1, 1), np.uint8), positions, slots, starts, values.ravel())
