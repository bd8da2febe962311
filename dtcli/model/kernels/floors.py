"""For each of some rising thresholds, the greatest value that doesn't exceed it."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double

FIRST_CELL = cython.declare(double, 0.0)  # not a literal, for which the compiler would emit a slow jump


def raise_floors(
    values: cython.const[double][::1],
    thresholds: cython.const[double][::1],
    floors: double[::1],
    before: cython.int[::1],
) -> None:
    """Raise each of the `floors` to the greatest value above the threshold before it, and up to its own.

    The thresholds' span is cut into equal cells, and `before` is room for how many lie before each cell. Most
    cells hold none, so most values need no search. The last of the floors is for the values above them all.
    """
    count: Index = thresholds.shape[0]
    last: double = before.shape[0] - 2
    lowest = thresholds[0]
    scale: double = (last - 2) / min(max(thresholds[count - 1] - lowest, 1e-200), 1e200)
    with cython.nogil:
        passed: Index = 0
        for cell in range(before.shape[0]):
            while passed < count and _cell(thresholds[passed], lowest, scale, last) < cell:
                passed += 1
            before[cell] = passed
        for i in range(values.shape[0]):
            value = values[i]
            cell = _cell(value, lowest, scale, last)
            low: Index = before[cell]
            high: Index = before[cell + 1]
            while low < high:
                middle: Index = (low + high) >> 1
                if thresholds[middle] < value:
                    low = middle + 1
                else:
                    high = middle
            if value > floors[low]:  # never for NaN
                floors[low] = value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cell(value: double, lowest: double, scale: double, last: double) -> Index:
    """It never falls as the value rises, however the sums round or overflow."""
    place = (value - lowest) * scale + 1.5
    place = place if place > FIRST_CELL else FIRST_CELL
    return cython.cast(Index, place if place < last else last)
