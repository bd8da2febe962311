"""Passes over whole arrays, before a tree grows (for packing.py) and after (for joining.py)."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, longlong, uchar


def pack(
    rows: cython.const[cython.int][::1],
    codes: cython.const[uchar][:, ::1],
    target: cython.const[cython.int][::1],
    shifts: cython.const[longlong][::1],
    class_shift: Index,
    words: longlong[::1],
) -> None:
    with cython.nogil:
        for i in range(rows.shape[0]):
            row: Index = rows[i]
            word: longlong = cython.cast(longlong, target[row]) << class_shift
            for slot in range(shifts.shape[0]):
                word |= cython.cast(longlong, codes[row, slot]) << shifts[slot]
            words[i] = word


def invert(
    order: cython.const[cython.int][::1],
    sources: cython.const[cython.int][::1],
    lengths: cython.const[cython.int][::1],
    places: cython.int[::1],
    edges: cython.int[::1],
) -> None:
    """Give each node its place in the `order`, or -1, and each place the `edges` of its tests' records."""
    for node in range(places.shape[0]):
        places[node] = -1
    for at in range(order.shape[0]):
        source = sources[order[at]]
        places[source], edges[at + 1] = at, edges[at] + lengths[source]


def place(
    counts: cython.const[double][:, ::1],
    starts: cython.const[cython.int][::1],
    records: cython.const[double][::1],
    places: cython.const[cython.int][::1],
    edges: cython.const[cython.int][::1],
    new_counts: double[:, ::1],
    new_records: double[::1],
) -> None:
    """Copy each node's counts and records to its place, if it has one."""
    with cython.nogil:
        for node in range(places.shape[0]):
            at: Index = places[node]
            if at >= 0:
                for k in range(counts.shape[1]):
                    new_counts[at, k] = counts[node, k]
                for i in range(edges[at + 1] - edges[at]):
                    new_records[edges[at] + i] = records[starts[node] + i]
