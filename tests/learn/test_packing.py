"""Rows that carry their codes in a word grow the same tree as rows that don't."""

import numpy as np
import pytest
from support.tables import from_arrays

from dtcli.learn.greedy import packing
from dtcli.learn.greedy.growth import root_stack
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree

OPTIONS = [
    {},
    {"algorithm": "id3"},
    {"algorithm": "cart"},
    {"algorithm": "c50"},
    {"nominal_splits": "binary"},
    {"numeric_splits": "intervals"},
    {"min_leaf": 0, "tolerances": False},
    {"min_leaf": 7.5, "average_gain": False},
    {"attributes_per_node": 3},
    {"missing": "branch"},
]


def coded_table(seed, flags, others, rows=900):
    """Enough rows of one class to fill a byte."""
    random = np.random.default_rng(seed)
    kinds = [
        lambda: random.integers(0, 5, rows),
        lambda: random.integers(-3, 4, rows) / 2,
        lambda: random.integers(0, 2, rows) / 1,
        lambda: np.zeros(rows),
        lambda: random.normal(size=rows),
    ]
    columns = [(random.random(rows) < random.choice([0.5, 0.97])).astype(int) for _ in range(flags)]
    columns += [kinds[kind]() for kind in random.integers(0, len(kinds), others)]
    random.shuffle(columns)
    signal = abs(sum(columns[:4]) + random.normal(scale=0.5, size=rows))
    return from_arrays(columns, signal.astype(int) % random.integers(2, 6))


def grown(table, options):
    builder, settings = TreeBuilder(table), GreedyTree.from_options(options)
    tree = builder.grow(settings, builder.start(settings, table.all_rows()[3:]))
    return tree.counts.tolist(), tree.branches.tolist(), tree.records.tolist()


@pytest.mark.parametrize("flags, others", [(0, 4), (1, 3), (9, 5), (24, 0), (59, 0), (64, 0)])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_packing_changes_nothing(flags, others, options, monkeypatch):
    table = coded_table(flags + OPTIONS.index(options), flags, others)
    packed = grown(table, options)
    monkeypatch.setattr(packing, "WORD_BITS", 0)

    assert packed == grown(table, options)
    assert (table.weights == 1).all()


@pytest.mark.parametrize("flags, weight, packed", [(59, 1, True), (59, 2, False), (64, 1, False)])
def test_rows_are_packed_if_they_weigh_one_and_fit(flags, weight, packed):
    table = coded_table(0, flags, 0)
    plan = Plan(Presorted(table), GreedyTree(), len(table))
    stack = root_stack(plan, table.all_rows(), table.weights * weight)

    assert packing.packed(stack, plan).packed == packed
