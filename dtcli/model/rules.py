"""A set of IF-THEN rules that vote."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.errors import DtreeError
from dtcli.model.base import Model
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.kernels.bitsets import Coverage
from dtcli.model.matcher import Matcher, Premise
from dtcli.model.profile import Profile

LEAST_TRUST = 0.01  # in rules that are no better than chance, so that their class still comes first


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
class RuleSet(Model):
    """Every rule that applies gives its confidence to its class, in order, and the most votes win."""

    combination = "rules"
    kind, noun = "rules", "rule set"

    schema: Schema
    rules: tuple[Rule, ...] = ()
    default: int = 0  # the class of a row that no rule applies to
    settings: dict[str, Any] = field(default_factory=dict)
    costs: Floats | None = None
    attribute_costs: Floats | None = None
    profiles: tuple[Profile, ...] = ()

    @property
    def leaves(self) -> int:
        return len(self.rules)

    def size(self) -> dict[str, int]:
        return {"rules": len(self.rules)}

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

    @cached_property
    def default_probabilities(self) -> Floats:
        """Laplace's estimate from the training rows that no rule applies to or, failing those, from all."""
        saved = self._recorded_totals(
            "default_totals" if "default_totals" in self.settings else "training_totals"
        )
        counts = np.ones(len(self.schema.classes)) if saved is None or saved.min() < 0 else saved + 1
        runner_up = np.delete(counts, self.default).max(initial=0)
        counts[self.default] = max(counts[self.default], runner_up * (1 + LEAST_TRUST))
        return np.asarray(counts / counts.sum())

    def to_json(self) -> dict[str, Any]:
        from dtcli.model.file.rules import rule_json

        rules = [rule_json(rule, self.schema) for rule in self.rules]
        return {"default": self.schema.classes[self.default], "rules": rules}

    @classmethod
    def from_json(cls, document: dict[str, Any], **shared: Any) -> "RuleSet":
        from dtcli.model.file.rules import read_rules

        schema, entries, default = shared["schema"], document.get("rules"), document.get("default")
        if not isinstance(entries, list) or default not in schema.classes:
            raise DtreeError('"rules" must be a list, and "default" a class')
        return cls(rules=read_rules(entries, schema), default=schema.classes.index(default), **shared)

    def answer(self, cells: Cells, size: int) -> Floats:
        """The shares of the votes, moved towards even odds: rules that agree give their mean confidence."""
        classes, (labels, confidences) = len(self.schema.classes), self._ballots
        votes, voters = np.zeros((classes, size)), np.zeros(size, np.int32)
        Coverage(self.matcher, cells, size).vote(view(labels), view(confidences), view(votes), view(voters))
        totals, silent = votes.sum(axis=0), voters == 0
        shares = votes / np.where(silent, 1, totals)
        confidence = totals / np.maximum(voters, 1)
        trust = np.maximum((confidence * classes - 1) / max(classes - 1, 1), LEAST_TRUST)
        chances = trust * shares + (1 - trust) / classes
        winners = shares.argmax(axis=0)
        tied = np.flatnonzero(chances.argmax(axis=0) != winners)  # by rounding alone
        chances[winners[tied], tied] = np.nextafter(chances[winners[tied], tied], 1)
        chances[:, silent] = self.default_probabilities[:, np.newaxis]
        return np.ascontiguousarray(chances.T)
