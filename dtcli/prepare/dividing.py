"""Dividing the rows in two. A group stays whole, and a table of counts is divided by cases."""

import math

import numpy as np

from dtcli.data import counts, groups, sampling
from dtcli.data.fold import Fold
from dtcli.data.table import Flags, Floats, Ints, Table
from dtcli.data.weights import written_out
from dtcli.errors import DtreeError
from dtcli.io.infer.contents import Contents
from dtcli.io.read import check_times
from dtcli.messages import counted, listed, quoted
from dtcli.prepare.cases import take_cases, with_counts, with_named_counter
from dtcli.prepare.settings import Division
from dtcli.runtime.feedback import note


def divide(contents: Contents, settings: Division) -> tuple[Contents, Contents]:
    contents = with_counts(contents if settings.way == "order" else with_named_counter(contents))
    cases, percent = written_out(contents.table), settings.percent
    size = sampling.cases(cases, cases.all_rows())
    wanted = share_of(size, percent)
    fold = None
    if cases.times is not None:
        check_times(contents, "Left {} out of both files, since they may be past or future.")
        fold = by_time(cases, percent, settings.seed)
    elif 0 < wanted < size and sampling.units(cases, cases.all_rows()) > 1:
        if settings.way == "eval":
            fold = sampling.percentage_split(cases, percent, settings.seed)
        else:
            fold = (
                in_order(cases, wanted)
                if settings.way == "order"
                else stratified(cases, wanted, settings.seed)
            )
    if fold is None or not (len(fold.train) and len(fold.test)):
        whole = "" if cases.groups is None else ", since rows with one id stay together"
        raise DtreeError(
            f"{contents.name}: a {percent:g}% split of {counted(size, 'row')} leaves one file empty{whole}. "
            "Bring --percent nearer to 50, or add rows."
        )
    if cases.group_name is not None and contents.options.group is None:
        note(f"Kept the rows of each {quoted(cases.group_name)} in one file.")
    first = take_cases(contents, cases, fold.train, fold.train_counts)
    second = take_cases(contents, cases, fold.test, fold.test_counts)
    if not cases.schema.regression:
        unseen = np.setdiff1d(second.table.target, np.append(first.table.target, -1))
        if len(unseen):
            note(
                f"The first file has no row of the class {listed([cases.schema.classes[k] for k in unseen])}."
            )
    return first, second


def by_time(table: Table, percent: float, seed: int) -> Fold:
    """The rows that eval --split takes, in the file's order."""
    assert table.times is not None
    fold = sampling.percentage_split(table, percent, seed)
    if dropped := int(np.count_nonzero(~np.isnan(table.times))) - len(fold.train) - len(fold.test):
        name = quoted(table.group_name or "")
        note(f"Left {counted(dropped, 'row')} out of both files, so that no {name} is in both.")
    return Fold(np.sort(fold.train), np.sort(fold.test))


def share_of(size: int, percent: float) -> int:
    return math.floor(size * percent / 100 + 0.5)


def stratified(table: Table, wanted: int, seed: int) -> Fold:
    """About `wanted` cases at random, with each class's share of them. Both sides keep the file's order."""
    rows = table.all_rows()
    share = wanted / sampling.cases(table, rows)
    if table.divisible:  # so many cases that chance keeps the shares
        return counts.split(table, share, seed, rows)
    units, sizes = _units(table)
    classes = groups.commonest_classes(table, rows, units)
    turns = sampling.shuffled(np.arange(len(sizes), dtype=np.int32), seed)
    turns = turns[np.argsort(classes[turns], kind="stable")]
    chosen, owed = np.zeros(len(sizes), bool), 0.0
    for members in np.split(turns, np.flatnonzero(np.diff(classes[turns])) + 1):
        owed += share * sizes[members].sum()  # what one class rounds off, the next makes up
        taken = members[_nearest_start(sizes[members], owed)]
        chosen[taken] = True
        owed -= sizes[taken].sum()
    return Fold(rows[chosen[units]], rows[~chosen[units]])


def in_order(table: Table, wanted: int) -> Fold:
    """The first `wanted` cases. A group goes where its first row does."""
    rows = table.all_rows()
    if table.divisible:
        first = np.diff(np.minimum(np.cumsum(table.weights), wanted), prepend=0)
        return Fold(rows[first > 0], rows[first < table.weights], first, table.weights - first)
    units, sizes = _units(table)
    turns = np.argsort(np.unique(units, return_index=True)[1])
    chosen = np.zeros(len(sizes), bool)
    chosen[turns[_nearest_start(sizes[turns], wanted)]] = True
    return Fold(rows[chosen[units]], rows[~chosen[units]])


def _units(table: Table) -> tuple[Ints, Floats]:
    """Each row's group, which may be the row alone; and the cases in each group."""
    units = table.all_rows() if table.groups is None else groups.numbered(table, table.all_rows())[0]
    return units, np.bincount(units, table.weights if table.counted else None).astype(float)


def _nearest_start(sizes: Floats, wanted: float) -> Flags:
    """Marks as many from the start as bring their sum nearest to `wanted`."""
    return np.asarray(np.cumsum(sizes) - sizes / 2 <= wanted)
