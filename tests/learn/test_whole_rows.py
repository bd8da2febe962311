"""Pruning rows that each weigh 1 and lack no value, against the general method."""

from statistics import NormalDist

import numpy as np
import pytest
from support.tables import from_arrays, random_table

from dtcli.learn.prune import whole_rows
from dtcli.learn.prune.kernels.estimates import deviate
from dtcli.learn.tree.builder import TreeBuilder
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.file.document import dumps
from dtcli.runtime import threads

VARIANTS = [
    {},
    {"mdl_correction": False, "min_leaf": 1},
    {"nominal_splits": "binary", "confidence": 0.05},
    {"numeric_splits": "intervals", "bound": "normal"},
    {"collapse": False, "confidence": 0.5, "midpoints": True},
]


@pytest.mark.parametrize("seed", range(25))
def test_the_model_is_the_general_methods_in_any_order_of_the_rows(seed, monkeypatch):
    data = random_table(seed, rows=3000, gaps=0, weighted=False)
    settings, builder = GreedyTree(**VARIANTS[seed % 5]), TreeBuilder(data)
    start = builder.start(settings, data.all_rows()[seed % 2 :: 1 + seed % 2].copy())
    grown = builder.grow(settings, start)
    assert whole_rows.suits(grown, start.growing)
    monkeypatch.setattr(whole_rows, "LEAST_SHARED_ROWS", 100)
    with threads.limit(3):
        as_grown, sorted_afresh = builder.tree(settings, start), builder.finish(grown, settings, start)

    monkeypatch.setattr(whole_rows, "suits", lambda *_: False)
    assert dumps(as_grown) == dumps(sorted_afresh) == dumps(builder.tree(settings, start))


def test_rows_that_a_test_may_share_are_left_to_the_general_method():
    codes = np.arange(60) % 6
    lacking = np.where(np.arange(60) == 7, -1, codes)
    for column, options in (lacking, {}), (codes, {"nominal_splits": "subsets"}):
        builder, settings = TreeBuilder(from_arrays([column], codes % 2)), GreedyTree(**options)
        start = builder.start(settings)
        assert not whole_rows.suits(builder.grow(settings, start), start.growing)


def test_the_default_deviate_is_the_librarys():
    assert deviate(0.25) == -NormalDist().inv_cdf(0.25)
