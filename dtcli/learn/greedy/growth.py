"""Growing one tree: on threads, and in detached subtrees if the table is on disk or there is a cluster."""

from collections.abc import Collection

import numpy as np

from dtcli.data.table import Floats, Ints, cases
from dtcli.learn.greedy import thresholds
from dtcli.learn.greedy.detached import DetachedNode
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.plan import LaterPruning, Plan, Target
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scheduler import Scheduler, least_shared
from dtcli.learn.greedy.settings import GrowSettings
from dtcli.model.cells import Cells
from dtcli.model.tree import Tree
from dtcli.runtime import budget, feedback, scratch, threads
from dtcli.runtime.cluster.current import cluster

GroupedRows = tuple[Cells, Ints]  # with their classes; each subtree's are together, so they share few pages

COPIES_IN_TRANSIT = 6  # of a detached node, for each of the workers' threads
# The rows from which BOAT is tried. On Agrawal's table in memory it takes as long as sorted lists on
# 2 million rows, and a quarter less on 4. On disk it takes two fifths less on 8, and a third less on 20.
BOAT_ON_DISK, BOAT_IN_MEMORY = 1_000_000, 3_000_000


def grow(
    presorted: Presorted,
    settings: GrowSettings,
    rows: Ints,
    weights: Floats,
    context: Ints,
    left_out: Collection[int] = (),
    later_pruning: LaterPruning = None,
    target: Target | None = None,
    grouped: list[GroupedRows] | None = None,
) -> Tree:
    """The unpruned tree of `rows`, which have a target. It may lack nodes that `later_pruning` removes.

    `context` is all the training rows, rising, held-out and unlabelled ones too: J48 counts them and moves
    thresholds to their values. The `target` is the table's class unless another is given, such as residuals.
    `grouped` gets BOAT's copy of the rows, if it makes one.
    """
    plan = Plan(presorted, settings, cases(presorted.table, context), left_out, later_pruning, target)
    with feedback.stage("Growing", float(weights.sum())) as stage:
        tree = _by_boat(plan, rows, weights, stage, [] if grouped is None else grouped)
        if tree is None:
            workers = threads.jobs() if len(rows) > 2 * least_shared(plan) else 1
            tree = _scheduler(plan, rows, weights, stage).grow(workers)
        tree = tree.compacted()
    return tree if settings.midpoints else thresholds.moved(tree, presorted.table, context)


def _by_boat(
    plan: Plan, rows: Ints, weights: Floats, stage: feedback.Stage, grouped: list[GroupedRows]
) -> Tree | None:
    """None where sorted lists are to be used."""
    if cluster() or len(rows) < (BOAT_ON_DISK if budget.spilling() else BOAT_IN_MEMORY):
        return None
    from dtcli.learn.boat import growing

    if not growing.serves(plan, weights) or (grown := growing.grow(plan, rows, stage)) is None:
        return None
    tree, copy = grown
    grouped.append((copy.presorted.cells, copy.target.values))
    return tree


def _scheduler(plan: Plan, rows: Ints, weights: Floats, stage: feedback.Stage) -> Scheduler:
    stack, row_bytes = root_stack(plan, rows, weights), DetachedNode.row_bytes(plan)
    if there := cluster():
        most = min(len(rows) / (2 * there.slots), budget.share(COPIES_IN_TRANSIT * there.slots) / row_bytes)
        return Scheduler(stack, plan, stage, range(least_shared(plan), int(most)), there.batch())
    return Scheduler(stack, plan, stage, budget.fitting_rows(row_bytes))


def root_stack(plan: Plan, rows: Ints, weights: Floats) -> Stack:
    lists = plan.presorted.lists(rows)
    all_rows, all_weights = scratch.empty(lists.shape[1], np.int32), scratch.empty(lists.shape[1])
    all_rows[: len(rows)], all_weights[: len(rows)] = rows, weights
    return Stack(all_rows, all_weights, lists, plan.most_branches, (0, 0, len(rows), 0))
