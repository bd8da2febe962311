from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import EXPLAIN, EXPLAIN_FORMATS
from dtcli.cli.command import Command, every, format_option, one_of, weka_data_option
from dtcli.cli.outputs import report_format, report_option, send
from dtcli.cli.progress import progress

COMMON = "--at --attribute --all --brief --propose --algorithm --class -o"
MORE = """
    \b
    More examples:
      dtree explain loans.csv --algorithm cart --all --format markdown
      dtree explain weather.arff --propose "humidity<=80"
      dtree explain 6:0 1:5
"""


@click.command("explain", cls=Command, own=EXPLAIN, learns=every, common=COMMON, more=MORE)
@click.argument("words", nargs=-1, metavar="DATA")
@weka_data_option
@report_option(EXPLAIN_FORMATS)
@format_option(EXPLAIN_FORMATS)
def command(
    words: tuple[str, ...], weka_data: Path | None, output: Path | None, form: str | None, **options: Any
) -> None:
    """Show the calculation that chooses the test at a node.

    Prints each attribute's counts, gain, gain ratio, Gini and error with the formulas filled in, and says why
    the winner won or why the node is a leaf. The node is the root, unless --at names another. It takes
    train's learning options: most textbooks calculate as in --algorithm id3.

    In place of DATA, give each branch's class counts, as in 6:0 1:5.

    \b
    Examples:
      dtree explain weather.arff --algorithm id3
      dtree explain weather.arff --at outlook=sunny --attribute humidity
      dtree explain weather.arff --algorithm id3 --all --brief
    """
    from dtcli.api.calls.explain import are_counts

    data: Path | str = " ".join(words)
    if weka_data or not are_counts(data):
        data = one_of(*map(Path, words), weka_data)
    form = report_format(output, EXPLAIN_FORMATS, form, data, options.get("validation"))
    with progress():
        result = dtcli.explain(data, **options)
    send(result, form, output)
