"""Growing a top on a sample, and judging whether it is worth a scan."""

from dataclasses import replace

import numpy as np

from dtcli.data.spread import evenly_spread
from dtcli.data.table import Ints, Table
from dtcli.learn.boat.top import Top
from dtcli.learn.greedy import growth
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scheduler import Scheduler
from dtcli.learn.greedy.scores import score_attributes
from dtcli.model.cells import Cells
from dtcli.runtime import feedback, scratch

SAMPLE_ROWS = 60_000
LEAST_SAMPLED = 600  # rows at a node, for a guess there
LEAST_GAIN = 0.005  # the bounds are too loose to prove a weaker test
CLEAR_LEAD = 0.9  # the second score, as a share of the best
LEAST_LEVELS = 2  # of tests that the average row passes; a scan takes about as long as growing so many


def guessed_top(plan: Plan, rows: Ints) -> Top | None:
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
        if (slot := cells.slots[at]) >= 0:
            columns[at] = scratch.copy(cells.levels[slot, cells.byte_codes[:, slot]], columns[at].dtype)
        else:
            columns[at] = cells.column(at, len(labels))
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
