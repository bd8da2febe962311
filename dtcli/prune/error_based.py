"""C4.5's error-based pruning."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli import feedback, threads
from dtcli.data.table import Floats, Ints
from dtcli.model import buffers
from dtcli.model.buffers import view
from dtcli.model.tolerance import ALLOWANCE, EPSILON
from dtcli.model.tree import Tree
from dtcli.prune.kernels.estimates import Estimator
from dtcli.prune.kernels.raising import Raiser
from dtcli.prune.sample import Sample
from dtcli.prune.verdicts import Verdicts, children_first

# The top of a large tree is opened up so that the subtrees below can be pruned side by side. How far depends
# on the data alone, since the order of a node's rows decides how their fractional weights round.
LEAST_SHARED_ROWS = 10_000
SHARED_LEVELS = 6
_CHANGED = "counts", "first_child", "branches", "test_start", "test_stop"


def judge(tree: Tree, confidence: float, costs: Floats | None) -> Verdicts:
    """Without subtree raising, which needs no data."""
    return children_first(tree, Estimator(confidence, costs).leaves(view(tree.counts)), ALLOWANCE + EPSILON)


def prune(
    tree: Tree, confidence: float, costs: Floats | None, training: Sample, log: list[Any] | None
) -> Tree:
    """With subtree raising. `log` gets the verdicts in order, as `Raiser.record` writes them."""
    copy = replace(tree, **{name: getattr(tree, name).copy() for name in _CHANGED})
    work = _Work(
        copy, training, confidence, costs, log, np.full(len(tree), -1.0), np.ones(len(tree), np.uint8)
    )
    levels = [[_Subtree(0, training.rows, training.weights)]]
    with feedback.stage("Pruning"), threads.limit(None if log is None else 1):
        while levels[-1] and len(levels) < SHARED_LEVELS:
            levels.append([child for family in threads.each(work.children, levels[-1]) for child in family])
        while levels:
            threads.each(work.prune, sorted(levels.pop(), key=lambda subtree: -len(subtree.rows)))
    return copy.compacted()


class _Subtree(NamedTuple):
    node: int
    rows: Ints
    weights: Floats


@dataclass
class _Work:
    tree: Tree
    sample: Sample
    confidence: float
    costs: Floats | None
    log: list[Any] | None
    estimates: Floats
    whole: NDArray[np.uint8]

    def children(self, subtree: _Subtree) -> list[_Subtree]:
        """Those of a large subtree that are themselves worth a thread."""
        below = self.tree.branches[self.tree.children(subtree.node)]
        if len(subtree.rows) < LEAST_SHARED_ROWS or not below.any():
            return []
        children = map(_Subtree._make, Raiser(self, *subtree).descend())
        return [
            child
            for child in children
            if len(child.rows) > LEAST_SHARED_ROWS // 10 and self.tree.branches[child.node]
        ]

    def prune(self, subtree: _Subtree) -> None:
        buffers.run(Raiser(self, *subtree).prune)
