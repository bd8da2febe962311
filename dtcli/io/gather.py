"""Collecting whole columns from a source's blocks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import methodcaller
from typing import Any

import numpy as np

from dtcli.data.table import MISSING_CODE, Column, Ints
from dtcli.errors import DtreeError
from dtcli.io.drift import range_of
from dtcli.io.source import Block, Source
from dtcli.io.text.block import TextBlock
from dtcli.io.text.cells import MISSING
from dtcli.io.text.kernels.labels import fingerprint
from dtcli.io.values.readers import UNDECIDED, NumberReader, Reader
from dtcli.limits import MAX_ROWS
from dtcli.runtime import budget, crew, scratch, threads
from dtcli.runtime.feedback import stage

WORTH_THREADS = 2000  # rows in a block
MEASURED_ROWS = 2**16  # at a time
SHORT_BYTES = 2**24  # until so much is read, spare room is too small to matter to the budget


class Collector:
    """A column that grows as `read` fills it from block after block."""

    def __init__(self, read: Callable[[Block, Column], None], dtype: type) -> None:
        self._read, self._rows = read, 0
        self._room: Column = np.empty(0, dtype)

    @property
    def values(self) -> Column:
        return self._room[: self._rows]

    @staticmethod
    def make_room(collectors: Sequence["Collector"], rows: int) -> None:
        """Move the columns of each type into one array, so that kernels can use them without a copy."""
        for dtype in {collector._room.dtype for collector in collectors}:
            alike = [collector for collector in collectors if collector._room.dtype == dtype]
            for collector, room in zip(alike, scratch.empty((len(alike), rows), dtype), strict=True):
                room[: collector._rows] = collector.values
                collector._room = room

    def extend(self, batch: Sequence[Block]) -> None:
        """There must be room for the rows."""
        for block in batch:
            self._read(block, self._room[self._rows : self._rows + len(block)])
            self._rows += len(block)


class Converted(Collector):
    """Numbers or dates. If their type is only a guess, a cell that doesn't fit just marks it as `refuted`."""

    def __init__(self, reader: Reader, is_guess: bool = False) -> None:
        super().__init__(reader.read, np.float64)
        self.reader, self.is_guess, self.refuted = reader, is_guess, False
        self._extremes: list[float] = []  # of the first rows, which were measured while in the cache
        self._measured = 0

    @cached_property
    def range(self) -> tuple[float, ...]:
        """Of the whole column, once it has been read."""
        return range_of(np.array([*self._extremes, *range_of(self.values[self._measured :])]))

    def adopt(self, block: Block) -> bool:
        """Take the block's own array as the whole column, if that can be done."""
        is_literal = isinstance(self.reader, NumberReader) and self.reader.is_literal
        if not is_literal or (floats := block.floats(self.reader.column)) is None:
            return False
        self._room, self._rows = floats, len(floats)
        return True

    def extend(self, batch: Sequence[Block]) -> None:
        try:
            if not self.refuted:
                super().extend(batch)
        except DtreeError:
            if not self.is_guess:
                raise
            self.refuted = True
        while self._rows - self._measured >= MEASURED_ROWS:
            self._extremes += range_of(self.values[self._measured :][:MEASURED_ROWS])
            self._measured += MEASURED_ROWS


class Labels(Collector):
    """Any column, as codes for its distinct texts: those given, then the others in order of appearance."""

    def __init__(self, column: int, given: Sequence[str] = ()) -> None:
        super().__init__(self._encode, np.int32)
        self.column = column
        self.lines = [0] * len(given)  # where each text first stands
        self._counts = [0] * len(given)
        self._codes: dict[str | None, int] = {text: at for at, text in enumerate(given)}
        self._codes[None] = MISSING_CODE

    @property
    def texts(self) -> list[str]:
        return [text for text in self._codes if text is not None]

    def counts(self) -> dict[str, int]:
        """How often each text occurs."""
        return dict(zip(self.texts, self._counts, strict=True))

    def _encode(self, block: Block, out: Ints) -> None:
        words = block.words(self.column)
        codes: list[Any] = [*map(self._codes.get, words.texts)]
        for at in [at for at, code in enumerate(codes) if code is None]:
            codes[at] = self._codes.setdefault(words.texts[at], len(self.lines))
            if codes[at] == len(self.lines):
                self.lines.append(words.lines[at])
                self._counts.append(0)
        for code, count in zip(codes, words.recode(codes, out), strict=True):
            if code != MISSING_CODE:
                self._counts[code] += count


class Fingerprints(Collector):
    """Enough of a column to tell how many of its cells differ, at a fraction of the cost of their texts."""

    def __init__(self, column: int) -> None:
        super().__init__(self._hash, np.uint64)
        self.column = column

    @cached_property
    def distinct(self) -> int:
        """Of the whole column, once it has been read."""
        hashes = np.sort(self.values)
        return int(np.count_nonzero(hashes[1:] != hashes[:-1]) + (hashes[0] != 0))

    def _hash(self, block: Block, out: Column) -> None:
        assert isinstance(block, TextBlock)
        fingerprint(memoryview(block.text), block.spans[self.column].data, out.data)
        if block.source.declared:  # in ARFF, '' and '?' are texts like any other
            lengths = block.spans[self.column, :, 1]
            quoted = (out == 0) & (lengths != MISSING)
            out[quoted] = 1 + (lengths[quoted] > 0)


def collect(batch: Sequence[Block], collectors: Sequence[Collector]) -> None:
    """Fill fresh collectors from one batch."""
    collectors = _unfilled(batch, collectors)
    Collector.make_room(collectors, sum(map(len, batch)))
    parallel = len(batch) > 1 and len(batch[0]) >= WORTH_THREADS
    threads.each(methodcaller("extend", batch), collectors, parallel)


def _unfilled(batch: Sequence[Block], collectors: Sequence[Collector]) -> list[Collector]:
    """Those that can't just take over an array of the source. The batch must be the only one."""
    is_whole = len(batch) == 1
    return [it for it in collectors if not (is_whole and isinstance(it, Converted) and it.adopt(batch[0]))]


def _preparation(first: Block, collectors: Sequence[Collector]) -> Callable[[Block], None]:
    """A function that does the part of the collectors' work on a block that needs no earlier block."""
    labels = [it.column for it in collectors if isinstance(it, Labels)]
    converted = [it for it in collectors if isinstance(it, Converted)]
    numbers = [(it, it.reader) for it in converted if type(it.reader) is NumberReader and it.reader.is_plain]
    for _, reader in numbers:
        reader.look_ahead(first)
    return lambda block: block.prepare(
        {reader.column: reader.mark or UNDECIDED for it, reader in numbers if not it.refuted}, labels
    )


def _is_left_to_its_turn(it: Collector) -> bool:
    """Whether its kernel runs only once the block is collected."""
    return isinstance(it, Fingerprints) or (isinstance(it, Converted) and it.reader.kind == "date")


def gather(
    source: Source, first: Block, batches: Iterable[list[Block]], collectors: Sequence[Collector]
) -> tuple[int, Block]:
    """Feed every block to every collector. Empties the batches, and returns the row count and last block."""
    rows, room, last, unprepared = 0, 0, first, 0
    if isinstance(first, TextBlock) and not source.progress()[2]:
        source.prepare = _preparation(first, collectors)
        unprepared = sum(map(_is_left_to_its_turn, collectors))
    with stage(f"Reading {source.name}", source.progress()[1]) as progress:
        for batch in batches:
            rows += sum(map(len, batch))
            if rows > MAX_ROWS:
                raise DtreeError(f"{source.name}: there are more rows than the limit of {MAX_ROWS:,}.")
            taken, size, is_last = source.progress()
            progress.done = min(taken, size or taken)
            if is_last and not room:
                collectors = _unfilled(batch, collectors)
            if rows > room:  # room that is never written takes no memory
                whole = (size or 0) / taken  # says nothing of a pipe, and too little of gzip
                blind_growth = 8 if taken < SHORT_BYTES and not budget.stated() else 2
                growth = 1.1 * min(whole, 800) if whole > 1 else blind_growth
                room = rows if is_last else int(rows * growth)
                budget.expect(rows, likely=int(rows * max(whole, 1)))
                Collector.make_room(collectors, room)
            parallel = unprepared > 1 and len(batch[0]) >= WORTH_THREADS
            crew.each(methodcaller("extend", batch), collectors, parallel)
            budget.expect_labels(sum(len(it.lines) for it in collectors if isinstance(it, Labels)))
            last = batch[-1]
            batch.clear()  # so that the next blocks take the same memory
    source.prepare = lambda _: None  # or a cycle through the readers would keep the columns alive
    budget.expect(rows)
    return rows, last
