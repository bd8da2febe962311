"""BOAT (Gehrke, Ganti, Ramakrishnan and Loh, 1999), in three passes: sample, scan and share out."""

from dataclasses import replace

import numpy as np

from dtcli.data.spread import evenly_spread
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.boat import frontier
from dtcli.learn.boat.proof import SplitProof
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.boat.top import Top
from dtcli.learn.greedy import growth
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scheduler import Scheduler, grafted
from dtcli.learn.greedy.scores import score_attributes
from dtcli.model.cells import Cells
from dtcli.model.tree import Tree
from dtcli.runtime import feedback, scratch, threads

SAMPLE_ROWS = 60_000
LEAST_SAMPLED = 600  # rows at a node, for a guess there
LEAST_GAIN = 0.005  # the bounds are too loose to prove a weaker test
CLEAR_LEAD = 0.9  # the second score, as a share of the best
LEAST_LEVELS = 2  # of tests that the average row passes; a scan takes about as long as growing so many
MOST_CLASSES = 16  # with more, the counts leave room for few nodes
MOST_ATTRIBUTES = 50  # the sample is held in memory


def serves(plan: Plan, weights: Floats) -> bool:
    """Whether the proof covers these rows and settings."""
    presorted, settings = plan.presorted, plan.settings
    return bool(
        2 <= plan.target.classes <= MOST_CLASSES
        and plan.criterion.impurity in (Impurity.ENTROPY, Impurity.GINI)
        and plan.never_shares
        and plan.later_pruning is None
        and plan.draws == len(presorted.table.schema.inputs) <= MOST_ATTRIBUTES
        and plan.averaged.all()
        and plan.target.values is presorted.table.target
        and len(presorted.listed)
        and not plan.nominal[presorted.listed].any()
        and settings.numeric_splits == "binary"
        and settings.missing != "surrogates"
        and not (settings.attribute_costs or settings.zero_gain)
        and all(it.min() == it.max() == 1 for it in (weights, presorted.table.weights))
    )


def grow(plan: Plan, rows: Ints, stage: feedback.Stage) -> tuple[Tree, Plan] | None:
    """The tree that sorted lists would give, and a plan that has a copy of the rows, grouped by subtree.

    None if the sample promises too little, or its root fails.
    """
    top = _guess(plan, rows)
    if top is None:
        return None
    scan = TopScan(top, rows)
    counts, proved, unproved = np.zeros((len(top), plan.target.classes)), [], []
    level = [0]
    while level:
        settled = []
        for node in level:
            threads.checkpoint()
            if node in top.splits and (split := SplitProof(scan, node).split()):
                top.settle(node, split)
                counts[node] = scan.class_counts(node)
                settled.append(node)
            else:
                unproved.append(node)
        scan.release(settled)
        proved += settled
        level = [child for node in settled for child in top.children[node]]
    if not proved:
        return None
    scan.held.clear()
    grouped, parts = frontier.shared_out(scan, unproved)
    del scan  # its memory is better spent on the subtrees
    return grafted(top.tree(counts, proved), frontier.subtrees(grouped, parts, top.depths, stage)), grouped


def _guess(plan: Plan, rows: Ints) -> Top | None:
    sample = evenly_spread(rows, SAMPLE_ROWS)  # so that neither their order nor drift can bias it
    least_leaf = plan.settings.min_leaf * len(sample) / len(rows)
    settings = replace(
        plan.settings,
        min_node=LEAST_SAMPLED,
        min_gain=max(plan.settings.min_gain, LEAST_GAIN),
        min_leaf=min(plan.settings.min_leaf, max(least_leaf, 2)),
    )
    with scratch.in_memory():
        cells, labels = plan.presorted.cells.take(sample), plan.target.values[sample]
        small = _table(plan.presorted.table, cells, labels)
        guessing = Plan(Presorted(small), settings, len(rows))
        stack = growth.root_stack(guessing, small.all_rows(), small.weights)
        guess = Scheduler(stack, guessing, feedback.Stage("", None), range(0)).grow(1)
        top = Top(plan, guess, cells, labels)
        return top if top.splits and _promises_enough(top, guessing) else None


def _table(whole: Table, cells: Cells, labels: Ints) -> Table:
    """Of some rows' cells. Taking them from the `whole` table would read it once more."""
    columns = [np.zeros(len(labels), column.dtype) for column in whole.columns]
    columns[whole.schema.class_index][:] = labels
    for at in whole.schema.inputs:
        slot = cells.slots[at]
        columns[at][:] = (
            cells.levels[slot, cells.narrow[:, slot]] if slot >= 0 else cells.column(at, len(labels))
        )
    return Table(whole.schema, tuple(columns), np.ones(len(labels)))


def _promises_enough(top: Top, guessing: Plan) -> bool:
    """Whether the tests that lead clearly in the sample, and so will probably be proved, repay a scan."""
    table, nodes, levels = guessing.presorted.table, [0], 0.0
    for node in nodes:
        if levels < LEAST_LEVELS and (rows := top.sampled.get(node)) is not None:
            candidates = score_attributes(guessing, rows, table.weights[rows]).candidates.values()
            *_, second, best = sorted([0, 0, *(it.score for it in candidates if not it.obstacle)])
            if second < CLEAR_LEAD * best:
                levels += len(rows) / len(table)
                nodes += top.children[node]
    return levels >= LEAST_LEVELS
