"""Working out, from the first lines of delimited text, its separator and where its table starts."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.values.dates import is_date
from dtcli.io.values.numbers import is_number
from dtcli.io.values.spelling import ALWAYS_MISSING, MISSING_WORDS, name_key
from dtcli.limits import MAX_LINE_BYTES
from dtcli.messages import counted, quoted

DELIMITERS = "\t;|,"  # the rarer in ordinary text, the earlier: the first wins a tie
QUOTED = r'("[^"]*+")'
# Whole cells, as the kernel reads them: with backslashes before quotes, or else with doubled quotes.
QUOTED_CELL = r'(?<![^\s,;|])(?:("(?:[^"\\]|\\"?+)*+")(?![^\s,;|])|"(?:[^"]++|"")*+")'
ROW_LABELS = re.compile(r"(Unnamed: 0(\.\d+)?)?")
SAMPLE_ROWS = 100
JUDGED_COLUMNS = 200


class Row(NamedTuple):
    line: int  # counted from 0
    end: int  # the line after it
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def width(self) -> int:
        """The cells up to the last that has text."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1]), 0)


def first_rows(text: str, delimiter: str) -> list[Row]:
    """The first rows that aren't blank."""
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_LINE_BYTES))
    text = _with_plain_separators(_with_double_quotes(text, delimiter), delimiter)
    lines = (line.rstrip() + "\n" for line in io.StringIO(text)) if delimiter == " " else io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line = 0
    for cells in reader:
        row = Row(line, reader.line_num, [cell.strip() for cell in cells])
        line = row.end
        if row.filled:
            rows.append(row)
        if len(rows) == SAMPLE_ROWS:
            break
    return rows


def full_width(delimiter: str) -> str:
    """The separator as a Chinese or Japanese keyboard types it."""
    return {",": "，", ";": "；", "|": "｜"}.get(delimiter, delimiter)


def _with_double_quotes(text: str, delimiter: str) -> str:
    """The text with R's backslashes and Weka's single quotes rewritten for the csv module."""
    if '\\"' in text:
        text = re.sub(QUOTED_CELL, lambda cell: cell[0].replace('\\"', '""') if cell[1] else cell[0], text)
    if "'" not in text or len({line.count(delimiter) for line in text.split("\n") if line}) == 1:
        return text
    edge = rf"[^\n{re.escape(delimiter)}]"
    cells = rf"""(?<!{edge}) *+(?:"(?:[^"]++|"")*+"|('(?:[^'\\\n]|\\.)*+') *+(?!{edge}))"""
    return re.sub(cells, lambda cell: '"' + cell[1].replace('"', '""') + '"' if cell[1] else cell[0], text)


def _with_plain_separators(text: str, delimiter: str) -> str:
    """The text with ASCII separators for full-width ones, in the lines that need them to fit the rest."""
    wide = full_width(delimiter)
    if wide == delimiter or wide not in text:
        return text
    parts = re.split(QUOTED, text)
    parts[::2] = [part.replace(wide, "\0") for part in parts[::2]]
    lines = "".join(parts).split("\n")
    bare = [re.sub(QUOTED, "", line) for line in lines]
    counts = [(line.count(delimiter), line.count("\0")) for line in bare]
    fits = Counter(count for plain, more in counts for count in {plain, plain + more} if count)
    usual = max(fits, key=lambda count: (fits[count], count), default=0)
    return "\n".join(
        line.replace("\0", delimiter if plain < usual else wide)
        for line, (plain, _) in zip(lines, counts, strict=True)
    )


def regularity(rows: list[Row]) -> float:
    """The share of the rows that have the usual number of cells, if that is more than one."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    usual, count = widths.most_common(1)[0] if widths else (0, 0)
    # Some writers end the rows with a separator but not the header, and R doesn't name its row labels.
    return (count + (1 < len(rows[0].cells) == usual - 1)) / len(rows) if count else 0


def guess_delimiter(text: str) -> tuple[str, float]:
    """The separator that gives the most rows one width, and the share of those rows."""
    present = (delimiter for delimiter in DELIMITERS if delimiter in text or full_width(delimiter) in text)
    scores = {delimiter: regularity(first_rows(text, delimiter)) for delimiter in present}
    best = max(scores, key=scores.__getitem__, default=",")
    return (best, scores[best]) if scores.get(best, 0) > 0.25 else (",", 0)


def count_titles(rows: list[Row]) -> int:
    """How many rows above the header are titles or comments: those much emptier than the table's rows."""
    fullest = sorted(row.filled for row in rows)[-2 if len(rows) > 3 else -1]
    for count, (row, below) in enumerate(pairwise(rows)):
        is_comment = row.cells[0].startswith("#") and len(row.cells) != len(rows[-1].cells)
        stands_apart = below.line > row.end and row.width < below.width
        heads_series = len(row.cells) == len(below.cells) == 2 and not row.cells[0] and below.filled == 2
        if heads_series or not (is_comment or stands_apart or 2 * row.filled <= fullest):
            return count
    return len(rows) - 1


def known_header(rows: list[Row], known: set[str]) -> int | None:
    """Which row holds the most of a model's column names, given as `name_key`s, if any holds one."""
    matches = [len(known.intersection(map(name_key, row.cells))) for row in rows] if known else []
    return matches.index(max(matches)) if any(matches) else None


def header_and_body(
    rows: list[Row], titles: int, options: ReadOptions, notes: list[str]
) -> tuple[Row, list[Row]]:
    """The first row below the titles, which ends after any rule or units under it; and the rest."""
    header, *body = rows[titles:]
    if titles:
        notes.append(f"Skipped {counted(header.line, 'line')} above the table (--skip N sets how many).")
    if body and is_rule(body[0]):
        header = header._replace(end=body.pop(0).end)
    if options.header is not False and is_units(header, body, options.na):
        header = header._replace(end=body.pop(0).end)
        notes.append("Skipped the line of units below the column names.")
    return header, body


def is_rule(row: Row) -> bool:
    """Whether the row only underlines the header, as in Markdown."""
    return all(len(cell) > 2 and not cell.strip(":-") for cell in row.cells if cell) and row.filled > 1


def is_units(header: Row, body: list[Row], missing: Collection[str]) -> bool:
    """Whether the first row of the body gives units: it has words over all the numbers, and no label."""
    if len(body) < 3:
        return False
    units = []
    for column, (name, cell) in enumerate(zip(header.cells, body[0].cells, strict=False)):
        if cell in missing or _is_missing(cell):
            continue
        below = _known_cells(body[1:], column)
        if cell == name or cell in below or cell[0].isdigit() or is_number(cell):
            return False
        if below and all(map(is_number, below)):
            units.append(cell)
    return len(units) > 1 or any(unit[0] in "([（" for unit in units)


def _is_missing(cell: str) -> bool:
    return cell in ALWAYS_MISSING or cell.lower() in MISSING_WORDS


def _known_cells(rows: list[Row], column: int) -> list[str]:
    return [cell for row in rows for cell in row.cells[column : column + 1] if not _is_missing(cell)]


def looks_like_data(header: list[str], rows: list[Row]) -> bool:
    """Whether most cells of the supposed header resemble those below them."""
    wholes = [int(name) for name in header if name.isdecimal() and len(name) < 5]
    counts_up = all(after == before + 1 for before, after in pairwise(wholes))
    if counts_up and len(wholes) >= max(3, len(header) - 2):
        return False  # years, or the numbers that pandas gives to columns
    balance = 0.0
    for column, name in islice(enumerate(header), JUDGED_COLUMNS):
        below = _known_cells(rows, column)
        if name in ALWAYS_MISSING or not below:
            continue
        if all(is_number(cell) or is_date(cell) for cell in below[:10]):
            balance += 1.1 if is_number(name) or is_date(name) else -2
        elif name in below:
            balance += 1
        elif 2 * len(set(below)) <= len(below):
            balance -= 1
    return balance > 0


def column_names(
    names: list[str], body: list[Row], is_sure: bool, notes: list[str], place: str
) -> tuple[list[str], int]:
    """The header with a name for each column, and how many columns at its start hold row labels."""
    if not is_sure and looks_like_data(names, body):
        advice = "Add --no-header if it is data, or --header if it does name the columns."
        raise DtreeError(f"{place}: the first line looks like data, not like column names. {advice}")
    labels = sum(1 for _ in takewhile(ROW_LABELS.fullmatch, names[:-1]))
    if any(any(row.cells[:labels]) for row in body):
        notes.append("Left out the unnamed first column as row labels (give it a name to use it).")
    named = [name or f"att{number}" for number, name in enumerate(names[labels:], 1)]
    if twice := [name for name, count in Counter(named).items() if count > 1]:
        advice = "Rename one, or add --no-header if this line is data."
        raise DtreeError(f"{place}: two columns are named {quoted(twice[0])}. {advice}")
    return names[:labels] + named, labels


def has_unnamed_labels(header: Row, body: list[Row], quotes_text: bool) -> bool:
    """R's write.table starts each row with a label of its own, and leaves that column out of the header."""
    rows = body[:-1] or body  # the sample may end inside the last
    labels = [row.cells[0] for row in rows]
    if any(len(row.cells) != len(header.cells) + 1 for row in rows) or not any(row.cells[-1] for row in rows):
        return False
    if labels == [str(number) for number in range(1, len(rows) + 1)]:
        return quotes_text or len(header.cells) > 1
    return len(set(labels)) == len(labels) and (
        quotes_text or (len(rows) > 3 and not any(map(is_number, labels)))
    )
