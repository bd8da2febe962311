"""A draft on its training rows, with every change that led to it.

A change replaces one subtree, which alone is counted again, as --from would count it. The history keeps just
the two versions of that subtree.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dtcli.data.table import Table
from dtcli.errors import DtreeError
from dtcli.learn.greedy.plan import attribute_costs
from dtcli.learn.tree import missing
from dtcli.learn.tree.builder import Start, TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.written.answers import with_answers
from dtcli.learn.written.fitting import WrittenTree
from dtcli.learn.written.node_tests import Children, NodeTests, divided, stump_of
from dtcli.learn.written.outline import WrittenNode
from dtcli.model.cells import Cells
from dtcli.model.kernels.flow import Flow
from dtcli.model.splits import Split
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree_model import TreeModel
from dtcli.workbench.draft import Draft

if TYPE_CHECKING:
    from dtcli.workbench.pruning import Pruning


class Change(NamedTuple):
    words: str
    way: list[int]  # to the node
    subtrees: tuple[Draft, Draft] | None  # before and after; None if the tree stays as it is
    pruning: "Pruning | None"  # where that stands afterwards


class _Division(NamedTuple):
    """How a test divided its rows."""

    parent: Start
    tests: list[Split]
    children: list[Start]


class Editor:
    def __init__(
        self, builder: TreeBuilder, settings: GreedyTree, start: Start, first: TreeModel, is_complete: bool
    ) -> None:
        """`first` is the tree before any change. `is_complete` says that no row to test lacks a value."""
        self.builder, self.settings, self.start, self.first = builder, settings, start, first
        self.schema = builder.table.schema
        # Surrogates take long to find, and where no value is missing they change no figure.
        self.skips_surrogates = settings.missing == "surrogates" and is_complete and start.presorted.complete
        self._divisions: list[_Division] = []  # on the way that was last followed
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self.draft = self.counted(Draft.of(first, with_answers="outline" in first.settings), start)
        self.model, self.selected = first, 0

    @property
    def is_edited(self) -> bool:
        return any(it.subtrees for it in self.done)

    @property
    def pruning(self) -> "Pruning | None":
        return self.done[-1].pruning if self.done else None

    def checked(self, node: object) -> int:
        count = len(self.draft.tree)
        if isinstance(node, bool) or not isinstance(node, int | np.integer) or not 0 <= node < count:
            raise DtreeError(f"There is no such node. They are numbered 0 to {count - 1}.")
        return int(node)

    def start_at(self, node: int) -> Start:
        """With the rows that reach the node."""
        tree, start, at = self.draft.tree, self.start, 0
        for depth, branch in enumerate(self.draft.way_to(node)):
            tests, known = tree.tests(at), self._divisions[depth : depth + 1]
            if not (known and known[0].parent is start and known[0].tests == tests):
                children = list(divided(stump_of(tests, int(tree.branches[at])), start))
                self._divisions[depth:] = [_Division(start, tests, children)]
            start, at = self._divisions[depth].children[branch], tree.children(at)[branch]
        return start

    def counted(self, draft: Draft, start: Start) -> Draft:
        """The draft with the counts, and any surrogates or fills, that these rows give it."""
        settings = replace(self.settings, missing="fractional") if self.skips_surrogates else self.settings
        if self.schema.regression or settings.missing == "surrogates":
            tree = WrittenTree(self.builder, settings, start, draft.written()).top
        else:  # the same counts, but in one pass of a kernel
            tree = draft.stated_tests()
            tree = missing.with_fills(tree, start.typical) if start.typical else tree
            tree = replace(tree, counts=start.growing.counts(tree, fresh_shares=True))
        return replace(draft, tree=tree.compacted())

    def with_surrogates_for(self, row: Table) -> TreeModel:
        """The model with the surrogates that were skipped, at the tests where this row needs them."""
        tree, node = self.model.tree, 0
        cells, finder = Cells.plain(row, self.schema.inputs), NodeTests(self.settings, self.start, "the tree")
        while tree.branches[node]:
            test, *others = tree.tests(node)
            if not others and tree.weights[node] >= EPSILON:
                children: Children = [WrittenNode(line) for line in range(tree.branches[node])]
                written = WrittenNode(0, split=test, children=children)
                records = finder.stump(written, self.start_at(node))[0].records
                starts, stops = tree.test_start.copy(), tree.test_stop.copy()
                starts[node], stops[node] = len(tree.records), len(tree.records) + len(records)
                tree = replace(
                    tree, test_start=starts, test_stop=stops, records=np.append(tree.records, records)
                )
            node, *_ = next(Flow(tree, cells, node, row.all_rows(), np.ones(1), False).children())
        return replace(self.model, tree=tree)

    def change(self, words: str, node: int, subtree: Draft | None, pruning: "Pruning | None" = None) -> None:
        """Put a `subtree`, which is counted already, in place of the node's."""
        subtrees = (self.draft.below(node), subtree) if subtree else None
        self.done.append(Change(words, self.draft.way_to(node), subtrees, pruning))
        self.undone.clear()
        self._show(self.done[-1], after=True)

    def undo(self) -> None:
        if not self.done:
            raise DtreeError("There is nothing to undo.")
        self.undone.append(self.done.pop())
        self._show(self.undone[-1], after=False)

    def redo(self) -> None:
        if not self.undone:
            raise DtreeError("There is nothing to redo.")
        self.done.append(self.undone.pop())
        self._show(self.done[-1], after=True)

    def _show(self, change: Change, after: bool) -> None:
        if change.subtrees:
            self.draft = self.draft.grafted({self.draft.node_at(change.way): change.subtrees[after]})
            self.model = self.written_model() if self.is_edited else self.first
        self.selected = self.draft.node_at(change.way)

    def written_model(self) -> TreeModel:
        """The draft's. Before any change it may differ from `first`, whose rates may be shrunk."""
        settings, draft = self.settings, self.draft
        recorded = settings.recorded | {"outline": "the edits"}
        recorded |= {key: it for key, it in self.first.settings.items() if key == "positive"}
        if draft.missing_branches.max() >= 0 and settings.missing != "branch":
            recorded["routes_missing"] = True
        prices = attribute_costs(self.schema, settings) if settings.attribute_costs else None
        model = TreeModel(self.schema, draft.tree, recorded, settings.laplace, self.start.cost_matrix, prices)
        stated = {
            node: WrittenNode(0, label=None if self.schema.regression else int(answer), value=answer)
            for node in np.flatnonzero(~np.isnan(draft.answers)).tolist()
            for answer in [float(draft.answers[node])]
        }
        return with_answers(model, stated) if stated else model
