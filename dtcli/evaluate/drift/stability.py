"""The population stability index of two sets of shares, and whether chance could have given it."""

import math
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats

MODERATE, MAJOR = 0.1, 0.25  # the usual limits in credit scoring
FALSE_ALARMS = 0.01  # the chance that a report calls anything a shift, where there is none
VERDICTS = STABLE, CHANCE, MODERATE_SHIFT, MAJOR_SHIFT = (
    "stable",
    "could be chance",
    "moderate shift",
    "major shift",
)


class Shares(NamedTuple):
    of_bins: Floats
    rows: float


class Stability(NamedTuple):
    psi: float
    p: float  # of so large a difference between two samples of one population
    verdict: str

    @classmethod
    def of(cls, before: Shares, after: Shares, comparisons: int = 1) -> "Stability":
        """`comparisons` is how many the report makes, since each is a chance of a false alarm."""
        psi, p = stability_index(before, after), g_test(before, after)
        if psi < MODERATE:
            return cls(psi, p, STABLE)
        if p > FALSE_ALARMS / comparisons:
            return cls(psi, p, CHANCE)
        return cls(psi, p, MODERATE_SHIFT if psi < MAJOR else MAJOR_SHIFT)

    @property
    def shifted(self) -> bool:
        return self.verdict in (MODERATE_SHIFT, MAJOR_SHIFT)

    @property
    def severity(self) -> tuple[int, float]:
        return VERDICTS.index(self.verdict), self.psi


def stability_index(before: Shares, after: Shares) -> float:
    """The sum of (after - before) * ln(after / before). A bin counts for at least half a row."""
    used = (before.of_bins > 0) | (after.of_bins > 0)
    larger = np.maximum(before.of_bins, after.of_bins)[used]  # the half row must not reverse a change
    old, new = (np.maximum(it.of_bins[used], np.minimum(0.5 / it.rows, larger)) for it in (before, after))
    return float(((new - old) * np.log(new / old)).sum())


def g_test(before: Shares, after: Shares) -> float:
    """The p of the likelihood-ratio test that both come from one population."""
    counts = np.array([it.of_bins * it.rows for it in (before, after)])
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    filled = counts > 0
    g = 2 * float((counts[filled] * np.log(counts[filled] / expected[filled])).sum())
    return _chi_squared_tail(g, counts.shape[1] - 1)


def _chi_squared_tail(statistic: float, degrees: int) -> float:
    """By the finite series that whole degrees of freedom allow."""
    if statistic <= 0 or not degrees:
        return 1.0
    half, odd = statistic / 2, degrees % 2
    powers = (step + odd / 2 for step in range(degrees // 2))
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(series + math.erfc(math.sqrt(half)) if odd else series, 1.0)
