"""The calculation at a node: its rows, the attributes' scores there, and what the node becomes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.teach.counting import Branch, CountTable, RowCounter
from dtcli.teach.paths import PathStep
from dtcli.teach.selection import Selection

Stop = Literal[
    "empty", "written", "pure", "min_node", "max_depth", "no_winner", "chi_squared", "early_stopping"
]


class NodePlace(NamedTuple):
    path: tuple[PathStep | Branch, ...]  # as the user gave it, then by the tree's tests and branches
    rows: Ints
    weights: Floats
    node: int | None  # in the grown tree; None off its paths

    def tests(self, schema: Schema) -> list[Branch]:
        """The path's tests and branches. A step on an ordinal attribute is the cuts around its values."""
        passed = []
        for step in self.path:
            if not isinstance(step, PathStep):
                passed.append(step)
            elif step.admits and (attribute := schema.attributes[step.attribute]).ordered:
                codes = np.flatnonzero(step.admits(np.arange(len(attribute.values), dtype=np.int32)))
                if len(codes):
                    passed.append((Split(SplitKind.CUTS, step.attribute, (codes[0] - 1, codes[-1])), 1))
        return passed


class StoppingCheck(NamedTuple):
    """A stopping rule's two figures for the winning test."""

    as_leaf: float
    as_split: float
    stops: bool


@dataclass
class Calculation:
    settings: GreedyTree
    place: NodePlace
    selection: Selection
    label: int | None  # the node's class as a leaf
    tests: list[Split]  # as the tree has them: thresholds moved, and surrogates after
    checks: dict[Stop, StoppingCheck]
    held_out: float  # the weight of all the held-out rows
    written: bool = False  # the user gave this test, or this leaf

    @property
    def counter(self) -> RowCounter:
        return self.selection.counter

    @cached_property
    def oblique(self) -> CountTable | None:
        """The node's test, if that is on a weighted sum: it then beat the best single attribute."""
        if self.tests and self.tests[0].kind == SplitKind.OBLIQUE and not self.written:
            return self.counter.split(self.tests[0].attribute, self.tests[0])
        return None

    @cached_property
    def given(self) -> CountTable | None:
        """The node's test, if the user wrote it."""
        if self.written and self.tests:
            return self.counter.split(self.tests[0].attribute, self.tests[0])
        return None

    @cached_property
    def stop(self) -> Stop | None:
        """Why the node is a leaf, if it is one."""
        if self.tests:
            return next((rule for rule, check in self.checks.items() if check.stops), None)
        limit = limit_met(self.selection.plan, self.counter.size, self.counter.pure, len(self.place.path))
        if self.written and limit not in ("empty", "pure"):
            return "written"
        return limit or "no_winner"


def limit_met(plan: Plan, size: float, is_pure: bool, depth: int) -> Stop | None:
    """What makes a node a leaf before any attribute is scored."""
    if size < EPSILON:
        return "empty"
    if is_pure:
        return "pure"
    if plan.min_node - size > EPSILON:
        return "min_node"
    return "max_depth" if depth >= plan.max_depth else None
