"""How well the probability of one class ranks that class's rows above the others.

A tree answers with few distinct probabilities, so rows are tallied by probability and then forgotten.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats, Ints
from dtcli.ranking.histogram import Histogram, ratio

LEAST_PROBABILITY = float(np.finfo(np.float64).eps)  # in log loss, as in scikit-learn


class RankingMetrics(NamedTuple):
    positives: Histogram
    negatives: Histogram

    @staticmethod
    def of(scores: Floats, positive: Flags, weights: Floats) -> "RankingMetrics":
        return RankingMetrics(*(Histogram.of(scores[side], weights[side]) for side in (positive, ~positive)))

    @staticmethod
    def pooled(parts: Sequence["RankingMetrics"]) -> "RankingMetrics":
        return RankingMetrics(*map(Histogram.pooled, zip(*parts, strict=True)))

    @property
    def scores(self) -> Histogram:
        """Of all the rows."""
        return Histogram.pooled(self)

    @property
    def roc_area(self) -> float:
        """The chance that a positive row outranks a negative one, with ties counting half."""
        scores, weights = self.positives
        above = self.negatives.above(scores)
        return float(1 - ratio((weights * above).sum(), weights.sum() * self.negatives.weights.sum()))

    @property
    def prc_area(self) -> float:
        """Average precision: the precision at each positive row's score, averaged over those rows."""
        scores, weights = self.positives
        hits = self.positives.from_each(scores)
        precisions = hits / (hits + self.negatives.from_each(scores))
        return float(ratio((weights * precisions).sum(), weights.sum()))

    @property
    def ks(self) -> float:
        """Kolmogorov and Smirnov's: the most by which true and false positive rates differ."""
        cuts = np.concatenate([side.values for side in self])
        recall, alarms = (ratio(side.from_each(cuts), side.weights.sum()) for side in self)
        return float(np.abs(recall - alarms).max()) if len(cuts) else np.nan


Rankings = Sequence[RankingMetrics]  # of each class against the rest


def rankings_of(actual: Ints, probabilities: Floats, weights: Floats) -> tuple[RankingMetrics, ...]:
    by_class = enumerate(np.ascontiguousarray(probabilities.T))
    return tuple(RankingMetrics.of(scores, actual == label, weights) for label, scores in by_class)


def log_loss(rankings: Rankings) -> float:
    """The mean of -ln(the probability given to the true class). A certain mistake counts as about 36."""
    given, weights = map(np.concatenate, zip(*(it.positives for it in rankings), strict=True))
    losses = -np.log(given.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    return float(ratio((weights * losses).sum(), weights.sum()))


def brier(rankings: Rankings) -> float:
    """The mean squared error of the probabilities, summed over the classes. Of two, only one counts."""
    errors = sum(
        (weights * (scores - truth) ** 2).sum()
        for ranking in rankings
        for (scores, weights), truth in zip(ranking, (1, 0), strict=True)
    )
    mean = float(ratio(errors, sum(it.positives.weights.sum() for it in rankings)))
    return mean / 2 if len(rankings) == 2 else mean
