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


@cache
def rules(most: int) -> tuple[Floats, Floats]:
    """Row k has the points, or the weights, of the rule with k + 1 of them."""
    points, weights = np.zeros((2, most, most))
    for count in range(1, most + 1):
        points[count - 1, :count], weights[count - 1, :count] = quadrature(count)
    return points, weights


def _legendre(degree: int, x: Floats) -> tuple[Floats, Floats]:
    """The polynomial's values and slopes."""
    lower, value = np.ones(len(x)), x
    for n in range(2, degree + 1):
        lower, value = value, ((2 * n - 1) * x * value - (n - 1) * lower) / n
    return value, degree * (x * value - lower) / (x * x - 1)
