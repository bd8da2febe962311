"""Writing Excel workbooks."""

import datetime
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from dtcli.errors import DtreeError
from dtcli.io.values.numbers import format_number
from dtcli.io.values.times import DAY_SECONDS, parse_time
from dtcli.io.write.columns import (
    LongNumbers,
    NumberColumn,
    OutColumn,
    TextColumn,
    Times,
    Untyped,
    with_types,
)
from dtcli.messages import quoted

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
EXCEL_DAWN = "1900-03"  # earlier dates are written as text
PLAIN_NUMBER = re.compile(r"(?!.{16})-?(0|[1-9][0-9]{0,10})(\.[0-9]+)?")  # Excel shows every digit of these
UNFIT_FOR_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_workbook(file: Any, blocks: Iterable[Sequence[OutColumn]], title: str = "data") -> None:
    """One sheet, in which text stays text whatever it looks like."""
    checked = list(_fitting(blocks))  # writing is slow, so what won't fit is refused first
    plain = [all(map(_holds_numbers, column)) for column in zip(*checked, strict=True)]
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)

    def cell(text: str, data_type: str = "s") -> Any:
        made = WriteOnlyCell(sheet, text)
        made.data_type = data_type
        return made

    def time_cell(seconds: float, number_format: str) -> Any:
        made = cell(format_number(seconds / DAY_SECONDS), "n")
        made.number_format = number_format
        return made

    def cells(column: TextColumn | NumberColumn, is_plain: bool) -> Iterator[Any]:
        if isinstance(column, NumberColumn):  # given a float, openpyxl would drop its 17th digit
            return (
                cell(format_number(value), "n") if value == value else None
                for value in column.values.tolist()
            )
        if is_plain:
            return (cell(text, "n") if text else None for text in column.cells())
        if isinstance(column, LongNumbers):  # Excel would round a long one, so it stays text
            return (
                text and cell(text, "n" if text == format_number(float(text)) else "s")
                for text in column.cells()
            )
        if isinstance(column, Times) and (shape := _time_format(column)):
            return (text and time_cell(parse_time(text) or 0, shape) for text in column.cells())
        is_date = isinstance(column.arff_type, str) and column.arff_type.startswith("date")
        return (
            text and (_date(text) if is_date and text > EXCEL_DAWN else cell(text)) for text in column.cells()
        )

    sheet.append([cell(column.name) for column in checked[0]])
    for columns in checked:
        for row in zip(*map(cells, columns, plain), strict=True):
            sheet.append(row if any(value for value in row) else ["?"] * len(row))
    book.save(packed := io.BytesIO())  # zip seeks, which a gzip file or a pipe on Windows only claims to do
    file.write(packed.getbuffer())


def _fitting(blocks: Iterable[Sequence[OutColumn]]) -> Iterator[list[TextColumn | NumberColumn]]:
    rows = 0
    for block in blocks:
        rows += len(block[0])
        if rows >= EXCEL_ROWS or len(block) > EXCEL_COLUMNS:
            raise DtreeError(
                f"Excel holds only {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns. Write CSV instead."
            )
        columns = [*map(with_types, block)]
        for column in columns:
            for text in (column.name, *(column.texts if isinstance(column, TextColumn) else ())):
                if text and (len(text) > EXCEL_CHARACTERS or UNFIT_FOR_XML.search(text)):
                    raise DtreeError(
                        f"Excel can't hold {quoted(text)}, in {quoted(column.name)}. Write CSV instead."
                    )
        yield columns


def _holds_numbers(column: TextColumn | NumberColumn) -> bool:
    return isinstance(column, Untyped) and all(map(PLAIN_NUMBER.fullmatch, filter(None, column.texts)))


def _time_format(column: Times) -> str | None:
    """Excel's number format for the times, unless one is negative or finer than a millisecond."""
    texts = [text for text in column.texts if text]
    decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
    if decimals > 3 or any(text.startswith("-") for text in texts):
        return None
    hours = "[h]" if any(int(text.partition(":")[0]) > 23 for text in texts) else "hh"
    return f"{hours}:mm:ss.000" if decimals else f"{hours}:mm:ss"


def _date(text: str) -> datetime.date:
    moment = datetime.datetime.fromisoformat(text)
    return moment if "T" in text else moment.date()
