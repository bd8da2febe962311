from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write
from dtcli.cli.flags import names
from dtcli.cli.learning import Choices, learning_options, read_training, spelt
from dtcli.cli.paths import FILE, STANDARD, one_of, refuse_shared_input, require_folder
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.writing import destination, format_of
from dtcli.errors import DtreeError

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.data.schema import Schema
    from dtcli.learn.settings import Settings
    from dtcli.render.charts import Chart

DEFAULT_FOLDS = 10
FORMATS = ["text", "png", "svg", "csv"]
TAKEN = {  # by each plot, besides DATA and the options for reading and learning
    "learning": ["--folds"],
    "complexity": ["--folds"],
    "roc": ["--folds", "--positive", "--model"],
    "boundary": ["--attributes"],
    "impurity": [],
}


@click.command("plot", cls=SectionedCommand)
@click.argument("kind", type=click.Choice(list(TAKEN)), metavar="KIND")
@click.argument("data", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, help="Save as .png, .svg or .csv, or as text in .txt.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="[default: by the name after -o, or text]")
@click.option(
    "--folds",
    "-x",
    type=click.IntRange(min=2),
    metavar="N",
    help=f"Cross-validate on N folds.  [default: {DEFAULT_FOLDS}]",
)
@click.option("--positive", metavar="CLASS", help="For roc: draw this class alone.")
@click.option("--model", type=FILE, metavar="MODEL", help="For roc: test this saved model on DATA.")
@click.option("--attributes", metavar="X,Y", help="For boundary: the axes.  [default: the two most tested]")
@learning_options()
@reading_options
def command(
    kind: str,
    data: Path | None,
    output: Path | None,
    form: str | None,
    folds: int | None,
    positive: str | None,
    model: Path | None,
    attributes: str | None,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Draw curves and decision boundaries.

    \b
    KIND is one of:
      learning    training and held-out error, by the number of training rows
      complexity  the same by the number of leaves: the picture of overfitting
      roc         ROC and precision-recall curves
      boundary    the regions of a tree that learns from two attributes
      impurity    entropy, Gini index and error side by side; takes no DATA

    \b
    Examples:
      dtree plot complexity credit-g.arff
      dtree plot boundary iris.arff --attributes petallength,petalwidth -o iris.png
      dtree plot roc vote.arff --format csv
    """
    from dtcli.render.charts import impurity_chart

    own = {"--folds": folds, "--positive": positive, "--model": model, "--attributes": attributes}
    given = [option for option, value in own.items() if value is not None]
    training = [spelt(flag) for flag, _ in learning.given]
    _refuse_idle(f"plot {kind}", [option for option in given if option not in TAKEN[kind]])
    form = form or _format_of(output)
    if form == "png" and output is None:
        raise click.UsageError("A PNG needs a file. Name one with -o, or give -o - for standard output.")
    require_folder(output)
    refuse_overwrite(output, data, model)
    with progress():
        if kind == "impurity":
            _refuse_idle("plot impurity", ["DATA"] * bool(data) + training)
            chart = impurity_chart()
        elif model:
            _refuse_idle("--model", ["--folds"] * bool(folds) + training)
            chart = _saved_roc(model, one_of(data), reading, positive)
        else:
            pair = () if attributes is None else _pair(attributes)
            chart = _chart(
                kind, one_of(data), reading, learning.settings(), folds or DEFAULT_FOLDS, positive, pair
            )
    _put(chart, form, output or STANDARD)


def _refuse_idle(user: str, options: list[str]) -> None:
    if options:
        raise click.UsageError(f"{options[0]} would do nothing with {user}. Leave it out.")


def _format_of(output: Path | None) -> str:
    if output is None or output == STANDARD or output.suffix.lower() == ".txt":
        return "text"
    if form := format_of(output, FORMATS):
        return form
    raise click.UsageError(f"End the name {output} in .png, .svg, .csv or .txt, or give --format.")


def _pair(text: str) -> tuple[str, ...]:
    pair = names(text)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise click.UsageError(f"--attributes takes two different names, as in width,height; not {text!r}.")
    return pair


def _chart(
    kind: str,
    data: Path,
    reading: "ReadOptions",
    settings: "Settings",
    folds: int,
    positive: str | None,
    pair: tuple[str, ...],
) -> "Chart":
    from dtcli.evaluate.curves import complexity_curve, learning_curve
    from dtcli.evaluate.regions import regions
    from dtcli.evaluate.score import Score
    from dtcli.evaluate.validation import cross_validate
    from dtcli.render import charts

    table = read_training(data, reading, settings)
    schema, source = table.schema, f"{_name(data)}, {folds} folds"
    if kind == "boundary":
        return charts.boundary_chart(regions(table, settings, pair), _name(data))
    if kind == "learning":
        return charts.learning_chart(learning_curve(table, settings, folds), schema, source)
    if kind == "complexity":
        return charts.complexity_chart(*complexity_curve(table, settings, folds), schema, source)
    _require_labels(schema)
    score = cross_validate(table, settings, folds).score
    assert isinstance(score, Score)
    return charts.roc_chart(score, schema.classes, positive, source)


def _saved_roc(path: Path, data: Path, reading: "ReadOptions", positive: str | None) -> "Chart":
    from dtcli.data.read import read_like
    from dtcli.evaluate.score import Score
    from dtcli.evaluate.validation import on_test_rows
    from dtcli.model.file import load_model
    from dtcli.render.charts import roc_chart

    refuse_shared_input(path, data)
    model = load_model(path)
    schema = model.schema
    _require_labels(schema)
    score = on_test_rows(
        model, read_like(schema, data, reading, [*model.tested_attributes(), schema.class_index])
    ).score
    assert isinstance(score, Score)
    return roc_chart(score, schema.classes, positive, f"{_name(path)} on {_name(data)}")


def _require_labels(schema: "Schema") -> None:
    if schema.regression:
        raise DtreeError(
            f"ROC curves need class labels, but {schema.target.name!r} is a number. Try plot learning."
        )


def _name(path: Path) -> str:
    from dtcli.data.stream import name_of
    from dtcli.render.cards import legible

    return legible(Path(name_of(path)).name)


def _put(chart: "Chart", form: str, output: Path) -> None:
    if form == "text":
        from dtcli.render.chart_text import chart_lines
        from dtcli.render.screen import Screen

        if output == STANDARD:
            return write(chart_lines(chart, screen()))
    with destination(output) as (file, shown):
        if form == "text":
            file.write("".join(f"{line}\n" for line in chart_lines(chart, Screen())).encode())
        elif form == "csv":
            from dtcli.data.write import DelimitedWriter

            DelimitedWriter(file, shown).write(chart.columns)
        else:
            from dtcli.render.chart_image import chart_image

            file.write(chart_image(chart, form))
