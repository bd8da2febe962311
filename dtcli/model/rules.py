"""A set of IF-THEN rules that vote."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.matcher import Matcher, Premise
from dtcli.model.predictor import Predictor


class Rule(NamedTuple):
    """A row that gives a test no answer meets no premise on it but UNANSWERED."""

    premises: tuple[Premise, ...]
    label: int
    rows: float  # the training weight that it applies to
    errors: float

    @property
    def confidence(self) -> float:
        return (self.rows - self.errors + 1) / (self.rows + 2)


@dataclass(frozen=True, eq=False)
class RuleSet(Predictor):
    """Every rule that applies gives its confidence to its class, in order, and the shares are the answer."""

    schema: Schema
    rules: tuple[Rule, ...]
    default: int  # the class of a row that no rule applies to
    settings: dict[str, Any] = field(default_factory=dict)
    costs: Floats | None = None
    attribute_costs: Floats | None = None

    @property
    def leaves(self) -> int:
        return len(self.rules)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher([rule.premises for rule in self.rules])

    @cached_property
    def _ballots(self) -> tuple[Ints, Floats]:
        labels = np.array([rule.label for rule in self.rules], np.int32)
        return labels, np.array([rule.confidence for rule in self.rules], float)

    @cached_property
    def _tested(self) -> list[int]:
        tests = {test for rule in self.rules for test, _ in rule.premises}
        return sorted({attribute for test in tests for attribute in test.attributes()})

    def tested_attributes(self) -> list[int]:
        return self._tested

    def answer(self, cells: Cells, size: int) -> Floats:
        votes = np.zeros((len(self.schema.classes), size))
        labels, confidences = self._ballots
        self.matcher.coverage(cells, size).vote(view(labels), view(confidences), view(votes))
        votes[self.default, ~votes.any(axis=0)] = 1
        return np.ascontiguousarray((votes / votes.sum(axis=0)).T)
