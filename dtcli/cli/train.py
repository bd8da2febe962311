from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.learning import Choices, learning_options
from dtcli.cli.paths import FILE, STANDARD, one_of, output_option, require_folder, weka_data_option
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options, refuse_overwrite
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import MODEL_FORMATS, depth_option, format_option, model_lines, quiet_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions
    from dtcli.data.table import Table
    from dtcli.model.model import Model


@click.command("train", cls=SectionedCommand)
@click.argument("data", type=FILE, required=False, metavar="DATA")
@output_option
@format_option(*MODEL_FORMATS, "json")
@depth_option
@quiet_option
@learning_options()
@reading_options
@weka_data_option
@click.option("-no-cv", is_flag=True, hidden=True, expose_value=False)
def command(
    data: Path | None,
    weka_data: Path | None,
    output: Path | None,
    form: str,
    depth: int | None,
    quiet: bool,
    learning: Choices,
    reading: "ReadOptions",
) -> None:
    """Learn a tree from DATA, and print it with its fit.

    DATA is an ARFF, CSV or Excel file, or - for standard input. The tree is the one that Weka's J48 learns,
    and J48's options work too. A file is written only with -o.

    \b
    Examples:
      dtree train weather.arff
      dtree train loans.csv --class repaid -o loans.json
      dtree train -C 0.25 -M 2 -t weather.arff --format weka
    """
    from dtcli.data.read import read_table
    from dtcli.learn.trainer import train

    source, settings = one_of(data, weka_data), learning.settings()
    require_folder(output)
    refuse_overwrite(output, source)
    with progress():
        table = read_table(source, reading)
        model = train(table, settings)
    if output:
        from dtcli.model.file import save_model

        save_model(model, output)
    if not quiet and output != STANDARD:
        _report(model, table, form, depth)


def _report(model: "Model", table: "Table", form: str, depth: int | None) -> None:
    if form != "json":
        write(model_lines(model, form, depth, fold=True))
    if form == "tree":
        from dtcli.evaluate.score import fit
        from dtcli.render.evaluation import fit_lines

        write(["", *fit_lines(fit(model, table), model.schema.classes, screen())])
    elif form == "json":
        from dtcli.evaluate.score import fit
        from dtcli.evaluate.standing import size

        classes = {"class": model.schema.target.name, "classes": model.schema.classes}
        write_json({"rows": len(table), **classes, **size(model), "training": fit(model, table).to_json()})
