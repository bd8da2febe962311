"""The report on how well a model predicts rows that it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dtcli.evaluate.deciding import Ranked
from dtcli.evaluate.metrics.confusion import Confusion
from dtcli.evaluate.metrics.residuals import Residuals
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.validation import Evaluation
from dtcli.render.reports.document import (
    Block,
    ConfusionMatrix,
    Document,
    Figures,
    Heading,
    Prose,
    Summary,
    SummaryRow,
)
from dtcli.render.reports.fit import MOST_CLASSES, cost_figures, cost_matrix, rows_right
from dtcli.render.reports.ranking import decision_blocks, measure_figures, ranking_blocks
from dtcli.render.terminal.matrix import FEW_CLASSES
from dtcli.render.text import amount, counted, decimal, percent
from dtcli.render.words import quantity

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
SIZES = {"tree": "Leaves", "ensemble": "Leaves of all the trees", "rule set": "Rules"}
LISTED_MISTAKES = 5


def evaluation_report(evaluation: Evaluation, title: str, ranked: Ranked | None = None) -> Document:
    """With `ranked`, it has the tables of the class of interest."""
    score, classes, folds = evaluation.score, evaluation.classes, evaluation.folds
    size = (
        SIZES.get(folds[0].kind, "Size"),
        amount(evaluation.leaves),
        f"mean over the {_folds_word(evaluation)}" if len(folds) > 1 else "",
    )
    summary = [
        *_figures(evaluation),
        *(measure_figures(score, ranked.label if ranked else None) if isinstance(score, Score) else []),
        *_bias_and_variance(evaluation),
        *cost_figures(evaluation.mean_costs),
        size,
    ]
    report: Document = [
        Heading(title, 1, ruled=False),
        *([Prose(evaluation.resampling.sentence)] if evaluation.resampling else []),
        *(decision_blocks(ranked) if ranked else []),
        Summary(summary),
    ]
    if isinstance(score, Score):
        report += [
            _class_table(score, classes, COUNTS | RATES, "Each class against the rest"),
            _class_table(score, classes, QUALITIES),
            *confusion_blocks(score.confusion, classes),
            *cost_matrix(evaluation.costs, classes),
            *(ranking_blocks(ranked) if ranked else []),
        ]
    return report


def confusion_blocks(confusion: Confusion, classes: Sequence[str]) -> Iterator[Block]:
    if len(classes) <= MOST_CLASSES:
        yield ConfusionMatrix(classes, confusion.matrix, "Confusion matrix")
    else:
        yield Prose(f"{len(classes):,} classes are too many to draw. --format json has the confusion matrix.")
    if len(classes) > FEW_CLASSES and (mistakes := confusion.mistakes(LISTED_MISTAKES)):
        rows = [
            [classes[actual], classes[predicted], amount(weight)] for actual, predicted, weight in mistakes
        ]
        yield Figures(["actual", "predicted", "rows"], rows, words=[1], caption="Commonest mistakes")


def headline_figures(evaluation: Evaluation) -> list[SummaryRow]:
    """The accuracy or the error, as far as its baseline, and the costs."""
    figures = list(_figures(evaluation))
    end = next(at for at, (name, _, _) in enumerate(figures) if name.strip().lower() == "baseline")
    return [*figures[: end + 1], *cost_figures(evaluation.mean_costs)]


def _figures(evaluation: Evaluation) -> Iterator[SummaryRow]:
    score = evaluation.score
    return _accuracies(score, evaluation) if isinstance(score, Score) else _errors(score, evaluation)


def _accuracies(score: Score, evaluation: Evaluation) -> Iterator[SummaryRow]:
    confusion, errors, (low, high) = score.confusion, score.errors, score.interval
    yield "Accuracy", percent(confusion.accuracy), rows_right(confusion)
    yield "  95% interval", "", f"{percent(low)} to {percent(high)}"
    yield from _spread(evaluation, percent)
    yield "Baseline", percent(score.baseline), "always answering the majority class"
    yield "Kappa", decimal(confusion.kappa, 4), "0 is chance, 1 is perfect"
    yield "Mean absolute error", decimal(errors["mae"], 4), "of the class probabilities"
    yield "Root mean squared error", decimal(errors["rmse"], 4), ""
    yield from _relative(errors, "the class shares")


def _errors(residuals: Residuals, evaluation: Evaluation) -> Iterator[SummaryRow]:
    figures = residuals.figures
    write = partial(quantity, scale=figures["rmse"] or figures["baseline"])
    yield "Root mean squared error", write(figures["rmse"]), f"on {counted(residuals.total, 'row')}"
    yield from _spread(evaluation, write)
    yield "  baseline", write(figures["baseline"]), "always answering the mean"
    yield "Mean absolute error", write(figures["mae"]), ""
    yield "  baseline", write(figures["baseline_mae"]), ""
    yield from _relative(figures, "the mean")
    yield "Correlation", decimal(figures["correlation"], 4), "of the answers with the true values"
    yield "R²", decimal(figures["r2"], 4), "the share of the variance explained"


def _folds_word(evaluation: Evaluation) -> str:
    return "splits" if evaluation.method == "split" else "folds"


def _spread(evaluation: Evaluation, write: Callable[[float], str]) -> Iterator[SummaryRow]:
    if len(folds := evaluation.headlines) > 1 and evaluation.method != "leave-one-out":
        spread = f"{write(min(folds))} to {write(max(folds))}, SD {write(evaluation.deviation)}"
        yield f"  over the {_folds_word(evaluation)}", "", spread
    if evaluation.repeats > 1 and evaluation.method == "folds":
        repeats = evaluation.by_repeat
        yield "  over the repeats", "", f"{write(min(repeats))} to {write(max(repeats))}"


def _bias_and_variance(evaluation: Evaluation) -> Iterator[SummaryRow]:
    if parts := evaluation.bias_variance:
        error, bias, variance = (
            percent(parts[key]) if evaluation.classes else quantity(parts[key], parts["error"])
            for key in ("error", "bias", "variance")
        )
        yield "Error rate" if evaluation.classes else "Mean squared error", error, ""
        yield "  squared bias and noise", bias, "stays, whichever rows train the tree"
        yield "  variance", variance, "comes of the choice of training rows"


def _relative(errors: dict[str, float], baseline: str) -> Iterator[SummaryRow]:
    yield "Relative absolute error", percent(errors["rae"]), f"100% is no better than {baseline}"
    yield "Root relative squared error", percent(errors["rrse"]), ""


def _class_table(score: Score, classes: Sequence[str], columns: dict[str, str], caption: str = "") -> Figures:
    cells = [map(amount if key in COUNTS else decimal, score.per_class[key].tolist()) for key in columns]
    rows, average = list(zip(classes, *cells, strict=True)), score.weighted_average
    footer = ["weighted mean", *(decimal(average[key]) if key in average else "" for key in columns)]
    return Figures(["class", *columns.values()], rows, footer=footer, caption=caption)
