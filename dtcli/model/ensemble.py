"""Many trees that vote."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.model.base import Model
from dtcli.model.cells import Cells
from dtcli.model.file.fields import MAX_COUNT, is_amount
from dtcli.model.profile import Profile
from dtcli.model.tree_model import TreeModel


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    """Its answer is the mean of its members' probabilities, or of their numbers, weighted by their votes."""

    kind = noun = "ensemble"
    combination, is_ensemble = "mean", True

    schema: Schema
    members: tuple[TreeModel, ...]
    votes: tuple[float, ...] = ()  # each above 0
    settings: dict[str, Any] = field(default_factory=dict)
    costs: Floats | None = None
    attribute_costs: Floats | None = None
    out_of_bag_error: float | None = None  # the error rate, or the root mean squared error
    profiles: tuple[Profile, ...] = ()

    @property
    def trees(self) -> tuple[TreeModel, ...]:
        return self.members

    def size(self) -> dict[str, int]:
        return {"trees": len(self.members), "leaves": self.leaves}

    def tested_attributes(self) -> list[int]:
        return sorted({attribute for member in self.members for attribute in member.tested_attributes()})

    def to_json(self) -> dict[str, Any]:
        from dtcli.model.file.trees import trees_json

        return {
            "laplace": self.members[0].laplace,
            "out_of_bag_error": self.out_of_bag_error,
            "votes": self.votes,
            "nodes": trees_json([member.tree for member in self.members], self.schema),
        }

    @classmethod
    def from_json(cls, document: dict[str, Any], **shared: Any) -> "Ensemble":
        votes, error = document.get("votes"), document.get("out_of_bag_error")
        if not (isinstance(votes, list) and all(is_amount(vote) and vote > 1 / MAX_COUNT for vote in votes)):
            raise DtreeError("each member needs a vote above 0")
        if not (error is None or is_amount(error)):
            raise DtreeError('"out_of_bag_error" must be a number or null')
        members = TreeModel.several_from_json(document, len(votes), **shared)
        return cls(members=members, votes=tuple(map(float, votes)), out_of_bag_error=error, **shared)

    def answer(self, cells: Cells, size: int) -> Floats:
        total, votes = np.zeros((size, self.members[0].answers.shape[1])), 0.0
        for member, vote in zip(self.members, self.votes, strict=True):
            total += vote * member.answer(cells, size)
            votes += vote
        return total / votes
