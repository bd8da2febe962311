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
from dtcli.model.kernels.loss import Loss
from dtcli.model.tree import Tree

BLOCK = 1 << 15  # rows routed together: few enough for their cells to stay in the cache


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    tree: Tree
    settings: dict[str, Any] = field(default_factory=dict)  # how it was learnt
    laplace: bool = False

    @cached_property
    def _as_leaves(self) -> tuple[Ints, Floats]:
        return Loss().as_leaves(view(self.tree.counts))

    @cached_property
    def labels(self) -> Ints:
        """Each node's class as a leaf. An empty one takes its parent's."""
        return self._as_leaves[0][self.tree.deciders]

    @property
    def errors(self) -> Floats:
        """Each node's training errors as a leaf."""
        return self._as_leaves[1]

    @cached_property
    def answers(self) -> Floats:
        """Each node's class probabilities as a leaf."""
        counts = self.tree.counts[self.tree.deciders] + self.laplace
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def _tested(self) -> list[int]:
        return self.tree.tested_attributes()

    def tested_attributes(self) -> list[int]:
        return self._tested

    def probabilities(self, table: Table, rows: Ints | None = None) -> Floats:
        """By row and class. The table has this model's schema."""
        return self._in_blocks(table, rows, lambda probabilities: probabilities)

    def predict(self, table: Table, rows: Ints | None = None) -> Ints:
        """Each row's class, as a position among the schema's."""
        return self._in_blocks(table, rows, self.choose)

    def choose(self, probabilities: Floats) -> Ints:
        """The first of each row's likeliest classes."""
        return np.asarray(probabilities.argmax(axis=1), np.int32)

    def _in_blocks(self, table: Table, rows: Ints | None, finish: Callable[[Floats], Column]) -> Column:
        answers, tested = self.answers, self.tested_attributes()

        def block(start: int) -> Column:
            chosen = slice(start, start + BLOCK) if rows is None else rows[start : start + BLOCK]
            cells = Cells.plain(table, tested, chosen)
            positions = cells.wide[0]
            blended = np.zeros((len(positions), answers.shape[1]))
            flow = Flow(self.tree, cells, 0, positions, np.ones(len(positions)))
            buffers.run(flow.blend, view(answers), view(blended))
            return finish(blended)

        size = len(table if rows is None else rows)
        return np.concatenate(threads.each(block, range(0, max(size, 1), BLOCK)))
