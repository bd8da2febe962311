"""One metric, read from an evaluation."""

import math
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import Evaluation, FoldResult
from dtcli.learn.metrics import ACCURACY, BRIER, COST, LOG_LOSS, MAE, ROC_AREA, Metric
from dtcli.ranking.measures import brier, log_loss, rankings_of


class Scoring(NamedTuple):
    metric: Metric
    positive: int | None = None  # the class whose ROC area counts; without one, all do, by their shares

    def of(self, evaluation: Evaluation) -> float:
        """Over all its rows, as eval gives it. NaN for the ROC area of rows of one class."""
        score, metric = evaluation.score, self.metric
        if not isinstance(score, Score):
            return score.figures[metric.key]
        if metric == ROC_AREA and self.positive is not None:
            return score.rankings[self.positive].roc_area
        if metric == ROC_AREA:
            return score.weighted_average["roc_area"]
        if metric == COST:
            return evaluation.mean_costs["cost"]
        if metric == ACCURACY:
            return score.confusion.accuracy
        return (log_loss if metric == LOG_LOSS else brier)(score.rankings)

    def by_fold(self, evaluation: Evaluation) -> list[float]:
        """Of each fold that has one. Which those are depends on the rows alone."""
        tested = (it for it in evaluation.folds if it.score.rows)
        figures = (self.of(Evaluation(evaluation.method, evaluation.classes, [it])) for it in tested)
        return [it for it in figures if not math.isnan(it)]

    def on_training_rows(self, evaluation: Evaluation) -> float | None:
        """If the models were tried on them."""
        fits: list[FoldResult] = [it.training for it in evaluation.folds if it.training]
        return self.of(Evaluation(evaluation.method, evaluation.classes, fits)) if fits else None

    def baseline(self, evaluation: Evaluation, training_totals: Floats) -> float:
        """Of one leaf."""
        score, metric = evaluation.score, self.metric
        if not isinstance(score, Score):
            return score.baseline_mae if metric == MAE else score.baseline_rmse
        if metric in (LOG_LOSS, BRIER):
            classes = np.arange(len(training_totals), dtype=np.int32)
            shares = np.broadcast_to(training_totals / training_totals.sum(), (len(classes), len(classes)))
            rankings = rankings_of(classes, shares, score.confusion.actual)
            return (log_loss if metric == LOG_LOSS else brier)(rankings)
        if metric == COST:
            return evaluation.mean_costs["baseline_cost"]
        return 0.5 if metric == ROC_AREA else score.baseline
