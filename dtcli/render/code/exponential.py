"""exp in exported code, by the steps of the kernel `exp_all`, so that every digit agrees."""

import math
from collections.abc import Callable

LARGEST_POWER = 40.0
TERMS = 8


def exp_series(x: str, write: Callable[[float], str]) -> str:
    """Taylor's series, by Horner's rule. Given a 256th of the power, it is then squared eight times."""
    series = write(1 / math.factorial(TERMS))
    for term in reversed(range(TERMS)):
        series = f"{write(1 / math.factorial(term))} + {x} * ({series})"
    return series
