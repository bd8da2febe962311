"""The shares of a later file's rows in a tree's leaves, beside those of training."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Table
from dtcli.evaluate.drift.stability import Shares, Stability
from dtcli.model import buffers
from dtcli.model.base import BLOCK
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.profile import MOST_VALUES
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel

MOST_PARTS = 20  # the small leaves of a bigger tree fit their training rows too closely to compare


class LeafShift(NamedTuple):
    nodes: list[int]  # in printed order: the leaves or, of a big tree, subtrees that hold them all
    before: Floats
    after: Floats
    stability: Stability


def leaf_shift(model: TreeModel, table: Table, rows: Shares, comparisons: int) -> LeafShift:
    """`rows` has each row's share of the file. One with a missing value is spread as in training."""
    tree, nodes = model.tree, _parts(model.tree)
    reached = np.zeros((len(tree), 1))
    for start in range(0, len(table), BLOCK):
        shares = rows.of_bins[block := slice(start, start + BLOCK)]
        cells = Cells.plain(table, model.tested_attributes(), block)
        flow = Flow(tree, cells, 0, np.arange(len(shares), dtype=np.int32), shares, False)
        buffers.run(flow.count, view(np.zeros(len(shares), np.int32)), view(reached))
    before, after = np.array([_training_share(tree, it) for it in nodes]), reached[nodes, 0]
    stability = Stability.of(Shares(before, _training_rows(model)), Shares(after, rows.rows), comparisons)
    return LeafShift(nodes, before, after, stability)


def _training_share(tree: Tree, node: int) -> float:
    """Branch by branch, so that rows which --missing ignore dropped on the way are spread like new ones."""
    share = 1.0
    while node:
        parent = int(tree.parents[node])
        share *= float(tree.weights[node] / (tree.weights[tree.children(parent)].sum() or 1))
        node = parent
    return share


def _training_rows(model: TreeModel) -> float:
    """How many rows the leaves' shares are worth. Tests of many rare values fit their rows, so then fewer."""
    values = max(len(model.schema.attributes[at].values) for at in model.tested_attributes())
    rows = float(model.tree.weights[0]) / max(values / MOST_VALUES, 1)
    return max(min([rows, *(it.rows for it in model.profiles)]), 1)


def _parts(tree: Tree) -> list[int]:
    """From the root's branches down, the heaviest subtree is opened for as long as there is room."""
    nodes = list(tree.children(0))
    while closed := [it for it in nodes if 0 < tree.branches[it] <= MOST_PARTS + 1 - len(nodes)]:
        place = nodes.index(max(closed, key=tree.weights.item))
        nodes[place : place + 1] = tree.children(nodes[place])
    return nodes
