"""How exported Python reads a cell: as text, or as whatever a loader made of it.

The export holds the source of these and of all that they use, which must need only the standard library.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dtcli.data.schema import DateOrder
from dtcli.io.values.dates import parse_date, parse_patterned
from dtcli.io.values.numbers import parse_amount
from dtcli.io.values.spelling import ALWAYS_MISSING, MISSING_WORDS, label_key, numeral_key, tidy
from dtcli.io.values.times import parse_time


def read_cell(cell: object, name: str, read: Callable[[object], float | str | None]) -> float | str | None:
    try:
        return None if cell is None else read(cell)
    except ValueError as error:
        raise ValueError(f"Cannot read {str(cell).strip()!r} in {name!r}: {error}") from None


def is_nan(cell: object) -> bool:
    """Or pandas' NA or NaT."""
    return not isinstance(cell, str) and (str(cell) == "<NA>" or cell != cell)


def known_text(cell: object, missing_words: tuple[str, ...]) -> str | None:
    """None if the cell is missing."""
    text = tidy(str(cell))
    is_missing = text in ALWAYS_MISSING or text.lower() in MISSING_WORDS or text in missing_words
    return None if is_missing or is_nan(cell) else text


class LabelCells(NamedTuple):
    """Each table gives the label that a spelling stands for, or None."""

    exact: Mapping[str, str | None]
    keys: Mapping[str, str | None] = {}  # by label_key or numeral_key, if they aren't just the same
    typed: Mapping[str, str | None] = {}  # as a number, time or date is written
    truths: Mapping[str, str | None] = {}  # for true and false
    ignore_case: bool = False
    lost_by_pandas: Sequence[str] = ()

    def read(self, cell: object) -> str | None:
        if isinstance(cell, str) and cell in self.exact:
            return self.exact[cell]
        if is_nan(cell):
            if lost := self.lost_by_pandas:
                raise ValueError(f"pandas drops {lost}. Load with keep_default_na=False, or pass None")
            return None
        text = tidy(str(cell))
        key = label_key(text, self.ignore_case)
        keys = self.keys or self.exact
        lookups = [(self.exact, text), (keys, key)]
        if not isinstance(cell, str):
            is_bool = type(cell).__name__ == "bool"  # numpy's too
            table, word = (self.truths, text.lower()) if is_bool else (self.typed, key)
            if word in table and table[word] is None:
                raise ValueError("it fits several labels, so load the column as text")
            lookups.insert(0 if is_bool else len(lookups), (table, word))
        lookups.append((keys, numeral_key(key)))
        return next((table[word] for table, word in lookups if word in table), None)


class NumberCells(NamedTuple):
    missing_words: tuple[str, ...] = ()
    missing_numbers: Sequence[float] = ()
    percent: bool = False
    decimal_comma: bool = False
    misread_below: float = 0  # under this, a loader's 1.2 may have been 1.200

    def read(self, cell: object) -> float | None:
        if (text := known_text(cell, self.missing_words)) is None:
            return None
        marks = ",." if self.decimal_comma and isinstance(cell, str) else "."
        number = next((it for mark in marks if (it := parse_amount(text, mark)) is not None), None)
        if number is None:
            raise ValueError(f"write a number as 1234{marks[0]}5")
        if number in self.missing_numbers:
            return None
        if not isinstance(cell, str) and 1 <= abs(number) < self.misread_below:
            raise ValueError("its point may have marked thousands, so load the column as text")
        if self.percent and abs(number) > 1 and not text.endswith(("%", "％")):
            raise ValueError("add its % sign")
        return -math.inf if number == math.inf and text.startswith(("-", "−")) else number


class DateCells(NamedTuple):
    missing_words: tuple[str, ...] = ()
    order: DateOrder | None = None
    pattern: str | None = None  # Java's, as an ARFF file declared it

    def read(self, cell: object) -> float | None:
        """Milliseconds since 1970 in UTC."""
        if (text := known_text(cell, self.missing_words)) is None:
            return None
        moment = parse_date(text, self.order)
        if moment is None and self.pattern:
            moment = parse_patterned(text, self.pattern)
        if moment is None:
            raise ValueError("write a date as YYYY-MM-DD hh:mm:ss")
        return moment


class TimeCells(NamedTuple):
    missing_words: tuple[str, ...] = ()
    minutes_first: bool = False

    def read(self, cell: object) -> float | None:
        """Seconds, since midnight or of a duration."""
        if (text := known_text(cell, self.missing_words)) is None:
            return None
        if (seconds := parse_time(text, self.minutes_first)) is None:
            raise ValueError("write a time as h:mm:ss")
        return seconds
