"""A node that has left its table behind, and can be grown in memory or on another machine."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.greedy.kernels.stack import Stack
from dtcli.learn.greedy.lists import Lists
from dtcli.learn.greedy.plan import Plan
from dtcli.runtime import scratch

WORKING_BYTES = 58  # for each row, besides its cells and its entries on the stack


class DetachedNode(NamedTuple):
    plan: Plan  # whose table has only the node's rows
    weights: Floats
    lists: Lists
    frame: tuple[int, ...]

    @staticmethod
    def row_bytes(plan: Plan) -> int:
        on_stack = 12 + 8 * (len(plan.presorted.listed) + 1)
        return plan.presorted.cells.row_bytes + WORKING_BYTES + on_stack * (1 if plan.never_shares else 4)

    @staticmethod
    def off(stack: Stack, plan: Plan) -> tuple[int, "DetachedNode"]:
        """Take the latest node off the stack. Returns its number too."""
        node, (rows, weights, lists), frame = stack.remove(stack.waiting - 1, 1)
        return node, DetachedNode(plan.of_rows(rows, float(weights.sum())), weights, lists, frame)

    def stack(self) -> Stack:
        rows = scratch.copy(np.arange(len(self.weights), dtype=np.int32))
        return Stack(rows, self.weights, self.lists, self.plan.most_branches, self.frame)
