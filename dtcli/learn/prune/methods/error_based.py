"""C4.5's error-based pruning."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dtcli.learn.greedy.growth import GrownRows
from dtcli.learn.prune import whole_rows
from dtcli.learn.prune.kernels.estimates import estimator_for
from dtcli.learn.prune.verdicts import Verdicts, children_first
from dtcli.model.buffers import view
from dtcli.model.tolerance import ALLOWANCE, EPSILON
from dtcli.model.tree import Tree
from dtcli.runtime import budget, feedback, threads

if TYPE_CHECKING:
    from dtcli.learn.prune.pruner import Pruner

_CHANGED = "counts", "first_child", "branches", "test_start", "test_stop"


def judge(tree: Tree, pruner: "Pruner") -> Verdicts:
    """Without subtree raising, which needs no data."""
    estimator = estimator_for(pruner.settings, pruner.costs.matrix)
    return children_first(tree, estimator.leaves(view(tree.counts)), ALLOWANCE + EPSILON)


def prune(tree: Tree, pruner: "Pruner", grown: GrownRows | None, log: list[Any] | None) -> Tree:
    """With subtree raising. `log` gets the verdicts in order, as `Raiser.record` writes them."""
    training, settings, costs = pruner.training, pruner.settings, pruner.costs.matrix
    assert training is not None
    if grown is None and not budget.spilling():  # trials read rows in any order, which is slow on disk
        grown = GrownRows(training.cells, training.target, training.rows, by_leaf=False)
    copy = replace(tree, **{name: getattr(tree, name).copy() for name in _CHANGED})
    with feedback.stage("Pruning"), threads.limit(None if log is None else 1):
        if grown and log is None and costs is None and whole_rows.suits(tree, training):
            whole_rows.WholeRows(copy, grown, settings).prune()
        else:
            from dtcli.learn.prune import weighted_rows

            weighted_rows.prune(copy, training, settings, costs, log)
    return copy.compacted()
