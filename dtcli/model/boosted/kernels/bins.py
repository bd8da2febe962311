"""Finding each number's bin."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, uchar


def bin_numbers(
    values: cython.const[double][::1], thresholds: cython.const[double][::1], codes: uchar[::1]
) -> None:
    """There are 255 thresholds, padded with infinity, so each search takes the same steps and no branch."""
    first_step: Index = 128
    while first_step > 1 and thresholds[first_step - 1] == float("inf"):
        first_step >>= 1
    with cython.nogil:
        for i in range(values.shape[0]):
            value: double = values[i]
            below: Index = 0
            step: Index = first_step
            while step:
                below += step * (thresholds[below + step - 1] < value)
                step >>= 1
            codes[i] = below + 1 if value == value else 0
