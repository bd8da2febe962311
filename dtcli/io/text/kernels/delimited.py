"""Finding the cells in a block of delimited text. See ../cells.py."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import bint, uchar

from dtcli.io.text import cells
from dtcli.io.text.kernels.plain import PlainRows

MISSING = cython.declare(cython.int, cells.MISSING)
WRONG_COUNT = cython.declare(cython.int, cells.WRONG_COUNT)
OPEN_QUOTE = cython.declare(cython.int, cells.OPEN_QUOTE)
TEXT_AFTER_QUOTE = cython.declare(cython.int, cells.TEXT_AFTER_QUOTE)
SPARE_QUOTE = cython.declare(cython.int, cells.SPARE_QUOTE)
STRAY_QUOTES = cython.declare(cython.int, cells.STRAY_QUOTES)


def records_end(text: uchar[::1], delimiter: uchar, size: Index) -> int:
    """The position after the last line feed outside quotes in the first `size` bytes, or 0."""
    end: Index = 0
    at: Index = 0
    may_open: bint = True  # at the start of a cell
    with cython.nogil:
        while at < size:
            byte = text[at]
            if byte == ord('"') and may_open:
                at = closing_quote(text, at + 1, delimiter)[0]
                may_open = False
            elif byte == ord("\n"):
                end, may_open = at + 1, True
            else:
                may_open = byte == delimiter or (may_open and is_padding(byte, delimiter))
            at += 1
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_padding(byte: uchar, delimiter: uchar) -> bint:
    if byte >= ord(" "):
        return byte == ord(" ")
    return byte != ord("\n") and byte != delimiter and byte != ord("\x1b")  # an escape starts a colour code


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ends_cell(text: uchar[::1], at: Index, delimiter: uchar) -> bint:
    while text[at] != delimiter and is_padding(text[at], delimiter):
        at += 1
    return text[at] == delimiter or text[at] == ord("\n")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_escape(text: uchar[::1], at: Index, delimiter: uchar) -> bint:
    r"""Whether a cell's first \", whose quote is at `at`, stands for a quote. Its line and the next decide.

    It does in "a \"b\"" and "a\", b". It doesn't in "C:\data\",5 or "a \""b", where the cell wouldn't close.
    """
    if text[at + 1] != ord('"') and not ends_cell(text, at + 1, delimiter):
        return True
    at += 1
    breaks: Index = 0
    while at < text.shape[0] and breaks < 2:
        breaks += text[at] == ord("\n")
        if text[at] == ord('"') and text[at - 1] != ord("\\"):
            return ends_cell(text, at + 1, delimiter)
        at += 1
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def closing_quote(text: uchar[::1], at: Index, delimiter: uchar) -> tuple[Index, uchar]:
    """Where the quoted cell that starts at `at` closes, or the text's size; and what escapes its quotes."""
    escape: uchar = 0
    while at < text.shape[0]:
        if text[at] == ord('"'):
            if text[at - 1] == ord("\\") and not escape and is_escape(text, at, delimiter):
                escape = ord("\\")
            if text[at - 1] != ord("\\") or escape != ord("\\"):
                if text[at + 1] != ord('"'):
                    break
                at, escape = at + 1, escape or ord('"')
        at += 1
    return at, escape


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def holds_rows(
    text: uchar[::1], start: Index, end: Index, delimiter: uchar, before: Index, after: Index
) -> bint:
    """Whether a quoted cell of several lines is really rows between two stray quotes.

    The cell has `before` columns before it and `after` after it. Rows leave just those separators on its
    last and its first line, and a full set on most lines between. Prose differs by a space after each comma.
    """
    is_ditto: bint = ends_cell(text, start, delimiter) and (
        text[end - 1] == delimiter or text[end - 1] == ord("\n")
    )
    is_prose: bint = delimiter != ord(" ") and text[end + 1] != ord(" ")
    is_prose &= not (text[end + 1] == delimiter and text[end + 2] == ord(" "))
    separators: Index = 0
    breaks: Index = 0
    balance: Index = 0  # whole rows, less other lines
    for at in range(start, end):
        if text[at] == delimiter and (delimiter != ord(" ") or text[at - 1] > ord(" ")):
            separators += 1
            is_prose &= text[at + 1] == ord(" ")
        elif text[at] == ord("\n"):
            if not breaks and separators != after and (separators < after or text[at - 1] != delimiter):
                return False
            if breaks and text[at - 1] != ord("\n"):
                balance += 1 if separators >= before + after else -1
            separators, breaks = 0, breaks + 1
            is_prose &= text[at - 1] != ord('"')  # "C:\" may have closed here
    is_prose |= delimiter == ord(" ") and breaks == 1
    return separators == before and balance >= 0 and (is_ditto or not is_prose)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def weka_quote_end(text: uchar[::1], at: Index, delimiter: uchar) -> Index:
    """The position after a cell like 'Paris, TX' that starts at `at`, or `at` if it isn't one."""
    end: Index = at + 1
    while text[end] != ord("'") and text[end] != ord("\n"):
        end += 2 if text[end] == ord("\\") and text[end + 1] != ord("\n") else 1
    return end + 1 if text[end] == ord("'") and ends_cell(text, end + 1, delimiter) else at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_in_line(text: uchar[::1], at: Index, sign: cython.int, size: Index, delimiter: uchar) -> Index:
    """How often a character of `size` bytes stands outside double quotes, from `at` to the line's end.

    Given a `delimiter`, each is replaced by it and by padding.
    """
    count: Index = 0
    quoted: bint = False
    latest: cython.uint = 0
    while text[at] != ord("\n"):
        quoted ^= text[at] == ord('"') and text[at - (at > 0)] != ord("\\")
        latest = (latest << 8 | text[at]) & ((1 << 8 * size) - 1)
        if latest == cython.cast(cython.uint, sign) and not quoted:
            count += 1
            if delimiter:
                text[at - 2], text[at - 1], text[at] = delimiter, ord(" "), ord(" ")
        at += 1
    return count


def split_delimited(
    text: uchar[::1],
    spans: cython.int[:, :, ::1],
    lines: cython.int[::1],
    delimiter: uchar,
    full_width: cython.int,
    bare_na: bint,
    keep_blank: bint,
) -> tuple[int, int, int]:
    """Empty cells past the last column don't count. A row of bare separators counts only if `keep_blank`.

    `full_width` holds the three bytes of the delimiter's full-width form, or 0. It separates cells in a row
    that would otherwise have too few. Likewise, single quotes hold separators in a row with too many.
    """
    size, width = text.shape[0], spans.shape[0]
    plain: PlainRows = PlainRows(text, spans, delimiter, b"'\"N" if bare_na else b"'\"", False)
    at: Index = 0
    row: Index = 0
    line: cython.int = 0
    fault: cython.int = 0
    found: Index = 0
    close: Index
    escape: uchar
    with cython.nogil:
        while at < size:
            found = 0
            if delimiter != ord(" ") and not full_width:
                for _ in range(plain.take(at, row)):
                    lines[row] = line
                    row, line = row + 1, line + 1
                at, found = plain.at, plain.found
                if at == size:
                    break
            lines[row] = line
            doubtful: bint = False  # a quote followed a backslash, and none has clearly opened a cell since
            filled: Index = 0  # the cells up to the last that has text
            if full_width and count_in_line(text, at, delimiter, 1, 0) < width - 1:
                count_in_line(text, at, full_width, 3, delimiter)
            crowded: cython.int = -1  # whether the row has too many separators, once that is asked
            for column in range(found):
                filled = column + 1 if spans[column, row, 1] else filled
            byte: uchar = delimiter
            while byte == delimiter:
                while is_padding(text[at], delimiter):
                    at += 1
                if delimiter == ord(" ") and text[at] == ord("\n"):
                    at += 1
                    break
                start: Index = at
                end: Index = at
                if text[at] == ord('"'):
                    at += 1
                    doubtful &= text[at] == delimiter or text[at] in b'"\n'  # it may really close one
                    close, escape = closing_quote(text, at, delimiter)
                    if close == size:
                        fault = OPEN_QUOTE
                        break
                    breaks: cython.int = 0
                    for inside in range(at, close):
                        breaks += text[inside] == ord("\n")
                    if breaks and holds_rows(text, at, close, delimiter, found, width - 1 - found):
                        fault = STRAY_QUOTES if ends_cell(text, close + 1, delimiter) else OPEN_QUOTE
                        break
                    line += breaks
                    doubtful |= text[close - 1] == ord("\\") or escape == ord("\\")
                    start, end = at, at if escape else close
                    while escape and at < close:
                        at += text[at] == ord('"') or (text[at] == escape and text[at + 1] == ord('"'))
                        text[end] = text[at]
                        at, end = at + 1, end + 1
                    at = close + 1
                    while text[at] != delimiter and is_padding(text[at], delimiter):
                        at += 1
                    if text[at] != delimiter and text[at] != ord("\n"):
                        fault = TEXT_AFTER_QUOTE if line == lines[row] else OPEN_QUOTE
                        break
                else:
                    if text[at] == ord("'"):
                        if crowded < 0:
                            crowded = found + count_in_line(text, at, delimiter, 1, 0) >= width
                        at = weka_quote_end(text, at, delimiter) if crowded else at
                    while text[at] != delimiter and text[at] != ord("\n"):
                        at += 1
                    end = at
                    while end > start and text[end - 1] <= ord(" "):
                        end -= 1
                    if doubtful and end > start and text[end - 1] == ord('"'):
                        fault = SPARE_QUOTE
                        break
                    if bare_na and end - start == 2 and text[start] == ord("N") and text[end - 1] == ord("A"):
                        end = start + MISSING
                if found < width:
                    spans[found, row, 0], spans[found, row, 1] = start, end - start
                found += 1
                if end != start:
                    filled = found
                byte = text[at]
                at += 1
            if not fault and filled and (found < width or filled > width):
                fault, found = WRONG_COUNT, found if found < width else filled
            if fault:
                break
            line += 1
            if filled or (keep_blank and (found > 1 or width == 1)):
                for column in range(found, width):
                    spans[column, row, 0] = spans[column, row, 1] = 0
                row += 1
    return row, fault, found
