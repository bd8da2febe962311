"""Validation files, ordinal columns, and how the tree view shows subsets and missing values."""

import json

import pytest

ROWS = "x,y\n" + "a,yes\nb,no\nb,no\n" * 9


@pytest.fixture
def files(tmp_path):
    (tmp_path / "d.csv").write_text(ROWS)
    (tmp_path / "against.csv").write_text("y,x\nno,a\nno,b\n")
    return tmp_path


@pytest.mark.parametrize("command", ["train", "eval", "eval --split 66", "eval --test d.csv"])
@pytest.mark.parametrize("use", ["--prune rep", "--early-stopping", "--algorithm cart"])
def test_a_validation_file_decides_what_is_kept(dtree, files, command, use):
    words = *command.split(), "d.csv", *use.split(), "--format", "json", "--validation"
    assert [json.loads(dtree(*words, name).stdout)["leaves"] for name in ("d.csv", "against.csv")] == [2, 1]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("train d.csv", 2, "would do nothing"),
        ("eval d.csv --algorithm cart --alpha 0.1", 2, "would do nothing"),
        ("eval d.csv --model m.json", 2, "--validation is for training"),
        ("train d.csv -R -N 4", 2, "Give one"),
        ("train d.csv -R -d against.csv", 1, "overwrite the input"),
        ("eval d.csv -R -d against.csv", 1, "overwrite the input"),
    ],
)
def test_a_validation_file_is_neither_ignored_nor_overwritten(dtree, files, words, code, message):
    assert message in dtree(*words.split(), "--validation", "against.csv", code=code).stderr
    assert (files / "against.csv").read_text().startswith("y,x")


def test_an_ordinal_column_splits_only_in_order(dtree):
    rows = "size,y\n" + "small,no\nlarge,no\nmedium,yes\nhuge,no\n" * 3
    words = "train", "-", "--algorithm", "cart", "--prune", "none"
    assert "size in {huge, large, small}" in dtree(*words, input=rows).stdout
    ordered = dtree(*words, "--ordinal", "size=small,medium,large,huge", input=rows).stdout
    assert "size in {small, medium}" in ordered and "size in {large, huge}" in ordered


def test_a_long_subset_is_folded_by_train_and_whole_in_show(dtree, monkeypatch):
    rows = "town,y\n" + "".join(f'"town {n}, UK",{"ab"[n % 2]}\n' for n in range(80)) * 2
    printed = dtree("train", "-", "--algorithm", "cart", "--prune", "none", "-o", "m.json", input=rows).stdout
    assert '", …} → a' in printed and "Folded" in printed

    monkeypatch.setenv("FORCE_COLOR", "1")
    shown = dtree("show", "m.json").stdout
    assert all(f'"town {n}, UK"' in shown for n in range(80))


@pytest.mark.parametrize(
    ("way", "line"),
    [("fractional", "shared among the branches"), ("fill", "branch 2"), ("branch", "branch 3")],
)
def test_the_way_of_missing_values_is_shown_on_request(dtree, way, line):
    words, rows = ("train", "-", "--missing", way, "-U", "-O"), ROWS + "?,yes\n"
    assert f"if x is missing: {line}" in dtree(*words, "--show-missing", input=rows).stdout
    assert "if x is" not in dtree(*words, input=rows).stdout


@pytest.mark.parametrize(
    "options", ["--rules --laplace", "--global-pruning -U", "--global-pruning --forest 3"]
)
def test_an_option_that_the_model_has_no_use_for_is_refused(dtree, files, options):
    assert "would do nothing" in dtree("train", "d.csv", *options.split(), code=2).stderr


@pytest.mark.parametrize("options", ["--rules", "--cost a:b=2", "--class-weight a=2"])
def test_regression_refuses_an_option_by_its_own_name(dtree, tmp_path, options):
    (tmp_path / "n.csv").write_text("x,y\n1,0.5\n2,1.5\n1,2.5\n")
    refusal = dtree("train", "n.csv", "--algorithm", "cart", *options.split(), code=2).stderr
    assert f"{options.split()[0]} needs class labels" in refusal


@pytest.mark.parametrize("command", ["train", "tune"])
def test_winnowing_says_once_that_it_has_too_few_rows(dtree, datasets, command):
    notes = dtree(command, datasets / "weather.arff", "--winnow").stderr
    assert notes.count("--winnow needs at least 20 rows") == 1
