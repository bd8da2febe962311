"""Turning the cells of one column, given as (start, length) in a text, into numbers or codes."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import bint, double, longlong, uchar, uint, ulonglong

if cython.compiled:
    from cython.cimports.libc.math import fma
else:
    from fractions import Fraction

    globals()["fma"] = lambda a, b, c: float(Fraction(a) * Fraction(b) + Fraction(c))

OMITTED = cython.declare(cython.int, -2)  # as in split.py
UNREAD = cython.declare(double, float("inf"))
NAN = cython.declare(double, float("nan"))
POWERS = cython.declare(double[23], [float(10**power) for power in range(23)])  # all exact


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


def read_numbers(text: uchar[::1], spans: cython.int[:, ::1], mark: uchar, out: double[::1]) -> int:
    """Read the plain numbers, such as -1.5e3, and the gaps. Returns how many cells it left as infinity."""
    unread: Index = 0
    most_digits: longlong = 10**17
    with cython.nogil:
        for row in range(spans.shape[0]):
            at: Index = spans[row, 0]
            end: Index = at + spans[row, 1]
            if end < at:
                out[row] = 0.0 if end - at == OMITTED else NAN
                continue
            negative: bint = text[at] == ord("-")
            at += negative
            first: Index = at
            point: Index = -1
            digits: longlong = 0
            while at < end:
                if ord("0") <= text[at] <= ord("9") and digits < most_digits:
                    digits = 10 * digits + (text[at] - ord("0"))
                elif text[at] == mark and point < 0:
                    point = at
                else:
                    break
                at += 1
            has_digits: bint = at - first > (point >= 0)
            power: Index = point + 1 - at if point >= 0 else 0
            if 3 <= end - at <= 4 and text[at] in b"eE" and text[at + 1] in b"+-":
                sign: Index = -1 if text[at + 1] == ord("-") else 1
                exponent: Index = 0
                at += 2
                while at < end and ord("0") <= text[at] <= ord("9"):
                    exponent = 10 * exponent + (text[at] - ord("0"))
                    at += 1
                power += sign * exponent
            value: double = scaled(digits, power) if has_digits and at == end else UNREAD
            unread += value == UNREAD
            out[row] = value * (1 - 2 * negative)
    return unread


def read_amounts(text: uchar[::1], spans: cython.int[:, ::1], mark: uchar, out: double[::1]) -> int:
    """Of the cells left as infinity, read those such as -$1,234.50. Returns how many are still left."""
    unread: Index = 0
    most_digits: longlong = 10**17
    separator: uchar = ord(",") if mark == ord(".") else ord(".")
    with cython.nogil:
        for row in range(spans.shape[0]):
            if out[row] != UNREAD and out[row] != -UNREAD:
                continue
            at: Index = spans[row, 0]
            end: Index = at + spans[row, 1]
            negative: bint = text[at] == ord("-")
            at += negative
            at += at < end and text[at] == ord("$")
            first: Index = at
            point: Index = -1
            group: Index = -1  # where the last separator stands
            digits: longlong = 0
            while at < end:
                fills_group: bint = at - group == 4 if group >= 0 else 0 < at - first < 4
                if ord("0") <= text[at] <= ord("9") and digits < most_digits:
                    digits = 10 * digits + (text[at] - ord("0"))
                elif text[at] == separator and point < 0 and fills_group and text[first] != ord("0"):
                    group = at
                elif text[at] == mark and point < 0:
                    point = at
                else:
                    break
                at += 1
            whole_end: Index = point if point >= 0 else end
            out[row] = UNREAD
            if at == end and whole_end > first and (group < 0 or whole_end - group == 4):
                value: double = scaled(digits, point + 1 - end if point >= 0 else 0)
                out[row] = -value if negative and value != UNREAD else value
            unread += out[row] == UNREAD
    return unread


def number_words(
    text: uchar[::1],
    spans: cython.int[:, ::1],
    slots: cython.int[::1],
    codes: cython.int[::1],
    first_rows: cython.int[::1],
) -> int:
    """Give equal cells equal codes, in order of appearance. Returns how many differ.

    `slots` is a hash table of code + 1: zeroed, longer than the column, and a power of two in size.
    """
    count: cython.int = 0
    mask: ulonglong = slots.shape[0] - 1
    low_32: ulonglong = 0xFFFFFFFF
    prime: uint = 16777619
    with cython.nogil:
        for row in range(spans.shape[0]):
            start: Index = spans[row, 0]
            length: Index = spans[row, 1]
            slot: ulonglong = length & 0xFF
            for at in range(start, start + length):
                slot = ((slot ^ text[at]) * prime) & low_32
            slot = (slot ^ (slot >> 15)) & mask
            while slots[slot]:
                other = first_rows[slots[slot] - 1]
                if spans[other, 1] == length:
                    same: Index = 0
                    while same < length and text[start + same] == text[spans[other, 0] + same]:
                        same += 1
                    if same >= length:
                        break
                slot = (slot + 1) & mask
            if not slots[slot]:
                first_rows[count] = row
                count += 1
                slots[slot] = count
            codes[row] = slots[slot] - 1
    return count


def fingerprint(text: uchar[::1], spans: cython.int[:, ::1], out: ulonglong[::1]) -> None:
    """A 64-bit FNV-1a hash of each cell, or 0 for one that is empty or a gap."""
    prime: ulonglong = 0x100000001B3
    low_64: ulonglong = 0xFFFFFFFFFFFFFFFF
    with cython.nogil:
        for row in range(spans.shape[0]):
            start: Index = spans[row, 0]
            length: Index = spans[row, 1]
            is_gap: bint = length < 1 or (length == 1 and text[start] == ord("?"))
            hashed: ulonglong = prime
            for at in range(start, start + length):
                hashed = ((hashed ^ text[at]) * prime) & low_64
            out[row] = 0 if is_gap else hashed


def recode(
    codes: cython.int[::1], new_codes: cython.int[::1], out: cython.int[::1], counts: cython.int[::1]
) -> None:
    """Translate the codes, and count how often each occurs."""
    with cython.nogil:
        for row in range(codes.shape[0]):
            out[row] = new_codes[codes[row]]
            counts[codes[row]] += 1
