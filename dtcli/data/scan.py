"""Reading every column of a sheet in the cheapest form that loses nothing its type may depend on."""

import re
from collections.abc import Callable
from itertools import chain

import numpy as np

from dtcli.data.gather import Collector, Converted, Labels, gather
from dtcli.data.infer import are_codes
from dtcli.data.messages import quoted
from dtcli.data.numbers import is_number
from dtcli.data.readers import DateReader, NumberReader, WeightReader, sampled_mark
from dtcli.data.roles import Roles
from dtcli.data.schema import Kind
from dtcli.data.sheet import Cells, Sheet
from dtcli.data.spelling import GAP_WORDS
from dtcli.errors import DtreeError

GUESS_ROWS = 12
TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)


class Scan:
    """Columns that start with numbers are converted at once.

    If a later cell refutes that guess, the column is read again as text. So the first rows decide only how
    fast a file is read, never what is read.
    """

    def __init__(self, open_sheet: Callable[[], Sheet]) -> None:
        self.sheet = sheet = open_sheet()
        self.roles = Roles.of(sheet)
        batches = sheet.batches()
        batch = next(batches, None)
        if batch is None:
            raise DtreeError(f"{sheet.name}: there is a header, but no rows below it.")
        self.file_mark = sampled_mark(batch[0])
        self._widths: dict[int, int] = {}  # of the guessed columns whose first cells are all equally long
        self.columns = {
            at: self._collector(at, batch[0]) for at in range(sheet.first_column, len(sheet.names))
        }
        braces = [Converted(WeightReader(sheet, len(sheet.names), self.file_mark))] * sheet.has_weights
        rows, last = gather(sheet, chain([batch], batches), [*self.columns.values(), *braces])
        if last and not sheet.declared:
            self._refuse_totals(last)
        self.weights = braces[0].values if braces else np.ones(rows)
        self._read_doubtful_again(open_sheet)

    def stated_kind(self, column: int) -> Kind | None:
        """The type that an option or the file's header gives."""
        declared = self.sheet.declared[column].kind if self.sheet.declared else None
        regressed: Kind | None = "numeric" if self.sheet.options.numeric_class else None
        return (
            self.roles.kinds.get(column) or declared or (regressed if column == self.roles.target else None)
        )

    def _collector(self, column: int, first: Cells) -> Converted | Labels:
        sheet, kind = self.sheet, self.stated_kind(column)
        if column == self.roles.weight:
            return Converted(WeightReader(sheet, column, self.file_mark))
        if column in self.roles.ignored:
            return Labels(column)
        if kind == "numeric":
            return Converted(NumberReader(sheet, column, self.file_mark))
        if kind == "date" and sheet.declared:
            return Converted(DateReader(sheet, column))
        if kind or column == self.roles.target:
            return Labels(column, sheet.declared[column].values if sheet.declared else ())
        texts = [text for text in first.words(column, slice(GUESS_ROWS)).texts if text]
        texts = [text for text in texts if text.lower() not in GAP_WORDS]
        if not all(map(is_number, texts)) or are_codes(texts):
            return Labels(column)
        if len(set(map(len, texts))) < 2 and all(text.isdecimal() for text in texts):
            sample = first.words(column, slice(500)).texts
            widths = {len(text) for text in sample if text and text.lower() not in GAP_WORDS}
            self._widths[column] = 1 if len(widths) > 1 else max(widths, default=0)
        return Converted(NumberReader(sheet, column, self.file_mark), is_guess=True)

    def _read_doubtful_again(self, open_sheet: Callable[[], Sheet]) -> None:
        readers = {
            at: column.reader
            for at, column in self.columns.items()
            if isinstance(column, Converted) and isinstance(column.reader, NumberReader)
        }
        has_commas = any(reader.mark == "," for reader in readers.values())
        if has_commas:
            self.file_mark = lambda: ","
        again = {
            at: Labels(at)
            for at, column in self.columns.items()
            if isinstance(column, Converted)
            and column.is_guess
            and (column.refuted or (has_commas and readers[at].guessed) or self._may_be_labels(at, column))
        }
        if again:
            self.columns |= again
            sheet = open_sheet()
            gather(sheet, sheet.batches(), list(again.values()))
            if any(len(column.values) != len(self.weights) for column in again.values()):
                raise DtreeError(f"{sheet.name}: the file changed while it was being read.")

    def _may_be_labels(self, at: int, column: Collector) -> bool:
        """Whether the numbers may hide leading zeros, or the first rows had only gaps to go by."""
        width = self._widths.get(at, 1)
        if width == 1:
            return False
        values = column.values[~np.isnan(column.values)]
        if not (values == np.floor(values)).all():
            return False
        return width == 0 or not len(values) or bool(0 <= values.min() < 10.0 ** min(width - 1, 300))

    def _refuse_totals(self, last: Cells) -> None:
        label = last.words(self.sheet.first_column, slice(-1, None)).texts[0] or ""
        column = self.columns[self.sheet.first_column]
        if TOTAL.fullmatch(label) and (
            isinstance(column, Converted) or column.counts()[column.values[-1]] == 1
        ):
            has_class = last.words(self.roles.target, slice(-1, None)).texts[0]
            if not has_class or is_number(has_class):
                advice = "Delete it, since it is not a case to learn from."
                raise self.sheet.error(
                    last.lines[-1], f"the row {quoted(label)} sums up the others. {advice}"
                )
