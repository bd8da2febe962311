"""Turning cells into codes, the same for the same bytes. See ../cells.py."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, uchar, ulonglong

from dtcli.io.text import cells

MISSING = cython.declare(cython.int, cells.MISSING)
LOW_BYTES = cython.declare(ulonglong[9], [256**count - 1 for count in range(9)])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def eight_bytes(windows: ulonglong[:], at: Index) -> ulonglong:
    return cython.cast(ulonglong, windows[at])  # interpreted, this leaves numpy's numbers for Python's


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(text: uchar[::1], windows: ulonglong[:], start: Index, length: Index) -> ulonglong:
    """The length in the top byte. Below it, a cell of up to 7 bytes itself, or a hash of a longer one."""
    key: ulonglong = 0
    if length >= 8:
        for at in range(start, start + length - 8, 8):
            key = mixed(key ^ eight_bytes(windows, at))
        key = mixed(key ^ eight_bytes(windows, start + length - 8)) >> 8
    elif start < windows.shape[0]:
        key = eight_bytes(windows, start) & LOW_BYTES[max(length, 0)]
    else:
        for at in range(length):
            key |= cython.cast(ulonglong, text[start + at]) << (8 * at)
    return key | (cython.cast(ulonglong, min(length, 8) + 3) << 56)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mixed(key: ulonglong) -> ulonglong:
    golden: ulonglong = 0x9E3779B97F4A7C15
    low_64: ulonglong = 0xFFFFFFFFFFFFFFFF
    return ((key ^ (key >> 32)) * golden) & low_64


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def same_bytes(windows: ulonglong[:], start: Index, other: Index, length: Index) -> bint:
    """Of two cells that are 8 bytes or longer."""
    for at in range(0, length - 8, 8):
        if eight_bytes(windows, start + at) != eight_bytes(windows, other + at):
            return False
    return eight_bytes(windows, start + length - 8) == eight_bytes(windows, other + length - 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def encode(
    text: uchar[::1],
    windows: ulonglong[:],
    spans: cython.int[:, :, :],
    column: Index,
    slots: cython.int[::1],
    keys: ulonglong[::1],
    codes: cython.int[:, ::1],
    firsts: cython.int[:, ::1],
    place: Index,
) -> Index:
    """Put a column's `codes`, and each code's first row, at `place`. Returns how many codes there are.

    `slots` is a hash table of code + 1, which is left empty. `keys` is by code + 1, and 0 is no key.
    """
    mask: ulonglong = slots.shape[0] - 1
    count: Index = 0
    slot: ulonglong
    for row in range(spans.shape[1]):
        start: Index = spans[column, row, 0]
        length: Index = spans[column, row, 1]
        key: ulonglong = key_of(text, windows, start, length)
        slot = (mixed(key) >> 32) & mask
        known: cython.int = slots[slot]
        if length < 8 and keys[known] == key:  # a short cell is all in its key
            codes[place, row] = known - 1
            continue
        while slots[slot]:
            other: Index = firsts[place, slots[slot] - 1]
            is_alike: bint = keys[slots[slot]] == key and spans[column, other, 1] == length
            if is_alike and (length < 8 or same_bytes(windows, start, spans[column, other, 0], length)):
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[place, count] = row
            count += 1
            slots[slot], keys[count] = count, key
        codes[place, row] = slots[slot] - 1
    for code in range(1, count + 1):
        slot = (mixed(keys[code]) >> 32) & mask
        while slots[slot] != code:
            slot = (slot + 1) & mask
        slots[slot] = 0
    return count


def distinct(
    text: uchar[::1], spans: cython.int[:, :, :], columns: Any
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each of the columns: its cells' codes, in order of appearance; and each code's first row."""
    windows: ulonglong[:] = cells.windows_on(text)
    rows: Index = spans.shape[1]
    wanted: cython.int[::1] = np.array(columns, np.int32).data
    slots: cython.int[::1] = np.zeros(2 << int.bit_length(rows), np.int32).data
    keys: ulonglong[::1] = np.empty(rows + 1, np.uint64).data
    keys[0] = 0
    all_codes = np.empty((len(columns), rows), np.int32)
    codes: cython.int[:, ::1] = all_codes.data
    firsts: cython.int[:, ::1] = np.empty_like(all_codes).data
    counts: cython.int[::1] = np.empty(len(columns), np.int32).data
    with cython.nogil:
        for at in range(wanted.shape[0]):
            counts[at] = encode(text, windows, spans, wanted[at], slots, keys, codes, firsts, at)
    first_rows = np.asarray(firsts)
    return [(all_codes[at], first_rows[at, : counts[at]].copy()) for at in range(len(columns))]


def distinct_items(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same, for the items of an array."""
    spans = np.full((len(array), 2), array.itemsize, np.int32)
    spans[:, 0] = np.arange(0, array.nbytes, array.itemsize)
    return distinct(array.copy().view(np.uint8).data, spans[np.newaxis].data, [0])[
        0
    ]  # a copy, since the array may be read-only


def decoded(text: bytearray, spans: cython.int[:, ::1], omitted: Any) -> list[str | None]:
    """The cells' texts, up to the first that is not UTF-8. `omitted` is what a sparse row implies."""
    texts: list[str | None] = []
    for row in range(spans.shape[0]):
        start: Index = spans[row, 0]
        length: Index = spans[row, 1]
        if length < 0:
            texts.append(None if length == MISSING else omitted)
            continue
        try:
            texts.append(text[start : start + length].decode("utf-8"))
        except UnicodeDecodeError:
            break
    return texts


def fingerprint(text: uchar[::1], spans: cython.int[:, ::1], out: ulonglong[::1]) -> None:
    """A 64-bit FNV-1a hash of each cell, or 0 for one that is empty or missing."""
    prime: ulonglong = 0x100000001B3
    low_64: ulonglong = 0xFFFFFFFFFFFFFFFF
    with cython.nogil:
        for row in range(spans.shape[0]):
            start: Index = spans[row, 0]
            length: Index = spans[row, 1]
            is_missing: bint = length < 1 or (length == 1 and text[start] == ord("?"))
            hashed: ulonglong = prime
            for at in range(start, start + length):
                hashed = ((hashed ^ text[at]) * prime) & low_64
            out[row] = 0 if is_missing else hashed


def recode(codes: cython.int[::1], new_codes: object, out: cython.int[::1]) -> list[int]:
    """Translate the codes. Returns how often each occurs."""
    table: cython.int[::1] = np.array(new_codes, np.int32).data
    counts: cython.int[::1] = np.zeros(4 * len(table), np.int32).data  # four each, so none waits for the last
    with cython.nogil:
        for row in range(codes.shape[0]):
            code: Index = codes[row]
            out[row] = table[code]
            counts[4 * code + (row & 3)] += 1
    return [counts[at] + counts[at + 1] + counts[at + 2] + counts[at + 3] for at in range(0, len(counts), 4)]
