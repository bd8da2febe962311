"""A model that was trained on decimal commas reads a few later numbers as training did."""

from pathlib import Path

import pytest

import dtcli


@pytest.fixture
def model(dtree):
    rows = ["1,1;0,5;low", "1,200;0,5;low", "1,4;0,5;low", "900,5;0,5;high", "1.200;0,5;high", "950;0,5;high"]
    Path("prices.csv").write_text("\n".join(["x;y;class", *rows]), "utf-8")
    return dtcli.train("prices.csv")


@pytest.mark.parametrize("case", ["x=1,200", "x=1,200 y=0.5", "x=1.2"])
def test_a_typed_comma_marks_decimals(model, case):
    assert model.predict_proba(case)["low"].tolist() == [1]


@pytest.mark.parametrize(
    ("text", "answer"), [("x;y\n1,200;1\n", "low"), ("x;y\n1.200;1\n", "high"), ('x,y\n"1,200",1\n', "low")]
)
def test_a_short_file_is_read_as_training_was(model, text, answer):
    Path("new.csv").write_text(text, "utf-8")
    assert model.predict_proba("new.csv")[answer].tolist() == [1]


def test_a_point_that_may_mark_thousands_is_refused(model):
    Path("new.csv").write_text("x,y\n1.200,1\n", "utf-8")
    for data in "x=1.200", "new.csv":
        with pytest.raises(dtcli.DtreeError, match="ambiguous"):
            model.predict_proba(data)
    assert model.predict_proba("new.csv", decimal=".")["low"].tolist() == [1]
