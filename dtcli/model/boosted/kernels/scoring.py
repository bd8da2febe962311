"""Adding trees' answers to the scores of binned rows.

A tree is a list of *moves*, in the order in which it grew. All rows start in leaf 0. A move is five numbers:
from this leaf, to that one, go the rows whose bin in this column is this first one, or among so many after it
(counting on from 255 to 0). That needs no branch, so the processor moves 16 rows or more at a time.
"""

from __future__ import annotations

import cython
from cython import Py_ssize_t as Index
from cython import double, uchar

CACHED_ROWS = cython.declare(cython.const[Index], 2048)
BINS = cython.declare(cython.const[Index], 256)
MOST_MOVES = cython.declare(cython.const[Index], 6)  # of a split: with more, looking up each bin is quicker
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
    sides: uchar[::1] = bytearray(BINS + CACHED_ROWS)
    start: Index = 0
    with cython.nogil:
        while start < scores.shape[0]:
            size: Index = min(CACHED_ROWS, scores.shape[0] - start)
            for tree in range(ends.shape[0]):
                first: Index = ends[tree - 1] if tree else 0
                _find_leaves(by_column, offset + start, size, moves, first, ends[tree], sides, leaves)
                for i in range(size):
                    scores[start + i] += values[tree, leaves[i]]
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
    sides: uchar[::1] = bytearray(BINS + CACHED_ROWS)
    # Neighbouring rows add to different sums, or each would wait for the one before.
    sums: double[::1] = memoryview(bytearray(8 * SUMS * values.shape[0])).cast("d")
    start: Index = 0
    with cython.nogil:
        while start < scores.shape[0]:
            size: Index = min(CACHED_ROWS, scores.shape[0] - start)
            _find_leaves(by_column, offset + start, size, moves, 0, moves.shape[0], sides, leaves)
            for i in range(size):
                leaf: Index = leaves[i]
                scores[start + i] += values[leaf]
                sums[leaf * SUMS + (i & (SUMS - 1))] += weights[start + i]
            start += size
        for i in range(sums.shape[0]):
            leaf_weights[i // SUMS] += sums[i]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_leaves(
    by_column: cython.const[uchar][:, ::1],
    start: Index,
    size: Index,
    moves: cython.const[cython.int][:, ::1],
    move: Index,
    end: Index,
    sides: uchar[::1],
    leaves: uchar[::1],
) -> cython.void:
    """Of `size` rows from `start`, by moves[move:end]. `sides` has room for each bin's, then each row's."""
    for i in range(size):
        leaves[i] = 0
    while move < end:
        old: uchar = moves[move, 0]
        change: uchar = moves[move, 1] - old
        column: Index = moves[move, 2]
        split_end: Index = move + 1
        while split_end < end and moves[split_end, 1] == moves[move, 1]:
            split_end += 1
        if split_end - move <= MOST_MOVES:
            for run in range(move, split_end):
                first: uchar = moves[run, 3]
                others: uchar = moves[run, 4]
                for i in range(size):
                    past_first: uchar = (by_column[column, start + i] - first) & 255
                    in_run: uchar = change if past_first <= others else 0
                    in_leaf: uchar = 255 if leaves[i] == old else 0
                    leaves[i] += in_run & in_leaf
        else:
            for bin in range(BINS):
                sides[bin] = 0
            for run in range(move, split_end):
                for bin in range(moves[run, 3], moves[run, 3] + moves[run, 4] + 1):
                    sides[bin & 255] = change
            for i in range(size):
                sides[BINS + i] = sides[by_column[column, start + i]]
            for i in range(size):
                in_leaf = 255 if leaves[i] == old else 0
                leaves[i] += sides[BINS + i] & in_leaf
        move = split_end
