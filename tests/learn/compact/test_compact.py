"""What --algorithm compact promises of its trees."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeRegressor
from support.tables import from_arrays, random_table, table

from dtcli.learn.compact import distillation
from dtcli.learn.compact.learner import CompactTree
from dtcli.learn.compact.thresholds import CLOCK_STEPS, roundest


@pytest.fixture(autouse=True)
def few_made_up_rows(monkeypatch):
    monkeypatch.setattr(distillation, "MADE_ROWS", 2000)


@pytest.mark.parametrize("seed", range(12))
def test_limits_hold_and_counts_are_the_training_rows(seed):
    data = random_table(seed)
    model = CompactTree(max_leaves=7, max_depth=4, min_leaf=6).train(data)
    tree, rows = model.tree, data.labelled()
    rows = rows[data.weights[rows] > 0]
    reached = model.leaf_nodes(data, rows)

    assert tree.leaves <= 7 and tree.depths.max() <= 4
    for leaf in np.flatnonzero(tree.branches == 0):
        assert np.count_nonzero(reached == leaf) >= 6
        assert tree.counts[leaf] == pytest.approx(data.class_totals(rows[reached == leaf]))
    assert np.array_equal(model.probabilities(data, rows), tree.values[reached])  # one leaf for each row
    assert tree.values.min() > 0 and tree.values.max() < 1
    assert tree.values.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_monotone_holds_for_rows_that_training_never_saw(seed, regression):
    random = np.random.default_rng(seed)

    def draw(rows):
        columns = [*random.normal(size=(3, rows)), random.integers(-1, 4, rows)]
        for column in columns[:3]:
            column[random.random(rows) < 0.1] = np.nan
        return columns

    columns = draw(600)
    x, y, z = np.nan_to_num(columns[:3])
    signal = x + 2 * np.sin(3 * x) - y + 2 * y * z + columns[3] / 2
    target = signal if regression else (signal > 0).astype(int)
    learner = CompactTree(max_leaves=30, monotone={"a0": "+", "a1": "-"}, positive="v1")
    model = learner.train(from_arrays(columns, target))
    assert {0, 1} <= {*model.tested_attributes()}

    for attribute, direction in (0, 1), (1, -1):
        others, answers = draw(600), []
        for value in np.linspace(-3, 3, 40):
            others[attribute] = np.full(600, value)
            answers.append(model.probabilities(from_arrays(others, target))[:, -1])
        assert (direction * np.diff(answers, axis=0)).min() >= 0


@pytest.mark.parametrize("seed", range(4))
def test_noise_gets_one_leaf(seed):
    random = np.random.default_rng(seed)
    columns = [*random.normal(size=(6, 200)), random.integers(0, 40, 200)]
    assert CompactTree().train(from_arrays(columns, random.integers(0, 2, 200))).leaves == 1


@pytest.mark.parametrize("regression", [False, True])
def test_one_true_split_mostly_gets_two_leaves(regression):
    def leaves(random):
        columns = random.normal(size=(5, 500))
        rate = np.where(columns[0] > 0, 0.8, 0.2)
        target = random.normal(rate, 0.3) if regression else random.binomial(1, rate)
        return CompactTree().train(from_arrays(list(columns), target)).leaves

    assert [leaves(np.random.default_rng(seed)) for seed in range(5)].count(2) >= 4


def test_weak_effects_that_add_up_keep_their_leaves():
    random = np.random.default_rng(0)
    columns = random.normal(size=(8, 300))
    target = random.binomial(1, 1 / (1 + np.exp(-0.7 * columns.sum(axis=0))))
    assert CompactTree().train(from_arrays(list(columns), target)).leaves == 16


def test_a_rare_class_is_ranked():
    random = np.random.default_rng(0)
    columns = random.normal(size=(5, 8000))
    risk = 1 / (1 + np.exp(3.4 - 0.8 * columns[0] - 0.6 * columns[1]))
    data = from_arrays(list(columns), (random.random(8000) < risk).astype(int))
    model = CompactTree(max_leaves=8).train(data.take(np.arange(4000)))

    found = roc_auc_score(data.target[4000:], model.probabilities(data)[4000:, 1])

    assert found > roc_auc_score(data.target[4000:], risk[4000:]) - 0.05


def test_made_up_rows_mix_rows_of_one_class():
    classes = np.array([2, 0, 2, 2, 0, 3])
    codes = np.repeat(np.arange(6, dtype=np.uint8)[:, None], 4, axis=1)  # each cell names its row

    made, origins = distillation._made_up(codes, classes, 600, 0.5, seed=1)

    for row, kind in enumerate(classes):
        assert {*made[origins == row].flat} == {*np.flatnonzero(classes == kind)}


def test_ranks_go_by_weight_and_share_ties():
    ranks = distillation._ranks(np.array([0.9, 0.01, 0.02, 0.01]), np.array([4.0, 1.0, 2.0, 3.0]))

    assert ranks[:, 1] == pytest.approx([0.8, 0.2, 0.5, 0.2])


def test_numbers_are_closer_than_with_scikit_learns_tree():
    random = np.random.default_rng(0)
    columns = random.normal(size=(6, 3000))
    target = columns[0] + np.abs(columns[1]) + random.normal(size=3000)
    data = from_arrays(list(columns), target)
    ours = CompactTree().train(data.take(np.arange(300))).predict(data)
    theirs = DecisionTreeRegressor(max_leaf_nodes=16).fit(columns.T[:300], target[:300]).predict(columns.T)

    assert np.square(ours - target)[300:].mean() < np.square(theirs - target)[300:].mean()


def test_the_search_finds_a_pattern_that_the_best_first_test_hides():
    random = np.random.default_rng(0)
    first, second = random.integers(0, 2, (2, 600))
    hint = np.where(random.random(600) < 0.3, 1 - (first ^ second), first ^ second)
    data = from_arrays([hint, first, second], first ^ second)

    assert np.array_equal(CompactTree(max_leaves=4).train(data).predict(data), data.target)


def test_missing_values_go_the_way_that_fits_them():
    data = table("x,class", *["1,a"] * 60, *["2,b"] * 20, *["?,b"] * 20)

    model = CompactTree().train(data)

    assert model.leaves == 2
    assert np.array_equal(model.predict(data), data.target)


def test_rare_levels_stay_together():
    rare = [f"r{number},{'ab'[number % 2]}" for number in range(20)]
    data = table("x,class", *["p,a"] * 50, *["q,b"] * 50, *rare)

    assert len({*CompactTree().train(data).leaf_nodes(data)[100:]}) == 1


def test_costs_change_answers_and_not_probabilities():
    data = table("x,class", *["1,good"] * 200, *["2,good"] * 70, *["2,bad"] * 30)

    plain, balanced = (CompactTree(class_weights=it).train(data) for it in ((), "balanced"))

    assert np.array_equal(plain.probabilities(data), balanced.probabilities(data))
    assert (plain.predict(data)[-1], balanced.predict(data)[-1]) == (0, 1)


def test_counts_are_rows_for_the_least_leaf():
    data = table("x,class", "1,a", "2,b", weights=[90_000, 90_000])

    assert CompactTree(min_leaf=50).train(replace(data, counted=True)).leaves == 2
    assert CompactTree(min_leaf=50).train(data).leaves == 1


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        ("x,class", ["1,a"]),
        ("x,class", ["1,a", "2,a", "3,a", "4,a"]),
        ("x,class", ["?,a", "?,b", "?,a", "?,b"]),
        ("x,class", ["1,7", "2,7", "3,7", "4,7"]),
        ("class", ["a", "b", "a", "b"]),
    ],
)
def test_tables_with_nothing_to_learn_give_one_leaf(header, lines):
    model = CompactTree().train(table(header, *lines))

    assert model.leaves == 1 and np.isfinite(model.answers).all()


@pytest.mark.parametrize(
    ("low", "high", "steps", "expected"),
    [
        (49_871.3, 50_212.9, (), 50_000),
        (2, 3, (), 2),
        (0.1234, 0.1367, (), 0.13),
        (0, 100, (), 50),
        (86_400_000, 2 * 86_400_000, CLOCK_STEPS, 86_400_000),
    ],
)
def test_thresholds_are_round(low, high, steps, expected):
    low, high = np.array([[low], [high]], float)

    assert roundest((low + high) / 2, low, high, steps) == [expected]
