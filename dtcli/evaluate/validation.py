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
from dtcli.evaluate.score import Score, score
from dtcli.feedback import note, stage
from dtcli.learn.settings import Settings
from dtcli.learn.trainer import Trainer
from dtcli.model.model import Model

Method = Literal["folds", "split", "test"]


class Trial(NamedTuple):
    """One tree, tested."""

    score: Score
    leaves: int


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: Method
    classes: tuple[str, ...]
    trials: Sequence[Trial]

    @cached_property
    def score(self) -> Score:
        return Score.pooled([trial.score for trial in self.trials])

    @property
    def leaves(self) -> float:
        return sum(trial.leaves for trial in self.trials) / len(self.trials)

    @cached_property
    def accuracies(self) -> list[float]:
        """Of each fold that had a row to score."""
        return [trial.score.confusion.accuracy for trial in self.trials if trial.score.sums.rows]

    @property
    def deviation(self) -> float:
        """The sample standard deviation of the folds' accuracies."""
        return float(np.std(self.accuracies, ddof=1)) if len(self.accuracies) > 1 else np.nan

    def to_json(self) -> dict[str, Any]:
        pooled = self.score
        return {
            "method": self.method,
            "rows": int(pooled.sums.rows),
            "classes": self.classes,
            **pooled.confusion.to_json(),
            "accuracy_interval": pooled.interval,
            "accuracy_sd": self.deviation,
            "baseline": pooled.baseline,
            **pooled.errors,
            "leaves": self.leaves,
            "per_class": [
                {"class": name, **{key: float(figures[index]) for key, figures in pooled.per_class.items()}}
                for index, name in enumerate(self.classes)
            ],
            "weighted_average": pooled.weighted_average,
            "folds": [
                {"rows": int(part.sums.rows), "accuracy": part.confusion.accuracy, "leaves": leaves}
                for part, leaves in self.trials
            ],
        }


def cross_validate(table: Table, settings: Settings, count: int) -> Evaluation:
    """Stratified cross-validation, on the folds that Weka makes from `settings.seed`."""
    trainer = Trainer(table)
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


def on_split(table: Table, settings: Settings, percent: float) -> Evaluation:
    """Train on `percent` of the shuffled rows, and test on the others."""
    fold = sampling.percentage_split(table, percent, settings.seed)
    return _finished("split", table, [_trial(Trainer(table), table, settings, fold)])


def on_test_rows(model: Model, table: Table, training: Table | None = None) -> Evaluation:
    """Test a finished model. Without its `training` table, the counts at its root stand in for that."""
    counts = model.tree.counts[0] if training is None else _class_counts(training, None)
    with stage("Testing"):
        return _finished("test", table, [Trial(score(model, table, None, counts), model.tree.leaves)])


def _trial(trainer: Trainer, table: Table, settings: Settings, fold: sampling.Fold) -> Trial:
    model = trainer.train(settings, fold.train)
    return Trial(score(model, table, fold.test, _class_counts(table, fold.train)), model.tree.leaves)


def _class_counts(table: Table, rows: Ints | None) -> Floats:
    rows = table.labelled(rows)
    return np.bincount(table.target[rows], table.weights[rows], len(table.schema.classes)).astype(np.float64)


def _finished(method: Method, table: Table, trials: list[Trial]) -> Evaluation:
    name = table.schema.target.name
    if not any(trial.score.sums.rows for trial in trials):
        raise DtreeError(
            f"No test row has a value for the class {name!r} and a weight above 0, so there is nothing to "
            "score. To label rows, use dtree predict."
        )
    if unlabelled := len(table) - len(table.labelled()):
        note(
            f"Rows with no value for {name!r} are left out of every figure: {unlabelled:,} of {len(table):,}."
        )
    return Evaluation(method, table.schema.classes, trials)
