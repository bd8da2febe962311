"""The boosting loop: rounds of trees follow the gradient of the loss, until held-out rows stop gaining."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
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


class StoppingPoint(NamedTuple):
    rounds: int  # after which the held-out rows lost least
    loss: float


class BoostingRows(NamedTuple):
    """Every row has a `target`: one of so many `classes`, or a number if there are none."""

    binned: Binned
    target: Column
    weights: Floats
    classes: int
    monotone: Directions | None = None  # of the number, or of the chance of the second of two classes

    def runs(self, settings: BoostSettings, seed: int, folds: Sequence[FoldWeights] = ()) -> list[Run]:
        """One for each fold, or else one on all the rows. They have no trees yet."""
        loss = loss_for(self.classes, self.target, self.weights)
        target = loss.in_units(self.target)
        directions = np.zeros(len(self.binned.columns)) if self.monotone is None else self.monotone
        trained = [np.ascontiguousarray(it, float) for it in [fold.train for fold in folds] or [self.weights]]
        return [
            Run(self.binned, target, weights, loss, settings, directions.astype(np.int8), its_seed)
            for weights, its_seed in zip(trained, sampling.seeds(seed, len(trained)), strict=True)
        ]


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
    """Given `folds`, each has a run. All end where the held-out rows lose least, and are averaged."""
    runs = BoostingRows(binned, target, weights, classes, monotone).runs(settings, seed, folds)
    if not folds:
        grow(runs[0], settings.rounds)
        return averaged(runs)
    at_first = math.fsum(run.total_loss(fold.test) for run, fold in zip(runs, folds, strict=True))
    best = grow_until_best(runs, folds, settings)
    return replace(averaged(runs, best.rounds), explained=1 - best.loss / at_first if at_first else 0.0)


def averaged(runs: list[Run], rounds: int | None = None) -> Booster:
    """The mean of the runs' scores after so many rounds each: by default, all that they have."""
    loss = runs[0].loss
    trees = (mean_of([run.trees[output][:rounds] for run in runs]) for output in range(loss.outputs))
    return Booster(loss, tuple(trees), rounds or len(runs[0].trees[0]))


def grow(run: Run, rounds: int) -> None:
    with feedback.stage("Boosting", rounds) as progress:
        while progress.done < rounds:
            run.add_round()
            progress.done += 1


def grow_until_best(runs: list[Run], folds: Sequence[FoldWeights], settings: BoostSettings) -> StoppingPoint:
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
    return StoppingPoint(best, least)
