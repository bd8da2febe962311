from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.calls.exercise import EXERCISE, EXERCISE_FORMATS
from dtcli.cli.command import Command, format_option
from dtcli.cli.console import tell
from dtcli.cli.progress import progress
from dtcli.messages import counted


@click.command("exercise", cls=Command, own=EXERCISE, reads=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False, path_type=Path),
    required=True,
    metavar="FOLDER",
    help="Write the exercises here.",
)
@format_option(EXERCISE_FORMATS)
def command(output: Path, form: str | None, **options: Any) -> None:
    """Make a table, questions and a worked key for each student.

    Each ID gets its own table, the same on every machine, with no ties and small enough to work by hand. Hand
    out FOLDER/students/ID, and keep FOLDER/keys. No file is ever replaced. Mark the answers with check.

    \b
    Examples:
      dtree exercise --seed 20240117 -o week3
      dtree exercise --seed "ann,bo,chen" --kind ratio --leaves 6 -o week4
      dtree exercise --seed-file class.txt --kind pruning --format latex -o exam
    """
    with progress():
        exercises = dtcli.exercise(output=output, form=form, **options)
    made = counted(len(exercises), "exercise")
    tell(f"Made {made} in {output}. Hand out what is in its folder students, and keep the folder keys.")
