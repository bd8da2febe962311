"""Working out, from the first lines of delimited text, its separator and where its table starts."""

import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from dtcli.data.dates import is_date
from dtcli.data.numbers import is_number
from dtcli.data.spelling import GAP_WORDS, PLAIN_GAPS
from dtcli.limits import MAX_LINE_BYTES

DELIMITERS = "\t;|,"  # the rarer in ordinary text, the earlier: the first wins a tie
QUOTED_NAMES = re.compile(r'(?:"[^"\n]*+")++(?: (?:"[^"\n]*+")++)++\n')  # as R's write.table starts
WELL_QUOTED = r'(?:[^"]++|(?<![^\s,;|])"(?:[^"]++|"")*+"(?![^\s,;|]))*+'
UNCLOSED = r'(?<![^\s,;|])"(?:[^"]++|"")*+'  # the first lines may end inside a cell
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
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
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


def guess_delimiter(text: str) -> str:
    """The separator that gives the most rows one width."""
    if QUOTED_NAMES.match(text):
        return " "

    def regularity(delimiter: str) -> float:
        rows = first_rows(text, delimiter)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        usual, count = widths.most_common(1)[0] if widths else (0, 0)
        # Some writers end the rows with a separator but not the header, and R doesn't name its row labels.
        return (count + (1 < len(rows[0].cells) == usual - 1)) / len(rows) if count else 0

    scores = {delimiter: regularity(delimiter) for delimiter in DELIMITERS if delimiter in text}
    best = max(scores, key=scores.__getitem__, default=",")
    return best if scores.get(best, 0) > 0.25 else ","


def guess_escape(text: str) -> str:
    """What stands before a quote inside quotes: another quote or, from R's write.table, a backslash."""
    if '\\"' not in text:
        return "\\" if QUOTED_NAMES.match(text) else '"'
    for ending in "", UNCLOSED:
        for escape in '"\\':  # a backslash may also just end its cell, as in "C:\data\"
            if re.fullmatch(WELL_QUOTED + ending, text.replace(escape + '"', '""')):
                return escape
    return '"'


def count_titles(rows: list[Row]) -> int:
    """How many rows above the header are titles or comments: those much emptier than the table's rows."""
    fullest = sorted(row.filled for row in rows)[-2 if len(rows) > 3 else -1]
    for count, (row, below) in enumerate(pairwise(rows)):
        is_comment = row.cells[0].startswith("#") and len(row.cells) != len(rows[-1].cells)
        stands_apart = below.line > row.end and row.width < below.width
        if not (is_comment or stands_apart or 2 * row.filled <= fullest):
            return count
    return len(rows) - 1


def is_rule(row: Row) -> bool:
    """Whether the row only underlines the header, as in Markdown."""
    return all(len(cell) > 2 and not cell.strip(":-") for cell in row.cells if cell) and row.filled > 1


def looks_like_data(header: list[str], rows: list[Row]) -> bool:
    """Whether most cells of the supposed header resemble those below them."""
    wholes = [int(name) for name in header if name.isdecimal() and len(name) < 5]
    counts_up = all(after == before + 1 for before, after in pairwise(wholes))
    if counts_up and len(wholes) >= max(3, len(header) - 2):
        return False  # years, or the numbers that pandas gives to columns
    balance = 0.0
    for column, name in islice(enumerate(header), JUDGED_COLUMNS):
        below = [row.cells[column] for row in rows if column < len(row.cells)]
        below = [cell for cell in below if cell not in PLAIN_GAPS and cell.lower() not in GAP_WORDS]
        if name in PLAIN_GAPS or not below:
            continue
        if all(is_number(cell) or is_date(cell) for cell in below[:10]):
            balance += 1.1 if is_number(name) or is_date(name) else -2
        elif name in below:
            balance += 1
        elif 2 * len(set(below)) <= len(below):
            balance -= 1
    return balance > 0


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
