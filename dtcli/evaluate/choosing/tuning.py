"""A tuned model, with a measure of it that the search could not flatter."""

from typing import Any, NamedTuple

from dtcli.data import sampling
from dtcli.data.table import Table
from dtcli.evaluate.choosing.scoring import Scoring
from dtcli.evaluate.duplicates import note_duplicates
from dtcli.evaluate.metrics.rows import counted_rows
from dtcli.evaluate.validation import Evaluation, evaluation_of, fold_results
from dtcli.learn.training import TrainingData
from dtcli.learn.tuning.findings import Findings
from dtcli.learn.tuning.learner import Tuner
from dtcli.learn.tuning.search import FOLDS, search
from dtcli.model.base import Model
from dtcli.model.profile import with_profiles
from dtcli.ranking.positive import positive_label


class Tuning(NamedTuple):
    model: Model  # of all the rows, with the chosen settings
    findings: Findings
    evaluation: Evaluation  # of the whole procedure: each fold has a search of its own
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
                    "best": it is findings.best,
                    "chosen": it is chosen,
                }
                for it in findings.tried
            ],
        }


def tune(table: Table, tuner: Tuner, folds: int | None = None) -> Tuning:
    """`folds` are those of the evaluation."""
    data = TrainingData(table)
    findings = search(tuner, data)
    count = folds or min(FOLDS, sampling.units(table, counted_rows(table, None)))
    results = fold_results(data, tuner, count, 1)
    note_duplicates(table, sampling.folds(table, count, tuner.seed))
    scoring = Scoring(findings.metric, positive_label(table.schema, tuner.positive))
    model = with_profiles(findings.chosen.learner.fit(data), table)
    return Tuning(model, findings, evaluation_of("folds", table, results), scoring)
