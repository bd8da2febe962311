"""The report on how a model does on its own training rows."""

from collections.abc import Iterator, Mapping, Sequence

from dtcli.data.table import Floats
from dtcli.evaluate.fitting import TrainingFit
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.model.base import Model
from dtcli.render.reports.document import (
    ConfusionMatrix,
    Document,
    Figures,
    Headline,
    Remark,
    Summary,
    SummaryRow,
)
from dtcli.render.terminal.matrix import CORNER, FEW_CLASSES
from dtcli.render.text import amount, counted, decimal, percent
from dtcli.render.words import quantity

MOST_CLASSES = 50  # in a matrix
COSTS = {
    "cost": ("Mean cost", "of the wrong answers, per row"),
    "baseline_cost": ("  baseline", "always giving the cheapest answer"),
    "attribute_cost": ("Mean attribute cost", "of the values that a prediction asks for"),
}


def fit_report(fitting: TrainingFit, model: Model) -> Document:
    fit, classes = fitting.result, model.schema.classes
    if isinstance(fit, Confusion):
        measure, result = "accuracy", f"{percent(fit.accuracy)} ({rows_right(fit)})"
        figures = [
            ("accuracy", percent(fit.accuracy)),
            ("right", amount(fit.correct)),
            ("rows", amount(fit.total)),
        ]
    else:
        mae, rmse = (quantity(fit.figures[key], fit.figures["rmse"]) for key in ("mae", "rmse"))
        figures = [("RMSE", rmse), ("MAE", mae), ("R²", decimal(fit.figures["r2"], 4))]
        measure, result = "the error", ", ".join(map(" ".join, figures))
    report: Document = [
        Headline("Fit on the training rows", result, figures),
        Remark(f"The {model.noun} has seen these rows. For {measure} on new ones, use dtree eval."),
    ]
    if isinstance(fit, Confusion) and len(classes) <= FEW_CLASSES:
        report.append(ConfusionMatrix(classes, fit.matrix))
    if costs := cost_figures(fitting.mean_costs):
        report.append(Summary(costs))
    return [*report, *cost_matrix(model.costs, classes)]


def rows_right(confusion: Confusion) -> str:
    return f"{amount(confusion.correct)} of {counted(confusion.total, 'row')} right"


def cost_figures(costs: Mapping[str, float]) -> list[SummaryRow]:
    return [(COSTS[key][0], quantity(cost, cost), COSTS[key][1]) for key, cost in costs.items()]


def cost_matrix(costs: Floats | None, classes: Sequence[str]) -> Iterator[Figures]:
    if costs is not None and len(classes) <= MOST_CLASSES:
        rows = [[name, *(f"{cost:.10g}" for cost in costs[at])] for at, name in enumerate(classes)]
        yield Figures([CORNER, *classes], rows, caption="Cost matrix")
