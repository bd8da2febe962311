"""The rows that a pruning method sends down the tree."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.model import buffers
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.leaves import as_leaves
from dtcli.model.tree import MEAN, SQUARED_ERROR, WEIGHT, Tree
from dtcli.runtime import scratch


class Sample(NamedTuple):
    cells: Cells
    target: Column  # of the whole table, like the cells
    rows: Ints  # rising, and each with a class
    weights: Floats  # of those rows
    complete: bool = False  # it is known that no cell is missing

    @classmethod
    def of(cls, table: Table, attributes: list[int]) -> "Sample":
        """All the rows that have a class, for trees that test only these attributes."""
        rows = table.labelled()
        if not (weights := scratch.take(table.weights, rows)).any():
            raise DtreeError(f"No row to prune with has a value for the class {table.schema.target.name!r}.")
        return cls(Cells.plain(table, attributes), table.target, rows, weights)

    def counts(self, tree: Tree, fresh_shares: bool = False) -> Floats:
        """By node and class, the weight that arrives there.

        For a numeric class: the weight, the squared error of the node's mean, and the sum of its square.
        """
        counts = np.zeros_like(tree.counts)
        flow = Flow(tree, self.cells, 0, self.rows, self.weights, fresh_shares)
        if tree.regression:
            buffers.run(flow.measure, view(self.target), view(tree.counts[tree.deciders, MEAN]), view(counts))
        else:
            buffers.run(flow.count, view(self.target), view(counts))
        return counts

    def losses(self, tree: Tree, costs: Floats | None) -> tuple[Floats, Floats]:
        """What these rows lose at each node if it is a leaf; and the same with each row's loss squared."""
        counts = self.counts(tree)
        if tree.regression:
            return counts[:, 1].copy(), counts[:, 2].copy()
        labels = as_leaves(tree, costs).labels
        if costs is None:
            errors = counts.sum(axis=1) - counts[np.arange(len(tree)), labels]
            return errors, errors
        return (counts * costs.T[labels]).sum(axis=1), (counts * costs.T[labels] ** 2).sum(axis=1)

    def grew(self, tree: Tree) -> bool:
        """Whether these are the tree's training rows."""
        counts = self.counts(tree, fresh_shares=True)
        if tree.regression:
            scale = tree.counts[0, SQUARED_ERROR]
            return np.allclose(
                counts[:, :2], tree.counts[:, [WEIGHT, SQUARED_ERROR]], atol=[1e-3, 1e-9 * scale]
            )
        return np.allclose(counts, tree.counts, rtol=1e-6, atol=1e-3)
