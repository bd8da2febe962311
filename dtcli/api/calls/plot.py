"""Curves and decision boundaries."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtcli.api import arguments
from dtcli.api.arguments import PLOT_FORMATS, PLOTS
from dtcli.api.calls.predict import write_rows
from dtcli.api.files import Data, Target, check_format, name_of
from dtcli.api.model import TrainedModel, load
from dtcli.api.request import Request
from dtcli.api.results import Display, Result, Scheme
from dtcli.api.wording import in_keywords
from dtcli.data.schema import Schema
from dtcli.errors import DtreeError, SettingsError
from dtcli.evaluate.curves import complexity_curve, learning_curve
from dtcli.evaluate.metrics.score import Score
from dtcli.evaluate.regions import learnt_regions, saved_regions
from dtcli.evaluate.validation import cross_validate, on_test_rows
from dtcli.messages import suggestion
from dtcli.options.lists import names_in
from dtcli.ranking.positive import positive_label, positive_of
from dtcli.render.charts.boundary import boundary_chart
from dtcli.render.charts.chart import Chart
from dtcli.render.charts.curves import complexity_chart, impurity_chart, learning_chart
from dtcli.render.charts.ranking import calibration_chart, gains_chart, lift_chart, roc_chart
from dtcli.render.formats import DRAWN_FORMATS
from dtcli.render.terminal.screen import Screen
from dtcli.runtime.files import atomic_write, write_lines

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

RANKING_CHARTS = {
    "roc": roc_chart,
    "gains": gains_chart,
    "lift": lift_chart,
    "calibration": calibration_chart,
}


class PlotResult(Result):
    formats, any_suffix = PLOT_FORMATS, None

    def __init__(self, chart: Chart, request: Request, scheme: Scheme | None = None) -> None:
        self._chart = chart._replace(caption=scheme.line) if scheme else chart
        self.data, self.options, self.scheme = request.name, request.changes, scheme

    def figure(self) -> "Figure":
        from dtcli.render.charts.image import chart_figure

        return chart_figure(self._chart)

    def to_frame(self) -> "pd.DataFrame":
        """The points that are drawn."""
        from dtcli.api.answers import frame_of

        return frame_of([self._chart.columns])

    def to_json(self) -> dict[str, Any]:
        return dict(self.to_frame().to_dict("list"))

    def lines(self, display: Display, screen: Screen) -> Iterable[str]:
        from dtcli.render.terminal.charts import chart_lines

        if display.form != "text":
            raise SettingsError(f"A plot in {display.form} goes into a file. Use save.")
        return chart_lines(self._chart, screen)

    def write(self, path: Path, display: Display) -> None:
        if display.form == "text":
            write_lines(path, self.lines(display, Screen()))
        elif display.form == "csv":
            write_rows([self._chart.columns], path, "csv")
        else:
            image = self.image(display.form)
            with atomic_write(path) as file:
                file.write(image)

    @in_keywords
    def image(self, form: str = "png") -> bytes:
        """As png, pdf or svg."""
        from dtcli.render.charts.image import chart_image

        check_format(form, DRAWN_FORMATS)
        return chart_image(self._chart, form)

    def _repr_png_(self) -> bytes:
        return self.image()


@in_keywords
def plot(kind: str, data: Data = None, target: Target = None, **options: Any) -> PlotResult:
    """What `dtree plot` draws. `kind` is one of its kinds, such as "learning", "roc" or "gains"."""
    if kind not in PLOTS:
        raise SettingsError(f"There is no plot {kind!r}. {suggestion(kind, [*PLOTS])}")
    request = Request(data, options, arguments.PLOT, target)
    unused = [name for names in PLOTS.values() for name in names if name not in PLOTS[kind]]
    request.refuse(f"would do nothing with plot {kind}", *unused)
    if kind == "impurity":
        request.refuse("would do nothing with plot impurity", *request.changes)
        if data is not None:
            raise SettingsError("DATA would do nothing with plot impurity. Leave it out.")
        return PlotResult(impurity_chart(), request)
    if data is None:
        raise SettingsError(f"Missing argument 'DATA': plot {kind} is drawn from a table.")
    request.one_way_to_test("folds", "test")
    if kind != "learning":  # whose repeats draw other rows to learn from
        request.one_way_to_test("repeats", "test")
    request.one_way_to_test("test", "model")
    with request.resources():
        model = None
        if request["model"] is not None:
            request.without_learning("folds", "repeats")
            model = load(request["model"])
        if kind in RANKING_CHARTS:
            chart = _ranking_chart(kind, request, model)
        else:
            chart = _boundary_chart(request, model) if kind == "boundary" else _error_chart(kind, request)
    return PlotResult(chart, request, request.scheme(model))


def _boundary_chart(request: Request, model: TrainedModel | None) -> Chart:
    axes = _axes(request["attributes"])
    if model is None:
        regions = learnt_regions(request.tables()[0], request.learner, axes)
        return boundary_chart(regions, _short(request.name))
    table = request.test_table(model.learnt, request.data)
    return boundary_chart(
        saved_regions(model.learnt, table, axes), f"{_short(model.data)} on {_short(request.name)}"
    )


def _error_chart(kind: str, request: Request) -> Chart:
    typed = request.learner  # for a refusal to name
    table, source = request.tables()[0], tested_on(request, request.name)
    way = request["folds"], request["repeats"], request.shared_test_table(table.schema)
    if kind == "learning":
        return learning_chart(learning_curve(table, request.learner, *way), table.schema, source)
    return complexity_chart(*complexity_curve(table, typed, *way), table.schema, source)


def _ranking_chart(kind: str, request: Request, model: TrainedModel | None) -> Chart:
    if model is None:
        table, learner = request.tables()[0], request.learner
        _require_labels(kind, table.schema)
        label = positive_label(table.schema, request["positive"])
        if request["test"] is None:
            tested = cross_validate(table, learner, request["folds"], repeats=request["repeats"])
        else:
            learnt = learner.train(table)
            tested = on_test_rows(learnt, request.test_table(learnt, request["test"]), table)
        source = tested_on(request, request.name)
    else:
        _require_labels(kind, model.learnt.schema)
        label = positive_of(model.learnt, request["positive"])
        tested = on_test_rows(model.learnt, request.test_table(model.learnt, request.data))
        source = f"{_short(model.data)} on {_short(request.name)}"
    assert isinstance(tested.score, Score)
    positive = None if label is None else tested.classes[label]
    return RANKING_CHARTS[kind](tested.score, tested.classes, positive, source)


def tested_on(request: Request, name: str) -> str:
    """For a title: the data, and where the held-out rows come from."""
    way = f"{request['folds']} folds"
    if (time := request.reading.time) is not None:  # few times make fewer folds
        way = f"folds forward in {time}"
    if (group := request.reading.group) is not None:
        way += f", by {group}"
    if request["test"] is not None:
        way = f"tested on {_short(name_of(request['test']))}"
    repeats = f", {request['repeats']} repeats" if request["repeats"] > 1 else ""
    drawn_again = request["test"] is None or request.given("repeats")
    return f"{_short(name)}, {way}{repeats if drawn_again else ''}"


def _axes(names: Sequence[str] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    pair = tuple(names_in(names[0], ()) if len(names) == 1 else names)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise SettingsError(
            f"--attributes takes two different names, as in width,height; not {','.join(names)!r}."
        )
    return pair


def _require_labels(kind: str, schema: Schema) -> None:
    if schema.regression:
        raise DtreeError(
            f"plot {kind} needs class labels, but {schema.target.name!r} is a number. Try plot learning."
        )


def _short(name: str) -> str:
    return Path(name).name
