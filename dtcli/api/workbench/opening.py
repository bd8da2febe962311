"""From a workbench's options to its rows, its learner and its first tree."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from dtcli.api import arguments
from dtcli.api.files import Data, Target, name_of
from dtcli.api.model import load
from dtcli.api.request import Request
from dtcli.errors import DtreeError, SettingsError
from dtcli.learn.part import TrainingPart
from dtcli.learn.registry import fewest_options
from dtcli.learn.shared import CostOptions
from dtcli.learn.training import TrainingData, training_totals
from dtcli.learn.tree.learner import GreedyTree
from dtcli.learn.written.source import OutlineSource
from dtcli.model.kinds import one_tree
from dtcli.model.tree_model import TreeModel
from dtcli.ranking.positive import with_positive
from dtcli.render.written import written_lines
from dtcli.workbench.draft import Draft
from dtcli.workbench.editor import Editor
from dtcli.workbench.figures import TestedRows

USUAL_SPLIT = 66.0
FEWEST_TO_SPLIT = 100  # rows: a lecture's table is shown whole
OUTLINE_FILE = "tree.txt"
FLATTERY = (
    "Held-out rows that guide your choices flatter the result. For a fair figure, test the saved model on "
    "rows that you haven't looked at."
)
_SEEN = "The saved model may have learnt from these rows, so their figures flatter it. "
_PLAIN_LEAVES = "Once edited, this is a written tree: its leaves answer by their own rows, and {} grows it."


class Opening:
    def __init__(self, data: Data, target: Target, options: Mapping[str, Any]) -> None:
        self.request = request = Request(data, options, arguments.WORKBENCH, target)
        request.one_way_to_test("split", "test", "all_rows")
        if len(starts := request.given("model", "bare", "outline", "root")) > 1:
            raise SettingsError(f"{starts[0]} and {starts[1]} both say which tree to start from. Give one.")
        self.saved, self.notes = None, list[str]()
        self._keywords = {name: it for name, it in options.items() if name in arguments.reading_options()}
        self._keywords |= {"target": target} if target is not None else {}
        self._keywords |= {name: request[name] for name in ("validation", "positive", "jobs")}
        learning = request.changes
        if request["model"] is not None:
            self.saved = one_tree(load(request["model"]).learnt, "Editing", "Start from a model of one tree.")
            learning = learning if "algorithm" in learning else _growing(self.saved) | learning
            self._keywords = {"target": self.saved.schema.target.name} | self._keywords
            if request["positive"] is None:
                self._keywords["positive"] = self.saved.settings.get("positive")
        learning_request = Request(
            data, self._keywords | learning | {"test": request["test"]}, arguments.WORKBENCH
        )
        learner = learning_request.learner
        if learner.kind != "tree":
            raise SettingsError(f"Only one tree can be edited, and {learner.label} makes none. Leave it out.")
        if (self.saved or request["bare"]) and type(learner) is not GreedyTree:
            raise SettingsError(f"{learner.label} learns a whole tree, so it can't go with {starts[0]}.")
        with request.resources():
            self.table, validation = learning_request.tables()
            self.part = TrainingPart(TrainingData(self.table, validation), self._percent(), learner.seed)
            self.totals = training_totals(self.part.data.table, self.part.rows)
            self.sides = [TestedRows(self.part.data.table, self.part.rows)]
            self._hold_out(learning_request)
            self.learnt = self.training(learning)  # what `train` takes to learn the first tree
            self.is_learnt = not (self.saved or request["bare"])  # whether `learnt` gives that tree
            self.editor = self._editor(learning)

    def training(self, learning: Mapping[str, Any]) -> Request:
        """For `train`, on the same rows."""
        keywords = self._keywords | {"split": self.part.percent} | dict(learning)
        return Request(self.request.data, keywords, arguments.TRAIN)

    def train(self, request: Request, outline: str | None = None, name: str = OUTLINE_FILE) -> TreeModel:
        learner = request.learner
        if outline is not None:
            assert isinstance(learner, GreedyTree)
            learner = replace(learner, outline=OutlineSource.holding(name, outline))
        return with_positive(one_tree(self.part.train(learner), "Editing"), request["positive"])

    @cached_property
    def held_out_source(self) -> str:
        request, percent = self.request, self.part.percent
        if request["test"] is not None:
            return name_of(request["test"])
        if percent is not None:
            if self.table.times is not None:
                return f"The latest {100 - percent:g}% of {request.name}"
            whole = "" if self.table.groups is None else f", in whole groups of {self.table.group_name}"
            return f"{100 - percent:g}% of {request.name}{whole} (seed {self.learnt.learner.seed})"
        if request["all_rows"]:
            return "No rows are held out."
        if self.saved:
            return "No rows are held out, since the saved model may have learnt from all of them. Use --test."
        return f"No rows are held out of a table of under {FEWEST_TO_SPLIT}. To hold some out, use --split."

    @cached_property
    def caution(self) -> str | None:
        if len(self.sides) == 1:
            return None
        if self.saved and self.part.fold:
            totals = self.saved.training_totals
            is_same = self.saved.settings.get("split") == self.part.percent
            if not (is_same and totals.shape == self.totals.shape and np.allclose(totals, self.totals)):
                return _SEEN + FLATTERY
        return FLATTERY

    def _percent(self) -> float | None:
        request = self.request
        if request.given("split", "test", "all_rows"):
            return request["split"]  # type: ignore[no-any-return]
        if self.saved:
            percent = self.saved.settings.get("split")
            return float(percent) if isinstance(percent, int | float) and 1 <= percent < 100 else None
        rows = self.table.weights.sum() if self.table.counted else len(self.table)
        return USUAL_SPLIT if rows >= FEWEST_TO_SPLIT else None

    def _hold_out(self, request: Request) -> None:
        if (test := request.shared_test_table(self.table.schema)) is not None:
            self.sides.append(TestedRows(test, None))
        elif fold := self.part.fold:
            self.sides.append(TestedRows(self.table.reweighted(fold.test_counts), fold.test))
            if not self.sides[1].weight:
                raise DtreeError("No held-out row has a class and a weight above 0. Use --all-rows.")

    def _editor(self, learning: Mapping[str, Any]) -> Editor:
        if self.is_learnt:
            first = self.train(self.learnt)
            learning = _growing(first)
        self.written = self.training({name: it for name, it in learning.items() if name != "max_leaves"})
        settings = self.written.learner
        assert isinstance(settings, GreedyTree)
        if self.saved:
            first = self.train(self.written, outline_of(self.saved), "The saved model's outline")
            first = self._learnt_again(self.saved, first) or first
        elif not self.is_learnt:
            first = self.train(self.written, "-> ?\n")
        source = self.saved or first
        if source.settings.get("algorithm") not in GreedyTree.algorithms:
            self.notes.append(_PLAIN_LEAVES.format(f"--algorithm {settings.algorithm}"))
        if self.saved and not _same_answers(self.saved, first):
            self.notes.append(
                "The saved tree keeps its tests and answers, but its rates are those of these rows."
            )
        builder, held_out = settings.builder(self.part.data), self.sides[-1].table
        is_complete = builder.validation is None and not any(
            held_out.missing(it).any() for it in held_out.schema.inputs
        )
        return Editor(builder, settings, builder.winnowed(settings, self.part.rows), first, is_complete)

    def _learnt_again(self, saved: TreeModel, written: TreeModel) -> TreeModel | None:
        """An outline can't state shrunk rates, but the model's own options give them on its own rows."""
        has_same_rows = np.array_equal(saved.training_totals, written.training_totals)
        if "outline" in saved.settings or not has_same_rows or _same_answers(saved, written):
            return None
        names = arguments.learning_options().keys() - self._keywords.keys()
        options = {name: it for name, it in saved.settings.items() if name in names and it is not None}
        request = self.training(fewest_options(options))
        if not _same_answers(saved, again := self.train(request)):
            return None
        self.learnt, self.is_learnt = request, True
        return again


def outline_of(model: TreeModel, draft: Draft | None = None) -> str:
    missing_branches = (draft or Draft.of(model)).missing_branches.tolist()
    return "".join(line + "\n" for line in written_lines(model, missing_branches))


def _growing(model: TreeModel) -> dict[str, Any]:
    """The options of the greedy learner that goes on from this tree."""
    names, own = GreedyTree.options().keys() - {"outline", "root", "max_leaves"}, dict[str, Any]()
    if model.settings.get("algorithm") not in GreedyTree.algorithms:
        names = {"seed", *CostOptions.options()}
        own = {"algorithm": "cart", "missing": "fractional"} if model.schema.regression else {}
    kept = {name: it for name, it in model.settings.items() if name in names and it is not None}
    return fewest_options(kept | own)


def _same_answers(one: TreeModel, other: TreeModel) -> bool:
    return one.answers.shape == other.answers.shape and np.allclose(one.answers, other.answers)
