"""From the rows of a table to boosted trees: held-out rows say how many rounds, and all rows learn them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints
from dtcli.learn.costs import cost_matrix
from dtcli.learn.gradient.binning import Binned, binnings, coded
from dtcli.learn.gradient.booster import Booster
from dtcli.learn.gradient.boosting import FoldWeights, boost, fold_weights
from dtcli.learn.gradient.losses import ordered_sum
from dtcli.learn.gradient.plan import plan_for
from dtcli.learn.training import TrainingData, training_totals
from dtcli.model.boosted.model import BoostedTrees
from dtcli.runtime import scratch

if TYPE_CHECKING:
    from dtcli.learn.gradient.learner import GradientBoosting


def boosted_trees(learner: "GradientBoosting", data: TrainingData, rows: Ints) -> BoostedTrees:
    """`rows` all have a class."""
    table, schema = data.table, data.table.schema
    rows = sampling.rising(rows if table.weights.all() else rows[table.weights[rows] > 0])
    costs = cost_matrix(schema.classes, learner, table.class_totals(rows)) if learner.has_costs else None
    binned = coded(binnings(table, rows), table, rows)
    weights = scratch.take(table.weights, rows)
    # The penalties are in rows, so weights that are no counts must average 1.
    row_weight = 1.0 if table.counted else ordered_sum(weights) / len(rows)
    weights /= row_weight
    booster = _booster(learner, data, rows, binned, weights, row_weight)
    unit = booster.loss.unit
    sums = (it._replace(values=it.values * unit, weights=it.weights * row_weight) for it in booster.trees)
    seen = () if schema.regression else tuple(np.flatnonzero(table.class_totals(rows)).tolist())
    settings = learner.recorded | {"training_totals": training_totals(table, rows).tolist()}
    first_scores = booster.loss.first_scores * unit
    return BoostedTrees(
        schema,
        binned.columns,
        tuple(sums),
        first_scores,
        seen,
        settings,
        costs,
    )


def _booster(
    learner: "GradientBoosting",
    data: TrainingData,
    rows: Ints,
    binned: Binned,
    weights: Floats,
    row_weight: float,
) -> Booster:
    table, seed = data.table, learner.seed
    target, classes = scratch.take(table.target, rows), len(table.schema.classes)
    directions = np.array(learner.directions(table.schema), np.int8)
    plan = plan_for(learner, table, rows)
    settings = replace(plan.settings, least_weight=plan.settings.least_weight / row_weight)
    if data.validation is not None:
        held_out = data.validation.labelled()
        binned = Binned(
            binned.columns, np.vstack([binned.codes, coded(binned.columns, data.validation, held_out).codes])
        )
        target = np.append(target, data.validation.target[held_out])
        fold = FoldWeights(
            np.append(weights, np.zeros(len(held_out))),
            np.append(np.zeros(len(rows)), data.validation.weights[held_out]),
        )
        return boost(binned, target, fold.train, classes, settings, directions, seed, [fold])
    if plan.folds and (folds := fold_weights(table, rows, weights, plan.parts, plan.folds, seed)):
        trial = boost(binned, target, weights, classes, settings, directions, seed, folds)
        settings = replace(settings, rounds=trial.rounds)
    return boost(binned, target, weights, classes, settings, directions, seed)
