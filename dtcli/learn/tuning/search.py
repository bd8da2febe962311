"""Trying every candidate on rows that it has not seen."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any, cast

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
from dtcli.learn.training import TrainingData, counted_rows
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.tuning import race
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
    """Tries the candidates on the same folds of `rows`, or in a race, and looks at no other row."""
    table = data.table
    rows = np.sort(counted_rows(table, rows))
    if (units := sampling.units(table, rows)) < 2:
        things = "rows" if table.groups is None else "different ids"
        raise DtreeError(f"Too few {things} to tune on: a training set has {units}. Use dtree train.")
    metric = metric_for(tuner.metric, table.schema, tuner.has_costs)
    trials = _Trials(tuner, data, rows, metric)
    tuner.prepare(data)
    if not tuner.in_folds and (parts := race.parts(table, rows, tuner.seed)):
        unseen, fold = parts
        return race.race(trials.on_one_fold, [*trials.suitable], fold)._replace(unseen=unseen)
    return trials.on_folds(min(FOLDS, units))


class _Trials:
    """Scores the candidates that suit these rows."""

    def __init__(self, tuner: Tuner, data: TrainingData, rows: Ints, metric: Metric) -> None:
        self.data, self.rows, self.metric, self.seed = data, rows, metric, tuner.seed
        self.suitable = suitable_candidates(tuner, data.table.schema, metric)
        self.stand_ins = {it: _drafted(it, tuner, metric) for it in self.suitable}
        self.positive = positive_label(data.table.schema, tuner.positive)
        self.ranked, self.share = _ranked_class(data.table, rows, self.positive)

    def on_folds(self, count: int) -> Findings:
        table, everyone = self.data.table, [*self.suitable]
        jobs = ((everyone, fold) for fold in sampling.folds(table, count, self.seed, self.rows))
        return self._findings(
            everyone, np.array(self._run(jobs, sampling.fold_count(table, count, self.rows)))
        )

    def on_one_fold(self, learners: Sequence[Learner], fold: sampling.Fold) -> Findings:
        """With no other folds to keep the threads busy, the candidates are shared out."""
        families = [[learners[at] for at in places] for places in _families(learners)]
        by_family = self._run(((family, fold) for family in families), len(families))
        sums = dict(zip(chain(*families), chain(*by_family), strict=True))
        findings = self._findings(learners, np.array([[sums[it] for it in learners]]))
        tried = [it._replace(rows=len(fold.train)) for it in findings.tried]
        return findings._replace(tried=tried, tested_share=len(fold.test) / len(self.rows))

    def _run(self, jobs: Iterable[tuple[Sequence[Learner], sampling.Fold]], count: int) -> list[Floats]:
        calls = (
            ([self.stand_ins[it] for it in learners], fold, self.metric, self.positive, self.ranked)
            for learners, fold in jobs
        )
        return tasks.run(self.data, try_on_fold, calls, count, "Searching")

    def _findings(self, learners: Sequence[Learner], by_fold: Floats) -> Findings:
        table, rows = self.data.table, self.rows
        weights, losses, squares, areas, leaves = by_fold.T  # each by learner, then fold
        tested = weights[0].sum()  # not every row, if the folds go by time or there is just one
        effective_rows = tested * table.weights[rows].sum() / sampling.squared_weights(table, rows)
        tried = []
        for at, learner in enumerate(learners):
            loss, square, area = (float(sum(it[at]) / tested) for it in (losses, squares, areas))
            tried.append(
                Tried(
                    self.suitable[learner],
                    learner,
                    loss,
                    standard_error=math.sqrt(max(square - loss**2, 0) / effective_rows),
                    leaves=float(leaves[at].mean()),
                    always_splits=bool(leaves[at].min() > 1),
                    roc_area=area,
                    is_draft=self.stand_ins[learner] is not learner,
                )
            )
        pairs = effective_rows * self.share * (1 - self.share)
        return Findings(tried, self.metric, 1 / math.sqrt(12 * pairs) if pairs > 0 else math.inf)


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
    for places in _families(learners):
        first = learners[places[0]]
        if not isinstance(first, GreedyTree):
            yield places[0], first.fit(data, rows)
            continue
        builder = first.builder(data)
        start = builder.winnowed(first, rows)
        grown = builder.grow(first, start)
        for at in places:
            yield at, builder.finish(grown, cast(GreedyTree, learners[at]), start)


def _families(learners: Sequence[Learner]) -> list[list[int]]:
    """The places of those that can share a grown tree."""
    families: dict[Hashable, list[int]] = {}
    for at, learner in enumerate(learners):
        families.setdefault(_growth(learner) if isinstance(learner, GreedyTree) else at, []).append(at)
    return [*families.values()]


def _growth(settings: GreedyTree) -> tuple[Any, ...]:
    """Equal for settings that prune the same grown tree."""
    if settings.winnow:  # what is left out depends on the pruning
        return (settings,)
    growing = (value for name, value in vars(settings).items() if name not in _AFTER_GROWING)
    return *growing, settings.holds_out and (settings.prune_folds or True)
