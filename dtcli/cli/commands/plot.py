from pathlib import Path
from typing import Any

import click

import dtcli
from dtcli.api.arguments import IMAGE_FORMATS, PLOT, PLOT_FORMATS, PLOTS
from dtcli.api.files import STANDARD, check_output, format_of
from dtcli.cli.command import Command, every, format_option
from dtcli.cli.flags import FILE, among
from dtcli.cli.outputs import send
from dtcli.cli.progress import progress
from dtcli.errors import SettingsError
from dtcli.runtime.files import is_standard_output

COMMON = "-o --test --model --class --positive --attributes"
MORE = """
    \b
    More examples:
      dtree plot learning train.arff --test test.arff --repeats 10
      dtree plot boundary iris.arff --attributes "petallength,petalwidth"
      dtree plot boundary iris.arff --model iris.json -o iris.pdf
      dtree plot roc vote.arff --format csv
"""


@click.command("plot", cls=Command, own=PLOT, learns=every, common=COMMON, more=MORE)
@click.argument("kind", type=among(*PLOTS), metavar="KIND")
@click.argument("data", type=FILE, required=False)
@click.option("-o", "--output", type=FILE, help="Save as .png, .pdf, .svg or .csv, or as text in .txt.")
@format_option(PLOT_FORMATS, "by the name after -o, or text")
def command(kind: str, data: Path | None, output: Path | None, form: str | None, **options: Any) -> None:
    """Draw learning curves, ROC curves, decision boundaries and more.

    It draws in the terminal, unless -o names a file. It takes train's learning options.

    \b
    KIND is one of:
      learning     training and held-out error, by the number of training rows
      complexity   the same by the number of leaves: the picture of overfitting
      roc          ROC and precision-recall curves
      gains        how much of a class is found, by the share of rows chosen
      lift         how many times better that is than choosing at random
      calibration  predicted probabilities against observed rates
      boundary     a tree's regions over two attributes, with its thresholds
      impurity     entropy, Gini index and error side by side; takes no DATA

    \b
    Examples:
      dtree plot complexity credit-g.arff
      dtree plot gains credit-g.arff --positive bad
      dtree plot boundary iris.arff -o iris.png
    """
    if form in IMAGE_FORMATS and output is None:
        raise SettingsError(
            f"A {form.upper()} needs a file. Name one with -o, or give -o - for standard output."
        )
    output = output or STANDARD
    form = format_of(output, PLOT_FORMATS, form, "text" if is_standard_output(output) else None)
    check_output(output, data, options.get("model"), options.get("test"))
    with progress():
        result = dtcli.plot(kind, data, **options)
    if form == "text":
        send(result, form, output)
    else:
        result.save(output, form)
