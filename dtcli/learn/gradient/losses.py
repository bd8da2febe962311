"""What boosting lowers, for a number, two classes and many. Scores and answers are by output, then row."""

import math
from abc import ABC, abstractmethod

import numpy as np

from dtcli.data.table import Column, Floats
from dtcli.learn.gradient.kernels import gradients
from dtcli.model.boosted.kernels import exact
from dtcli.model.buffers import view


class BoostingLoss(ABC):
    outputs = 1  # scores for each row, and so trees in each round
    width = 1  # of a prediction
    first_scores: Floats  # the best for a row of which nothing is known
    largest_step = math.inf  # that one tree may add to a score
    unit = 1.0  # of the scores

    def in_units(self, target: Column) -> Column:
        """As the other methods take it."""
        return np.ascontiguousarray(target, np.int32)

    @abstractmethod
    def answer(self, scores: Floats, out: Floats) -> None:
        """Turn scores into numbers or chances."""

    @abstractmethod
    def differentiate(
        self, answers: Floats, output: int, target: Column, weights: Floats, out: Floats
    ) -> tuple[float, float]:
        """Write the gradients, then the hessians. Returns the sum of the sizes of each."""

    @abstractmethod
    def of_rows(self, predictions: Floats, target: Column) -> Floats:
        """Each row's loss."""

    @abstractmethod
    def predictions(self, scores: Floats) -> Floats:
        """By row: the number, or the chance of each class."""


class SquaredError(BoostingLoss):
    def __init__(self, target: Floats, weights: Floats) -> None:
        self.unit = math.ldexp(0.5, math.frexp(np.abs(target).max())[1])  # so that no square overflows
        target = self.in_units(target)
        offset = ordered_sum((target - target[0]) * weights) / ordered_sum(weights)
        self.first_scores = np.array([target[0] + offset])

    def in_units(self, target: Column) -> Column:
        return np.asarray(target / self.unit)

    def answer(self, scores: Floats, out: Floats) -> None:
        out[...] = scores

    def differentiate(
        self, answers: Floats, output: int, target: Column, weights: Floats, out: Floats
    ) -> tuple[float, float]:
        return gradients.of_squared_error(*map(view, (answers[0], target, weights, out[0], out[1])))

    def predictions(self, scores: Floats) -> Floats:
        return scores.T * self.unit

    def of_rows(self, predictions: Floats, target: Column) -> Floats:
        return np.asarray(np.square(predictions[:, 0] / self.unit - target))


class LogLoss(BoostingLoss):
    """Each class that training saw has a score, and a chance in proportion to e to that power."""

    largest_step = 1.5  # Newton's method overshoots where a chance is near 0

    def __init__(self, totals: Floats) -> None:
        self.seen = np.flatnonzero(totals)
        self.width, self.outputs, self.first_scores = len(totals), len(self.seen), _log(totals[self.seen])

    def answer(self, scores: Floats, out: Floats) -> None:
        np.subtract(scores, scores.max(axis=0), out=out)
        total = np.zeros(out.shape[1])
        for powers in out:
            exact.exp_all(view(powers), view(powers))
            total += powers
        out /= total

    def differentiate(
        self, answers: Floats, output: int, target: Column, weights: Floats, out: Floats
    ) -> tuple[float, float]:
        label = int(self.seen[output - self.outputs])  # from the end, since the first of two has no score
        return gradients.of_log_loss(
            view(answers[output]), label, view(target), view(weights), view(out[0]), view(out[1])
        )

    def predictions(self, scores: Floats) -> Floats:
        chances = np.zeros((scores.shape[1], self.width))
        chances[:, self.seen] = self.chances(scores).T
        return chances

    def chances(self, scores: Floats) -> Floats:
        """Of each class seen."""
        chances = np.empty(scores.shape)
        self.answer(scores, chances)
        return chances

    def of_rows(self, predictions: Floats, target: Column) -> Floats:
        return -_log(predictions[np.arange(len(target)), target])


class TwoClassLogLoss(LogLoss):
    """One score is enough: the log of the second class's odds."""

    def __init__(self, totals: Floats) -> None:
        super().__init__(totals)
        self.outputs, self.first_scores = 1, np.diff(self.first_scores)

    def answer(self, scores: Floats, out: Floats) -> None:
        np.negative(scores, out=out)
        exact.exp_all(view(out[0]), view(out[0]))
        out += 1.0
        np.divide(1.0, out, out=out)

    def chances(self, scores: Floats) -> Floats:
        return np.vstack([super().chances(-scores), super().chances(scores)])


def loss_for(classes: int, target: Column, weights: Floats) -> BoostingLoss:
    """A number has no classes."""
    if classes == 0:
        return SquaredError(target, weights)
    totals = np.bincount(target, weights, classes).astype(float)
    return TwoClassLogLoss(totals) if np.count_nonzero(totals) == 2 else LogLoss(totals)


def ordered_sum(numbers: Floats) -> float:
    """From first to last: the order of numpy's own sum is not promised."""
    return float(np.cumsum(numbers)[-1]) if len(numbers) else 0.0


def _log(numbers: Floats) -> Floats:
    logs = np.empty(len(numbers))
    exact.log_all(view(numbers), view(logs))
    return logs
