"""Measuring a model on rows that it has not seen."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from dtcli.api import arguments
from dtcli.api.files import Data, FilePath, Target, name_of, prediction_format
from dtcli.api.model import TrainedModel, load
from dtcli.api.request import Request
from dtcli.api.results import DictResult, Display, Scheme
from dtcli.api.wording import in_keywords
from dtcli.data.schema import Schema
from dtcli.data.table import Table
from dtcli.errors import SettingsError
from dtcli.evaluate import validation
from dtcli.evaluate.answers import Predictions
from dtcli.evaluate.deciding import Ranked, decided
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import Evaluation, on_split, on_test_rows
from dtcli.learn.memory import within
from dtcli.ranking.decision import Decision, asks_to_decide, top_threshold
from dtcli.ranking.positive import positive_label, positive_of
from dtcli.render.reports.document import Document
from dtcli.render.reports.evaluation import evaluation_report

if TYPE_CHECKING:
    import pandas as pd


class Tested(NamedTuple):
    figures: Evaluation
    title: str
    scheme: Scheme
    model: TrainedModel | None
    table: Table  # the rows of the request's data
    ranking: Ranked | None = None  # if there is a class of interest

    def to_json(self) -> dict[str, Any]:
        return self.figures.to_json() | (self.ranking.to_json() if self.ranking else {})

    def document(self) -> Document:
        return evaluation_report(self.figures, self.title, self.ranking)


class EvaluationResult(DictResult):
    """Its `model` is the one that was tested, or with `final_model` that of all the rows."""

    def __init__(self, tested: Tested, request: Request) -> None:
        figures, self.segments = tested.to_json(), None
        if request["segments"] and tested.model:
            from dtcli.api.segments import tested_segments

            self.segments = tested_segments(tested.model, tested.figures)
            figures["segments"] = self.segments.figures
        super().__init__(figures, tested.document, request.name, request.changes, tested.scheme)
        self._figures, self.model = tested.figures, tested.model

    def document(self, display: Display) -> Document:
        return [*super().document(display), *(self.segments.blocks(display.form) if self.segments else [])]

    def predictions(self) -> "pd.DataFrame":
        """Each test row's answer. Rows, repeats and folds count from 1."""
        from dtcli.api.answers import frame_of

        return frame_of(self._kept().blocks())

    @in_keywords
    def save_predictions(self, path: FilePath, raw: bool = False) -> None:
        from dtcli.api.calls.predict import write_rows

        write_rows(self._kept().blocks(), Path(path), prediction_format(Path(path)), raw)

    def _kept(self) -> Predictions:
        if self._figures.predictions is None:
            raise SettingsError("The predictions were not kept. Evaluate again with predictions=True.")
        return self._figures.predictions


def cross_validate(
    data: Data, target: Target = None, *, folds: int | None = 10, **options: Any
) -> EvaluationResult:
    """The `evaluation` by folds. With `folds=None`, each row is left out in turn."""
    if folds is None and options.get("repeats") == 1:
        del options["repeats"]
    return evaluation(data, target, folds=folds, leave_one_out=folds is None, **options)


@in_keywords
def evaluation(
    data: Data, target: Target = None, *, final_model: bool = False, **options: Any
) -> EvaluationResult:
    """What `dtree eval` prints: by `folds`, `leave_one_out` or `split`, on `test`, or of a `model`."""
    request = Request(data, options, arguments.EVALUATE, target)
    if request["model"] is None and request.learner.kind != "tree":
        request.refuse("is for one tree, and these options don't make one", "segments")
    return EvaluationResult(run_test(request, final_model or request["segments"]), request)


def run_test(request: Request, final_model: bool, saved: tuple[TrainedModel, Table] | None = None) -> Tested:
    """`saved` is the request's model and its rows, if the caller has read them."""
    check_test(request)
    test = request["test"]
    in_memory = request.given("predictions", "bias_variance", "cluster")
    with within(request["memory"], request.learner, in_memory), request.resources():
        if request["model"] is not None:
            model = saved[0] if saved else load(request["model"])
            label = positive_of(model.learnt, request["positive"])
            keep = _keeps_answers(request, model.learnt.schema, label)
            table = saved[1] if saved else request.test_table(model.learnt, request.data)
            figures = on_test_rows(model.learnt, table, keep=keep)
            title = f"The {model.learnt.noun} in {model.data}, tested on {request.name}"
            scheme, model = request.scheme(model), model.with_positive(request["positive"])
            return _ranked(Tested(figures, title, scheme, model, table), label, request)
        table, held_out = request.tables()
        label = positive_label(table.schema, request["positive"])
        keep = _keeps_answers(request, table.schema, label)
        if test is None:
            figures, title = _resampled(table, held_out, request, keep)
            learnt = request.learner.train(table, held_out) if final_model else None
        else:
            learnt = request.learner.train(table, held_out)
            figures = on_test_rows(learnt, request.test_table(learnt, test), table, keep=keep)
            title = f"Trained on {request.name}, tested on {name_of(test)}"
    final = TrainedModel(learnt, request.name, request.data) if learnt else None
    if request.changes.get("tune"):
        title += ", tuned on the training rows alone"
    scheme = request.scheme()
    if final:
        final = final.with_positive(request["positive"])
        final.scheme = scheme
    return _ranked(Tested(figures, title, scheme, final, table), label, request)


def _keeps_answers(request: Request, schema: Schema, label: int | None) -> bool:
    """Among many classes, the answer below a threshold depends on each row's other probabilities."""
    deciding = asks_to_decide(schema, label, request["threshold"], request["top"])
    if not deciding or len(schema.classes) == 2:
        return bool(request["predictions"])
    request.refuse("can't be kept to while deciding among more than two classes", "memory")
    return True


def _ranked(tested: Tested, label: int | None, request: Request) -> Tested:
    """--top takes one threshold for all folds, so that rows with one probability get one answer."""
    figures, threshold, top = tested.figures, request["threshold"], request["top"]
    if label is None or not isinstance(figures.score, Score):
        return tested
    if top is not None:
        threshold, _ = top_threshold(figures.score.ranking(label).scores, top)
    if threshold is not None:
        figures = decided(figures, Decision(label, threshold))
    assert isinstance(figures.score, Score)
    ranking = Ranked(figures.score, label, figures.classes[label], threshold, top)
    return tested._replace(figures=figures, ranking=ranking)


def seeds_in_words(seed: int, repeats: int) -> str:
    return f"seed {seed}" if repeats == 1 else f"{repeats} repeats, seeds {seed} to {seed + repeats - 1}"


def check_test(request: Request) -> None:
    for others in ["folds", "split"], ["repeats"], ["bias_variance", "split"]:
        request.one_way_to_test(*others, "leave_one_out", "test", "model")
    if request["model"] is not None:
        request.without_learning("validation", "cluster")
    if request.changes.get("tune") and request.given("validation"):
        raise SettingsError("--tune chooses the pruning by cross-validation. Leave out --validation.")


def _resampled(table: Table, held_out: Table | None, request: Request, keep: bool) -> tuple[Evaluation, str]:
    learner, name, split, bias = request.learner, request.name, request["split"], request["bias_variance"]
    repeats = arguments.BIAS_REPEATS if bias and not request.given("repeats") else request["repeats"]
    seeds = seeds_in_words(learner.seed, repeats)
    if split:
        figures = on_split(table, learner, split, held_out, repeats=repeats, keep=keep)
        return figures, f"Trained on {split:g}% of {name}, tested on the rest ({seeds})"
    folds = None if request["leave_one_out"] else request["folds"]
    figures = validation.cross_validate(
        table, learner, folds, held_out, repeats=repeats, keep=keep, decompose=bias
    )
    drawn = len(figures.folds) // repeats  # few times make fewer
    title = f"{drawn}-fold cross-validation on {name} ({seeds})" if folds else f"Leave-one-out on {name}"
    return figures, title
