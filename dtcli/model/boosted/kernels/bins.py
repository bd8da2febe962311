"""Finding each number's bin."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, uchar


def bin_numbers(
    values: cython.const[double][::1], thresholds: cython.const[double][::1], codes: uchar[::1]
) -> None:
    """There are 255 thresholds, padded with infinity, so each search takes eight steps and no branch."""
    with cython.nogil:
        for i in range(values.shape[0]):
            value: double = values[i]
            below: Index = 0
            for halving in range(8):
                step: Index = 128 >> halving
                below += step * (thresholds[below + step - 1] < value)
            codes[i] = below + 1 if value == value else 0
