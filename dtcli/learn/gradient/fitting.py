"""From the rows of a table to boosted trees: held-out rows say how many rounds, and all rows learn them."""

from dataclasses import replace
from typing import Any

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Ints, Table
from dtcli.learn.costs import cost_matrix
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
from dtcli.learn.gradient.losses import ordered_sum
from dtcli.learn.gradient.plan import Plan, patience_at, plan_for
from dtcli.learn.gradient.run import Run
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.learn.gradient.variants import slowed
from dtcli.learn.training import TrainingData, training_totals
from dtcli.model.boosted.model import BoostedTrees
from dtcli.runtime import scratch

TOLERANCE = 0.15  # a variant is dropped if its held-out loss is over the least by more than this share


def boosted_trees(learner: GradientBoosting, data: TrainingData, rows: Ints) -> BoostedTrees:
    """`rows` all have a class."""
    table, schema = data.table, data.table.schema
    rows = sampling.rising(rows if table.weights.all() else rows[table.weights[rows] > 0])
    totals = training_totals(table, rows)
    costs = cost_matrix(schema.classes, learner, totals) if learner.has_costs else None
    weights = scratch.take(table.weights, rows)
    # The penalties are in rows, so weights that are no counts must average 1.
    row_weight = 1.0 if table.counted else ordered_sum(weights) / len(rows)
    weights /= row_weight
    seen = () if schema.regression else tuple(np.flatnonzero(totals).tolist())
    outputs = len(seen) if len(seen) > 2 else 1
    plan = _plan(learner, table, rows, outputs, row_weight)
    variants = plan.variants

    binned = coded(binnings(table, rows, plan.bins, plan.least_level, rounded=True), table, rows)
    directions = np.array(learner.directions(schema), np.int8)
    training = BoostingRows(
        binned, scratch.take(table.target, rows), weights, len(schema.classes), directions
    )
    if data.validation is not None:
        variants = _tried(variants, *_with_validation(training, data.validation), learner.seed)
    elif plan.folds and (folds := fold_weights(table, rows, weights, plan.parts, plan.folds, learner.seed)):
        variants = _tried(variants, training, folds, learner.seed)
    if len(plan.variants) > 1:
        variants = slowed(variants, learner.gradient_boost or 1)
    seeds = sampling.seeds(learner.seed, len(variants))
    booster = averaged([_grown(training, it, seed) for it, seed in zip(variants, seeds, strict=True)])

    unit = booster.loss.unit
    sums = (it._replace(values=it.values * unit, weights=it.weights * row_weight) for it in booster.trees)
    settings = learner.recorded | {"training_totals": totals.tolist()}
    first_scores = booster.loss.first_scores * unit
    return BoostedTrees(schema, binned.columns, tuple(sums), first_scores, seen, settings, costs)


def _plan(learner: GradientBoosting, table: Table, rows: Ints, outputs: int, row_weight: float) -> Plan:
    """The defaults, with the options that the user gave. Whoever shapes the run gets just that one."""
    given: dict[str, Any] = {
        name: value
        for name in ("learning_rate", "max_leaves", "max_depth")
        if (value := getattr(learner, name)) is not None
    }
    rounds, size = learner.gradient_boost or 1, sampling.cases(table, rows)
    plan = plan_for(rounds, size, len(table.schema.inputs), outputs, table.counted, varied=not given)
    if "max_leaves" in given:
        given.setdefault("max_depth", MOST_LEAVES)
    if "max_depth" in given:
        given["max_depth"] = min(given["max_depth"], MOST_LEAVES)
        given |= {} if given["max_depth"] else {"max_leaves": 1}
    if "learning_rate" in given:
        given["patience"] = patience_at(given["learning_rate"])
    given["least_weight"] = (learner.min_leaf or 0) / row_weight
    return plan._replace(variants=[replace(it, **given) for it in plan.variants])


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
