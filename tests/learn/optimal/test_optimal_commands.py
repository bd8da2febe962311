"""Optimal trees, as commands and Python give them."""

import json

import pytest

import dtcli

OPTIMUM = "--algorithm", "optimal", "--prune", "none"


def test_train_says_what_was_proved(dtree, datasets):
    shown = dtree("train", datasets / "iris.arff", *OPTIMUM, "--max-depth", 2, "-o", "m.json").stdout
    assert "Proved best: it has 6 training errors" in shown
    assert "Proved best" in dtree("show", "m.json").stdout
    assert "lower --max-leaves" in dtree("prune", "m.json", datasets / "iris.arff", code=1).stderr


def test_json_and_python_have_the_search(dtree, datasets):
    search = json.loads(dtree("train", datasets / "iris.arff", *OPTIMUM, "--format", "json").stdout)["search"]
    assert search == {"depth": 3, "leaves": 8, "loss": 1, "lower_bound": 1, "finished": True, "proved": True}
    assert dtcli.train(datasets / "iris.arff", algorithm="optimal", prune="none").settings["search"] == search


def test_a_search_that_is_cut_short_gives_its_bound(dtree, datasets):
    result = dtree("train", datasets / "credit-g.arff", *OPTIMUM, "--time-limit", 1e-9)
    assert "Not proved best" in result.stdout
    assert "the lower bound is 0" in " ".join(result.stdout.split())
    assert "Raise --time-limit" in result.stderr


def test_eval_does_not_depend_on_the_jobs(dtree, datasets):
    command = "eval", datasets / "iris.arff", "--algorithm", "optimal", "--folds", 3, "--format", "json"
    assert dtree(*command, "--jobs", 1).stdout == dtree(*command, "--jobs", 3).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--algorithm", "optimal", "--prune", "ccp"], "give --prune none"),
        (["--algorithm", "optimal", "--max-depth", 9], "at most 8"),
        (["--time-limit", 5], "is for --algorithm optimal"),
    ],
)
def test_refusals(dtree, datasets, options, words):
    assert words in " ".join(dtree("train", datasets / "iris.arff", *options, code=2).stderr.split())


def test_a_numeric_class_is_refused(dtree, datasets):
    result = dtree("train", datasets / "iris.arff", "--algorithm", "optimal", "--class", "petalwidth", code=1)
    assert "is numeric, not a set of labels" in result.stderr


def test_missing_values_may_have_a_branch_to_themselves(dtree, tmp_path):
    (tmp_path / "sizes.csv").write_text("size,class\nlow,a\nhigh,a\nhigh,a\n?,b\n?,b\n", encoding="utf-8")
    assert "size is missing" in dtree("train", "sizes.csv", *OPTIMUM, "--ordinal", "size=low,high").stdout


def test_a_report_that_draws_the_tree_says_what_was_proved(dtree, datasets, tmp_path):
    dtree("report", datasets / "weather.arff", *OPTIMUM, "--max-depth", 1, "--folds", 2, "-o", "report.md")
    assert "Proved best" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_lone_class_gives_one_leaf(dtree, tmp_path):
    (tmp_path / "same.csv").write_text("size,class\n" + "".join(f"{it % 3},a\n" for it in range(9)), "utf-8")
    assert "One leaf has 0 training errors" in dtree("train", "same.csv", "--algorithm", "optimal").stdout
