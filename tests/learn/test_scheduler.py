"""However the threads share nodes, and the lists of one node, the tree is the same."""

import numpy as np
import pytest
from support.tables import from_arrays, random_table

from dtcli.learn.greedy import scheduler
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model import buffers
from dtcli.runtime import threads

OPTIONS = [
    {},
    {"algorithm": "cart"},
    {"algorithm": "c50"},
    {"algorithm": "oc1"},
    {"numeric_splits": "intervals"},
    {"missing": "branch"},
    {"attributes_per_node": 2},
    {"max_depth": 2},
    {"min_node": 300},
]


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(scheduler, "WORTH_SHARING", 400)
    monkeypatch.setattr(scheduler, "WORTH_HELP", 200)
    monkeypatch.setattr(buffers, "BURST", 8)  # one node at a time


def grown(table, options, jobs):
    builder, settings = TreeBuilder(table), GreedyTree.from_options(options)
    with threads.limit(jobs):
        tree = builder.grow(settings, builder.start(settings))
    return tree.counts.tolist(), tree.first_child.tolist(), tree.branches.tolist(), tree.records.tolist()


@pytest.mark.parametrize("seed", range(45))
def test_threads_change_nothing(seed):
    table, options = random_table(seed, rows=400), OPTIONS[seed % len(OPTIONS)]

    assert grown(table, options, 2 + seed % 3) == grown(table, options, 1)


@pytest.mark.parametrize("signal", [0, 0.1, 1])
def test_threads_agree_at_a_node_so_heavy_that_charges_are_estimated(signal):
    random = np.random.default_rng(0)
    columns = random.normal(size=(5, 4000))
    table = from_arrays([*columns], (signal * columns.sum(axis=0) > random.normal(size=4000)).astype(int))

    assert grown(table, {"max_depth": 2}, 3) == grown(table, {"max_depth": 2}, 1)
