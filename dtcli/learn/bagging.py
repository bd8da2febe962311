"""Bagging and random forests (Breiman, 1996 and 2001): a tree for each bootstrap sample, all voting alike."""

import math
from dataclasses import asdict, replace

import numpy as np

from dtcli import feedback, threads
from dtcli.data import sampling
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.settings import Settings
from dtcli.learn.trees import Start, TreeLearner
from dtcli.model.ensemble import Ensemble
from dtcli.model.model import Model

MOST_COPIES = 1 << 22


def bag(learner: TreeLearner, settings: Settings, start: Start) -> Ensemble:
    table, draws = learner.table, settings.attributes_per_node
    rows, own = _cases(table, start.rows)
    if settings.forest and draws is None:
        inputs = len(table.schema.inputs) - len(start.left_out)
        draws = math.ceil(max(math.sqrt(inputs), inputs / 3 * table.schema.regression))

    def grow(seed: int) -> tuple[Model, Ints, Floats]:
        counts, mine = (
            sampling.bag(len(rows), seed),
            replace(settings, seed=seed, attributes_per_node=draws or None),
        )
        weights, unseen = (
            np.bincount(rows, counts * own, len(table)).astype(float),
            np.flatnonzero(counts == 0),
        )
        drawn = learner.start(mine, np.flatnonzero(weights).astype(np.int32), weights)
        member = learner.tree(mine, replace(drawn, left_out=start.left_out))
        progress.done += 1
        return member, unseen.astype(np.int32), member.probabilities(table, rows[unseen])

    members, seeds = [], sampling.seeds(settings.seed, settings.members)
    sums, voters = np.zeros((len(rows), len(table.schema.classes) or 1)), np.zeros(len(rows))
    with feedback.stage("Growing trees", len(seeds)) as progress:
        for at in range(0, len(seeds), step := 10 * threads.jobs()):  # the answers of a few at a time
            for member, unseen, answers in threads.each(grow, seeds[at : at + step]):
                members.append(member)
                sums[unseen] += answers
                voters[unseen] += 1
    first, votes, judged = members[0], (1.0,) * len(members), np.flatnonzero(voters)
    ensemble = Ensemble(
        table.schema, tuple(members), votes, asdict(settings), first.costs, first.attribute_costs
    )
    if not len(judged):
        return ensemble
    predicted, actual = ensemble.choose(sums[judged] / voters[judged, np.newaxis]), table.target[rows[judged]]
    losses = (predicted - actual) ** 2 if table.schema.regression else predicted != actual
    error = float(np.average(losses, weights=own[judged]))
    return replace(ensemble, out_of_bag_error=math.sqrt(error) if table.schema.regression else error)


def _cases(table: Table, rows: Ints) -> tuple[Ints, Floats]:
    """What is drawn, and its weight. In a table of counts, each case that a row stands for is drawn alone."""
    rows = table.labelled(np.sort(rows))
    rows = rows[table.weights[rows] > 0]
    weights = table.weights[rows]
    if (weights % 1).any() or weights.sum() > MOST_COPIES:
        return rows, weights
    copies = np.repeat(rows, weights.astype(int))
    return copies, np.ones(len(copies))
