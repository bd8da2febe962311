"""Trees whose answers add up to scores."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Floats, Ints, Table
from dtcli.model.base import Link, Model
from dtcli.model.boosted.bins import Binning
from dtcli.model.boosted.kernels.exact import exp_all
from dtcli.model.boosted.trees import COLUMN, Trees
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.profile import Profile
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import threads


@dataclass(frozen=True, eq=False)
class BoostedTrees(Model):
    """A number has one score, and so have two classes: the second's log-odds. More classes have one each."""

    kind, noun = "boosted", "ensemble"
    combination, is_ensemble = "sum", True

    schema: Schema
    binnings: tuple[Binning, ...]  # by the column of a move
    sums: tuple[Trees, ...]  # by output, each with a tree for every round
    first_scores: Floats  # by output
    classes: tuple[int, ...]  # those that training saw; the others have no chance
    settings: dict[str, Any] = field(default_factory=dict)
    costs: Floats | None = None
    attribute_costs: Floats | None = None
    profiles: tuple[Profile, ...] = ()

    @property
    def link(self) -> Link:
        return {0: "identity", 2: "sigmoid"}.get(len(self.classes), "softmax")  # type: ignore[return-value]

    @property
    def rounds(self) -> int:
        return len(self.sums[0].ends)

    @property
    def outputs(self) -> list[int]:
        """The score that each of its `trees` adds to."""
        return [*range(len(self.sums))] * self.rounds

    @property
    def votes(self) -> tuple[float, ...]:  # type: ignore[override]
        return (1.0,) * self.rounds * len(self.sums)

    @property
    def score_names(self) -> list[str]:
        names = [self.schema.classes[label] for label in self.classes]
        if self.link == "sigmoid":
            return [f"log-odds of {names[1]}"]
        return [f"score of {name}" for name in names] or [self.schema.target.name]

    @cached_property
    def trees(self) -> tuple[TreeModel, ...]:
        """Round by round, as regression trees of what each adds to its score."""
        by_output = [self._members(output, trees) for output, trees in enumerate(self.sums)]
        return tuple(tree for one_round in zip(*by_output, strict=True) for tree in one_round)

    def member(self, index: int) -> TreeModel:
        place, output = divmod(index, len(self.sums))
        return self._members(output, self.sums[output].part(place, place + 1))[0]

    def _members(self, output: int, trees: Trees) -> list[TreeModel]:
        from dtcli.model.boosted.unfolding import ordinary_trees

        name, attributes = self.score_names[output], list(self.schema.attributes)
        attributes[self.schema.class_index] = Attribute(f"change in {name}", "numeric")
        schema = replace(self.schema, attributes=tuple(attributes))
        return [
            TreeModel(schema, tree, {"routes_missing": True}) for tree in ordinary_trees(trees, self.binnings)
        ]

    @property
    def leaves(self) -> int:
        return sum(int(trees.leaf_counts.sum()) for trees in self.sums)

    def size(self) -> dict[str, int]:
        return {"trees": len(self.votes), "leaves": self.leaves}

    @cached_property
    def tested_columns(self) -> list[int]:
        uses = sum(np.bincount(trees.moves[:, COLUMN], minlength=len(self.binnings)) for trees in self.sums)
        return list(map(int, np.flatnonzero(uses)))

    def tested_attributes(self) -> list[int]:
        return sorted(self.binnings[column].attribute for column in self.tested_columns)

    def split_attributes(self) -> set[int]:
        return set(self.tested_attributes())

    def split_figures(self) -> Floats:
        from dtcli.model.boosted.gains import column_figures

        figures = np.zeros((3, len(self.schema.attributes)))
        figures[:, [it.attribute for it in self.binnings]] = column_figures(self.sums, len(self.binnings))
        return figures

    def to_json(self) -> dict[str, Any]:
        from dtcli.model.file.boosted import boosted_json

        return boosted_json(self)

    @classmethod
    def from_json(cls, document: dict[str, Any], **shared: Any) -> "BoostedTrees":
        from dtcli.model.file.boosted import read_boosted

        return cls(**read_boosted(document, shared["schema"]), **shared)

    def scores(self, table: Table, rows: Ints | None = None) -> Floats:
        """By row and output."""
        return self.in_blocks(table, rows, lambda cells, size: self._scores(cells, size).T)

    def answer(self, cells: Cells, size: int) -> Floats:
        scores = self._scores(cells, size)
        if self.link == "identity":
            return scores.T
        powers = np.vstack([np.zeros(size), scores]) if self.link == "sigmoid" else scores
        powers -= powers.max(axis=0)
        exp_all(view(powers.ravel()), view(powers.ravel()))
        chances = np.zeros((size, len(self.schema.classes)))
        chances[:, self.classes] = (powers / sum(powers)).T  # Python's sum adds in a known order
        return chances

    def _scores(self, cells: Cells, size: int) -> Floats:
        by_column = np.empty((len(self.binnings), size), np.uint8)
        for column in self.tested_columns:
            binning = self.binnings[column]
            by_column[column] = binning.codes(cells.column(binning.attribute, size))
        scores = np.repeat(self.first_scores[:, np.newaxis], size, axis=1)
        for trees, output in zip(self.sums, scores, strict=True):
            trees.add_to(output, by_column)
            threads.checkpoint()
        return scores
