"""Rule sets, ensembles, groups and oblique tests, through the commands and from Python."""

import csv
import json
import pickle
import re
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.sklearn import TreeClassifier, TreeRegressor

VOTERS = ["--rules", "--bag 3", "--forest 3", "--boost 3"]
KINDS = [*VOTERS, "--algorithm c50 --winnow", "--algorithm oc1"]


@pytest.fixture
def slope(tmp_path):
    """The class is whether x + y > 10, and `noise` says nothing."""
    rows = np.random.default_rng(0).uniform(0, 10, (200, 3)).round(2)
    frame = pd.DataFrame(rows, columns=["x", "y", "noise"]).assign(side=lambda it: it.x + it.y > 10)
    frame.to_csv(tmp_path / "slope.csv", index=False)
    return "slope.csv"


def as_json(result):
    return json.loads(result.stdout)


def as_rows(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def said(result):
    return " ".join(result.output.split())


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_shows_and_scores_as_it_did_when_trained(dtree, datasets, kind):
    data, other = datasets / "labor.arff", Path("few.arff")
    other.write_text(data.read_text().rstrip().rsplit("\n", 20)[0])
    trained = dtree("train", data, *kind.split(), "-o", "m.json").stdout

    assert trained.startswith(dtree("show", "m.json").stdout)
    saved = as_json(dtree("eval", other, "--model", "m.json", "--format", "json")) | {"scheme": ANY}
    assert saved == as_json(dtree("eval", data, "--test", other, *kind.split(), "--format", "json"))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_cross_validated_compared_and_plotted(dtree, datasets, kind):
    data, options = datasets / "iris.arff", kind.split()
    alone = as_json(dtree("eval", data, *options, "-x", 3, "--format", "json"))
    compared = as_json(dtree("compare", data, "--with", kind, "-x", 3, "--repeats", 1, "--format", "json"))

    assert alone["accuracy"] > 0.85
    assert str(alone["accuracy"]) in json.dumps(compared)
    assert "bias" in dtree("eval", data, *options, "-x", 2, "--repeats", 2, "--bias-variance").stdout
    for plot in ["learning", "-x", 2], ["roc", "-x", 2], ["boundary"]:
        assert "iris.arff" in dtree("plot", plot[0], data, *plot[1:], *options).stdout


def test_a_forest_of_regression_trees_reports_its_error_and_its_reasons(dtree, slope):
    options = "--class", "y", "--algorithm", "cart", "--forest", 4
    assert "Out-of-bag RMSE" in dtree("train", slope, *options, "-o", "m.json").stdout
    assert as_json(dtree("eval", slope, "--model", "m.json", "--format", "json"))["r2"] > 0.5
    for row in as_rows(dtree("predict", "m.json", slope, "--why")):
        answer = float(re.match(r"y = (\S+): base ", row["why"])[1])
        assert answer == pytest.approx(float(row["prediction"]), abs=0.05)


def test_an_ensemble_shows_a_summary_and_any_one_tree(dtree, datasets):
    size = as_json(dtree("train", datasets / "iris.arff", "--forest", 3, "-o", "m.json", "--format", "json"))
    summary = dtree("show", "m.json").stdout
    trees = [dtree("show", "m.json", "--tree", k, "--format", "weka").stdout for k in (1, 2, 3)]

    assert f"3 trees, {size['leaves']} leaves" in summary
    assert f"Out-of-bag error: {size['out_of_bag_error']:.2%}" in summary
    assert "petalwidth" in summary
    assert sum(int(re.search(r"Leaves  : \t(\d+)", tree)[1]) for tree in trees) == size["leaves"]
    assert "from 1 to 3" in said(dtree("show", "m.json", "--tree", 4, code=2))


def test_a_rule_set_shows_merged_conditions_by_class_and_its_default(dtree):
    Path("band.csv").write_text("x,c\n" + "".join(f"{x}.5,{'ab'[20 <= x < 30]}\n" for x in range(50)))
    shown = dtree("train", "band.csv", "--rules").stdout

    assert re.search(
        r"c = b \(1 rule\)\n  Rule \d \(covers 10 rows; confidence 91.67%\)\n    IF  19.5 < x <= 29.5\n",
        shown,
    )
    assert "Where no rule applies: c = a" in shown


def test_train_folds_a_long_rule_set_and_show_does_not(dtree):
    Path("many.csv").write_text("k,c\n" + "".join(f"k{k},c{k % 10}\n" for k in range(100)) * 8)
    folded = dtree("train", "many.csv", "--rules", "-o", "m.json").stdout

    assert "Folded" in folded
    assert folded.count("  Rule ") < 30
    assert dtree("show", "m.json").stdout.count("  Rule ") == 90


def test_why_lists_the_rules_whose_votes_give_the_answer(dtree, datasets):
    dtree("train", datasets / "vote.arff", "--rules", "-o", "m.json")
    model = json.loads(Path("m.json").read_text())
    for row in as_rows(dtree("predict", "m.json", datasets / "vote.arff", "--why")):
        votes = {model["default"]: 1e-9}
        for number in re.findall(r"rule (\d+):", row["why"]):
            rule = model["rules"][int(number) - 1]
            confidence = (rule["rows"] - rule["errors"] + 1) / (rule["rows"] + 2)
            votes[rule["then"]] = votes.get(rule["then"], 0) + confidence
        assert row["prediction"] == max(votes, key=votes.get)
        assert row["why"].startswith(("rule ", "no rule applies"))


def test_why_calls_a_sum_missing_whichever_term_is(dtree, slope):
    dtree("train", slope, "--algorithm", "oc1", "--max-depth", 1, "--ignore", "noise", "-o", "m.json")
    whole, *gaps = as_rows(dtree("predict", "m.json", "--why", input="x,y\n1,1\n?,1\n1,?\n"))

    assert re.fullmatch(r"\S*x \+ \S*y <= [\d.]+", whole["why"])
    assert all("y is missing: [" in row["why"] for row in gaps)


@pytest.mark.parametrize("kind", ["--algorithm oc1", "--bag 3", "--boost 3", "--rules"])
def test_each_attribute_that_a_row_needs_is_paid_for_once(dtree, kind):
    rows = [(x, y) for x in range(12) for y in range(12)]
    Path("d.csv").write_text("x,y,c\n" + "".join(f"{x}.5,{y}.5,{'ab'[x + y > 11]}\n" for x, y in rows))
    report = as_json(
        dtree("train", "d.csv", *kind.split(), "--attribute-cost", "x=2,y=3", "--format", "json")
    )

    assert 4 < report["training"]["attribute_cost"] <= 5


def test_winnowing_says_what_it_left_out_even_after_pruning(dtree):
    Path("d.csv").write_text(
        "x,idle,c\n" + "".join(f"{'pq'[n % 2]},{'uvw'[n % 3]},{n % 2}\n" for n in range(60))
    )

    assert "Winnowing left out idle." in dtree("train", "d.csv", "--winnow", "-o", "m.json").stdout
    assert "Winnowing left out idle." in dtree("prune", "m.json").stdout
    assert "--winnow" in as_json(dtree("tune", "d.csv", "--winnow", "--format", "json"))["command"]


@pytest.mark.parametrize("kind", VOTERS)
def test_what_needs_one_tree_says_so(dtree, datasets, kind):
    data, options = datasets / "weather.arff", kind.split()
    dtree("train", data, *options, "-o", "m.json")

    for words in ["prune"], ["show", "--format", "weka"], ["show", "--depth", 1], ["show", "--show-missing"]:
        assert "needs one tree" in said(dtree(*words, "m.json", code=2))
    for words in ["tune"], ["eval", "--tune"], ["explain"], ["plot", "complexity"]:
        assert f"for one tree, but {options[0]} makes" in said(dtree(*words, data, *options, code=2))


def test_compare_leaves_out_a_preset_that_cant_take_the_options(dtree, datasets):
    result = dtree("compare", datasets / "weather.arff", "--criterion", "gini", "--repeats", 1)

    assert "oc1 is left out" in result.stderr
    assert "c50" in result.stdout


@pytest.mark.parametrize("name", ["labor", "credit-g"])
@pytest.mark.parametrize("options", ["--algorithm c50", "--algorithm oc1", "--algorithm c50 --oblique fit"])
@pytest.mark.parametrize("missing", ["fractional", "branch"])
def test_explain_names_the_trees_own_test_as_the_winner(dtree, datasets, name, options, missing):
    words = datasets / f"{name}.arff", *options.split(), "--missing", missing, "--max-depth", 3
    root = as_json(dtree("explain", *words, "--all", "--format", "json"))
    tree = dtree("train", *words, "-U", "--no-collapse", "--format", "weka").stdout
    tests = [node for node in [root, *root["below"]] if node["test"]]

    assert tests
    for node in tests:
        assert f"{'|   ' * len(node['path'])}{node['chosen']} " in tree
        assert node["why"].count(" wins") == 1
        assert re.search(rf"{re.escape(node['chosen'])}( (<=|=|in) [^\n]*)? wins", node["why"])
    assert dtree("explain", *words, "--all").stdout.count("The choice") >= len(tests)


def test_explain_works_out_the_charge_for_groups(dtree):
    Path("d.csv").write_text("v,c\n" + "a,x\nb,x\nc,y\nd,y\ne,z\n" * 4)
    text = dtree("explain", "d.csv", "--algorithm", "c50").stdout

    assert f"(5 values - 3 groups) × log2(3) / 20 = {2 * np.log2(3) / 20:.4f}" in text
    assert re.search(r"\{c, d\} +0 +8 +0 +8", text)


def test_explain_counts_the_sides_of_a_weighted_sum(dtree, slope):
    root = as_json(dtree("explain", slope, "--algorithm", "oc1", "--all", "--format", "json"))
    children = [node["counts"] for node in root["below"] if len(node["path"]) == 1]

    assert root["oblique"]["gain"] > 0.9 > max(it["gain"] for it in root["attributes"])
    assert [{k: n for k, n in it["counts"].items() if n} for it in root["oblique"]["branches"]] == children


def test_prune_traces_the_global_pass(dtree, datasets):
    dtree("train", datasets / "vote.arff", "-U", "-o", "m.json")
    report = as_json(dtree("prune", "m.json", "--global-pruning", "--trace", "--format", "json"))

    assert report["trace"][-1]["method"] == "global"
    assert any(step["verdict"] == "cut" for step in report["trace"][-1]["steps"])
    assert "Global pruning" in dtree("prune", "m.json", "--global-pruning", "--trace").stdout


@pytest.mark.parametrize("options", [{"rules": True}, {"forest": 3}, {"boost": 3}, {"algorithm": "oc1"}])
def test_python_takes_every_kind(tmp_path, slope, options):
    frame = pd.read_csv(tmp_path / slope)
    model = dtcli.train(frame, **options)
    copy, X = pickle.loads(pickle.dumps(model)), frame.drop(columns="side")

    assert repr(model) == copy.export()
    assert model.test(frame)["accuracy"] == (copy.predict(frame) == frame.side).mean() > 0.9
    assert TreeClassifier(**options).fit(X, frame.side).score(X, frame.side) > 0.9


def test_python_picks_a_member_and_regresses_with_a_forest(tmp_path, slope):
    frame = pd.read_csv(tmp_path / slope)
    X, y = frame[["x", "y"]], frame.x + frame.y
    forest = TreeRegressor(forest=5).fit(X, y)

    assert forest.score(X, y) > 0.9
    assert forest.model_.export(tree=1) != forest.model_.export(tree=2)
    assert forest.model_._repr_svg_() is None


def test_a_format_that_needs_one_tree_is_refused_before_training(dtree, datasets, tmp_path):
    result = dtree(
        "train", datasets / "labor.arff", "--forest", 3, "--format", "weka", "-o", "m.json", code=2
    )
    assert "--tree K" in result.stderr
    assert not (tmp_path / "m.json").exists()
