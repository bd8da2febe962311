"""Bagging and random forests (Breiman, 1996 and 2001): a tree for each bootstrap sample, all voting alike."""

import math
from dataclasses import asdict, replace

import numpy as np

from dtcli import feedback, threads
from dtcli.data import sampling
from dtcli.data.table import Floats, Ints
from dtcli.learn.settings import Settings
from dtcli.learn.trees import Start, TreeLearner
from dtcli.model.ensemble import Ensemble
from dtcli.model.model import Model


def bag(learner: TreeLearner, settings: Settings, start: Start) -> Ensemble:
    table, rows = learner.table, learner.table.labelled(np.sort(start.rows))
    rows, draws = rows[table.weights[rows] > 0], settings.attributes_per_node
    if settings.forest and draws is None:
        inputs = len(table.schema.inputs) - len(start.left_out)
        draws = math.ceil(max(math.sqrt(inputs), inputs / 3 * table.schema.regression))

    def grow(seed: int) -> tuple[Model, Ints, Floats]:
        counts, weights = sampling.bag(len(rows), seed), table.weights.copy()
        weights[rows] *= counts
        own = replace(settings, seed=seed, attributes_per_node=draws or None)
        member = learner.tree(
            own, replace(learner.start(own, rows[counts > 0], weights), left_out=start.left_out)
        )
        progress.done += 1
        return member, rows[counts == 0], member.probabilities(table, rows[counts == 0])

    members, seeds = [], sampling.seeds(settings.seed, settings.members)
    sums, voters = np.zeros((len(table), len(table.schema.classes) or 1)), np.zeros(len(table))
    with feedback.stage("Growing trees", len(seeds)) as progress:
        for at in range(0, len(seeds), step := 10 * threads.jobs()):  # the answers of a few at a time
            for member, unseen, answers in threads.each(grow, seeds[at : at + step]):
                members.append(member)
                sums[unseen] += answers
                voters[unseen] += 1
    first, judged = members[0], np.flatnonzero(voters)
    ensemble = Ensemble(
        table.schema,
        tuple(members),
        (1.0,) * len(members),
        asdict(settings),
        first.costs,
        first.attribute_costs,
    )
    if not len(judged):
        return ensemble
    predicted, actual = ensemble.choose(sums[judged] / voters[judged, np.newaxis]), table.target[judged]
    losses = (predicted - actual) ** 2 if table.schema.regression else predicted != actual
    error = float(np.average(losses, weights=table.weights[judged]))
    return replace(ensemble, out_of_bag_error=math.sqrt(error) if table.schema.regression else error)
