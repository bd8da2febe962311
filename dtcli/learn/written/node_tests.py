"""A written test at its node: what its rows add to it, and where they go."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats
from dtcli.learn.greedy.growth import root_stack
from dtcli.learn.greedy.kernels.grower import Grower
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.prune.sample import Sample
from dtcli.learn.tree import missing
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.written.outline import OutlineError, WrittenNode
from dtcli.messages import counted, listed
from dtcli.model.kernels.flow import Flow
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree

Children = list[WrittenNode | None]
WEKA_PLACES = 6
PRINTED_PLACES = {"date": 3, "time": 9}  # of milliseconds and of seconds; dtree prints numbers in full
_NO_LIMITS = {"zero_gain": True, "mdl_correction": False, "least_side": False, "min_leaf": 0, "min_node": 0}


def root_on(builder: TreeBuilder, settings: GreedyTree, start: Start) -> WrittenNode:
    """The learner's best test on the attribute that --root names, with every branch open.

    If it has none, as in a small fold, the root itself is open.
    """
    schema, name = builder.table.schema, str(settings.root)
    start = replace(start, left_out=tuple({*schema.inputs} - {schema.input_named(name, "--root")}))
    stump = replace(settings, root=None, max_depth=1, min_gain=0, oblique="none", attributes_per_node=None)
    for attempt in stump, replace(stump, average_gain=False, **_NO_LIMITS):  # type: ignore[arg-type]
        if branches := (tree := builder.grow(attempt, start)).branches[0]:
            children: Children = [WrittenNode(0, grow=True) for _ in range(branches)]
            return WrittenNode(0, split=tree.tests(0)[0], children=children)
    return WrittenNode(0, grow=True)


def divided(stump: Tree, start: Start) -> Iterator[Start]:
    """For each branch, the start with its own rows."""
    growing = parts(stump, start.growing, fresh_shares=True)
    if start.held_out is None:
        return (replace(start, growing=it) for it in growing)
    weights = np.array([[0.0], *([it.weights.sum()] for it in growing)])
    held_out = parts(replace(stump, counts=weights), start.held_out, fresh_shares=False)
    return (replace(start, growing=one, held_out=other) for one, other in zip(growing, held_out, strict=True))


def parts(stump: Tree, sample: Sample, fresh_shares: bool) -> list[Sample]:
    samples = [sample._replace(rows=sample.rows[:0], weights=sample.weights[:0])] * (len(stump) - 1)
    if len(sample.rows):
        for node, rows, weights in Flow(
            stump, sample.cells, 0, sample.rows, sample.weights, fresh_shares
        ).children():
            order = np.argsort(rows, kind="stable")
            samples[node - 1] = sample._replace(rows=rows[order], weights=weights[order])
    return samples


def stump_of(tests: list[Split], branches: int) -> Tree:
    records = np.array([*chain(*(it.record() for it in tests))], float)
    links = np.zeros((4, branches + 1), np.int32)
    links[:, 0] = 1, branches, 0, len(records)
    first_child, counts, starts, stops = links
    return Tree(np.zeros((branches + 1, 1)), first_child, counts, starts, stops, records)


def _by_branch(split: Split, branches: int, sample: Sample) -> Floats:
    """The weight that each branch takes, and then that with no answer."""
    samples = parts(stump_of([split, Split.always(branches)], branches + 1), sample, fresh_shares=True)
    return np.array([it.weights.sum() for it in samples])


class NodeTests:
    def __init__(self, settings: GreedyTree, start: Start, name: str) -> None:
        self.settings, self.start, self.name, self.table = settings, start, name, start.presorted.table
        self.schema, self.notes = self.table.schema, list[str]()

    def stump(self, node: WrittenNode, start: Start) -> tuple[Tree, Children]:
        """The node as a tree of one test, and what is written on each of its branches."""
        assert node.split
        split = self.unrounded(node.split, node.rounded)
        count = split.branches(self.schema)
        children, for_missing = node.children[:count], node.children[count:]
        weights = _by_branch(split, count, start.growing)
        self._check_undecided(node, split, start.growing)
        if split.kind in (SplitKind.VALUES, SplitKind.GROUPS):
            split, children = self._as_written(node, split, children, weights)
        elif left_out := sum(weight for weight, it in zip(weights, children, strict=False) if not it):
            self._note(node, f"no branch takes {counted(left_out, 'row')}, so a leaf was added.")
        if for_missing:
            return stump_of([split, Split.always(len(children))], len(children) + 1), children + for_missing
        for branch in (at for at, it in enumerate(children) if it and it.takes_missing):
            return stump_of([split, Split.always(branch)], len(children)), children
        if self.settings.missing == "surrogates" and weights.sum() >= EPSILON:
            return stump_of(self._with_surrogates(split, len(children), start), len(children)), children
        stump = stump_of([split], len(children))
        return missing.with_fills(stump, start.typical) if start.typical else stump, children

    def _note(self, node: WrittenNode, text: str) -> None:
        self.notes.append(f"{self.name}, line {node.test_line}: {text}")

    def unrounded(self, split: Split, by_weka: bool) -> Split:
        """J48 cuts at a value in the data. If a print has rounded that, its row could change sides."""
        kind = self.schema.attributes[split.attribute].kind
        places = WEKA_PLACES if by_weka and kind != "nominal" else PRINTED_PLACES.get(kind)
        if split.kind != SplitKind.CUTS or places is None:
            return split
        cells, cuts = self.table.columns[split.attribute][self.start.rising], []
        for cut in split.parameters:
            near = cells[abs(cells - cut) <= 0.501 * 10.0**-places]
            cuts.append(float(near.max()) + 0.0 if len(near) and round(cut, places) == cut else cut)
        return split._replace(parameters=tuple(cuts)) if len({*cuts}) == len(cuts) else split

    def _check_undecided(self, node: WrittenNode, split: Split, sample: Sample) -> None:
        if not node.undecided:
            return
        cuts = {float(np.nextafter(it, -np.inf)): it for it in node.undecided}
        thresholds = split.parameters[: 1 if split.kind == SplitKind.OBLIQUE else None]
        parameters = (*(cuts.get(it, it) for it in thresholds), *split.parameters[len(thresholds) :])
        count = split.branches(self.schema)
        above, below = (
            _by_branch(it, count, sample) for it in (split, split._replace(parameters=parameters))
        )
        if not np.array_equal(above, below):
            problem = "some row is on the threshold, and neither < nor > takes it. Write <= or >= for one."
            raise OutlineError(problem, node.test_line, self.name)
        self._note(node, "neither < nor > takes the threshold itself, so the > branch does.")

    def _as_written(
        self, node: WrittenNode, split: Split, children: Children, weights: Floats
    ) -> tuple[Split, Children]:
        """With the branches in the written order, and without any that is left out and has no rows."""
        values = self.schema.attributes[split.attribute].values
        by_value = split.kind == SplitKind.VALUES
        groups = [[code] for code in range(len(values))] if by_value else split.groups(len(children))
        lines = {at: it.line for at, it in enumerate(children) if it}
        kept = sorted(lines, key=lines.__getitem__)
        unwritten = [at for at in range(len(children)) if at not in lines]
        reached = [at for at in unwritten if weights[at] >= EPSILON]
        in_sets = not by_value or self.settings.nominal_splits in ("subsets", "groups")
        for_missing = node.children[len(children) :] if node.says_only else []
        shared = in_sets and len(kept) + len(for_missing) > 1  # as with the learner's own sets
        if reached:
            seen = listed([values[code] for at in reached for code in groups[at]])
            fate = "count as missing a value" if shared else "got leaves of their own"
            self._note(node, f"no branch takes {seen}, so those rows ({weights[reached].sum():.6g}) {fate}.")
        kept += [] if shared else reached if len(kept + reached) > 1 else unwritten
        if kept == [*range(len(children))]:
            return split, children
        pairs = sorted((code, branch) for branch, at in enumerate(kept) for code in groups[at])
        parameters = tuple(chain(*zip(*pairs, strict=True)))
        return Split(SplitKind.GROUPS, split.attribute, parameters), [children[at] for at in kept]

    @cached_property
    def _plan(self) -> Plan:
        start = self.start
        return Plan(start.presorted, self.settings, sampling.cases(self.table, start.rising), start.left_out)

    def _with_surrogates(self, split: Split, branches: int, start: Start) -> list[Split]:
        if branches > 2:  # only their last resort applies
            return [split, Split.always(int(_by_branch(split, branches, start.growing)[:-1].argmax()))]
        grower = Grower(root_stack(self._plan, start.growing.rows, start.weights), self._plan)
        grower.adopt(split)
        return grower.tree().tests(0)
