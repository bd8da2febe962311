"""Gauss-Legendre quadrature from 0 to 1. numpy's own uses LAPACK, whose last digits differ by platform."""

from functools import cache

import numpy as np

from dtcli.data.table import Floats

NEWTON_STEPS = 6  # each doubles the digits that are right


@cache
def quadrature(count: int) -> tuple[Floats, Floats]:
    """Points and weights that integrate exactly any polynomial of a degree below twice `count`."""
    roots = np.cos(np.pi * (np.arange(count) + 0.75) / (count + 0.5)).round(10)
    for _ in range(NEWTON_STEPS):
        value, slope = _legendre(count, roots)
        roots = roots - value / slope
    _, slope = _legendre(count, roots)
    return (1 - roots) / 2, 1 / ((1 - roots * roots) * slope * slope)


def _legendre(degree: int, x: Floats) -> tuple[Floats, Floats]:
    """The polynomial's values and slopes."""
    lower, value = np.ones(len(x)), x
    for n in range(2, degree + 1):
        lower, value = value, ((2 * n - 1) * x * value - (n - 1) * lower) / n
    return value, degree * (x * value - lower) / (x * x - 1)
