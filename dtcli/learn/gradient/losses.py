"""What boosting lowers, for a number, two classes and many. Scores and answers are by output, then row."""

import math
from abc import ABC, abstractmethod

import numpy as np

from dtcli.data.table import Column, Floats
from dtcli.learn.gradient.kernels import exact, gradients
from dtcli.model.buffers import view


class Loss(ABC):
    classes = 0
    outputs = 1  # scores for each row, and so trees in each round

    @abstractmethod
    def first_scores(self, target: Column, weights: Floats) -> Floats:
        """The best scores for a row of which nothing is known."""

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

    def predictions(self, scores: Floats) -> Floats:
        """By row: the number, or the chance of each class."""
        answers = np.empty(scores.shape)
        self.answer(scores, answers)
        return np.ascontiguousarray(answers.T)


class SquaredError(Loss):
    def first_scores(self, target: Column, weights: Floats) -> Floats:
        return np.array([target[0] + ordered_sum((target - target[0]) * weights) / ordered_sum(weights)])

    def answer(self, scores: Floats, out: Floats) -> None:
        out[...] = scores

    def differentiate(
        self, answers: Floats, output: int, target: Column, weights: Floats, out: Floats
    ) -> tuple[float, float]:
        return gradients.of_squared_error(*map(view, (answers[0], target, weights, out[0], out[1])))

    def of_rows(self, predictions: Floats, target: Column) -> Floats:
        return np.asarray(np.square(predictions[:, 0] - target))


class LogLoss(Loss):
    """Each class has a score, and a chance in proportion to e to that power."""

    def __init__(self, classes: int) -> None:
        self.classes = self.outputs = classes

    def first_scores(self, target: Column, weights: Floats) -> Floats:
        totals = np.bincount(target, weights, self.classes)
        return _log(totals + math.fsum(totals) / len(target) / 2)  # half a row more, so that none is 0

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
        label = output + self.classes - self.outputs
        return gradients.of_log_loss(
            view(answers[output]), label, view(target), view(weights), view(out[0]), view(out[1])
        )

    def of_rows(self, predictions: Floats, target: Column) -> Floats:
        return -_log(predictions[np.arange(len(target)), target])


class TwoClassLogLoss(LogLoss):
    """One score is enough: the log of the second class's odds."""

    def __init__(self) -> None:
        self.classes, self.outputs = 2, 1

    def first_scores(self, target: Column, weights: Floats) -> Floats:
        return np.diff(super().first_scores(target, weights))

    def answer(self, scores: Floats, out: Floats) -> None:
        exact.exp_all(view(scores[0]), view(out[0]))
        out /= out + 1.0

    def predictions(self, scores: Floats) -> Floats:
        second = super().predictions
        return np.hstack([second(-scores), second(scores)])


def loss_for(classes: int) -> Loss:
    """A number has no classes."""
    if classes == 0:
        return SquaredError()
    return TwoClassLogLoss() if classes == 2 else LogLoss(classes)


def ordered_sum(numbers: Floats) -> float:
    """From first to last: the order of numpy's own sum is not promised."""
    return float(np.cumsum(numbers)[-1])


def _log(numbers: Floats) -> Floats:
    logs = np.empty(len(numbers))
    exact.log_all(view(numbers), view(logs))
    return logs
