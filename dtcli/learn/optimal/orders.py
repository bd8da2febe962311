"""Every test that the search may use, as a threshold in some order of the rows.

A number is one order or, with missing values, two: those come first in one and last in the other. A nominal
attribute has an order for each chain of nested sets of its values.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dtcli.data.table import MISSING_CODE, Ints, Table
from dtcli.errors import DtreeError
from dtcli.messages import quoted
from dtcli.runtime import threads

MOST_FOR_SUBSETS = 6  # values; an attribute with more is tested one value against the rest
MOST_RANKS = 1 << 27  # rows times orders, which take about 16 bytes each
WORTH_THREADS = 20_000  # rows


class RankOrders(NamedTuple):
    attributes: list[int]  # of each order
    ranks: Ints  # by order and row


def orders_of(table: Table, rows: Ints) -> RankOrders:
    inputs = table.schema.inputs
    coded = threads.each(lambda it: _coded(table, rows, it), inputs, parallel=len(rows) > WORTH_THREADS)
    attributes, ranks = list[int](), list[Ints]()
    for attribute, (codes, rankings) in zip(inputs, coded, strict=True):
        for ranking in rankings:
            attributes.append(attribute)
            ranks.append(ranking[codes])
            if len(ranks) * len(rows) > MOST_RANKS:
                widest = table.schema.attributes[max(set(attributes), key=attributes.count)].name
                raise DtreeError(
                    f"--algorithm optimal has too many tests to try on {len(rows):,} rows. Leave out "
                    f"attributes such as {quoted(widest)} with --ignore, or use --algorithm compact."
                )
    return RankOrders(attributes, np.array(ranks or [np.zeros(len(rows), np.int32)], np.int32))


def _coded(table: Table, rows: Ints, attribute: int) -> tuple[Ints, Iterator[Ints]]:
    """Each row's position among the values that occur, or -1; and in each order, each position's rank."""
    column, known = table.columns[attribute][rows], ~table.missing(attribute)[rows]
    codes = np.full(len(rows), MISSING_CODE, np.int32)
    values, codes[known] = np.unique(column[known], return_inverse=True)
    declared, has_missing = table.schema.attributes[attribute], not known.all()
    if len(values) + has_missing < 2:
        return codes, iter(())
    if declared.kind != "nominal" or declared.ordered:
        rising = np.arange(len(values) + 1, dtype=np.int32)
        return codes, iter([rising, np.roll(rising, -1)] if has_missing else [rising])
    make = _subsets if len(values) <= MOST_FOR_SUBSETS else _single_values
    return codes, make(len(values), has_missing)


def _subsets(values: int, has_missing: bool) -> Iterator[Ints]:
    """Every division in two. Each joins the first chain whose largest set lies within one of its sides."""
    everything = frozenset(range(values + has_missing))
    chains: list[list[frozenset[int]]] = []
    for size in range(1, len(everything)):
        for members in map(frozenset, combinations(range(1, len(everything)), size)):
            if chain := next((it for it in chains if it[-1] < members), None):
                chain.append(members)
            else:
                chains.append([members])
    for chain in chains:
        yield np.array([sum(code not in it for it in chain) for code in sorted(everything)], np.int32)


def _single_values(values: int, has_missing: bool) -> Iterator[Ints]:
    """One value first and another last. Missing values go between one value and the rest."""
    for first in range(0, values + has_missing, 1 if has_missing else 2):
        ranks = np.full(values + has_missing, 2, np.int32)
        if has_missing:
            ranks[-1] = 1
        elif first + 1 < values:
            ranks[first + 1] = 3
        ranks[first] = 0
        yield ranks
