"""The plots of error, by rows, leaves or an option's value, and of impurity."""

import numpy as np

from dtcli.data.schema import Schema
from dtcli.evaluate.choosing.comparison import DataSetResults
from dtcli.evaluate.curves import Errors, impurity_curves
from dtcli.io.write.columns import NumberColumn, OutColumn, TextColumn
from dtcli.learn.metrics import ACCURACY, RMSE
from dtcli.render.charts.chart import Axis, Chart, Panel, Series
from dtcli.render.pictures.palette import COLOURS
from dtcli.render.text import capitalised, counted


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
    ticks = dict(zip(places.tolist(), names, strict=True))
    x = Axis(subject, (-0.3, len(names) - 0.7), ticks)
    size = Series("leaves", COLOURS[2], places, leaves, "points")
    title = None if file.metric in (ACCURACY, RMSE) else file.metric.title
    panels = [
        _error_panel(x, errors, schema, title),
        Panel(x, Axis("leaves", (0, 1.08 * leaves.max())), [size]),
    ]
    figures = map(NumberColumn, ["leaves", *file.error_names], errors._replace(sizes=leaves))
    columns: list[OutColumn] = [TextColumn(subject, names, places.astype(np.int32)), *figures]
    return Chart(f"{capitalised(title or 'error')} and size by {subject}: {source}", panels, columns)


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
