"""A tree with the schema that gives it meaning, and its answers for rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from dtcli import threads
from dtcli.data.schema import Schema
from dtcli.data.table import Column, Floats, Ints, Table
from dtcli.model import buffers
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.leaves import Leaves, as_leaves
from dtcli.model.tree import MEAN, Tree

BLOCK = 1 << 15  # rows routed together: few enough for their cells to stay in the cache


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    tree: Tree
    settings: dict[str, Any] = field(default_factory=dict)  # how it was learnt
    laplace: bool = False
    costs: Floats | None = None  # by true class and answer; None where every error costs 1
    attribute_costs: Floats | None = None  # of finding out each attribute's value

    @cached_property
    def _as_leaves(self) -> Leaves:
        return as_leaves(self.tree, self.costs)

    @property
    def labels(self) -> Ints:
        """Each node's class as a leaf. An empty one takes its parent's."""
        return self._as_leaves.labels

    @property
    def errors(self) -> Floats:
        """Each node's training errors as a leaf; for a numeric class, their sum of squares."""
        return self._as_leaves.errors

    @cached_property
    def answers(self) -> Floats:
        """Each node's class probabilities as a leaf; for a numeric class, one column with its mean."""
        counts = self.tree.counts[self.tree.deciders]
        if self.tree.regression:
            return counts[:, MEAN : MEAN + 1].copy()
        counts += self.laplace
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def _tested(self) -> list[int]:
        return self.tree.tested_attributes()

    def tested_attributes(self) -> list[int]:
        return self._tested

    def probabilities(self, table: Table, rows: Ints | None = None) -> Floats:
        """By row and class. The table has this model's schema."""
        return self.blend(self.answers, table, rows)

    def predict(self, table: Table, rows: Ints | None = None) -> Column:
        """Each row's class, as a position among the schema's, or its number."""
        return self.blend(self.answers, table, rows, self.choose)

    def choose(self, probabilities: Floats) -> Column:
        """The first of each row's likeliest classes or, with costs, of its cheapest answers."""
        if self.tree.regression:
            return probabilities[:, 0]
        if self.costs is None:
            return np.asarray(probabilities.argmax(axis=1), np.int32)
        expected = np.einsum("rc,ca->ra", probabilities, self.costs)
        return np.asarray(
            (expected <= expected.min(axis=1, keepdims=True) * (1 + 1e-9)).argmax(axis=1), np.int32
        )

    def blend(
        self,
        answers: Floats,
        table: Table,
        rows: Ints | None,
        finish: Callable[[Floats], Column] = np.asarray,
    ) -> Column:
        """For each row, the `answers` of the leaves that it reaches, by its share in each."""
        tested, size = self.tested_attributes(), len(table if rows is None else rows)

        def block(start: int) -> Column:
            chosen = slice(start, start + BLOCK) if rows is None else rows[start : start + BLOCK]
            cells = Cells.plain(table, tested, chosen)
            positions = np.arange(min(BLOCK, size - start), dtype=np.int32)
            blended = np.zeros((len(positions), answers.shape[1]))
            flow = Flow(self.tree, cells, 0, positions, np.ones(len(positions)), False)
            buffers.run(flow.blend, view(answers), view(blended))
            return finish(blended)

        return np.concatenate(threads.each(block, range(0, max(size, 1), BLOCK)))
