"""Reduced-error pruning: keep a subtree only if it does better than a leaf on rows it has never seen."""

import numpy as np

from dtcli.model.buffers import view
from dtcli.model.kernels.loss import Loss
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.prune.sample import Sample
from dtcli.prune.verdicts import children_first


def prune(tree: Tree, held_out: Sample) -> Tree:
    counts = held_out.counts(tree)
    labels = Loss().as_leaves(view(tree.counts))[0][tree.deciders]
    errors = counts.sum(axis=1) - counts[np.arange(len(tree)), labels]
    return tree.cut(children_first(tree, errors, EPSILON).cut)
