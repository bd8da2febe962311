"""Choices of rows that train on the past and test on what follows.

Rows of one time stay on one side. A row with no time may be past or future, so it is on neither.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dtcli.data import groups
from dtcli.data.fold import Fold
from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.messages import quoted
from dtcli.runtime import scratch


def have_order(table: Table, rows: Ints) -> bool:
    """Whether some of these rows are later than others. Rows of one time can be divided like any others."""
    if table.times is None:
        return False
    known = _known(table, rows)
    return bool(len(known) and known.min() < known.max())


def folds(table: Table, count: int, seed: int, rows: Ints) -> Iterator[Fold]:
    """The rows make `count` + 1 periods, or one for each time. Each is tested on all those before it."""
    moments, before = _moments(table, rows)
    count, starts = min(count, len(moments) - 1), [0]
    for left in range(count, 0, -1):  # the periods after this one, which each need a time
        wanted = before[starts[-1]] + (before[-1] - before[starts[-1]]) / (left + 1)
        starts.append(_nearest(before, wanted, starts[-1] + 1, len(moments) - left))
    periods = pairwise([*moments[starts[1:]], np.inf])
    usable = filter(None, (_fold(table, rows, start, stop, seed) for start, stop in periods))
    yield next(usable, None) or _refuse_one_group(table)
    yield from usable


def split(table: Table, share: float, seed: int, rows: Ints) -> Fold:
    """The earliest rows, as near to `share` of them as their times allow, are for training."""
    moments, before = _moments(table, rows)
    start = moments[_nearest(before, share * before[-1], 1, len(moments) - 1)]
    return _fold(table, rows, start, np.inf, seed) or _refuse_one_group(table)


def _counting(table: Table, rows: Ints) -> Flags:
    """Which rows can be learnt from, or scored."""
    return scratch.take(~table.missing(table.schema.class_index) & (table.weights > 0), rows)


def _timed(table: Table, rows: Ints) -> Ints:
    assert table.times is not None
    return scratch.compress(rows, _counting(table, rows) & scratch.take(~np.isnan(table.times), rows))


def _known(table: Table, rows: Ints) -> Floats:
    assert table.times is not None
    return scratch.take(table.times, _timed(table, rows))


def _moments(table: Table, rows: Ints) -> tuple[Floats, Floats]:
    """The different times, rising; and how many cases come before each, and then how many in all."""
    known = _known(table, rows)
    moments = np.unique(known)
    cases = table.weights[_timed(table, rows)] if table.counted else None
    return moments, np.append(0.0, np.bincount(moments.searchsorted(known), cases).cumsum())


def _nearest(rising: Floats, wanted: float, first: int, last: int) -> int:
    above = int(rising.searchsorted(wanted).clip(1, len(rising) - 1))
    nearest = above if rising[above] - wanted <= wanted - rising[above - 1] else above - 1
    return min(max(nearest, first), last)


def _fold(table: Table, rows: Ints, start: float, stop: float, seed: int) -> Fold | None:
    """Tests the rows from `start` until `stop`. None, if keeping the groups apart empties a side."""
    assert table.times is not None
    times = scratch.take(table.times, rows)
    train, test = times < start, (times >= start) & (times < stop)
    if table.groups is not None:
        counting = _counting(table, rows)
        tested = groups.tested_apart(table, rows, train & counting, test & counting, seed)
        train, test = train & ~tested, test & tested
        if not ((train & counting).any() and (test & counting).any()):
            return None
    return Fold(scratch.compress(rows, train), scratch.compress(rows, test))


def _refuse_one_group(table: Table) -> Fold:
    raise DtreeError(
        f"Testing on later rows of another {quoted(table.group_name or 'id')} needs at least 2 of them, but "
        "these rows have 1. Leave out --group, or add rows."
    )
