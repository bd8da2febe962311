"""Sharing out the growing of a tree.

A thread that has run out of work is handed a large waiting node of another, or else helps with that one's
next node. What a node becomes depends on its rows alone, and the nodes are numbered afterwards, so the tree
is the same however the work fell.
"""

import queue
import threading
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dtcli.learn.greedy.detached import DetachedNode
from dtcli.learn.greedy.joining import Graft, joined
from dtcli.learn.greedy.kernels.grower import Grower
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.kernels.together import Together
from dtcli.learn.greedy.packing import packed
from dtcli.learn.greedy.plan import Plan
from dtcli.model import buffers
from dtcli.model.tree import Tree
from dtcli.runtime import feedback, scratch, threads

if TYPE_CHECKING:
    from dtcli.runtime.cluster.work import Batch

WORTH_SHARING = 20_000  # cells; for fewer, setting up another grower takes longer than growing
WORTH_HELP = 400_000  # entries in the lists of one node
MOST_TOGETHER = 8  # threads; each labels the rows for itself
WORTH_COPYING = 1 << 20  # bytes
_ARRAYS = "counts", "first_child", "branches", "test_start", "test_stop", "records"


def least_shared(plan: Plan) -> int:
    """In rows."""
    return max(WORTH_SHARING // max(len(plan.attributes), 1), 1)


class _Task(NamedTuple):
    stack: Stack
    plan: Plan
    subtree: Graft


class Scheduler:
    def __init__(
        self, root: Stack, plan: Plan, stage: feedback.Stage, apart: range, batch: "Batch | None" = None
    ) -> None:
        """A node whose number of rows is in `apart` is detached and grown: by the `batch`, or else here."""
        self.stage, self.apart, self.batch = stage, apart, batch
        self.size_limit = plan.size_limit
        self.subtrees: list[Graft] = []
        self.tasks: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self.lock = threading.Lock()
        self.workers = self.unfinished = self.tree_bytes = 0
        self._submit(packed(root, plan), plan, None, 0)

    def grow(self, workers: int) -> Tree:
        self.workers = min(workers, threads.jobs())
        threads.each(self._work, range(workers))
        if self.batch:
            self.batch.finish()
        return joined(self.subtrees)

    def _submit(self, stack: Stack, plan: Plan, above: Graft | None, node: int) -> None:
        with self.lock:
            self.unfinished += 1
        self.tasks.put(_Task(stack, plan, self._subtree(above, node)))

    def _work(self, _worker: int) -> None:
        try:
            while self.unfinished and self._grow(self.tasks.get()):
                with self.lock:
                    self.unfinished -= 1
        finally:
            self.tasks.put(None)  # wakes the next idle worker, also after an error

    def _subtree(self, above: Graft | None, node: int) -> Graft:
        self.subtrees.append(subtree := Graft(above, node))
        return subtree

    def _grow(self, task: _Task | None) -> bool:
        if task is None:
            return False
        stack, plan, subtree = task
        apart = range(0) if plan.presorted.is_subset else self.apart
        least_rows = least_shared(plan)
        with scratch.in_memory() if plan.presorted.is_subset else nullcontext():
            grower, reported = Grower(stack, plan), 0.0
            while stack.waiting:
                if (count := self._threads_for_next(stack, plan)) > 1:
                    Together(grower, plan, count).grow_node()
                elif grower.grow(buffers.BURST // 8, apart.start, apart.stop):
                    self._grow_apart(task)
                threads.checkpoint()
                self.stage.done += grower.settled - reported
                reported = grower.settled
                self.size_limit.check(self.tree_bytes + grower.tree().size_in_bytes)
                if self.unfinished < self.workers and (
                    handed := stack.give_away(least_rows, plan.never_shares)
                ):
                    self._submit(handed[1], plan, subtree, handed[0])
        self._finish(subtree, grower.tree())
        return True

    def _threads_for_next(self, stack: Stack, plan: Plan) -> int:
        """Idle threads help with a large node's lists, unless it is to be detached or to draw attributes."""
        size, lists = stack.next_size(), len(plan.presorted.listed)
        if size * lists < WORTH_HELP or size in self.apart or plan.draws < len(plan.attributes):
            return 1
        return min(1 + self.workers - self.unfinished, lists, MOST_TOGETHER)

    def _grow_apart(self, task: _Task) -> None:
        with scratch.in_memory():
            node, detached = DetachedNode.off(task.stack, task.plan)
            subtree = self._subtree(task.subtree, node)
            if self.batch:
                self.batch.add(partial(self._receive, subtree), _grown, detached)
            else:
                self._grow(_Task(packed(detached.stack(), detached.plan), detached.plan, subtree))

    def _receive(self, subtree: Graft, tree: Tree) -> None:
        self.stage.done += tree.weights[0]
        self._finish(subtree, tree)

    def _finish(self, subtree: Graft, tree: Tree) -> None:
        # A small subtree sheds its spare room, which would dwarf it. A large one's is never touched.
        small = tree.size_in_bytes < WORTH_COPYING
        subtree.tree = replace(tree, **{it: getattr(tree, it).copy() for it in _ARRAYS}) if small else tree
        self.tree_bytes += tree.size_in_bytes
        self.size_limit.check(self.tree_bytes)


def _grown(detached: DetachedNode) -> Tree:
    return Scheduler(detached.stack(), detached.plan, feedback.Stage("", None), range(0)).grow(1)
