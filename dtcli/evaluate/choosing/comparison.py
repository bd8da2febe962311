"""Several settings on the same folds or test rows, each tested against the first."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.choosing.paired import on_same_rows
from dtcli.evaluate.choosing.scoring import Scoring
from dtcli.evaluate.duplicates import note_duplicates
from dtcli.evaluate.metrics.significance import TTest, corrected_t_test
from dtcli.evaluate.resampling import Resampling
from dtcli.evaluate.validation import Evaluation, FoldResult, evaluation_of, fold_results
from dtcli.io.infer.naming import find_columns
from dtcli.learn.learner import Learner
from dtcli.learn.metrics import ACCURACY, COST, Metric, metric_for
from dtcli.learn.training import TrainingData, ignoring, training_totals
from dtcli.messages import quoted
from dtcli.model.base import Model
from dtcli.ranking.positive import positive_label
from dtcli.runtime.feedback import stage

FOLDS, REPEATS = 10, 10
LEVEL = 0.05
VERDICTS = "better", "unclear", "worse"
CORRECTED = "the corrected resampled t-test"


class Columns(NamedTuple):
    """The attributes that one setting does without. The rows, and so the folds, stay the same."""

    ignore: tuple[str, ...] = ()
    only: tuple[str, ...] = ()

    def of(self, table: Table, file: str) -> Table:
        schema = table.schema
        names, inputs = [it.name for it in schema.attributes], set(schema.inputs)
        left_out = set(find_columns(file, names, self.ignore, "--ignore"))
        kept = set(find_columns(file, names, self.only, "--only")) - {schema.class_index}
        if schema.class_index in left_out:
            raise SettingsError(f"The class {quoted(schema.target.name)} can't be ignored.")
        if kept - inputs:
            name = quoted(names[min(kept - inputs)])
            raise SettingsError(f"{file}: {name} is left out of every setting, so --only can't keep it.")
        left_out |= inputs - kept if self.only else set()
        return ignoring(table, left_out)


class Trial(NamedTuple):
    """One setting on one table."""

    name: str
    figure: float  # the metric, as eval gives it
    deviation: float
    leaves: float
    seconds: float  # to learn one tree
    mean_costs: dict[str, float]
    folds: list[float]
    errors: tuple[float, float] | None  # on the training and the held-out rows; for accuracy, 1 less it
    test_name: str | None = None
    test: TTest | None = None  # against the first result
    verdict: str | None = None  # "better" or "worse" if the test is significant, or else "unclear"


class DataSetResults(NamedTuple):
    """All the settings on one table."""

    data: str
    metric: Metric
    rows: int
    baseline: float
    results: list[Trial]
    resampling: Resampling | None = None

    @property
    def error_names(self) -> tuple[str, str]:
        error = "error" if self.metric == ACCURACY else self.metric.key
        return f"training_{error}", f"held_out_{error}"

    def to_json(self) -> dict[str, Any]:
        results = [
            {
                "name": it.name,
                self.metric.key: it.figure,
                f"{self.metric.key}_sd": it.deviation,
                **dict(zip(self.error_names, it.errors or (), strict=False)),
                "leaves": it.leaves,
                "seconds": it.seconds,
                **it.mean_costs,
                **(it.test._asdict() if it.test else dict.fromkeys(TTest._fields)),
                "verdict": it.verdict,
                "folds": it.folds,
            }
            for it in self.results
        ]
        resampling = {"resampling": self.resampling.to_json()} if self.resampling else {}
        return {
            "data": self.data,
            "rows": self.rows,
            **resampling,
            "baseline": self.baseline,
            "results": results,
        }


class Comparison(NamedTuple):
    folds: int | None  # None on a test table
    repeats: int
    seed: int
    files: list[DataSetResults]
    may_go_by_cost: bool = False  # there are costs, and no metric was named

    @property
    def summary(self) -> list[dict[str, Any]]:
        """Each setting over all the tables. Errors in different units have no mean."""
        metric = self.files[0].metric
        mean = {"accuracy": None} if metric.for_numbers else None
        return [
            {
                "name": results[0].name,
                **(mean or {metric.key: fmean([it.figure for it in results])}),
                "leaves": fmean([it.leaves for it in results]),
                **{word: sum(it.verdict == word for it in results) for word in VERDICTS},
            }
            for results in zip(*(file.results for file in self.files), strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "folds": self.folds,
            "repeats": self.repeats,
            "seed": self.seed,
            "metric": self.files[0].metric.key,
            "level": LEVEL,
            "files": [file.to_json() for file in self.files],
            "summary": self.summary,
        }


def compare(
    tables: Sequence[tuple[str, Table]],
    learners: Mapping[str, Learner],
    folds: int = FOLDS,
    repeats: int = REPEATS,
    seed: int = 1,
    *,
    columns: Mapping[str, Columns] | None = None,
    test: Table | None = None,
    fit: bool = False,
    metric: str | None = None,
    positive: str | None = None,
) -> Comparison:
    """`seed` takes the place of each learner's own, so that all meet the same folds.

    A `test` table takes the place of the folds. `fit` adds the error on the training rows.
    """
    if not tables or not learners:
        raise SettingsError("A comparison needs at least one table and one setting.")
    is_regression(tables)
    if len(tables) == 1 and test is None:
        folds = sampling.fold_count(tables[0][1], folds)
    seeded, files = {name: replace(it.looking_for(positive), seed=seed) for name, it in learners.items()}, []
    way = _OnFolds(folds, repeats, fit) if test is None else _OnTestRows(test, fit)
    with stage("Comparing", len(tables)) as progress:
        for data, table in tables:
            narrowed = {name: it.of(table, data) for name, it in (columns or {}).items()}
            files.append(_on_table(data, table, narrowed, seeded, way, metric, positive))
            if test is None:
                note_duplicates(table, sampling.folds(table, folds, seed))
            progress.done += 1
    by_cost = metric is None and "cost" in files[0].results[0].mean_costs
    if test is not None:
        return Comparison(None, 1, seed, files, by_cost)
    return Comparison(folds, repeats, seed, files, by_cost)


def is_regression(tables: Sequence[tuple[str, Table]]) -> bool:
    kinds = {table.schema.regression: name for name, table in tables}
    if len(kinds) > 1:
        raise DtreeError(
            f"The class is a number in {kinds[True]}, but labels in {kinds[False]}. Compare them apart."
        )
    return True in kinds


class _Run(NamedTuple):
    evaluation: Evaluation
    model: Model | None = None  # the only one, on a test table


class _OnFolds(NamedTuple):
    folds: int
    repeats: int
    fit: bool

    def run(self, data: TrainingData, learner: Learner, quiet: bool) -> _Run:
        tested = fold_results(data, learner, self.folds, self.repeats, fit=self.fit)
        return _Run(evaluation_of("folds", data.table, tested, self.repeats, quiet))

    def significance(self, first: _Run, second: _Run, scoring: Scoring) -> tuple[str, TTest]:
        before, after = (scoring.by_fold(it.evaluation) for it in (first, second))
        folds, resampling = self.folds, first.evaluation.resampling
        if resampling and resampling.time:  # such folds train on half the rows, on average
            folds = (len(resampling.starts) + 3) // 2
        return CORRECTED, corrected_t_test(before, after, folds)


class _OnTestRows(NamedTuple):
    table: Table
    fit: bool

    def run(self, data: TrainingData, learner: Learner, quiet: bool) -> _Run:
        learner.prepare(data)
        began = time.process_time()
        model = learner.fit(data, data.table.all_rows())
        seconds = time.process_time() - began
        totals = training_totals(data.table, None)
        tested = FoldResult.of(model, self.table, None, totals, seconds=seconds)
        if self.fit:
            tested = tested._replace(training=FoldResult.of(model, data.table, None, totals))
        return _Run(evaluation_of("test", self.table, [tested], quiet=quiet), model)

    def significance(self, first: _Run, second: _Run, scoring: Scoring) -> tuple[str, TTest]:
        assert first.model and second.model
        name, test = on_same_rows(first.model, second.model, self.table, scoring)
        if scoring.metric.more_is_better:  # as on folds, it is the figures that differ, and not the losses
            test = TTest(0 - test.difference, 0 - test.t, test.p)
        return name, test


def _on_table(
    data: str,
    table: Table,
    narrowed: Mapping[str, Table],
    learners: Mapping[str, Learner],
    way: _OnFolds | _OnTestRows,
    metric: str | None,
    positive: str | None,
) -> DataSetResults:
    has_costs = metric is not None and all(getattr(it, "has_costs", False) for it in learners.values())
    scoring = Scoring(metric_for(metric, table.schema, has_costs), positive_label(table.schema, positive))
    whole, results = TrainingData(table), []
    first: _Run | None = None
    for name, learner in learners.items():
        try:
            run = way.run(TrainingData(narrowed[name]) if name in narrowed else whole, learner, bool(first))
            trial = _trial(name, run.evaluation, scoring)
            results.append(_judged(trial, first, run, way, scoring, metric is None) if first else trial)
        except DtreeError as error:
            raise type(error)(f"{data}, with {name}: {error}") from error
        first = first or run
    evaluation = run.evaluation
    baseline = scoring.baseline(evaluation, training_totals(table, None))
    return DataSetResults(data, scoring.metric, evaluation.rows, baseline, results, evaluation.resampling)


def _trial(name: str, evaluation: Evaluation, scoring: Scoring) -> Trial:
    figure, folds = scoring.of(evaluation), scoring.by_fold(evaluation)
    if not folds:
        raise DtreeError("A ROC area needs test rows of two classes together. Use fewer folds, or more rows.")
    errors = None
    if (training := scoring.on_training_rows(evaluation)) is not None:
        errors = (1 - training, 1 - figure) if scoring.metric == ACCURACY else (training, figure)
    deviation = float(np.std(folds, ddof=1)) if folds[1:] else math.nan
    seconds = fmean([it.seconds for it in evaluation.folds])
    return Trial(name, figure, deviation, evaluation.leaves, seconds, evaluation.mean_costs, folds, errors)


def _judged(
    trial: Trial, first: _Run, second: _Run, way: _OnFolds | _OnTestRows, scoring: Scoring, by_default: bool
) -> Trial:
    """`by_default`, two settings that pay the same for their errors are judged by cost."""
    costs, others = first.evaluation.costs, second.evaluation.costs
    if costs is None or others is None or not np.array_equal(costs, others):
        if scoring.metric == COST:
            raise SettingsError("--metric cost needs the same costs throughout. Give them outside --with.")
    elif by_default:
        scoring = Scoring(COST)
    name, test = way.significance(first, second, scoring)
    verdict = "better" if (test.difference > 0) == scoring.metric.more_is_better else "worse"
    return trial._replace(test_name=name, test=test, verdict=verdict if test.p < LEVEL else "unclear")
