"""What each test row was answered, and how the answers vary when the training rows do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.io.write.columns import NumberColumn, TextColumn
from dtcli.learn.training import counted_rows
from dtcli.model.base import Model


class Answers(NamedTuple):
    """Of one model."""

    rows: Ints
    predicted: Column
    probabilities: Floats
    weights: Floats  # a row of counts is shared among folds

    @staticmethod
    def of(model: Model, table: Table, rows: Ints | None) -> "Answers":
        probabilities = model.probabilities(table, rows)
        rows = table.all_rows() if rows is None else rows
        return Answers(rows, model.choose(probabilities), probabilities, table.weights[rows])


class Predictions(NamedTuple):
    table: Table
    repeats: Sequence[Sequence[Answers]]  # by repeat and fold

    def blocks(self) -> Iterator[list[TextColumn | NumberColumn]]:
        """The columns of each repeat, in the table's order. Rows, repeats and folds count from 1."""
        classes, origins = self.table.schema.classes, self.table.origins

        def column(name: str, values: Column) -> TextColumn | NumberColumn:
            return TextColumn(name, classes, values) if classes else NumberColumn(name, values)

        for repeat, folds in enumerate(self.repeats, 1):
            fold = np.repeat(np.arange(len(folds), dtype=np.int32), [len(it.rows) for it in folds])
            joined = [np.concatenate(field) for field in zip(*folds, strict=True)]
            order = np.argsort(joined[0])
            rows, predicted, probabilities, _, fold = (it[order] for it in (*joined, fold))
            yield [
                NumberColumn("row", np.add(rows if origins is None else origins[rows], 1, dtype=float)),
                NumberColumn("repeat", np.full(len(rows), float(repeat))),
                NumberColumn("fold", np.add(fold, 1, dtype=float)),
                column("actual", self.table.target[rows]),
                column("prediction", predicted),
                *(NumberColumn(f"p_{label}", probabilities[:, at]) for at, label in enumerate(classes)),
            ]

    def bias_and_variance(self) -> dict[str, float]:
        """Kohavi and Wolpert's parts of the error rate, or the usual ones of the mean squared error.

        Needs two or more repeats that each answer every row. The variance is half the mean loss between two
        answers for the same row, which is unbiased however few the repeats. The bias includes the noise.
        """
        table, rows = self.table, counted_rows(self.table, None)
        answers = np.array([_one_each(folds, len(table), at)[rows] for at, folds in enumerate(self.repeats)])
        errors = table.losses(rows, answers).mean(axis=0)
        if table.schema.regression:
            variances = answers.var(axis=0, ddof=1)
        else:
            pairs = len(answers) * (len(answers) - 1)
            variances = sum((answers != one).sum(axis=0) for one in answers) / pairs / 2
        error, variance = (float(np.average(it, weights=table.weights[rows])) for it in (errors, variances))
        variance = min(variance, error)  # an estimate from few repeats can overshoot
        return {"error": error, "bias": error - variance, "variance": variance}


def _one_each(folds: Sequence[Answers], size: int, last: int) -> Column:
    """An answer for each row. A row of counts is in several folds, and each repeat prefers another."""
    answers = np.zeros(size, folds[0].predicted.dtype)
    for number in range(last + 1, last + 1 + len(folds)):
        fold = folds[number % len(folds)]
        answers[fold.rows] = fold.predicted
    return answers
