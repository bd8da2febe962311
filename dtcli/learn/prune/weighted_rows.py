"""Pruning with subtree raising, on many threads, for rows of any weight that may be shared among branches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Floats, Ints
from dtcli.learn.prune.kernels.raising import Raiser
from dtcli.learn.prune.sample import Sample
from dtcli.learn.prune.settings import PruneSettings
from dtcli.model import buffers
from dtcli.model.tree import Tree
from dtcli.runtime import budget, scratch, threads

# The top of a large tree is opened up so that the subtrees below can be pruned side by side. How far depends
# on the data alone, since the order of a node's rows decides how their fractional weights round.
LEAST_SHARED_ROWS = 10_000
SHARED_LEVELS = 6
WORKING_BYTES = 120  # for each row of a subtree, besides its cells


def prune(
    tree: Tree, training: Sample, settings: PruneSettings, costs: Floats | None, log: list[Any] | None
) -> None:
    """In place."""
    estimates, whole = np.full(len(tree), -1.0), np.ones(len(tree), np.uint8)
    apart = budget.fitting_rows(training.cells.row_bytes + WORKING_BYTES)
    work = _Work(tree, training, settings, costs, log, estimates, whole, apart)
    work.prune_by_levels(_Visit(0, training.rows, training.weights, 1))


class _Visit(NamedTuple):
    node: int
    rows: Ints
    weights: Floats
    level: int


@dataclass(frozen=True, eq=False, repr=False)
class _Work:
    tree: Tree
    sample: Sample
    settings: PruneSettings
    costs: Floats | None
    log: list[Any] | None
    estimates: Floats
    whole: NDArray[np.uint8]
    apart: range  # a subtree with so many rows is pruned on its own copy of their cells, off the disk

    def prune_by_levels(self, top: _Visit) -> None:
        levels = [[top]]
        while levels[-1]:
            levels.append([child for family in threads.each(self._children, levels[-1]) for child in family])
        while levels:
            threads.each(self._prune, sorted(levels.pop(), key=lambda subtree: -len(subtree.rows)))

    def prune_apart(self, node: int, rows: Ints, weights: Floats) -> None:
        """Leaves the rows in the order that pruning them in place would, so that later sums round alike."""
        with self._in_memory(rows) as (work, numbers):
            raiser = Raiser(work, node, numbers, weights)
            buffers.run(raiser.prune)
            order, weights[:] = raiser.first_entries(len(rows))
            rows[:] = rows[order]

    def _children(self, subtree: _Visit) -> list[_Visit]:
        """Those of a large subtree that are themselves worth a thread."""
        node, rows, weights, level = subtree
        closed = len(rows) < LEAST_SHARED_ROWS or level == SHARED_LEVELS or len(rows) in self.apart
        if closed or not self.tree.branches[self.tree.children(node)].any():
            return []
        children = (_Visit._make([*it, level + 1]) for it in Raiser(self, node, rows, weights).descend())
        return [
            child
            for child in children
            if len(child.rows) > LEAST_SHARED_ROWS // 10 and self.tree.branches[child.node]
        ]

    def _prune(self, subtree: _Visit) -> None:
        if len(subtree.rows) not in self.apart:
            return buffers.run(Raiser(self, *subtree[:3]).prune)
        with self._in_memory(subtree.rows) as (work, numbers):
            work.prune_by_levels(subtree._replace(rows=numbers))

    @contextmanager
    def _in_memory(self, rows: Ints) -> Iterator[tuple["_Work", Ints]]:
        """The same work on a copy of these rows, and their numbers there."""
        with scratch.in_memory():
            cells, target = self.sample.cells.take(rows), scratch.take(self.sample.target, rows)
            sample = self.sample._replace(cells=cells, target=target)
            yield replace(self, sample=sample, apart=range(0)), np.arange(len(rows), dtype=np.int32)
