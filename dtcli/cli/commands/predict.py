import re
from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import PREDICT, PREDICTION_FORMATS
from dtcli.api.files import STANDARD
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import screen
from dtcli.errors import SettingsError
from dtcli.runtime.files import is_standard_output

COMMON = "-o --proba --why --append --keep --positive --threshold --format"
MORE = """
    \b
    More examples:
      dtree predict loans.json applicants.csv --why --format table
      dtree predict forest.json applicants.csv --contributions --positive bad
      cat applicants.csv | dtree predict loans.json | sort | uniq -c

    Rows are answered as they come. A regression tree answers with numbers.
"""


@click.command("predict", cls=Command, own=PREDICT, common=COMMON, more=MORE)
@click.argument("model", type=FILE)
@click.argument("words", nargs=-1, metavar="[DATA]")
@click.option("-o", "--output", type=FILE, default=STANDARD, help="Write to this file.")
@format_option([*PREDICTION_FORMATS, "table"], "by the name after -o, or csv")
def command(model: Path, words: tuple[str, ...], output: Path, form: str | None, **options: Any) -> None:
    """Print MODEL's prediction for each row of DATA.

    DATA is standard input by default. Its columns match the model's by name, and the class may be absent.

    In place of DATA, type one case as NAME=VALUE,NAME=VALUE. What it leaves out is missing.

    \b
    Examples:
      dtree predict loans.json applicants.csv --append -o answers.csv
      dtree predict loans.json applicants.csv --keep id --proba
      dtree predict weather.json "outlook=sunny,humidity=70" --why
    """
    from dtcli.api.case import EQUALS

    if words[1:] and not re.search(EQUALS, words[0] + words[1]):
        raise SettingsError(f"DATA is one file, but {words[1]} follows {words[0]}. Give one.")
    # A shell may have split a case at its commas or spaces.
    data = " ".join(words) or STANDARD
    may_be_table = form == "table" or options.get("contributions")
    shown_on = screen() if may_be_table and is_standard_output(output) else None
    dtcli.predict(model, data, output, form, screen=shown_on, **options)
