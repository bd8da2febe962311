"""The most that rounding can part the grower's impurities at a node from the proof's.

The unit is the last place of n·log₂n, for a node of n rows, since no term or sum of terms is larger. A
figure that is worked out in full is off by a few units. But a sweep keeps a running sum, which each row may
put off by another. It starts at the first row, or afresh at each block of under 2√n.
"""

import math
from typing import NamedTuple

IN_FULL = 128  # units, for a comparison of two figures: its logarithms, products and sums


class Rounding(NamedTuple):
    """Of the difference between the impurities of two cuts."""

    fixed: float
    per_row: float  # that lies between them
    most: float

    @classmethod
    def at(cls, rows: float) -> "Rounding":
        unit = math.ulp(rows * math.log2(rows + 1))
        fixed = (IN_FULL + 4 * math.sqrt(rows)) * unit
        return cls(fixed, unit, fixed + rows * unit)
