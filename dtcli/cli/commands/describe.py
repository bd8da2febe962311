from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import TABLE_FORMATS
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import report_format, report_option, send
from dtcli.cli.progress import progress

COMMON = "--class --ignore --type --na --delimiter --header --encoding --sheet -o"


@click.command("describe", cls=Command, common=COMMON)
@click.argument("data", type=FILE)
@report_option(TABLE_FORMATS)
@format_option(TABLE_FORMATS)
def command(data: Path, output: Path | None, form: str | None, **options: Any) -> None:
    """Show how DATA is read: types, missing values, ranges and classes.

    If a column is misread, correct it with the options below. Commands such as train take them too.

    \b
    Examples:
      dtree describe loans.csv --class repaid
      dtree describe loans.csv --type age=nominal --na unknown
    """
    form = report_format(output, TABLE_FORMATS, form, data)
    with progress():
        result = dtcli.describe(data, **options)
    send(result, form, output)
