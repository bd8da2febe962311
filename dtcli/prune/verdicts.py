"""What most pruning methods come down to: two costs at each node, and the cheaper one wins."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Flags, Floats
from dtcli.model.buffers import view
from dtcli.model.tree import Tree
from dtcli.prune.kernels.choices import keep_cheaper


class Verdicts(NamedTuple):
    as_leaf: Floats
    as_subtree: Floats
    cut: Flags


def children_first(tree: Tree, as_leaf: Floats, allowance: float) -> Verdicts:
    """A node becomes a leaf unless the subtree that is left below it costs at least `allowance` less."""
    as_subtree, cut = np.zeros(len(tree)), np.empty(len(tree), np.uint8)
    keep_cheaper(allowance, *map(view, (tree.first_child, tree.branches, as_leaf, as_subtree, cut)))
    return Verdicts(as_leaf, as_subtree, cut.view(bool))
