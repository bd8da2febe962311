"""Making the sorted lists. kernels/coding.py describes their entries, and kernels/stack.py their use."""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Column, Floats, Ints
from dtcli.learn.greedy.kernels import coding
from dtcli.model.buffers import view
from dtcli.model.tolerance import SAME_VALUE, TINY
from dtcli.runtime import scratch

Lists = NDArray[np.int64]
Spacing = tuple[int, int, int, int]

_SORTING_SLOWLY = threading.Lock()  # an argsort takes memory that no budget sees


class NumberCodes(NamedTuple):
    values: int  # how many differ
    spacing: Spacing
    denominator: float  # 0 unless they are coded as decimals


def sort_labels(column: Column, entries: Lists) -> None:
    np.left_shift(np.bitwise_and(column, coding.LAST_CODE, out=entries), 32, out=entries)
    coding.attach_rows(view(entries), 0xFFFFFFFF)
    _shorten(entries, _sort_coded(entries))


def sort_numbers(column: Column, entries: Lists) -> NumberCodes:
    if denominator := coding.code_decimals(view(column), view(entries)):
        known, spacing = _sort_coded(entries), _decimal_spacing(denominator)
    else:
        values = _sort_floats(column, entries)
        known, spacing = len(values), _code_floats(values, entries)
    _shorten(entries, known)
    return NumberCodes(coding.count_codes(view(entries[:known])), spacing, denominator)


def select(source: Lists, new_rows: Ints, target: Lists, rows: int) -> None:
    """Make the list of so many `rows`, those that have a new number. `target` has room for one more."""
    last = source[len(new_rows) - 1] if len(new_rows) else 0
    known = source[: ~last if last < 0 else len(new_rows)]
    _shorten(target[:rows], coding.select(view(known), view(new_rows), view(target)))


def _shorten(entries: Lists, size: int) -> None:
    if size < len(entries):
        entries[-1] = ~size


def _sort_coded(entries: Lists) -> int:
    """Returns how many are known."""
    entries.sort()
    return int(entries.searchsorted(coding.LAST_CODE << 32))


def _decimal_spacing(denominator: float) -> Spacing:
    """The only doubt is about two values that are just the tolerance apart, where rounding decides."""
    step, tiny = round(SAME_VALUE * denominator), max(round(TINY * denominator) - 1, 0)
    return step, step, coding.ZERO_CODE - tiny, coding.ZERO_CODE + tiny


def _sort_floats(column: Column, entries: Lists) -> Floats:
    """Put the rows in order, as yet without codes, and return the known values.

    Sorting keys that hold their own row is several times quicker than an argsort.
    """
    with np.errstate(over="ignore"):  # floats from 0 up have the same order as their bits
        np.subtract(column, np.fmin.reduce(column, initial=np.inf), out=entries.view(np.float64))
    row_mask = (1 << len(column).bit_length()) - 1
    with scratch.in_memory():
        values = scratch.empty(len(column))
    coding.attach_rows(view(entries), row_mask)
    entries.sort()
    known = coding.finish_sort(view(column), view(entries), row_mask, view(values))
    if known >= 0:
        return values[:known]
    with _SORTING_SLOWLY:
        entries[:] = np.argsort(column, kind="stable")
    return scratch.take(column, entries, out=values)[: np.count_nonzero(~np.isnan(column))]


def _code_floats(values: Floats, entries: Lists) -> Spacing:
    near, far = coding.code_floats(view(entries), view(values))
    tiny = entries[values.searchsorted(-TINY, "right") : values.searchsorted(TINY)]
    return (near, far, tiny[0] >> 32, tiny[-1] >> 32) if len(tiny) else (near, far, 0, 0)
