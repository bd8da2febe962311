"""What the small tree learns from: the training rows and, if those are few, made-up rows like them.

A boosted model, the teacher, answers the made-up rows. They show a deep node the pattern that its few real
rows can't, which steadies both its test and its rates.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from dtcli.data.sampling import seeds, shuffled
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.learn.compact.linear import linear_answers
from dtcli.learn.gradient.binning import Binned, Directions
from dtcli.learn.gradient.teacher import fit_teacher
from dtcli.model.boosted.bins import Codes
from dtcli.model.boosted.kernels.exact import log_all
from dtcli.model.buffers import view

MOST_TAUGHT_ROWS, MOST_TAUGHT_CLASSES = 50_000, 50  # with more, the real rows alone are learnt from
MADE_ROWS, MOST_COPIES, MOST_MADE_CELLS = 30_000, 500, 3_000_000
SCARCE_ROWS = 30
# Noisier data wants more smoothing. These go from a class that the teacher explains fully, to pure noise.
SWAPPED = 0.12, 0.3  # the share of a made-up row's cells that come from other rows of its class
LEAST_PRICE = 0.002, 0.4  # of a test that only the teacher speaks for; it rises late
PRIOR_ROWS = 12.0, 180.0  # the real rows that the teacher's mean answer in a leaf is worth
RANK_SHARE = 0.15  # of a made-up row's answer, when tests are chosen for two classes
TEACHER_ROWS = 5_000  # at so many real rows, their classes count as much as the teacher's answers
LINEAR_ROWS = 300  # and at so many, a linear model counts as much as the booster
MOST_LINEAR_ROWS, MOST_LINEAR_SHARE = 3_000, 0.6
DRAFT_PRICE = 0.4  # which gives a draft about the leaves of a taught tree
MOST_SUMS = 1 << 25  # rows times classes; beyond it, a sample of the rows is learnt from


@dataclass(frozen=True, eq=False)
class SearchData:
    binned: Binned  # the real rows come first
    target: Column  # of the real rows
    sums: Floats  # by row: the real cases in it, then its weight by class seen, or its weight and sum
    luck: Floats  # by column: the log likelihood that its best test might gain by chance
    regression: bool
    answers: Floats  # the teacher's, for the made-up rows
    made_weights: Floats
    price: float = 1.0  # the share of `luck` that a test must gain
    teacher_rows: float = 0.0  # the real rows that its mean answer in a leaf is worth
    scarce: bool = False  # so few rows are outside the commonest class that a node may lack them by chance

    def real(self, rows: Ints) -> Ints:
        """Of rising rows."""
        return rows[: np.searchsorted(rows, len(self.target))]

    def teacher_mean(self, rows: Ints) -> Floats | None:
        """Its mean answer for the made-up ones among these rows, if there are any."""
        made = rows[len(self.real(rows)) :] - len(self.target)
        return np.average(self.answers[made], 0, self.made_weights[made]) if len(made) else None


def distilled(
    table: Table, rows: Ints, binned: Binned, directions: Directions, seed: int, draft: bool
) -> SearchData:
    """`binned` is of these `rows`, which have a class and some weight."""
    regression, target, weights = table.schema.regression, table.target[rows], table.weights[rows]
    seen = np.zeros(0, int) if regression else np.flatnonzero(np.bincount(target))
    centre, spread = _centre_and_spread(target, weights) if regression else (0.0, 1.0)
    if len(rows) * len(seen) > MOST_SUMS:
        some = shuffled(np.arange(len(rows), dtype=np.int32), seed)[: MOST_SUMS // len(seen)]
        binned, target, weights = Binned(binned.columns, binned.codes[some]), target[some], weights[some]

    def sums(cases: Floats, weights: Floats, answers: Column) -> Floats:
        """`answers` has a number, or the chance of each class seen."""
        if regression:
            return np.column_stack([cases, weights, weights * (answers[:, 0] - centre) / spread])
        return np.column_stack([cases, weights[:, None] * answers])

    cases = weights if table.counted else np.ones(len(weights))
    actual = target[:, None] if regression else target[:, None] == seen
    luck = _luck(binned, len(seen))
    data = SearchData(binned, target, sums(cases, weights, actual), luck, regression, *np.zeros((2, 0)))
    if draft:
        return replace(data, price=DRAFT_PRICE)
    if max(cases.sum(), len(rows)) > MOST_TAUGHT_ROWS or len(seen) > MOST_TAUGHT_CLASSES:
        return data
    if not binned.columns or target.min() == target.max():
        return data

    teacher = fit_teacher(table, rows, binned, weights, directions, seed)
    outputs = [0] if regression else seen
    unexplained = _unexplained(actual, teacher.predict(binned.codes)[:, outputs], weights)
    # A teacher with many columns for its rows explains them too well.
    noise = min(unexplained + len(binned.columns) / cases.sum(), 1.0)
    real_share = cases.sum() / (cases.sum() + TEACHER_ROWS)
    count = min(
        MADE_ROWS * (1 - real_share), MOST_COPIES * cases.sum(), MOST_MADE_CELLS / len(binned.columns)
    )
    kinds = np.zeros(len(target), int) if regression else target
    made, origins = _made_up(binned.codes, kinds, int(count), _between(SWAPPED, noise), seed)
    answers = teacher.predict(made)
    if cases.sum() <= MOST_LINEAR_ROWS:
        linear = linear_answers(binned, np.asarray(actual, float), weights, regression, made)
        share = min(LINEAR_ROWS / (LINEAR_ROWS + cases.sum()), MOST_LINEAR_SHARE)
        answers[:, outputs] = _blended(answers[:, outputs], linear, share)
    made_weights = weights[origins] * ((1 - real_share) * weights.sum() / weights[origins].sum())
    doubt = math.prod([unexplained] * 16)  # near 1 only if the teacher found next to nothing
    taught = answers[:, outputs]
    if len(seen) == 2:  # log loss alone cares little for the order of unlikely rows
        taught = taught + RANK_SHARE * (1 - doubt) * (_ranks(taught[:, 1], made_weights) - taught)
    made_sums = sums(np.zeros(len(made)), made_weights, taught)
    return replace(
        data,
        binned=Binned(binned.columns, np.vstack([binned.codes, made])),
        sums=np.vstack([sums(cases, weights * real_share, actual), made_sums]),
        # Luck in the real rows grows with the square of their share.
        price=_between(LEAST_PRICE, doubt) + real_share * real_share,
        answers=answers,
        made_weights=made_weights,
        teacher_rows=_between(PRIOR_ROWS, noise),
        scarce=not regression and cases.sum() - np.bincount(target, cases).max() < SCARCE_ROWS,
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


def _centre_and_spread(target: Floats, weights: Floats) -> tuple[float, float]:
    centre = float(np.average(target, weights=weights))
    largest = float(abs(target - centre).max()) or 1.0  # so that the squares can't overflow or vanish
    variance = np.average(np.square((target - centre) / largest), weights=weights)
    return centre, largest * float(np.sqrt(variance)) or 1.0


def _luck(binned: Binned, classes: int) -> Floats:
    """It grows with the tests that there are to choose from."""
    bins = np.array([it.size for it in binned.columns], float)
    ordered = np.array([it.ordered for it in binned.columns], bool)
    choices = np.where(ordered, bins, 2) * len(bins)
    log_all(view(choices), view(choices))
    return np.asarray(choices + max(classes, 2) / 2 + np.where(ordered, 0, bins / 2))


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
