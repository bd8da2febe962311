"""The measures and tables of a ranking, against scikit-learn and SciPy, and deciding by it."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, confusion_matrix, log_loss

import dtcli
from dtcli.ranking.decision import Decision, top_threshold
from dtcli.ranking.histogram import Histogram
from dtcli.ranking.measures import RankingMetrics, rankings_of
from dtcli.ranking.tables import calibration, gains_table


def frame(classes="ab", rows=300):
    random = np.random.default_rng(1)
    x, z = random.integers(0, 8, (2, rows))
    labels = ((x + z + random.integers(0, 10, rows)) * len(classes) // 24).tolist()
    return pd.DataFrame(
        {"x": x, "z": z, "w": random.integers(0, 4, rows), "y": [classes[at] for at in labels]}
    )


def answers_of(result):
    answers = result.predictions()
    return answers, answers[[f"p_{name}" for name in sorted(result["classes"])]].to_numpy()


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("way", [{"folds": 3}, {"folds": 3, "repeats": 2}, {"split": 60}])
def test_the_measures_are_scikit_learns_and_scipys(classes, way):
    result = dtcli.evaluation(frame(classes), positive="b", prune="none", predictions=True, **way)
    answers, probabilities = answers_of(result)
    is_b = answers.actual == "b"
    assert "split" in way or (answers.p_b[is_b] == 0).any()  # so the clipping counts
    assert result["log_loss"] == pytest.approx(log_loss(answers.actual, probabilities), rel=1e-12)
    assert result["brier"] == pytest.approx(brier_score_loss(answers.actual, probabilities, pos_label="b"))
    assert result["ks"] == pytest.approx(ks_2samp(answers.p_b[is_b], answers.p_b[~is_b]).statistic)
    table = pd.DataFrame(result["calibration"])
    np.testing.assert_allclose([table.rate, table.predicted], calibration_curve(is_b, answers.p_b, n_bins=10))
    assert table.rows.sum() == pytest.approx(result["rows"])
    for line in result["gains"]:
        chosen = answers.p_b >= line["threshold"]
        assert line["share"] == pytest.approx(chosen.mean())
        assert line["gain"] == pytest.approx(chosen[is_b].mean())
        assert line["lift"] == pytest.approx(is_b[chosen].mean() / is_b.mean())


def test_probabilities_on_the_edges_of_bins_go_where_scikit_learn_puts_them():
    scores, truth = np.arange(21) / 20, np.arange(21) % 3 == 0
    table = calibration(RankingMetrics.of(scores, truth, np.ones(21)))
    np.testing.assert_allclose([table.rate, table.predicted], calibration_curve(truth, scores, n_bins=10))


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_a_weight_counts_as_so_many_rows_in_any_order(classes):
    data, asked = frame(classes), {"positive": "b", "top": 0.3}
    weighted = dtcli.evaluation(
        data, model=(model := dtcli.train(data, weight="w", weight_kind="counts")), **asked
    )
    copies = data.loc[data.index.repeat(data.w)].assign(w=1).sample(frac=1, random_state=1)
    repeated = dtcli.evaluation(copies, model=model, **asked)
    for key in "log_loss", "brier", "ks", "decision", "gains", "calibration", "confusion":
        assert weighted[key] == repeated[key]


def test_a_gains_table_has_tenths_of_many_scores_and_each_of_few():
    def shares(scores):
        probabilities = np.column_stack([scores, 1 - scores])
        return gains_table(rankings_of(np.arange(100) % 2, probabilities, np.ones(100))[0]).share.tolist()

    assert shares(np.arange(100) / 100) == pytest.approx(np.arange(1, 11) / 10)
    assert shares(np.repeat([0.9, 0.8, 0.1], [1, 2, 97])) == [0.01, 0.03, 1]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [(0.01, (0.666, 0.1)), (0.2, (0.666, 0.1)), (0.21, (0.33334, 0.3)), (0.7, (0.333, 1))],
)
def test_top_keeps_ties_together_and_comes_nearest(asked, expected):
    scores = Histogram(np.array([1 / 3, 0.333345, 2 / 3]), np.array([7.0, 2, 1]))
    assert top_threshold(scores, asked) == expected


def test_below_the_threshold_the_likeliest_or_cheapest_other_class_answers():
    probabilities = np.array([[0.8, 0.1, 0.1], [0.7, 0.1, 0.2], [0.7, 0.2, 0.1]])
    costs = np.array([[0, 1, 1], [1, 0, 1], [9, 9, 0.0]])
    assert Decision(0, 0.8).choose(probabilities, None).tolist() == [0, 2, 1]
    assert Decision(0, 0.8).choose(probabilities, costs).tolist() == [0, 2, 2]


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("rule", [{"threshold": 0.25}, {"top": "20%"}])
def test_a_decision_gives_the_answers_the_matrix_and_the_cost(classes, rule):
    options = {"folds": 3, "positive": "b", "costs": {"b:a": 4}, **rule}
    result = dtcli.evaluation(frame(classes), **options)
    answers = dtcli.evaluation(frame(classes), predictions=True, **options).predictions()
    chosen = answers.p_b >= result["decision"]["threshold"]
    assert ((answers.prediction == "b") == chosen).all()
    assert result["decision"]["share"] == pytest.approx(chosen.mean())
    matrix = confusion_matrix(answers.actual, answers.prediction, labels=result["classes"])
    assert result["confusion"] == matrix.tolist()
    assert result["cost"] == pytest.approx((matrix * result["cost_matrix"]).sum() / 300)


def test_rows_of_counts_are_decided_once_though_folds_share_them():
    result = dtcli.evaluation(
        frame("abc"), weight="w", weight_kind="counts", folds=3, positive="b", threshold=0.2
    )
    assert np.sum(result["confusion"]) == frame("abc").w.sum()


def test_a_saved_model_remembers_its_class(dtree):
    frame().to_csv("d.csv", index=False)
    assert "Gains" not in dtree("eval", "d.csv").stdout
    dtree("eval", "d.csv", "--positive", "b", "-o", "m.json")
    assert "Gains and lift of b" in dtree("eval", "d.csv", "--model", "m.json", "--top", "10%").stdout
    other = dtree("eval", "d.csv", "--model", "m.json", "--positive", "a", "--format", "json")
    assert json.loads(other.stdout)["positive"] == "a"


def test_a_memory_budget_changes_no_figure(dtree):
    frame().to_csv("d.csv", index=False)
    command = "eval", "d.csv", "--positive", "b", "--top", "0.1", "--format", "json"
    assert dtree(*command, "--memory", "512M").stdout == dtree(*command).stdout


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv", "html"])
def test_every_format_has_the_tables(dtree, form):
    frame().to_csv("d.csv", index=False)
    report = dtree("eval", "d.csv", "--positive", "b", "--threshold", "0.3", "--format", form).stdout
    for words in "Log loss", "Gains and lift of b", "Calibration of b", "at least 0.3":
        assert words in report


@pytest.mark.parametrize("kind", ["gains", "lift", "calibration"])
def test_a_plot_has_evals_figures(dtree, kind):
    data = frame("abc")
    data.to_csv("d.csv", index=False)
    assert f"{kind.capitalize()}: d.csv, 10 folds" in dtree("plot", kind, "d.csv").stdout
    model = dtcli.train(data, max_depth=2)
    points = dtcli.plot(kind, data, model=model, positive="b").to_frame()
    table = dtcli.evaluation(data, model=model, positive="b")["gains" if kind == "lift" else kind]
    assert points.rate.tolist() == [line["rate"] for line in table]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--positive B", 1, "no class is called 'B'. The classes are "),
        ("--threshold 0.2", 2, "Give --positive with one of "),
        ("--positive b --top 10", 2, "such as 10% or 0.1"),
        ("--positive b --threshold 20", 2, "at most 1"),
        ("--positive b --top 10% --threshold 0.2", 2, "Give one."),
        ("--positive b --top 10% --memory 512M", 2, "more than two classes"),
        ("--class x --type x=numeric --algorithm cart --top 10%", 1, "'x' is a number"),
    ],
)
def test_refusals(dtree, options, code, message):
    frame("abc").to_csv("d.csv", index=False)
    assert message in " ".join(dtree("eval", "d.csv", *options.split(), code=code).stderr.split())


def test_eval_adds_the_segments_when_asked(dtree):
    frame().to_csv("d.csv", index=False)
    command = "eval", "d.csv", "--split", "70", "--max-depth", "1", "--positive", "b"
    assert "segments" in json.loads(dtree(*command, "--segments", "--format", "json").stdout)
    assert len(dtree(*command, "--segments").stdout) > len(dtree(*command).stdout) + 200
    assert "is for one tree" in dtree("eval", "d.csv", "--segments", "--rules", code=2).stderr


@pytest.mark.parametrize("name", [1, 1.0, np.float64(1), "1.0"])
def test_a_class_that_is_a_number_is_found_by_its_value(name):
    rows = frame([0.0, 1.0])
    weighted = dtcli.train(rows, class_weights={name: 3}, positive=name)

    assert weighted.positive == "1"
    assert weighted.predict(rows).equals(dtcli.train(rows, class_weights={"1": 3}).predict(rows))
