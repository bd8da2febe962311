from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.calls.check import CHECK, CHECK_DETAILS, CHECK_FORMATS
from dtcli.cli.command import BASICS, Command, every, format_option
from dtcli.cli.outputs import report_format, report_option, send
from dtcli.cli.progress import progress

FILE_OR_FOLDER = click.Path(allow_dash=True, readable=False, path_type=Path)
COMMON = f"--details -o {BASICS}"
MORE = """
    Wrong and unreadable answers are results, so the exit code is 0.
"""


@click.command("check", cls=Command, own=[CHECK_DETAILS, *CHECK], learns=every, common=COMMON, more=MORE)
@click.argument("data", type=FILE_OR_FOLDER)
@click.argument("answers", type=FILE_OR_FOLDER, nargs=-1, required=True, metavar="ANSWER...")
@report_option(CHECK_FORMATS)
@format_option(CHECK_FORMATS)
def command(
    data: Path, answers: tuple[Path, ...], output: Path | None, form: str | None, **options: Any
) -> None:
    """Mark trees that were worked out by hand.

    Each ANSWER is a text file with a tree in it, a line for each branch, or a folder of such files. It is
    marked against what train would do with the same options: most textbooks calculate as in --algorithm id3.
    Every way of breaking a tie is right.

    DATA may be the folder that exercise wrote: each answer, with its student's ID in its name, is then marked
    on that student's table.

    \b
    Examples:
      dtree check weather.nominal.csv ann.txt --algorithm id3
      dtree check loans.csv answers --algorithm cart --prune none -o marks.csv
      dtree check week3 answers
    """
    details = options.pop("details", False)
    form = report_format(output, CHECK_FORMATS, form, data, options.get("validation"), *answers)
    with progress():
        result = dtcli.check(data, answers, **options)
    send(result, form, output, details=details)
