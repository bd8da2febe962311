"""From a column's values to ranks, and from ranks to sorted lists of rows."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, longlong, uchar, ulonglong

from dtcli.model import tolerance

GAP = cython.declare(double, tolerance.GAP)


def intern(
    bits: cython.const[ulonglong][::1], codes: cython.int[::1], seen: ulonglong[::1], table: cython.int[::1]
) -> int:
    """Number the distinct cells as they come, by their bits. Returns how many, or -1 if `seen` fills up.

    `table` is a hash table of 2**16 places, all -1.
    """
    count: Index = 0
    odd: ulonglong = 0x9E3779B97F4A7C15
    with cython.nogil:
        for row in range(bits.shape[0]):
            cell = bits[row]
            place: Index = (((cell ^ (cell >> 32)) * odd) >> 48) & 0xFFFF
            while table[place] >= 0 and seen[table[place]] != cell:
                place = (place + 1) & 0xFFFF
            if table[place] < 0:
                if count == seen.shape[0]:
                    count = -1
                    break
                table[place], seen[count] = count, cell
                count += 1
            codes[row] = table[place]
    return count


def rank(
    column: cython.const[double][::1],
    order: cython.const[longlong][::1],
    ranks: cython.int[::1],
    values: double[::1],
) -> int:
    """Given the rows in rising `order`, list the distinct values and give each row its value's position."""
    count: Index = 0
    with cython.nogil:
        for i in range(order.shape[0]):
            values[i] = column[order[i]]
        for i in range(order.shape[0]):
            value = values[i]
            count += i == 0 or value != values[count - 1]
            values[count - 1] = value
            ranks[order[i]] = count - 1
    return count


def reach(values: cython.const[double][::1]) -> int:
    """The most places by which two of these rising values can differ and still be within J48's gap."""
    most: Index = 0
    with cython.nogil:
        for i in range(values.shape[0]):
            while i + most + 1 < values.shape[0] and not values[i] + GAP < values[i + most + 1]:
                most += 1
    return most


def interleave(
    columns: cython.const[uchar][:, ::1], chosen: cython.const[cython.int][::1], rows: uchar[:, ::1]
) -> None:
    """Transpose the chosen columns, a tile at a time so that both sides stay in the cache."""
    tile: Index = 256
    with cython.nogil:
        for number in range((rows.shape[0] + tile - 1) // tile):
            for slot in range(chosen.shape[0]):
                column = chosen[slot]
                for row in range(number * tile, min((number + 1) * tile, rows.shape[0])):
                    rows[row, slot] = columns[column, row]


def sort_rows(
    codes: cython.const[cython.int][::1],
    rows: cython.const[cython.int][::1],
    places: cython.int[::1],
    entries: longlong[::1],
) -> None:
    """Counting sort: an entry holds a code in its high half, and a position in `rows` in its low half.

    `places` is zero, and one longer than there are codes.
    """
    with cython.nogil:
        for i in range(rows.shape[0]):
            places[codes[rows[i]] + 1] += 1
        for k in range(1, places.shape[0]):
            places[k] += places[k - 1]
        for i in range(rows.shape[0]):
            code: longlong = codes[rows[i]]
            entries[places[code]] = code << 32 | i
            places[code] += 1
