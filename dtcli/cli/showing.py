"""The options and output of the commands that print a model."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from dtcli.cli.console import screen
from dtcli.render.formats import MODEL_FORMATS as MODEL_FORMATS
from dtcli.render.formats import PICTURE_FORMATS as PICTURE_FORMATS
from dtcli.render.formats import format_lines

if TYPE_CHECKING:
    from dtcli.model.predictor import Predictor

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
    model: "Predictor", form: str, depth: int | None, fold: bool = False, gaps: bool = False
) -> Iterator[str]:
    """`model` in one of MODEL_FORMATS. `fold` lets a big tree be cut down for reading."""
    return format_lines(model, form, screen(), depth, fold, gaps)
