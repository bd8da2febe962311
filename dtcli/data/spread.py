"""A sample that covers the whole of a table, and needs no seed."""

import numpy as np

from dtcli.data.table import Ints

GOLDEN_STEP = 0.6180339887498949  # its multiples never fall into step with a pattern in the rows


def evenly_spread(rows: Ints, most: int) -> Ints:
    """All the rows or, of more than `most`, one from each of so many equal stretches."""
    if len(rows) <= most:
        return rows
    steps = np.arange(most)
    return rows[((steps + steps * GOLDEN_STEP % 1) * (len(rows) / most)).astype(np.int64)]
