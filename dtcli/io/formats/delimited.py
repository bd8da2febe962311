"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import re
from collections.abc import Collection

from dtcli.data.table import Ints
from dtcli.errors import DtreeError
from dtcli.io.formats import spaces
from dtcli.io.options import ReadOptions
from dtcli.io.source import numbered_names
from dtcli.io.text import layout
from dtcli.io.text.cells import FAULTS, OPEN_QUOTE, STRAY_QUOTES
from dtcli.io.text.kernels.delimited import records_end, split_delimited
from dtcli.io.text.layout import Row
from dtcli.io.text.source import TextSource
from dtcli.io.text.stream import ENCODING_ADVICE, Stream
from dtcli.io.values.spelling import ALWAYS_MISSING, name_key, tidy, without_weka_quotes
from dtcli.limits import MAX_LINE_BYTES

SAMPLE_BYTES = 2**16
MOST_SAMPLE_LINES = 2**16  # blank ones too
SAMPLE_LINES = 10  # at least, however long they are
UNDECIDED_QUOTE = re.compile(rb'\\"(?:[^"\n]|(?<=\\)")*+\n')  # a \" that no closing quote follows
LONG_BLANK = re.compile(rb"[\s,;]{%d,}+" % MOST_SAMPLE_LINES)  # it would fill the sample
EXCEL_HINT = rb'"?sep=([ -~\t])"?[,;\t]*\n'
WRITTEN_BY_R = r'(?:"[^"]*+"|NA|NaN|TRUE|FALSE|Inf|e[-+]|[-\d\s.,;:|]++)*+'


class DelimitedSource(TextSource):
    """`known` holds the column names of a model. With them, the header is found as soon as it has come."""

    def __init__(
        self, stream: Stream, options: ReadOptions, known: Collection[str] = (), keep_blank: bool = False
    ) -> None:
        super().__init__(stream, options)
        self._keep_blank, self._missing = keep_blank, ALWAYS_MISSING | set(options.na)
        self._skip(options.skip or 0)
        stream.skip(LONG_BLANK)
        text, rows, titles = self._find_table({name_key(name) for name in known})
        if self.delimiter == " ":
            stream.rewrite(spaces.with_plain_spaces)
        header, body = layout.header_and_body(rows, titles, options, self.notes)
        # R quotes all text, which tells its bare NA from a label "NA".
        self.bare_na = text.startswith('"') and not options.na and bool(re.fullmatch(WRITTEN_BY_R, text))
        if options.header is False:
            width = (
                max(row.width for row in rows[titles:]) if header.width < len(header.cells) else header.width
            )
            self.check_width(width)
            if known:
                width = max(width, len(header.cells))
            self.names = numbered_names(width)
        else:
            self._name_columns(header, body, is_sure=bool(options.header or known))
        self._skip(header.line if options.header is False else header.end)

    def split(self, text: bytearray, spans: Ints, lines: Ints) -> tuple[int, int, int]:
        wide = layout.full_width(self.delimiter).encode()
        has_wide = len(wide) > 1 and wide[0] in text and wide in text  # one byte is far quicker to rule out
        style = ord(self.delimiter), int.from_bytes(wide) if has_wide else 0, self.bare_na, self._keep_blank
        return split_delimited(memoryview(text), memoryview(spans), memoryview(lines), *style)

    def clean(self, texts: list[str | None]) -> list[str | None]:
        whole = "".join(filter(None, texts))
        is_plain = whole.isascii() and "'" not in whole  # then tidying only strips
        change = str.strip if is_plain else tidy
        missing = self._missing
        return [None if text is None or (bare := change(text)) in missing else bare for text in texts]

    def rows_end(self, limit: int) -> int:
        buffer, end = self.stream.buffer, super().rows_end(limit)
        if buffer.find(b'"', 0, end) < 0:
            return end
        last_line = buffer.rfind(b"\n", 0, end - 1) + 1
        has_more = end < len(buffer) or not self.stream.ended
        needs_next_line = has_more and UNDECIDED_QUOTE.search(buffer, last_line, end)
        return records_end(
            memoryview(buffer)[:end], ord(self.delimiter), last_line if needs_next_line else end
        )

    def _skip(self, lines: int) -> None:
        stream = self.stream
        while lines and not stream.is_spent:
            if end := stream.buffer.find(b"\n") + 1:
                stream.take(end, 1)
                lines -= 1
            else:
                stream.buffer.clear()
                stream.read_more()

    def _find_table(self, known: set[str]) -> tuple[str, list[Row], int]:
        """The first lines, their rows, and how many of those stand above the table."""
        stream, options = self.stream, self.options
        if hint := re.match(EXCEL_HINT, bytes(stream.buffer[:1000])):
            self._skip(1)
        while True:
            text, is_full = self._sample()
            self.delimiter = options.delimiter or (hint[1].decode() if hint else self._guess(text, known))
            if self.delimiter == " ":
                text = spaces.with_plain_spaces(text.encode()).decode()
            rows = layout.first_rows(text, self.delimiter)
            if known and rows and options.header is False:
                return text, rows, 0
            titles = layout.known_header(rows, known)
            if titles is not None and (is_full or (titles + 1 < len(rows) and text.count('"') % 2 == 0)):
                return text, rows, titles
            if is_full and not rows:
                raise DtreeError(f"{self.name}: the file is empty.")
            if is_full:
                titles = layout.count_titles(rows) if options.skip is None else 0
                if options.header is False:  # a row with many empty cells looks like a padded title
                    titles = sum(len(row.cells) < len(rows[-1].cells) for row in rows[:titles])
                return text, rows, titles
            stream.read_more()

    def _guess(self, text: str, known: set[str]) -> str:
        delimiter, regularity = layout.guess_delimiter(text)
        may_be_one_column = len(known) == 2 and (
            self.options.header is False or not known.isdisjoint(map(name_key, text.split("\n", 10)[:10]))
        )
        return " " if spaces.are_separators(text, delimiter, regularity, may_be_one_column) else delimiter

    def _sample(self) -> tuple[str, bool]:
        """The first whole lines that have come, and whether no more are wanted or to be had."""
        stream = self.stream
        if b"\0" in stream.buffer[:100]:
            raise DtreeError(
                f"{self.name}: this has NUL bytes, so it is not text. Save it as CSV or, if it is UTF-16 "
                "without a byte order mark, add --encoding utf-16-le."
            )
        size = SAMPLE_BYTES
        while True:
            sample = stream.buffer[: stream.buffer.rfind(b"\n", 0, size) + 1]
            is_full = len(stream.buffer) > size and len(sample.strip().splitlines()) >= SAMPLE_LINES
            is_full = is_full or sample.count(b"\n") >= MOST_SAMPLE_LINES
            if is_full or size >= min(len(stream.buffer), MAX_LINE_BYTES):
                break
            size *= 2
        if len(stream.buffer) > MAX_LINE_BYTES and not sample:
            raise self.long_line()
        try:
            return sample.decode(), is_full or stream.ended or len(stream.buffer) > MAX_LINE_BYTES
        except UnicodeDecodeError as error:
            line = stream.line + sample.count(b"\n", 0, error.start)
            raise self.error(line, f"this is not UTF-8. {ENCODING_ADVICE}") from None

    def _name_columns(self, header: Row, body: list[Row], is_sure: bool) -> None:
        line = self.stream.line + header.line
        self.check_width(header.width)
        names = [*without_weka_quotes([tidy(name) for name in header.cells[: header.width]])]
        if header.end - header.line > 1 and not body and names[-1].count("\n"):
            raise self.error(line, FAULTS[OPEN_QUOTE])
        inner_lines = (part for name in names for part in name.split("\n")[1:-1])
        if len(names) > 1 and any(part.count(self.delimiter) >= len(names) - 1 for part in inner_lines):
            raise self.error(line, FAULTS[STRAY_QUOTES])
        if layout.has_unnamed_labels(header, body, self.bare_na):
            names.insert(0, "")
        place = f"{self.name}:{line}"
        self.names, self.first_column = layout.column_names(names, body, is_sure, self.notes, place)
