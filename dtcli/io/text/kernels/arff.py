"""Finding the cells in a block of ARFF's rows. See ../cells.py."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import bint, uchar

from dtcli.io.text import cells
from dtcli.io.text.kernels.plain import PlainRows

MISSING = cython.declare(cython.int, cells.MISSING)
OMITTED = cython.declare(cython.int, cells.OMITTED)
WRONG_COUNT = cython.declare(cython.int, cells.WRONG_COUNT)
OPEN_QUOTE = cython.declare(cython.int, cells.OPEN_QUOTE)
BAD_BRACES = cython.declare(cython.int, cells.BAD_BRACES)
BAD_INDEX = cython.declare(cython.int, cells.BAD_INDEX)

ESCAPED = cython.declare(uchar[256], list(bytes.maketrans(b"abfnrtv", b"\a\b\f\n\r\t\v")))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def in_word(byte: uchar) -> bint:
    """Whether the byte can be part of an unquoted ARFF value."""
    if byte > ord(","):
        return byte != ord("{") and byte != ord("}")
    return byte > ord(" ") and byte not in b",%'\""


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def unescape(text: uchar[::1], at: Index, to: Index) -> tuple[Index, Index]:
    """Write what the escape at `at` means, as Weka reads it. Returns the positions after both."""
    first: Index = at + 1
    code: cython.int = 0
    at = first
    while at < first + 3 and ord("0") <= text[at] <= ord("7") and code < 32:  # octal, up to 377
        code = 8 * code + text[at] - ord("0")
        at += 1
    if at == first:
        text[to] = ESCAPED[text[at]]
        return at + 1, to + 1
    if code < 128:
        text[to] = code
        return at, to + 1
    text[to], text[to + 1] = 0xC0 | code >> 6, 0x80 | code & 0x3F  # in UTF-8
    return at, to + 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def unquote(text: uchar[::1], start: Index) -> tuple[Index, Index]:
    """Rewrite the value whose quote is at `start`, from there on. Returns where it closes, and now ends."""
    quote: uchar = text[start]
    at: Index = start + 1
    end: Index = start
    while text[at] != quote and text[at] != ord("\n"):
        if text[at] == ord("\\") and text[at + 1] != ord("\n"):
            at, end = unescape(text, at, end)
        else:
            text[end] = text[at]
            at, end = at + 1, end + 1
    return at, end


def token_text(token: bytes) -> bytes:
    """A name or value of an ARFF header, without any quotes and escapes."""
    if token[:1] not in b"'\"":
        return token
    text = bytearray(token + b"\n")
    return bytes(text[: unquote(memoryview(text), 0)[1]])


def split_arff(
    text: uchar[::1], spans: cython.int[:, :, ::1], lines: cython.int[::1]
) -> tuple[int, int, int]:
    """The last column of `spans` takes the rows' weights."""
    size, width = text.shape[0], spans.shape[0] - 1
    plain: PlainRows = PlainRows(text, spans, ord(","), b"'\"%{}", True)
    at: Index = 0
    row: Index = 0
    line: cython.int = 0
    fault: cython.int = 0
    found: Index = 0  # columns so far
    braces: cython.int = 0  # 1 inside a sparse row, 2 inside a weight
    indexed: bint = False  # a sparse index is waiting for its value
    line_start: Index = 0
    closed: bint = False  # a sparse row or a weight has ended
    with cython.nogil:
        while at < size and not fault:
            if at == line_start:
                for _ in range(plain.take(at, row)):
                    spans[width, row, 0], spans[width, row, 1], lines[row] = 0, OMITTED, line
                    row, line = row + 1, line + 1
                at, found = plain.at, plain.found
                if at == size:
                    break
            lines[row] = line
            byte = text[at]
            start: Index = at
            end: Index = at
            at += 1
            if in_word(byte):
                while in_word(text[at]):
                    at += 1
                end = start + MISSING if byte == ord("?") and at - start == 1 else at
                at += text[at] == ord(",")
            elif byte == ord("'") or byte == ord('"'):
                at, end = unquote(text, start)
                if text[at] != byte:
                    fault = OPEN_QUOTE
                    break
                at += 1
            else:
                if byte == ord("%"):
                    while text[at] != ord("\n"):
                        at += 1
                elif byte == ord("{"):
                    fault = BAD_BRACES if braces else WRONG_COUNT if found and found != width else 0
                    braces, closed = 2 if found else 1, False
                elif byte == ord("}"):
                    if not braces or indexed or (braces == 2 and found != width + 1):
                        fault = BAD_BRACES
                    while found < width:
                        spans[found, row, 0], spans[found, row, 1] = 0, OMITTED
                        found += 1
                    braces, closed = 0, True
                elif byte == ord("\n"):
                    is_uneven: bint = found != 0 and found != width and not closed
                    fault = BAD_BRACES if braces else WRONG_COUNT if is_uneven else 0
                    if found and not fault:
                        if found == width:
                            spans[width, row, 0], spans[width, row, 1] = 0, OMITTED
                        row += 1
                        found, closed = 0, False
                    line, line_start = line + 1, at
                continue

            if closed:
                fault = BAD_BRACES
            elif braces == 1 and not indexed:
                index: Index = 0 if 0 < end - start < 10 else width
                for digit in range(start, end):
                    index = 10 * index + text[digit] - ord("0")
                    if not ord("0") <= text[digit] <= ord("9") or index >= width:
                        index = width
                        break
                fault = 0 if found <= index < width else BAD_INDEX
                while found < index:
                    spans[found, row, 0], spans[found, row, 1] = 0, OMITTED
                    found += 1
                indexed = True
            else:
                if found <= width:
                    spans[found, row, 0], spans[found, row, 1] = start, end - start
                found += 1
                indexed = False
    return row, fault, found
