"""How a tree does on its training and held-out rows, and how its smaller subtrees would."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.evaluate.metrics.rows import in_order
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import FoldResult
from dtcli.learn.prune.methods.cost_complexity import Links
from dtcli.learn.prune.sample import Sample
from dtcli.model.cells import Cells
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.decision import last_chosen
from dtcli.ranking.histogram import ratio
from dtcli.ranking.positive import positive_of
from dtcli.ranking.tables import gains_curve

MOST_POINTS = 60
TESTED_ROWS = 80_000  # in all, for the points of a curve that must be tested one by one
TOP_SHARE = 0.1  # of the rows, for lift


class Point(NamedTuple):
    """A tree's size, and its error rate or root mean squared error."""

    leaves: int
    training: float
    held_out: float | None = None


class TestedRows:
    """One side: the training rows, or the held-out ones."""

    def __init__(self, table: Table, rows: Ints | None) -> None:
        self.table, self.rows = table, in_order(table, rows)
        self.weight = float(table.weights[self.rows].sum())

    @cached_property
    def sample(self) -> Sample:
        table = self.table.take(self.rows)
        return Sample(Cells.plain(table, table.schema.inputs), table.target, table.all_rows(), table.weights)

    def error(self, loss: float) -> float:
        mean = max(float(loss), 0) / self.weight
        return math.sqrt(mean) if self.table.schema.regression else mean


class Scores:
    """Of one tree, by `eval`'s own calculation."""

    def __init__(self, model: TreeModel, sides: list[TestedRows], training_totals: Floats) -> None:
        self.model, self.sides = model, sides
        self.results = [FoldResult.of(model, it.table, it.rows, training_totals) for it in sides]
        self.point = Point(model.leaves, *(_error(it.score) for it in self.results))

    def figures(self) -> list[dict[str, Any]]:
        """For each side."""
        return [_figures(it.score, positive_of(self.model)) for it in self.results]

    @cached_property
    def curve(self) -> list[Point]:
        """The subtrees that cutting the weakest links leaves, from the root alone up to the tree itself."""
        model, tree = self.model, self.model.tree
        links = Links(tree, model.errors / tree.weights[0])
        path = links.path()
        smaller = np.flatnonzero(path.leaves < tree.leaves)[::-1]
        alphas, leaves = path.alphas[smaller], path.leaves[smaller]
        if (losses := self._losses_by_node()) is not None:
            totals = [links.totals(it, alphas) for it in losses]
            points = [
                Point(
                    int(leaves[at]),
                    *(side.error(it[at]) for side, it in zip(self.sides, totals, strict=True)),
                )
                for at in _spread(len(alphas), MOST_POINTS)
            ]
        else:
            affordable = TESTED_ROWS // sum(len(it.rows) for it in self.sides)
            chosen = _spread(len(alphas) + 1, min(max(affordable, 2), MOST_POINTS // 3) + 1)[:-1]
            points = [
                self._tested(replace(model, tree=tree.cut(links.judge(alphas[at]).cut))) for at in chosen
            ]
        return [*points, self.point]

    def _losses_by_node(self) -> list[Floats] | None:
        """For each side, unless they don't add up to its figure, as when missing values are shared."""
        model, is_leaf = self.model, self.model.tree.branches == 0
        losses: list[Floats] = []
        for side, error in zip(self.sides, self.point[1:], strict=False):
            by_node = _losses(model, side.sample) if losses else model.errors
            if not math.isclose(side.error(by_node[is_leaf].sum()), error or 0, rel_tol=1e-9, abs_tol=1e-12):
                return None
            losses.append(by_node)
        return losses

    def _tested(self, model: TreeModel) -> Point:
        return Point(model.leaves, *(it.error(model.loss(it.table, it.rows)) for it in self.sides))


def _losses(model: TreeModel, sample: Sample) -> Floats:
    """By node, as a leaf."""
    counts = sample.counts(model.tree)
    if model.tree.regression:
        return counts[:, 1].copy()
    return np.asarray(counts.sum(axis=1) - counts[np.arange(len(counts)), model.labels])


def _spread(count: int, most: int) -> list[int]:
    """Positions with both ends among them, closer at the start, where a leaf matters most."""
    if count <= most:
        return [*range(count)]
    return sorted({round(it) - 1 for it in np.geomspace(1, count, most).tolist()})


def _error(score: Score | Residuals) -> float:
    return 1 - score.confusion.accuracy if isinstance(score, Score) else score.rmse


def _figures(score: Score | Residuals, positive: int | None) -> dict[str, Any]:
    figures: dict[str, Any] = {"rows": score.total, "error": _error(score)}
    if isinstance(score, Residuals):
        return figures | score.figures
    figures |= score.confusion.to_json()
    figures |= {"wrong": score.total - score.confusion.correct, "baseline": score.baseline}
    if positive is not None:
        rates, ranking = score.confusion.per_class(), score.ranking(positive)
        gains = gains_curve(ranking)
        figures["positive"] = {
            "rate": float(ratio(score.confusion.actual[positive], score.total)),
            "precision": float(rates["precision"][positive]),
            "recall": float(rates["recall"][positive]),
            "false_positive_rate": float(rates["fp_rate"][positive]),
            "roc_area": ranking.roc_area,
            "lift": float(gains.lift[top := last_chosen(ranking.scores, TOP_SHARE)]),
            "lift_share": float(gains.share[top]),
        }
    return figures
