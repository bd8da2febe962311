"""Bagging and random forests (Breiman, 1996 and 2001): a tree for each bootstrap sample, all voting alike."""

import math
from dataclasses import replace

import numpy as np

from dtcli.data import counts, groups, sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn import tasks
from dtcli.learn.training import TrainingData, counted_rows
from dtcli.learn.tree.builder import Start
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.ensemble import Ensemble
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import feedback

MOST_COPIES = 1 << 22
HELD_ANSWERS = 1 << 24  # out-of-bag probabilities, for each thread
MOST_SUMS = 1 << 25  # out-of-bag probabilities in all


def bag(data: TrainingData, settings: GreedyTree, start: Start, draws: int | None) -> Ensemble:
    """Each node `draws` so many attributes; with None, it sees all."""
    table = data.table
    rows, own = _cases(table, start.rows)
    stride = _stride(table, rows)
    rows, own = rows[::stride], own[::stride]
    among = None if len(start.rows) == len(table) else start.rows  # so that a task has less to carry
    each = replace(settings, attributes_per_node=draws)
    if settings.class_weights == "balanced" and start.cost_matrix is not None:  # not by each tree's sample
        each = replace(each, class_weights=(), costs=(), cost_matrix=start.cost_matrix.tolist())
    seeds = sampling.seeds(settings.seed, settings.members)
    calls = [(replace(each, seed=seed), among, start.left_out) for seed in seeds]
    members, sums, voters = [], np.zeros((len(rows), len(table.schema.classes) or 1)), np.zeros(len(rows))
    step = tasks.at_once() * min(max(HELD_ANSWERS // sums.size, 1), 10)
    with feedback.stage("Growing trees", len(calls)) as progress:
        for at in range(0, len(calls), step):  # the answers of a few at a time
            some = calls[at : at + step]
            for member, unseen, answers in tasks.run_some(data, _member, some, len(some), progress):
                members.append(member)
                sums[unseen] += answers
                voters[unseen] += 1
    first, votes, judged = members[0], (1.0,) * len(members), np.flatnonzero(voters)
    ensemble = Ensemble(
        table.schema, tuple(members), votes, settings.recorded, first.costs, first.attribute_costs
    )
    if table.times is not None and among is None:  # once, and not in each fold
        feedback.note("With --time there is no out-of-bag error, since trees have seen later rows. Use eval.")
    if table.times is not None or not len(judged):
        return ensemble
    losses = table.losses(rows[judged], ensemble.choose(sums[judged] / voters[judged, np.newaxis]))
    error = float(np.average(losses, weights=own[judged]))
    return replace(ensemble, out_of_bag_error=math.sqrt(error) if table.schema.regression else error)


def _member(
    data: TrainingData, settings: GreedyTree, among: Ints | None, left_out: tuple[int, ...]
) -> tuple[TreeModel, Ints, Floats]:
    """A tree, the cases that it never saw, and its answers for them."""
    table, builder = data.table, settings.builder(data)
    rows, own = _cases(table, among)
    weights, unseen = _bootstrap(table, rows, own, settings.seed)
    drawn = builder.start(settings, np.flatnonzero(weights).astype(np.int32), weights)
    member = builder.tree(settings, replace(drawn, left_out=left_out))
    stride = _stride(table, rows)
    unseen = unseen[unseen % stride == 0]
    return member, unseen // stride, member.probabilities(table, rows[unseen])


def _stride(table: Table, cases: Ints) -> int:
    """One case in so many counts in the out-of-bag error: all, unless cases and classes are both many."""
    width = len(table.schema.classes) or 1
    return math.ceil(len(cases) / max(MOST_SUMS // width, 1)) or 1


def _bootstrap(table: Table, rows: Ints, own: Floats, seed: int) -> tuple[Floats, Ints]:
    """The weights of all the table's rows in one sample, and the cases that it lacks."""
    if table.divisible:
        weights, distinct = np.zeros(len(table)), np.unique(rows)
        weights[distinct], unseen = counts.bag(table.weights[distinct], seed)
        return weights, unseen
    if table.groups is None:
        drawn = sampling.bag(len(rows), seed)
    else:
        numbers, size = groups.numbered(table, rows)
        drawn = sampling.bag(size, seed)[numbers]
    weights = np.bincount(rows, drawn * own, len(table)).astype(float)
    return weights, np.flatnonzero(drawn == 0).astype(np.int32)


def _cases(table: Table, rows: Ints | None) -> tuple[Ints, Floats]:
    """What is drawn, and its weight. A whole weight in ARFF stands for cases that are each drawn alone."""
    rows = counted_rows(table, None if rows is None else sampling.rising(rows))
    weights = table.weights[rows]
    if table.divisible:
        followed = counts.followed(weights)
        return np.repeat(rows, followed), np.repeat(weights / followed, followed)
    if np.all(weights == 1) or (weights % 1).any() or weights.sum() > MOST_COPIES:
        return rows, weights
    copies = np.repeat(rows, weights.astype(int))
    return copies, np.ones(len(copies))
