"""The shortcuts along sorted lists, against the plain J48."""

import numpy as np
import pandas as pd
import pytest
from support.plain_j48 import PlainJ48
from support.tables import from_arrays

import dtcli
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scores import score_attributes
from dtcli.learn.tree.learner import GreedyTree


def presorted(column):
    return Presorted(from_arrays([column], np.arange(len(column)) % 2))


@pytest.mark.parametrize(
    ("last", "denominator"),
    [
        (-0.0, 1),
        (np.nan, 1),
        (-2.5, 10),
        (0.000123, 1e6),
        (0.1 + 0.2, 0),
        (2.0**30, 0),
        (-1e300, 0),
        (5e-324, 0),
    ],
)
def test_a_column_is_coded_as_decimals_only_if_they_give_every_value_back(last, denominator):
    column = np.append(np.arange(99.0, -1, -1), last)
    sorted_once = presorted(column)
    known = np.count_nonzero(~np.isnan(column))
    entries = sorted_once.lists(np.arange(101))[0, :known]

    assert sorted_once.denominators[0] == denominator
    assert sorted_once.levels[0] == len({*column[:known]})
    assert list(entries & 0xFFFFFFFF) == list(np.argsort(column, kind="stable")[:known])


def test_the_sag_of_a_chord_is_within_its_bound():
    start, share = np.append(0, np.geomspace(1e-9, 1e3, 200))[:, None], np.linspace(1e-9, 1, 500)

    def xlogx(x):
        return x * np.log2(np.maximum(x, 1e-300))

    sag = xlogx(start) * (1 - share) + xlogx(start + 1) * share - xlogx(start + share)
    assert np.all(sag <= 0.1804 / (start + 1 / 3))


@pytest.mark.parametrize("seed", range(60))
def test_every_attribute_gets_the_cut_and_gain_of_a_full_search(seed):
    """Weak and strong signals, rare classes, ties, values within the tolerance, and missing values."""
    random, classes = np.random.default_rng(seed), 2 + seed % 5
    rows = int(random.integers(70, 400))
    signal = random.normal(size=rows)
    target = np.searchsorted(np.sort(random.normal(size=classes - 1)), signal)
    columns = [
        (signal + random.normal(size=rows) * noise).round(digits) * scale
        for noise, digits, scale in [(0.1, 20, 1), (1, 2, 1), (3, 4, 1), (1, 3, 0.01)]
    ]
    columns.append((columns[1] / 100).round(5))
    for column in columns:
        column[random.random(rows) < [0, 0.1, 0.6][seed // 20]] = np.nan
    weights = [np.ones(rows), random.integers(0, 4, rows) * 1.0, random.random(rows) ** 4 * 5][seed % 3]
    data, settings = from_arrays(columns, target, weights), GreedyTree(mdl_correction=seed % 4 > 0)
    plain = PlainJ48(data, settings)

    found = score_attributes(Plan(Presorted(data), settings, rows), data.all_rows(), weights)

    for attribute in data.schema.inputs:
        known = [(row, weights[row]) for row in np.flatnonzero(~data.missing(attribute))]
        best = plain.best_split(attribute, known, weights.sum())
        candidate = found.candidates.get(attribute)
        assert (candidate and candidate.gain) == (best and pytest.approx(best[0], abs=1e-7))


def gini(sides):
    return sides.sum(axis=1) - (sides**2).sum(axis=1) / sides.sum(axis=1)


def errors(sides):
    return sides.sum(axis=1) - sides.max(axis=1)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize(("criterion", "impurity"), [("gini", gini), ("error", errors)])
def test_skipping_blocks_keeps_the_best_cut_by_other_criteria(seed, criterion, impurity):
    random, classes = np.random.default_rng(seed), 2 + seed % 5
    value = np.sort(random.normal(size=random.integers(70, 3000)))
    signal = np.sin(3 * value) * random.choice([0, 0.3, 3]) + random.normal(size=len(value))
    target = np.searchsorted(np.sort(random.normal(size=classes - 1)), signal)
    weights = [np.ones(len(value)), random.random(len(value)) + 1][seed % 2]
    data = from_arrays([value], target, weights)
    settings = GreedyTree(criterion=criterion, min_leaf=1, least_side=False, tolerances=False)
    left = np.cumsum(np.eye(classes)[target] * weights[:, None], axis=0)
    gain = (impurity(left[-1:]) - impurity(left[:-1]) - impurity(left[-1] - left[:-1])).max() / weights.sum()

    found = score_attributes(Plan(Presorted(data), settings, len(data)), data.all_rows(), weights).candidates

    assert (found[0].gain if found else 0) == pytest.approx(gain, abs=1e-9)


@pytest.mark.parametrize("values", [80, 4000])
def test_known_rows_may_weigh_less_than_the_rounding_of_the_missing_ones(values):
    random = np.random.default_rng(0)
    value = random.integers(0, values, 2000) * 1.0
    target, weights = (value < values / 2).astype(int), random.random(2000)
    value[:20], weights[:20] = np.nan, 1e18

    assert GreedyTree().train(from_arrays([value], target, weights)).leaves == 1


@pytest.mark.parametrize("seed", range(4))
def test_values_with_equal_class_shares_are_grouped_alike_however_the_classes_interleave(seed):
    shops, visits = np.divmod(np.random.default_rng(seed).permutation(3000), 30)
    late = visits < np.where(shops < 48, 10, 20)
    table = pd.DataFrame({"shop": pd.Categorical(shops.astype(str)), "late": pd.Categorical(late * 1)})
    options = {"algorithm": "c50", "mdl_correction": False, "prune": "none", "class_weights": {"1": 1.1}}

    mixed, by_class = (dtcli.train(it, **options) for it in (table, table.sort_values("late")))

    assert mixed.learnt.leaves > 1
    assert mixed.learnt.tree.records.tolist() == by_class.learnt.tree.records.tolist()
