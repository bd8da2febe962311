"""Excel workbooks. To be read, a sheet is turned into delimited text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import column_index_from_string

from dtcli.data.columns import NumberColumn, TextColumn
from dtcli.data.messages import quoted, suggestion
from dtcli.data.numbers import spell_number
from dtcli.data.spelling import guard_formula
from dtcli.errors import DtreeError
from dtcli.limits import MAX_WORKBOOK_BYTES

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
EXCEL_DAWN = "1900-03"  # earlier dates are written as text
MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')
NEVER_CALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
UNFIT_FOR_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def sheet_text(workbook: bytes, name: str, wanted: str | None) -> tuple[bytes, list[str]]:
    """The wanted sheet, or else the first that holds a table, with commas; and notes on that choice."""
    too_large = DtreeError(
        f"{name}: the workbook is over the limit of {MAX_WORKBOOK_BYTES >> 30} GB. Use CSV."
    )
    if len(workbook) > MAX_WORKBOOK_BYTES:
        raise too_large
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(workbook)).infolist())
            > MAX_WORKBOOK_BYTES
        ):
            raise too_large
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(io.BytesIO(workbook), "openpyxl") as book:
            titles = list(book.sheet_names)
            title = _named(titles, wanted, name) if wanted else _first_table(book)
            frame = book.parse(title, header=None, dtype=object, na_filter=False)
            with book.book[title]._get_source() as source:  # pandas tells of neither merges nor formulas
                markup = source.read()
            _fill_merged(frame, markup)
    except DtreeError:
        raise
    except Exception as error:  # a damaged workbook can fail in any of several libraries
        raise DtreeError(
            f"{name}: this is not a readable .xlsx workbook. Save it again, or as CSV."
        ) from error
    text = io.StringIO()
    csv.writer(text).writerows(map(_spelled, row) for row in frame.itertuples(index=False, name=None))
    notes = [f"Read the sheet {quoted(title)} (--sheet picks another)."] * (len(titles) > 1 and not wanted)
    if b"</f>" in markup and (formula := NEVER_CALCULATED.search(markup)):
        remedy = "saving the workbook in a spreadsheet calculates them"
        notes.append(f"Read formulas without a result as missing, first {formula[1].decode()} ({remedy}).")
    return text.getvalue().encode(), notes


def _fill_merged(frame: Any, markup: bytes) -> None:
    """A cell that is merged down a column holds for each of its rows."""
    for letters, first, last in MERGED_DOWN.findall(markup):
        column, top = column_index_from_string(letters.decode()) - 1, int(first) - 1
        if top < len(frame) and column < frame.shape[1]:
            frame.iloc[top : int(last), column] = frame.iat[top, column]


def _named(titles: list[str], wanted: str, name: str) -> str:
    by_key = {str(number): title for number, title in enumerate(titles, 1)} | {
        title: title for title in titles
    }
    if wanted not in by_key:
        raise DtreeError(f"{name}: no sheet is named {quoted(wanted)}. {suggestion(wanted, titles)}")
    return by_key[wanted]


def _first_table(book: Any) -> str:
    tables = (title for title in book.sheet_names if min(book.parse(title, header=None, nrows=50).shape) > 1)
    return str(next(tables, book.sheet_names[0]))


def _spelled(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    return guard_formula(cell) if isinstance(cell, str) else "" if pd.isna(cell) else str(cell)


def write_workbook(file: Any, columns: Sequence[TextColumn | NumberColumn]) -> None:
    """One sheet, in which text stays text whatever it looks like."""
    if len(columns[0]) >= EXCEL_ROWS or len(columns) > EXCEL_COLUMNS:
        raise DtreeError(
            f"Excel holds only {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns. Write CSV instead."
        )
    for column in columns:
        for text in (column.name, *(column.texts if isinstance(column, TextColumn) else ())):
            if text and (len(text) > EXCEL_CHARACTERS or UNFIT_FOR_XML.search(text)):
                raise DtreeError(
                    f"Excel can't hold {quoted(text)}, in {quoted(column.name)}. Write CSV instead."
                )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("data")

    def cell(text: str, data_type: str = "s") -> Any:
        made = WriteOnlyCell(sheet, text)
        made.data_type = data_type
        return made

    def cells(column: TextColumn | NumberColumn) -> Iterator[Any]:
        if isinstance(column, NumberColumn):  # given a float, openpyxl would drop its 17th digit
            return (
                cell(spell_number(value), "n") if value == value else None for value in column.values.tolist()
            )
        is_date = isinstance(column.arff_type, str) and column.arff_type.startswith("date")
        return (
            text and (_date(text) if is_date and text > EXCEL_DAWN else cell(text)) for text in column.cells()
        )

    sheet.append([cell(column.name) for column in columns])
    for row in zip(*map(cells, columns), strict=True):
        sheet.append(row if any(value for value in row) else ["?"] * len(row))
    book.save(file)


def _date(text: str) -> datetime.date:
    moment = datetime.datetime.fromisoformat(text)
    return moment if "T" in text else moment.date()
