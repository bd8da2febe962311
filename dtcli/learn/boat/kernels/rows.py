"""Sending rows down the top of a tree, counting them there, and sharing them out."""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, uchar


def descend(
    rows: cython.const[cython.int][::1],
    numbers: cython.const[double][::1],
    byte_codes: cython.const[uchar][:, ::1],
    links: cython.const[cython.longlong][:, ::1],
    ranges: cython.const[double][:, ::1],
    branches: cython.const[uchar][:, ::1],
    places: uchar[::1],
) -> None:
    """Move each row from its place to a leaf, or to a node whose range holds its value.

    A node's `links` are its first child (0 at a leaf), and its attribute's slot and start, as in Cells.
    """
    moving: cython.bint = True
    with cython.nogil:
        while moving:  # a level at a time, so that no row waits for its own last step
            moving = False
            for i in range(rows.shape[0]):
                node: Index = places[i]
                child: Index = links[node, 0]
                if not child:
                    continue
                if links[node, 1] >= 0:
                    child += branches[node, byte_codes[rows[i], links[node, 1]]]
                else:
                    value = numbers[links[node, 2] + rows[i]]
                    above: Index = value > ranges[node, 1]
                    if (value > ranges[node, 0]) != above:
                        continue
                    child += above
                places[i], moving = child, True


def count_codes(
    rows: cython.const[cython.int][::1],
    byte_codes: cython.const[uchar][:, ::1],
    labels: cython.const[cython.int][::1],
    places: cython.const[uchar][::1],
    counts: cython.int[:, :, :, ::1],
) -> None:
    """`counts` is by node, slot, code and class."""
    with cython.nogil:
        for i in range(rows.shape[0]):
            row: Index = rows[i]
            node: Index = places[i]
            label: Index = labels[row]
            for slot in range(counts.shape[1]):
                counts[node, slot, byte_codes[row, slot], label] += 1


def count_buckets(
    rows: cython.const[cython.int][::1],
    column: cython.const[double][::1],
    labels: cython.const[cython.int][::1],
    places: cython.const[uchar][::1],
    edges: cython.const[double][::1],
    lowest: double[::1],
    counts: cython.int[:, :, ::1],
) -> None:
    """`counts` is by node, bucket and class. A bucket ends at its edge; their number is a power of two."""
    values = cython.declare(double[16])
    buckets = cython.declare(Index[16])
    size: Index = rows.shape[0]
    first: Index = 0
    with cython.nogil:
        while first < size:  # several searches side by side keep the processor busy
            for j in range(16):
                values[j], buckets[j] = column[rows[min(first + j, size - 1)]], 0
            step: Index = edges.shape[0] >> 1
            while step:
                for j in range(16):
                    buckets[j] += step * (edges[buckets[j] + step - 1] < values[j])
                step >>= 1
            for j in range(min(16, size - first)):
                counts[places[first + j], buckets[j], labels[rows[first + j]]] += 1
                lowest[buckets[j]] = min(lowest[buckets[j]], values[j])
            first += 16


def order_by_place(
    places: cython.const[uchar][::1],
    rows: cython.const[cython.int][::1],
    cursors: cython.longlong[::1],
    ordered: cython.longlong[::1],
) -> None:
    """A counting sort. `cursors` says where each place's rows start."""
    with cython.nogil:
        for i in range(rows.shape[0]):
            ordered[cursors[places[i]]] = rows[i]
            cursors[places[i]] += 1
