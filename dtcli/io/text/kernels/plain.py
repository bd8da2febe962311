"""Finding the cells of plain rows, which have no quotes or blanks. Most rows are. See ../cells.py."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, uchar, ulonglong

from dtcli.io.text import cells

MISSING = cython.declare(cython.int, cells.MISSING)
TILE_CELLS, TILE_ROWS = 4096, 16  # at least; few enough that their ends stay in the first cache

# For each pattern of eight bits: how many are set, and where.
COUNTS = cython.declare(cython.int[256], [0] * 256)
PLACES = cython.declare(cython.int[2048], [0] * 2048)


def _fill_tables() -> None:
    pattern: Index
    for pattern in range(256):
        for bit in range(8):
            PLACES[8 * pattern + COUNTS[pattern]] = bit
            COUNTS[pattern] += (pattern >> bit) & 1


_fill_tables()


def count_lines(text: uchar[::1], size: Index) -> int:
    count: Index = 0
    for start in range(0, size, 240):  # a count that fits a byte is kept for many bytes at once
        few: uchar = 0
        for at in range(start, min(start + 240, size)):
            few += text[at] == ord("\n")
        count += few
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def classify(text: uchar[::1], delimiter: uchar, special: uchar[::1], kinds: uchar[::1]) -> cython.void:
    """1 for the delimiter; 2 for blanks, control characters and the five `special` bytes; else 0."""
    a, b, c, d, e = special[0], special[1], special[2], special[3], special[4]
    for at in range(text.shape[0]):  # with no branch or table, the compiler takes many bytes at once
        byte: uchar = text[at]
        is_special: uchar = (
            (byte <= ord(" ")) | (byte == a) | (byte == b) | (byte == c) | (byte == d) | (byte == e)
        )
        is_delimiter: uchar = byte == delimiter
        kinds[at] = is_delimiter + 2 * (is_special & ~is_delimiter)


class PlainRows:
    def __init__(self, text: Any, spans: Any, delimiter: uchar, special: bytes, is_arff: bint) -> None:
        """`special` holds up to five bytes, besides blanks, that make a row not plain."""
        self.text, self.spans, self.is_arff = text, spans, is_arff
        self.width = self.spans.shape[0] - is_arff  # less the weights
        kinds: uchar[::1] = np.empty(len(self.text) + 8, np.uint8).data
        five: uchar[::1] = memoryview(bytearray(special.ljust(5)))
        with cython.nogil:
            classify(self.text, delimiter, five, kinds)
        self.kinds = cells.windows_on(kinds)
        self.tile = max(TILE_CELLS // self.width, TILE_ROWS)
        self.ends = np.empty(self.tile * self.width + 16, np.int32).data

    def take(self, at: Index, row: Index) -> Index:
        """Note the plain rows from `at` on, as `row` and those after it. Returns how many there are.

        It also notes the `found` plain cells that begin the next row, and leaves `at` after them.
        """
        self.at = at
        rows: Index = 0
        while True:
            more: Index = self._scan()
            self._note(row + rows, more * self.width + self.found)
            rows += more
            if more < self.tile:
                return rows

    def _scan(self) -> Index:
        """List where the cells of up to a tile of rows end: cell i lies between ends[i] and ends[i + 1].

        No branch depends on a cell's length, which is hard to predict.
        """
        ones: ulonglong = 0x0101010101010101
        gathering: ulonglong = 0x0102040810204080  # as a factor, brings each byte's low bit to the top byte
        width: Index = self.width
        self.ends[0], self.found = self.at - 1, 0
        for row in range(self.tile):
            if self.at == self.text.shape[0]:
                return row
            first: Index = row * width
            count: Index = first
            at: Index = self.at
            while True:
                kinds: ulonglong = cython.cast(ulonglong, self.kinds[at])
                special: ulonglong = (kinds >> 1) & ones
                before: ulonglong = (special - 1) & ~special & ones  # the bytes before the first special one
                pattern: Index = (((kinds & before) * gathering) >> 56) & 0xFF
                for step in range(8):
                    self.ends[count + 1 + step] = cython.cast(cython.int, at) + PLACES[8 * pattern + step]
                count += COUNTS[pattern]
                if special or count >= first + width:
                    break
                at += 8
            at += ((before * ones) >> 56) & 0xFF
            found: Index = min(count - first, width)
            is_whole: bint = found == width - 1 and self.text[at] == ord("\n") and at - self.at > found
            self.ends[count + 1] = at
            for cell in range(found + is_whole if self.is_arff else 0):
                if self.ends[first + cell + 1] == self.ends[first + cell] + 1:  # commas in a row count as one
                    found, is_whole = cell, False
                    break
            self.at = self.ends[first + found + is_whole] + 1
            if not is_whole:
                self.found = found
                return row
        return self.tile

    def _note(self, first_row: Index, count: Index) -> None:
        """Copy that many of the listed cells to `spans`."""
        width: Index = self.width
        is_arff: bint = self.is_arff
        for column in range(min(width, count)):
            cell: Index = column
            row: Index = first_row
            while cell < count:
                start: cython.int = self.ends[cell] + 1
                length: cython.int = self.ends[cell + 1] - start
                if is_arff:
                    length = MISSING if (length == 1) & (self.text[start] == ord("?")) else length
                self.spans[column, row, 0], self.spans[column, row, 1] = start, length
                cell, row = cell + width, row + 1
