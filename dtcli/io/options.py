"""How to read a file. Every field that is left alone is worked out from the file."""

from typing import Literal, get_args

from dtcli.data.schema import DateOrder, Kind
from dtcli.options.table import Options, option
from dtcli.options.values import Choice, Delimiter, Orders, Pairs, Switch, Text, Texts, Whole

READING = "Reading"


class ReadOptions(Options):
    # fmt: off
    class_column: str | None = option(
        None, Text(), READING,
        "The column to predict: its name or number, first or last.  [default: last]",
        singular="class", weka="-c")
    ignore: tuple[str, ...] = option(
        (), Texts(), READING,
        "Leave these columns out: names, numbers or ranges such as 2-5.")
    only: tuple[str, ...] = option(
        (), Texts(), READING,
        "Keep only these columns, with the class, weight, group and time.")
    types: tuple[tuple[str, Kind], ...] = option(
        (), Pairs(Choice(*get_args(Kind))), READING,
        "Read a column as numeric, nominal, date, time or string.", singular="type", metavar="NAME=KIND")
    ordinals: tuple[tuple[str, tuple[str, ...]], ...] = option(
        (), Orders(), READING,  # with no values, in the order that ARFF declares
        "Split this column only in this order: size=small,medium,large.",
        singular="ordinal", metavar="NAME=VALUES")
    weight: str | None = option(
        None, Text(), READING,
        "Take the rows' weights from this column.")
    weight_kind: Literal["counts", "relative"] | None = option(
        None, Choice("counts", "relative"), READING,
        "counts (of cases), or relative (how much rows matter).  [default: guessed]", metavar="KIND")
    group: str | None = option(
        None, Text(), READING,
        "Never train and test on rows that share this column's value, such as a customer.", metavar="NAME")
    time: str | None = option(
        None, Text(), READING,
        "Train on earlier rows and test on later ones, by this date or number.", metavar="NAME")
    na: tuple[str, ...] = option(
        (), Texts(), READING,  # besides an empty cell and ?
        "Read this text as a missing value.", metavar="TEXT")
    delimiter: str | None = option(
        None, Delimiter(), READING,
        "What separates the cells.")
    header: bool | None = option(
        None, Switch(both=True), READING,
        "Whether the first line names the columns.")
    skip: int | None = option(
        None, Whole(0), READING,
        "The table starts after N lines.")
    encoding: str | None = option(
        None, Text(), READING,
        "Such as gbk or cp1252.  [default: DTREE_ENCODING, or utf-8]")
    sheet: str | None = option(
        None, Text(), READING,
        "The sheet of an Excel workbook.")
    decimal: Literal[".", ","] | None = option(
        None, Choice(".", ","), READING,
        "The decimal mark: a point or a comma.", metavar="CHAR")
    dates: DateOrder | None = option(
        None, Choice(*get_args(DateOrder)), READING,
        "dmy (day first) or mdy (month first).", metavar="ORDER")
    keep_case: bool = option(
        False, Switch(), READING,
        "Keep labels such as Yes and yes apart.")
    # fmt: on

    numeric_class: bool = False  # no option: the learner takes a quantity for a class, as well as labels
