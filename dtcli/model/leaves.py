"""What each node of a tree would answer as a leaf, and what that would lose on its training rows."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss
from dtcli.model.tree import SQUARED_ERROR, Tree


class Leaves(NamedTuple):
    labels: Ints  # an empty node takes its parent's; 0 in a regression tree
    errors: Floats  # the weight of the other classes, or the squared error
    losses: Floats  # what those errors cost


def as_leaves(tree: Tree, costs: Floats | None = None) -> Leaves:
    if tree.regression:
        errors = tree.counts[:, SQUARED_ERROR].copy()
        return Leaves(np.zeros(len(tree), np.int32), errors, errors)
    labels, errors, losses = Loss(costs).as_leaves(view(tree.counts))
    return Leaves(labels[tree.deciders], errors, losses)


def losses(tree: Tree, costs: Floats | None) -> Floats:
    """The last of those alone, which is less work."""
    return as_leaves(tree).losses if tree.regression else Loss(costs).as_leaves(view(tree.counts))[2]
