"""Why a tree answers as it does: the nodes that each row reaches."""

from collections.abc import Sequence

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.paths import follow
from dtcli.model.kernels.router import Router
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel

MOST_LEAVES = 32  # a row with many missing values can reach every leaf
RowPath = int | Sequence[tuple[int, int, bool]]  # as `follow` gives it


def shares(tree: Tree) -> Floats:
    """The part that each node gets of a row that has no answer at its parent."""
    weights = tree.clean_weights
    family = tree.over_children(weights)[tree.parents]
    evenly = 1 / np.maximum(tree.branches[tree.parents], 1)
    return np.divide(weights, family, out=evenly, where=family > 0)


def row_paths(model: TreeModel, table: Table, node_shares: Floats) -> tuple[list[RowPath], Ints]:
    """The distinct paths, and each row's position among them."""
    router = Router(model.tree, Cells.plain(table, model.tested_attributes()))
    codes = np.empty(len(table), np.int32)
    return follow(router, view((node_shares > 0).view(np.uint8)), MOST_LEAVES, view(codes)), codes
