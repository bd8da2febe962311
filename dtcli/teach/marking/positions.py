"""The rows that reach a node, and what the procedure does with them. A class's answers share these."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtcli.data.table import MISSING_CODE, Floats, Ints, Table
from dtcli.learn.greedy import thresholds
from dtcli.learn.greedy.growth import root_stack
from dtcli.learn.greedy.kernels.grower import Grower
from dtcli.learn.greedy.scores import score_attributes
from dtcli.learn.prune.sample import Sample
from dtcli.learn.training import node_counts
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.tree.missing import with_fills
from dtcli.learn.written.node_tests import parts
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import COST_TIE, EPSILON
from dtcli.model.tree import SQUARED_ERROR, Tree
from dtcli.teach.calculation import Stop, limit_met
from dtcli.teach.counting import branches_taken
from dtcli.teach.marking.ties import best_tests, equal_splits
from dtcli.teach.selection import Plans, Selection

Partition = tuple[int, bytes]  # an attribute, and which rows stay together


class Routing(NamedTuple):
    """A node's test, then any that stand in for it."""

    tests: tuple[Split, ...]
    branches: int


class Samples(NamedTuple):
    growing: Sample  # weighted by any costs
    training: Sample  # the same rows, with their own weights
    held_out: Sample


class Procedure:
    """A table and the settings to learn by."""

    def __init__(self, table: Table, settings: GreedyTree, validation: Table | None) -> None:
        builder = TreeBuilder(table, validation)
        self.settings, self.schema, self.start = settings, table.schema, builder.start(settings)
        written = builder.written(settings, self.start) if settings.root else None
        self.model = written.model() if written else builder.tree(settings, self.start)
        self.table = self.start.presorted.table  # with any missing values filled in
        self._plans: dict[Any, Plans] = {}
        self._positions: dict[Any, NodePosition] = {}
        training = self.start.growing._replace(cells=self.start.presorted.cells)
        nobody = training._replace(rows=training.rows[:0], weights=training.weights[:0])
        growing = training._replace(weights=self.start.weights)
        self.root = self.position(Samples(growing, training, self.start.held_out or nobody), 0)
        self.given_root = self.root if settings.root else None
        if self.given_root:
            self.root.require(self.model.tree.tests(0)[0])

    def plans(self, **changes: Any) -> Plans:
        """With `changes`, those of somebody who follows other settings."""
        if (key := tuple(changes.items())) not in self._plans:
            self._plans[key] = Plans.of(self.start, replace(self.settings, **changes))
        return self._plans[key]

    def position(self, samples: Samples, depth: int) -> "NodePosition":
        """The same object for the same rows, by whatever path they came."""
        depth = min(depth, self.settings.max_depth or 0)
        key = depth, *(array.tobytes() for it in samples for array in (it.rows, it.weights))
        if key not in self._positions:
            self._positions[key] = NodePosition(self, samples, depth)
        return self._positions[key]


class NodePosition:
    """A node of any tree that might be written."""

    def __init__(self, procedure: Procedure, samples: Samples, depth: int) -> None:
        self.procedure, self.samples, self.depth = procedure, samples, depth
        self.rows, self.weights = samples.growing.rows, samples.growing.weights
        self.size = float(self.weights.sum())
        self._partitions: dict[Split, Partition] = {}
        self._routings: dict[Split, Routing] = {}
        self._branches: dict[tuple[Split, Routing], dict[int, int]] = {}
        self._children: dict[Routing, list[NodePosition]] = {}

    @cached_property
    def counts(self) -> Floats:
        """As a tree keeps them."""
        return _counts(self.procedure.table, self.samples.training)

    @cached_property
    def labels(self) -> list[int]:
        """The classes that a leaf here may have: the commonest, or else the cheapest."""
        if (costs := self.procedure.start.costs.matrix) is None:
            return [*map(int, np.flatnonzero(self.counts.max() - self.counts <= EPSILON))]
        losses = self.counts @ costs
        return [*map(int, np.flatnonzero(losses <= losses.min() * COST_TIE))]

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.procedure.plans(), self.rows, self.weights)

    @cached_property
    def limit(self) -> Stop | None:
        counts = _counts(self.procedure.table, self.samples.growing)
        if self.procedure.schema.regression:
            is_pure = counts[SQUARED_ERROR] == 0
        else:
            is_pure = counts.sum() - counts.max() < EPSILON
        return limit_met(self.procedure.plans().strict, self.size, is_pure, self.depth)

    @cached_property
    def first_choice(self) -> Split | None:
        """The grower's own test. Much quicker to find than its equals."""
        if self.limit:
            return None
        scores = score_attributes(self.procedure.plans().strict, self.rows, self.weights)
        return None if scores.winner is None else scores.candidates[scores.winner].split

    @cached_property
    def choices(self) -> dict[Partition, Split]:
        """Every test that is right here, the grower's first."""
        choices: dict[Partition, Split] = {}
        for test in best_tests(self.selection) if self.first_choice else []:
            choices.setdefault(self.partition(test), test)
        return choices

    def require(self, test: Split) -> None:
        """Make this test right here, and its equals on the same attribute, whatever the others score."""
        usable = test.attribute in self.selection.candidates
        tests = [test, *(equal_splits(self.selection, test.attribute, False) if usable else ())]
        self.first_choice = test
        self.choices = {self.partition(it): it for it in [*tests, test]}

    def choice_like(self, test: Split) -> Split | None:
        """The right test that separates the same rows as this one, if there is any."""
        if self.first_choice and self.partition(self.first_choice) == self.partition(test):
            return self.first_choice
        return self.choices.get(self.partition(test))

    def has_any(self, attribute: int, values: Sequence[float]) -> bool:
        return bool(values and np.isin(self.procedure.table.columns[attribute][self.rows], values).any())

    def taken(self, test: Split) -> Ints:
        """Each row's branch, for the rows that weigh anything."""
        return branches_taken(self.procedure.table, self.rows[self.weights > 0], test)

    def partition(self, test: Split) -> Partition:
        """Equal for two tests of one attribute that separate the same rows, in any order of branches."""
        if test not in self._partitions:
            _, firsts, groups = np.unique(self.taken(test), return_index=True, return_inverse=True)
            attribute = -1 if test.kind == SplitKind.OBLIQUE else test.attribute
            self._partitions[test] = attribute, firsts[groups].tobytes()
        return self._partitions[test]

    def routing(self, test: Split) -> Routing:
        """The test as a grown tree would have it, with its way for missing values."""
        if test not in self._routings:
            self._routings[test] = self._routing(test)
        return self._routings[test]

    def children(self, routing: Routing) -> list["NodePosition"]:
        if routing not in self._children:
            tree = _stump(routing, self.counts)
            growing, training = (parts(tree, it, fresh_shares=True) for it in self.samples[:2])
            tree = replace(tree, counts=np.array([[self.size], *([it.weights.sum()] for it in training)]))
            held_out = parts(tree, self.samples.held_out, fresh_shares=False)
            families = map(Samples, growing, training, held_out)
            self._children[routing] = [self.procedure.position(it, self.depth + 1) for it in families]
        return self._children[routing]

    def branches_of(self, test: Split, routing: Routing) -> dict[int, int]:
        """For each branch of the test that has rows, the routing's branch that has the same ones."""
        if (test, routing) not in self._branches:
            schema, own = self.procedure.schema, routing.tests[0]
            both = set(zip(self.taken(test).tolist(), self.taken(own).tolist(), strict=True))
            branches = {theirs: ours for theirs, ours in sorted(both) if min(theirs, ours) >= 0}
            if routing.branches > own.branches(schema):  # the last is for missing values
                branches[test.branches(schema)] = routing.branches - 1
            self._branches[test, routing] = branches
        return self._branches[test, routing]

    def _routing(self, test: Split) -> Routing:
        procedure, settings, start = self.procedure, self.procedure.settings, self.procedure.start
        routing, taken = Routing((test,), test.branches(procedure.schema)), self.taken(test)
        if settings.missing == "branch" and MISSING_CODE in taken:
            routing = Routing((test, Split.always(routing.branches)), routing.branches + 1)
        elif settings.missing == "surrogates" and routing.branches == 2 and {0, 1} <= {*taken.tolist()}:
            routing = self._with_surrogates(test)
        tree = _stump(routing, self.counts)
        if not settings.midpoints and test.kind == SplitKind.CUTS and self.choice_like(test) == test:
            tree = thresholds.moved(tree, procedure.table, start.rising)
        if start.typical is not None:
            tree = with_fills(tree, start.typical)
        return Routing(tuple(tree.tests(0)), routing.branches)

    def _with_surrogates(self, test: Split) -> Routing:
        plan = self.procedure.plans().strict
        grower = Grower(root_stack(plan, self.rows, self.weights), plan)
        grower.adopt(test)
        return Routing(tuple(grower.tree().tests(0)), 2)


def tree_of(counts: Sequence[Floats], routings: Sequence[Routing | None], regression: bool = False) -> Tree:
    """From its nodes, level by level."""
    branches = np.array([it.branches if it else 0 for it in routings], np.int32)
    records = [[field for test in it.tests for field in test.record()] if it else [] for it in routings]
    edges = np.cumsum([0, *map(len, records)], dtype=np.int32)
    first_child = np.where(branches > 0, np.cumsum(branches) - branches + 1, 0).astype(np.int32)
    flat = np.array([field for record in records for field in record], float)
    return Tree(np.array(counts), first_child, branches, edges[:-1], edges[1:], flat, regression)


def _stump(routing: Routing, counts: Floats) -> Tree:
    return tree_of([counts] * (routing.branches + 1), [routing, *[None] * routing.branches])


def _counts(table: Table, sample: Sample) -> Floats:
    return node_counts(sample.target[sample.rows], sample.weights, len(table.schema.classes))
