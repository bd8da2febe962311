"""The rows that a pruning method sends down the tree."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Column, Floats, Ints
from dtcli.model import buffers
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.tree import Tree


class Sample(NamedTuple):
    cells: Cells
    target: Column  # of the whole table, like the cells
    rows: Ints  # rising, and each with a class
    weights: Floats  # of those rows

    def counts(self, tree: Tree) -> Floats:
        """By node and class, the weight that arrives there."""
        counts = np.zeros_like(tree.counts)
        flow = Flow(tree, self.cells, 0, self.rows, self.weights)
        buffers.run(flow.count, view(self.target), view(counts))
        return counts
