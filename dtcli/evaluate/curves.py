"""The numbers behind the plots of error, of ranking and of impurity."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data import counts, sampling
from dtcli.data.table import Floats, Table
from dtcli.errors import DtreeError
from dtcli.evaluate.validation import reseeded, summed_loss
from dtcli.learn import tasks
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.scores import impurities
from dtcli.learn.learner import Learner
from dtcli.learn.prune.pruner import Pruner
from dtcli.learn.training import TrainingData, counted_rows
from dtcli.learn.tree.learner import GreedyTree, one_tree
from dtcli.model.base import Model
from dtcli.ranking.histogram import ratio
from dtcli.ranking.measures import RankingMetrics
from dtcli.runtime import threads

SHARES = 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0  # of each fold's training rows
TREE_SIZES = 30


class Errors(NamedTuple):
    """The share of rows that are wrong or, for a numeric class, the root mean squared error."""

    sizes: Floats  # the mean over folds
    training: Floats
    held_out: Floats


class Thresholds(NamedTuple):
    """What comes of answering one class wherever its probability reaches a threshold, from the highest."""

    threshold: Floats
    false_positive_rate: Floats
    recall: Floats
    precision: Floats


def learning_curve(
    table: Table, learner: Learner, folds: int, repeats: int = 1, test: Table | None = None
) -> Errors:
    """By the number of training rows. Each fold learns from more and more of its own, and tests the same.

    With a `test` table, each repeat is one fold: all of `table` in a new order, tested on those rows.
    """
    learner.prepare(data := TrainingData(table))

    def measure(data: TrainingData, learner: Learner, fold: sampling.Fold) -> list[Floats]:
        points = []
        for share in SHARES:
            threads.checkpoint()
            part = _smaller(table, fold, share, learner.seed)
            if test is not None:  # in the file's order, so that the last point is eval's
                part = part._replace(train=np.sort(part.train))
            side = data.on(part.train_counts)
            size = sampling.cases(side.table, part.train)
            try:
                points.append(_point(size, learner.fit(side, part.train), table, part, test))
            except DtreeError:  # too few rows for these settings
                if share == SHARES[-1]:
                    raise
                points.append(np.full(5, np.nan))
        return points

    return _distinct(_over_folds(measure, data, learner, folds if test is None else None, repeats))


def _smaller(table: Table, fold: sampling.Fold, share: float, seed: int) -> sampling.Fold:
    """The fold with a `share` of its training rows."""
    if table.divisible:
        part = counts.split(table.reweighted(fold.train_counts), share, seed, fold.train)
        return fold._replace(train=part.train, train_counts=part.train_counts)
    rows = counted_rows(table, fold.train)
    return fold._replace(train=rows[: int(np.ceil(share * len(rows)))])


def complexity_curve(
    table: Table, learner: Learner, folds: int, repeats: int = 1, test: Table | None = None
) -> tuple[Errors, Errors]:
    """By the number of leaves, as each fold's unpruned tree loses its weakest links.

    Also the one point that the settings' own pruning gives.
    """
    settings = one_tree(learner, "plot complexity", "Leave it out, or try plot learning.")
    builder = settings.builder(data := TrainingData(table))
    most = builder.grow(settings, builder.winnowed(settings)).leaves
    limits = np.append(np.unique(np.geomspace(1, most, TREE_SIZES).round()), np.inf)

    def measure(data: TrainingData, settings: GreedyTree, fold: sampling.Fold) -> list[Floats]:
        if test is not None:
            fold = fold._replace(train=table.all_rows())
        side = settings.builder(data.on(fold.train_counts))
        start = side.winnowed(settings, fold.train)
        grown = side.grow(settings, start)
        pruned = side.finish(grown, settings, start)
        links = Pruner(table.schema, settings, start.costs).links(grown)
        path, points = links.path(), []
        for limit in limits:
            threads.checkpoint()
            alpha = path.alphas[np.argmax(path.leaves <= limit)]
            tree = grown if limit >= grown.leaves else grown.cut(links.judge(alpha).cut)
            points.append(_point(tree.leaves, replace(pruned, tree=tree), table, fold, test))
        return [*points, _point(pruned.tree.leaves, pruned, table, fold, test)]

    points = _over_folds(measure, data, settings, folds if test is None else None, repeats)
    return _distinct(points[:-1]), _distinct(points[-1:])


def _point(size: int, model: Model, table: Table, fold: sampling.Fold, test: Table | None) -> Floats:
    training = summed_loss(model, table.reweighted(fold.train_counts), fold.train)
    if test is not None:
        return np.array([size, *training, *summed_loss(model, test, None)])
    return np.array([size, *training, *summed_loss(model, table.reweighted(fold.test_counts), fold.test)])


def _over_folds(
    measure: Callable[..., list[Floats]],
    data: TrainingData,
    learner: Learner,
    folds: int | None,
    repeats: int,
) -> Floats:
    """A row for each point: its size, and its two errors pooled over the folds."""
    calls = ((it, fold) for it in reseeded(learner, repeats) for fold in _folds(data.table, folds, it.seed))
    count = (sampling.fold_count(data.table, folds) if folds else 1) * repeats
    sums = np.sum(tasks.run(data, measure, calls, count, "Cross-validating" if folds else "Testing"), axis=0)
    errors = ratio(sums[:, 1::2], sums[:, 2::2])
    return np.column_stack([sums[:, 0] / count, np.sqrt(errors) if data.table.schema.regression else errors])


def _folds(table: Table, count: int | None, seed: int) -> Iterable[sampling.Fold]:
    """With no `count`, one that holds nothing out."""
    if count:
        return sampling.folds(table, count, seed)
    rows = sampling.shuffled(table.all_rows(), seed)
    return [sampling.Fold(rows, rows[:0])]


def _distinct(points: Floats) -> Errors:
    return Errors(*np.unique(points[~np.isnan(points[:, 0])], axis=0).T)


def thresholds(ranking: RankingMetrics) -> Thresholds:
    """The first threshold is above every probability, so it has no value and no precision."""
    positives, negatives = ranking
    cuts = np.append(np.nan, np.union1d(positives.values, negatives.values)[::-1])
    hits, alarms = positives.from_each(cuts), negatives.from_each(cuts)
    return Thresholds(cuts, alarms / alarms[-1], hits / hits[-1], ratio(hits, hits + alarms))


def impurity_curves() -> tuple[Floats, dict[str, Floats]]:
    """The shares of one class out of two, and the grower's own measures at each."""
    shares = np.arange(101) / 100
    counts = np.column_stack([shares, 1 - shares])
    measures = Impurity.ENTROPY, Impurity.GINI, Impurity.ERROR
    return shares, {measure.name.lower(): impurities(measure, counts).round(12) + 0.0 for measure in measures}
