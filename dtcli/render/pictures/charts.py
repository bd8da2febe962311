"""What each plot shows, whether a terminal, a picture or a CSV file gets it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Floats
from dtcli.errors import DtreeError
from dtcli.evaluate.choosing.comparison import DataSetResults
from dtcli.evaluate.curves import Errors, impurity_curves, thresholds
from dtcli.evaluate.metrics.score import Score
from dtcli.io.write.columns import NumberColumn, OutColumn, TextColumn
from dtcli.learn.metrics import ACCURACY, RMSE
from dtcli.render.pictures.cards import legible
from dtcli.render.pictures.palette import COLOURS, LINE, commonest
from dtcli.render.text import counted, decimal


class Axis(NamedTuple):
    label: str
    limits: tuple[float, float]
    ticks: dict[float, str] | None = None  # None: round numbers
    log: bool = False
    thresholds: dict[float, str] | None = None  # named on the opposite side, the weightiest first


class Series(NamedTuple):
    name: str
    colour: str
    x: Floats
    y: Floats
    style: Literal["curve", "points", "dots", "mark", "guide"] = (
        "curve"  # points are joined, and dots are not
    )


class Ground(NamedTuple):
    """Cells behind the series."""

    x_edges: Floats
    y_edges: Floats
    owners: Column  # by y and x: the position of the series whose colour the cell takes
    borders: Floats  # lines between regions, each as two points


class Panel(NamedTuple):
    x: Axis
    y: Axis
    series: list[Series]
    ground: Ground | None = None


class Chart(NamedTuple):
    title: str
    panels: list[Panel]
    columns: Sequence[OutColumn]
    caption: str = ""  # what it takes to draw it again


def learning_chart(errors: Errors, schema: Schema, source: str) -> Chart:
    panel = _error_panel(Axis("training rows", (0, errors.sizes[-1] * 1.03)), errors, schema)
    return Chart(f"Error by training rows: {source}", [panel], _error_columns("rows", errors, schema))


def complexity_chart(errors: Errors, pruned: Errors, schema: Schema, source: str) -> Chart:
    most = max(errors.sizes[-1], 2)
    steps = [step * 10**power for power in range(9) for step in ((1, 2, 5) if most < 1000 else (1,))]
    ticks: dict[float, str] = {
        step: f"{step:,}" for step in (steps if most > 10 else range(1, 11)) if step <= most
    }
    panel = _error_panel(Axis("leaves", (0.95, most * 1.05), ticks, log=most > 30), errors, schema)
    name = f"held out, as pruned ({counted(round(pruned.sizes[0], 1), 'leaf', 'leaves')})"
    panel.series.append(Series(name, COLOURS[2], pruned.sizes, pruned.held_out * _unit(schema), "mark"))
    columns = _error_columns("leaves", Errors(*map(np.append, errors, pruned)), schema)
    kinds = TextColumn("tree", ["subtree", "pruned"], np.array([0] * len(errors.sizes) + [1], np.int32))
    return Chart(f"Error by tree size: {source}", [panel], [*columns, kinds])


def variation_chart(file: DataSetResults, subject: str, schema: Schema, source: str) -> Chart:
    """The values stand evenly apart, in the order given, since they need not be numbers."""
    names, places = [it.name for it in file.results], np.arange(len(file.results), dtype=float)
    errors = Errors(places, *np.array([it.errors for it in file.results]).T)
    leaves = np.array([it.leaves for it in file.results])
    ticks = dict(zip(places.tolist(), map(legible, names), strict=True))
    x = Axis(subject, (-0.3, len(names) - 0.7), ticks)
    size = Series("leaves", COLOURS[2], places, leaves, "points")
    title = None if file.metric in (ACCURACY, RMSE) else file.metric.title
    panels = [
        _error_panel(x, errors, schema, title),
        Panel(x, Axis("leaves", (0, 1.08 * leaves.max())), [size]),
    ]
    figures = map(NumberColumn, ["leaves", *file.error_names], errors._replace(sizes=leaves))
    columns: list[OutColumn] = [TextColumn(subject, names, places.astype(np.int32)), *figures]
    shown = title[0].upper() + title[1:] if title else "Error"
    return Chart(f"{shown} and size by {subject}: {source}", panels, columns)


def _unit(schema: Schema) -> int:
    return 1 if schema.regression else 100


def _error_panel(x: Axis, errors: Errors, schema: Schema, metric: str | None = None) -> Panel:
    unit = 1 if metric else _unit(schema)
    training, held_out = errors.training * unit, errors.held_out * unit
    label = metric or ("root mean squared error" if schema.regression else "error (%)")
    series = [
        Series("training", COLOURS[0], errors.sizes, training, "points"),
        Series("held out", COLOURS[1], errors.sizes, held_out, "points"),
    ]
    return Panel(x, Axis(label, (0, 1.08 * max(training.max(), held_out.max()) or 1)), series)


def _error_columns(size: str, errors: Errors, schema: Schema) -> list[OutColumn]:
    measure = "rmse" if schema.regression else "error"
    return list(map(NumberColumn, [size, f"training_{measure}", f"held_out_{measure}"], errors))


def ranked_classes(score: Score, classes: Sequence[str], positive: str | None) -> tuple[list[int], list[int]]:
    """The classes that have a curve, or just the `positive` one; and those of them that are drawn."""
    labels = [
        label
        for label, ranking in enumerate(score.rankings)
        if positive in (None, classes[label]) and all(len(side.values) for side in ranking)
    ]
    if not labels:
        raise DtreeError("A curve needs test rows both of its class and of another, but one kind is absent.")
    return labels, [labels[at] for at in commonest(score.confusion.actual[labels])]


def roc_chart(score: Score, classes: Sequence[str], positive: str | None, source: str) -> Chart:
    """Each class against the rest, or just the `positive` one."""
    labels, drawn = ranked_classes(score, classes, positive)
    curves = {label: thresholds(score.rankings[label]) for label in labels}
    roc, prc = [], []
    for label, colour in zip(drawn, COLOURS, strict=False):
        name, ranking = legible(classes[label]), score.rankings[label]
        _, alarms, recall, precision = curves[label]
        roc.append(Series(f"{name} (area {decimal(ranking.roc_area)})", colour, alarms, recall))
        steps = recall.repeat(2)[1:-1], precision[1:].repeat(2)  # whose area is the average precision
        prc.append(Series(f"{name} (area {decimal(ranking.prc_area)})", colour, *steps))
    roc.append(Series("chance (area 0.500)", LINE, np.array([0.0, 1.0]), np.array([0.0, 1.0]), "guide"))
    unit = -0.02, 1.02
    panels = [
        Panel(Axis("false positive rate", unit), Axis("true positive rate", unit), roc),
        Panel(Axis("recall", unit), Axis("precision", unit), prc),
    ]
    owners = np.repeat(labels, [len(curve.recall) for curve in curves.values()]).astype(np.int32)
    figures = map(
        NumberColumn, curves[labels[0]]._fields, map(np.concatenate, zip(*curves.values(), strict=True))
    )
    which = f" of the {len(drawn)} commonest classes" if len(drawn) < len(labels) else ""
    title = f"ROC and precision-recall curves{which}: {source}"
    return Chart(title, panels, [TextColumn("class", classes, owners), *figures])


def impurity_chart() -> Chart:
    shares, measures = impurity_curves()
    names = "entropy (bits)", "Gini index", "classification error"
    series = [
        Series(name, colour, shares, y)
        for name, colour, y in zip(names, COLOURS, measures.values(), strict=False)
    ]
    panel = Panel(Axis("share of one class, p", (0, 1)), Axis("impurity", (0, 1.04)), series)
    columns = [NumberColumn("p", shares), *map(NumberColumn, measures, measures.values())]
    return Chart("Impurity of a node with two classes", [panel], columns)
