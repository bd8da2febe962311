"""A value such as <0 must not run into the sign before it."""

import pytest

import dtcli
from dtcli.errors import SettingsError


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "pay.csv"
    path.write_text("balance,pay\n" + "<0,<=50K\nnone,more\n" * 10, encoding="utf-8")
    return path


def test_the_outline_and_rules_quote_it(data):
    model = dtcli.train(data)

    assert 'balance = "<0"' in model.export("tree")
    assert "balance = none" in model.export("tree")
    assert 'IF balance = "<0" THEN pay = "<=50K"' in model.export("rules")
    assert 'pay = "<=50K"' in dtcli.train(data, rules=True).export()


@pytest.mark.parametrize(
    "line",
    [
        "prune m.json --trace",
        "explain pay.csv --all",
        "explain pay.csv --binary --brief",
        "explain pay.csv --binary",
        "explain pay.csv --at balance=<0",
        'explain pay.csv --at balance="<0"',
    ],
)
def test_calculations_quote_it(dtree, data, line):
    dtree("train", data, "-o", "m.json")

    printed = dtree(*line.split()).stdout

    assert 'balance = "<0"' in printed and "= <0" not in printed


@pytest.mark.parametrize(
    "line", ["prune m.json --trace", "explain pay.csv --all", "explain pay.csv --binary"]
)
def test_their_json_does_not(dtree, data, line):
    dtree("train", data, "-o", "m.json")

    assert '"balance = <0"' in dtree(*line.split(), "--format", "json").stdout


def test_the_weka_format_does_not(data):
    assert "balance = <0: <=50K (10.0)" in dtcli.train(data).export("weka")


def test_save_names_the_keyword_that_was_meant(data, tmp_path):
    with pytest.raises(SettingsError, match=r"'detail'.*Did you mean 'details'"):
        dtcli.train(data).save(tmp_path / "tree.svg", detail=True)
