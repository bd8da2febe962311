"""Boosting: each tree is grown on weights that stress the rows that the trees before it got wrong.

As in C5.0 (Kuhn and Johnson, 2013), weight moves to the wrong rows by addition, so that noise can't take over
as it does under AdaBoost's multiplying, and the trees vote with their probabilities. The more rounds there
are, the smaller the steps and the fewer the attributes that each node draws.
"""

import math
from dataclasses import replace

import numpy as np

from dtcli.data import counts, sampling
from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.learn.ensembles.lean import is_large, lean_settings, with_whole_counts
from dtcli.learn.ensembles.learner import Boosting
from dtcli.learn.training import counted_rows
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.model.ensemble import Ensemble
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import feedback

TRIAL_FOLDS, LEAST_TRIAL_ROWS = 3, 30
SHARE = 0.8  # of the rows, for each tree of a longer run (Friedman, 2002)


def boost(builder: TreeBuilder, settings: Boosting, start: Start) -> Ensemble:
    if not (settings.lean and is_large(start)):
        return _boosted(builder, settings, start)
    lean = lean_settings(builder, settings, start)
    ensemble = _boosted(builder, lean, start)
    members = tuple(map(with_whole_counts, ensemble.members))
    return replace(ensemble, members=members, settings=settings.recorded | {"chosen_min_leaf": lean.min_leaf})


def _boosted(builder: TreeBuilder, settings: Boosting, start: Start) -> Ensemble:
    """Attributes may tell only together, as in XOR. Then no first split is worth its MDL correction."""
    ensemble = _rounds(builder, settings, start)
    bare = sum(member.leaves == 1 for member in ensemble.members)
    if settings.mdl_correction and 2 * bare > len(ensemble.members):
        uncorrected = replace(settings, mdl_correction=False)
        if _clearly_better(builder, uncorrected, settings, start):
            return replace(_rounds(builder, uncorrected, start), settings=ensemble.settings)
    return ensemble


def _clearly_better(builder: TreeBuilder, one: Boosting, other: Boosting, start: Start) -> bool:
    """By two standard errors, with each row tested by an ensemble that never saw it."""
    table, rows = builder.table, start.growing.rows[start.growing.weights > 0]
    if sampling.cases(table, rows) < LEAST_TRIAL_ROWS or sampling.units(table, rows) < TRIAL_FOLDS:
        return False
    lead = variance = 0.0
    for fold in sampling.folds(table, TRIAL_FOLDS, one.seed, rows):
        leads, weights = np.zeros(len(fold.test)), table.reweighted(fold.test_counts).weights[fold.test]
        for sign, settings in (1, one), (-1, other):
            model = _rounds(builder.on(fold.train_counts), settings, replace(start, rows=fold.train))
            leads += sign * (model.predict(table, fold.test) == table.target[fold.test])
        lead += float(leads @ weights)
        variance += float(leads**2 @ (weights if table.counted else weights**2))
    return bool(lead > 2 * math.sqrt(variance))


def _rounds(builder: TreeBuilder, settings: Boosting, start: Start) -> Ensemble:
    table, rows = builder.table, counted_rows(builder.table, np.sort(start.rows))
    actual, own, weights = table.target[rows], table.weights[rows], table.weights.copy()
    chance = 1 - 1 / max(int(np.count_nonzero(np.bincount(actual, own))), 2)
    step_size, draws = settings.step_size, settings.draws(len(table.schema.inputs) - len(start.left_out))
    members: list[TreeModel] = []
    with feedback.stage("Boosting", settings.members) as progress:
        for seed in sampling.seeds(settings.seed, settings.members):
            round_ = replace(settings, seed=seed, attributes_per_node=draws)
            some, cases = _subsample(table, rows, seed) if step_size < 1 else (start.rows, None)
            drawn = builder.on(cases).start(round_, some, builder.share(weights, cases))
            member = builder.on(cases).tree(round_, replace(drawn, left_out=start.left_out))
            wrong = member.predict(table, rows) != actual
            if np.average(wrong, weights=weights[rows]) < chance:
                members.append(member)
                weights[rows] = _reweighted(weights[rows], own, wrong, step_size / 4)
            else:  # no better than guessing: it has no vote, and the next tree starts afresh
                weights[rows] = own
            progress.done += 1
    members = members or [member]
    return Ensemble(
        table.schema, tuple(members), (1.0,) * len(members), settings.recorded, None, member.attribute_costs
    )


def _subsample(table: Table, rows: Ints, seed: int) -> tuple[Ints, Floats | None]:
    """The rows for one tree and, in a table of counts, how many cases of each."""
    if table.counted:
        fold = counts.split(table, SHARE, seed, rows)
        return fold.train, fold.train_counts
    return sampling.shuffled(rows, seed)[: math.ceil(SHARE * len(rows))], None


def _reweighted(weights: Floats, own: Floats, wrong: Flags, step: float) -> Floats:
    """Move a `step` of the right rows' lead to the wrong ones, in equal parts. A perfect round moves none."""
    right, wrong_own = weights[~wrong].sum(), own[wrong].sum()
    moved = step * (right - weights[wrong].sum())
    if moved <= 0 or not wrong_own:
        return weights
    return np.asarray(np.where(wrong, weights + own * (moved / wrong_own), weights * (1 - moved / right)))
