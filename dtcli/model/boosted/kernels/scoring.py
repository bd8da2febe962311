"""Adding trees' answers to the scores of binned rows.

A tree is a list of *moves*, in the order in which it grew. All rows start in leaf 0. A move is five numbers:
from this leaf, to that one, go the rows whose bin in this column is this first one, or among so many after it
(counting on from 255 to 0). That needs no branch, so the processor moves 16 rows or more at a time.
"""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, uchar

CACHED_ROWS = cython.declare(cython.const[Index], 1024)
SUMS = cython.declare(cython.const[Index], 8)


def add_trees(
    by_column: cython.const[uchar][:, ::1],
    offset: Index,
    moves: cython.const[cython.int][:, ::1],
    ends: cython.const[cython.int][::1],
    values: cython.const[double][:, ::1],
    scores: double[::1],
) -> None:
    """The `scores` are of the rows from `offset` on. `ends` says where each tree's moves end."""
    leaves: uchar[::1] = bytearray(CACHED_ROWS)
    start: Index = 0
    with cython.nogil:
        while start < scores.shape[0]:
            size: Index = min(CACHED_ROWS, scores.shape[0] - start)
            for tree in range(ends.shape[0]):
                for move in range(ends[tree - 1] if tree else 0, ends[tree]):
                    _move(by_column, offset + start, size, moves, move, leaves)
                for i in range(size):
                    scores[start + i] += values[tree, leaves[i]]
                for i in range(size):
                    leaves[i] = 0
            start += size


def add_and_weigh(
    by_column: cython.const[uchar][:, ::1],
    offset: Index,
    moves: cython.const[cython.int][:, ::1],
    values: cython.const[double][::1],
    weights: cython.const[double][::1],
    scores: double[::1],
    leaf_weights: double[::1],
) -> None:
    """Likewise for one tree. The rows' `weights` are also added to those of their leaves."""
    leaves: uchar[::1] = bytearray(CACHED_ROWS)
    # Neighbouring rows add to different sums, or each would wait for the one before.
    sums: double[::1] = memoryview(bytearray(8 * SUMS * values.shape[0])).cast("d")
    start: Index = 0
    with cython.nogil:
        while start < scores.shape[0]:
            size: Index = min(CACHED_ROWS, scores.shape[0] - start)
            for move in range(moves.shape[0]):
                _move(by_column, offset + start, size, moves, move, leaves)
            for i in range(size):
                leaf: Index = leaves[i]
                scores[start + i] += values[leaf]
                sums[leaf * SUMS + (i & (SUMS - 1))] += weights[start + i]
            for i in range(size):
                leaves[i] = 0
            start += size
        for i in range(sums.shape[0]):
            leaf_weights[i // SUMS] += sums[i]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _move(
    by_column: cython.const[uchar][:, ::1],
    start: Index,
    size: Index,
    moves: cython.const[cython.int][:, ::1],
    move: Index,
    leaves: uchar[::1],
) -> cython.void:
    old: uchar = moves[move, 0]
    new: uchar = moves[move, 1]
    column: Index = moves[move, 2]
    first: uchar = moves[move, 3]
    others: uchar = moves[move, 4]
    for i in range(size):
        leaf: uchar = leaves[i]
        past_first: uchar = (by_column[column, start + i] - first) & 255
        leaves[i] = new if (leaf == old) & (past_first <= others) else leaf
