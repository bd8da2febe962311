"""A ridge or logistic regression on the bins, which smooths the teacher where rows are few.

A booster leans on the few attributes that happen to look best. A ridge spreads its trust over all of them.
"""

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.gradient.binning import Binned
from dtcli.learn.gradient.kernels.histograms import add_rows
from dtcli.model.boosted.bins import MISSING_BIN, Codes
from dtcli.model.boosted.kernels.exact import exp_all, log_all
from dtcli.model.buffers import view

RIDGE = 4.0
STEPS = 50


def linear_answers(binned: Binned, actual: Floats, weights: Floats, regression: bool, codes: Codes) -> Floats:
    """For the rows `codes`. `actual` has, by binned row, its number, or a 1 under its class."""
    mean = np.average(actual, 0, weights)
    first_scores = mean.copy()
    if not regression:
        log_all(view(mean), view(first_scores))
    rows, starts = np.arange(len(binned), dtype=np.int32), binned.starts
    column_of = np.repeat(np.arange(len(binned.columns)), np.diff(starts))
    ordered = np.array([it.ordered for it in binned.columns])[column_of, None]

    def by_bin(values: Floats) -> Floats:
        sums = np.zeros((starts[-1], values.shape[1]))
        add_rows(*map(view, (binned.codes, starts, rows, np.ascontiguousarray(values), sums)))
        return sums

    def by_column(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, starts[:-1])[column_of])

    def answers(effects: Floats, codes: Codes) -> Floats:
        scores = np.tile(first_scores, (len(codes), 1))
        for column, start in enumerate(starts[:-1]):
            scores += effects[start:].take(codes[:, column], axis=0)
        return scores if regression else _softmax(scores)

    # An ordered column has one slope, along its bins from -1 to 1. Any other has an effect for each bin.
    shares = by_bin(weights[:, None]) / weights.sum()
    ranks = np.concatenate([_ranks(it.size) for it in binned.columns])[:, None]
    ranks -= by_column(ranks * shares)
    step = 1 / (RIDGE + weights.sum() * (len(binned.columns) + 2) / (3 if regression else 6))
    effects = ahead = np.zeros((starts[-1], actual.shape[1]))
    for done in range(STEPS):  # Nesterov's gradient descent
        errors = by_bin(weights[:, None] * (actual - answers(ahead, binned.codes)))
        pull = np.where(ordered, ranks * by_column(ranks * errors), (errors - shares * by_column(errors)) / 2)
        effects, earlier = ahead + step * (pull - RIDGE * ahead), effects
        effects -= by_column(effects * shares)
        ahead = effects + (effects - earlier) * (done / (done + 3))
    return answers(effects, codes)


def _ranks(bins: int) -> Floats:
    ranks = (2 * np.arange(bins) - bins) / (bins - 1)
    ranks[MISSING_BIN] = 0
    return ranks


def _softmax(scores: Floats) -> Floats:
    powers = (scores - scores.max(axis=1, keepdims=True)).ravel()
    exp_all(view(powers), view(powers))
    powers = powers.reshape(scores.shape)
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
