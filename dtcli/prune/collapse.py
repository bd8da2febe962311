"""Removing the subtrees that make no fewer training errors than a leaf would."""

from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss
from dtcli.model.tolerance import SLACK
from dtcli.model.tree import Tree


def collapse(tree: Tree) -> Tree:
    _, errors = Loss().as_leaves(view(tree.counts))
    return tree.cut(tree.over_leaves(errors) >= errors - SLACK)
