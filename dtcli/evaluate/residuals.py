"""How far a regression tree's answers fall from the true numbers. An undefined figure is NaN."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dtcli.data.table import Floats
from dtcli.evaluate.confusion import ratio


@dataclass(frozen=True, eq=False)
class Residuals:
    actual: Floats
    predicted: Floats
    baseline: Floats  # the mean of the rows that each row's tree was trained on
    weights: Floats

    @staticmethod
    def pooled(parts: Sequence["Residuals"]) -> "Residuals":
        columns = zip(*((it.actual, it.predicted, it.baseline, it.weights) for it in parts), strict=True)
        return Residuals(*map(np.concatenate, columns))

    def divided(self, parts: int) -> "Residuals":
        return replace(self, weights=self.weights / parts)

    @property
    def rows(self) -> int:
        return len(self.weights)

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    @property
    def headline(self) -> tuple[str, float]:
        """The one figure by which folds are compared."""
        return "rmse", self._root_mean_square(self.predicted - self.actual)

    @cached_property
    def figures(self) -> dict[str, float]:
        misses, baseline_misses = self.predicted - self.actual, self.baseline - self.actual
        mae, baseline_mae = self._mean(abs(misses)), self._mean(abs(baseline_misses))
        rmse, baseline_rmse = self._root_mean_square(misses), self._root_mean_square(baseline_misses)
        actual, predicted = self._centred(self.actual), self._centred(self.predicted)
        spread = self._root_mean_square(actual)
        correlation = self._mean(ratio(actual, spread) * ratio(predicted, self._root_mean_square(predicted)))
        unexplained = float(ratio(rmse, spread))
        return {
            "total_weight": self.total,
            "mae": mae,
            "rmse": rmse,
            "rae": float(ratio(mae, baseline_mae)),
            "rrse": float(ratio(rmse, baseline_rmse)),
            "correlation": float(np.clip(correlation, -1, 1)),
            "r2": 1 - unexplained * unexplained,
            "baseline": baseline_rmse,
            "baseline_mae": baseline_mae,
        }

    def _mean(self, values: Floats) -> float:
        return float(ratio((self.weights * values).sum(), self.total))

    def _root_mean_square(self, values: Floats) -> float:
        scale = float(abs(values).max(initial=0)) or 1.0  # a test row may be too large to square
        return scale * math.sqrt(self._mean((values / scale) ** 2))

    def _centred(self, values: Floats) -> Floats:
        shifted = values - values[0]  # so that equal values leave no spread at all
        return np.asarray(shifted - self._mean(shifted))
