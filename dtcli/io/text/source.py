"""A text file as a source: its rows are split into cells a block at a time."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from dtcli.data.schema import Kind
from dtcli.data.table import Floats, Ints
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.source import ALL, Block, DistinctTexts, Source, rows_where
from dtcli.io.text.cells import FAULTS, MISSING, OPEN_QUOTE
from dtcli.io.text.kernels.labels import distinct
from dtcli.io.text.kernels.numbers import read_numbers
from dtcli.io.text.kernels.plain import count_lines
from dtcli.io.text.stream import ENCODING_ADVICE, Stream
from dtcli.limits import MAX_LINE_BYTES
from dtcli.messages import counted
from dtcli.runtime import budget, crew, threads

BLOCK_BYTES = 2**20
BYTES_PER_COLUMN = 2**11  # wide tables get larger blocks, or the cost of visiting a column would dominate
MOST_CELLS = 2**22  # in a block: sparse rows hold far more cells than bytes
MOST_BLOCKS = 16  # in a batch

Lines = tuple[bytearray, int, int]  # whole rows: their text, their first line and how many lines

NO_ROWS = np.empty(0, np.int32)
SAFE_LENGTH = 15  # a float holds any number of this many digits


class TextBlock(Block):
    """`spans` holds the start and length in `text` of each cell, by column. See cells.py."""

    source: "TextSource"

    def __init__(self, source: "TextSource", text: bytearray, spans: Ints, lines: Ints) -> None:
        self.source, self.text, self.spans, self.lines = source, text, spans, lines
        self._numbers: dict[tuple[int, str], tuple[Floats, int]] = {}  # by column and mark; see `prepare`
        self._distinct: dict[int, tuple[Ints, Ints]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def prepare(self, marks: Mapping[int, str], labels: Sequence[int]) -> None:
        if marks:
            out = np.empty((len(marks), len(self)))
            self._numbers = dict(
                zip(marks.items(), zip(out, self._read_numbers(marks, out), strict=True), strict=True)
            )
        if labels:
            self._distinct = dict(
                zip(labels, distinct(memoryview(self.text), self.spans.data, labels), strict=True)
            )

    def words(self, column: int, rows: slice | Ints = ALL, verbatim: bool = False) -> DistinctTexts:
        spans = self.spans[column, rows]
        prepared = self._distinct.get(column) if rows is ALL else None
        codes, first_rows = prepared or distinct(memoryview(self.text), spans[np.newaxis].data, [0])[0]
        lines = self.lines[rows][first_rows].tolist()
        texts: list[str | None] = []
        for start, length in zip(*spans[first_rows].T.tolist(), strict=True):
            if length < 0:
                texts.append(None if length == MISSING else self.source.omitted(column))
                continue
            try:
                texts.append(self.text[start : start + length].decode())
            except UnicodeDecodeError:
                raise self.source.error(lines[len(texts)], f"this is not UTF-8. {ENCODING_ADVICE}") from None
        return DistinctTexts(texts if verbatim else self.source.clean(texts), codes, lines)

    def unread_rows(self, column: int, mark: str, out: Floats, kind: Kind = "numeric") -> Ints:
        if kind != "numeric":
            return np.arange(len(self), dtype=np.int32)
        if prepared := self._numbers.get((column, mark)):
            out[:], unread = prepared
        else:
            [unread] = self._read_numbers({column: mark}, out[np.newaxis])
        return rows_where(np.isinf(out)) if unread else NO_ROWS

    def _read_numbers(self, marks: Mapping[int, str], out: Floats, as_typed: bool = False) -> list[int]:
        blanks = not (as_typed or self.source.declared)  # in ARFF, '' and '?' are texts like any other
        return read_numbers(memoryview(self.text), self.spans.data, marks, not as_typed, blanks, out.data)

    def rows_without_numbers(self, column: int) -> Ints:
        """Those whose cell is anything but a plain number with a decimal point."""
        values = np.empty((1, len(self)))
        self._read_numbers({column: "."}, values, as_typed=True)
        return rows_where(np.isinf(values[0]) | (self.spans[column, :, 1] < 0))

    def long_rows(self, column: int) -> Ints:
        return rows_where(self.spans[column, :, 1] > SAFE_LENGTH)

    def take(self, rows: slice) -> "TextBlock":
        return TextBlock(self.source, self.text, self.spans[:, rows], self.lines[rows])


class TextSource(Source):
    """A format reads its header when it is opened, and then says how its rows split."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream.name, options)
        self.stream = stream
        self._waiting = deque[int]()  # the sizes of the blocks that were read ahead

    @abstractmethod
    def split(self, text: bytearray, spans: Ints, lines: Ints) -> tuple[int, int, int]: ...

    @abstractmethod
    def clean(self, texts: list[str | None]) -> list[str | None]:
        """What cells with these texts mean."""

    def omitted(self, column: int) -> str | None:
        """The text that a sparse row implies."""
        return None

    def rows_end(self, limit: int) -> int:
        """How many of the buffer's first `limit` bytes make whole rows."""
        return self.stream.buffer.rfind(b"\n", 0, limit) + 1

    def error(self, line: int, text: str) -> DtreeError:
        return DtreeError(f"{self.name}:{line}: {text}")

    def place(self, line: int) -> str:
        return f"line {line}"

    def progress(self) -> tuple[int, int | None, bool]:
        stream = self.stream
        return stream.taken - sum(self._waiting), stream.size, stream.is_spent and not self._waiting

    def long_line(self) -> DtreeError:
        return self.error(
            self.stream.line, f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MB."
        )

    def batches(self) -> Iterator[list[Block]]:
        """What a pipe has sent never waits for the rest."""
        size = self._block_size(BLOCK_BYTES)
        count = min(threads.jobs() * (2 if size == BLOCK_BYTES else 1), MOST_BLOCKS)
        while not self.stream.is_spent:
            batch: list[Block] = [*filter(len, threads.each(self._cells, islice(self._arrived(size), count)))]
            if batch:
                yield batch

    def first_and_batches(self) -> tuple[Block, Iterator[list[Block]]]:
        if (first := next(filter(len, map(self._cells, self._rest())), None)) is None:
            raise self.empty()
        return first, iter([[first]]) if self.stream.is_spent else self._read_ahead(first)

    def _read_ahead(self, first: TextBlock) -> Iterator[list[Block]]:
        """Each block is split and prepared by one thread, while it is in that one's cache."""

        def rest() -> Iterator[Callable[[], TextBlock]]:
            for lines in self._rest():
                self._waiting.append(len(lines[0]))
                yield partial(self._cells, lines)

        def prepared(split: Callable[[], TextBlock]) -> TextBlock:
            self.prepare(block := split())
            return block

        self._waiting.append(0)
        most = min(threads.jobs() + 2, MOST_BLOCKS)  # with fewer, a thread often has none
        for block in crew.ahead(prepared, chain([lambda: first], rest()), most):
            self._waiting.popleft()
            if len(block):
                yield [block]

    def _block_size(self, least: int) -> int:
        return budget.at_once(min(max(least, BYTES_PER_COLUMN * len(self.names)), MAX_LINE_BYTES), 1)

    def _arrived(self, size: int) -> Iterator[Lines]:
        """Waits for a pipe only if it has sent no whole row."""
        if not (self.rows_end(2**12) or self.rows_end(MAX_LINE_BYTES)):
            self.stream.fill(max(size, len(self.stream.buffer) + 1), wait=False)
        return iter(partial(self._next_block, size), None)

    def _rest(self) -> Iterator[Lines]:
        """In half blocks, which with their spans and values fit a core's own cache."""
        while not self.stream.is_spent:
            yield from self._arrived(self._block_size(BLOCK_BYTES // 2))

    def no_rows(self) -> TextBlock:
        return self._cells((bytearray(b"\n"), 0, 1)).take(slice(0))

    def _next_block(self, size: int) -> Lines | None:
        """The next whole rows in the buffer."""
        stream = self.stream
        if stream.is_ready(0):
            stream.fill(size, wait=False)
        end = self.rows_end(size + size // 4) or self.rows_end(MAX_LINE_BYTES)
        if not end and (stream.ended or len(stream.buffer) > MAX_LINE_BYTES) and stream.buffer:
            is_quoted = stream.buffer.find(b"\n", 0, MAX_LINE_BYTES) >= 0
            raise self.error(stream.line, FAULTS[OPEN_QUOTE]) if is_quoted else self.long_line()
        while end:
            lines = count_lines(memoryview(stream.buffer), end)
            fits = lines * len(self.names) <= budget.at_once(MOST_CELLS, 8)
            if fits or not (half := self.rows_end(end // 2)):
                line = stream.line
                return stream.take(end, lines), line, lines
            end = half
        return None

    def _cells(self, block: Lines) -> TextBlock:
        text, first_line, line_count = block
        room = line_count + 1
        spans = np.empty((len(self.names) + self.has_weights, room, 2), np.int32)
        lines = np.empty(room, np.int32)
        rows, fault, found = self.split(text, spans, lines)
        if fault:
            count = f"the row has {counted(found, 'value')}, but the table has {len(self.names)} columns. "
            remedy = (
                "Write ? for a missing one."
                if found < len(self.names)
                else "Quote any that holds a separator."
            )
            raise self.error(first_line + int(lines[rows]), FAULTS.get(fault, count + remedy))
        return TextBlock(self, text, spans[:, :rows], lines[:rows] + first_line)
