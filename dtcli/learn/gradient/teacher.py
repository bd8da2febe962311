"""The best booster that can be had in a fraction of a second, or in a few seconds on a million rows."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.gradient.binning import Binned, Directions
from dtcli.learn.gradient.booster import Booster
from dtcli.learn.gradient.boosting import boost, fold_weights
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.runtime import scratch

FOLDS = 5
LARGE = 50_000  # rows, from which there is too little time to overfit, so none are held out
ENOUGH_ROUNDS = 100  # a further fold has a run only if each can still have so many
MOST_ROUNDS, LEAST_ROUNDS = 300, 8


def fit_teacher(
    table: Table,
    rows: Ints,
    binned: Binned,
    weights: Floats,
    monotone: Directions | None = None,
    seed: int = 1,
) -> Booster:
    """`binned` and `weights` are of these `rows`, which all have a class."""
    target, classes = scratch.take(table.target, rows), len(table.schema.classes)
    seen = np.count_nonzero(np.bincount(target)) if classes else 0
    outputs = int(seen) if seen > 2 else 1
    settings, runs = plan(len(rows), len(binned.columns), outputs)
    if table.counted:  # one row may be most of the cases
        settings = replace(settings, row_share=1.0)
    folds = fold_weights(table, rows, weights, FOLDS, runs, seed) if len(rows) < LARGE else []
    booster = boost(binned, target, weights, classes, settings, monotone, seed, folds)
    if folds and table.times is not None:  # no fold has learnt from the latest rows
        settings = replace(settings, rounds=booster.rounds)
        whole = boost(binned, target, weights, classes, settings, monotone, seed)
        return replace(whole, explained=booster.explained)
    return booster


def plan(rows: int, columns: int, outputs: int) -> tuple[BoostSettings, int]:
    """The settings, and the number of runs.

    Work is estimated, in nanoseconds, and never timed, so that all machines agree.
    """
    budget = 250e6 + 15_000 * min(rows, 2 * LARGE) + 2000 * rows
    per_tree, per_row = 20_000 + 600 * columns, 20 + columns
    affordable = int(budget / (outputs * (per_tree + rows * per_row)))
    runs = 1 if rows >= LARGE else min(max(affordable // ENOUGH_ROUNDS, 1), FOLDS)
    rounds = min(max(affordable // runs, LEAST_ROUNDS), MOST_ROUNDS)
    # Few rows are best learnt by trees that differ, and try just one random cut in a column.
    settings = BoostSettings(
        rounds=rounds,
        learning_rate=min(max(12 / rounds, 0.12), 0.5),
        max_leaves=min(max(rows // 5000, 16), 48),
        least_hessian=0.1,
        l2=3.0,
        level_l2=3.0,
        row_share=0.8 if rows < LARGE else 0.5,
        column_share=0.6 if rows < 2000 or columns > 15 else 0.9,
        node_share=0.6 if rows < 2000 else 1.0,
        cuts=1 + rows // 1000,
        noise=1.0 if rows < 2000 else 0.5,
    )
    return settings, runs
