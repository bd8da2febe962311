"""How far a regression tree's answers fall from the true numbers. An undefined figure is NaN."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.ranking.histogram import ratio


class Residuals(NamedTuple):
    """Of some rows, by weight. The baseline answers the mean of the rows that a row's tree was trained on."""

    rows: int
    total: float
    mae: float
    rmse: float
    baseline_mae: float
    baseline_rmse: float
    actual_mean: float
    predicted_mean: float
    actual_spread: float
    predicted_spread: float
    correlation: float

    @staticmethod
    def of(actual: Floats, predicted: Floats, baseline: float, weights: Floats) -> "Residuals":
        misses, baseline_misses, none = abs(predicted - actual), abs(baseline - actual), np.zeros(len(actual))
        errors = misses, misses, baseline_misses, baseline_misses
        return _merged(none + 1, weights, *errors, actual, predicted, none, none, none)

    @staticmethod
    def pooled(parts: Sequence["Residuals"]) -> "Residuals":
        return _merged(*np.array([part for part in parts if part.rows]).reshape(-1, len(Residuals._fields)).T)

    def divided(self, parts: int) -> "Residuals":
        return self._replace(total=self.total / parts)

    @property
    def headline(self) -> tuple[str, float]:
        """The one figure by which folds are compared."""
        return "rmse", self.rmse

    @property
    def figures(self) -> dict[str, float]:
        unexplained = float(ratio(self.rmse, self.actual_spread))
        return {
            "total_weight": self.total,
            "mae": self.mae,
            "rmse": self.rmse,
            "rae": float(ratio(self.mae, self.baseline_mae)),
            "rrse": float(ratio(self.rmse, self.baseline_rmse)),
            "correlation": self.correlation,
            "r2": 1 - unexplained * unexplained,
            "baseline": self.baseline_rmse,
            "baseline_mae": self.baseline_mae,
        }


class _Moments(NamedTuple):
    mean: float
    spread: float
    offsets: Floats  # by set of rows, in spreads: its mean's distance from this one
    spreads: Floats  # and its own spread


def _merged(*columns: Any) -> Residuals:
    """From each field's values for several sets of rows. A lone row is a set with no spread."""
    each = Residuals._make(columns)
    total = float(np.sum(each.total))

    def mean(values: Any) -> float:
        return float(ratio((each.total * values).sum(), total))

    def root_mean_square(values: Any) -> float:
        scale = float(abs(values).max(initial=0)) or 1.0  # a test row may be too large to square
        return scale * math.sqrt(mean((values / scale) ** 2))

    def moments(means: Any, spreads: Any) -> _Moments:
        origin = means[0] if len(means) else 0.0  # so that equal values leave no spread at all
        offsets = means - origin - (shift := mean(means - origin))
        spread = math.hypot(root_mean_square(offsets), root_mean_square(spreads))
        return _Moments(float(origin + shift), spread, ratio(offsets, spread), ratio(spreads, spread))

    actual = moments(each.actual_mean, each.actual_spread)
    predicted = moments(each.predicted_mean, each.predicted_spread)
    within = actual.spreads * predicted.spreads * np.nan_to_num(each.correlation)
    correlation = mean(actual.offsets * predicted.offsets + within)
    return Residuals(
        int(np.sum(each.rows)),
        total,
        mean(each.mae),
        root_mean_square(each.rmse),
        mean(each.baseline_mae),
        root_mean_square(each.baseline_rmse),
        actual.mean,
        predicted.mean,
        actual.spread,
        predicted.spread,
        float(np.clip(correlation, -1, 1)),
    )
