"""Writing the words that packing.py describes."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import longlong, uchar


def pack(
    rows: cython.const[cython.int][::1],
    codes: cython.const[uchar][:, ::1],
    target: cython.const[cython.int][::1],
    shifts: cython.const[longlong][::1],
    class_shift: Index,
    words: longlong[::1],
) -> None:
    with cython.nogil:
        for i in range(rows.shape[0]):
            row: Index = rows[i]
            word: longlong = cython.cast(longlong, target[row]) << class_shift
            for slot in range(shifts.shape[0]):
                word |= cython.cast(longlong, codes[row, slot]) << shifts[slot]
            words[i] = word
