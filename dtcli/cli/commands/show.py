from pathlib import Path
from typing import Any

import click

from dtcli.api.arguments import SHOW, TRAIN_FORMATS, TREE_FORMATS, reading_options
from dtcli.api.files import STANDARD, check_output, format_of
from dtcli.cli.command import Command, format_option
from dtcli.cli.flags import FILE
from dtcli.cli.outputs import send
from dtcli.errors import SettingsError
from dtcli.render.formats import DRAWN_FORMATS

COMMON = "-o --format --depth --details --importance --segments --positive --tree"
MORE = """
    \b
    More examples:
      dtree show weather.json weather.arff --details -o weather.png
      dtree show weather.json --frames -o growth.pdf
      dtree show credit.json --format sql --table bank.loans --keep id
      dtree show credit.json --importance
      dtree show credit.json --positive bad -o risk.png
      dtree show credit.json next-month.csv --positive bad --segments
      dtree show forest.json --tree 3
"""


@click.command("show", cls=Command, own=SHOW, common=COMMON, more=MORE)
@click.argument("model", type=FILE)
@click.argument("data", type=FILE, required=False)
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="Write to a .txt, .png, .pdf, .svg, .html, .dot, .sql, .py or .json file. With --importance "
    "or --segments, .md, .tex or .csv too.",
)
@format_option(TRAIN_FORMATS)
def command(model: Path, data: Path | None, output: Path | None, form: str | None, **options: Any) -> None:
    """Print, draw or export the model saved in MODEL.

    MODEL is a .json file from dtree train -o. With DATA, each test in a picture shows a histogram of its
    rows. With --segments, DATA is the held-out rows.

    \b
    Examples:
      dtree show credit.json --depth 2
      dtree show weather.json -o weather.png
      dtree show weather.json --format sql
    """
    from dtcli.api.calls.show import to_show

    names = "tree", "positive", "segments", "importance", *reading_options()
    subject, frames = {it: options.pop(it) for it in names if it in options}, options.pop("frames", False)
    is_table = "segments" in subject or "importance" in subject
    check_output(output or STANDARD, model, data)
    written = form or "tree"
    if output:  # a wrong suffix is refused before the work
        written = format_of(output, TRAIN_FORMATS if is_table else TREE_FORMATS, form, "json")
    if frames and (is_table or "show_missing" in options):
        raise SettingsError(
            "--frames draws the tree alone. Leave out --segments, --importance and --show-missing."
        )
    if frames and not (output and written in DRAWN_FORMATS):
        raise SettingsError("--frames needs -o, with a name that ends in .png, .svg or .pdf.")
    shown: Any = to_show(model, data, written, **subject)
    if frames:
        shown.save_frames(output, form, **options)
    else:
        send(shown, form, output, **options)
