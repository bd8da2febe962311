"""The options of every command that reads data."""

import functools
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, cast, get_args

import click

from dtcli.cli.flags import names
from dtcli.cli.sections import SharedOption
from dtcli.data.options import ReadOptions
from dtcli.data.schema import DateOrder, Kind
from dtcli.errors import DtreeError

DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


def _parse_types(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> Any:
    types = []
    for text in texts:
        name, _, kind = text.rpartition("=")
        if not name or kind.lower() not in get_args(Kind):
            raise click.BadParameter(f"write NAME=KIND, where KIND is one of {', '.join(get_args(Kind))}.")
        types.append((name, cast(Kind, kind.lower())))
    return tuple(types)


def _parse_delimiter(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    delimiter = text and DELIMITER_NAMES.get(text.lower(), text)
    if delimiter is not None and (len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0'):
        raise click.BadParameter("give one ASCII character other than a quote, or tab, or space.")
    return delimiter


def _parse_ordinals(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> Any:
    return tuple((name.strip(), names(values)) for name, _, values in (text.partition("=") for text in texts))


_option = functools.partial(click.option, cls=SharedOption, section="Reading")
OPTIONS = [
    _option(
        "--class",
        "-c",
        "class_column",
        metavar="COLUMN",
        help="The class: a name, a number, first or last (default).",
    ),
    _option("--ignore", multiple=True, metavar="NAMES", help="Leave these columns out."),
    _option(
        "--type",
        "types",
        multiple=True,
        metavar="NAME=KIND",
        callback=_parse_types,
        help="Read a column as numeric, nominal, date or string.",
    ),
    _option(
        "--ordinal",
        "ordinals",
        multiple=True,
        metavar="NAME=VALUES",
        callback=_parse_ordinals,
        help="Split this column only in this order: size=small,medium,large.",
    ),
    _option("--weight", metavar="NAME", help="Take the rows' weights from this column."),
    _option("--na", multiple=True, metavar="TEXT", help="Read this text as a missing value."),
    _option("--delimiter", metavar="CHAR", callback=_parse_delimiter, help="What separates the cells."),
    _option("--header/--no-header", default=None, help="Whether the first line names the columns."),
    _option("--skip", type=click.IntRange(min=0), metavar="N", help="The table starts after N lines."),
    _option("--encoding", metavar="NAME", help="Such as gbk or cp1252; by default UTF-8."),
    _option("--sheet", metavar="NAME", help="The sheet of an Excel workbook."),
    _option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    _option("--dates", type=click.Choice(get_args(DateOrder)), help="Day first, or month first."),
    _option("--keep-case", is_flag=True, help="Keep labels such as Yes and yes apart."),
]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options, and pass them to the command as one argument, `reading`."""

    @functools.wraps(command)
    def with_reading(*args: Any, **values: Any) -> Any:
        given = {field.name: values.pop(field.name) for field in fields(ReadOptions) if field.name in values}
        return command(*args, reading=ReadOptions(**given), **values)

    decorated: Callable[..., Any] = with_reading
    for option in reversed(OPTIONS):
        decorated = option(decorated)
    return decorated


def refuse_overwrite(output: Path | None, *inputs: Path | None) -> None:
    """Stop if `output` is one of the inputs, under any name, or the file that standard input comes from."""
    if output is None or str(output) == "-" or not output.is_file():
        return
    for source in filter(None, inputs):
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(0) if str(source) == "-" else source.stat()):
                raise DtreeError(f"{output}: writing here would overwrite the input. Choose another name.")
