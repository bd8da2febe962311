"""Growing a tree on several threads.

A thread that has run out of work is handed the largest waiting node of another. What a node becomes depends
on its rows alone, and the nodes are numbered afterwards, so the tree is the same however the work fell.
"""

import queue
import threading
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtcli import feedback, threads
from dtcli.data.table import Floats, Ints
from dtcli.grow import thresholds
from dtcli.grow.kernels.grower import Grower
from dtcli.grow.kernels.stack import Stack
from dtcli.grow.plan import Plan
from dtcli.grow.ranking import Ranking
from dtcli.grow.settings import GrowSettings
from dtcli.model import buffers
from dtcli.model.tree import Tree

WORTH_SHARING = 20_000  # cells; for fewer, setting up another grower takes longer than growing


def grow(
    ranking: Ranking,
    settings: GrowSettings,
    rows: Ints,
    weights: Floats,
    context: Ints,
    left_out: Collection[int] = (),
) -> Tree:
    """The unpruned tree of `rows`, which have a class.

    `context` is all the training rows, rising, held-out and unlabelled ones too: J48 counts them and moves
    thresholds to their values.
    """
    plan = Plan(ranking, settings, len(context), left_out)
    with feedback.stage("Growing", float(weights.sum())) as stage:
        team = _Team(plan, stage)
        team.submit(root_stack(plan, rows, weights), None, 0)
        large = len(rows) * len(plan.attributes) > 2 * WORTH_SHARING
        threads.each(team.work, range(threads.jobs() if large else 1))
    tree = _join(team.parts).compacted()
    return tree if settings.midpoints else thresholds.moved(tree, ranking.table, context)


def root_stack(plan: Plan, rows: Ints, weights: Floats) -> Stack:
    lists = plan.ranking.lists(rows)
    all_rows, all_weights = np.empty(lists.shape[1], np.int32), np.empty(lists.shape[1])
    all_rows[: len(rows)], all_weights[: len(rows)] = rows, weights
    return Stack(all_rows, all_weights, lists, plan.most_branches, (0, 0, len(rows), 0))


@dataclass(eq=False)
class _Part:
    """A subtree, which belongs at `node` of the part `above`."""

    above: "_Part | None"
    node: int
    tree: Tree = Tree.leaf(np.zeros(1))  # noqa: RUF009


class _Team:
    def __init__(self, plan: Plan, stage: feedback.Stage) -> None:
        self.plan, self.stage = plan, stage
        self.parts: list[_Part] = []
        self.tasks: queue.SimpleQueue[tuple[Stack, _Part] | None] = queue.SimpleQueue()
        self.lock = threading.Lock()
        self.workers = self.unfinished = 0

    def submit(self, stack: Stack, above: _Part | None, node: int) -> None:
        with self.lock:
            self.parts.append(_Part(above, node))
            self.unfinished += 1
            self.tasks.put((stack, self.parts[-1]))

    def work(self, _worker: int) -> None:
        with self.lock:
            self.workers += 1
        try:
            while self.unfinished and self._grow(self.tasks.get()):
                with self.lock:
                    self.unfinished -= 1
        finally:
            self.tasks.put(None)  # wakes the next idle worker, also after an error

    def _grow(self, task: tuple[Stack, _Part] | None) -> bool:
        if task is None:
            return False
        stack, part = task
        grower, reported = Grower(stack, self.plan), 0.0
        least_rows = WORTH_SHARING // max(len(self.plan.attributes), 1)
        while grower.grow(buffers.BURST // 8):
            threads.checkpoint()
            self.stage.done += grower.settled - reported
            reported = grower.settled
            if self.unfinished < self.workers and (
                gift := stack.give_away(least_rows, self.plan.never_shares)
            ):
                self.submit(gift[1], part, gift[0])
        part.tree = grower.tree()
        return True


def _join(parts: list[_Part]) -> Tree:
    """Empties `parts`, so that their memory is free again."""
    trees = [part.tree for part in parts]
    nodes = dict(zip(parts, np.cumsum([0, *map(len, trees)]).tolist(), strict=False))
    records = np.cumsum([0, *(len(tree.records) for tree in trees)]).tolist()
    arrays: list[Any] = [
        np.concatenate([tree.counts for tree in trees]),
        np.concatenate([part.tree.first_child + nodes[part] for part in parts]),
        np.concatenate([tree.branches for tree in trees]),
        np.concatenate([tree.test_start + at for tree, at in zip(trees, records, strict=False)]),
        np.concatenate([tree.test_stop + at for tree, at in zip(trees, records, strict=False)]),
    ]
    places = [nodes[part.above] + part.node for part in parts if part.above]
    for array in arrays:
        array[places] = array[list(nodes.values())[1:]]
    arrays += [np.concatenate([tree.records for tree in trees]), trees[0].regression]
    parts.clear()
    return Tree(*arrays)
