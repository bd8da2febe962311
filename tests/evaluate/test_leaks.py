"""--group and --time, from the commands down to the rows that each tree is grown on."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.data import sampling
from dtcli.io.options import ReadOptions
from dtcli.io.read import read_table


@pytest.fixture
def visits():
    """The class belongs to the shop, and x gives the shop away, but says nothing of a new one."""
    random = np.random.default_rng(0)
    shop = random.permutation(np.repeat(np.arange(100), 6))
    return pd.DataFrame(
        {
            "x": random.normal(size=100)[shop].round(4),
            "z": random.normal(size=100)[shop].round(4),
            "shop": shop,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 60, len(shop)), "D"),
            "y": np.array(["a", "b"])[shop % 2],
        }
    )


@pytest.fixture
def file(visits, dtree):
    visits.to_csv("visits.csv", index=False)
    return "visits.csv"


def figures(dtree, *words):
    return json.loads(dtree(*words, "--format", "json").stdout)


@pytest.mark.parametrize(
    "command", [["eval"], ["compare", "--repeats", 1, "--with", "-U"], ["tune", "-x", 2]]
)
def test_a_class_that_belongs_to_the_group_is_chance_on_grouped_folds(dtree, file, command):
    def accuracy(*options):
        found = figures(dtree, command[0], file, "--only", "x,z", *command[1:], *options)
        return found["files"][0]["results"][0]["accuracy"] if "files" in found else found["accuracy"]

    assert accuracy() > 0.75
    assert 0.38 < accuracy("--group", "shop") < 0.62


@pytest.mark.parametrize("seed", range(20))
def test_no_training_row_is_as_late_as_a_test_row(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(30, 80))
    times = random.integers(0, random.integers(2, 30), size).astype(float)
    times[:3] = np.nan, 0, 1
    columns = {"g": random.integers(0, 9, size), "t": times, "x": random.random(size)}
    group = "g" if seed % 2 else None
    table = read_table(columns | {"y": random.choice(["a", "b"], size)}, ReadOptions(time="t", group=group))
    folds = list(sampling.folds(table, 5, seed))
    tested = np.concatenate([it.test for it in folds])

    assert len(folds) == sampling.fold_count(table, 5) and len(set(tested)) == len(tested)
    others = [sampling.percentage_split(table, 70, seed), sampling.holdout(table, table.all_rows(), 3, seed)]
    for fold in [*folds, *others, *sampling.leaving_one_out(table, seed)[0]]:
        assert times[fold.train].max() < times[fold.test].min()  # false of a missing time, too
        assert not group or not {*columns["g"][fold.train]} & {*columns["g"][fold.test]}


@pytest.mark.parametrize(
    "options",
    [{"prune": "rep"}, {"algorithm": "cart"}, {"winnow": True}, {"tune": True}],
)
def test_inner_validation_keeps_to_both(visits, monkeypatch, options):
    drawn, folds, holdout = [], sampling.folds, sampling.holdout
    monkeypatch.setattr(sampling, "folds", lambda *it: (drawn.append(fold) or fold for fold in folds(*it)))
    monkeypatch.setattr(sampling, "holdout", lambda *it: drawn.append(holdout(*it)) or drawn[-1])

    dtcli.evaluation(visits, group="shop", time="day", split=80, **options)

    assert drawn
    for fold in drawn:
        train, test = visits.iloc[fold.train], visits.iloc[fold.test]
        assert train.day.max() < test.day.min() and not {*train.shop} & {*test.shop}


@pytest.mark.parametrize(
    "times",
    [
        ["2019", "2020", "2021"],
        ["2019-11", "2019-12", "2020-01"],
        ["Nov 2019", "Dec 2019", "Jan 2020"],
        ["31/12/2019", "01/01/2020", "02/01/2020"],
        ["2019 Q4", "2020 Q1", "2020 Q2"],
        ["2011-12", "2012-13", "2013-14"],
        ["08", "09", "10"],
        ["Feb", "Mar", "Apr"],
    ],
)
def test_times_as_people_write_them(dtree, times):
    rows = [f"{times[at]},{x},{'ab'[x % 2]}" for x in range(4) for at in (2, 0, 1)]
    Path("in.csv").write_text("\n".join(["when,x,y", *rows]), "utf-8")

    dtree("eval", "in.csv", "--time", "when", "--predictions", "out.csv")

    assert pd.read_csv("out.csv")[["row", "fold"]].to_numpy().tolist()[:2] == [[1, 2], [3, 1]]


@pytest.mark.parametrize("suffix", ["arff", "parquet", "xlsx"])
def test_every_format_draws_the_same_folds(dtree, file, suffix):
    dtcli.convert(file, f"other.{suffix}")
    options = "--group", "shop", "--time", "day"

    first, second = (figures(dtree, "eval", it, *options) for it in (file, f"other.{suffix}"))

    assert first["resampling"] == second["resampling"] and first["accuracy"] == second["accuracy"]


def test_neither_column_is_an_attribute_or_needed_to_predict(dtree, file, visits):
    dtree("train", file, "--group", "shop", "--time", "day", "-o", "model.json")
    visits[["x", "z"]].to_csv("new.csv", index=False)
    schema = dtcli.load("model.json").learnt.schema

    assert [schema.attributes[at].name for at in schema.inputs] == ["x", "z"]
    expected = dtree("predict", "model.json", file).stdout
    assert dtree("predict", "model.json", "new.csv", "--group", "shop", "--time", "day").stdout == expected


def test_missing_times_and_groups_are_said(dtree, visits):
    visits.assign(day=visits.day.mask(visits.index < 7), shop=visits.shop.mask(visits.index < 5)).to_csv(
        "holes.csv", index=False
    )

    assert "Left 7 rows with no 'day' out of every fold" in dtree("eval", "holes.csv", "--time", "day").stderr
    assert "5 rows with no 'shop' together" in dtree("eval", "holes.csv", "--group", "shop").stderr


def test_time_fixes_the_folds(dtree, file):
    assert "--time fixes them" in dtree("eval", file, "--time", "day", "--repeats", 2, code=2).stderr
    assert figures(dtree, "compare", file, "--time", "day", "--with", "-U")["repeats"] == 1
    assert len(figures(dtree, "eval", file, "--time", "day", "--leave-one-out")["folds"]) == 59


def test_split_writes_the_past_first_and_a_test_file_is_held_to_it(dtree, file):
    dtree("split", file, "past.csv", "future.csv", "--time", "day")
    past, future = pd.read_csv("past.csv"), pd.read_csv("future.csv")

    assert past.day.max() < future.day.min() and len(past) + len(future) == 600
    dtree("eval", "past.csv", "--test", "future.csv", "--time", "day")
    backwards = dtree("eval", "future.csv", "--test", "past.csv", "--time", "day", code=1)
    assert "before a training row's" in backwards.stderr
    shared = dtree("compare", "past.csv", "--test", "future.csv", "--group", "shop", code=1)
    assert "of 'shop' that training has too" in shared.stderr


def test_arff_keeps_the_groups_and_no_column_is_said_to_be_left_out(dtree, visits):
    visits.rename(columns={"shop": "patient"}).assign(id=range(600)).iloc[:, [5, 0, 1, 2, 4]].to_csv(
        "in.csv", index=False
    )

    notes = dtree("split", "in.csv", "a.arff", "b.csv").stderr

    assert "Left out" not in notes and "Kept the rows of each 'patient' in one file" in notes
    found = figures(dtree, "eval", "a.arff")
    assert found["resampling"]["group"] == "patient" and found["accuracy"] < 0.65
    assert "resampling" not in figures(dtree, "eval", "a.arff", "--type", "patient=string")
    assert "patient" not in dtree("convert", "a.arff", "-", "--ignore", "patient").stdout


@pytest.mark.parametrize("command", ["train", "eval"])
def test_a_cut_on_a_date_gets_a_note(dtree, visits, command):
    visits.assign(y=visits.day > "2020-02-01").to_csv("in.csv", index=False)

    assert "all later rows go one way" in dtree(command, "in.csv").stderr
    assert "later rows go" not in dtree(command, "in.csv", "--time", "day").stderr


def test_a_forest_has_no_out_of_bag_error_by_time(visits):
    assert dtcli.train(visits, forest=10, time="day").learnt.out_of_bag_error is None
    assert dtcli.train(visits, forest=10, group="shop", only="x,z").learnt.out_of_bag_error > 0.35


def test_the_estimators_take_groups_and_times(visits):
    from dtcli.sklearn import TreeClassifier

    expected = dtcli.train(visits, prune="rep", group="shop", time="day")
    X = visits[["x", "z"]]

    fitted = TreeClassifier(prune="rep").fit(X, visits.y, groups=visits.shop, times=visits.day)

    assert fitted.predict(X).tolist() == expected.predict(X).tolist()
    assert len(fitted.feature_importances_) == 2


@pytest.mark.parametrize(
    ("name", "first", "noted"), [("Year", 2001, True), ("year", 1, False), ("year_built", 2001, False)]
)
def test_a_cut_on_the_year_gets_the_calendar_note(dtree, tmp_path, name, first, noted):
    lines = [f"{first + row // 3},{'early' if row < 15 else 'late'}\n" for row in range(30)]
    (path := tmp_path / "years.csv").write_text(f"{name},y\n" + "".join(lines), encoding="utf-8")

    for command in "train", "eval":
        assert ("all later rows" in " ".join(dtree(command, path).stderr.split())) == noted


def test_a_later_row_is_not_called_a_copy(dtree, tmp_path):
    lines = [f"{day},{row},{row * 7 % 50},{'ab'[row % 2]}\n" for day in range(4) for row in range(50)]
    (path := tmp_path / "days.csv").write_text("day,u,v,y\n" + "".join(lines), encoding="utf-8")

    assert "repeat a training row" in dtree("eval", path, "--ignore", "day").stderr
    assert "repeat a training row" not in dtree("eval", path, "--time", "day").stderr
