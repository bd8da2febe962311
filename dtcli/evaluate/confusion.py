"""The figures that follow from predicted classes alone. An undefined figure is NaN."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtcli.data.table import Floats, Ints


def ratio(top: Any, bottom: Any) -> Any:
    """`top / bottom` for numbers or arrays, and NaN where `bottom` is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


@dataclass(frozen=True, eq=False)
class Confusion:
    matrix: Floats  # the weight of the rows, by true class and then by predicted class

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, weights: Floats, classes: int) -> "Confusion":
        cells = np.bincount(actual.astype(np.intp) * classes + predicted, weights, classes * classes)
        return cls(cells.astype(np.float64, copy=False).reshape(classes, classes))

    @property
    def actual(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=1))

    @property
    def predicted(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=0))

    @property
    def total(self) -> float:
        return float(self.actual.sum())

    @property
    def correct(self) -> float:
        return float(self.matrix.trace())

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
        actual, predicted, tp = self.actual, self.predicted, self.matrix.diagonal()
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

    def mistakes(self, limit: int) -> list[tuple[int, int]]:
        """The heaviest (true, predicted) pairs that differ, heaviest first."""
        actual, predicted = np.nonzero(self.matrix - np.diag(self.matrix.diagonal()))
        order = np.argsort(-self.matrix[actual, predicted], kind="stable")[:limit]
        return list(zip(actual[order].tolist(), predicted[order].tolist(), strict=True))

    def to_json(self) -> dict[str, Any]:
        return {
            "total_weight": self.total,
            "correct": self.correct,
            "accuracy": self.accuracy,
            "kappa": self.kappa,
            "confusion": [
                [int(x) if x.is_integer() and x < 2**53 else x for x in row] for row in self.matrix.tolist()
            ],
        }
