"""The readers of dates and times."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtcli.data.schema import Attribute, DateOrder
from dtcli.data.table import Floats
from dtcli.io.source import Block, Source, rows_where
from dtcli.io.text.block import TextBlock
from dtcli.io.text.kernels.iso_dates import read_iso_dates
from dtcli.io.values.dates import (
    evident_order,
    is_date,
    iso_shape,
    parse_date,
    parse_patterned,
    pattern_fault,
    pattern_order,
)
from dtcli.io.values.readers import TELLING_CELLS, FileMark, Reader, Texts
from dtcli.io.values.times import has_minutes_first, parse_time
from dtcli.messages import quoted

DAY_COUNT = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")  # as spreadsheets store the dates from 1927 to 2091


class DateReader(Reader):
    """The file's declaration, or an option, overrides a model's order and pattern."""

    kind = "date"

    def __init__(
        self, source: Source, column: int, file_mark: FileMark, trained: Attribute | None = None
    ) -> None:
        super().__init__(source, column, file_mark, trained)
        order, pattern = (trained.date_order, trained.date_pattern) if trained else (None, None)
        self.declared = source.declared[column].date_pattern if source.declared else None
        self.order = source.options.dates or order
        self.pattern = pattern if pattern and not pattern_fault(pattern) else None

    def read(self, block: Block, out: Floats) -> None:
        if not isinstance(block, TextBlock):
            return super().read(block, out)
        shape = iso_shape(block.words(self.column, slice(TELLING_CELLS)).texts, self.declared)
        if not shape or any(map(is_date, (*self.source.options.na, *self.missing_words))):
            return super().read(block, out)
        read_iso_dates(memoryview(block.text), block.spans[self.column].data, memoryview(shape), out.data)
        self._read_rest(block, rows_where(np.isinf(out)), out)

    def convert(self, texts: Texts, lines: Sequence[int]) -> Floats:
        if not self.declared and not self.order:
            self.order = evident_order(filter(None, texts)) or self._dotted_order(texts)
        return self._each(texts, lines, self._parse)

    def attribute(self, values: Floats) -> Attribute:
        order = pattern_order(self.declared) if self.declared else self.order
        return replace(super().attribute(values), date_order=order, date_pattern=self.declared)

    def _dotted_order(self, texts: Texts) -> DateOrder | None:
        dotted = next((text for text in texts if text and "." in text[:3]), None)
        if dotted:
            self.notes.append(f"Read {quoted(dotted)} with the day first (--dates mdy changes that).")
        return "dmy" if dotted else None

    def _parse(self, text: str, line: int) -> float:
        value = parse_patterned(text, self.declared) if self.declared else parse_date(text, self.order)
        if value is None and self.pattern and not self.declared:
            value = parse_patterned(text, self.pattern)
        if value is not None:
            return value
        cell = f"{quoted(text)} in {quoted(self.name)}"
        if self.declared:
            raise self.source.error(line, f"{cell} is not a date like {quoted(self.declared)}. Correct it.")
        if DAY_COUNT.fullmatch(text):
            advice = "If a spreadsheet wrote it, format the column as dates there and save it again."
            raise self.source.error(line, f"{cell} is a number, not a date. {advice}")
        if not is_date(text):
            raise self.source.error(line, f"{cell} is not a date. {self._remedy(text)}")
        doubt = f"doesn't fit the order {self.order}" if self.order else "is ambiguous"
        advice = "Add --dates dmy if the day comes first in this file, or --dates mdy if the month does."
        raise self.source.error(line, f"{cell} {doubt}. {advice}")


class TimeReader(Reader):
    """Times of day and durations."""

    kind = "time"
    minutes_first: bool | None = None  # as in training, or else as the first texts show

    def convert(self, texts: Texts, lines: Sequence[int]) -> Floats:
        if self.minutes_first is None:
            self.minutes_first = self.trained.minutes_first if self.trained else has_minutes_first(texts)
        return self._each(texts, lines, self._parse)

    def attribute(self, values: Floats) -> Attribute:
        return replace(super().attribute(values), minutes_first=bool(self.minutes_first))

    def _parse(self, text: str, line: int) -> float:
        if (value := parse_time(text, bool(self.minutes_first))) is None:
            fault = f"{quoted(text)} in {quoted(self.name)} is not a time such as 08:30."
            raise self.source.error(line, f"{fault} {self._remedy(text)}")
        return value
