"""A test of each attribute alone, and the tree of the one that gets most rows right."""

import math
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.oner.kernels.buckets import fill_buckets
from dtcli.learn.training import rows_to_learn
from dtcli.model.buffers import view
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.runtime import threads

PARALLEL_ROWS = 10_000  # fewer don't repay starting threads


class Stump(NamedTuple):
    """Each branch answers the first of its heaviest classes, so an empty one answers the first class."""

    attribute: int
    counts: Floats  # by branch and class; the last branch is for missing values
    ranges: Floats | None = None  # of a numeric attribute: the least and greatest value in each other branch

    @property
    def right(self) -> float:
        return float(self.counts.max(axis=1).sum())


def best_stump(table: Table, rows: Ints | None, min_bucket: int) -> Tree:
    """Of attributes that tie, the first wins."""
    rows, best = rows_to_learn(table, rows), None
    stump_of = partial(_stump, table, rows, min_bucket=min_bucket)
    for stump in threads.each(stump_of, table.schema.inputs, parallel=len(rows) >= PARALLEL_ROWS):
        if stump and (best is None or stump.right > best.right + EPSILON):
            best = stump
    return _tree(best, table.schema, table.class_totals(rows))


def _stump(table: Table, rows: Ints, attribute: int, min_bucket: int) -> Stump | None:
    """None for a numeric attribute whose every value is missing."""
    column, missing = table.columns[attribute], table.missing(attribute)[rows]
    known, classes, ranges = rows[~missing], len(table.schema.classes), None
    if values := table.schema.attributes[attribute].values:
        branches, count = column[known], len(values)
    elif not len(known):
        return None
    else:
        known = known[np.argsort(column[known])]
        numbers, answers = column[known], np.zeros(len(known), np.int32)
        arrays = numbers, table.target[known], table.weights[known], *np.zeros((2, classes)), answers
        fill_buckets(min_bucket - EPSILON, *map(view, arrays))
        changes = answers[1:] != answers[:-1]  # neighbouring buckets of one class are one range
        ranges = np.column_stack([numbers[np.append(True, changes)], numbers[np.append(changes, True)]])
        branches, count = np.append(0, np.cumsum(changes)), len(ranges)
    places = branches.astype(np.int64) * classes + table.target[known]
    counts = np.bincount(places, table.weights[known], count * classes).reshape(count, classes)
    return Stump(attribute, np.vstack([counts, table.class_totals(rows[missing])]), ranges)


def _tree(stump: Stump | None, schema: Schema, totals: Floats) -> Tree:
    """Every node is sure of its class, as in Weka."""
    tests, below, answers = _root(stump, schema) if stump else ([], [], [])
    counts = np.array([totals, *below])
    records = np.array([field for test in tests for field in test.record()], float)
    first_child, branches, test_start, test_stop = np.zeros((4, len(counts)), np.int32)
    first_child[0], branches[0], test_stop[0] = 1, len(below), len(records)
    values = np.zeros_like(counts)
    values[np.arange(len(counts)), [int(totals.argmax()), *answers]] = 1
    return Tree(counts, first_child, branches, test_start, test_stop, records, values=values).compacted()


def _root(stump: Stump, schema: Schema) -> tuple[list[Split], list[Floats], list[int]]:
    """Its test and then where missing values go, with the counts and the answer of each branch."""
    *counts, missing = stump.counts
    *answers, for_missing = stump.counts.argmax(axis=1).tolist()
    if answers == [for_missing]:
        return [], [], []
    test = _test(stump, schema)
    if len(counts) == 1:  # only being missing matters, but a test has two branches at least
        counts, answers = [*counts, 0 * missing], answers * 2
    if missing.any() or for_missing not in answers:
        branch, counts, answers = len(counts), [*counts, missing], [*answers, for_missing]
    else:  # a branch with the same answer spares the reader an empty one
        branch = answers.index(for_missing)
    return [test, Split.always(branch)], counts, answers


def _test(stump: Stump, schema: Schema) -> Split:
    at, attribute = stump.attribute, schema.attributes[stump.attribute]
    if stump.ranges is not None:
        ranges = stump.ranges.tolist()
        cuts = [_threshold(below[1], above[0]) for below, above in pairwise(ranges)]
        return Split(SplitKind.CUTS, at, tuple(cuts or ranges[0][1:]))
    if attribute.ordered:  # it can only be cut, so it is cut after each value
        return Split(SplitKind.CUTS, at, tuple(range(max(len(attribute.values) - 1, 1))))
    return Split(SplitKind.VALUES, at, ()) if attribute.values[1:] else Split(SplitKind.EQUALS, at, (0,))


def _threshold(low: float, high: float) -> float:
    """The last number before their midpoint, since OneR sends that up, and a tree its threshold down."""
    middle = low / 2 + high / 2
    short = float(f"{middle:.13g}")
    if low < short < high and abs(short - middle) <= 2 * math.ulp(middle):  # 0.65, for 0.6499999999999999
        return short if short < middle else math.nextafter(short, -math.inf)
    return max(low, math.nextafter(middle, -math.inf))
