"""The options and output of the commands that print a model."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from dtcli.cli.console import screen

if TYPE_CHECKING:
    from dtcli.model.model import Model

PICTURE_FORMATS = ["dot", "svg", "html"]
EXPORT_FORMATS = ["rules", "sql", "python"]
MODEL_FORMATS = ["tree", "weka", *EXPORT_FORMATS, *PICTURE_FORMATS]

depth_option = click.option(
    "--depth", type=click.IntRange(min=0), metavar="N", help="Print N levels of tests, and fold the rest."
)
gaps_option = click.option(
    "--show-missing", "gaps", is_flag=True, help="Also print surrogates, and where missing values go."
)
quiet_option = click.option("--quiet", "-q", is_flag=True, help="Print no report.")


def format_option(*formats: str) -> Callable[[Any], Any]:
    """The first format is the default. Passes `form`."""
    choice = click.Choice(formats)
    return click.option(
        "--format", "form", type=choice, default=formats[0], show_default=True, help="What to print."
    )


def check_gaps(gaps: bool, form: str) -> None:
    if gaps and form != "tree":
        raise click.UsageError(f"--show-missing is for --format tree, not {form}. Leave one of them out.")


def model_lines(
    model: "Model", form: str, depth: int | None, fold: bool = False, gaps: bool = False
) -> Iterator[str]:
    """`model` in one of MODEL_FORMATS. `fold` lets a big tree be cut down for reading."""
    output = screen()
    if form in PICTURE_FORMATS:
        from dtcli.render.pictures import picture_lines

        return picture_lines(model, form, depth, output.encoding)
    if form in EXPORT_FORMATS:
        from dtcli.render.if_then import if_then_lines
        from dtcli.render.python import python_lines
        from dtcli.render.sql import sql_lines

        if depth is not None:
            raise click.UsageError(f"--format {form} prints the whole tree. Leave out --depth.")
        return {"rules": if_then_lines, "sql": sql_lines, "python": python_lines}[form](model)
    if form == "weka":
        from dtcli.render.weka import weka_lines

        return weka_lines(model, depth, output.text if output.terminal else str)

    from dtcli.render.tree import tree_lines

    return tree_lines(model, output, depth, fold, gaps)
