"""From the rows of a table to a compact tree: bins, the teacher, the search, and then each node's answer."""

from dataclasses import replace

import numpy as np

from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.learn.compact.distillation import can_be_taught, distilled
from dtcli.learn.compact.monotone import made_monotone, pooling_losses
from dtcli.learn.compact.real_rows import RealRows, SearchData
from dtcli.learn.compact.search import CandidateTest, Place, Search, TreeLimits
from dtcli.learn.compact.thresholds import readable_bins
from dtcli.learn.gradient.binning import Binned
from dtcli.learn.gradient.booster import Booster
from dtcli.learn.gradient.teacher import fit_teacher
from dtcli.learn.training import node_counts
from dtcli.model.boosted.bins import MISSING_BIN, Binning, Codes
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import MEAN, Tree

PARENT_ROWS = 1.0  # the rows that its parent's answer is worth to a node
EVEN_ROWS = 0.1  # and those that have every class alike
LEAST_RATE = 1e-9
DRAFT_PRICE = 0.4  # which gives a draft about the leaves of a taught tree
# The log likelihood by which a teacher must beat the real rows' own tree: more, if that is one leaf.
TEACHER_LEAD, LEAD_OVER_A_LEAF = 1.5, 5.0
MONOTONE_TRIES = 12
SMALL_LOSS = 0.5  # of log likelihood, which is not worth another try


def compact_tree(table: Table, rows: Ints, limits: TreeLimits, seed: int, draft: bool = False) -> Tree:
    """`rows` all have a class and some weight."""
    binned = readable_bins(table, rows)
    real = RealRows(table, rows, binned, seed)
    data = replace(real.data, price=DRAFT_PRICE) if draft else real.data
    if not draft and can_be_taught(real):
        teacher = fit_teacher(table, rows, binned, real.weights, limits.directions, seed)
        data = distilled(real, teacher, seed)
        limits = limits._replace(leaves=_useful_leaves(real, teacher, limits))
    if not binned.columns:
        limits = limits._replace(depth=0)
    search = Search(data, limits, draft)
    best_gain, best, penalties = -np.inf, None, dict[CandidateTest | None, float]()
    for _ in range(MONOTONE_TRIES):
        places = search.best_tree()
        free, reach = _assembled(places, binned, table, rows)
        free = replace(free, values=_values(free, places, data))
        if not limits.directions.any():
            return free.compacted()
        # The search can't see what pooling will cost, so it is told afterwards and tries again.
        tree = made_monotone(free, reach, binned.starts, limits.directions)
        losses = pooling_losses(free, tree)
        gain = sum(it.split.gain + penalties.get(it.split, 0) for it in places if it.split) - losses.sum()
        if best is None or gain > best_gain:
            best_gain, best = gain, tree
        if losses.sum() < SMALL_LOSS or not (blamed := places[free.parents[losses.argmax()]].split):
            break
        search.penalise(blamed, float(losses.sum()))
        penalties[blamed] = penalties.get(blamed, 0) + float(losses.sum())
    assert best is not None
    return best.compacted()


def _useful_leaves(real: RealRows, teacher: Booster, limits: TreeLimits) -> int:
    """Further leaves would copy the teacher's noise, if it knows no more than a tree of the real rows alone.

    That tree's tests must each gain more than luck would, and are credited only with the rest.
    """
    if teacher.explained is None or real.scarce:  # held-out rows can't show what it knows
        return limits.leaves
    plain = Search(real.data, limits, draft=True).best_tree()
    lead = teacher.explained * real.loss - sum(it.split.gain for it in plain if it.split)
    leaves = plain[0].leaves
    return limits.leaves if lead > (TEACHER_LEAD if leaves > 1 else LEAD_OVER_A_LEAF) else leaves


def _assembled(places: list[Place], binned: Binned, table: Table, rows: Ints) -> tuple[Tree, Flags]:
    """The tree with its training counts; and by node and bin, whether a row in that bin can get there."""
    target, weights = table.target[rows], table.weights[rows]
    arrivals, reach = [np.arange(len(rows), dtype=np.int32)], [np.ones(binned.starts[-1], bool)]
    counts, first_child, records = [], [0] * len(places), [list[float]() for _ in places]
    for node, place in enumerate(places):
        here = arrivals[node]
        counts.append(node_counts(target[here], weights[here], len(table.schema.classes)))
        if split := place.split:
            bins = slice(binned.starts[split.column], binned.starts[split.column + 1])
            records[node] = _records(binned.columns[split.column], split.sides, reach[node][bins])
            first_child[node], taken = len(arrivals), split.sides[binned.codes[here, split.column]]
            for side in range(2):
                arrivals.append(here[taken == side])
                reach.append(reach[node].copy())
                reach[-1][bins] &= split.sides == side
    return Tree.binary(np.array(counts), first_child, records, table.schema.regression), np.array(reach)


def _records(column: Binning, sides: Codes, reach: Flags) -> list[float]:
    """A node's test, then the branch for missing and unseen values."""
    if column.ordered:
        threshold = column.thresholds[np.count_nonzero(sides[1:] == 0) - 1]
        test = Split(SplitKind.CUTS, column.attribute, (float(threshold),))
    else:
        values = column.values_in(it for it in np.flatnonzero(reach).tolist() if it != MISSING_BIN)
        test = Split(SplitKind.GROUPS, column.attribute, (*values, *sides[column.bin_of[values]].tolist()))
    return test.record() + Split.always(int(sides[MISSING_BIN])).record()


def _values(tree: Tree, places: list[Place], data: SearchData) -> Floats:
    """Each node's observed rates, or mean, shrunk towards what else is known."""
    values = tree.counts[:, [MEAN]] if tree.regression else tree.counts / tree.weights[:, None]
    values = np.ascontiguousarray(values)
    for node, place in enumerate(places):
        priors = [(PARENT_ROWS, values[tree.parents[node]])]
        if (taught := data.teacher_mean(place.node.rows)) is not None:
            priors.append((data.teacher_rows, taught))
        if not tree.regression:
            priors.append((EVEN_ROWS, np.full(values.shape[1], 1 / values.shape[1])))
        pull = sum(rows * (prior - values[node]) for rows, prior in priors)
        values[node] += pull / (tree.weights[node] + sum(rows for rows, _ in priors))
    if not tree.regression:
        np.maximum(values, LEAST_RATE, out=values)
        values /= values.sum(axis=1, keepdims=True)
    return values
