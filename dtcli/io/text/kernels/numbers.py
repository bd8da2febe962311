"""Turning cells into numbers. See ../cells.py."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import bint, double, longlong, uchar, ulonglong

from dtcli.io.text import cells

if cython.compiled:
    from cython.cimports.libc.math import fma
else:
    from fractions import Fraction

    globals()["fma"] = lambda a, b, c: float(Fraction(a) * Fraction(b) + Fraction(c))

OMITTED = cython.declare(cython.int, cells.OMITTED)
UNREAD = cython.declare(double, float("inf"))
NAN = cython.declare(double, float("nan"))
POWERS = cython.declare(double[23], [float(10**power) for power in range(23)])  # all exact
SIGNS = cython.declare(double[2], [1.0, -1.0])
WHOLE_POWERS = cython.declare(longlong[9], [10**power for power in range(9)])
HIGH_BYTES = cython.declare(ulonglong[10], [256**8 - 256 ** max(8 - count, 0) for count in range(10)])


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
def non_digits(word: ulonglong) -> ulonglong:
    """1 in each of the eight bytes that isn't 0 to 9. Those after the first such byte may be wrong."""
    ones: ulonglong = 0x0101010101010101
    return (((word + 118 * ones) | word) >> 7) & ones  # 10 + 118 sets a byte's top bit


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_digits(word: ulonglong) -> Index:
    """How many of the eight bytes, from the first on, are 0 to 9."""
    ones: ulonglong = 0x0101010101010101
    others: ulonglong = non_digits(word)
    return ((((others - 1) & ~others & ones) * ones) >> 56) & 0xFF  # the product adds up the bytes


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def join_digits(word: ulonglong) -> longlong:
    """The number with these eight digits. Each product joins neighbours: 1 2 3 4, then 12 34, then 1234."""
    pairs: ulonglong = 0x00FF00FF00FF00FF
    fours: ulonglong = 0x0000FFFF0000FFFF
    eight: ulonglong = 0x00000000FFFFFFFF
    last_join: ulonglong = 0x0000271000000001  # 10000 << 32 | 1
    word = (word * (10 << 8 | 1) >> 8) & pairs
    word = (word * (100 << 16 | 1) >> 16) & fours
    return (word * last_join >> 32) & eight


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def two_word_number(text: uchar[::1], windows: ulonglong[:], at: Index, end: Index, mark: uchar) -> double:
    """Up to 7 digits, and perhaps the mark and up to 8 more, with no loop over them. Otherwise -1."""
    if end < 8 or at >= windows.shape[0]:
        return -1
    zeros: ulonglong = 0x3030303030303030
    head: ulonglong = eight_bytes(windows, at) ^ zeros
    count: Index = count_digits(head)
    if not 0 < count < 8:
        return -1
    whole: longlong = join_digits(head << (64 - 8 * count))
    decimals: Index = end - at - count - 1
    if decimals == -1:
        return cython.cast(double, whole)
    if text[at + count] != mark or not 0 < decimals <= 8:
        return -1
    tail: ulonglong = (eight_bytes(windows, end - 8) ^ zeros) & HIGH_BYTES[decimals]
    if non_digits(tail):
        return -1
    return (whole * WHOLE_POWERS[decimals] + join_digits(tail)) / POWERS[decimals]  # as in `scaled`


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def scaled(digits: longlong, power: Index) -> double:
    """The float nearest to digits × 10^power, or UNREAD if that isn't certain."""
    if not -22 <= power <= 22:
        return UNREAD
    high: double = cython.cast(double, digits)
    if digits >> 53 == 0:  # both operands are exact, so the result is rounded only once
        return high / POWERS[-power] if power < 0 else high * POWERS[power]
    if power > 0:
        return UNREAD
    quotient: double = high / POWERS[-power]
    low: double = digits - cython.cast(longlong, high)
    correction: double = (fma(-quotient, POWERS[-power], high) + low) / POWERS[-power]
    # The correction is good to about 50 bits: trust it unless a far larger error would change the result.
    nearest: double = quotient + correction * (1 + 1e-9)
    return nearest if nearest == quotient + correction * (1 - 1e-9) else UNREAD


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def any_number(text: uchar[::1], at: Index, end: Index, mark: uchar, amounts: bint) -> double:
    """Such as 1.5e+3 or, with `amounts`, $1,234.50. Otherwise UNREAD."""
    separator: uchar = ord(",") if mark == ord(".") else ord(".")
    most_digits: longlong = 10**17
    at += amounts and at < end and text[at] == ord("$")
    first: Index = at
    point: Index = -1
    group: Index = -1  # where the last separator stands
    digits: longlong = 0
    while at < end:
        if ord("0") <= text[at] <= ord("9") and digits < most_digits:
            digits = 10 * digits + (text[at] - ord("0"))
        elif text[at] == mark and point < 0:
            point = at
        elif amounts and text[at] == separator and point < 0 and text[first] != ord("0"):
            if not (at - group == 4 if group >= 0 else 0 < at - first < 4):
                break
            group = at
        else:
            break
        at += 1
    whole_end: Index = point if point >= 0 else at
    fits: bint = at - first > (point >= 0) and (group < 0 or whole_end - group == 4)
    power: Index = point + 1 - at if point >= 0 else 0
    if group < 0 and 3 <= end - at <= 4 and text[at] in b"eE" and text[at + 1] in b"+-":
        sign: Index = -1 if text[at + 1] == ord("-") else 1
        exponent: Index = 0
        at += 2
        while at < end and ord("0") <= text[at] <= ord("9"):
            exponent = 10 * exponent + (text[at] - ord("0"))
            at += 1
        power += sign * exponent
    return scaled(digits, power) if fits and at == end else UNREAD


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_short(
    text: uchar[::1],
    windows: ulonglong[:],
    spans: cython.int[:, :, :],
    column: Index,
    mark: uchar,
    out: double[:, ::1],
    place: Index,
    others: cython.int[::1],
) -> Index:
    """Read the numbers of up to 8 digits, each as one word. Lists the `others`, and returns their count.

    The word that ends with 12.5 gives the 5, and the word a byte earlier gives the 12 beside it: 125.
    """
    zeros: ulonglong = 0x3030303030303030
    places: ulonglong = 0x0706050403020100  # as a factor, tells how many bytes follow the one that is 1
    count: Index = 0
    for row in range(spans.shape[1]):
        at: Index = spans[column, row, 0]
        end: Index = at + spans[column, row, 1]
        negative: Index = text[at] == ord("-")
        size: Index = end - at - negative
        if 0 < size <= 9 and end > 8:
            digits: ulonglong = (eight_bytes(windows, end - 8) ^ zeros) & HIGH_BYTES[size]
            odd: ulonglong = non_digits(digits)
            if not odd and size < 9:
                out[place, row] = join_digits(digits) * SIGNS[negative]
                continue
            decimals: Index = ((odd * places) >> 56) & 7
            moved: ulonglong = (eight_bytes(windows, end - 9) ^ zeros) & HIGH_BYTES[size - 1]
            digits = moved ^ ((moved ^ digits) & HIGH_BYTES[decimals])  # those before the mark close up
            if size > 1 and text[end - 1 - decimals] == mark and not non_digits(digits):
                out[place, row] = join_digits(digits) * SIGNS[negative] / POWERS[decimals]  # as in `scaled`
                continue
        others[count] = row
        count += 1
    return count


def read_numbers(
    text: uchar[::1],
    spans: cython.int[:, :, :],
    marks: Any,
    amounts: bint,
    blanks: bint,
    out: double[:, ::1],
) -> list[int]:
    """Fill a row of `out` for each column in `marks`, which gives its decimal mark.

    Reads missing values and numbers such as -1.5e+3; with `amounts`, also such as -$1,234.50; and with
    `blanks`, an empty cell or ? as missing. Returns how many cells of each column it left infinite.
    """
    windows: ulonglong[:] = cells.windows_on(text)
    columns: cython.int[:, ::1] = np.array([(at, ord(it)) for at, it in marks.items()], np.int32).data
    unread: cython.int[::1] = np.zeros(len(marks), np.int32).data
    others: cython.int[::1] = np.empty(spans.shape[1], np.int32).data
    with cython.nogil:
        for place in range(columns.shape[0]):
            column: Index = columns[place, 0]
            mark: uchar = columns[place, 1]
            for other in range(read_short(text, windows, spans, column, mark, out, place, others)):
                row: Index = others[other]
                at: Index = spans[column, row, 0]
                end: Index = at + spans[column, row, 1]
                if end < at or (blanks and (end == at or (end == at + 1 and text[at] == ord("?")))):
                    out[place, row] = 0.0 if end - at == OMITTED else NAN
                    continue
                negative: Index = text[at] == ord("-")
                value: double = two_word_number(text, windows, at + negative, end, mark)
                if value < 0:
                    value = any_number(text, at + negative, end, mark, amounts and mark in b".,")
                    unread[place] += value == UNREAD
                out[place, row] = value * SIGNS[negative]
    return np.asarray(unread).tolist()
