"""Growing the subtrees under the proved top, each from its own rows and its own sorted lists."""

import copy
from contextlib import nullcontext

import numpy as np

from dtcli.learn.boat.kernels import rows as kernels
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.greedy.detached import DetachedNode
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.plan import Plan, Target
from dtcli.learn.greedy.scheduler import Scheduler
from dtcli.model.buffers import view
from dtcli.model.tree import Tree
from dtcli.runtime import budget, feedback, scratch, threads


def subtrees(
    plan: Plan, parts: dict[int, range], depths: list[int], stage: feedback.Stage
) -> dict[int, Tree]:
    """By node, from its range of the `plan`'s rows. Those that are small enough are grown side by side."""
    row_bytes = DetachedNode.row_bytes(plan)
    fitting = budget.unused() / (row_bytes - plan.presorted.cells.row_bytes)  # the cells aren't copied
    most_beside = min(fitting, len(plan.target.values) / 2) / threads.jobs()
    tree_bytes: list[int] = []

    def grow(node: int) -> Tree:
        size = len(parts[node])
        with scratch.in_memory() if size < fitting else nullcontext():
            own = _part(plan, parts[node])
            rows, weights = scratch.arange(size + 1), scratch.full(size + 1, 1.0)
            lists = own.presorted.lists(rows[:size])
            stack = Stack(rows, weights, lists, own.most_branches, (depths[node], 0, size, 0))
            apart = range(0) if size < fitting else budget.fitting_rows(row_bytes)
            tree = Scheduler(stack, own, stage, apart).grow(threads.jobs())
        tree_bytes.append(tree.size_in_bytes)
        plan.size_limit.check(sum(tree_bytes))
        return tree

    by_size = sorted(filter(parts.get, parts), key=lambda node: -len(parts[node]))
    large = {node: grow(node) for node in by_size if len(parts[node]) >= most_beside}
    small = by_size[len(large) :]
    return large | dict(zip(small, threads.each(grow, small), strict=True))


def _part(plan: Plan, rows: range) -> Plan:
    part = copy.copy(plan)
    part.presorted = plan.presorted.part(rows)
    part.target = Target(plan.target.values[rows.start : rows.stop], plan.target.classes)
    return part


def shared_out(scan: TopScan, nodes: list[int]) -> tuple[Plan, dict[int, range]]:
    """A plan for a copy of the rows in which each node's are together, and where those are. One pass."""
    top, cells, size = scan.top, scan.cells, len(scan.rows)
    part_of = np.zeros(len(top), np.uint8)
    for part, node in enumerate(nodes):
        part_of[top.below(node)] = part
    blocks = [*scratch.blocks(size)]
    sizes = np.array([np.bincount(part_of.take(scan.places[it]), minlength=len(nodes)) for it in blocks])
    ends = np.cumsum(sizes.T).reshape(len(nodes), -1).T  # by block and part

    listed, starts = top.plan.presorted.listed, cells.starts.copy()
    starts[listed] = np.arange(len(listed)) * size
    numbers, labels = scratch.empty(len(listed) * size), scratch.empty(size, np.int32)
    byte_codes = scratch.empty((size, cells.byte_codes.shape[1]), np.uint8)
    pairs = [(cells.numbers[cells.starts[it] :], numbers[starts[it] :]) for it in listed]
    pairs += [
        (scan.labels, labels),
        *([(cells.byte_codes, byte_codes)] if len(top.plan.presorted.coded) else []),
    ]

    def share_out(at: int) -> None:
        rows, parts = scan.rows[blocks[at]], part_of.take(scan.places[blocks[at]])
        ordered, cursors = np.empty(len(rows), np.int64), np.cumsum(sizes[at]) - sizes[at]
        kernels.order_by_place(*map(view, (parts, rows, cursors, ordered)))
        for chosen, end in zip(np.split(ordered, cursors), ends[at], strict=False):
            for source, target in pairs:
                scratch.take(source, chosen, out=target[end - len(chosen) : end])

    threads.each(share_out, reversed(range(len(blocks))))  # the scan's last are still in the file cache
    plan = copy.copy(top.plan)
    plan.presorted, plan.target = copy.copy(plan.presorted), Target(labels, plan.target.classes)
    plan.presorted.cells = cells._replace(starts=starts, numbers=numbers, byte_codes=byte_codes)
    totals = zip(nodes, ends[-1].tolist(), sizes.sum(axis=0).tolist(), strict=True)
    return plan, {node: range(end - total, end) for node, end, total in totals}
