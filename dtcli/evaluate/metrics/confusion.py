"""The figures that follow from predicted classes alone. An undefined figure is NaN."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.ranking.histogram import Histogram, ratio


@dataclass(frozen=True, eq=False)
class Confusion:
    """Only the cells with rows are kept: a matrix of thousands of classes is nearly empty."""

    classes: int
    cells: Histogram  # of true class × classes + predicted class

    @staticmethod
    def of(actual: Ints, predicted: Ints, weights: Floats, classes: int) -> "Confusion":
        return Confusion(classes, Histogram.of(actual.astype(np.int64) * classes + predicted, weights))

    @staticmethod
    def pooled(parts: Sequence["Confusion"]) -> "Confusion":
        return Confusion(parts[0].classes, Histogram.pooled([part.cells for part in parts]))

    @cached_property
    def matrix(self) -> Floats:
        """The weight of the rows, by true class and then by predicted class."""
        matrix = np.zeros((self.classes, self.classes))
        matrix.flat[self.cells.values] = self.cells.weights
        return matrix

    @cached_property
    def actual(self) -> Floats:
        return self._by_class(self.cells.values // self.classes, self.cells.weights)

    @cached_property
    def predicted(self) -> Floats:
        return self._by_class(self.cells.values % self.classes, self.cells.weights)

    @cached_property
    def hits(self) -> Floats:
        actual, predicted = np.divmod(self.cells.values, self.classes)
        return self._by_class(actual, self.cells.weights * (actual == predicted))

    def _by_class(self, labels: Ints, weights: Floats) -> Floats:
        return np.bincount(labels, weights, self.classes).astype(np.float64)

    @property
    def total(self) -> float:
        return float(self.actual.sum())

    @property
    def correct(self) -> float:
        return float(self.hits.sum())

    @property
    def wrong(self) -> float:
        return self.total - self.correct

    @property
    def accuracy(self) -> float:
        return float(ratio(self.correct, self.total))

    @property
    def kappa(self) -> float:
        chance = float((ratio(self.actual, self.total) * ratio(self.predicted, self.total)).sum())
        return 1.0 if math.isclose(chance, 1, rel_tol=1e-15) else (self.accuracy - chance) / (1 - chance)

    def per_class(self) -> dict[str, Floats]:
        """Each figure for every class, taken as the positive one against all the others."""
        actual, predicted, tp = self.actual, self.predicted, self.hits
        others = self.total - actual
        fn, fp = actual - tp, predicted - tp
        tn = np.maximum(others - fp, 0)  # fractional weights can leave it a hair below 0
        return {
            "tp": tp,
            "fn": fn,
            "fp": fp,
            "tn": tn,
            "tp_rate": ratio(tp, actual),
            "fn_rate": ratio(fn, actual),
            "fp_rate": ratio(fp, others),
            "tn_rate": ratio(tn, others),
            "precision": ratio(tp, predicted),
            "recall": ratio(tp, actual),
            "f1": ratio(2 * tp, actual + predicted),
            "mcc": ratio(
                tp * tn - fp * fn, np.sqrt(actual * others * predicted * (predicted.sum() - predicted))
            ),
        }

    def mistakes(self, limit: int) -> list[tuple[int, int, float]]:
        """The true class, predicted class and weight of the heaviest cells off the diagonal."""
        actual, predicted = np.divmod(self.cells.values, self.classes)
        order = np.argsort(-self.cells.weights, kind="stable")
        wrong = order[(actual != predicted)[order]][:limit]
        return [(int(actual[at]), int(predicted[at]), float(self.cells.weights[at])) for at in wrong]

    def to_json(self) -> dict[str, Any]:
        whole = not (self.cells.weights % 1).any() and self.total < 2**53
        return {
            "total_weight": self.total,
            "correct": self.correct,
            "accuracy": self.accuracy,
            "kappa": self.kappa,
            "confusion": self.matrix.astype(np.int64) if whole else self.matrix,
        }
