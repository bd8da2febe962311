"""What a workbench's tree is saved as, and the commands that make it again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from dtcli import shell
from dtcli.api import arguments
from dtcli.api.calls.evaluate import Tested
from dtcli.api.calls.report import ReportResult
from dtcli.api.files import Data, file_word, paths_among
from dtcli.api.model import TrainedModel
from dtcli.api.results import Scheme, flags_for
from dtcli.api.workbench.opening import OUTLINE_FILE, Opening, outline_of
from dtcli.errors import DtreeError
from dtcli.evaluate.deciding import Ranked
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import HeldOut, evaluation_of
from dtcli.model.file.document import dumps
from dtcli.ranking.positive import positive_of
from dtcli.render.reports.document import Block, Prose, Verbatim
from dtcli.render.text import printable
from dtcli.workbench.figures import Scores

FILES = {  # by kind: the name and the media type
    "model": ("model.json", "application/json"),
    "tree": (OUTLINE_FILE, "text/plain; charset=utf-8"),
    "svg": ("tree.svg", "image/svg+xml"),
    "png": ("tree.png", "image/png"),
    "report": ("report.html", "text/html; charset=utf-8"),
}


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


class Recipe:
    """The options that give a tree: the learner's own, or those that go with its outline."""

    def __init__(self, opening: Opening, is_written: bool) -> None:
        self.opening, self.is_written = opening, is_written
        scheme = (opening.written if is_written else opening.learnt).scheme()
        outline = [(arguments.learning_options()["outline"], OUTLINE_FILE)] if is_written else []
        self.scheme: Scheme = scheme._replace(options=[*outline, *scheme.options])

    @cached_property
    def commands(self) -> list[dict[str, str]]:
        request, seed = self.opening.request, arguments.learning_options()["seed"]
        words = [_file(request.data, "DATA"), *flags_for(self.scheme.options)]
        words += seed.words(self.scheme.seed) if self.scheme.seed != seed.default else []
        if request["validation"] is not None:
            words += ["--validation", _file(request["validation"], "FILE")]
        lines = {"Rebuild the model": ["dtree", "train", *words, "-o", FILES["model"][0]]}
        if len(self.opening.sides) > 1:
            test = [] if request["test"] is None else ["--test", _file(request["test"], "FILE")]
            lines["Repeat the held-out figures"] = ["dtree", "eval", *words, *test]
        return [{"purpose": purpose, "line": shell.join(line)} for purpose, line in lines.items()]


class SavedTree:
    """The tree as it stands. Its model comes from its outline, just as the command's does."""

    def __init__(self, opening: Opening, recipe: Recipe, scores: Scores) -> None:
        self.opening, self.recipe, self.scores = opening, recipe, scores
        self._draft = opening.editor.draft
        self._written = scores.model if opening.editor.is_edited else opening.editor.written_model()

    @cached_property
    def outline(self) -> str:
        return outline_of(self._written, self._draft)

    @cached_property
    def model(self) -> TrainedModel:
        opening = self.opening
        learnt = opening.train(opening.written, self.outline) if self.recipe.is_written else self.scores.model
        model = TrainedModel(learnt, opening.request.name, opening.request.data)
        model.scheme = self.recipe.scheme
        return model

    def download(self, kind: str) -> Download:
        if kind not in FILES:
            raise DtreeError(f"A tree is saved as one of these: {', '.join(FILES)}.")
        match kind:
            case "model":
                content = dumps(self.model.learnt)
            case "tree":
                content = self.outline.encode()
            case "report":
                content = WorkbenchReport(self).export("html").encode()
            case _:
                content = self.model.image(kind)
        return Download(*FILES[kind], content)


class WorkbenchReport(ReportResult):
    """It tests the tree on the held-out rows or, if there are none, on its training rows."""

    purpose = "To rebuild this tree"

    def __init__(self, saved: SavedTree) -> None:
        opening, model, result = saved.opening, saved.model, saved.scores.results[-1]
        side, label = opening.sides[-1], positive_of(model.learnt)
        figures = evaluation_of("split" if opening.part.fold else "test", side.table, [result], quiet=True)
        figures = replace(
            figures, held_out=HeldOut(model.learnt, side.table, side.rows) if opening.caution else None
        )
        title = f"Held out: {opening.held_out_source}" if opening.caution else "On its own training rows"
        ranking = None
        if label is not None and isinstance(figures.score, Score):
            ranking = Ranked(figures.score, label, figures.classes[label])
        super().__init__(
            opening.request, Tested(figures, title, saved.recipe.scheme, model, opening.table, ranking)
        )
        self._saved = saved

    def _charts(self, tested: Tested, form: str) -> Iterator[Block]:
        yield Prose(
            self._saved.opening.caution or "No rows were held out, so these figures flatter the tree."
        )
        yield from super()._charts(tested, form)

    def _blocks(self, form: str, output: Path | None) -> Iterator[Block]:
        yield from super()._blocks(form, output)
        if self._saved.recipe.is_written:
            yield Prose(f"{OUTLINE_FILE} holds:")
            yield Verbatim(lambda _screen: map(printable, self._saved.outline.rstrip("\n").split("\n")))

    def _commands(self, output: Path | None, form: str) -> dict[str, str]:
        return {"": self._saved.recipe.commands[0]["line"]}


def _file(source: Data, placeholder: str) -> str:
    return file_word(source) if paths_among(source) else placeholder
