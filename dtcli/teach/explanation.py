"""What `explain` answers: the calculation at one node, or at that node and all those below it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtcli.data.table import Flags, Table
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.greedy.growth import grow
from dtcli.learn.learner import Learner
from dtcli.learn.prune.methods import reduced_error, significance
from dtcli.learn.prune.verdicts import Verdicts
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree, one_tree
from dtcli.model.kernels.flow import Flow
from dtcli.model.leaves import as_leaves
from dtcli.model.splits import SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.teach.calculation import Calculation, NodePlace, Stop, StoppingCheck
from dtcli.teach.paths import PathStep, parse_path
from dtcli.teach.proposals import parse_proposal
from dtcli.teach.selection import Plans, Selection


class Explainer:
    """Grows the tree as far as it is needed, and follows rows down it or along another path."""

    def __init__(
        self,
        table: Table,
        learner: Learner,
        validation: Table | None,
        at: Sequence[str],
        attributes: Sequence[str],
        below: bool,
        proposals: Sequence[str] = (),
        one_criterion: bool = False,
    ) -> None:
        """`at` has the conditions that lead to the node, such as "outlook=sunny,humidity<=75".

        Any `attributes` are to be shown alone and in full. `below` adds all the nodes under this one.
        The `proposals` are tests to score at this node, beside the learner's.
        """
        steps, self.below = parse_path(table.schema, at), below
        self.one_criterion = one_criterion
        self.attributes = [*dict.fromkeys(table.schema.input_named(it, "--attribute") for it in attributes)]
        settings = one_tree(learner, "explain", "Leave it out. predict --why explains its answers.")
        if settings.winnow or settings.attributes_per_node:
            option = "--winnow" if settings.winnow else "--attributes-per-node"
            raise SettingsError(
                f"explain compares all the attributes, but {option} leaves some out. Drop that option, and "
                "use --ignore for any attributes that you don't want."
            )
        builder = TreeBuilder(table, validation)
        self.settings, self.start = settings, builder.start(settings)
        self.table = self.start.presorted.table  # with any missing values filled in
        self.proposals = [parse_proposal(self.table, text) for text in proposals]
        self.plans = Plans.of(self.start, settings)
        growing = settings if below else self._levels(0, len(steps) + 1)
        written = builder.written(growing, self.start) if settings.is_written else None
        self.tree = written.grown() if written else builder.grow(growing, self.start)
        self.written = {*written.nodes} if written else set()  # the nodes that the learner has no say in
        self.labels = as_leaves(self.tree, self.start.costs.matrix).labels
        self.verdicts = self._stopping_verdicts(self.tree)
        if settings.early_stopping and self.start.held_out:
            losses = self.start.held_out.losses(self.tree, self.start.costs.matrix)[0]
            self.verdicts["early_stopping"] = reduced_error.judge_early(self.tree, losses)
        for verdicts in self.verdicts.values():
            verdicts.cut[[*self.written]] = False
        self.place = NodePlace((), self.start.growing.rows, self.start.weights, 0)
        for step in steps:
            self.place = self._follow(self.place, step)._replace(path=(*self.place.path, step))

    def calculations(self) -> Iterator[Calculation]:
        """In the order of the printed tree. Each is made when it is asked for, as it holds its rows."""
        tree, root, verdicts = self._subtree(self.place, None if self.below else 1)
        waiting = [iter([(root, self.place)])]
        while waiting:
            if (visit := next(waiting[-1], None)) is None:
                waiting.pop()
                continue
            node, place = visit
            calculation = self._calculation(place, tree, node, verdicts)
            yield calculation
            if self.below and not calculation.stop:
                waiting.append(self._children(place, tree, node))

    def _levels(self, depth: int, levels: int | None) -> GreedyTree:
        """For growing at most so many more levels, under a node at this depth."""
        most = self.settings.max_depth
        limits = [levels, None if most is None else max(most - depth, 0)]
        return replace(self.settings, max_depth=min((it for it in limits if it is not None), default=None))

    def _stopping_verdicts(self, tree: Tree) -> dict[Stop, Verdicts]:
        level = self.settings.chi_squared
        return {} if level is None else {"chi_squared": significance.judge(tree, level)}

    def _subtree(self, place: NodePlace, levels: int | None) -> tuple[Tree, int, dict[Stop, Verdicts]]:
        if place.node is not None:
            return self.tree, place.node, self.verdicts
        if place.weights.sum() < EPSILON:
            return Tree.leaf(np.zeros(1)), 0, {}
        settings = self._levels(len(place.path), levels)
        tree = grow(self.start.presorted, settings, place.rows, place.weights, self.start.rows)
        return tree, 0, self._stopping_verdicts(tree)

    def _calculation(
        self, place: NodePlace, tree: Tree, node: int, verdicts: dict[Stop, Verdicts]
    ) -> Calculation:
        above = place.tests(self.table.schema)
        selection = Selection(self.plans, place.rows, place.weights, above, self.one_criterion)
        label = None
        if not self.table.schema.regression and (tree is self.tree or tree.weights[0]):
            label = int((self.labels if tree is self.tree else as_leaves(tree).labels)[node])
        tests = tree.tests(node) if tree.branches[node] else []
        written = tree is self.tree and node in self.written
        checks = {
            rule: StoppingCheck(float(it.as_leaf[node]), float(it.as_subtree[node]), bool(it.cut[node]))
            for rule, it in verdicts.items()
            if tests and not written
        }
        held_out = float(self.start.held_out.weights.sum()) if self.start.held_out else 0.0
        return Calculation(self.settings, place, selection, label, tests, checks, held_out, written)

    def _children(self, place: NodePlace, tree: Tree, node: int) -> Iterator[tuple[int, NodePlace]]:
        """One at a time, since each has a copy of the rows whose value is missing."""
        reached = Flow(tree, self.start.presorted.cells, node, place.rows, place.weights, True).children()
        test, ahead = tree.tests(node)[0], next(reached, None)
        for branch, child in enumerate(tree.children(node)):
            rows, weights = place.rows[:0], place.weights[:0]
            if ahead and ahead[0] == child:
                (_, rows, weights), ahead = ahead, next(reached, None)
            order, own = np.argsort(rows, kind="stable"), child if tree is self.tree else None
            yield child, NodePlace((*place.path, (test, branch)), rows[order], weights[order], own)

    def _follow(self, place: NodePlace, step: PathStep) -> NodePlace:
        missing = self.table.missing(step.attribute)
        if step.admits is None and self.settings.missing != "branch" and not self.written:
            raise DtreeError("--at: missing values have a branch of their own only with --missing branch.")
        admitted = step.admits(self.table.columns[step.attribute]) & ~missing if step.admits else missing
        inside = admitted[place.rows]
        if own := self._own_branch(place, step, admitted, missing):
            return own
        shares = inside.astype(float)
        if self.settings.missing != "branch":
            known = place.weights[~missing[place.rows]].sum()
            shares[missing[place.rows]] = place.weights[inside].sum() / known if known >= EPSILON else 0
        kept = shares > EPSILON
        return NodePlace(place.path, place.rows[kept], (place.weights * shares)[kept], None)

    def _own_branch(
        self, place: NodePlace, step: PathStep, admitted: Flags, missing: Flags
    ) -> NodePlace | None:
        """The branch of the grown tree that takes the same rows as the step, if there is one."""
        node = place.node
        if node is None or not self.tree.branches[node] or any(it.cut[node] for it in self.verdicts.values()):
            return None
        test = self.tree.tests(node)[0]
        if test.attribute != step.attribute:
            return None
        wanted = place.rows[admitted[place.rows]]
        for branch, (_, child) in enumerate(self._children(place, self.tree, node)):
            if len(wanted):
                same = np.array_equal(child.rows[~missing[child.rows]] if step.admits else child.rows, wanted)
            else:
                same = bool(
                    test.kind == SplitKind.VALUES and step.admits and step.admits(np.array([branch]))[0]
                )
            if same:
                return child
        return None
