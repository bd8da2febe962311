from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import DATA_FORMATS, RAW
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import quiet_option
from dtcli.cli.progress import progress
from dtcli.messages import counted
from dtcli.prepare.settings import Division
from dtcli.render.text import printable

COMMON = "--percent --way --seed --class --group --time"


@click.command("split", cls=Command, own=[*Division.options().values(), RAW], common=COMMON)
@click.argument("data", type=FILE)
@click.argument("first", type=FILE)
@click.argument("second", type=FILE)
@format_option(DATA_FORMATS, "by each file's name")
@quiet_option
def command(data: Path, first: Path, second: Path, form: str | None, quiet: bool, **options: Any) -> None:
    """Divide the rows of DATA between two files.

    FIRST gets the rows to train on, and SECOND those to test on.

    \b
    Examples:
      dtree split loans.csv train.csv test.csv --percent 80
      dtree split loans.arff train.arff test.arff --way eval --seed 7
    """
    with progress():
        sizes = dtcli.split(data, first, second, form, **options)
    if not quiet:
        for path, size in zip((first, second), sizes, strict=True):
            click.echo(printable(f"{path}: {counted(size, 'row')}"))
