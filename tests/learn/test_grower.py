from dataclasses import replace

import numpy as np
import pytest
from support.plain_j48 import PlainJ48
from support.tables import from_arrays, random_table, table

from dtcli.errors import DtreeError
from dtcli.learn.prune import weighted_rows, whole_rows
from dtcli.learn.prune.repruning import prune_model
from dtcli.learn.training import TrainingData
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.file.document import dumps, loads
from dtcli.runtime import threads

VARIANTS = [
    GreedyTree(),
    GreedyTree(prune="none", collapse=False, mdl_correction=False),
    GreedyTree(nominal_splits="binary", laplace=True),
    GreedyTree(min_leaf=1, mdl_correction=False, midpoints=True, confidence=0.4),
    GreedyTree(min_leaf=5, raising=False, confidence=0.1),
]


def depth_first(tree):
    waiting = [0]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(tree.children(node))


def assert_same_tree(tree, root):
    for node, plain in zip(depth_first(tree), root.walk(), strict=True):
        tests = [(test.attribute, test.kind.name, *(test.parameters or [None])) for test in tree.tests(node)]
        assert tests == ([plain.test] if plain.test else [])
        assert np.allclose(tree.counts[node], plain.counts, rtol=0, atol=1e-9)


@pytest.mark.parametrize("seed", range(100))
def test_kernels_agree_with_plain_j48(seed):
    data, settings = random_table(seed), VARIANTS[seed % len(VARIANTS)]
    plain = PlainJ48(data, settings)
    root, model = plain.train(), settings.train(data)

    assert_same_tree(model.tree, root)
    expected = [plain.probabilities(root, row) for row in range(20)]
    assert np.allclose(model.probabilities(data)[:20], expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_skipping_blocks_keeps_the_winner_among_near_equal_cuts(seed):
    """Most rows are so light that they move the gain by less than J48's tolerance."""
    random = np.random.default_rng(seed)
    value = random.normal(size=1500)
    weights = np.where(random.random(1500) < 0.02 * seed, 100, random.random(1500) * 0.01)
    weights[[value.argmin(), value.argmax()]] = 5000
    data = from_arrays([value], (value + random.normal(size=1500) > 0).astype(int), weights)
    settings = GreedyTree(prune="none", collapse=False, min_leaf=1, max_depth=1)
    plain = PlainJ48(data, settings)
    rows = list(enumerate(weights))
    assert settings.train(data).tree.tests(0)[0].parameters == plain.best_split(0, rows, weights.sum())[2][2:]


@pytest.mark.parametrize("seed", range(24))
def test_skipping_blocks_keeps_the_winner_for_any_weights_and_classes(seed):
    random, classes = np.random.default_rng(seed), 2 + seed % 4
    value = random.normal(size=2500)
    weights = [np.ones(2500), random.integers(1, 4, 2500) * 1.0, random.random(2500) + 0.1][seed % 3]
    signal = np.sin(value * random.uniform(1, 5)) * [0.15, 0.4, 2][seed // 8]
    target = np.argsort(np.argsort(signal + random.normal(size=2500))) * classes // 2500
    data = from_arrays([value], target, weights)
    settings = GreedyTree(prune="none", collapse=False, max_depth=1, mdl_correction=seed % 5 > 0)
    best = PlainJ48(data, settings).best_split(0, list(enumerate(weights)), weights.sum())

    assert [test.parameters for test in settings.train(data).tree.tests(0)] == ([best[2][2:]] if best else [])


CLOSE_VALUES = [
    lambda steps: (3 + steps * 1e-6).round(6),  # ten steps are the gap, give or take rounding
    lambda steps: 0.01 - 5e-4 + steps * 1.1e-6,  # across the end of the tiny values
    lambda steps: -0.01 - 5e-4 + steps * 1.1e-6,
    lambda steps: 3e10 + steps * 2e-6,  # so large that a + 1e-5 rounds coarsely
    lambda steps: np.where(steps % 9, 1 + steps * 2.0**-50, -1e6 * steps),  # apart only in their last bits
]


@pytest.mark.parametrize("seed", range(30))
def test_values_near_each_other_are_told_apart_as_j48_does(seed):
    random = np.random.default_rng(seed)
    steps = random.integers(0, 1000, 200)
    target = (np.sin(steps / 60) + random.normal(scale=0.3, size=200) > 0).astype(int)
    data = from_arrays([CLOSE_VALUES[seed % 5](steps), steps // 7 + random.normal(size=200) * 9], target)
    settings = GreedyTree(prune="none", collapse=False, mdl_correction=seed % 2 == 0, min_leaf=1)
    assert_same_tree(settings.train(data).tree, PlainJ48(data, settings).train())


@pytest.mark.parametrize("seed", range(20))
def test_pruning_subtrees_side_by_side_changes_no_verdict(seed, monkeypatch):
    for module in weighted_rows, whole_rows:
        monkeypatch.setattr(module, "LEAST_SHARED_ROWS", 20)
    data, settings = random_table(seed), GreedyTree(mdl_correction=False)
    assert_same_tree(settings.train(data).tree, PlainJ48(data, settings).train())


def test_a_wide_test_with_many_gaps_grows_a_few_children_at_a_time():
    random = np.random.default_rng(0)
    code, amount = random.integers(0, 30, 240), random.normal(size=240)
    target = (code % 2) ^ (amount > 1.2)
    code[:100] = -1
    data, settings = from_arrays([code, amount], target), GreedyTree(prune="none", collapse=False)
    tree = settings.train(data).tree

    assert tree.branches[0] == 30
    assert_same_tree(tree, PlainJ48(data, settings).train())


@pytest.mark.parametrize("seed", range(3))
def test_the_model_does_not_depend_on_the_number_of_threads(seed):
    data, files = random_table(seed, rows=40_000, gaps=0.1 * seed), set()
    for jobs in 1, 2, 7:
        with threads.limit(jobs):
            files.add(dumps(GreedyTree(mdl_correction=False, min_leaf=10).train(data)))
    assert len(files) == 1


@pytest.mark.parametrize("seed", range(10))
def test_learning_from_some_rows_is_learning_from_a_table_of_them(seed):
    data = random_table(seed)
    rows = data.all_rows()[::2].copy()
    of_rows, of_table = GreedyTree().fit(TrainingData(data), rows), GreedyTree().train(data.take(rows))
    assert dumps(of_rows) == dumps(replace(of_table, profiles=()))


@pytest.mark.parametrize("seed", range(20))
def test_pruning_a_saved_tree_with_its_training_rows_gives_the_tree_of_plain_training(seed):
    data = random_table(seed)
    full = loads(dumps(GreedyTree(prune="none").train(data)))
    assert dumps(prune_model(full, GreedyTree(), data)) == dumps(GreedyTree().train(data))
    assert dumps(prune_model(full, GreedyTree(raising=False), None)) == dumps(
        GreedyTree(raising=False).train(data)
    )


def test_raising_refuses_rows_that_the_tree_was_not_grown_on():
    data = random_table(1)
    with pytest.raises(DtreeError, match="not the rows"):
        prune_model(GreedyTree().train(data), GreedyTree(), data.take(data.all_rows()[5:]))


def test_any_depth_trains_prunes_saves_loads_and_predicts():
    position = np.arange(15_003)
    data = from_arrays([position * 1.0], position // 3 % 2)
    data = replace(data, weights=data.weights * 25)
    model = loads(dumps(GreedyTree(mdl_correction=False).train(data)))

    assert model.tree.depths.max() >= 4_900
    assert np.mean(model.predict(data) == data.target) > 0.99


def test_a_missing_value_blends_branches_by_training_weight():
    data = table("outlook,play", *["sunny,no"] * 2, *["overcast,yes"] * 6, "?,?")
    assert GreedyTree().train(data).probabilities(data)[-1] == pytest.approx([0.25, 0.75])


def test_the_largest_and_smallest_numbers_can_be_split():
    for low, high in ("-1.7e308", "-1.6e308"), ("1.6e308", "1.7e308"), ("0", "5e-324"):
        data = table("x,class", *[f"{low},a"] * 4, *[f"{high},b"] * 4)
        assert list(GreedyTree(midpoints=True).train(data).predict(data)) == list(data.target)


def test_rows_with_no_weight_are_refused():
    with pytest.raises(DtreeError, match="weight above 0"):
        GreedyTree().train(table("x,class", "1,a", "2,b", weights=[0, 0]))


@pytest.mark.parametrize("seed", range(12))
def test_an_estimated_mdl_charge_keeps_the_winner_among_near_equal_attributes(seed):
    """The copies gain about the same, but have very different numbers of cuts to pay for."""
    random = np.random.default_rng(seed)
    value = random.normal(size=300)
    columns = [np.round(value + random.normal(size=300) * 0.01 * (seed % 3), digits) for digits in (6, 2, 1)]
    target = (value + random.normal(size=300) > 0).astype(int)
    data, settings = from_arrays(columns, target, np.full(300, 11.0)), GreedyTree(prune="none", max_depth=1)
    winner = next(iter(PlainJ48(data, GreedyTree(prune="none")).train().walk())).test

    assert settings.train(data).tree.tests(0)[0].attribute == winner[0]


def test_large_children_get_their_histograms_from_the_parent():
    """The lower classes die out on the way down, so a child numbers its classes unlike its parent."""
    random = np.random.default_rng(0)
    columns = [(random.random(1200) < share).astype(int) for share in (0.2, 0.5, 0.7, 0.5, 0.9)]
    target = 2 * columns[0] + columns[1] * columns[2] + (random.random(1200) < 0.1 + 0.5 * columns[3])
    data, settings = from_arrays(columns, target), GreedyTree(prune="none", collapse=False)

    assert_same_tree(settings.train(data).tree, PlainJ48(data, settings).train())
