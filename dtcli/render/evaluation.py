"""Reports on how well a tree predicts."""

from collections.abc import Iterator, Sequence

from dtcli.evaluate.confusion import Confusion
from dtcli.evaluate.score import Score
from dtcli.evaluate.validation import Evaluation
from dtcli.render.confusion import GLANCEABLE_CLASSES, confusion_lines, matrix_lines
from dtcli.render.grid import grid
from dtcli.render.screen import Screen, Span
from dtcli.render.text import amount, counted, decimal, percent

COUNTS = {"tp": "TP", "fn": "FN", "fp": "FP", "tn": "TN"}
RATES = {"tp_rate": "TP rate", "fn_rate": "FN rate", "fp_rate": "FP rate", "tn_rate": "TN rate"}
QUALITIES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "mcc": "MCC",
    "roc_area": "ROC area",
    "prc_area": "PRC area",
}


def fit_lines(fit: Confusion, classes: Sequence[str], screen: Screen) -> Iterator[str]:
    heading = screen.paint("Fit on the training rows:", "bold")
    yield f"{heading} {percent(fit.accuracy)} ({_correct(fit)})"
    yield from screen.paragraph(
        "The tree has seen these rows. For accuracy on new ones, use dtree eval.", "dim"
    )
    if len(classes) <= GLANCEABLE_CLASSES:
        yield ""
        yield from matrix_lines(fit, classes, screen)


def evaluation_lines(evaluation: Evaluation, title: str, screen: Screen) -> Iterator[str]:
    yield from screen.paragraph(title, "bold")
    yield ""
    summary = list(_summary(evaluation))
    names, figures = (max(len(row[column]) for row in summary) for column in (0, 1))
    for name, figure, remark in summary:
        lead = Span(f"{name:<{names}}  {figure:>{figures}}  ", "bold" if name == "Accuracy" else "")
        words = [Span(f"{word} ", "dim") for word in remark.split()]
        yield from screen.wrap(words, lead, Span(" " * len(lead.text)))
    yield ""
    yield screen.paint("Each class against the rest", "bold underline")
    yield from _class_table(evaluation.score, evaluation.classes, COUNTS | RATES, screen)
    yield ""
    yield from _class_table(evaluation.score, evaluation.classes, QUALITIES, screen)
    yield ""
    yield from confusion_lines(evaluation.score.confusion, evaluation.classes, screen)


def _summary(evaluation: Evaluation) -> Iterator[tuple[str, str, str]]:
    score, folds = evaluation.score, evaluation.accuracies
    confusion, errors, (low, high) = score.confusion, score.errors, score.interval
    yield "Accuracy", percent(confusion.accuracy), _correct(confusion)
    yield "  95% interval", "", f"{percent(low)} to {percent(high)}"
    if len(folds) > 1:
        spread = f"{percent(min(folds))} to {percent(max(folds))}, SD {percent(evaluation.deviation)}"
        yield "  over the folds", "", spread
    yield "Baseline", percent(score.baseline), "always answering the majority class"
    yield "Kappa", decimal(confusion.kappa, 4), "0 is chance, 1 is perfect"
    yield "Mean absolute error", decimal(errors["mae"], 4), "of the class probabilities"
    yield "Root mean squared error", decimal(errors["rmse"], 4), ""
    yield "Relative absolute error", percent(errors["rae"]), "100% is no better than the class shares"
    yield "Root relative squared error", percent(errors["rrse"]), ""
    yield "Leaves", amount(evaluation.leaves), "mean over the folds" if len(evaluation.trials) > 1 else ""


def _class_table(
    score: Score, classes: Sequence[str], columns: dict[str, str], screen: Screen
) -> Iterator[str]:
    cells = [map(amount if key in COUNTS else decimal, score.per_class[key].tolist()) for key in columns]
    body = [list(map(Span, row)) for row in zip(map(screen.text, classes), *cells, strict=True)]
    average = score.weighted_average
    footer = [
        Span("weighted mean"),
        *(Span(decimal(average[key]) if key in average else "") for key in columns),
    ]
    return grid(screen, ["class", *columns.values()], body, footer)


def _correct(confusion: Confusion) -> str:
    return f"{amount(confusion.correct)} of {counted(confusion.total, 'row')} right"
