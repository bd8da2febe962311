"""--metric in compare and tune, and tuning for a rare class."""

import numpy as np
import pytest
from sklearn import metrics
from support.loans import loans

import dtcli
from dtcli.errors import SettingsError
from dtcli.learn.metrics import METRICS, MetricName
from dtcli.learn.tuning.losses import row_losses
from dtcli.model.file.document import dumps

SIZES = {"stump": {"max_leaves": 2}, "eight": {"max_leaves": 8, "laplace": True}}


@pytest.mark.parametrize(
    ("typed", "name"),
    [("AUC", "roc-area"), ("ROC area", "roc-area"), ("roc_auc", "roc-area"), ("logloss", "log-loss")],
)
def test_spellings(typed, name):
    assert MetricName().checked(typed) == name


@pytest.mark.parametrize("name", ["accuracy", "roc-area", "log-loss", "brier"])
def test_row_losses_average_to_scikit_learns_figure(name):
    from dtcli.io.options import ReadOptions
    from dtcli.io.read import read_table

    data = loans(300, 0).assign(y=lambda it: np.where(it.c > 1, "late", it.y))
    table = read_table(data, ReadOptions())
    model = dtcli.train(data, max_leaves=6, laplace=True).learnt
    actual, given = table.target, model.probabilities(table)
    expected = {
        "accuracy": 1 - metrics.accuracy_score(actual, given.argmax(axis=1)),
        "roc-area": 1 - metrics.roc_auc_score(actual, given, multi_class="ovr", average="weighted"),
        "log-loss": metrics.log_loss(actual, given),
        "brier": ((given - np.eye(3)[actual]) ** 2).sum(axis=1).mean(),
    }
    assert row_losses(METRICS[name], model, table, table.all_rows()).mean() == pytest.approx(expected[name])


@pytest.mark.parametrize("metric", ["roc_area", "log_loss", "brier"])
@pytest.mark.parametrize("way", [{"repeats": 1}, {"test": loans(1500, 0, 2, seed=1)}], ids=["folds", "test"])
def test_compare_gives_evals_figure_and_knows_which_way_is_better(metric, way):
    data = loans(1500, 0, 2)
    found = dtcli.comparison(data, SIZES, metric=metric, **way)["files"][0]["results"][1]
    alone = dtcli.evaluation(data, **SIZES["eight"], **way)
    expected = alone["weighted_average"][metric] if metric == "roc_area" else alone[metric]
    assert (found[metric], found["verdict"]) == (pytest.approx(expected), "better")
    assert (found["difference"] > 0) == (metric == "roc_area")


def test_vary_gives_the_metric_on_training_rows_too():
    result = dtcli.comparison(loans(400, 0), vary={"min_leaf": [2, 60]}, metric="auc", repeats=1)
    found = result["files"][0]["results"][0]
    assert found["training_roc_area"] > found["held_out_roc_area"] == found["roc_area"]


@pytest.mark.parametrize(("metric", "words"), [("mae", "has labels"), ("cost", "needs costs")])
@pytest.mark.parametrize("call", [dtcli.tune, dtcli.comparison])
def test_a_metric_that_does_not_suit_is_refused(call, metric, words):
    with pytest.raises(SettingsError, match=words):
        call(loans(60, 0), metric=metric)


@pytest.mark.parametrize("metric", [None, "roc-area", "log-loss"])
def test_tuning_ranks_a_rare_class_and_not_noise(metric):
    model = dtcli.train(loans(2000), tune=True, metric=metric)
    assert dtcli.evaluation(loans(2000, seed=1), model=model)["weighted_average"]["roc_area"] > 0.68
    assert dtcli.train(loans(600, -3, 0), tune=True, metric=metric).learnt.leaves == 1


@pytest.mark.parametrize("options", [{"metric": "log-loss"}, {"monotone": {"a": "+"}, "positive": "bad"}])
def test_the_recommended_call_rebuilds_the_model(options):
    data = loans(200, -1)
    model, report = dtcli.tune(data, folds=2, seed=3, **options)
    assert dumps(eval(report["command"], {"dtcli": dtcli, "data": data}).learnt) == dumps(model.learnt)
