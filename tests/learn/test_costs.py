import json
from dataclasses import replace

import numpy as np
import pytest
from support.tables import random_table, table

from dtcli.evaluate.validation import on_test_rows
from dtcli.learn.costs import cost_matrix
from dtcli.learn.registry import learner_for
from dtcli.learn.shared import CostOptions
from dtcli.learn.training import TrainingData

RARE = table("sign,state", *["no,well"] * 20, *["yes,well"] * 6, *["yes,ill"] * 4)


@pytest.mark.parametrize("pruning", ["ebp", "pep", "penalty", "ccp"])
@pytest.mark.parametrize(
    "costs",
    [{"class_weights": (("ill", 5),)}, {"costs": (("ill:well", 5),)}, {"cost_matrix": ((0, 1), (5, 0))}],
)
def test_a_dear_error_keeps_the_test_that_avoids_it(costs, pruning):
    settings = learner_for(prune=pruning, risk="error", alpha=0.05, collapse=False)
    assert settings.train(RARE).tree.leaves == 1

    model = replace(settings, **costs).train(RARE)
    assert model.predict(RARE).tolist() == [0] * 20 + [1] * 10
    assert model.probabilities(RARE)[-1].tolist() == [0.6, 0.4]
    assert on_test_rows(model, RARE).mean_costs == pytest.approx({"cost": 6 / 30, "baseline_cost": 20 / 30})


@pytest.mark.parametrize("seed", range(6))
def test_a_class_weight_grows_the_tree_that_weighted_rows_would(seed):
    data = random_table(seed, gaps=0, weighted=False)
    weights = np.where(data.target == 0, 4.0, 1.0)
    settings = learner_for("id3", max_depth=3)

    costed = replace(settings, class_weights=(("v0", 4),)).train(data)
    weighted = settings.train(replace(data, weights=weights / weights.mean()))
    assert costed.tree.records.tolist() == weighted.tree.records.tolist()
    assert costed.predict(data).tolist() == weighted.predict(data).tolist()


@pytest.mark.parametrize("criterion", ["nunez", "tan"])
@pytest.mark.parametrize("winner", [0, 1])
def test_a_dear_attribute_loses_where_the_formula_says(criterion, winner):
    data = table("scan,ask,y", *["p,p,ill", "n,n,well"] * 4, "p,n,ill", "n,p,well")
    gain = 1 + 0.8 * np.log2(0.8) + 0.2 * np.log2(0.2)  # of ask; that of scan is 1
    even = 2 / (2**gain - 1) - 1 if criterion == "nunez" else 1 / gain**2
    settings = learner_for(
        "id3", attribute_costs=(("scan", even * (1.01 if winner else 0.99)),), cost_criterion=criterion
    )
    assert settings.train(data).tree.tests(0)[0].attribute == winner


def test_an_attribute_is_paid_once_on_a_path():
    data = table("x,z,y", "1,u,a", "2,u,b", "3,u,a", "4,u,b", "9,u,c", "9,v,d")
    model = learner_for("id3", attribute_costs=(("x", 2), ("z", 30))).train(data)
    assert on_test_rows(model, data).mean_costs == pytest.approx({"attribute_cost": 2 + 30 * 2 / 6})


@pytest.mark.parametrize("command", ["train", "eval"])
def test_reports_show_the_matrix_that_was_used(dtree, datasets, command):
    words = command, datasets / "labor.arff", "--cost", "bad:good=2", "--class-weight", "bad=3"
    assert json.loads(dtree(*words, "--format", "json").stdout)["cost_matrix"] == [[0, 6], [1, 0]]
    assert "bad 0 6" in " ".join(dtree(*words).stdout.split("Cost matrix")[1].split())


@pytest.mark.parametrize("options", [{}, {"prune": "rep"}, {"bag": 3}])
def test_balanced_class_weights_are_scikit_learns_for_the_training_rows(options):
    from sklearn.utils.class_weight import compute_class_weight

    data = table("x,y", *["1,a"] * 12, *["2,b"] * 6, *["3,c"] * 3, *["4,a"] * 9)
    rows = data.all_rows()[:21]

    model = learner_for(class_weights="balanced", **options).fit(TrainingData(data), rows)

    expected = compute_class_weight("balanced", classes=np.arange(3), y=data.target[rows])
    assert model.costs.max(axis=1) == pytest.approx(expected)
    assert model.settings["class_weights"] == "balanced"


def test_balanced_does_not_mix_with_named_weights(dtree, datasets):
    arguments = "train", datasets / "weather.arff", "--class-weight", "balanced"

    assert "balanced alone" in dtree(*arguments, "--class-weight", "no=2", code=2).stderr


def test_a_cost_finds_a_class_by_its_number():
    assert cost_matrix(("0", "1"), CostOptions(costs={"1.0:0": 5}), np.ones(2)).tolist() == [[0, 1], [5, 0]]
