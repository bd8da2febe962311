from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import DATA_FORMATS, RAW
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.progress import progress
from dtcli.prepare.settings import Preparation
from dtcli.runtime.files import is_standard_output

COMMON = "--format --ignore --rows --sample --discretise --bins --balance --class"


@click.command("convert", cls=Command, own=[RAW, *Preparation.options().values()], common=COMMON)
@click.argument("data", type=FILE, metavar="IN")
@click.argument("out", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, help="Another way to give OUT.")
@format_option(DATA_FORMATS, "by the name of OUT; csv for -")
def command(data: Path, out: Path | None, output: Path | None, form: str | None, **options: Any) -> None:
    """Copy a table to another format, or sample or discretise it.

    It reads IN and writes OUT, in the format that OUT's name ends in. With - for OUT, it prints the table.

    \b
    Examples:
      dtree convert loans.xlsx loans.arff
      dtree convert loans.csv few.csv --sample 200 --class-noise 10
      dtree convert iris.arff cut.arff --discretise mdl
    """
    if out and output:
        raise click.UsageError("OUT and -o both name the file to write. Leave one of them out.")
    if not (output := output or out):
        raise click.UsageError("Missing argument 'OUT'. Name the file to write, or - to print the table.")
    # A bar would write over rows that are printed.
    with nullcontext() if is_standard_output(output) else progress():
        dtcli.convert(data, output, form, **options)
