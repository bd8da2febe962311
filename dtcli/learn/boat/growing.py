"""BOAT (Gehrke, Ganti, Ramakrishnan and Loh, 1999), in three passes: sample, scan and share out."""

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.boat import frontier
from dtcli.learn.boat.guess import guessed_top
from dtcli.learn.boat.node import CountedNode
from dtcli.learn.boat.proof import proved_split
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.joining import grafted
from dtcli.learn.greedy.plan import Plan
from dtcli.model.tree import Tree
from dtcli.runtime import feedback, threads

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
    top = guessed_top(plan, rows)
    if top is None:
        return None
    scan = TopScan(top, rows)
    counts, proved, unproved = np.zeros((len(top), plan.target.classes)), [], []
    level = [0]
    while level:
        settled = []
        for node in level:
            threads.checkpoint()
            if node in top.splits and (split := proved_split(CountedNode(scan, node))):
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
