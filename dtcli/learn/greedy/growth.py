"""Growing one tree: on threads, and in detached subtrees if the table is on disk or there is a cluster."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Column, Floats, Ints, cases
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

COPIES_IN_TRANSIT = 6  # of a detached node, for each of the workers' threads
# The rows from which BOAT is tried. On Agrawal's table in memory it takes as long as sorted lists on
# 2 million rows, and a seventh less on 4. On disk it takes a quarter less on 1 million.
BOAT_ON_DISK, BOAT_IN_MEMORY = 1_000_000, 3_000_000


class GrownRows(NamedTuple):
    """A tree's rows as growing has left them, where none was shared among branches. Pruning may use them."""

    cells: Cells  # the table's, or BOAT's copy, in which each subtree's rows lie together
    classes: Column
    numbers: Ints
    by_leaf: bool  # the numbers come leaf after leaf, from the first branch to the last


def grow(
    presorted: Presorted,
    settings: GrowSettings,
    rows: Ints,
    weights: Floats,
    context: Ints,
    left_out: Collection[int] = (),
    later_pruning: LaterPruning = None,
    target: Target | None = None,
    grown_rows: list[GrownRows] | None = None,
) -> Tree:
    """The unpruned tree of `rows`, which have a target. It may lack nodes that `later_pruning` removes.

    `context` is all the training rows, rising, held-out and unlabelled ones too: J48 counts them and moves
    thresholds to their values. The `target` is the table's class unless another is given, such as residuals.
    `grown_rows` gets the rows, if growing leaves them in a useful order.
    """
    plan = Plan(presorted, settings, cases(presorted.table, context), left_out, later_pruning, target)
    grown_rows = [] if grown_rows is None else grown_rows
    with feedback.stage("Growing", float(weights.sum())) as stage:
        tree = _by_boat(plan, rows, weights, stage, grown_rows)
        if tree is None:
            tree = _by_sorted_lists(plan, rows, weights, stage, grown_rows)
    return tree if settings.midpoints else thresholds.moved(tree, presorted.table, context, presorted.cells)


def _by_boat(
    plan: Plan, rows: Ints, weights: Floats, stage: feedback.Stage, grown_rows: list[GrownRows]
) -> Tree | None:
    """None where sorted lists are to be used."""
    if cluster() or len(rows) < (BOAT_ON_DISK if budget.spilling() else BOAT_IN_MEMORY):
        return None
    from dtcli.learn.boat import growing

    if not growing.serves(plan, weights) or (grown := growing.grow(plan, rows, stage)) is None:
        return None
    tree, copy = grown
    numbers = rows if rows[-1] < len(rows) else scratch.arange(len(rows))
    grown_rows.append(GrownRows(copy.presorted.cells, copy.target.values, numbers, by_leaf=False))
    return tree


def _by_sorted_lists(
    plan: Plan, rows: Ints, weights: Floats, stage: feedback.Stage, grown_rows: list[GrownRows]
) -> Tree:
    stack, row_bytes = root_stack(plan, rows, weights), DetachedNode.row_bytes(plan)
    apart, batch = budget.fitting_rows(row_bytes), None
    if there := cluster():
        most = min(len(rows) / (2 * there.slots), budget.share(COPIES_IN_TRANSIT * there.slots) / row_bytes)
        apart, batch = range(least_shared(plan), int(most)), there.batch()
    if plan.never_shares and not (apart or budget.spilling()):  # each node then splits its rows in place
        numbers, _ = stack.root_arrays()
        grown_rows.append(GrownRows(plan.presorted.cells, plan.target.values, numbers, by_leaf=True))
    scheduler = Scheduler(stack, plan, stage, apart, batch)
    del stack  # so that its lists are freed as soon as they are used up
    return scheduler.grow(threads.jobs() if len(rows) > 2 * least_shared(plan) else 1)


def root_stack(plan: Plan, rows: Ints, weights: Floats) -> Stack:
    lists = plan.presorted.lists(rows)
    all_rows, all_weights = scratch.empty(lists.shape[1], np.int32), scratch.empty(lists.shape[1])
    all_rows[: len(rows)], all_weights[: len(rows)] = rows, weights
    return Stack(all_rows, all_weights, lists, plan.most_branches, (0, 0, len(rows), 0))
