"""A model's answers on test rows, as sums that can be pooled over folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.intervals import wilson_interval
from dtcli.evaluate.metrics.rows import in_order
from dtcli.model.base import Model
from dtcli.ranking.histogram import Histogram, ratio
from dtcli.ranking.measures import RankingMetrics, brier, log_loss, rankings_of
from dtcli.runtime import threads

BLOCK_CELLS = 1 << 19  # probabilities held at once by a thread
LEAST_BLOCK = 2048  # rows: with fewer, the calls made for each class cost more than their work


class Sums(NamedTuple):
    """Over rows, by weight. An error is how far a probability is from 1 for the true class, else from 0."""

    rows: float
    squared_weights: float
    errors: float
    squared_errors: float
    prior_errors: float
    prior_squared_errors: float
    prior_correct: float


@dataclass(frozen=True, eq=False)
class Score:
    confusion: Confusion
    sums: Sums
    rankings: tuple[RankingMetrics, ...]  # by class
    repeats: int = 1  # how often those count each row

    @staticmethod
    def of(actual: Ints, predicted: Ints, probabilities: Floats, weights: Floats, prior: Floats) -> "Score":
        """`prior` is the answer, for every row, of the predictor that relative errors compare with."""
        confusion = Confusion.of(actual, predicted, weights, len(prior))
        rankings, errors, squared_errors = rankings_of(actual, probabilities, weights), 0.0, 0.0
        for ranking in rankings:
            for (values, tallied), truth in zip(ranking, (1, 0), strict=True):
                errors += (tallied * abs(values - truth)).sum()
                squared_errors += (tallied * (values - truth) ** 2).sum()
        totals = confusion.actual
        sums = Sums(
            rows=len(actual),
            squared_weights=(weights**2).sum(),
            errors=errors,
            squared_errors=squared_errors,
            prior_errors=(totals * 2 * (1 - prior)).sum(),
            prior_squared_errors=(totals * ((prior**2).sum() - 2 * prior + 1)).sum(),
            prior_correct=totals[prior.argmax()],
        )
        return Score(confusion, sums, rankings)

    @staticmethod
    def pooled(parts: Sequence["Score"]) -> "Score":
        if len(parts) == 1:
            return parts[0]
        return Score(
            Confusion.pooled([part.confusion for part in parts]),
            Sums(*map(math.fsum, zip(*(part.sums for part in parts), strict=True))),
            tuple(map(RankingMetrics.pooled, zip(*(part.rankings for part in parts), strict=True))),
        )

    def divided(self, parts: int) -> "Score":
        values, weights = self.confusion.cells
        confusion = Confusion(self.confusion.classes, Histogram(values, weights / parts))
        return Score(confusion, Sums(*(it / parts for it in self.sums)), self.rankings, parts)

    def ranking(self, label: int) -> RankingMetrics:
        """With each row counted once."""
        return RankingMetrics(
            *(Histogram(it.values, it.weights / self.repeats) for it in self.rankings[label])
        )

    @property
    def rows(self) -> int:
        return int(self.sums.rows)

    @property
    def total(self) -> float:
        return self.confusion.total

    @property
    def headline(self) -> tuple[str, float]:
        """The one figure by which folds are compared."""
        return "accuracy", self.confusion.accuracy

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the training rows' commonest class."""
        return float(ratio(self.sums.prior_correct, self.confusion.total))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy. Uneven weights count as Kish's effective number of rows."""
        size = ratio(self.confusion.total**2, self.sums.squared_weights)
        low, high = wilson_interval(np.array(self.confusion.accuracy), size)
        return float(low), float(high)

    @property
    def errors(self) -> dict[str, float]:
        sums, cells = self.sums, self.confusion.total * len(self.rankings)
        return {
            "mae": float(ratio(sums.errors, cells)),
            "rmse": math.sqrt(ratio(sums.squared_errors, cells)),
            "rae": float(ratio(sums.errors, sums.prior_errors)),
            "rrse": math.sqrt(ratio(sums.squared_errors, sums.prior_squared_errors)),
        }

    @property
    def log_loss(self) -> float:
        return log_loss(self.rankings)

    @property
    def brier(self) -> float:
        return brier(self.rankings)

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        return self.confusion.per_class() | {
            "roc_area": np.array([ranking.roc_area for ranking in self.rankings]),
            "prc_area": np.array([ranking.prc_area for ranking in self.rankings]),
            "ks": np.array([ranking.ks for ranking in self.rankings]),
        }

    @property
    def weighted_average(self) -> dict[str, float]:
        """Each per-class rate, averaged by the classes' weights; undefined if it is for a class with rows."""
        shares = ratio(self.confusion.actual, self.confusion.total)
        return {
            name: float((figures * shares)[shares != 0].sum())
            for name, figures in self.per_class.items()
            if name not in ("tp", "fn", "fp", "tn")
        }

    def to_json(self, classes: Sequence[str]) -> dict[str, Any]:
        return {
            "classes": classes,
            **self.confusion.to_json(),
            "accuracy_interval": self.interval,
            "baseline": self.baseline,
            **self.errors,
            "log_loss": self.log_loss,
            "brier": self.brier,
            "ks": self.weighted_average["ks"],
            "per_class": [
                {"class": name, **{key: float(figures[index]) for key, figures in self.per_class.items()}}
                for index, name in enumerate(classes)
            ],
            "weighted_average": self.weighted_average,
        }


def score(model: Model, table: Table, rows: Ints | None, training_counts: Floats) -> Score:
    """Test `model` on `rows`. `training_counts` is the weight of each class in its training rows."""
    prior = (training_counts + 1) / (training_counts + 1).sum()

    def score_block(block: Ints) -> Score:
        probabilities = model.probabilities(table, block)
        return Score.of(
            table.target[block], model.choose(probabilities), probabilities, table.weights[block], prior
        )

    counted = in_order(table, rows)
    blocks = np.array_split(counted, len(counted) // max(BLOCK_CELLS // len(prior), LEAST_BLOCK) + 1)
    runs = (blocks[at : at + 32] for at in range(0, len(blocks), 32))  # each block's tallies take memory
    result = Score.pooled([Score.pooled(threads.each(score_block, run)) for run in runs])
    if not table.counted and table.groups is None:
        return result
    cases, squares = sampling.cases(table, counted), sampling.squared_weights(table, counted)
    return replace(result, sums=result.sums._replace(rows=cases, squared_weights=squares))
