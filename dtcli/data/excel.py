"""Excel workbooks. A sheet is turned into delimited text, and read as that."""

import csv
import datetime
import io
import warnings
import zipfile
from typing import Any

import pandas as pd

from dtcli.data.messages import quoted, suggestion
from dtcli.data.spelling import guard_formula
from dtcli.errors import DtreeError
from dtcli.limits import MAX_WORKBOOK_BYTES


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
    except DtreeError:
        raise
    except Exception as error:  # a damaged workbook can fail in any of several libraries
        raise DtreeError(
            f"{name}: this is not a readable .xlsx workbook. Save it again, or as CSV."
        ) from error
    text = io.StringIO()
    csv.writer(text).writerows(map(_spelled, row) for row in frame.itertuples(index=False, name=None))
    guessed = len(titles) > 1 and not wanted
    return text.getvalue().encode(), [f"Read the sheet {quoted(title)} (--sheet picks another)."] * guessed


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
