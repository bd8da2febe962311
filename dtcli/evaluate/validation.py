"""The ways to test a learner or a model on rows that it has not seen."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from dtcli import threads
from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.evaluate.bill import Bill, attribute_bill, error_bill, per_row
from dtcli.evaluate.residuals import Residuals
from dtcli.evaluate.score import Score, counted_rows, residuals, score, training_totals
from dtcli.feedback import note, stage
from dtcli.learn.settings import Settings
from dtcli.learn.trainer import Trainer
from dtcli.model.model import Model

Method = Literal["folds", "split", "test"]


class Trial(NamedTuple):
    """One tree, tested."""

    score: Score | Residuals
    leaves: int
    bill: Bill
    costs: Floats | None  # the tree's matrix

    @staticmethod
    def of(model: Model, table: Table, rows: Ints | None, training: Floats) -> "Trial":
        result = (residuals if model.tree.regression else score)(model, table, rows, training)
        bill = error_bill(model, result.confusion, training) if isinstance(result, Score) else {}
        bill |= attribute_bill(model, table, counted_rows(table, rows))
        return Trial(result, model.tree.leaves, bill, model.costs)


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: Method
    classes: tuple[str, ...]  # none, if the class is a number
    trials: Sequence[Trial]

    @cached_property
    def score(self) -> Score | Residuals:
        parts: list[Any] = [trial.score for trial in self.trials]
        return Score.pooled(parts) if self.classes else Residuals.pooled(parts)

    @property
    def leaves(self) -> float:
        return sum(trial.leaves for trial in self.trials) / len(self.trials)

    @property
    def bill(self) -> Bill:
        """Per row."""
        return per_row([trial.bill for trial in self.trials], self.score.total)

    @property
    def costs(self) -> Floats | None:
        return self.trials[0].costs

    @cached_property
    def headlines(self) -> list[float]:
        """The accuracy, or the root mean squared error, of each fold that had a row to score."""
        return [trial.score.headline[1] for trial in self.trials if trial.score.rows]

    @property
    def deviation(self) -> float:
        """The sample standard deviation of those."""
        return float(np.std(self.headlines, ddof=1)) if len(self.headlines) > 1 else np.nan

    def to_json(self) -> dict[str, Any]:
        pooled, key = self.score, self.score.headline[0]
        return {
            "method": self.method,
            "rows": pooled.rows,
            **(pooled.to_json(self.classes) if isinstance(pooled, Score) else pooled.figures),
            f"{key}_sd": self.deviation,
            **self.bill,
            **({} if self.costs is None else {"cost_matrix": self.costs}),
            "leaves": self.leaves,
            "folds": [
                {"rows": trial.score.rows, key: trial.score.headline[1], "leaves": trial.leaves}
                for trial in self.trials
            ],
        }


def cross_validate(
    table: Table, settings: Settings, count: int, validation: Table | None = None
) -> Evaluation:
    """Cross-validation, stratified if the class is labels, on the folds that Weka makes from the seed."""
    trainer = Trainer(table, validation)
    # Each worker draws the next fold as it becomes free, so that only the folds in use take up memory.
    folds, drawing = enumerate(sampling.folds(table, count, settings.seed)), threading.Lock()
    trials: dict[int, Trial] = {}
    with stage("Cross-validating", count) as progress:

        def run_next(_: int) -> None:
            with drawing:
                drawn = next(folds, None)  # None if drawing an earlier fold failed
            if drawn:
                trials[drawn[0]] = _trial(trainer, table, settings, drawn[1])
                progress.done = len(trials)

        threads.each(run_next, range(min(count, len(table) + 1)))
    return _finished("folds", table, [trials[number] for number in range(count)])


def on_split(table: Table, settings: Settings, percent: float, validation: Table | None = None) -> Evaluation:
    """Train on `percent` of the shuffled rows, and test on the others."""
    fold = sampling.percentage_split(table, percent, settings.seed)
    return _finished("split", table, [_trial(Trainer(table, validation), table, settings, fold)])


def on_test_rows(model: Model, table: Table, training: Table | None = None) -> Evaluation:
    """Test a finished model. Without its `training` table, the counts at its root stand in for that."""
    totals = model.tree.counts[0] if training is None else training_totals(training, None)
    with stage("Testing"):
        return _finished("test", table, [Trial.of(model, table, None, totals)])


def _trial(trainer: Trainer, table: Table, settings: Settings, fold: sampling.Fold) -> Trial:
    model = trainer.train(settings, fold.train)
    return Trial.of(model, table, fold.test, training_totals(table, fold.train))


def _finished(method: Method, table: Table, trials: list[Trial]) -> Evaluation:
    name = table.schema.target.name
    if not any(trial.score.rows for trial in trials):
        raise DtreeError(
            f"No test row has a value for the class {name!r} and a weight above 0, so there is nothing to "
            "score. To label rows, use dtree predict."
        )
    if unlabelled := len(table) - len(table.labelled()):
        note(
            f"Rows with no value for {name!r} are left out of every figure: {unlabelled:,} of {len(table):,}."
        )
    return Evaluation(method, table.schema.classes, trials)
