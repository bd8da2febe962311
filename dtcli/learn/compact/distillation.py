"""Where the training rows are few, the small tree also learns from made-up rows like them.

A boosted model, the teacher, answers the made-up rows. They show a deep node the pattern that its few real
rows can't, which steadies both its test and its rates.
"""

import math
from dataclasses import replace

import numpy as np

from dtcli.data.sampling import seeds
from dtcli.data.table import Column, Floats, Ints
from dtcli.learn.compact.linear import linear_answers
from dtcli.learn.compact.real_rows import RealRows, SearchData
from dtcli.learn.gradient.binning import Binned
from dtcli.learn.gradient.booster import Booster
from dtcli.model.boosted.bins import Codes

MOST_TAUGHT_ROWS, MOST_TAUGHT_CLASSES = 50_000, 50  # with more, the real rows alone are learnt from
MADE_ROWS, MOST_COPIES, MOST_MADE_CELLS = 30_000, 500, 3_000_000
# Noisier data wants more smoothing. These go from a class that the teacher explains fully, to pure noise.
SWAPPED = 0.12, 0.3  # the share of a made-up row's cells that come from other rows of its class
LEAST_PRICE = 0.002, 0.4  # of a test that only the teacher speaks for; it rises late
PRIOR_ROWS = 12.0, 180.0  # the real rows that the teacher's mean answer in a leaf is worth
RANK_SHARE = 0.15  # of a made-up row's answer, when tests are chosen for two classes
TEACHER_ROWS = 5_000  # at so many real rows, their classes count as much as the teacher's answers
LINEAR_ROWS = 300  # and at so many, a linear model counts as much as the booster
MOST_LINEAR_ROWS, MOST_LINEAR_SHARE = 3_000, 0.6


def can_be_taught(real: RealRows) -> bool:
    if max(real.cases.sum(), len(real.target)) > MOST_TAUGHT_ROWS or len(real.seen) > MOST_TAUGHT_CLASSES:
        return False
    return bool(real.binned.columns and real.target.min() < real.target.max())


def distilled(real: RealRows, teacher: Booster, seed: int) -> SearchData:
    """The real rows, and then the made-up ones."""
    binned, target, weights, actual = real.binned, real.target, real.weights, real.actual
    regression, size = real.regression, real.cases.sum()
    outputs = [0] if regression else real.seen
    unexplained = _unexplained(actual, teacher.predict(binned.codes)[:, outputs], weights)
    # A teacher with many columns for its rows explains them too well.
    noise = min(unexplained + len(binned.columns) / size, 1.0)
    real_share = size / (size + TEACHER_ROWS)
    count = min(MADE_ROWS * (1 - real_share), MOST_COPIES * size, MOST_MADE_CELLS / len(binned.columns))
    kinds = np.zeros(len(target), int) if regression else target
    made, origins = _made_up(binned.codes, kinds, int(count), _between(SWAPPED, noise), seed)
    answers = teacher.predict(made)
    if size <= MOST_LINEAR_ROWS:
        linear = linear_answers(binned, np.asarray(actual, float), weights, regression, made)
        share = min(LINEAR_ROWS / (LINEAR_ROWS + size), MOST_LINEAR_SHARE)
        answers[:, outputs] = _blended(answers[:, outputs], linear, share)
    made_weights = weights[origins] * ((1 - real_share) * weights.sum() / weights[origins].sum())
    doubt = math.prod([unexplained] * 16)  # near 1 only if the teacher found next to nothing
    taught = answers[:, outputs]
    if len(real.seen) == 2:  # log loss alone cares little for the order of unlikely rows
        taught = taught + RANK_SHARE * (1 - doubt) * (_ranks(taught[:, 1], made_weights) - taught)
    made_sums = real.sums(np.zeros(len(made)), made_weights, taught)
    return replace(
        real.data,
        binned=Binned(binned.columns, np.vstack([binned.codes, made])),
        sums=np.vstack([real.sums(real.cases, weights * real_share, actual), made_sums]),
        # Luck in the real rows grows with the square of their share.
        price=_between(LEAST_PRICE, doubt) + real_share * real_share,
        answers=answers,
        made_weights=made_weights,
        teacher_rows=_between(PRIOR_ROWS, noise),
        splits_pure=not regression and real.scarce,  # it may lack the other classes by chance
    )


def _unexplained(actual: Column, answers: Floats, weights: Floats) -> float:
    """The squared error of the answers, as a share of that of always answering the mean."""
    errors = actual - answers, actual - np.average(actual, 0, weights)
    largest = abs(errors[1]).max()
    left, whole = (float((np.square(it / largest).sum(axis=1) * weights).sum()) for it in errors)
    return min(left / whole, 1.0)


def _between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + share * (ends[1] - ends[0])


def _blended(boosted: Floats, linear: Floats, share: float) -> Floats:
    """Only the booster was checked on held-out rows. Where it found less, the linear model counts less."""
    found, claimed = (float(it.std(axis=0).sum()) for it in (boosted, linear))
    if claimed > found:
        share *= found / claimed
    return boosted + share * (linear - boosted)


def _ranks(chances: Floats, weights: Floats) -> Floats:
    """By row, the shares of the weight above and below its chance. Ties count half."""
    _, places = np.unique(chances, return_inverse=True)
    shares = np.bincount(places, weights) / weights.sum()
    below = (np.cumsum(shares) - shares / 2)[places]
    return np.column_stack([1 - below, below])


def _made_up(codes: Codes, kinds: Column, count: int, share: float, seed: int) -> tuple[Codes, Ints]:
    """Copies of the rows, with some cells from other rows of their kind; and the row that each copies."""
    random = np.random.RandomState(seeds(seed, 1)[0])  # numpy never changes this generator's stream
    rows, columns = codes.shape
    origins = np.resize(random.permutation(rows), count).astype(np.int32)
    made = codes[origins]
    swapped = np.flatnonzero(random.random_sample(made.size) < share)
    sizes, wanted = np.bincount(kinds), kinds[origins[swapped // columns]]
    offsets = (random.random_sample(len(swapped)) * sizes[wanted]).astype(int)
    donors = np.argsort(kinds, kind="stable")[(np.cumsum(sizes) - sizes)[wanted] + offsets]
    made.flat[swapped] = codes[donors, swapped % columns]
    return made, origins
