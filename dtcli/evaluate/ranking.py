"""How well the probability of one class ranks that class's rows above the others.

A tree answers with few distinct probabilities, so rows are tallied by probability and then forgotten.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats
from dtcli.evaluate.confusion import ratio


class Tally(NamedTuple):
    scores: Floats  # distinct and rising
    weights: Floats  # of the rows with each score

    @staticmethod
    def of(scores: Floats, weights: Floats | None) -> "Tally":
        """None means that every row weighs 1, when a plain sort will do: several times quicker."""
        if weights is None:
            distinct, counts = np.unique(scores, return_counts=True)
            return Tally(distinct, counts.astype(np.float64))
        distinct, positions = np.unique(scores, return_inverse=True)
        return Tally(distinct, np.bincount(positions, weights).astype(np.float64))

    @staticmethod
    def pooled(parts: Sequence["Tally"]) -> "Tally":
        return Tally.of(*map(np.concatenate, zip(*parts, strict=True)))

    def from_each(self, scores: Floats, inclusive: bool = True) -> Floats:
        """The weight at or above each of `scores`; or, if not `inclusive`, just above."""
        tails = np.append(np.cumsum(self.weights[::-1])[::-1], 0.0)
        return tails[np.searchsorted(self.scores, scores, "left" if inclusive else "right")]


class Ranking(NamedTuple):
    positives: Tally
    negatives: Tally

    @staticmethod
    def of(scores: Floats, positive: Flags, weights: Floats | None) -> "Ranking":
        sides = positive, ~positive
        return Ranking(
            *(Tally.of(scores[side], None if weights is None else weights[side]) for side in sides)
        )

    @staticmethod
    def pooled(parts: Sequence["Ranking"]) -> "Ranking":
        return Ranking(*map(Tally.pooled, zip(*parts, strict=True)))

    @property
    def roc_area(self) -> float:
        """The chance that a positive row outranks a negative one, with ties counting half."""
        scores, weights = self.positives
        above = (self.negatives.from_each(scores) + self.negatives.from_each(scores, inclusive=False)) / 2
        return float(1 - ratio((weights * above).sum(), weights.sum() * self.negatives.weights.sum()))

    @property
    def prc_area(self) -> float:
        """Average precision: the precision at each positive row's score, averaged over those rows."""
        scores, weights = self.positives
        hits = self.positives.from_each(scores)
        precisions = hits / (hits + self.negatives.from_each(scores))
        return float(ratio((weights * precisions).sum(), weights.sum()))
