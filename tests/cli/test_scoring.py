"""predict --keep, --leaf, --threshold and --top."""

import json

import pandas as pd
import pytest

import dtcli

NEW = "id,x,leaf\n007,1.0,p\n008,9,q\n009,,r\n"


@pytest.fixture(autouse=True)
def model(dtree):
    dtree("train", "-", "-qo", "m.json", input="x,y\n" + "1,a\n" * 5 + "1,b\n" + "9,b\n" * 4)


def test_kept_cells_come_first_as_typed(dtree):
    printed = dtree("predict", "m.json", "--keep", "x,id", "--keep", "leaf", "--leaf", input=NEW).stdout

    assert printed == "x,id,leaf,prediction,leaf_\n1.0,007,p,a,1\n9,008,q,b,2\n,009,r,a,1\n"


def test_a_leaf_is_a_whole_number_in_formats_with_types(dtree):
    asked = "predict", "m.json", "--keep", "id", "--leaf"
    lines = dtree(*asked, "--format", "jsonl", input=NEW).stdout.splitlines()
    dtree(*asked, "-o", "out.parquet", input=NEW)

    assert json.loads(lines[0]) == {"id": "007", "prediction": "a", "leaf": 1}
    assert pd.read_parquet("out.parquet")["leaf"].dtype == "int64"


def test_what_cannot_be_given_is_refused(dtree):
    assert "no such column" in dtree("predict", "m.json", "--keep", "idd", input=NEW, code=1).stderr
    assert "Give one" in dtree("predict", "m.json", "--keep", "id", "--append", input=NEW, code=2).stderr
    dtree("train", "-", "--bag", "2", "-qo", "bag.json", input="x,y\n" + "1,a\n9,b\n" * 4)
    assert "one tree" in dtree("predict", "bag.json", "--leaf", input=NEW, code=2).stderr


@pytest.mark.parametrize(("name", "value"), [("threshold", 0.3), ("top", "67%")])
def test_a_threshold_or_a_share_decides(dtree, name, value):
    printed = dtree("predict", "m.json", "--keep", "id", "--positive", "b", f"--{name}={value}", input=NEW)
    answers = dtcli.load("m.json").predict(pd.DataFrame({"x": [1, 9, None]}), positive="b", **{name: value})

    assert printed.stdout.split() == ["id,prediction", "007,a", "008,b", "009,b"]
    assert list(answers) == [*"abb"]
