"""exp and log from arithmetic alone. The C library's differ between platforms, and so would the models."""

from __future__ import annotations

import cython
from cython import double

LARGEST_POWER = cython.declare(cython.const[double], 40.0)  # beyond it, odds are a certainty to a float
LOG_2 = cython.declare(cython.const[double], 0.6931471805599453)


def exp_all(powers: cython.const[double][::1], out: double[::1]) -> None:
    """To ten digits, with the powers held within 40 of 0. `out` may be `powers`."""
    with cython.nogil:
        for i in range(powers.shape[0]):
            out[i] = min(max(powers[i], -LARGEST_POWER), LARGEST_POWER)
        for i in range(powers.shape[0]):  # a loop with no comparisons can work on several numbers at once
            x: double = out[i] * (1.0 / 256)
            y: double = 1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040 + x * (1.0 / 40320)))
            out[i] = 1.0 + x * (1.0 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * y))))
        for i in range(powers.shape[0]):  # that was Taylor's series for the 256th root
            y = out[i]
            for _ in range(8):
                y *= y
            out[i] = y


def exact_log(number: double) -> double:
    """The natural logarithm, with the number held between 1e-300 and 1e300."""
    x: double = min(max(number, 1e-300), 1e300)
    doublings: double = 0.0
    while x > 1.5:
        x, doublings = x * 0.5, doublings + 1.0
    while x < 0.75:
        x, doublings = x * 2.0, doublings - 1.0
    z: double = (x - 1.0) / (x + 1.0)  # log x is twice the inverse hyperbolic tangent of this
    y: double = z * z
    series: double = 1.0 / 9 + y * (1.0 / 11 + y * (1.0 / 13 + y * (1.0 / 15 + y * (1.0 / 17))))
    series = 1.0 + y * (1.0 / 3 + y * (1.0 / 5 + y * (1.0 / 7 + y * series)))
    return 2.0 * z * series + doublings * LOG_2


def log_all(numbers: cython.const[double][::1], out: double[::1]) -> None:
    """`out` may be `numbers`."""
    with cython.nogil:
        for i in range(numbers.shape[0]):
            out[i] = exact_log(numbers[i])
