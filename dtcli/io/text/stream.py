"""The bytes of a file or a pipe, as they arrive: unpacked, in UTF-8, with line feeds for line ends."""

import codecs
import io
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from dtcli.errors import DtreeError, SettingsError
from dtcli.io.formats.foreign import refuse_binary
from dtcli.io.text.pipes import has_input, is_pipe, widen
from dtcli.limits import MAX_LINE_BYTES
from dtcli.runtime import scratch

CHUNK_BYTES = 2**19
MOST_BLANK_BYTES = 2**25  # unpacked from gzip; a spreadsheet's million empty rows stay below it
PATIENCE = 0.005  # seconds to wait for more of a pipe before working on what has come
ENCODING_ADVICE = "Name its encoding, such as --encoding gbk, --encoding cp1252 or --encoding shift_jis."


def name_of(source: Path) -> str:
    return "stdin" if str(source) == "-" else str(source)


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte order mark names, if the text starts with one."""
    encoding = json.detect_encoding(start)
    return encoding if encoding in ("utf-8-sig", "utf-16", "utf-32") else None


def as_utf8(file: BinaryIO) -> BinaryIO:
    """A seekable file in UTF-8 without a byte order mark: itself, unless it has a mark."""
    encoding = marked_encoding(file.read(4))
    file.seek(0)
    try:
        return io.BytesIO(file.read().decode(encoding).encode()) if encoding else file
    except UnicodeError as error:
        raise DtreeError(f"the text is not {encoding}, as its byte order mark says.") from error


@contextmanager
def open_binary(source: Path, rewindable: bool = False) -> Iterator[Any]:
    """The file, or standard input for "-"."""
    if str(source) == "-" and sys.stdin is None:
        raise DtreeError("Standard input is closed. Name a file.")
    with ExitStack() as stack:
        try:
            file: Any = sys.stdin.buffer if str(source) == "-" else stack.enter_context(source.open("rb"))
        except OSError as error:
            raise DtreeError(f"{source}: can't read the file: {error.strerror or error}.") from error
        if rewindable and is_pipe(file):
            from tempfile import SpooledTemporaryFile

            widen(file, 2 * CHUNK_BYTES)
            copy = SpooledTemporaryFile(16 * CHUNK_BYTES, dir=scratch.folder())  # noqa: SIM115
            stack.callback(scratch.writing()(copy.close))  # closing retries what a full disk refused
            file = _Recording(file, copy)
        yield file


class _Recording:
    """A pipe that can be rewound, because `copy` keeps what has been read."""

    def __init__(self, pipe: Any, copy: Any) -> None:
        self._pipe, self._copy = pipe, copy
        self.seek, self.tell = copy.seek, copy.tell

    def seekable(self) -> bool:
        return True

    def read1(self, size: int) -> bytes:
        chunk: bytes = self._copy.read(size)
        if not chunk and self._pipe:
            chunk = self._pipe.read(size)
            with scratch.writing():
                self._copy.write(chunk)
                self._copy.flush()
            self._pipe = self._pipe if len(chunk) == size else None  # a terminal would wait again
        return chunk


class Stream:
    """Chunks of a file. `buffer` holds what has been read and not yet taken, and starts at line `line`."""

    def __init__(self, file: Any, name: str, encoding: str | None) -> None:
        self.name, self.buffer, self.line, self.ended = name, bytearray(), 1, False
        self._file, self.is_pipe = file, is_pipe(file)
        self.size, self.taken = None if self.is_pipe else _bytes_left(file) or None, 0
        self._is_whole_file = bool(self.size) and file.tell() == 0
        magic, chunks = _peek(iter(lambda: file.read1(CHUNK_BYTES), b""))
        if magic.startswith(b"\x1f\x8b"):
            self._is_whole_file = False
            magic, chunks = _peek(self._gunzip(chunks))
            chunks = chunks if magic.startswith((b"PK\x03\x04", b"PAR1")) else self._limit_blanks(chunks)
        refuse_binary(magic, name)
        self.is_parquet = magic.startswith(b"PAR1\x15")
        self.is_workbook = magic.startswith(b"PK\x03\x04")
        if not (self.is_workbook or self.is_parquet):
            encoding = marked_encoding(magic) or encoding or os.environ.get("DTREE_ENCODING")
            is_utf8 = encoding in ("utf-8", "utf-8-sig")
            chunks = _plain_lines(self._transcode(chunks, encoding) if encoding and not is_utf8 else chunks)
        self._chunks = chunks

    @property
    def is_spent(self) -> bool:
        return self.ended and not self.buffer

    @contextmanager
    def as_file(self) -> Iterator[Any]:
        """For a format that is read from its end. A pipe or a gzip file is first copied to disk."""
        if self._is_whole_file:
            yield self._file
            return
        from tempfile import TemporaryFile

        with ExitStack() as stack:
            with scratch.writing():
                copy = stack.enter_context(TemporaryFile(buffering=0, dir=scratch.folder()))
                copy.writelines(self._chunks)
            yield copy

    def fill(self, size: int, wait: bool = True) -> None:
        """Read until the buffer holds `size` bytes or, unless `wait`, until a pipe has no more for now."""
        deadline = time.monotonic() + 20 * PATIENCE
        while len(self.buffer) < size and not self.ended:
            chunk = next(self._chunks, None)
            self.ended = chunk is None
            self.buffer += chunk or b""
            if not wait and self.is_pipe and (time.monotonic() > deadline or not self.is_ready()):
                return

    def read_more(self) -> None:
        self.fill(len(self.buffer) + CHUNK_BYTES, wait=False)

    def first_lines(self, count: int) -> list[bytes]:
        """That many lines from the buffer, or as many as there are. They stay in it."""
        end = 0
        while count:
            if found := self.buffer.find(b"\n", end) + 1:
                end, count = found, count - 1
            elif self.ended or len(self.buffer) > MAX_LINE_BYTES:
                break
            else:
                self.read_more()
        return bytes(self.buffer[:end]).split(b"\n")[:-1]

    def skip(self, filler: re.Pattern[bytes], limit: float = float("inf")) -> None:
        """Drop the whole lines at the start that the pattern matches, until `limit` bytes are taken."""
        while self.taken <= limit:
            found = filler.match(self.buffer)
            if end := self.buffer.rfind(b"\n", 0, found.end() if found else 0) + 1:
                self.take(end, self.buffer.count(b"\n", 0, end))
            if b"\n" in self.buffer or self.ended or len(self.buffer) > MAX_LINE_BYTES:
                return
            self.read_more()

    def rewrite(self, change: Callable[[bytes], bytes]) -> None:
        """Pass the rest of the text through `change`, in whole lines. It must keep their number."""
        self._chunks = map(change, _whole_lines(chain([bytes(self.buffer)], self._chunks)))
        self.buffer = bytearray(next(self._chunks))

    def take(self, size: int, lines: int) -> bytearray:
        if 2 * size > len(self.buffer):  # copy the smaller part
            taken, self.buffer = self.buffer, self.buffer[size:]
            del taken[size:]
        else:
            taken = self.buffer[:size]
            del self.buffer[:size]
        self.line += lines
        self.taken += size
        return taken

    def is_ready(self, patience: float = PATIENCE) -> bool:
        """Whether reading can go on without waiting for another program."""
        return not self.is_pipe or has_input(self._file, patience)

    def _gunzip(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Unlike the gzip module, this gives out what it has without waiting for more."""
        import zlib

        member = zlib.decompressobj(wbits=31)
        try:
            for chunk in chunks:
                while chunk:
                    member = zlib.decompressobj(wbits=31) if member.eof else member
                    yield member.decompress(chunk, CHUNK_BYTES)
                    chunk = member.unused_data if member.eof else member.unconsumed_tail
        except zlib.error as error:
            raise DtreeError(f"{self.name}: the gzip file is damaged ({error}).") from error
        if not member.eof:
            raise DtreeError(f"{self.name}: the gzip file is cut short.")

    def _limit_blanks(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """A small gzip file can unpack to gigabytes of empty lines."""
        blank = 0
        for chunk in chunks:
            sample = chunk[::61]  # a prime, so as not to keep step with the rows
            has_text = 500 * len(sample.translate(None, b" \t\r\n\0,;|%#")) > len(sample)
            if not has_text or sample.count(b"\n") + sample.count(b"\r") > 0.75 * len(sample):
                blank += len(chunk)
            if blank > MOST_BLANK_BYTES and blank > 0.9 * (self.taken + len(self.buffer)):
                limit = f"the limit of {MOST_BLANK_BYTES >> 20} MB"
                raise DtreeError(
                    f"{self.name}: the blank lines are over {limit}. Remove them, or unpack the file."
                )
            yield chunk

    def _transcode(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        try:
            "".encode(encoding)
        except (LookupError, ValueError) as error:
            raise SettingsError(
                f"The encoding {encoding} is unknown. Try gbk or cp1252 in --encoding or DTREE_ENCODING."
            ) from error
        try:
            yield from (text.encode() for text in codecs.iterdecode(chunks, encoding))
        except UnicodeError as error:
            raise DtreeError(f"{self.name}: the text is not {encoding}. {ENCODING_ADVICE}") from error


def _bytes_left(file: Any) -> int:
    start, end = file.tell(), file.seek(0, io.SEEK_END)
    file.seek(start)
    return int(end - start)


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """A first chunk that is long enough to tell formats apart, and all the chunks."""
    first = b""
    for chunk in chunks:
        first += chunk
        if len(first) >= 16 or (len(first) >= 4 and b"\n" in first):
            break
    return first[:4096], chain([first], chunks)


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A piece for each chunk, so that nothing waits for a pipe. The reader refuses an overlong line."""
    rest = b""
    for chunk in chunks:
        rest += chunk
        end = len(rest) if len(rest) > MAX_LINE_BYTES and b"\n" not in rest else rest.rfind(b"\n") + 1
        yield rest[:end]
        rest = rest[end:]


def _plain_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Drop the byte order mark, and end every line with a line feed, the last too."""
    skipped, last = codecs.BOM_UTF8, b"\n"
    for chunk in chunks:
        chunk, skipped = chunk.removeprefix(skipped), b"\n" if chunk.endswith(b"\r") else b""
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        last = chunk[-1:] or last
        yield chunk
    if last != b"\n":
        yield b"\n"
