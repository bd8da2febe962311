"""The trees that add up to one score, in the form that is quickest to run."""

from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.model.boosted.bins import Codes
from dtcli.model.boosted.kernels.scoring import add_trees
from dtcli.model.buffers import view

OLD, NEW, COLUMN, FIRST, OTHERS = range(5)  # the fields of a move


class Trees(NamedTuple):
    """kernels/scoring.py says what a move is. A tree's k-th split makes leaf k, by one move or several."""

    moves: Ints
    ends: Ints  # of each tree's moves
    values: Floats  # by tree, then leaf
    weights: Floats  # likewise: of the training rows

    def add_to(self, scores: Floats, by_column: Codes, first_row: int = 0) -> None:
        add_trees(
            view(by_column), first_row, view(self.moves), view(self.ends), view(self.values), view(scores)
        )

    def part(self, start: int, stop: int) -> "Trees":
        first, last = np.append(np.int32(0), self.ends)[[start, stop]]
        own = slice(start, stop)
        return Trees(self.moves[first:last], self.ends[own] - first, self.values[own], self.weights[own])

    @property
    def owners(self) -> Ints:
        """The tree of each move."""
        return np.repeat(np.arange(len(self.ends), dtype=np.int32), np.diff(self.ends, prepend=0))

    @property
    def leaf_counts(self) -> Ints:
        """By tree."""
        last_leaves = np.append(0, self.moves[:, NEW])[self.ends]
        return np.where(np.diff(self.ends, prepend=0) > 0, last_leaves + 1, 1).astype(np.int32)

    def of_splits(self, field: int) -> Ints:
        """By tree, then leaf: a field of the split that made the leaf, or -1."""
        found = np.full(self.values.shape, -1, np.int32)
        found[self.owners, self.moves[:, NEW]] = self.moves[:, field]
        return found
