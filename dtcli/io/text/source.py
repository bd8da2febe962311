"""A text file as a source: its rows are split into cells a block at a time."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from dtcli.data.table import Ints
from dtcli.errors import DtreeError
from dtcli.io.options import ReadOptions
from dtcli.io.source import Block, Source
from dtcli.io.text.block import TextBlock
from dtcli.io.text.cells import FAULTS, OPEN_QUOTE
from dtcli.io.text.kernels.plain import count_lines
from dtcli.io.text.stream import Stream
from dtcli.limits import MAX_LINE_BYTES
from dtcli.messages import counted
from dtcli.runtime import budget, crew, threads

BLOCK_BYTES = 2**20
BYTES_PER_COLUMN = 2**11  # wide tables get larger blocks, or the cost of visiting a column would dominate
MOST_CELLS = 2**22  # in a block: sparse rows hold far more cells than bytes
MOST_BLOCKS = 16  # at a time

Lines = tuple[bytearray, int, int]  # whole rows: their text, their first line and how many lines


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

        def drawn() -> Iterator[TextBlock | Lines]:
            self._waiting.append(0)
            yield first
            for lines in self._rest():
                self._waiting.append(len(lines[0]))
                yield lines

        def prepared(rows: TextBlock | Lines) -> TextBlock:
            self.prepare(block := rows if isinstance(rows, TextBlock) else self._cells(rows))
            return block

        spare = 2 if len(first.text) < BLOCK_BYTES else 0  # so that no thread waits, unless blocks are large
        most = min(threads.jobs() + spare, MOST_BLOCKS)
        for block in crew.ahead(prepared, drawn(), most):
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
