"""Thresholds: moved down to a training value, or shortened as far as the same training rows allow."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.learn.greedy.thresholds import _floors


def threshold(below, above, **options):
    rows = pd.DataFrame({"x": [below, above] * 3, "y": ["a", "b"] * 3})
    return dtcli.train(rows, **options).learnt.tree.tests(0)[0].parameters[0]


def shortest(below, above):
    """By exact arithmetic on the numbers as they are written. The higher wins a tie."""
    low, high = Fraction(repr(below)), Fraction(repr(above))
    for place in range(20, -20, -1):
        step = Fraction(10) ** place
        if between := range(math.ceil(low / step), math.ceil(high / step)):
            return float(step * min(between, key=lambda k: (abs(k * step - (low + high) / 2), -k)))


@pytest.mark.parametrize(
    ("below", "above", "short", "by_the_book"),
    [
        (1.9, 3.0, 2, 2.45),
        (0.6, 1.0, 0.8, 0.8),
        (95.0, 100.0, 98, 97.5),
        (0.36, 0.403, 0.4, 0.3815),
        (0.045671, 0.049213, 0.047, 0.047),
        (118_250.0, 131_075.0, 120_000, 120_000),
        (-0.31415, 0.2, 0, -0.0),
        (-7.4321, -7.0, -7.2, -7.2),
        (1.0, 2.0, 1, 1.5),
    ],
)
def test_a_midpoint_is_shortened_unless_it_is_short_enough(below, above, short, by_the_book):
    assert threshold(below, above, algorithm="c50") == short
    assert threshold(below, above, algorithm="cart", prune="none") == by_the_book
    assert threshold(below, above, algorithm="id3", midpoints=True) == pytest.approx((below + above) / 2)
    assert threshold(below, above) == below


def test_the_shortest_decimal_is_found_at_any_scale():
    random = np.random.default_rng(1)
    for _ in range(150):
        power, start = random.integers(-12, 9), random.integers(-(10**6), 10**6)
        below, above = (
            float(f"{it}e{power}") for it in (start, start + random.integers(1, 10 ** random.integers(1, 7)))
        )
        found, best = threshold(below, above, algorithm="id3", midpoint_digits=0), shortest(below, above)

        assert below <= found < above
        assert found == best or found + best == pytest.approx(below + above, rel=1e-12)  # a tie


@pytest.mark.parametrize(
    "ends", [(1.0, math.nextafter(1, 2)), (1e-300, 3e-300), (-1e300, 1e300), (1.5, 1e300)]
)
def test_extreme_neighbours_are_still_separated(ends):
    assert ends[0] <= threshold(*ends, algorithm="id3", midpoint_digits=0) < ends[1]


def test_shortening_changes_no_training_rows_way():
    random = np.random.default_rng(2)
    rows = pd.DataFrame(random.normal(size=(300, 3)), columns=list("abc")).assign(
        y=random.choice(["p", "q"], 300)
    )

    short, full = (
        dtcli.train(rows, algorithm="id3", **it) for it in ({"midpoint_digits": 0}, {"midpoints": True})
    )

    assert short.leaf_numbers(rows).tolist() == full.leaf_numbers(rows).tolist()
    assert len(short.export("rules")) < 0.7 * len(full.export("rules"))


@pytest.mark.parametrize("seed", range(12))
def test_a_threshold_moves_down_to_the_greatest_value_that_it_lets_through(seed):
    random = np.random.default_rng(seed)
    scale = [1, 1e-310, 1.7e308, 1e-3][seed % 4]
    values = random.uniform(-1, 1, 400).round(1 + seed % 5) ** [1, 15, 3][seed % 3] * scale
    values[:20] = np.nan
    rows, cuts = np.arange(seed % 2, 400, 1 + seed % 2), random.choice(values[20:], 1 + seed**2) * 0.99

    expected = [values[rows].max(where=values[rows] <= cut, initial=-np.inf) for cut in cuts]
    assert _floors(values, rows, cuts).tolist() == expected
