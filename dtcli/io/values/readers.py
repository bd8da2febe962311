"""Reading cells as the numbers that their column should hold, with a message for one that isn't."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from dtcli.data.schema import Attribute, Kind
from dtcli.data.table import Floats, Ints
from dtcli.io.source import Block, Source
from dtcli.io.text.block import TextBlock
from dtcli.io.text.cells import OMITTED
from dtcli.io.values.numbers import PLAIN, evident_mark, is_ambiguous, is_number, parse_amount
from dtcli.io.values.spelling import MISSING_WORDS, narrow
from dtcli.limits import MAX_WEIGHT
from dtcli.messages import argument, quoted, type_option

Texts = Sequence[str | None]
FileMark = Callable[[], str | None]
JAVA_SUFFIX = r"(?<=[\d.])[dDfF]$"
TELLING_CELLS, FIRST_ROWS = 4, 64
UNDECIDED = "\r"  # no cell has one, so as the decimal mark it leaves all but whole numbers unread


class Reader:
    """Converts one column of a source, block after block, holding to what the first blocks showed.

    `file_mark` tells the decimal mark of the other columns. `trained` is a model's attribute, to read alike.
    """

    kind: Kind

    def __init__(
        self, source: Source, column: int, file_mark: FileMark, trained: Attribute | None = None
    ) -> None:
        self.source, self.column, self.file_mark, self.trained = source, column, file_mark, trained
        self.missing_words = trained.missing_words if trained else ()
        self.can_retype = False  # the column's type is a guess
        self.name = source.names[column] if column < len(source.names) else "the row's weight"
        self.notes: list[str] = []
        self.missing_met: set[str] = set()  # the words that were read as missing

    def read(self, block: Block, out: Floats) -> None:
        self._read_rest(block, block.unread_rows(self.column, ".", out, self.kind), out)

    def convert(self, texts: Texts, lines: Sequence[int]) -> Floats:
        raise NotImplementedError

    def attribute(self, values: Floats) -> Attribute:
        """How the column was read, so that other files can be read alike."""
        return Attribute(self.name, self.kind, missing_words=tuple(dict.fromkeys(self.source.options.na)))

    def _read_rest(self, block: Block, rows: Ints, out: Floats) -> None:
        """Convert the rows that a kernel left unread."""
        if len(rows):
            texts, codes, lines = block.words(self.column, rows)
            out[rows] = self.convert(texts, lines)[codes]

    def _each(self, texts: Texts, lines: Sequence[int], parse: Callable[[str, int], float]) -> Floats:
        values = np.full(len(texts), np.nan)
        usual_words = {"nan"} if self.source.declared else MISSING_WORDS
        for at, text in enumerate(texts):
            if text is not None and text.lower() in usual_words:
                self.missing_met.add(text)
            elif text is not None and text not in self.missing_words:
                values[at] = parse(text, lines[at])
        return values

    def _remedy(self, text: str) -> str:
        declare = f"add --na {argument(text)} if it marks a missing value"
        if not self.can_retype:
            return f"Correct it, or {declare}."
        return f"Correct it, {declare}, or add {type_option(self.name, 'nominal')} if these are labels."


class NumberReader(Reader):
    kind = "numeric"

    def __init__(
        self, source: Source, column: int, file_mark: FileMark, trained: Attribute | None = None
    ) -> None:
        super().__init__(source, column, file_mark, trained)
        self.mark: str | None = "." if source.declared else source.options.decimal
        self.guessed = False  # nothing but custom speaks for the mark
        self.has_percent = False  # some cell had that sign
        self.expects_percent = bool(trained and trained.percent)
        # The kernel reads 0 for what a sparse row leaves out, which is right only for declared numbers.
        self.is_plain = all(it.kind == "numeric" for it in source.declared[column : column + 1])
        words = *source.options.na, *self.missing_words
        self._missing_numbers = [float(word) for word in words if PLAIN.fullmatch(word)]

    def look_ahead(self, block: Block) -> None:
        """Settle the mark as `read` would, if the first rows are enough for that."""
        if self.mark is None and self.is_plain:
            head = block.take(slice(FIRST_ROWS))
            rows = head.unread_rows(self.column, UNDECIDED, np.empty(len(head)))
            if len(rows) >= TELLING_CELLS:
                self.mark = evident_mark(head.words(self.column, rows[:TELLING_CELLS]).texts)

    def read(self, block: Block, out: Floats) -> None:
        if not self.is_plain:
            return self._read_rest(block, np.arange(len(block), dtype=np.int32), out)
        rows = block.unread_rows(self.column, self.mark or UNDECIDED, out)
        if len(rows) and self.mark is None:
            self.mark = evident_mark(block.words(self.column, rows[:TELLING_CELLS]).texts)
            rows = block.unread_rows(self.column, self.mark, out) if self.mark else rows
        self._read_rest(block, rows, out)
        self._blank_missing_numbers(out)
        if self.has_percent or self.expects_percent:
            words = block.words(self.column, self._past_whole(out))
            self._refuse_bare_percent(words.texts, words.lines)

    def convert(self, texts: Texts, lines: Sequence[int]) -> Floats:
        self.mark = self.mark or evident_mark(texts) or self._guess_mark(texts, lines)
        values = self._blank_missing_numbers(self._each(texts, lines, self._parse))
        if self.has_percent:
            large = self._past_whole(values)
            self._refuse_bare_percent([texts[at] for at in large], [lines[at] for at in large])
        return values

    def attribute(self, values: Floats) -> Attribute:
        percent = self.has_percent and not (abs(values) > 1).any()
        return replace(super().attribute(values), percent=percent, decimal_comma=self.mark == ",")

    @property
    def is_literal(self) -> bool:
        """Whether every stored number stands as it is."""
        return type(self) is NumberReader and not (self._missing_numbers or self.expects_percent)

    def _past_whole(self, values: Floats) -> Ints:
        """The rows from 100% up. In a file without % signs, 1 is just how 100% is written."""
        return np.flatnonzero(abs(values) >= 1 if self.has_percent else abs(values) > 1).astype(np.int32)

    def _refuse_bare_percent(self, texts: Texts, lines: Sequence[int]) -> None:
        """Among 25% and 30%, a 40 would be a hundred times too large."""
        for text, line in zip(texts, lines, strict=True):
            if text and not text.endswith(("%", "％")):
                others = "other cells do" if self.has_percent else "the training rows did"
                fault = f"{quoted(text)} in {quoted(self.name)} has no % sign, but {others}."
                raise self.source.error(line, f"{fault} Write them all alike.")

    def _blank_missing_numbers(self, values: Floats) -> Floats:
        for number in self._missing_numbers:
            values[values == number] = np.nan
        return values

    def _guess_mark(self, texts: Texts, lines: Sequence[int]) -> str | None:
        """None while no text depends on the mark."""
        for text, line in zip(texts, lines, strict=True):
            if not text or not is_ambiguous(text):
                continue
            if mark := self.file_mark():
                return mark
            doubt = f"{quoted(text)} in {quoted(self.name)}"
            has_comma = "," in narrow(text)
            if self.trained and self.trained.decimal_comma:
                if has_comma or self.source.delimiter == ";":
                    return ","
                advice = "Add --decimal . if its point marks decimals, or --decimal , if it marks thousands."
                raise self.source.error(line, f"{doubt} is ambiguous: training had decimal commas. {advice}")
            if has_comma and self.source.delimiter != ",":
                advice = "Add --decimal , if its comma marks decimals, or --decimal . if it marks thousands."
                raise self.source.error(line, f"{doubt} is ambiguous. {advice}")
            if has_comma or self.source.delimiter == ";":
                self.notes.append(f"Read {doubt} as {parse_amount(text, '.'):g} (--decimal , changes that).")
            self.guessed = True
            return "."
        return None

    def _parse(self, text: str, line: int) -> float:
        bare = re.sub(JAVA_SUFFIX, "", text) if self.source.declared else text
        value = parse_amount(bare.strip() if self.source.declared else text, self.mark or ".")
        if value is not None and math.isfinite(value):
            self.has_percent |= text.endswith(("%", "％"))
            return value
        cell = f"{quoted(text)} in {quoted(self.name)}"
        if value is not None:
            raise self.source.error(line, f"{cell} is infinite, which a tree can't use. {self._remedy(text)}")
        if is_number(text):
            advice = "Correct it, or set the mark with --decimal."
            raise self.source.error(line, f"{cell} doesn't fit the decimal mark {self.mark!r}. {advice}")
        raise self.source.error(
            line, f"{cell} is not a number, but the column is numeric. {self._remedy(text)}"
        )


class WeightReader(NumberReader):
    """Reads the named column, or the weights in braces that follow ARFF's last column."""

    def read(self, block: Block, out: Floats) -> None:
        if isinstance(block, TextBlock) and self.column == len(self.source.names):
            omitted = block.spans[self.column, :, 1] == OMITTED
            if not omitted.all():
                super().read(block, out)
            out[omitted] = 1
        else:
            super().read(block, out)
        if not (valid := (out >= 0) & (out <= MAX_WEIGHT)).all():
            row = int(valid.argmin())
            fault = (
                "missing"
                if np.isnan(out[row])
                else f"{out[row]:g}, which is " + ("negative" if out[row] < 0 else "too large")
            )
            raise self.source.error(
                block.lines[row], f"the weight is {fault}. Give one from 0 to {MAX_WEIGHT:g}."
            )


def reader_class(kind: Kind) -> type[Reader]:
    if kind == "numeric":
        return NumberReader
    from dtcli.io.values.time_readers import DateReader, TimeReader

    return DateReader if kind == "date" else TimeReader


def sampled_mark(block: Block) -> FileMark:
    """Tells, if it is ever asked, the decimal mark that the first rows of all columns show."""
    columns = range(len(block.source.names))
    return cache(lambda: evident_mark(text for at in columns for text in block.words(at, slice(1000)).texts))
