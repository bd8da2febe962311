"""dtree report."""

import json
import re
import shutil
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import dtcli
from dtcli import shell


@pytest.fixture(autouse=True)
def data(datasets, tmp_path):
    for name in "weather.arff", "iris.arff":
        shutil.copy(datasets / name, tmp_path)


def test_the_page_has_every_part_and_needs_no_other_file(dtree):
    assert dtree("report", "weather.arff", "-o", "report.html").stdout == ""

    page = Path("report.html").read_text("utf-8")
    assert re.findall("<h2.*?>(.*?)<", page) == [
        "The data",
        "The tree",
        "10-fold cross-validation on weather.arff (seed 1)",
        "ROC curves",
        "Which attributes matter",
        "To repeat this report",
    ]
    assert re.findall('(?:src|href)="(.{26})', page) == ["data:image/png;base64,iVBO"] * 2
    assert "Confusion matrix" in page and "64.29%" in page


@pytest.mark.parametrize("name", ["my data.arff", "it's $5.arff", "-x.arff"])
def test_its_command_writes_the_same_report(dtree, name):
    shutil.copy("weather.arff", name)
    options = ["--ignore", "1,2", "--cost", "no:yes=3", "-x", 3, "-s", 4, "--no-raising", "--depth", 1]
    dtree("report", f"./{name}", *options, "-o", "lab 1.txt")
    first = Path("lab 1.txt").read_text("utf-8")
    commands = re.findall("^dtree report .*", first, re.M)
    Path("lab 1.txt").unlink()

    dtree(*shell.split(commands[0], windows=False)[1:])

    assert Path("lab 1.txt").read_text("utf-8") == first
    assert commands[1:] == ([commands[0].replace("'\\''", "''")] if "'" in name else [])


@pytest.mark.parametrize("files", ["m.json iris.arff", "iris.arff --model m.json", "m.json --test iris.arff"])
def test_a_saved_model_is_tested_as_eval_tests_it(dtree, files):
    dtree("train", "iris.arff", "-M", 10, "-o", "m.json")
    rarest = "--positive", "Iris-virginica"  # the last of equals
    expected = json.loads(dtree("eval", "iris.arff", "--model", "m.json", *rarest, "--format", "json").stdout)

    figures = json.loads(dtree("report", *files.split(), "--format", "json").stdout)

    assert figures["evaluation"] | {"scheme": expected["scheme"]} == expected
    assert figures["command"] == "dtree report m.json iris.arff"


@pytest.mark.parametrize(
    ("options", "heading", "has_roc"),
    [
        ("--rules", "The rule set", True),
        ("--forest 3 --test iris.arff", "The ensemble", True),
        ("--algorithm cart --class 1 --split 66", "The tree", False),
    ],
)
def test_every_kind_of_model_has_a_report(dtree, options, heading, has_roc):
    text = dtree("report", "iris.arff", *options.split()).stdout

    assert heading in text and "Which attributes matter" in text and ("ROC curves" in text) == has_roc


def test_a_big_tree_is_drawn_to_a_depth_and_then_written_out(datasets):
    page = dtcli.report(datasets / "credit-g.arff", folds=2).export("html")

    assert '<img alt="The tree"' in page and "Folded." in unescape(page)


def test_test_rows_of_one_class_have_no_roc_curve(dtree):
    Path("one.csv").write_text("outlook,temperature,humidity,windy,play\nsunny,70,70,TRUE,yes\n")

    assert "ROC curves" not in dtree("report", "weather.arff", "--test", "one.csv").stdout


def test_a_dataframe_is_repeated_by_a_call(datasets):
    result = dtcli.report(pd.read_csv(datasets / "weather.numeric.csv"), min_leaf=3)

    assert result.to_json()["command"] == "dtcli.report(data, min_leaf=3, seed=1)"


@pytest.fixture
def later(dtree):
    """A model of iris, and a file of its larger flowers."""
    dtree("train", "iris.arff", "-o", "m.json")
    dtree("convert", "iris.arff", "all.csv")
    return pd.read_csv("all.csv")[60:]


@pytest.mark.parametrize("labelled", [None, 0, 30, 90])
def test_a_later_file_needs_no_class(dtree, later, labelled):
    later.loc[later.index[labelled:], "class"] = None
    text = (later.drop(columns="class") if labelled is None else later).to_csv(index=False)

    figures = json.loads(dtree("report", "m.json", "-", "--format", "json", input=text).stdout)

    assert figures["drift"]["leaves"]["verdict"] == "major shift"
    assert (figures["evaluation"] is None) == (not labelled)
    assert figures["segments"]


@pytest.mark.parametrize("form", ["text", "html", "markdown", "latex", "csv"])
def test_every_format_says_what_has_moved(dtree, later, form):
    later.drop(columns="class").to_csv("later.csv", index=False)

    text = dtree("report", "m.json", "later.csv", "--format", form, "--depth", 0).stdout

    assert "2 of 2 tested columns have shifted" in text and "major shift" in text


def test_a_threshold_chooses_rows_that_have_no_class(dtree, later):
    later.drop(columns="class").to_csv("later.csv", index=False)
    options = ["m.json", "later.csv", "--positive", "Iris-virginica", "--threshold", 0.5]

    figures = json.loads(dtree("report", *options, "--format", "json").stdout)

    assert figures["decision"]["share"] == pytest.approx(dtree("predict", *options).stdout.count("virg") / 90)


def test_a_later_file_without_rows_is_refused(dtree, later):
    later[:0].to_csv("later.csv", index=False)

    assert "later.csv" in dtree("report", "m.json", "later.csv", code=1).stderr
