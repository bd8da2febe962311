"""The ways to test a learner or a model on rows that it has not seen."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.answers import Answers, Predictions
from dtcli.evaluate.calendar import dates_cut, note_dates
from dtcli.evaluate.duplicates import note_duplicates
from dtcli.evaluate.metrics.costs import CostFigures, attribute_costs, error_costs, per_row
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.evaluate.metrics.rows import in_order, residuals
from dtcli.evaluate.metrics.score import Score, score
from dtcli.evaluate.resampling import Resampling, earliest
from dtcli.learn import tasks
from dtcli.learn.learner import Learner
from dtcli.learn.training import TrainingData, counted_rows, training_totals
from dtcli.model.base import Model
from dtcli.runtime import threads
from dtcli.runtime.feedback import note, stage

Method = Literal["folds", "leave-one-out", "split", "test"]
Item = TypeVar("Item")


class FoldResult(NamedTuple):
    """One model, tested."""

    score: Score | Residuals
    leaves: int  # of all its trees, or its rules
    kind: str  # the model's noun
    cost_sums: CostFigures
    costs: Floats | None  # the model's matrix
    answers: Answers | None  # only if they were to be kept
    seconds: float  # of processor time, to learn it
    training: "FoldResult | None" = None  # if asked for: the same model, tried on its training rows
    dates: tuple[str, ...] = ()  # the calendar dates that it cuts on
    earliest_row: int | None = None  # that was tested, in a fold by time
    model: Model | None = None  # only if it was to be kept

    @staticmethod
    def of(
        model: Model,
        table: Table,
        rows: Ints | None,
        training: Floats,
        keep: bool = False,
        seconds: float = 0,
    ) -> "FoldResult":
        result = (residuals if model.schema.regression else score)(model, table, rows, training)
        sums = error_costs(model, result.confusion, training) if isinstance(result, Score) else {}
        sums |= attribute_costs(model, table, counted_rows(table, rows))
        answers = Answers.of(model, table, rows) if keep else None
        return FoldResult(
            result, model.leaves, model.noun, sums, model.costs, answers, seconds, dates=dates_cut(model)
        )


class HeldOut(NamedTuple):
    """A model, and the rows that it was tested on."""

    model: Model
    table: Table
    rows: Ints | None = None


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: Method
    classes: tuple[str, ...]  # none, if the class is a number
    folds: Sequence[FoldResult]  # of one repeat after another
    repeats: int = 1
    predictions: Predictions | None = None  # if they were kept
    bias_variance: dict[str, float] | None = None
    resampling: Resampling | None = None  # if groups or times decided the test rows
    held_out: HeldOut | None = None  # if just one model was tested

    @cached_property
    def score(self) -> Score | Residuals:
        """Counts are means over the repeats, since testing a row again doesn't make it two rows."""
        parts: list[Any] = [fold.score for fold in self.folds]
        return (Score.pooled(parts) if self.classes else Residuals.pooled(parts)).divided(self.repeats)

    @property
    def rows(self) -> int:
        """Tested in one repeat."""
        return round(sum(fold.score.rows for fold in self.folds) / self.repeats)

    @property
    def leaves(self) -> float:
        return sum(fold.leaves for fold in self.folds) / len(self.folds)

    @property
    def mean_costs(self) -> CostFigures:
        """Per row."""
        return per_row([fold.cost_sums for fold in self.folds], self.score.total * self.repeats)

    @property
    def costs(self) -> Floats | None:
        return self.folds[0].costs

    @cached_property
    def headlines(self) -> list[float]:
        """The accuracy, or the root mean squared error, of each fold that had a row to score."""
        return [fold.score.headline[1] for fold in self.folds if fold.score.rows]

    @property
    def deviation(self) -> float:
        """The sample standard deviation of those."""
        return float(np.std(self.headlines, ddof=1)) if len(self.headlines) > 1 else np.nan

    @cached_property
    def by_repeat(self) -> list[float]:
        """The same figure for each repeat as a whole."""
        parts = _in_runs(self.folds, self.repeats)
        return [Evaluation(self.method, self.classes, part).score.headline[1] for part in parts]

    def to_json(self) -> dict[str, Any]:
        pooled, key = self.score, self.score.headline[0]
        return {
            "method": self.method,
            "rows": self.rows,
            **({"resampling": self.resampling.to_json()} if self.resampling else {}),
            **(pooled.to_json(self.classes) if isinstance(pooled, Score) else pooled.figures),
            f"{key}_sd": self.deviation,
            **self.mean_costs,
            **({} if self.costs is None else {"cost_matrix": self.costs}),
            **({"bias_variance": self.bias_variance} if self.bias_variance else {}),
            **({"repeats": self.by_repeat} if self.repeats > 1 else {}),
            "leaves": self.leaves,
            "folds": [
                {"rows": fold.score.rows, key: fold.score.headline[1], "leaves": fold.leaves}
                for fold in self.folds
            ],
        }


def cross_validate(
    table: Table,
    learner: Learner,
    count: int | None,
    validation: Table | None = None,
    *,
    repeats: int = 1,
    keep: bool = False,
    decompose: bool = False,
) -> Evaluation:
    """Cross-validation, stratified if the class is labels, on the folds that Weka makes from the seed.

    A `count` of None leaves out one row at a time. Each repeat takes the next seed. `keep` keeps the
    predictions, and `decompose` splits the error into bias and variance.
    """
    if decompose and (repeats < 2 or count is None):
        raise SettingsError("Bias and variance need folds that are drawn anew: give --repeats 2 or more.")
    if count is None and len(table) < 2 and not table.counted:
        raise DtreeError("Leaving one row out needs at least 2 rows, but there is 1.")
    results = fold_results(TrainingData(table, validation), learner, count, repeats, keep or decompose)
    note_duplicates(table, _folds(table, count, learner.seed)[0])
    evaluation = evaluation_of("folds" if count else "leave-one-out", table, results, repeats)
    if decompose and evaluation.predictions:
        return replace(evaluation, bias_variance=evaluation.predictions.bias_and_variance())
    return evaluation


def on_split(
    table: Table,
    learner: Learner,
    percent: float,
    validation: Table | None = None,
    *,
    repeats: int = 1,
    keep: bool = False,
) -> Evaluation:
    """Train on `percent` of the shuffled rows, and test on the others."""
    first = sampling.percentage_split(table, percent, learner.seed)
    calls = (
        (it, sampling.percentage_split(table, percent, it.seed) if at else first, keep, False, repeats == 1)
        for at, it in enumerate(reseeded(learner, repeats))
    )
    learner.prepare(data := TrainingData(table, validation))
    results = tasks.run(data, run_fold, calls, repeats, "Testing")
    note_duplicates(table, iter([first]))
    model = results[0].model
    held_out = HeldOut(model, table.reweighted(first.test_counts), first.test) if model else None
    return replace(evaluation_of("split", table, results, repeats), held_out=held_out)


def on_test_rows(
    model: Model, table: Table, training: Table | None = None, *, keep: bool = False
) -> Evaluation:
    """Test a finished model. Without its `training` table, the totals that it recorded stand in for that."""
    totals = model.training_totals if training is None else training_totals(training, None)
    if totals is None:
        raise DtreeError(
            'The model has no "training_totals" for the baseline. Restore it, or train it again.'
        )
    with stage("Testing"):
        evaluation = evaluation_of("test", table, [FoldResult.of(model, table, None, totals, keep)])
    return replace(evaluation, held_out=HeldOut(model, table))


def fold_results(
    data: TrainingData,
    learner: Learner,
    count: int | None,
    repeats: int,
    keep: bool = False,
    fit: bool = False,
) -> list[FoldResult]:
    calls = (
        (seeded, fold, keep, fit)
        for seeded in reseeded(learner, repeats)
        for fold in _folds(data.table, count, seeded.seed)[0]
    )
    size = _folds(data.table, count, learner.seed)[1]
    learner.prepare(data)
    return tasks.run(data, run_fold, calls, size * repeats, "Cross-validating")


def _folds(table: Table, count: int | None, seed: int) -> tuple[Iterator[sampling.Fold], int]:
    if not count:
        return sampling.leaving_one_out(table, seed)
    return sampling.folds(table, count, seed), sampling.fold_count(table, count)


def run_fold(
    data: TrainingData,
    learner: Learner,
    fold: sampling.Fold,
    keep: bool = False,
    fit: bool = False,
    keep_model: bool = False,
) -> FoldResult:
    """The task of one fold. With `fit`, the model is tried on its training rows too."""
    clock = time.thread_time if threads.jobs() == 1 else time.process_time
    learner.prepare(data)  # a cluster's worker has yet to, and it is not this fold's time
    began = clock()
    test, data = data.table.reweighted(fold.test_counts), data.on(fold.train_counts)
    model = learner.fit(data, fold.train)
    seconds = clock() - began
    totals = training_totals(data.table, fold.train)
    result = FoldResult.of(model, test, fold.test, totals, keep, seconds)
    result = result._replace(earliest_row=earliest(test, fold.test), model=model if keep_model else None)
    return result._replace(training=FoldResult.of(model, data.table, fold.train, totals)) if fit else result


def summed_loss(model: Model, table: Table, rows: Ints | None) -> tuple[float, float]:
    """Over the rows, and their weight."""
    rows = in_order(table, rows)
    return model.loss(table, rows), float(table.weights[rows].sum())


def reseeded(learner: Learner, repeats: int) -> Iterator[Learner]:
    return (replace(learner, seed=learner.seed + number) for number in range(repeats))


def _in_runs(items: Sequence[Item], runs: int) -> list[Sequence[Item]]:
    size = len(items) // runs
    return [items[start : start + size] for start in range(0, len(items), size)]


def evaluation_of(
    method: Method, table: Table, results: list[FoldResult], repeats: int = 1, quiet: bool = False
) -> Evaluation:
    name = table.schema.target.name
    if not any(fold.score.rows for fold in results):
        raise DtreeError(
            f"No test row has a value for the class {name!r} and a weight above 0, so there is nothing to "
            "score. To label rows, use dtree predict."
        )
    if not quiet and (unlabelled := len(table) - len(table.labelled())):
        note(
            f"Rows with no value for {name!r} are left out of every figure: {unlabelled:,} of {len(table):,}."
        )
    if not quiet:
        note_dates((name for fold in results for name in fold.dates), results[0].kind)
    kept = [fold.answers for fold in results if fold.answers]
    predictions = Predictions(table, _in_runs(kept, repeats)) if kept else None
    evaluation = Evaluation(method, table.schema.classes, results, repeats, predictions)
    firsts = [fold.earliest_row for fold in results if fold.earliest_row is not None]
    return replace(evaluation, resampling=Resampling.of(table, evaluation.rows, firsts))
