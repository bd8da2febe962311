from pathlib import Path

import click

from dtcli.cli.console import write
from dtcli.cli.paths import FILE
from dtcli.cli.showing import MODEL_FORMATS, check_gaps, depth_option, format_option, gaps_option, model_lines


@click.command("show")
@click.argument("model", type=FILE)
@format_option(*MODEL_FORMATS)
@depth_option
@gaps_option
def command(model: Path, form: str, depth: int | None, gaps: bool) -> None:
    """Print the tree saved in MODEL.

    \b
    Examples:
      dtree show weather.json
      dtree show credit.json --depth 2
      dtree show weather.json --format weka
    """
    from dtcli.model.file import load_model

    check_gaps(gaps, form)
    write(model_lines(load_model(model), form, depth, gaps=gaps))
