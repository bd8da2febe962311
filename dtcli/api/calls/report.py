"""One document about a model and its test."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from dtcli import shell
from dtcli.api import arguments
from dtcli.api.arguments import DOCUMENT_FORMATS
from dtcli.api.calls.evaluate import Tested, run_test
from dtcli.api.files import Data, Target, file_word, paths_among
from dtcli.api.later_file import LaterFile
from dtcli.api.model import TrainedModel
from dtcli.api.request import Request
from dtcli.api.results import FILE_WIDTH, Display, Result, Scheme, flags_for
from dtcli.api.segments import tested_segments
from dtcli.api.wording import in_keywords
from dtcli.errors import SettingsError
from dtcli.evaluate.importance import importances
from dtcli.evaluate.metrics.score import Score
from dtcli.io.summary import summarise_table
from dtcli.render.charts.ranking import calibration_chart, gains_chart, lift_chart, roc_chart
from dtcli.render.proof import proof_text
from dtcli.render.reports.document import Block, Heading, Image, Prose, Verbatim, document_lines
from dtcli.render.reports.importance import ensemble_heading
from dtcli.render.reports.whole import parts
from dtcli.render.reports.whole.drift import drift_json, drift_report
from dtcli.render.terminal.screen import Screen
from dtcli.runtime.files import is_standard_output, write_lines
from dtcli.runtime.suffixes import format_for, suffix_of

MOST_SEGMENTS = 40
WITH_PICTURES = "html", "markdown"


class ReportResult(Result):
    """Its `model` is the saved one, or else that of all the rows."""

    formats, any_suffix = DOCUMENT_FORMATS, "html"
    purpose = "To repeat this report"  # of its commands

    def __init__(self, request: Request, tested: Tested | None, later: LaterFile | None = None) -> None:
        """A `later` file is for a saved model, which is `tested` on it only if some row has a class."""
        source = tested or later
        assert source and source.model
        self.model: TrainedModel = source.model
        self.data, self.options, self._request, self._tested = request.name, request.changes, request, tested
        self.scheme: Scheme = source.scheme
        learnt = self.model.learnt
        self._summary = later.summary if later else summarise_table(source.table)
        self._drift = later and drift_json(learnt, later.shifts)
        self._chosen = later.chosen() if later and not tested else None
        self._segments = None
        if learnt.kind == "tree" and (later or self.model.positive is not None):
            self._segments = tested_segments(self.model, tested and tested.figures, most=MOST_SEGMENTS)
        self._importances = importances(learnt)
        self._view = Display("tree", request["depth"], fold=True, details=request["details"])
        self.model.check(self._view)

    def to_json(self) -> dict[str, Any]:
        return {
            "data": self._summary,
            "model": self.model.learnt.size(),
            "evaluation": self._tested and self._tested.to_json(),
            **({"decision": self._chosen} if self._chosen else {}),
            "segments": self._segments and self._segments.figures,
            "drift": self._drift,
            "importance": [entry._asdict() for entry in self._importances],
            "command": next(iter(self._commands(None, "text").values())),
            "scheme": self.scheme.to_json(),
        }

    def lines(self, display: Display, screen: Screen, output: Path | None = None) -> Iterable[str]:
        """The scheme leads this report. `output` is for the command that repeats it."""
        if display.form == "json":
            return super().lines(display, screen)
        return document_lines(self._blocks(display.form, output), display.form, screen)

    def write(self, path: Path, display: Display) -> None:
        lines = self.lines(display, Screen(FILE_WIDTH), None if is_standard_output(path) else path)
        write_lines(path, lines)

    def _repr_html_(self) -> str:
        return self.export("html")

    def _blocks(self, form: str, output: Path | None) -> Iterator[Block]:
        learnt, tested = self.model.learnt, self._tested
        yield from parts.opening(learnt, self.scheme.line, self._summary)
        if not tested:
            yield from parts.untested(learnt, self._chosen)
        yield from (Heading(f"The {learnt.noun}"), *self._model_blocks(form))
        if self._segments:
            yield from (Heading("Segments"), *self._segments.blocks(form))
        if self._drift:
            yield from (Heading("What has moved since training"), *drift_report(self._drift))
        if tested:
            yield from (Heading(tested.title), *tested.document()[1:], *self._charts(tested, form))
        yield from parts.closing(self._importances, self._commands(output, form), self.purpose)

    def _charts(self, tested: Tested, form: str) -> Iterator[Block]:
        """A class has curves if the test has rows of it, and of another."""
        score, classes, ranking = tested.figures.score, tested.figures.classes, tested.ranking
        if not isinstance(score, Score):
            return
        source = Path(self.scheme.files.get("test", self.data)).name
        ranked = [
            name for name, it in zip(classes, score.rankings, strict=True) if all(len(s.values) for s in it)
        ]
        positive = self.model.positive if self.model.positive in ranked else None
        drawn = (gains_chart, lift_chart, calibration_chart) if form in WITH_PICTURES else ()
        yield from parts.charts(
            roc_chart(score, classes, positive, source) if ranked else None,
            [
                chart(score, classes, ranking.name, source)
                for chart in drawn
                if ranking and ranking.name in ranked
            ],
        )

    def _model_blocks(self, form: str) -> Iterator[Block]:
        """A tree is drawn as deep as a page can show and, unless it is small or in segments, written out."""
        learnt, view = self.model.learnt, self._view
        outline: Verbatim = self.model.block(view)
        if learnt.kind == "tree" and form in WITH_PICTURES:
            tree = learnt.trees[0].tree
            depth = parts.drawable_depth(tree, view.depth)
            if depth or not tree.branches[0]:
                yield Image(
                    "The tree",
                    cache(partial(self.model.image, "png", depth, details=view.details, caption=False)),
                )
            if tree.leaves <= parts.FEW_LEAVES or (self._segments and depth == tree.depths.max()):
                if proof := proof_text(learnt):
                    yield Prose(proof)
                return
        yield ensemble_heading(outline) if learnt.is_ensemble else outline

    def _commands(self, output: Path | None, form: str) -> dict[str, str]:
        """By where each is typed. One serves everywhere, unless a name needs a shell's own quotes."""
        request, seed = self._request, self.scheme.seed
        sources = {"model": request["model"], "data": request.data}
        sources |= {use: request[use] for use in ("test", "validation")}
        sources = {use: it for use, it in sources.items() if it is not None}
        options = [*self.scheme.options]
        if "model" not in sources:
            options.append((arguments.learning_options()["seed"], seed))
        if len(paths_among(*sources.values())) < len(sources):
            names = {use: repr(str(it)) if paths_among(it) else use for use, it in sources.items()}
            keywords = [f"{use}={name}" for use, name in names.items() if use != "data"]
            keywords += [f"{it.name}={value!r}" for it, value in options]
            return {"": f"dtcli.report({', '.join([names['data'], *keywords])})"}
        words = ["dtree", "report"]
        for use, source in sources.items():
            words += [file_word(source)] if use in ("model", "data") else [f"--{use}", file_word(source)]
        words += flags_for(options)
        if form != (format_for(output, self.formats) if output else "text"):
            words += ["--format", form]
        words += ["-o", file_word(output)] if output else []
        bash, powershell = shell.join(words, windows=False), shell.join(words, windows=True)
        return {"": bash} if bash == powershell else {"bash or zsh": bash, "PowerShell": powershell}


@in_keywords
def report(data: Data | TrainedModel, target: Target | Data = None, **options: Any) -> ReportResult:
    """What `dtree report` writes: of `data` and its `target`, or of a model and a later file.

    It takes `evaluation`'s ways to test, such as `test` or a saved `model`.
    """
    if isinstance(data, TrainedModel) or (
        target is not None and paths_among(data) and suffix_of(Path(data)) == ".json"
    ):
        if target is None or "model" in options:
            raise SettingsError("Give one model, and then the data: dtcli.report(model, data).")
        data, target, options = target, None, options | {"model": data}
    request = Request(data, options, arguments.REPORT, target)
    if request["model"] is not None:
        later = LaterFile(request)
        return ReportResult(request, later.tested(), later)
    if request.learner.kind != "tree":
        request.refuse("is for one tree, and these options don't make one", "depth", "details")
    return ReportResult(request, run_test(request, final_model=True))
