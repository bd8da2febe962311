"""What the small tree learns from: the training rows and, if those are few, made-up rows like them.

A boosted model, the teacher, answers the made-up rows. They show a deep node the pattern that its few real
rows can't, which steadies both its test and its rates.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dtcli.data.sampling import seeds
from dtcli.data.table import Column, Floats, Ints
from dtcli.learn.gradient.binning import Binned

T = dict(made=20000, swap=0.3, real=0.2, price=0.1, jitter=0.0, teach=None, near=0)
MOST_TAUGHT, MOST_TAUGHT_CLASSES, MOST_MADE_CELLS = 20_000, 30, 2_000_000
Codes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Lesson:
    binned: Binned  # the real rows come first
    sums: Floats  # by row: the real rows that it stands for, then its weight by class, or weight and sum
    prices: Floats  # by column: the log likelihood that a test on it must gain
    regression: bool
    real: int  # how many rows are real
    centre: float = 0.0  # a number is summed as (number - centre) / scale
    scale: float = 1.0

    @cached_property
    def by_column(self) -> Codes:
        return np.ascontiguousarray(self.binned.codes.T)


def sums_of(cases: Floats, weights: Floats, answers: Floats, regression: bool) -> Floats:
    return np.column_stack([cases, *([weights] if regression else []), answers * weights[:, None]])


def lesson(
    binned: Binned,
    target: Column,
    weights: Floats,
    cases: Floats,
    classes: int,
    signs: NDArray[np.int8],
    seed: int,
) -> Lesson:
    centre, scale = 0.0, 1.0
    if classes:
        answers = np.asarray(target[:, None] == np.arange(classes), float)
    else:
        centre = float(np.average(target, weights=weights))
        scale = float(np.sqrt(np.average((target - centre) ** 2, weights=weights))) or 1.0
        target = (target - centre) / scale
        answers = target[:, None]
    sizes = np.array([it.size for it in binned.columns], float)
    ordered = np.array([it.ordered for it in binned.columns])
    luck = np.log(len(sizes)) + max(classes, 2) / 2 + np.where(ordered, np.log(sizes) / 2, sizes / 3)
    sums = sums_of(cases, weights, answers, not classes)
    if len(target) > MOST_TAUGHT or classes > MOST_TAUGHT_CLASSES or cases.sum() > MOST_TAUGHT:
        return Lesson(binned, sums, luck, not classes, len(target), centre, scale)
    teach = T["teach"] or _teacher(binned, target, weights, classes, signs, seed)
    count = min(T["made"], MOST_MADE_CELLS // len(sizes))
    made, origins = _made_up(binned, count, seed)
    made_weights = weights[origins] * (weights.sum() / weights[origins].sum())
    made_sums = sums_of(np.zeros(count), made_weights * (1 - T["real"]), teach(made), not classes)
    sums[:, 1:] *= T["real"]
    both = Binned(binned.columns, np.vstack([binned.codes, made]))
    return Lesson(
        both, np.vstack([sums, made_sums]), luck * T["price"], not classes, len(target), centre, scale
    )


def _teacher(binned, target, weights, classes, signs, seed):
    from dtcli.learn.gradient.boosting import boost
    from dtcli.learn.gradient.settings import quick_settings

    settings = quick_settings(*binned.codes.shape, classes)
    return boost(binned, target, weights, classes, settings, signs, seed).predict


def _made_up(binned: Binned, count: int, seed: int) -> tuple[Codes, Ints]:
    """Copies of the rows in which some cells come from other rows; and the row that each copies."""
    random = np.random.RandomState(seeds(seed, 1)[0])  # whose stream numpy never changes
    rows, columns = binned.codes.shape
    origins = np.resize(random.permutation(rows), count).astype(np.int32)
    made = binned.codes[origins]
    swapped = np.flatnonzero(random.random_sample(made.size) < T["swap"])
    made.flat[swapped] = binned.codes[
        random.randint(rows, size=len(swapped), dtype=np.int32), swapped % columns
    ]
    return made, origins
