"""Choosing what to show of a saved model."""

from functools import partial
from typing import Any

from dtcli.api.arguments import TABLE_FORMATS, reading_options
from dtcli.api.files import Data, FilePath
from dtcli.api.model import TrainedModel, load
from dtcli.api.results import DictResult, Display, Result
from dtcli.errors import SettingsError
from dtcli.options.values import either
from dtcli.render.formats import check_view


class Importances(DictResult):
    formats = ("tree", *TABLE_FORMATS[1:])

    def __init__(self, model: TrainedModel) -> None:
        from dtcli.api.request import model_scheme
        from dtcli.evaluate.importance import importances
        from dtcli.render.reports.importance import importance_report

        found = importances(model.learnt)
        figures, report = {"attributes": [it._asdict() for it in found]}, partial(importance_report, found)
        super().__init__(figures, report, model.data, model.options, model_scheme(model))

    def check(self, display: Display) -> None:
        if display.form not in self.formats or display._replace(fold=False) != Display(display.form):
            others = f"--tree, -o and --format {either(self.formats[1:])}"
            raise SettingsError(f"--importance takes no other option but {others}.")


def to_show(
    model: FilePath,
    data: Data,
    form: str,
    tree: int | None = None,
    positive: str | None = None,
    segments: bool = False,
    importance: bool = False,
    **reading: Any,
) -> Result:
    """The model or one `tree` of it, with histograms of any `data`; or else a table about it."""
    if segments and importance:
        raise SettingsError("--segments prints a table of its own. Leave out --importance.")
    if data and importance:
        raise SettingsError("--importance is of the training rows, and takes no DATA. Leave it out.")
    if reading and not data:
        raise SettingsError(f"{reading_options()[next(iter(reading))].label} is for DATA. Leave it out.")
    chosen = load(model).member(tree).with_positive(positive)
    if segments:
        return chosen.segments(data, **reading)
    if importance:
        return Importances(chosen)
    if not data:
        return chosen
    check_view(form, None, False, histograms=True)
    return chosen.with_histograms(data, **reading)
