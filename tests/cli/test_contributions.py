"""predict --contributions, and --why for many trees."""

import io
import re

import pandas as pd
import pytest

import dtcli

READERS = {
    "csv": pd.read_csv,
    "jsonl": lambda path: pd.read_json(path, lines=True),
    "parquet": pd.read_parquet,
}


@pytest.fixture
def labor(dtree, datasets):
    dtree("train", datasets / "labor.arff", "--bag", 5, "-o", "m.json")
    return datasets / "labor.arff"


def printed(result):
    return pd.read_csv(io.StringIO(result.stdout))


def totals(frame):
    return frame.filter(regex="^(base$|c_)").sum(axis=1).to_numpy()


@pytest.mark.parametrize("form", READERS)
def test_the_columns_add_up_to_the_positive_class(dtree, labor, form):
    dtree("predict", "m.json", labor, "--contributions", "--proba", "--positive", "bad", "-o", f"out.{form}")
    rows = READERS[form](f"out.{form}")

    assert set(rows["explained"]) == {"p(bad)"}
    assert totals(rows) == pytest.approx(rows["p_bad"].to_numpy())


def test_without_a_positive_class_each_rows_answer_is_explained_and_python_agrees(dtree, labor):
    rows = printed(dtree("predict", "m.json", labor, "--contributions"))

    assert rows["explained"].tolist() == [f"p({label})" for label in rows.pop("prediction")]
    pd.testing.assert_frame_equal(dtcli.load("m.json").contributions(labor), rows, check_dtype=False)


def test_why_gives_the_largest_first_and_they_add_up(dtree, labor):
    for _, row in printed(dtree("predict", "m.json", labor, "--why", "--contributions")).iterrows():
        total, base = map(float, re.match(r"p\(\w+\) = ([\d.]+): base ([\d.]+)", row["why"]).groups())
        amounts, names = zip(*re.findall(r", ([-+][\d.]+) for (\S+)", row["why"]), strict=True)

        assert base + sum(map(float, amounts)) == pytest.approx(total, abs=0.004)
        assert f"c_{names[0]}" == row.filter(like="c_").astype(float).abs().idxmax()


def test_a_case_is_set_out_for_reading_unless_a_format_is_named(dtree, datasets):
    dtree("train", datasets / "weather.arff", "-o", "m.json")
    words = "predict", "m.json", "outlook=overcast,temperature=70", "--contributions"

    assert [line.split() for line in dtree(*words).stdout.splitlines()[6:]] == [
        ["(base)", "0.643"],
        ["outlook", "overcast", "+0.357"],
        ["humidity", "?", "+0.000"],
        ["windy", "?", "+0.000"],
        ["=", "p(yes)", "1.000"],
    ]
    assert printed(dtree(*words, "--format", "csv"))["c_outlook"][0] == pytest.approx(5 / 14)


def test_no_rows_give_a_header_and_taken_names_are_avoided(dtree):
    dtcli.train(pd.DataFrame({"base": [1, 2, 3, 4], "y": [*"aabb"]})).save("m.json")
    result = dtree("predict", "m.json", "--contributions", "--append", input="base\n")

    assert result.stdout.split() == ["base,prediction,explained,base_,c_base"]


def test_a_frame_keeps_its_index(datasets):
    frame = pd.read_csv(datasets / "weather.numeric.csv").set_axis(range(50, 64))

    assert dtcli.train(frame).contributions(frame).index.equals(frame.index)


def test_rules_are_refused(dtree, datasets):
    dtree("train", datasets / "weather.arff", "--rules", "-o", "m.json")

    assert "made of trees" in dtree("predict", "m.json", "outlook=sunny", "--contributions", code=2).stderr
