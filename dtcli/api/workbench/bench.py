"""A tree to grow and prune by hand. `dtree explore` only calls this."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import orjson

from dtcli.api.files import Data, Target
from dtcli.api.model import TrainedModel
from dtcli.api.wording import in_keywords
from dtcli.api.workbench.case import case_json, read_case
from dtcli.api.workbench.opening import Opening
from dtcli.api.workbench.saving import FILES, Download, Recipe, SavedTree, WorkbenchReport
from dtcli.api.workbench.verdicts import pruning_json
from dtcli.errors import DtreeError
from dtcli.io.typed_rows import TypedRows
from dtcli.learn.prune.methods import TITLES
from dtcli.render.page.drawing_data import drawing_data
from dtcli.render.reports.explain.panel import attribute_panel, node_panel, rows_panel
from dtcli.render.words import way_to
from dtcli.runtime import threads
from dtcli.teach.selected_node import SelectedNode
from dtcli.teach.selection import Plans
from dtcli.workbench import edits, pruning
from dtcli.workbench.figures import Point, Scores
from dtcli.workbench.given_tests import Groups, Threshold

MOST_STEPS = 200  # on the curve


class Workbench:
    """Starts from the tree that the options learn, a saved `model`, an `outline`, or a `bare` root.

    A node is given by its number: 0 is the root, and `find` gives the others. An edit may renumber them. One
    that is refused raises `DtreeError`, and changes nothing. Use it from one thread at a time.
    """

    EDITS = (
        *("split", "move", "regroup", "cut", "grow", "finish", "undo", "redo"),
        *("start_pruning", "prune_step", "prune_to_cut", "prune_rest", "stop_pruning"),
    )
    ASKS = "state", "case", "node", "attribute", "rows"
    DOWNLOADS = tuple(FILES)

    @in_keywords
    def __init__(self, data: Data, target: Target = None, **options: Any) -> None:
        self._opening = opening = Opening(data, target, options)
        self._editor = opening.editor
        self._typed = TypedRows.read(data, opening.request.reading, opening.table)
        self._recipes = {it: Recipe(opening, it) for it in {True, not opening.is_learnt}}
        self._last: SavedTree | None = None
        self._view: tuple[Any, int, SelectedNode] | None = None
        self._points: list[Point] = [self._current.scores.point]  # the first tree's, then one for each step

    def find(self, *branches: int) -> int:
        """The node that these branches lead to from the root. Each test's count from 0."""
        node, tree = 0, self._editor.draft.tree
        for branch in branches:
            if branch not in range(tree.branches[node]):
                raise DtreeError(f"Node {node} has no branch {branch!r}.")
            node = tree.children(node)[branch]
        return node

    def split(
        self, node: int, attribute: str, threshold: Threshold | None = None, groups: Groups | None = None
    ) -> None:
        """Test the attribute here: at this threshold, by these groups, or else as the learner would."""
        node = self._editor.checked(node)
        self._edit(edits.split, node, attribute, threshold, groups, self._view_of(node).best)

    def move(self, node: int, threshold: Threshold, cut: int = 0) -> None:
        """Move the node's threshold, and keep what is below. `cut` picks one of several."""
        self._edit(edits.move, self._editor.checked(node), threshold, cut)

    def regroup(self, node: int, groups: Groups) -> None:
        """A branch for each list of values. Each keeps the subtree that most of its rows had."""
        self._edit(edits.regroup, self._editor.checked(node), groups)

    def cut(self, node: int) -> None:
        """Make the node a leaf."""
        self._edit(edits.cut, self._editor.checked(node))

    def grow(self, node: int) -> None:
        """Let the learner add one test to each leaf from this node down."""
        self._edit(edits.grow, self._editor.checked(node), True, False)

    def finish(self, node: int, pruned: bool = True) -> None:
        """Let the learner grow each leaf from this node down to its end, and prune what it grew."""
        self._edit(edits.grow, self._editor.checked(node), False, bool(pruned))

    def start_pruning(self, method: str | None = None) -> None:
        """Judge the whole tree, but cut nothing yet. Any edit but a verdict ends the pruning."""
        held_out = self._opening.sides[1:]
        self._edit(pruning.start, method, held_out[0].sample if held_out else None)

    def prune_step(self) -> None:
        """Carry out the next verdict."""
        self._edit(pruning.advance, 1)

    def prune_to_cut(self) -> None:
        """Carry out the verdicts through the next that changes the tree."""
        self._edit(pruning.advance, pruning.up_to_a_change(self._editor))

    def prune_rest(self) -> None:
        self._edit(pruning.advance, len(pruning.under_way(self._editor).waiting))

    def stop_pruning(self) -> None:
        self._edit(pruning.stop)

    def undo(self) -> None:
        self._editor.undo()

    def redo(self) -> None:
        self._editor.redo()

    def state(self) -> dict[str, Any]:
        """The tree's drawing, figures, curve and commands, as plain JSON values."""
        opening, editor, current = self._opening, self._editor, self._current
        model, schema = editor.model, editor.schema
        training, held_out = [*current.scores.figures(), None][:2]
        tested, points = set(model.tested_attributes()), self._points[: len(editor.done) + 1]
        steps = [it for at, it in enumerate(points) if not at or editor.done[at - 1].subtrees]
        state = {
            "data": opening.request.name,
            "target": schema.target.name,
            "classes": schema.classes,
            "positive": model.settings.get("positive"),
            "attributes": [
                {
                    "name": it.name,
                    "kind": it.kind,
                    "ordered": it.ordered,
                    "values": it.values,
                    "tested": at in tested,
                }
                for at in schema.inputs
                for it in [schema.attributes[at]]
            ],
            "selected": editor.selected,
            "size": model.size(),
            "training": training,
            "held_out": held_out,
            "held_out_source": opening.held_out_source,
            "caution": opening.caution,
            "notes": opening.notes,
            "curve": {
                "measure": "RMSE" if schema.regression else "error rate",
                "points": [it._asdict() for it in current.scores.curve],
                "steps": [it._asdict() for it in steps[-MOST_STEPS:]],
            },
            "undo": editor.done[-1].words if editor.done else None,
            "redo": editor.undone[-1].words if editor.undone else None,
            "methods": [{"name": it, "title": TITLES[it]} for it in pruning.methods(editor, bool(held_out))],
            "pruning": pruning_json(editor),
            "commands": current.recipe.commands,
        }
        plain = orjson.loads(orjson.dumps(state, option=orjson.OPT_SERIALIZE_NUMPY))  # null for NaN
        return {**plain, "drawing": drawing_data(model)}

    def case(self, cells: dict[str, Any]) -> dict[str, Any]:
        """The way and the answer of a case, whose cells are text as typed. An empty one is missing."""
        editor = self._editor
        row, errors = read_case(editor.schema, cells)
        model = editor.model
        lacks_values = row is not None and any(row.missing(it)[0] for it in model.tested_attributes())
        if row is not None and lacks_values and editor.skips_surrogates and editor.is_edited:
            model = editor.with_surrogates_for(row)
        return case_json(model, row, errors)

    def node(self, node: int) -> dict[str, Any]:
        """Its counts, and every attribute ranked by the criterion."""
        return node_panel(self._view_of(node))

    def attribute(
        self, node: int, attribute: str, threshold: Threshold | None = None, groups: Groups | None = None
    ) -> dict[str, Any]:
        """The calculation of one test at the node, which is not made."""
        return attribute_panel(self._view_of(node), attribute, threshold, groups)

    def rows(self, node: int, start: int = 0) -> dict[str, Any]:
        """Some of the training rows at the node."""
        return rows_panel(self._view_of(node), start, self._typed)

    @property
    def model(self) -> TrainedModel:
        """The tree as it stands: what the command in `state` gives."""
        return self._current.model

    def outline(self) -> str:
        """The tree as text for --from."""
        return self._current.outline

    def report(self) -> WorkbenchReport:
        return WorkbenchReport(self._current)

    def download(self, kind: str) -> Download:
        """A file's name, media type and bytes, for one of DOWNLOADS."""
        return self._current.download(kind)

    def _edit(self, edit: Callable[..., None], *arguments: Any) -> None:
        with threads.limit(self._opening.request["jobs"]):
            edit(self._editor, *arguments)
            self._points[len(self._editor.done) :] = [self._current.scores.point]

    @property
    def _current(self) -> SavedTree:
        opening, model = self._opening, self._editor.model
        if self._last is None or self._last.scores.model is not model:
            recipe = self._recipes[self._editor.is_edited or not opening.is_learnt]
            self._last = SavedTree(opening, recipe, Scores(model, opening.sides, opening.totals))
        return self._last

    @cached_property
    def _plans(self) -> Plans:
        settings = replace(self._editor.settings, attributes_per_node=None)  # a person may choose any
        return Plans.of(self._editor.start, settings)

    def _view_of(self, node: int) -> SelectedNode:
        editor, tree, node = self._editor, self._editor.draft.tree, self._editor.checked(node)
        if self._view is None or self._view[:2] != (tree, node):
            start, above = editor.start_at(node), [*way_to(tree, node)][::-1]
            test = tree.tests(node)[0] if tree.branches[node] else None
            rows, table = start.growing.rows, editor.builder.table
            view = SelectedNode(self._plans, rows, start.weights, above, test, table, tree.counts[0])
            self._view = tree, node, view
        return self._view[2]
