from pathlib import Path

import click

from dtcli.api.arguments import DATA_FORMATS
from dtcli.api.calls.datasets import dataset, datasets, sample_files
from dtcli.api.files import STANDARD
from dtcli.cli.command import format_option
from dtcli.cli.flags import FILE
from dtcli.cli.help import HelpedCommand


@click.command("datasets", cls=HelpedCommand)
@click.argument(
    "name",
    required=False,
    shell_complete=lambda _, __, typed: [it for it in sample_files() if it.startswith(typed)],
)
@click.option("-o", "--output", type=FILE, help="Save the sample, in the format that the suffix names.")
@format_option(DATA_FORMATS, "by the name of the file, or the sample's own")
def command(name: str | None, output: Path | None, form: str | None) -> None:
    """List the sample data sets, or save or print the one called NAME.

    \b
    Examples:
      dtree datasets
      dtree datasets weather -o weather.arff
      dtree datasets watermelon -o melons.xlsx
    """
    if name is not None:
        dataset(name, output or STANDARD, form)
    elif output or form:
        raise click.UsageError("Missing argument 'NAME'. Run dtree datasets alone to list the names.")
    else:
        for sample, about in datasets().items():
            click.echo(f"{sample:23}{about}")
