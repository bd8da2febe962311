"""A metric as a loss for each row, which gives its standard error and paired tests."""

import numpy as np

from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.learn.metrics import COST, LOG_LOSS, MAE, OF_PROBABILITIES, ROC_AREA, Metric
from dtcli.model.base import Model
from dtcli.ranking.measures import LEAST_PROBABILITY, RankingMetrics


def row_losses(metric: Metric, model: Model, table: Table, rows: Ints, positive: int | None = None) -> Floats:
    """Their weighted mean is the metric, or 1 less it if more is better; for RMSE, its square."""
    actual = table.target[rows]
    if metric not in OF_PROBABILITIES:
        answers = model.predict(table, rows)
        if metric == MAE:
            return np.asarray(abs(answers - actual))
        return np.asarray(table.losses(rows, answers, model.costs if metric == COST else None), float)
    probabilities = model.probabilities(table, rows)
    if metric == ROC_AREA:
        return _ranking_losses(probabilities, actual, table.weights[rows], positive)
    given = probabilities[np.arange(len(rows)), actual]
    if metric == LOG_LOSS:
        return np.asarray(-np.log(given.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)))
    errors = (probabilities**2).sum(axis=1) - 2 * given + 1
    return np.asarray(errors / 2 if probabilities.shape[1] == 2 else errors)


def _ranking_losses(probabilities: Floats, actual: Ints, weights: Floats, positive: int | None) -> Floats:
    """Of the `positive` class against the rest, or else of each class, averaged by their shares."""
    shares = np.bincount(actual, weights, probabilities.shape[1]) / weights.sum()
    labels = np.flatnonzero(shares).tolist() if positive is None else [positive]
    losses = np.zeros(len(actual))
    for label in labels:
        if np.count_nonzero(shares) < 2 or not shares[label]:  # there is no pair to put in order
            return losses + 0.5
        own = _misorderings(probabilities[:, label], actual == label, weights, shares[label])
        losses += own * (shares[label] if positive is None else 1)
    return losses


def _misorderings(scores: Floats, positive: Flags, weights: Floats, share: float) -> Floats:
    """1 less the ROC area, moved by each row's influence on it, so that their variance is DeLong's."""
    ranking = RankingMetrics.of(scores, positive, weights)
    loss = 1 - ranking.roc_area
    positives_above, negatives_above = (side.above(scores) / side.weights.sum() for side in ranking)
    of_positives = (negatives_above - loss) / share
    of_negatives = (1 - positives_above - loss) / (1 - share)
    return np.asarray(loss + np.where(positive, of_positives, of_negatives))
