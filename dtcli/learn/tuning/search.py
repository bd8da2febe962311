"""Trying every candidate by cross-validation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from dtcli.data import sampling
from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn import tasks
from dtcli.learn.compact.learner import CompactTree
from dtcli.learn.learner import Learner
from dtcli.learn.metrics import OF_PROBABILITIES, Metric, metric_for
from dtcli.learn.prune.settings import PruneSettings
from dtcli.learn.registry import checked_learner
from dtcli.learn.training import TrainingData
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.tuning.candidates import Changes, candidates, default_algorithm
from dtcli.learn.tuning.findings import Findings, Tried
from dtcli.learn.tuning.learner import Tuner
from dtcli.learn.tuning.losses import row_losses
from dtcli.model.base import Model
from dtcli.ranking.measures import RankingMetrics
from dtcli.ranking.positive import positive_label

FOLDS = 5
_AFTER_GROWING = {"max_leaves", "laplace", *(it.name for it in fields(PruneSettings))}


def suitable_candidates(tuner: Tuner, schema: Schema, metric: Metric) -> dict[Learner, Changes]:
    checked_learner(default_algorithm(schema.regression) | tuner.fixed, allow_defaults=True)
    fixed = tuner.fixed | ({} if tuner.seed == GreedyTree.seed else {"seed": tuner.seed})
    suitable: dict[Learner, Changes] = {}
    refusals = []
    for changes in candidates(fixed, metric):
        try:
            learner = tuner.candidate(changes)
            learner.check_against(schema)
            suitable.setdefault(learner, changes)
        except SettingsError as refusal:
            refusals.append(refusal)
    if not suitable:
        raise refusals[0]
    return suitable


def search(tuner: Tuner, data: TrainingData, rows: Ints | None = None) -> Findings:
    """Tries every candidate on the same folds of `rows`, and looks at no other row."""
    table = data.table
    rows = np.sort(table.labelled(rows))
    rows = rows[table.weights[rows] > 0]
    if (units := sampling.units(table, rows)) < 2:
        things = "rows" if table.groups is None else "different ids"
        raise DtreeError(f"Too few {things} to tune on: a training set has {units}. Use dtree train.")
    metric = metric_for(tuner.metric, table.schema, tuner.has_costs)
    count, suitable = min(FOLDS, units), suitable_candidates(tuner, table.schema, metric)
    positive = positive_label(table.schema, tuner.positive)
    ranked, share = _ranked_class(table, rows, positive)
    tuner.prepare(data)
    folds, count = sampling.folds(table, count, tuner.seed, rows), sampling.fold_count(table, count, rows)
    learners = [_drafted(it, tuner, metric) for it in suitable]
    calls = ((learners, fold, metric, positive, ranked) for fold in folds)
    by_fold = np.array(tasks.run(data, try_on_fold, calls, count, "Searching"))
    tested = by_fold[:, 0, 0].sum()  # folds in order of time don't test every row
    effective_rows = tested * table.weights[rows].sum() / sampling.squared_weights(table, rows)
    tried = []
    for at, (learner, changes) in enumerate(suitable.items()):
        (loss, square, area), leaves = (by_fold[:, at, 1:4].sum(axis=0) / tested).tolist(), by_fold[:, at, 4]
        error = math.sqrt(max(square - loss**2, 0) / effective_rows)
        size = float(leaves.mean()), bool(leaves.min() > 1)
        tried.append(Tried(changes, learner, loss, error, *size, area, learners[at] is not learner))
    pairs = effective_rows * share * (1 - share)
    return Findings(tried, metric, 1 / math.sqrt(12 * pairs) if pairs > 0 else math.inf)


def _drafted(learner: Learner, tuner: Tuner, metric: Metric) -> Learner:
    """A full compact tree takes several times as long as all the other candidates together."""
    is_wanted = metric in OF_PROBABILITIES or tuner.fixed.get("algorithm") == "compact"
    return replace(learner, draft=True) if isinstance(learner, CompactTree) and not is_wanted else learner


def _ranked_class(table: Table, rows: Ints, positive: int | None) -> tuple[int | None, float]:
    """The class that a tree should tell from the rest, and its share of the rows."""
    if table.schema.regression:
        return None, 0.0
    totals = table.class_totals(rows)
    label = int(totals.argmax()) if positive is None else positive
    return label, float(totals[label] / totals.sum())


def try_on_fold(
    data: TrainingData,
    learners: Sequence[Learner],
    fold: sampling.Fold,
    metric: Metric,
    positive: int | None,
    ranked: int | None,
) -> Floats:
    """For each: the test rows' weight; by weight, their losses, squared losses and ROC area; its leaves."""
    table, rows = data.table.reweighted(fold.test_counts), np.sort(fold.test)
    weights, sums = table.weights[rows], np.zeros((len(learners), 5))
    for at, model in _models(data.on(fold.train_counts), learners, fold.train):
        losses = row_losses(metric, model, table, rows, positive)
        weighted, total = losses * weights, weights.sum()
        area = math.nan if ranked is None else _roc_area(model, table, rows, ranked)
        sums[at] = total, weighted.sum(), (weighted * losses).sum(), area * total, model.leaves
    return sums


def _roc_area(model: Model, table: Table, rows: Ints, label: int) -> float:
    """Chance, where there is no pair of rows to put in order."""
    scores = model.probabilities(table, rows)[:, label]
    area = RankingMetrics.of(scores, table.target[rows] == label, table.weights[rows]).roc_area
    return 0.5 if math.isnan(area) else area


def _models(data: TrainingData, learners: Sequence[Learner], rows: Ints) -> Iterator[tuple[int, Model]]:
    """Each learner's place and model. Greedy trees that differ only in their pruning are grown once."""
    families: dict[tuple[Any, ...], dict[int, GreedyTree]] = {}
    for at, learner in enumerate(learners):
        if isinstance(learner, GreedyTree):
            families.setdefault(_growth(learner), {})[at] = learner
        else:
            yield at, learner.fit(data, rows)
    for family in families.values():
        first = next(iter(family.values()))
        builder = first.builder(data)
        start = builder.winnowed(first, rows)
        grown = builder.grow(first, start)
        for at, settings in family.items():
            yield at, builder.finish(grown, settings, start)


def _growth(settings: GreedyTree) -> tuple[Any, ...]:
    """Equal for settings that prune the same grown tree."""
    if settings.winnow:  # what is left out depends on the pruning
        return (settings,)
    growing = (value for name, value in vars(settings).items() if name not in _AFTER_GROWING)
    return *growing, settings.holds_out and (settings.prune_folds or True)
