"""--max-leaves, with the greedy learners."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support.loans import loans

import dtcli
from dtcli.errors import DtreeError


def roc_area(model, data):
    return dtcli.evaluation(data, model=model)["weighted_average"]["roc_area"]


ALGORITHMS = [{"algorithm": it} for it in ("j48", "id3", "cart", "c50", "oc1")]
OTHERS = [{"bag": 3}, {"forest": 3}, {"boost": 3}, {"root": "b"}, {"prune": "rep"}, {"missing": "fill"}]


@pytest.mark.parametrize("options", ALGORITHMS + OTHERS, ids=str)
@pytest.mark.parametrize("most", [2, 5])
def test_no_tree_has_more_leaves(options, most):
    model = dtcli.train(loans(400, base=0, strength=2), max_leaves=most, **options).learnt
    sizes = [it.leaves for it in model.trees]
    assert 1 < max(sizes) <= most


def test_rules_come_from_the_limited_tree():
    assert 1 <= len(dtcli.train(loans(400, 0, 2), max_leaves=4, rules=True).learnt.rules) <= 4


def test_a_limit_that_is_not_reached_changes_nothing():
    data = loans(400, 0, 2)
    plain, limited = (dtcli.train(data, max_leaves=it).learnt.tree for it in (None, 500))
    assert np.array_equal(plain.counts, limited.counts)


@pytest.mark.parametrize("algorithm", ["j48", "cart", "c50"])
def test_a_rare_class_is_ranked_and_noise_is_not(algorithm):
    model = dtcli.train(loans(3000), algorithm=algorithm, max_leaves=8)
    assert roc_area(model, loans(3000, seed=1)) > 0.7
    assert dtcli.train(loans(1000, -3, 0), algorithm=algorithm, max_leaves=8).learnt.leaves == 1


def test_a_test_with_too_many_branches_is_made_two_way():
    data = loans(300).assign(y=lambda it: np.where(it.job < "u", "bad", "good"))
    model = dtcli.train(data, max_leaves=3)
    assert (model.learnt.leaves, roc_area(model, data)) == (2, 1)


def test_a_regression_tree_is_no_worse_than_best_first_growth():
    from sklearn.tree import DecisionTreeRegressor

    data = loans(300).drop(columns="job").assign(y=lambda it: it.a**2 + it.b * it.c)
    ours = dtcli.train(data, algorithm="cart", prune="none", max_leaves=6).learnt
    peer = DecisionTreeRegressor(max_leaf_nodes=6).fit(data[list("abcd")], data.y)
    theirs = ((peer.predict(data[list("abcd")]) - data.y) ** 2).sum()
    assert ours.leaves == 6
    assert ours.errors[ours.tree.branches == 0].sum() <= theirs + 1e-9


def test_written_tests_are_never_cut():
    with pytest.raises(DtreeError, match="makes 11 leaves"):
        dtcli.train(loans(400, 0, 2), root="job", max_leaves=5)
    tree = dtcli.train(loans(400, 0, 2), root="job", max_leaves=13).learnt.tree
    assert (tree.branches[0], tree.leaves) == (11, 13)


def test_a_regrown_tree_does_not_memorise_a_column_of_many_values():
    random = np.random.default_rng(1)
    x, towns = random.random(2000), random.integers(0, 200, 2000)
    bad = random.random(2000) < np.where(x > 0.7, 0.2, 0.02)
    frame = pd.DataFrame({"x": x, "town": [f"t{it}" for it in towns], "y": np.where(bad, "bad", "good")})
    model = dtcli.train(frame[:1000], max_leaves=4, types={"town": "nominal"})

    assert roc_auc_score(bad[1000:], model.predict_proba(frame[1000:])["bad"]) > 0.7
