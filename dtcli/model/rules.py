"""A set of IF-THEN rules that vote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.model.cells import Cells
from dtcli.model.kernels.coverage import Coverage
from dtcli.model.predictor import Predictor
from dtcli.model.records import Test
from dtcli.model.tree import Tree

UNANSWERED = -1

Premise = tuple[Test, int]  # a test, and the branch that it must give or UNANSWERED


class Rule(NamedTuple):
    """A row that gives a test no answer meets no premise on it but UNANSWERED."""

    premises: tuple[Premise, ...]
    label: int
    rows: float  # the training weight that it applies to
    errors: float

    @property
    def confidence(self) -> float:
        return (self.rows - self.errors + 1) / (self.rows + 2)


class Matcher:
    """Rules in the form that the kernel reads."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        starts: dict[Test, int] = {}
        records: list[float] = []
        for test in dict.fromkeys(test for rule in rules for test, _ in rule.premises):
            starts[test] = len(records)
            records += test.record()
        self.tests = replace(Tree.leaf(np.zeros(1)), records=np.array(records, float))
        self.conditions = [[(starts[test], branch) for test, branch in rule.premises] for rule in rules]

    def covered(self, cells: Cells, rows: Ints) -> Iterator[Ints]:
        """For each rule, those of the rows that it applies to. Each array is good until the next."""
        return map(Coverage(self.tests, cells, rows).of, self.conditions)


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
        return Matcher(self.rules)

    @cached_property
    def _tested(self) -> list[int]:
        tests = {test for rule in self.rules for test, _ in rule.premises}
        return sorted({attribute for test in tests for attribute in test.attributes()})

    def tested_attributes(self) -> list[int]:
        return self._tested

    def answer(self, cells: Cells, size: int) -> Floats:
        votes = np.zeros((len(self.schema.classes), size))
        for rule, rows in zip(
            self.rules, self.matcher.covered(cells, np.arange(size, dtype=np.int32)), strict=True
        ):
            votes[rule.label, rows] += rule.confidence
        votes[self.default, ~votes.any(axis=0)] = 1
        return np.ascontiguousarray((votes / votes.sum(axis=0)).T)
