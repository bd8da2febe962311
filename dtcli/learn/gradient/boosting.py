"""The boosting loop: rounds of trees follow the gradient of the loss, until held-out rows stop gaining."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned, Directions
from dtcli.learn.gradient.booster import Booster, mean_of
from dtcli.learn.gradient.losses import loss_for
from dtcli.learn.gradient.run import Run
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.runtime import feedback, scratch, threads

WORTH_THREADS = 2000  # rows


class FoldWeights(NamedTuple):
    """Each row's weight on the two sides of a fold."""

    train: Floats
    test: Floats


def fold_weights(
    table: Table, rows: Ints, weights: Floats, parts: int, count: int, seed: int
) -> list[FoldWeights]:
    """The last `count` of so many folds, which keep to the table's groups and times: by time, the longest."""
    if sampling.units(table, rows) < 2 * parts:
        return []

    def side(chosen: Ints, counts: Floats | None) -> Floats:
        shares = scratch.zeros(len(table))
        shares[chosen] = 1.0 if counts is None else counts[chosen] / np.maximum(table.weights[chosen], 1)
        return np.asarray(weights * shares[rows])

    folds = deque(sampling.folds(table, parts, seed, rows), count)
    return [FoldWeights(side(it.train, it.train_counts), side(it.test, it.test_counts)) for it in folds]


def boost(
    binned: Binned,
    target: Column,
    weights: Floats,
    classes: int,
    settings: BoostSettings,
    monotone: Directions | None = None,
    seed: int = 1,
    folds: Sequence[FoldWeights] = (),
) -> Booster:
    """Every row has a `target`: one of so many `classes`, or a number if there are none.

    `monotone` constrains the number, or the chance of the second of two classes. Given `folds`, each has a
    run of its own. All end at the round where the held-out rows together lose least, and are averaged.
    """
    loss = loss_for(classes, target, weights)
    target = loss.in_units(target)
    directions = np.zeros(len(binned.columns), np.int8) if monotone is None else monotone.astype(np.int8)
    trained = [fold.train for fold in folds] or [weights]
    runs = [
        Run(binned, target, np.ascontiguousarray(its_weights, float), loss, settings, directions, its_seed)
        for its_weights, its_seed in zip(trained, sampling.seeds(seed, len(trained)), strict=True)
    ]
    if folds:
        rounds = _grow_until_best(runs, folds, settings)
    else:
        rounds = settings.rounds
        with feedback.stage("Boosting", rounds) as progress:
            while progress.done < rounds:
                runs[0].add_round()
                progress.done += 1
    trees = (mean_of([run.trees[output][:rounds] for run in runs]) for output in range(loss.outputs))
    return Booster(loss, tuple(trees), rounds)


def _grow_until_best(runs: list[Run], folds: Sequence[FoldWeights], settings: BoostSettings) -> int:
    def held_out_loss(fold: int) -> float:
        while len(runs[fold].trees[0]) < done:
            runs[fold].add_round()
        return runs[fold].total_loss(folds[fold].test)

    done, best, least = 0, 0, math.inf
    parallel = len(runs) > 1 and len(runs[0].binned) > WORTH_THREADS
    with feedback.stage("Boosting with rows held out", settings.rounds) as progress:
        while done < min(settings.rounds, best + max(settings.patience, 1)):
            progress.done = done = min(done + settings.stage, settings.rounds)
            loss = math.fsum(threads.each(held_out_loss, range(len(runs)), parallel))
            if loss < least or not best:
                best, least = done, loss
    return best
