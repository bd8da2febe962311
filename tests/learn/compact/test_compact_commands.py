"""Compact trees and --monotone, from the command line."""

import json

import numpy as np
import pytest

from dtcli.sklearn import TreeClassifier, TreeRegressor

COMPACT = "--algorithm", "compact"


@pytest.fixture
def loans(tmp_path):
    def write(no, yes):
        rows = [f"{at // 5},{'xy'[at % 2]},{yes if at < 40 else no}" for at in range(100)]
        (tmp_path / "loans.csv").write_text("\n".join(["income,kind,outcome", *rows]), encoding="utf-8")
        return "loans.csv"

    return write


@pytest.mark.parametrize(
    ("classes", "options", "leaves"),
    [
        (("good", "bad"), "--positive bad --monotone income=-", 2),
        (("good", "bad"), "--positive good --monotone income=+", 2),
        (("good", "bad"), "--positive bad --monotone income=+", 1),
        (("No", "Yes"), "--monotone income=-", 2),
    ],
)
def test_monotone_is_about_the_positive_class(dtree, loans, classes, options, leaves):
    result = dtree(
        "eval",
        loans(*classes),
        *COMPACT,
        *options.split(),
        "--folds",
        2,
        "--max-leaves",
        2,
        "--format",
        "json",
    )

    assert json.loads(result.stdout)["leaves"] == leaves


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--monotone income=-", "Name it with --positive"),
        ("--positive bad --monotone kind=+", "have no order. Give them one with --ordinal"),
        ("--positive bad --monotone income=up", "such as income=-"),
        ("--positive bad --monotone income=+,income=-", "both + and -"),
        ("--max-leaves 5000", "at most 1,000 leaves"),
    ],
)
def test_senseless_options_are_refused(dtree, loans, options, words):
    assert words in dtree("train", loans("good", "bad"), *COMPACT, *options.split(), code=2).stderr


def test_monotone_needs_two_classes(dtree, datasets):
    result = dtree("train", datasets / "iris.arff", *COMPACT, "--monotone", "petalwidth=+", code=2)

    assert "a number or two classes" in result.stderr


def test_a_boundary_passes_over_a_direction_for_another_attribute(dtree, datasets, tmp_path):
    options = "--class petalwidth --monotone sepalwidth=+ --attributes sepallength,petallength -o map.svg"
    dtree("plot", "boundary", datasets / "iris.arff", "--gradient-boost", 3, *options.split())
    assert "petallength" in (tmp_path / "map.svg").read_text(encoding="utf-8")


def test_prune_says_how_to_get_a_smaller_tree(dtree, loans):
    dtree("train", loans("good", "bad"), *COMPACT, "-o", "tree.json")

    assert "lower --max-leaves" in dtree("prune", "tree.json", code=1).stderr


@pytest.mark.filterwarnings("error")
def test_the_estimators_take_monotone():
    income = np.arange(100.0)[:, None] // 5
    options = {"algorithm": "compact", "monotone": {"x0": -1}}

    classifier = TreeClassifier(positive="bad", **options).fit(income, ["bad"] * 40 + ["good"] * 60)
    regressor = TreeRegressor(**options).fit(income, -income[:, 0])

    assert classifier.predict([[0], [19]]).tolist() == ["bad", "good"]
    assert np.diff(regressor.predict(income)).max() <= 0 < np.ptp(regressor.predict(income))
