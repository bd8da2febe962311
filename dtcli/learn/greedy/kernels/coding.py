"""From columns to byte codes and to sorted lists.

An entry of a list holds a row in its low half and a code in its high half. Codes rise with the values, and
equal values have equal codes. Until a list is sorted, a missing value has the last code of all.

Values within J48's tolerance have no cut between them, unless both are tiny. An attribute's *spacing* lets
the codes decide that without a look at the values. It is (near, far, first tiny code, last tiny code): codes
less than `near` apart are within the tolerance, and those more than `far` apart are not.
"""

from __future__ import annotations

from math import ulp

import cython
from cython import Py_ssize_t as Index
from cython import double, longlong, uchar, ulonglong

from dtcli.model import tolerance

SAME_VALUE = cython.declare(double, tolerance.SAME_VALUE)
LAST_CODE = 0x7FFFFFFF
ZERO_CODE = 1 << 30  # among decimals
MOST_DENOMINATOR = cython.declare(double, 1e9)
ROUNDER = cython.declare(double, 1.5 * 2**52)  # so large that a sum with it has no fraction


def intern(
    bits: cython.const[ulonglong][::1], codes: uchar[::1], seen: ulonglong[::1], table: uchar[::1]
) -> int:
    """Number the distinct cells as they come, by their bits. Returns how many, or -1 if `seen` fills up.

    `table` is a hash table of 2**12 slots, all 255.
    """
    count: Index = 0
    odd: ulonglong = 0x9E3779B97F4A7C15
    with cython.nogil:
        for row in range(bits.shape[0]):
            cell = bits[row]
            slot: Index = (((cell ^ (cell >> 32)) * odd) >> 52) & 0xFFF
            while table[slot] != 255 and seen[table[slot]] != cell:
                slot = (slot + 1) & 0xFFF
            if table[slot] == 255:
                if count == seen.shape[0]:
                    count = -1
                    break
                table[slot], seen[count] = count, cell
                count += 1
            codes[row] = table[slot]
    return count


def interleave(
    start: Index,
    stop: Index,
    columns: cython.const[uchar][:, ::1],
    chosen: cython.const[cython.int][::1],
    ranks: cython.const[uchar][:, ::1],
    rows: uchar[:, ::1],
) -> None:
    """Transpose the chosen columns' codes into ranks, a tile at a time to stay in the cache."""
    tile: Index = 256
    with cython.nogil:
        while start < stop:
            for slot in range(chosen.shape[0]):
                column: Index = chosen[slot]
                for row in range(start, min(start + tile, stop)):
                    rows[row, slot] = ranks[column, columns[column, row]]
            start += tile


def code_decimals(column: cython.const[double][::1], entries: longlong[::1]) -> float:
    """Code each value as a whole number of tenths, or hundredths and so on, counted from ZERO_CODE.

    Returns the least such denominator that gives every value back exactly, or 0 if there is none.
    """
    zero: longlong = ZERO_CODE
    missing: double = LAST_CODE - ZERO_CODE
    denominator: double = 1.0
    row: Index = 0
    with cython.nogil:
        while row < column.shape[0] and denominator <= MOST_DENOMINATOR:
            value = column[row]
            numerator = (value * denominator + ROUNDER) - ROUNDER
            if (abs(numerator / denominator - value) > 0.0) | (abs(numerator) >= missing):
                row, denominator = 0, 10 * denominator
                continue
            numerator = numerator if numerator < missing else missing  # NaN fails every comparison
            entries[row] = (zero + cython.cast(longlong, numerator)) << 32 | row
            row += 1
    return denominator if row == column.shape[0] else 0.0


def count_codes(entries: cython.const[longlong][::1]) -> int:
    """How many differ, in a sorted list."""
    count: Index = entries.shape[0] > 0
    with cython.nogil:
        for i in range(1, entries.shape[0]):
            count += entries[i] >> 32 != entries[i - 1] >> 32
    return count


def attach_rows(keys: longlong[::1], row_mask: longlong) -> None:
    """Give up the lowest bits of each key to its row. A NaN may carry a sign, which goes too."""
    kept: longlong = 0x7FFFFFFFFFFFFFFF
    kept &= ~row_mask
    with cython.nogil:
        for row in range(keys.shape[0]):
            keys[row] = keys[row] & kept | row


def finish_sort(
    column: cython.const[double][::1], keys: longlong[::1], row_mask: longlong, values: double[::1]
) -> int:
    """Turn sorted keys into rows and their `values`, truly in order. Returns how many are known.

    Values that differ only in the bits given up are put right by insertion; if that takes too long, -1.
    """
    patience: Index = 8 * keys.shape[0]
    known: Index = 0
    with cython.nogil:
        for i in range(keys.shape[0]):
            keys[i] &= row_mask
            values[i] = column[keys[i]]
            known += values[i] == values[i]
        for i in range(1, known):
            j: Index = i
            while j and values[j - 1] > values[j] and patience:
                values[j - 1], values[j] = values[j], values[j - 1]
                keys[j - 1], keys[j] = keys[j], keys[j - 1]
                patience -= 1
                j -= 1
    return known if patience else -1


def code_floats(entries: longlong[::1], values: cython.const[double][::1]) -> tuple[int, int]:
    """Code the rows, which have these rising values. Returns the `near` and `far` of their spacing.

    Where some lie within J48's tolerance, codes measure distance, in fine units and rounded up.
    """
    size = values.shape[0]
    with cython.nogil:
        close_steps = _most_close(values)
    room: Index = LAST_CODE // max(size, 1) - close_steps - 3
    units: Index = min(room // 2, 1024) if close_steps and room > 8 else 0  # to the tolerance
    rounding: Index = (
        int(min(units, 2 + ulp(max(-values[0], values[size - 1])) / SAME_VALUE * units)) if units else 0
    )
    far: Index = units + rounding + close_steps
    scale: double = units / SAME_VALUE
    widest: double = (far + 0.5) / scale if units else 0.0  # a wider step need say no more
    code: longlong = 0
    with cython.nogil:
        for i in range(1, size):
            step: double = min(values[i] - values[i - 1], widest)
            code += (values[i] != values[i - 1]) * (1 + cython.cast(longlong, step * scale))
            entries[i] |= code << 32
    return units - rounding, far


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _most_close(values: cython.const[double][::1]) -> Index:
    """At least the number of steps that can lie within the tolerance; 0 if there are none."""
    close: cython.bint = False
    for i in range(1, values.shape[0]):
        close |= (values[i - 1] != values[i]) & (values[i - 1] + SAME_VALUE >= values[i])
    most: Index = 0
    for i in range(values.shape[0] if close else 0):
        while i + most + 1 < values.shape[0] and values[i] + SAME_VALUE >= values[i + most + 1]:
            most += 1
    return most


def select(
    source: cython.const[longlong][::1], new_rows: cython.const[cython.int][::1], target: longlong[::1]
) -> int:
    """Copy the entries of the rows that have a new number, with that number, and say how many.

    `target` has room for one more.
    """
    low: longlong = 0xFFFFFFFF
    size: Index = 0
    with cython.nogil:
        for i in range(source.shape[0]):
            row = new_rows[source[i] & low]
            target[size] = source[i] & ~low | row
            size += row >= 0
    return size
