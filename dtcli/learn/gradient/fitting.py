"""From the rows of a table to boosted trees: held-out rows say how many rounds, and all rows learn them."""

from dataclasses import replace

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Ints, Table
from dtcli.learn.costs import costs_on
from dtcli.learn.gradient.binning import Binned, binnings, coded
from dtcli.learn.gradient.boosting import (
    BoostingRows,
    FoldWeights,
    averaged,
    fold_weights,
    grow,
    grow_until_best,
)
from dtcli.learn.gradient.learner import MOST_LEAVES, GradientBoosting
from dtcli.learn.gradient.levels import with_grouped_levels
from dtcli.learn.gradient.losses import ordered_sum
from dtcli.learn.gradient.plan import FEW_BINS, LEAST_LEVEL, MIDDLING, bin_count, plan_for
from dtcli.learn.gradient.run import Run
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.learn.gradient.variants import slowed
from dtcli.learn.training import TrainingData, rows_to_learn, training_totals
from dtcli.model.boosted.model import BoostedTrees
from dtcli.runtime import scratch

PATIENCE = 5  # the learning rates, summed, of the rounds that may gain nothing on held-out rows
TOLERANCE = 0.08  # a variant is dropped if its held-out loss is over the least by more than this share


def boosted_trees(learner: GradientBoosting, data: TrainingData, rows: Ints | None) -> BoostedTrees:
    table, schema = data.table, data.table.schema
    rows = sampling.rising(rows_to_learn(table, rows))
    totals, costs = training_totals(table, rows), costs_on(table, rows, learner)
    weights = scratch.take(table.weights, rows)
    # The penalties are in rows, so weights that are no counts must average 1.
    row_weight = 1.0 if table.counted else ordered_sum(weights) / len(rows)
    weights /= row_weight
    seen = () if schema.regression else tuple(np.flatnonzero(totals).tolist())
    size = sampling.cases(table, rows)
    binned = coded(binnings(table, rows, bin_count(size), LEAST_LEVEL, rounded=True), table, rows)
    if size > MIDDLING:  # with fewer rows, a rare level says too little of its class
        binned = with_grouped_levels(binned, table, rows, weights)
    columns = sum(it.size > FEW_BINS for it in binned.columns)
    outputs, rounds = len(seen) if len(seen) > 2 else 1, learner.gradient_boost or 1
    plan = plan_for(rounds, size, columns, outputs, table.counted, varied=not learner.shape)
    variants = [_as_asked(it, learner, row_weight) for it in plan.variants]

    directions = np.array(learner.directions(schema), np.int8)
    training = BoostingRows(
        binned, scratch.take(table.target, rows), weights, len(schema.classes), directions
    )
    if data.validation is not None:
        variants = _tried(variants, *_with_validation(training, data.validation), learner.seed)
    elif plan.folds and (folds := fold_weights(table, rows, weights, plan.parts, plan.folds, learner.seed)):
        variants = _tried(variants, training, folds, learner.seed)
    if len(plan.variants) > 1:
        variants = slowed(variants, rounds)
    seeds = sampling.seeds(learner.seed, len(variants))
    booster = averaged([_grown(training, it, seed) for it, seed in zip(variants, seeds, strict=True)])

    unit = booster.loss.unit
    sums = (it._replace(values=it.values * unit, weights=it.weights * row_weight) for it in booster.trees)
    settings = learner.recorded | {"training_totals": totals.tolist()}
    first_scores = booster.loss.first_scores * unit
    return BoostedTrees(schema, binned.columns, tuple(sums), first_scores, seen, settings, costs)


def _as_asked(settings: BoostSettings, learner: GradientBoosting, row_weight: float) -> BoostSettings:
    """With the options that the user gave."""
    if learner.max_leaves:
        settings = replace(settings, max_depth=MOST_LEAVES)
    settings = replace(settings, **learner.shape)
    return replace(
        settings,
        max_leaves=settings.max_leaves if settings.max_depth else 1,
        max_depth=min(settings.max_depth, MOST_LEAVES),
        patience=round(PATIENCE / max(settings.learning_rate, 0.001)),
        least_weight=(learner.min_leaf or 0) / row_weight,
    )


def _with_validation(training: BoostingRows, table: Table) -> tuple[BoostingRows, list[FoldWeights]]:
    """The training rows and then the table's, and the one fold that parts them."""
    rows, columns = table.labelled(), training.binned.columns
    fold = FoldWeights(
        np.append(training.weights, np.zeros(len(rows))),
        np.append(np.zeros(len(training.weights)), table.weights[rows]),
    )
    binned = Binned(columns, np.vstack([training.binned.codes, coded(columns, table, rows).codes]))
    target = np.append(training.target, table.target[rows])
    return training._replace(binned=binned, target=target, weights=fold.train), [fold]


def _tried(
    variants: list[BoostSettings], rows: BoostingRows, folds: list[FoldWeights], seed: int
) -> list[BoostSettings]:
    """Those that do well on the held-out rows, each with its best number of rounds."""
    trials = [grow_until_best(rows.runs(it, seed, folds), folds, it) for it in variants]
    least = min(trial.loss for trial in trials)
    return [
        replace(settings, rounds=trial.rounds)
        for settings, trial in zip(variants, trials, strict=True)
        if trial.loss <= least + TOLERANCE * abs(least)
    ]


def _grown(rows: BoostingRows, settings: BoostSettings, seed: int) -> Run:
    [run] = rows.runs(settings, seed)
    grow(run, settings.rounds)
    return run
