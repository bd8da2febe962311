"""A tuned model, with a measure of it that the search could not flatter."""

from dataclasses import replace
from typing import Any, NamedTuple

from dtcli.data import sampling
from dtcli.data.table import Table
from dtcli.evaluate.choosing.scoring import Scoring
from dtcli.evaluate.duplicates import note_duplicates
from dtcli.evaluate.validation import Evaluation, evaluation_of, fold_results, run_fold
from dtcli.learn import tasks
from dtcli.learn.learner import Learner
from dtcli.learn.training import TrainingData, counted_rows
from dtcli.learn.tuning.findings import Findings
from dtcli.learn.tuning.learner import Tuner
from dtcli.learn.tuning.search import FOLDS, search
from dtcli.model.base import Model
from dtcli.model.profile import with_profiles
from dtcli.ranking.positive import positive_label


class Tuning(NamedTuple):
    model: Model  # of all the rows, with the chosen settings
    findings: Findings
    evaluation: Evaluation  # on rows that the search never saw: held out, or in folds that each search anew
    scoring: Scoring

    def to_json(self) -> dict[str, Any]:
        findings, chosen = self.findings, self.findings.chosen
        return {
            **self.evaluation.to_json(),
            "leaves": self.model.leaves,
            "settings": chosen.changes,
            "metric": findings.metric.key,
            findings.metric.key: self.scoring.of(self.evaluation),
            "loss_limit": findings.limit,
            "candidates": [
                {
                    "settings": it.changes,
                    "loss": it.loss,
                    "standard_error": it.standard_error,
                    "leaves": it.leaves,
                    "roc_area": it.roc_area,
                    "draft": it.is_draft,
                    **({"rows": it.rows, "dropped": it.dropped} if findings.unseen else {}),
                    "best": it is findings.best,
                    "chosen": it is chosen,
                }
                for it in findings.tried
            ],
        }


def tune(table: Table, tuner: Tuner, folds: int | None = None) -> Tuning:
    """`folds` are those of the evaluation. Whoever asks for them gets folds in the search too."""
    data, tuner = TrainingData(table), replace(tuner, in_folds=folds is not None)
    findings = search(tuner, data)
    if findings.unseen:
        evaluation = _on_unseen_rows(data, findings.chosen.learner, findings.unseen)
    else:
        evaluation = _on_folds(data, tuner, folds)
    scoring = Scoring(findings.metric, positive_label(table.schema, tuner.positive))
    return Tuning(with_profiles(findings.chosen.learner.fit(data), table), findings, evaluation, scoring)


def _on_folds(data: TrainingData, tuner: Tuner, count: int | None) -> Evaluation:
    table = data.table
    count = count or min(FOLDS, sampling.units(table, counted_rows(table, None)))
    results = fold_results(data, replace(tuner, in_folds=True), count, 1)
    note_duplicates(table, sampling.folds(table, count, tuner.seed))
    return evaluation_of("folds", table, results)


def _on_unseen_rows(data: TrainingData, chosen: Learner, fold: sampling.Fold) -> Evaluation:
    results = tasks.run(data, run_fold, [(chosen, fold)], 1, "Testing")
    note_duplicates(data.table, [fold])
    return evaluation_of("split", data.table, results)
