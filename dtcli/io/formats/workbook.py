"""Excel workbooks, as a source of typed columns. Only the cells that hold something are ever visited."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser

from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.source import numbered_names
from dtcli.io.text import layout
from dtcli.io.text.stream import Stream
from dtcli.io.typed import Coded, TypedSource, text_of
from dtcli.io.values.spelling import guard_formula, name_key, tidy
from dtcli.limits import MAX_WORKBOOK_BYTES
from dtcli.messages import listed, quoted, suggestion

Grid = dict[int, dict[int, Any]]  # values by row and column, both counted from 1

MAX_PACKED_BYTES = MAX_WORKBOOK_BYTES // 4
FAR_ROWS = 100  # a lone cell this far below the others is no part of the table
MOST_EMPTY_CELLS = 50_000_000
NEVER_CALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')


def open_workbook(
    stream: Stream, options: ReadOptions, known: Collection[str], keep_blank: bool
) -> TypedSource:
    """The wanted sheet, or else the first visible one with a table. `known` holds a model's column names."""
    name, notes = stream.name, list[str]()
    grid, merges = _read_sheet(stream, options.sheet, notes)
    grid = {row: cells for row, cells in sorted(grid.items()) if row > (options.skip or 0)}
    strays = _remove_strays(grid)
    if not grid:
        raise DtreeError(f"{name}: the file is empty.")
    columns = sorted({column for cells in grid.values() for column in cells})
    sample = [
        layout.Row(row - 1, row, [tidy(text_of(grid[row].get(column)) or "") for column in columns])
        for row in islice(grid, layout.SAMPLE_ROWS)
    ]
    header, body = layout.header_and_body(sample, _count_titles(sample, options, known), options, notes)
    above = header.line if options.header is False else header.end
    rows = [row for row in grid if row > above]
    if options.header is False:
        names, labels = numbered_names(len(columns)), 0
    else:
        is_sure, place = bool(options.header or known), f"{name}:{header.line + 1}"
        names, labels = layout.column_names(header.cells[: header.width], body, is_sure, notes, place)
        columns, beyond = columns[: len(names)], set(columns[len(names) :])
        strays += [(row, column) for row in rows for column in grid[row] if column in beyond]
        rows = [row for row in rows if not beyond.issuperset(grid[row])]
    if keep_blank and rows:
        rows = list(range(rows[0], rows[-1] + 1))
    if len(rows) * len(columns) - sum(map(len, grid.values())) > MOST_EMPTY_CELLS:
        raise DtreeError(f"{name}: the sheet has over {MOST_EMPTY_CELLS:,} empty cells. Save it as CSV.")
    if strays:
        cells = listed([f"{get_column_letter(column)}{row}" for row, column in strays])
        notes.append(f"Left out {cells}, outside the table (its columns are those with a name).")
    _fill_merged(grid, merges, rows, columns)

    def column_values(at: int) -> Coded:
        return Coded.of(grid.get(row, {}).get(columns[at]) for row in rows)

    source = TypedSource(name, names, column_values, rows, options)
    source.first_column, source.notes = labels, notes
    return source


def _read_sheet(stream: Stream, wanted: str | None, notes: list[str]) -> tuple[Grid, list[str]]:
    """The cells, and the ranges that are merged."""
    name = stream.name
    limits = f"{MAX_PACKED_BYTES >> 20} MB, or {MAX_WORKBOOK_BYTES >> 30} GB unpacked"
    too_large = DtreeError(f"{name}: the workbook is over the limit of {limits}. Use CSV.")
    stream.fill(MAX_PACKED_BYTES + 1)
    if len(stream.buffer) > MAX_PACKED_BYTES:
        raise too_large
    file = io.BytesIO(stream.buffer)
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
            raise too_large
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, keep_links=False).worksheets
            sheet = _named(sheets, wanted, name) if wanted else _first_table(sheets)
            parser = _parser(sheet)
            grid, markup = dict(_filled_rows(parser)), parser.source.getvalue()
    except DtreeError:
        raise
    except Exception as error:  # a damaged workbook can fail in any of several libraries
        raise DtreeError(
            f"{name}: this is not a readable .xlsx workbook. Save it again, or as CSV."
        ) from error
    if len(sheets) > 1 and not wanted:
        notes.append(f"Read the sheet {quoted(sheet.title)} (--sheet picks another).")
    if b"</f>" in markup and (formula := NEVER_CALCULATED.search(markup)):
        remedy = "saving the workbook in a spreadsheet calculates them"
        notes.append(f"Read formulas without a result as missing, first {formula[1].decode()} ({remedy}).")
    return grid, [merge.ref for merge in parser.merged_cells.mergeCell] if parser.merged_cells else []


def _parser(sheet: Any) -> Any:
    """openpyxl's public readers make up every empty cell between those that are stored."""
    book = sheet.parent
    with sheet._get_source() as source:
        markup = io.BytesIO(source.read())
    return WorkSheetParser(
        markup, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
    )


def _filled_rows(parser: Any) -> Iterator[tuple[int, dict[int, Any]]]:
    for row, cells in parser.parse():
        values = ((cell["column"], _value(cell)) for cell in cells)
        if filled := {column: value for column, value in values if value is not None}:
            yield row, filled


def _value(cell: dict[str, Any]) -> Any:
    value = cell["value"]
    if isinstance(value, str):  # guarded, since reading takes a guard off
        return guard_formula(value) if value.strip() else None
    return str(value).upper() if isinstance(value, bool) else value


def _named(sheets: list[Any], wanted: str, name: str) -> Any:
    titles = {sheet.title: sheet for sheet in sheets}
    by_key = {str(number): sheet for number, sheet in enumerate(sheets, 1)} | titles
    if wanted not in by_key:
        raise DtreeError(f"{name}: no sheet is named {quoted(wanted)}. {suggestion(wanted, [*titles])}")
    return by_key[wanted]


def _first_table(sheets: list[Any]) -> Any:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    for sheet in visible if len(visible) > 1 else ():
        if sum(len(cells) > 1 for _, cells in islice(_filled_rows(_parser(sheet)), 50)) > 1:
            return sheet
    return visible[0]


def _remove_strays(grid: Grid) -> list[tuple[int, int]]:
    """Take out the lone cells that stand apart from all others, and return their rows and columns."""
    used = Counter(column for cells in grid.values() for column in cells)
    lone = {at for at, count in used.items() if count == 1 and at - 1 not in used and at > min(used)}
    strays, above = [], None
    for row, cells in list(grid.items()):
        is_far = len(cells) == 1 and above is not None and row - above > FAR_ROWS
        for column in list(cells) if is_far else lone.intersection(cells):
            strays.append((row, column))
            del cells[column]
        if cells:
            above = row
        else:
            del grid[row]
    return strays


def _count_titles(sample: list[layout.Row], options: ReadOptions, known: Collection[str]) -> int:
    if options.header is False or options.skip is not None:
        return 0
    titles = layout.known_header(sample, set(map(name_key, known)))
    return layout.count_titles(sample) if titles is None else titles


def _fill_merged(grid: Grid, merges: list[str], rows: list[int], columns: list[int]) -> None:
    """A merged block holds for each of its cells, unless it is a heading across the whole table."""
    for left, top, right, bottom in map(range_boundaries, merges):
        across = columns[bisect_left(columns, left) : bisect_right(columns, right)]
        if (
            rows
            and top >= rows[0]
            and left in grid.get(top, ())
            and (len(across) < len(columns) or left == right)
        ):
            for row in rows[bisect_left(rows, top) : bisect_right(rows, bottom)]:
                grid.setdefault(row, {}).update(dict.fromkeys(across, grid[top][left]))
