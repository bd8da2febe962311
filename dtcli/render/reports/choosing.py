"""The reports of compare and tune."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from dtcli.evaluate.choosing.comparison import LEVEL, VERDICTS, Comparison, DataSetResults
from dtcli.evaluate.choosing.scoring import Scoring
from dtcli.evaluate.choosing.tuning import Tuning
from dtcli.learn.metrics import ACCURACY, COST, RMSE, ROC_AREA, Metric
from dtcli.learn.tuning.findings import Findings
from dtcli.options.values import either
from dtcli.render.reports.document import (
    Document,
    Figures,
    Heading,
    Prose,
    Summary,
    SummaryRow,
    Verbatim,
    worded,
)
from dtcli.render.reports.evaluation import headline_figures
from dtcli.render.text import amount, capitalised, counted, decimal, percent, printable
from dtcli.render.words import quantity


def comparison_report(comparison: Comparison, title: str, subject: str = "setting") -> Document:
    """`subject` heads the settings' names."""
    files, row = comparison.files, "row" if comparison.folds else "test row"
    report: Document = [Heading(title, 1)]
    for file in files:
        lead = f"{file.data}, " if comparison.folds else ""
        report.append(Prose(lead + counted(file.rows, row)))
        report += [Prose(file.resampling.sentence)] if file.resampling else []
        report.append(_results_table(file, subject))
    if len(files) > 1:
        report += [Prose(f"Over the {len(files)} files"), _summary_table(comparison, subject)]
    if len(results := files[0].results) > 1:
        on_cost = " Settings with the same costs are tested on cost." if comparison.may_go_by_cost else ""
        on_time = "" if results[0].errors else " Time is for learning one model."
        tests = either([*dict.fromkeys(str(it.test_name) for it in results[1:])])
        report.append(
            Prose(
                f"p is from {tests} against the first setting. Another is "
                f"called better or worse where p < {LEVEL}.{on_time}{on_cost}"
            )
        )
    return report


def _results_table(file: DataSetResults, subject: str) -> Figures:
    results, metric = file.results, file.metric
    write = _writer(metric, results[0].figure or file.baseline)
    if errors := [it.errors for it in results if it.errors]:
        error = "error" if metric == ACCURACY else metric.title
        figures = {
            f"training {error}": [it[0] for it in errors],
            f"held-out {error}": [it[1] for it in errors],
        }
        baseline = ["", write(1 - file.baseline if metric == ACCURACY else file.baseline)]
    else:
        figures = {metric.title: [it.figure for it in results]}
        baseline = [write(file.baseline)]
    costs = [it.mean_costs.get("cost", math.nan) for it in results]
    columns = {
        **{name: [*map(write, column)] for name, column in figures.items()},
        "SD": [write(it.deviation) for it in results],
        **({"cost": [*map(decimal, costs)]} if metric != COST and not all(map(math.isnan, costs)) else {}),
        "leaves": [f"{it.leaves:,.1f}" for it in results],
        "time": [_time(it.seconds) for it in results],
        "p": [_p_value(it.test.p) if it.test else "" for it in results],
        "": [it.verdict if it.verdict in ("better", "worse") else "" for it in results],
    }
    if errors:  # no room for both
        del columns["time"]
    if math.isnan(results[0].deviation):
        del columns["SD"]
    header = [subject, *columns]
    rows = [[it.name, *cells] for it, *cells in zip(results, *columns.values(), strict=True)]
    constant = "the mean" if metric.for_numbers else "majority class" if metric == ACCURACY else "one leaf"
    last = [constant, *baseline, *[""] * (len(columns) - len(baseline))]
    return Figures(header, [*rows, last], words=[len(columns)])


def _writer(metric: Metric, scale: float) -> Callable[[float], str]:
    if metric.for_numbers or metric == COST:
        return partial(quantity, scale=scale)
    return percent if metric == ACCURACY else decimal


def _time(seconds: float) -> str:
    return worded(f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms", seconds)


def _p_value(p: float) -> str:
    return worded("<0.001", p) if p < 0.001 else decimal(p)


def _summary_table(comparison: Comparison, subject: str) -> Figures:
    results = comparison.summary
    columns = {subject: [it["name"] for it in results]}
    if not (metric := comparison.files[0].metric).for_numbers:
        columns[metric.title] = [_writer(metric, results[0][metric.key])(it[metric.key]) for it in results]
    columns["leaves"] = [f"{it['leaves']:,.1f}" for it in results]
    columns |= {word: ["", *(str(it[word]) for it in results[1:])] for word in VERDICTS}
    return Figures(list(columns), list(zip(*columns.values(), strict=True)))


def tuning_report(tuning: Tuning, title: str, names: Sequence[str], command: str) -> Document:
    """`names` are those of the candidates."""
    findings, evaluation = tuning.findings, tuning.evaluation
    best, chosen, metric = findings.best, findings.chosen, findings.metric
    loss, write = {ACCURACY: "error", RMSE: "MSE"}.get(metric, metric.title), _writer(metric, best.loss)

    def shown(figure: float) -> str:
        return write(1 - figure if metric == ROC_AREA else figure)

    columns = {"setting": names, loss: [shown(it.loss) for it in findings.tried]}
    if chosen is not findings.smallest and metric != ROC_AREA:
        columns[ROC_AREA.title] = [decimal(it.roc_area) for it in findings.tried]
    columns["leaves"] = [f"{it.leaves:,.1f}" for it in findings.tried]
    if findings.unseen:
        columns["rows"] = [f"{it.rows:,}" for it in findings.tried]
    columns[""] = ["chosen" if it is chosen else "best" if it is best else "" for it in findings.tried]
    rows, marked = [*zip(*columns.values(), strict=True)], [findings.tried.index(chosen)]
    within = f"{loss} {'down' if metric == ROC_AREA else 'up'} to {shown(findings.limit)}"
    return [
        Heading(title, 1),
        Figures(list(columns), rows, words=[len(columns) - 1], marked=marked),
        Prose(
            f"{_choice(findings, within)} Those figures guided the choice, so they flatter it. "
            + _testing(tuning)
        ),
        Summary(_tuned_figures(tuning)),
        *([Prose(evaluation.resampling.sentence)] if evaluation.resampling else []),
        Prose("To learn the same tree:"),
        Verbatim(lambda _screen: [printable(command)]),
    ]


def _testing(tuning: Tuning) -> str:
    if unseen := tuning.findings.unseen:
        return (
            "The table is large, so one held-out part took the place of folds, and only the most promising "
            "settings learnt from more than a sample. These figures come from training the chosen one on "
            f"{len(unseen.train):,} rows, and testing it on {len(unseen.test):,} that the search never saw:"
        )
    return (
        f"These come from running the search again in each of {len(tuning.evaluation.folds)} folds, and "
        "testing on rows that it never saw:"
    )


def _choice(findings: Findings, within: str) -> str:
    if findings.chosen is findings.smallest:
        return f"The smallest tree with {within} is chosen, as not measurably worse than the best."
    if findings.chosen.leaves < 2:
        return "One leaf is chosen, since no tree does better by more than luck."
    return f"The smallest tree with {within} hardly ranks the rows, so one that ranks them well is chosen."


def _tuned_figures(tuning: Tuning) -> list[SummaryRow]:
    evaluation, findings, (metric, positive) = tuning.evaluation, tuning.findings, tuning.scoring
    figures, added = headline_figures(evaluation), [] if metric in (ACCURACY, COST, RMSE) else [metric]
    if not added and findings.chosen is not findings.smallest:
        added = [ROC_AREA]
    for it in added:
        figure = Scoring(it, positive).of(evaluation)
        figures.append((capitalised(it.title), _writer(it, figure)(figure), ""))
    return [*figures, ("Leaves", amount(tuning.model.leaves), "in the chosen tree, learnt from all the rows")]
