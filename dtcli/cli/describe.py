from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtcli.cli.console import screen, write, write_json
from dtcli.cli.paths import FILE
from dtcli.cli.progress import progress
from dtcli.cli.reading import reading_options
from dtcli.cli.sections import SectionedCommand
from dtcli.cli.showing import format_option

if TYPE_CHECKING:
    from dtcli.data.options import ReadOptions


@click.command("describe", cls=SectionedCommand)
@click.argument("data", type=FILE)
@format_option("table", "json")
@reading_options
def command(data: Path, form: str, reading: "ReadOptions") -> None:
    """Show how DATA is read: types, gaps, ranges and class balance.

    \b
    Example:
      dtree describe loans.csv --class repaid
    """
    from dtcli.data.read import learning_fault, read_survey
    from dtcli.data.summary import summarise
    from dtcli.feedback import note

    with progress():
        survey = read_survey(data, reading, keep_text=False)
    if fault := learning_fault(survey.table, reading):
        note(f"No tree can be learned as it stands: {fault}")
    if form == "json":
        write_json(summarise(survey))
    else:
        from dtcli.render.describe import describe_lines

        write(describe_lines(summarise(survey), screen()))
