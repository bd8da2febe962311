"""Answering the class of interest wherever its probability reaches a threshold."""

from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.errors import DtreeError, SettingsError
from dtcli.messages import listed, quoted
from dtcli.model.base import best_classes
from dtcli.ranking.histogram import Histogram


class Decision(NamedTuple):
    positive: int  # a position among the classes
    threshold: float

    def choose(self, probabilities: Floats, costs: Floats | None) -> Ints:
        """Below the threshold, the answer is the likeliest of the other classes, or the cheapest."""
        others = best_classes(probabilities, costs, without=self.positive)
        chosen = probabilities[:, self.positive] >= self.threshold
        return np.asarray(np.where(chosen, self.positive, others), np.int32)


def asks_to_decide(schema: Schema, positive: int | None, threshold: float | None, top: float | None) -> bool:
    """Whether --threshold or --top is given. Refuses one that can't be followed."""
    if threshold is None and top is None:
        return False
    if threshold is not None and top is not None:
        raise SettingsError("--threshold and --top are different ways to decide. Give one.")
    flag, name = "--threshold" if top is None else "--top", quoted(schema.target.name)
    if schema.regression:
        raise DtreeError(f"{flag} is for class labels, but {name} is a number. Leave it out.")
    if len(schema.classes) < 2:
        raise DtreeError(f"{flag} decides between classes, but {name} has only one. Leave it out.")
    if positive is None:
        raise SettingsError(
            f"{flag} needs the class to look for. Give --positive with one of {listed(schema.classes)}."
        )
    return True


def top_threshold(scores: Histogram, share: float) -> tuple[float, float]:
    """The threshold that comes nearest to choosing this share of the rows, and the share that it chooses.

    Rows with one probability go together, and the likeliest always go. Of two shares as near, the smaller.
    """
    if not scores.weights.any():
        return 1.0, 0.0
    last = last_chosen(scores, share)
    return round_threshold(scores, last), float(scores.weights[::-1][: last + 1].sum() / scores.weights.sum())


def last_chosen(scores: Histogram, share: float) -> int:
    """The position of the lowest probability chosen, counting from the highest."""
    shares = np.cumsum(scores.weights[::-1]) / scores.weights.sum()
    return int(np.abs(shares - share).round(12).argmin())


def round_threshold(scores: Histogram, last: int) -> float:
    """The probability at that position, rounded down as far as chooses no more rows, to be typed again."""
    least, *lower = scores.values[::-1][last : last + 2].tolist()
    for digits in range(3, 18):
        number = float(Decimal(repr(least)).quantize(Decimal(10) ** -digits, ROUND_FLOOR))
        if not lower or number > lower[0]:
            return number
    return float(least)


def top_in_words(name: str, asked: float, threshold: float, chosen: float) -> str:
    """For a note, or a report."""
    said = f"{100 * chosen:.3g}%"
    reason = "" if said == f"{100 * asked:.3g}%" else " Rows with equal probabilities get the same answer."
    return (
        f"--top {100 * asked:g}% chose {said} of the rows: those whose probability of {quoted(name)} is at "
        f"least {threshold!r}.{reason}"
    )
