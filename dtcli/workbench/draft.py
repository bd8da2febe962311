"""A tree under edit, and the surgery on it. Nothing here looks at rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.written.fitting import grafted
from dtcli.learn.written.node_tests import stump_of
from dtcli.learn.written.outline import WrittenNode
from dtcli.model.splits import HEADER, Split, SplitKind
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel

UNSTATED = -1
_BY_NODE = "counts", "first_child", "branches", "test_start", "test_stop"


@dataclass(frozen=True, eq=False)
class Draft:
    """A tree, and by node what an outline would state beside the tests."""

    tree: Tree  # numbered by its shape, and without `values`
    missing_branches: Ints  # UNSTATED where --missing decides
    answers: Floats  # a class's position or a number; NaN where the rows decide

    @classmethod
    def of(cls, model: TreeModel, with_answers: bool = False) -> "Draft":
        """`with_answers` keeps those that differ from what the model's own counts say."""
        tree, settings = replace(model.tree, values=None), model.settings
        derived = settings.get("missing") in ("fill", "surrogates") and not settings.get("routes_missing")
        missing_branches, answers = np.full(len(tree), UNSTATED, np.int32), np.full(len(tree), np.nan)
        inner = np.flatnonzero(tree.branches)
        for node in inner[_first_stops(tree)[inner] < tree.test_stop[inner]].tolist():
            test, second, *_ = tree.tests(node)
            is_own = tree.branches[node] > test.branches(model.schema)
            if second.kind == SplitKind.ALWAYS and (is_own or not derived):
                missing_branches[node] = second.parameters[0]
        if with_answers and model.tree.values is not None:
            given, counted = (
                it.answers[:, 0] if tree.regression else it.labels
                for it in (model, replace(model, tree=tree))
            )
            answers = np.where((given != counted) & (tree.branches == 0), given, np.nan)
        return cls(tree, missing_branches, answers)._compacted(tree)

    @classmethod
    def stump(cls, like: Tree, test: Split, branches: int, missing_branch: int) -> "Draft":
        """One test, yet to be counted."""
        counts = np.zeros((branches + 1, like.counts.shape[1]))
        tree = replace(stump_of([test], branches), counts=counts, regression=like.regression)
        missing_branches = np.array([missing_branch, *[UNSTATED] * branches], np.int32)
        return cls(tree, missing_branches, np.full(len(tree), np.nan))

    def way_to(self, node: int) -> list[int]:
        """The branch taken at each test above the node."""
        steps, _ = self.tree.paths(np.array([node], np.int32))
        return list((steps[1:] - self.tree.first_child[steps[:-1]]).tolist())

    def node_at(self, way: Iterable[int]) -> int:
        node = 0
        for branch in way:
            node = int(self.tree.first_child[node]) + branch
        return node

    def below(self, node: int) -> "Draft":
        """The node's subtree."""
        draft = self._copy()
        draft._move(node, 0)
        return draft._compacted(draft.tree)

    def pruned(self, changes: Iterable[tuple[list[int], int | None]]) -> "Draft":
        """In turn, the node at the end of each way is cut or, if a branch is given, replaced by that."""
        draft = self._copy()
        for way, branch in changes:
            node = draft.node_at(way)
            if branch is None:
                draft.tree.branches[node] = 0
            else:
                draft._move(draft.tree.children(node)[branch], node)
        return draft._compacted(draft.tree)

    def grafted(self, subtrees: Mapping[int, "Draft"]) -> "Draft":
        """With each subtree in place of a node's own."""
        columns = []
        for name in "missing_branches", "answers":
            top, below = getattr(self, name).copy(), [getattr(it, name) for it in subtrees.values()]
            top[[*subtrees]] = [it[0] for it in below]
            columns.append(np.concatenate([top, *(it[1:] for it in below)]))
        tree = grafted(self.tree, {node: it.tree for node, it in subtrees.items()})
        return Draft(tree, *columns)._compacted(tree)

    def without_answers(self) -> "Draft":
        """For a subtree whose leaves get other rows."""
        return replace(self, answers=np.full(len(self.tree), np.nan))

    def stated_tests(self) -> Tree:
        """Without the surrogates and fills that rows add."""
        return replace(self.tree, test_stop=_first_stops(self.tree)).with_fallbacks(self.missing_branches)

    def written(self) -> WrittenNode:
        """Its tests, as reading its outline gives them."""
        tree = self.tree
        nodes = [WrittenNode(line) for line in range(len(tree))]
        for node in np.flatnonzero(tree.branches).tolist():
            nodes[node].split = tree.tests(node)[0]
            nodes[node].children = [nodes[child] for child in tree.children(node)]
            if (branch := self.missing_branches[node]) != UNSTATED:
                nodes[tree.children(node)[branch]].takes_missing = True
        return nodes[0]

    def _copy(self) -> "Draft":
        tree = replace(self.tree, **{name: getattr(self.tree, name).copy() for name in _BY_NODE})
        return Draft(tree, self.missing_branches.copy(), self.answers.copy())

    def _move(self, source: int, target: int) -> None:
        for column in *(getattr(self.tree, name) for name in _BY_NODE), self.missing_branches, self.answers:
            column[target] = column[source]

    def _compacted(self, tree: Tree) -> "Draft":
        """The nodes of `tree`, which has this draft's numbers, that its root still reaches."""
        tree = replace(tree, values=np.arange(len(tree), dtype=float)).compacted()
        assert tree.values is not None
        kept, is_leaf = tree.values.astype(np.intp), tree.branches == 0
        missing_branches = np.where(is_leaf, UNSTATED, self.missing_branches[kept]).astype(np.int32)
        return Draft(replace(tree, values=None), missing_branches, self.answers[kept])


def _first_stops(tree: Tree) -> Ints:
    """By node, where the record of its first test ends."""
    stops, inner = tree.test_start.copy(), tree.branches > 0
    stops[inner] += HEADER + tree.records[stops[inner] + 2].astype(np.int32)
    return stops
