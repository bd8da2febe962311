import numpy as np
import pytest
from support.tables import from_arrays

from dtcli.learn.ensembles import lean
from dtcli.learn.registry import learner_for
from dtcli.model.file.document import dumps, loads


@pytest.fixture
def large(monkeypatch):
    """A few thousand rows count as a large table."""
    monkeypatch.setattr(lean, "LARGE_TABLE", 3000)


def noisy(seed, rows=8000, weights=None):
    random = np.random.default_rng(seed)
    points = random.normal(size=(6, rows))
    return from_arrays(list(points), (points[0] + points[1] + random.logistic(size=rows) > 0) * 1, weights)


def boosted(data, **options):
    return learner_for(boost=12, **options).train(data)


def error(model, data):
    return np.mean(model.predict(data) != data.target)


def test_a_noisy_table_gets_a_far_smaller_model_that_is_as_accurate(large):
    small, full = boosted(noisy(0)), boosted(noisy(0), min_leaf=2)
    assert small.settings["chosen_min_leaf"] >= lean.SMALLEST_LEAF
    assert 5 * len(dumps(small)) < len(dumps(full))
    assert error(small, noisy(1)) < error(full, noisy(1)) + 0.005


def test_classes_that_part_in_fine_detail_keep_their_small_leaves(large):
    random = np.random.default_rng(0)
    centres, labels = random.normal(size=(4, 600)), random.integers(4, size=600)
    which = random.integers(600, size=4000)
    data = from_arrays(list(centres[:, which] + 0.02 * random.normal(size=(4, 4000))), labels[which])
    model, full = boosted(data), boosted(data, min_leaf=2)
    assert model.settings["chosen_min_leaf"] == 2
    assert [it.leaves for it in model.members] == [it.leaves for it in full.members]


@pytest.mark.parametrize("options", [{"min_leaf": 2}, {"confidence": 0.25}, {"lean": False}])
def test_an_option_that_sizes_the_trees_wins(options, monkeypatch):
    data = noisy(0, 3000)
    as_small = dumps(boosted(data, lean=False))
    monkeypatch.setattr(lean, "LARGE_TABLE", 3000)
    assert dumps(boosted(data, **options)) == as_small


@pytest.mark.parametrize("weights", [None, np.arange(3000) % 3 + 1.0, np.linspace(0.5, 1.5, 3000)])
def test_counts_are_whole_add_up_and_answer_the_same_when_saved(large, weights):
    data = noisy(0, 3000, weights)
    model = boosted(data)
    for tree in (member.tree for member in model.members):
        inner = tree.branches > 0
        assert np.array_equal(tree.counts, np.rint(tree.counts))
        assert np.array_equal(tree.over_children(tree.weights)[inner], tree.weights[inner])
    assert np.array_equal(loads(dumps(model)).probabilities(data), model.probabilities(data))


def test_predict_takes_jobs_and_gives_the_same_answers(dtree):
    dtree("datasets", "iris", "-o", "iris.arff")
    dtree("train", "iris.arff", "--gradient-boost", "5", "-o", "model.json")
    call = "predict", "model.json", "iris.arff", "--proba", "--contributions"
    assert dtree(*call, "--jobs", "1").stdout == dtree(*call, "--jobs", "3").stdout
