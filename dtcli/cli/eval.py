from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.learning import (
    Choices,
    check_validation,
    learning_options,
    read_training,
    read_validation,
    spelt,
    validation_option,
)
from dtcli.cli.paths import FILE, STANDARD, one_of, refuse_shared_input, require_folder, weka_data_option
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import format_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.data.table import Table
    from dtcli.evaluate.validation import Evaluation
    from dtcli.learn.settings import Settings
    from dtcli.model.model import Model

DEFAULT_FOLDS = 10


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
@format_option("table", "json")
@click.option("-o", "-d", "--output", type=FILE, metavar="MODEL", help="Also save the tree of all of DATA.")
@learning_options()
@validation_option
@reading_options
@weka_data_option
@click.option("-no-cv", is_flag=True, hidden=True)
def command(
    data: Path | None,
    weka_data: Path | None,
    folds: int | None,
    split: float | None,
    test: Path | None,
    model: Path | None,
    form: str,
    output: Path | None,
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
      dtree eval training.csv --test new.csv
      dtree eval new.csv --model loans.json --format json
    """
    _refuse_mixed(
        {"--folds (-x)": folds, "--split": split, "--model (-l)" if model else "--test (-T)": model or test}
    )
    if no_cv and not (split or test or model):
        raise click.UsageError(
            "-no-cv leaves nothing to test on. For the fit on DATA itself, use dtree train."
        )
    if model:
        files = ["-o (-d)"] * bool(output) + ["--validation"] * bool(validation)
        if unused := [spelt(flag) for flag, _ in learning.given] + files:
            raise click.UsageError(
                f"{unused[0]} is for training, but --model tests a finished tree. Leave it out."
            )
        title, evaluation = _test_saved(model, one_of(data, weka_data, test), reading)
    else:
        source, settings = one_of(data, weka_data), learning.settings()
        title, evaluation = _train_and_test(
            source, folds or DEFAULT_FOLDS, split, test, validation, output, settings, reading
        )

    if output == STANDARD:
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


def _test_saved(path: Path, source: Path, reading: "ReadOptions") -> tuple[str, "Evaluation"]:
    from dtcli.data.stream import name_of
    from dtcli.evaluate.validation import on_test_rows
    from dtcli.model.file import load_model

    refuse_shared_input(path, source)
    with progress():
        model = load_model(path)
        evaluation = on_test_rows(model, _test_rows(model, source, reading))
    return f"The tree in {name_of(path)}, tested on {name_of(source)}", evaluation


def _train_and_test(
    source: Path,
    folds: int,
    split: float | None,
    test: Path | None,
    validation: Path | None,
    output: Path | None,
    settings: "Settings",
    reading: "ReadOptions",
) -> tuple[str, "Evaluation"]:
    from dtcli.data.stream import name_of
    from dtcli.evaluate.validation import cross_validate, on_split, on_test_rows
    from dtcli.learn.trainer import train

    check_validation(validation, settings)
    refuse_shared_input(source, test, validation)
    require_folder(output)
    refuse_overwrite(output, source, test, validation)
    name, seed, model = name_of(source), settings.seed, None
    with progress():
        table = read_training(source, reading, settings)
        held_out = read_validation(validation, reading, table)
        if test:
            model = train(table, settings, held_out)
            title = f"Trained on {name}, tested on {name_of(test)}"
            evaluation = on_test_rows(model, _test_rows(model, test, reading), table)
        elif split:
            title = f"Trained on {split:g}% of {name}, tested on the rest (seed {seed})"
            evaluation = on_split(table, settings, split, held_out)
        else:
            title = f"{folds}-fold cross-validation on {name} (seed {seed})"
            evaluation = cross_validate(table, settings, folds, held_out)
        if output and not model:
            model = train(table, settings, held_out)
    if output and model:
        from dtcli.model.file import save_model

        save_model(model, output)
    return title, evaluation


def _test_rows(model: "Model", source: Path, reading: "ReadOptions") -> "Table":
    from dtcli.data.read import read_like

    return read_like(model.schema, source, reading, [*model.tested_attributes(), model.schema.class_index])
