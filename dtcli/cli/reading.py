"""The options of every command that reads data."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any, cast, get_args

import click

from dtcli.cli.paths import FILE
from dtcli.cli.sections import SharedOption
from dtcli.cli.values import among, at_least, names
from dtcli.data.options import ReadOptions
from dtcli.data.schema import DateOrder, Kind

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
        metavar="NAME",
        help="The column to predict: its name or number, first or last.  [default: last]",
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
    _option("--skip", type=int, callback=at_least(0), metavar="N", help="The table starts after N lines."),
    _option("--encoding", metavar="NAME", help="Such as gbk or cp1252.  [default: utf-8]"),
    _option("--sheet", metavar="NAME", help="The sheet of an Excel workbook."),
    _option("--decimal", type=among(".", ","), metavar="CHAR", help="The decimal mark: a point or a comma."),
    _option(
        "--dates",
        type=among(*get_args(DateOrder)),
        metavar="ORDER",
        help="dmy (day first) or mdy (month first).",
    ),
    _option("--keep-case", is_flag=True, help="Keep labels such as Yes and yes apart."),
]
weka_data_option = _option("-t", "weka_data", type=FILE, metavar="DATA", help="Weka's way to give DATA.")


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
