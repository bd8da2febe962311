from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.learning import (
    Choices,
    check_validation,
    learning_options,
    read_validation,
    spelt,
    validation_option,
)
from dtcli.cli.paths import FILE, STANDARD, one_of, refuse_shared_input, require_folder, weka_data_option
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.recipes import read_for, recipe_of, seeds_of
from dtcli.cli.resources import cluster_option, memory_option
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import format_option
from dtcli.cli.writing import destination, format_of, raw_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.data.table import Table
    from dtcli.evaluate.answers import Predictions
    from dtcli.evaluate.validation import Evaluation
    from dtcli.model.predictor import Predictor

DEFAULT_FOLDS = 10
BIAS_REPEATS = 10
PREDICTION_FORMATS = ["csv", "tsv", "jsonl", "arff"]


class _Way(NamedTuple):
    """How to test."""

    folds: int | None  # None leaves one row out
    split: float | None
    test: Path | None
    repeats: int
    keep: bool
    decompose: bool


def _percentage(_ctx: click.Context, _option: click.Parameter, percent: float | None) -> float | None:
    if percent is not None and not 1 <= percent < 100:
        raise click.BadParameter(
            f"it must be a percentage, at least 1 and below 100, such as 66; not {percent:g}."
        )
    return percent


@click.command("eval", cls=SectionedCommand)
@click.argument("data", type=FILE, required=False, metavar="DATA")
@click.option(
    "--folds",
    "-x",
    type=click.IntRange(min=2),
    metavar="N",
    help=f"Cross-validate on N stratified folds.  [default: {DEFAULT_FOLDS}]",
)
@click.option("--leave-one-out", "--loo", is_flag=True, help="Cross-validate with a fold for each row.")
@click.option(
    "--split",
    "-split-percentage",
    type=float,
    callback=_percentage,
    metavar="PERCENT",
    help="Train on this share of DATA, and test on the rest.",
)
@click.option("--test", "-T", type=FILE, help="Train on DATA, and test on this file.")
@click.option("--model", "-l", type=FILE, metavar="MODEL", help="Test this saved model on DATA.")
@click.option(
    "--repeats",
    type=click.IntRange(min=1),
    metavar="N",
    help="Draw the folds or the split N times, on N seeds.",
)
@click.option(
    "--bias-variance",
    is_flag=True,
    help=f"Part the error into bias and variance, over {BIAS_REPEATS} repeats.",
)
@click.option("--tune", is_flag=True, help="Search for the settings, as tune does, in each training set.")
@click.option("--predictions", type=FILE, help="Write each test row's answer here; with -, print only them.")
@raw_option
@format_option("table", "json")
@click.option("-o", "-d", "--output", type=FILE, metavar="MODEL", help="Also save the tree of all of DATA.")
@learning_options()
@memory_option
@cluster_option
@validation_option
@reading_options
@weka_data_option
@click.option("-no-cv", is_flag=True, hidden=True)
def command(
    data: Path | None,
    weka_data: Path | None,
    folds: int | None,
    leave_one_out: bool,
    split: float | None,
    test: Path | None,
    model: Path | None,
    repeats: int | None,
    bias_variance: bool,
    tune: bool,
    predictions: Path | None,
    raw: bool,
    form: str,
    output: Path | None,
    memory: str | None,
    cluster: str | None,
    validation: Path | None,
    no_cv: bool,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Measure how well a tree predicts rows it has not seen.

    With no option, cross-validates on DATA. The folds and the split are Weka's for the same seed.

    \b
    Examples:
      dtree eval iris.arff
      dtree eval iris.arff --split 66 --min-leaf 5
      dtree eval iris.arff --repeats 10 --predictions answers.csv
      dtree eval training.csv --test new.csv
      dtree eval new.csv --model loans.json --format json
    """
    from dtcli.cluster.current import on_cluster
    from dtcli.learn.budget import within

    fixed_rows = {"--leave-one-out": leave_one_out, "--model (-l)" if model else "--test (-T)": model or test}
    _refuse_mixed({"--folds (-x)": folds, "--split": split, **fixed_rows})
    _refuse_mixed({"--repeats": repeats, **fixed_rows})
    _refuse_mixed({"--bias-variance": bias_variance, "--split": split, **fixed_rows})
    _check_outputs(output, predictions, [data, weka_data, test, model, validation])
    if no_cv and not (split or test or model):
        raise click.UsageError(
            "-no-cv leaves nothing to test on. For the fit on DATA itself, use dtree train."
        )
    if model:
        files = ["-o (-d)"] * bool(output) + ["--validation"] * bool(validation) + ["--tune"] * tune
        files += ["--cluster"] * bool(cluster)
        if unused := [spelt(flag) for flag, _ in learning.given] + files:
            raise click.UsageError(
                f"{unused[0]} is for training, but --model tests a finished tree. Leave it out."
            )
    keeping_rows = {
        "--predictions": predictions,
        "--bias-variance": bias_variance,
        "--tune": tune,
        "--cluster": cluster,
    }
    with within(memory, learning.settings(), filter(keeping_rows.get, keeping_rows)), on_cluster(cluster):
        if model:
            title, evaluation = _test_saved(model, one_of(data, weka_data, test), reading, bool(predictions))
        else:
            count = None if leave_one_out else folds or DEFAULT_FOLDS
            repeats = repeats or (BIAS_REPEATS if bias_variance else 1)
            way = _Way(count, split, test, repeats, bool(predictions), bias_variance)
            title, evaluation = _train_and_test(
                one_of(data, weka_data), way, validation, output, learning, tune, reading
            )

    if predictions and evaluation.predictions:
        _write_predictions(evaluation.predictions, predictions, raw)
    if STANDARD in (output, predictions):
        return
    if form == "json":
        write_json(evaluation.to_json())
    else:
        from dtcli.render.evaluation import evaluation_lines

        write(evaluation_lines(evaluation, title, screen()))


def _refuse_mixed(ways: dict[str, object]) -> None:
    given = [name for name, value in ways.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} are different ways to test. Give one.")


def _check_outputs(output: Path | None, predictions: Path | None, inputs: list[Path | None]) -> None:
    if output and predictions and output.resolve() == predictions.resolve():
        raise click.UsageError(f"-o and --predictions would both write to {output}. Give each its own file.")
    if predictions and format_of(predictions, ["xlsx"]):
        raise click.UsageError(
            f"--predictions writes text. For Excel, give - and pipe to: dtree convert - {predictions}"
        )
    for path in output, predictions:
        require_folder(path)
        refuse_overwrite(path, *inputs)


def _write_predictions(predictions: "Predictions", path: Path, raw: bool) -> None:
    from dtcli.data.write import writer_for

    with destination(path) as (file, shown):
        writer = writer_for(format_of(path, PREDICTION_FORMATS) or "csv", file, shown, raw, "predictions")
        for columns in predictions.blocks():
            writer.write(columns)


def _test_saved(path: Path, source: Path, reading: "ReadOptions", keep: bool) -> tuple[str, "Evaluation"]:
    from dtcli.data.stream import name_of
    from dtcli.evaluate.validation import on_test_rows
    from dtcli.model.file import load_model
    from dtcli.model.kinds import noun

    refuse_shared_input(path, source)
    with progress():
        model = load_model(path)
        evaluation = on_test_rows(model, _test_rows(model, source, reading), keep=keep)
    return f"The {noun(model)} in {name_of(path)}, tested on {name_of(source)}", evaluation


def _train_and_test(
    source: Path,
    way: _Way,
    validation: Path | None,
    output: Path | None,
    learning: Choices,
    tune: bool,
    reading: "ReadOptions",
) -> tuple[str, "Evaluation"]:
    from dtcli.data.stream import name_of
    from dtcli.evaluate.validation import cross_validate, on_split, on_test_rows
    from dtcli.learn.search import learn_once

    if tune and validation:
        raise click.UsageError("--tune chooses the pruning by cross-validation. Leave out --validation.")
    recipe = recipe_of(learning, tune)
    if not tune:
        check_validation(validation, learning.settings())
    refuse_shared_input(source, way.test, validation)
    name, model = name_of(source), None
    seeds = seeds_of(recipe.seed, way.repeats)
    with progress():
        table = read_for(source, reading, recipe)
        held_out = read_validation(validation, reading, table)
        if way.test:
            model = learn_once(table, recipe, held_out)
            title = f"Trained on {name}, tested on {name_of(way.test)}"
            evaluation = on_test_rows(model, _test_rows(model, way.test, reading), table, keep=way.keep)
        elif way.split:
            title = f"Trained on {way.split:g}% of {name}, tested on the rest ({seeds})"
            evaluation = on_split(table, recipe, way.split, held_out, repeats=way.repeats, keep=way.keep)
        else:
            title = (
                f"{way.folds}-fold cross-validation on {name} ({seeds})"
                if way.folds
                else f"Leave-one-out on {name}"
            )
            evaluation = cross_validate(
                table,
                recipe,
                way.folds,
                held_out,
                repeats=way.repeats,
                keep=way.keep,
                decompose=way.decompose,
            )
        if output and not model:
            model = learn_once(table, recipe, held_out)
    if output and model:
        from dtcli.model.file import save_model

        save_model(model, output)
    return title + ", tuned on the training rows alone" * tune, evaluation


def _test_rows(model: "Predictor", source: Path, reading: "ReadOptions") -> "Table":
    from dtcli.data.read import read_like

    return read_like(model.schema, source, reading, [*model.tested_attributes(), model.schema.class_index])
