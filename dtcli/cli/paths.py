"""The files that commands are given."""

from pathlib import Path

import click

from dtcli.errors import DtreeError

FILE = click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)
STANDARD = Path("-")  # standard input, or standard output after -o

weka_data_option = click.option("-t", "weka_data", type=FILE, metavar="DATA", help="Weka's way to give DATA.")
output_option = click.option(
    "-o",
    "-d",
    "--output",
    type=FILE,
    metavar="MODEL",
    help="Save the model as JSON. With -, print it and nothing else.",
)


def one_of(*paths: Path | None) -> Path:
    """DATA, in whichever of its spellings it came."""
    given = [path for path in paths if path]
    if not given:
        raise click.UsageError("Missing argument 'DATA'. Name a file, or - for standard input.")
    if len(given) > 1:
        raise click.UsageError(f"DATA is given twice, as {given[0]} and as {given[1]}. Give one.")
    return given[0]


def require_folder(output: Path | None) -> None:
    """Stop before the work, if its result would have nowhere to go."""
    if output and not output.parent.is_dir():
        raise DtreeError(f"{output}: can't write the file, since there is no folder {output.parent}.")


def refuse_shared_input(*paths: Path | None) -> None:
    if paths.count(STANDARD) > 1:
        raise click.UsageError("Standard input can carry only one file. Name the other.")
