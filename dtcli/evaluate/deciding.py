"""A test as seen from the class of interest, and its figures when a threshold gives the answers."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import Table
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.costs import summed_cost
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import Evaluation, FoldResult
from dtcli.ranking.decision import Decision
from dtcli.ranking.histogram import Histogram, ratio
from dtcli.ranking.measures import RankingMetrics
from dtcli.ranking.tables import Calibration, Gains, calibration, gains_table


class Ranked(NamedTuple):
    """The test rows, by their probability of one class."""

    score: Score
    label: int
    name: str
    threshold: float | None = None  # if one gave the answers
    top: float | None = None  # the share of the rows that it was to choose

    @property
    def ranking(self) -> RankingMetrics:
        return self.score.ranking(self.label)

    @property
    def gains(self) -> Gains:
        return gains_table(self.ranking)

    @property
    def calibration(self) -> Calibration:
        return calibration(self.ranking)

    @property
    def decision(self) -> dict[str, Any]:
        """What the threshold chose."""
        confusion = self.score.confusion
        rows, found, present = (
            it[self.label] for it in (confusion.predicted, confusion.hits, confusion.actual)
        )
        figures = {
            "rows": rows,
            "share": rows / confusion.total,
            "found": found,
            "gain": ratio(found, present),
            "rate": ratio(found, rows),
            "lift": ratio(found * confusion.total, present * rows),
        }
        return {"threshold": self.threshold, "top": self.top} | {
            key: float(it) for key, it in figures.items()
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "positive": self.name,
            "ks": self.ranking.ks,
            **({} if self.threshold is None else {"decision": self.decision}),
            "gains": _records(self.gains),
            "calibration": _records(self.calibration),
        }


def _records(table: Gains | Calibration) -> list[dict[str, float]]:
    return [dict(zip(table._fields, row, strict=True)) for row in np.column_stack(table).tolist()]


def decided(evaluation: Evaluation, decision: Decision) -> Evaluation:
    """With the decision's answers for the models'. More than two classes need the kept predictions."""
    kept = evaluation.predictions
    folds = [_decided(fold, decision, kept.table if kept else None) for fold in evaluation.folds]
    if kept is None:
        return replace(evaluation, folds=folds)
    answers = (fold.answers for fold in folds if fold.answers)
    kept = kept._replace(repeats=[[next(answers) for _ in repeat] for repeat in kept.repeats])
    parts = evaluation.bias_variance and kept.bias_and_variance()
    return replace(evaluation, folds=folds, predictions=kept, bias_variance=parts)


def _decided(fold: FoldResult, decision: Decision, table: Table | None) -> FoldResult:
    score, answers = fold.score, fold.answers
    assert isinstance(score, Score)
    if answers and table is not None:
        answers = answers._replace(predicted=decision.choose(answers.probabilities, fold.costs))
        counted = np.isin(answers.rows, table.labelled(answers.rows)) & (answers.weights > 0)
        actual, classes = table.target[answers.rows[counted]], len(score.rankings)
        confusion = Confusion.of(actual, answers.predicted[counted], answers.weights[counted], classes)
    else:
        confusion = _of_two_classes(score.rankings[decision.positive], decision)
    cost = {} if fold.costs is None else {"cost": summed_cost(fold.costs, confusion)}
    return fold._replace(
        score=replace(score, confusion=confusion), answers=answers, cost_sums=fold.cost_sums | cost
    )


def _of_two_classes(ranking: RankingMetrics, decision: Decision) -> Confusion:
    """The tallies by probability say all, so no row need be kept."""
    positive, other = decision.positive, 1 - decision.positive
    cells = [
        Histogram(2 * actual + np.where(scores >= decision.threshold, positive, other), weights)
        for actual, (scores, weights) in zip((positive, other), ranking, strict=True)
    ]
    return Confusion(2, Histogram.pooled(cells))
