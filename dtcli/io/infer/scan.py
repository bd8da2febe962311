"""Reading every column of a source in the cheapest form that loses nothing its type may depend on."""

from collections.abc import Callable

import numpy as np

from dtcli.data.schema import Attribute, Kind
from dtcli.errors import DtreeError
from dtcli.io.gather import Converted, Fingerprints, Labels, gather
from dtcli.io.infer.roles import Roles
from dtcli.io.source import Block, Source
from dtcli.io.text.block import TextBlock
from dtcli.io.values.numbers import is_number
from dtcli.io.values.readers import NumberReader, Reader, WeightReader, reader_class, sampled_mark
from dtcli.io.values.spelling import MISSING_WORDS
from dtcli.messages import quoted
from dtcli.runtime import scratch

FEW_ROWS, MANY_ROWS = 8, 500  # to guess from
TOTALS = {start + end for start in ("", "grand ", "sub", "sub-") for end in ("total", "totals")}
TOTALS |= {"sum", "summe", "gesamt", "合计", "总计"}


class Scan:
    """Columns that start with numbers or ISO dates are converted at once, and likely identifiers are hashed.

    If a later cell refutes that guess, the column is read again as text. So the first rows decide only how
    fast a file is read, never what is read.
    """

    def __init__(self, open_source: Callable[[], Source], keep_text: bool) -> None:
        self.keep_text = keep_text  # also of the columns that no tree will test
        self.source = source = open_source()
        if not source.names:
            raise source.empty()
        self.roles = Roles.of(source)
        first, batches = source.first_and_batches()
        self.file_mark = sampled_mark(first)
        self._widths: dict[int, int] = {}  # of the guessed columns whose first cells are all equally long
        places = range(source.first_column, len(source.names))
        self._kinds = self.roles.kinds
        self.categories: dict[int, Attribute] = {}  # of the columns that are stored with their labels
        if not source.declared:
            self._take_stored_types(first, [at for at in places if at not in self.roles.ignored])
        self.columns = {at: self._collector(at, first) for at in places}
        braces = []
        if source.has_weights:
            braces.append(Converted(WeightReader(source, len(source.names), self.file_mark)))
        rows, last = gather(source, first, batches, [*self.columns.values(), *braces])
        if not source.declared:
            self._refuse_totals(last)
        self.weights = braces[0].values if braces else scratch.full(rows, 1)
        self._read_doubtful_again(open_source)

    def stated_kind(self, column: int) -> Kind | None:
        """The type that an option or the file's header gives."""
        declared = self.source.declared[column].kind if self.source.declared else None
        return self._kinds.get(column) or declared

    def reader(self, column: int, kind: Kind) -> Reader:
        return reader_class(kind)(self.source, column, self.file_mark)

    def _take_stored_types(self, first: Block, columns: list[int]) -> None:
        for at in columns:
            if first.stored_kind(at) == "string" and at not in self._kinds:
                self._kinds = self._kinds | {at: "string"}
            elif self.stated_kind(at) in (None, "nominal") and (categories := first.categories(at)):
                self.categories[at] = categories

    def _collector(self, column: int, first: Block) -> Converted | Labels | Fingerprints:
        source, kind = self.source, self.stated_kind(column)
        if column == self.roles.weight:
            return Converted(WeightReader(source, column, self.file_mark))
        if column == self.roles.group and first.stored_kind(column) not in ("numeric", "date", "time"):
            return Labels(column, self.categories[column].values if column in self.categories else ())
        if column == self.roles.time and kind == "string":
            return Labels(column)
        if column in self.roles.ignored or kind == "string":
            is_hashed = isinstance(first, TextBlock) and not (self.keep_text or source.options.na)
            return Fingerprints(column) if is_hashed else Labels(column)
        if categories := self.categories.get(column):
            return Labels(column, categories.values)
        stored, is_class = first.stored_kind(column), column == self.roles.target
        if stored in ("date", "time") and kind in (None, stored) and not is_class:
            return Converted(self.reader(column, stored))
        if stored == "numeric" and not kind and not (is_class and _has_few_values(first, column)):
            return Converted(self.reader(column, "numeric"), is_guess=not is_class)
        if kind == "numeric" or (kind == "date" and source.declared):
            return Converted(self.reader(column, kind))
        if kind or is_class:
            return Labels(column, source.declared[column].values if source.declared else ())
        return self._guess(column, first)

    def _guess(self, column: int, first: Block) -> Converted | Labels | Fingerprints:
        from dtcli.io.infer.kinds import are_codes, guess_kind
        from dtcli.io.values.dates import iso_shape

        texts = _known_texts(first, column, FEW_ROWS)
        if len(set(map(len, texts))) < 2 and all(map(str.isdecimal, texts)):
            texts = _known_texts(first, column, MANY_ROWS)
            if len(widths := set(map(len, texts))) < 2 and all(map(str.isdecimal, texts)):
                self._widths[column] = max(widths, default=0)
        if iso_shape(texts):
            return Converted(self.reader(column, "date"), is_guess=True)
        if all(map(is_number, texts[:FEW_ROWS])) and not are_codes(texts):
            return Converted(self.reader(column, "numeric"), is_guess=True)
        needs_text = self.keep_text or column == self.roles.time
        if isinstance(first, TextBlock) and not needs_text and len(texts) == FEW_ROWS:
            counts = dict.fromkeys(_known_texts(first, column, MANY_ROWS), 1)
            if len(counts) > 0.98 * MANY_ROWS and guess_kind(counts) == "nominal":
                return Fingerprints(column)
        return Labels(column)

    def _read_doubtful_again(self, open_source: Callable[[], Source]) -> None:
        readers = [column.reader for column in self.columns.values() if isinstance(column, Converted)]
        numbers = [reader for reader in readers if isinstance(reader, NumberReader)]
        misled: set[int] = set()  # by custom, about a decimal mark that another column has since shown
        if any(reader.mark == "," for reader in numbers):
            self.file_mark = lambda: ","
            misled = {reader.column for reader in numbers if reader.guessed} - {self.roles.weight}
        again = {at: Labels(at) for at in self.columns if at in misled or self._is_refuted(at)}
        if again:
            self.columns |= again
            source = open_source()
            if gather(source, *source.first_and_batches(), list(again.values()))[0] != len(self.weights):
                raise DtreeError(f"{source.name}: the file changed while it was being read.")

    def _is_refuted(self, at: int) -> bool:
        column = self.columns[at]
        if isinstance(column, Converted):
            return column.refuted or _may_be_codes(column, self._widths.get(at, 1))
        if isinstance(column, Labels) or at in self.roles.ignored or self.stated_kind(at):
            return False
        from dtcli.io.infer.identifiers import are_identifiers

        has_others = sum(not isinstance(other, Fingerprints) for other in self.columns.values()) > 2
        known = int(np.count_nonzero(column.values))
        return not (has_others and are_identifiers(column.distinct, known, len(column.values)))

    def _refuse_totals(self, last: Block) -> None:
        label = last.words(self.source.first_column, slice(-1, None)).texts[0] or ""
        column = self.columns[self.source.first_column]
        is_total = label.lower().removesuffix(":") in TOTALS
        if is_total and (not isinstance(column, Labels) or column.counts()[label] == 1):
            has_class = last.words(self.roles.target, slice(-1, None)).texts[0]
            if not has_class or is_number(has_class):
                advice = "Delete it, since it is not a case to learn from."
                raise self.source.error(
                    last.lines[-1], f"the row {quoted(label)} sums up the others. {advice}"
                )


def _has_few_values(block: Block, column: int) -> bool:
    from dtcli.io.infer.kinds import MOST_WHOLE_CLASSES

    return len(block.words(column, slice(100_000)).texts) <= 2 * MOST_WHOLE_CLASSES


def _may_be_codes(column: Converted, width: int) -> bool:
    """Whether these are whole numbers that may have lost digits: leading zeros, or more than a float holds.

    The first cells all had this `width`. It is 0 if they held no numbers, and 1 if their widths differed.
    """
    low, high = column.range or (np.nan, np.nan)
    may_be_padded = width == 0 or (width > 1 and 0 <= low < 10.0 ** min(width - 1, 300))
    if not (may_be_padded or (column.is_guess and high >= 2**53)):
        return False
    return not any((column.values[rows] % 1 > 0).any() for rows in scratch.blocks(len(column.values)))


def _known_texts(block: Block, column: int, rows: int) -> list[str]:
    return [
        text for text in block.words(column, slice(rows)).texts if text and text.lower() not in MISSING_WORDS
    ]
