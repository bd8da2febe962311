"""From a tree of ranks to one that tests the table's own values."""

import numpy as np

from dtcli.data.table import Flags, Ints, Table
from dtcli.learn.compact.thresholds import CLOCK_STEPS, roundest
from dtcli.learn.optimal.orders import MOST_FOR_SUBSETS, RankOrders
from dtcli.learn.optimal.problem import Subtree
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import Tree


def assembled(root: Subtree | None, orders: RankOrders, table: Table, rows: Ints) -> Tree:
    """With the training counts of `rows`, which are those that the orders rank."""
    nodes = [(root, np.arange(len(rows)))]
    counts, first_child, records = [], [], list[list[float]]()
    for test, places in nodes:
        counts.append(table.class_totals(rows[places]))
        first_child.append(len(nodes) if test else 0)
        records.append([])
        if test:
            left = orders.ranks[test.order, places] <= test.threshold
            tests, swapped = _tests(table, orders.attributes[test.order], rows[places], left)
            records[-1] = [number for it in tests for number in it.record()]
            children = [(test.left, places[left]), (test.right, places[~left])]
            nodes += reversed(children) if swapped else children
    return Tree.binary(np.array(counts), first_child, records).compacted()


def _tests(table: Table, attribute: int, rows: Ints, left: Flags) -> tuple[list[Split], bool]:
    """The test, the branch for missing and unseen values, and whether the right side is the first branch.

    Where no training row is missing, that branch is the heavier.
    """
    declared, column = table.schema.attributes[attribute], table.columns[attribute][rows]
    known, weights = ~table.missing(attribute)[rows], table.weights[rows]
    sides = np.unique(column[known & left]), np.unique(column[known & ~left])
    is_ordered = declared.kind != "nominal" or declared.ordered
    swapped = not len(sides[0]) or (not is_ordered and 0 < len(sides[1]) < len(sides[0]))
    first, second = sides[::-1] if swapped else sides
    missing_left = weights[left].sum() >= weights[~left].sum() if known.all() else left[~known][0]
    otherwise = Split.always(int(missing_left == swapped))
    if is_ordered and not len(second):  # known against missing
        test = Split(SplitKind.CUTS, attribute, (float(first[-1]),))
    elif is_ordered:
        low, high = first[-1:].astype(float), second[:1].astype(float)
        middle = np.where(low / 2 + high / 2 < high, low / 2 + high / 2, low)
        steps = () if declared.kind == "numeric" else CLOCK_STEPS
        threshold = np.floor(middle) if declared.ordered else roundest(middle, low, high, steps)
        test = Split(SplitKind.CUTS, attribute, (float(threshold[0]),))
    elif len(first) == 1 and len(second) >= MOST_FOR_SUBSETS:
        test = Split(SplitKind.EQUALS, attribute, (int(first[0]),))
    else:
        values = np.union1d(first, second)
        test = Split(SplitKind.GROUPS, attribute, (*values.tolist(), *np.isin(values, second).tolist()))
    return [test, otherwise], swapped
