"""A written tree on real rows: they give it counts, and the learner grows its open branches."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Floats, Ints
from dtcli.errors import DtreeError
from dtcli.learn.greedy.plan import attribute_costs
from dtcli.learn.prune.sample import Sample
from dtcli.learn.training import node_counts
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.learn.tree.leaf_limit import best_subtree
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.written.answers import with_answers
from dtcli.learn.written.node_tests import NodeTests, divided, root_on
from dtcli.learn.written.outline import WrittenNode, read_outline
from dtcli.messages import counted
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel

MOST_NOTES = 3
MOST_ALPHA = 1e15
FOLDED = re.compile(r"(…|\.\.\.) [\d,]+ leaves")


class OpenBranch(NamedTuple):
    node: int
    depth: int
    start: Start  # with the rows that reach it


class WrittenTree:
    """The written nodes come first, in `top` and in `grown()`."""

    def __init__(
        self, builder: TreeBuilder, settings: GreedyTree, start: Start, root: WrittenNode | None = None
    ) -> None:
        """Without a `root`, the settings say what is written."""
        self.builder, self.settings, self.start, self.schema = builder, settings, start, builder.table.schema
        self.notes: list[str] = []  # on what the outline left unsaid
        self.open: list[OpenBranch] = []
        self.nodes: dict[int, WrittenNode] = {}  # by number, those that the learner has no say in
        outline = settings.outline
        if root is not None:
            self.top = self._counted(root, "the tree")
        elif outline is not None:
            text = outline.text
            top = read_outline(text, self.schema, outline.name)
            self.top = self._counted(top, outline.name)
            if FOLDED.search(text):
                self.notes.append(
                    f"{outline.name} is a folded print, so its folded branches are grown again. For the "
                    "whole tree, use dtree show."
                )
        else:
            self.top = self._counted(root_on(builder, settings, start), "--root")
            if len(self.top) == 1:
                self.notes.append(
                    f"--root is passed over: no test on {settings.root!r} separates the classes."
                )
        if settings.max_leaves is not None and self.top.leaves > settings.max_leaves:
            raise DtreeError(
                f"{'--root' if outline is None else outline.name} makes {self.top.leaves:,} leaves, and "
                f"written tests are never cut. Give --max-leaves {self.top.leaves} or more."
            )

    def grown(self) -> Tree:
        """Unpruned."""
        subtrees = {it.node: self.builder.grow(self._below(it), it.start) for it in self.open}
        return self._whole(subtrees).tree

    def model(self) -> TreeModel:
        """Each open branch is pruned on its own, so nothing written is cut or raised over."""
        model = self._whole({it.node: self.builder.tree(self._below(it), it.start).tree for it in self.open})
        tree, most = model.tree, self.settings.max_leaves
        if most is not None and tree.leaves > most:
            written = np.flatnonzero(self.top.branches).astype(np.int32)
            tree = best_subtree(tree, most, self.start.costs.class_weights, kept=written)
        return replace(model, tree=tree.compacted())

    def _whole(self, subtrees: dict[int, Tree]) -> TreeModel:
        settings, tree = self.settings, grafted(self.top, subtrees)
        prices = attribute_costs(self.schema, settings) if settings.attribute_costs else None
        recorded = settings.recorded
        if any(it.takes_missing for it in self.nodes.values()):
            recorded["routes_missing"] = True
        model = TreeModel(self.schema, tree, recorded, settings.laplace, self.start.cost_matrix, prices)
        return with_answers(model, self.nodes)

    def _below(self, branch: OpenBranch) -> GreedyTree:
        """Depth, leaves and alpha are given for the whole tree."""
        settings = self.settings
        depth, alpha = settings.max_depth, settings.alpha
        if alpha is not None:
            alpha = branch_alpha(alpha, self.top, branch.node)
        elif settings.prune == "ccp" and not self._can_validate(branch.start):
            depth, alpha = 0, 0.0  # no test can be shown to do better
        depth = None if depth is None else max(depth - branch.depth, 0)
        leaves = settings.max_leaves and settings.max_leaves - self.top.leaves + 1
        return replace(settings, outline=None, root=None, max_depth=depth, max_leaves=leaves, alpha=alpha)

    def _can_validate(self, start: Start) -> bool:
        if start.held_out:
            return bool(start.held_out.weights.any())
        return sampling.units(self.builder.table, start.growing.rows[start.growing.weights > 0]) > 1

    def _counted(self, root: WrittenNode, name: str) -> Tree:
        tests = NodeTests(self.settings, self.start, name)
        counts, links, records = dict[int, Floats](), dict[int, tuple[int, int, int, int]](), list[float]()
        waiting: list[tuple[int, int, WrittenNode | None, Start]] = [(0, 0, root, self.start)]
        size = 1
        while waiting:
            node, depth, written, start = waiting.pop()
            counts[node], links[node] = self._counts(start.growing), (0, 0, 0, 0)
            if written and written.grow:
                if start.growing.weights.sum() >= EPSILON:
                    self.open.append(OpenBranch(node, depth, self._alone(start)))
            else:
                self.nodes[node] = written or WrittenNode(0)
            if written and written.split:
                stump, children = tests.stump(written, start)
                links[node] = size, len(children), len(records), len(records) + len(stump.records)
                records += stump.records.tolist()
                family = zip(children, divided(stump, start), strict=True)
                waiting += reversed([(at, depth + 1, *it) for at, it in enumerate(family, size)])
                size += len(children)
        self.notes = tests.notes[:MOST_NOTES]
        if more := len(tests.notes[MOST_NOTES:]):
            self.notes.append(f"{name} has {counted(more, 'more place')} like these.")
        first_child, branches, starts, stops = np.array([links[at] for at in range(size)], np.int32).T.copy()
        by_node = np.array([counts[at] for at in range(size)])
        return Tree(
            by_node, first_child, branches, starts, stops, np.array(records, float), self.schema.regression
        )

    def _alone(self, start: Start) -> Start:
        """Folds that choose alpha must weigh a row by its share in this branch."""
        if self.settings.prune != "ccp" or self.start.presorted.complete:
            return start
        weights = np.zeros(len(self.builder.table))
        weights[start.growing.rows] = start.growing.weights
        return replace(start, reweighted=weights)

    def _counts(self, sample: Sample) -> Floats:
        return node_counts(sample.target[sample.rows], sample.weights, len(self.schema.classes))


def branch_alpha(alpha: float, tree: Tree, node: int) -> float:
    """The whole tree's alpha, for a branch that is pruned as a tree of its own."""
    return min(alpha * float(tree.weights[0] / tree.weights[node]), MOST_ALPHA)


def grafted(top: Tree, subtrees: dict[int, Tree]) -> Tree:
    """Each subtree's root takes the place of a leaf, and its other nodes go at the end."""

    def links(tree: Tree) -> Ints:
        return np.column_stack([tree.first_child, tree.branches, tree.test_start, tree.test_stop])

    counts, linked, records = [top.counts.copy()], [links(top)], [top.records]
    size, recorded = len(top), len(top.records)
    for node, tree in subtrees.items():
        shifted = links(tree) + np.array([size - 1, 0, recorded, recorded], np.int32)
        counts[0][node], linked[0][node] = tree.counts[0], shifted[0]
        counts.append(tree.counts[1:])
        linked.append(shifted[1:])
        records.append(tree.records)
        size, recorded = size + len(tree) - 1, recorded + len(tree.records)
    first_child, branches, starts, stops = np.concatenate(linked).T.copy()
    return Tree(
        np.concatenate(counts), first_child, branches, starts, stops, np.concatenate(records), top.regression
    )
