"""Learning a model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.api import arguments
from dtcli.api.arguments import HISTOGRAMS, IMAGE_FORMATS
from dtcli.api.files import Data, Target
from dtcli.api.model import TrainedModel
from dtcli.api.request import Request
from dtcli.api.results import Display, Result
from dtcli.api.wording import in_keywords
from dtcli.errors import SettingsError
from dtcli.learn.memory import within
from dtcli.model.base import kind_named
from dtcli.ranking.positive import with_positive
from dtcli.render.formats import check_view, unsuited_option
from dtcli.render.terminal.screen import Screen

if TYPE_CHECKING:
    from dtcli.evaluate.fitting import TrainingFit
    from dtcli.render.reports.document import Document

WITH_FIT = ["tree", *arguments.MARKUP_FORMATS, "json"]  # the other formats hold the model alone


class TrainingResult(Result):
    """A model, and its fit to the rows that it was learnt from."""

    formats = arguments.TRAIN_FORMATS

    def __init__(self, model: TrainedModel, rows: int, fit: "TrainingFit | None", request: Request) -> None:
        self.model, self.rows, self._fit = model, rows, fit
        self.data, self.options = request.name, request.changes
        self.scheme = model.scheme

    def to_json(self) -> dict[str, Any]:
        model = self.model.learnt
        figures = {
            "rows": self.rows,
            "class": model.schema.target.name,
            "classes": model.schema.classes or None,
            "chosen_alpha": model.settings.get("chosen_alpha"),
            "left_out": model.settings.get("left_out"),
            "search": model.settings.get("search"),
            "out_of_bag_error": getattr(model, "out_of_bag_error", None),
            "cost_matrix": model.costs,
            **model.size(),
            "training": self._fit and self._fit.to_json(),
            "scheme": self.scheme and self.scheme.to_json(),
        }
        return {key: value for key, value in figures.items() if value is not None}

    def document(self, display: Display) -> "Document":
        from dtcli.render.reports.fit import fit_report

        model, view = self.model.learnt, self.model.block(display._replace(form="tree"))
        report: Document = [view]
        if model.is_ensemble and display.form != "tree":
            from dtcli.render.reports.importance import ensemble_report

            report = ensemble_report(view, model)
        return [*report, *(fit_report(self._fit, model) if self._fit else [])]

    def write(self, path: Path, display: Display) -> None:
        if display.form in IMAGE_FORMATS:
            return self.model.write(path, display)
        return super().write(path, display)

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        if display.form in WITH_FIT:
            return super().lines(display, screen)
        return self.model.lines(display, screen)


def train(data: Data, target: Target = None, **options: Any) -> TrainedModel:
    """Learn to predict the column `target`: by default, the last."""
    return training(data, target, fit=False, **options).model


@in_keywords
def training(
    data: Data, target: Target = None, *, fit: bool = True, histograms: bool = False, **options: Any
) -> TrainingResult:
    """What `dtree train` prints. Without `fit`, the model is not tested on its training rows."""
    request = Request(data, options, arguments.TRAIN, target)
    with within(request["memory"], request.learner, request.given("split")), request.resources():
        table, held_out = request.tables()
        if request["split"] is None:
            model = request.learner.train(table, held_out)
        else:
            from dtcli.learn.part import TrainingPart
            from dtcli.learn.training import TrainingData

            part = TrainingPart(TrainingData(table, held_out), request["split"], request.learner.seed)
            model, table = part.train(request.learner), part.table()
        model = with_positive(model, request["positive"])
        if any(it.kind == "date" or it.is_year for it in table.schema.attributes):  # spares an import
            from dtcli.evaluate.calendar import dates_cut, note_dates

            note_dates(dates_cut(model), model.noun)
        figures = None
        if fit:
            from dtcli.evaluate.fitting import TrainingFit

            figures = TrainingFit.of(model, table, request.learner)
    trained = TrainedModel(model, request.name, data)
    trained.scheme = request.scheme()
    if HISTOGRAMS.given(histograms):
        trained = trained.with_histograms(table)
    return TrainingResult(trained, len(table), figures, request)


def check_ahead(display: Display, options: Mapping[str, Any], path: Path | None) -> None:
    """Refuse, before the work, a display that the model won't have. `path` is the file that it is for."""
    kind = Request(None, options, [HISTOGRAMS, *arguments.TRAIN]).learner.kind
    form = "tree" if display.form in arguments.MARKUP_FORMATS else display.form
    check_view(form, display.depth, display.show_missing, display.details, "histograms" in options)
    if option := unsuited_option(kind, display.form, display.depth, display.show_missing, display.details):
        option = f"-o {path}" if path and option.startswith("--format") else option
        is_ensemble = kind_named(kind).is_ensemble
        advice = " Save the model as .json, and use dtree show --tree K." if is_ensemble else ""
        raise SettingsError(f"{option} needs one tree, and these options don't make one.{advice}")
