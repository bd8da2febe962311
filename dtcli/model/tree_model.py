"""A tree with the schema that gives it meaning, and its answers for rows."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.model import buffers
from dtcli.model.base import Model
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.leaves import Leaves, as_leaves
from dtcli.model.profile import Profile
from dtcli.model.tree import MEAN, SQUARED_ERROR, Tree


@dataclass(frozen=True, eq=False, repr=False)
class TreeModel(Model):
    kind = noun = combination = "tree"
    votes = (1.0,)

    schema: Schema
    tree: Tree
    settings: dict[str, Any] = field(default_factory=dict)
    laplace: bool = False
    costs: Floats | None = None
    attribute_costs: Floats | None = None
    profiles: tuple[Profile, ...] = ()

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
        if self.tree.values is not None:
            return self.tree.values
        counts = self.tree.counts[self.tree.deciders]
        if self.tree.regression:
            return counts[:, MEAN : MEAN + 1].copy()
        counts += self.laplace
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def confidence(self, node: int) -> float:
        """The share of its training rows that a node gets right, or the probability that it was given."""
        tree, label = self.tree, self.labels[node]
        if tree.values is not None:
            return float(tree.values[node, label])
        return float(tree.counts[node, label] / tree.weights[node])

    def deviation(self, node: int = 0) -> float:
        """The standard deviation of a numeric class among the node's training rows."""
        squares = max(float(self.tree.counts[node, SQUARED_ERROR]), 0)
        return math.sqrt(squares / (float(self.tree.weights[node]) or 1))

    @cached_property
    def _tested(self) -> list[int]:
        return self.tree.tested_attributes()

    def tested_attributes(self) -> list[int]:
        return self._tested

    @property
    def trees(self) -> tuple["TreeModel", ...]:
        return (self,)

    def size(self) -> dict[str, int]:
        return {"leaves": self.leaves, "nodes": len(self.tree), "depth": int(self.tree.depths.max())}

    @property
    def training_totals(self) -> Floats:
        return np.asarray(self.tree.counts[0, : len(self.schema.classes) or 2])

    def to_json(self) -> dict[str, Any]:
        from dtcli.model.file.trees import trees_json

        return {"laplace": self.laplace, "nodes": trees_json([self.tree], self.schema)}

    @classmethod
    def from_json(cls, document: dict[str, Any], **shared: Any) -> "TreeModel":
        return cls.several_from_json(document, 1, **shared)[0]

    @classmethod
    def several_from_json(
        cls, document: dict[str, Any], count: int, **shared: Any
    ) -> tuple["TreeModel", ...]:
        from dtcli.model.file.trees import read_trees

        if not isinstance(laplace := document.get("laplace", False), bool):
            raise DtreeError('"laplace" must be true or false')
        if len(trees := read_trees(document.get("nodes"), shared["schema"])) != count:
            raise DtreeError(f'the number of trees in "nodes" must be {count}, not {len(trees)}')
        return tuple(cls(tree=tree, laplace=laplace, **shared) for tree in trees)

    def answer(self, cells: Cells, size: int) -> Floats:
        return self.mix(self.answers, cells, np.arange(size, dtype=np.int32), size)

    def mix(self, answers: Floats, cells: Cells, rows: Ints, size: int) -> Floats:
        """For these rows of `size`, `answers` by node mixed by each row's share in the leaves; else 0."""
        blended = np.zeros((size, answers.shape[1]))
        buffers.run(self._flow(cells, rows).blend, view(answers), view(blended))
        return blended

    def leaf_nodes(self, table: Table, rows: Ints | None = None) -> Ints:
        """The node where each row ends. One that a missing value spreads gets its heaviest leaf."""

        def heaviest(cells: Cells, size: int) -> Ints:
            nodes, flow = np.zeros(size, np.int32), self._flow(cells, np.arange(size, dtype=np.int32))
            buffers.run(flow.heaviest, view(nodes), view(np.full(size, -1.0)))
            return nodes

        return self.in_blocks(table, rows, heaviest)

    def leaf_numbers(self, table: Table, rows: Ints | None = None) -> Ints:
        """The number of that leaf, from 1 in printed order."""
        return self.tree.leaf_numbers[self.leaf_nodes(table, rows)]

    def _flow(self, cells: Cells, rows: Ints) -> Flow:
        return Flow(self.tree, cells, 0, rows, np.ones(len(rows)), False)
