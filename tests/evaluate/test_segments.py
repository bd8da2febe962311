"""The segment table, against pandas' groups and scipy's intervals."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dtcli
from dtcli.evaluate.metrics.intervals import mean_interval, wilson_interval


def loans(seed, rows=500, towns="abcdefghijkl"):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 70, rows).astype(float),
            "town": random.choice([*towns], rows),
            "job": random.choice(["fixed", "free", "none"], rows),
        }
    )
    risk = 0.05 + 0.3 * (frame.age < 30) + 0.3 * frame.town.isin(["a", "b"]) + 0.3 * (frame.job == "none")
    frame = frame.mask(random.random(frame.shape) < 0.1)
    return frame.assign(status=np.where(random.random(rows) < risk, "bad", "good"))


def selected(conditions, frame):
    """The rows that meet conditions, as a reader would take them."""
    chosen = pd.Series(True, frame.index)
    for phrase in conditions.split(" AND "):
        known = phrase.removeprefix("(").removesuffix(" or missing)")
        column = frame[re.search("age|town|job", known)[0]]
        query = re.sub(r"\{(.*)\}", lambda it: str(it[1].split(", ")), known)
        query = re.sub(r" (!?)= (\w+)", lambda it: f" {it[1] or '='}= '{it[2]}'", query)
        meets = column.isna() if known.endswith("is missing") else frame.eval(query) & column.notna()
        chosen &= meets | (column.isna() & (known != phrase))
    return chosen


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "compact", "max_leaves": 10},
        {"missing": "branch", "nominal_splits": "binary", "prune": "none", "min_leaf": 10},
    ],
)
def test_conditions_select_just_the_leafs_rows(seed, options):
    model, new = dtcli.train(loans(seed), **options), loans(9, towns="abcdefghijklz")
    leaves = model.leaf_numbers(new)
    new["town"] = new.town.mask(new.town == "z")  # unseen, and so missing

    for leaf, conditions in model.segments().to_frame().conditions.items():
        assert selected(conditions, new).equals(leaves == leaf), conditions


def test_figures_are_those_of_each_leafs_rows():
    old, new = loans(1), loans(2)
    model = dtcli.train(old, algorithm="compact", max_leaves=5, positive="bad")
    table = model.segments(new).to_frame()

    assert table.predicted.is_monotonic_decreasing
    for name, rows in ("training", old), ("held_out", new):
        for leaf, group in rows.groupby(model.leaf_numbers(rows)):
            test = stats.binomtest(int((group.status == "bad").sum()), len(group))
            lift = test.statistic / (rows.status == "bad").mean()
            expected = [
                len(group),
                len(group) / 500,
                test.statistic,
                *test.proportion_ci(method="wilson"),
                lift,
            ]
            assert table.filter(like=name).loc[leaf].tolist() == pytest.approx(expected)
            assert model.predict_proba(group).bad.to_numpy() == pytest.approx(table.predicted[leaf])


def test_a_numeric_class_has_means_with_students_intervals():
    old, new = (loans(seed).dropna().drop(columns="status") for seed in (1, 2))
    model = dtcli.train(old, "age", types={"age": "numeric"}, algorithm="cart", prune="none", max_depth=2)
    table = model.segments(new).to_frame()

    for name, rows in ("training", old), ("held_out", new):
        for leaf, ages in rows.age.groupby(model.leaf_numbers(rows)):
            found = table.loc[leaf, [f"{name}_{it}" for it in ("mean", "low", "high")]].tolist()
            assert found == pytest.approx(
                [ages.mean(), *stats.ttest_1samp(ages, 0).confidence_interval()], 1e-4
            )


@pytest.mark.parametrize("size", [1, 2, 5, 10, 11, 40, 10**6])
def test_intervals_equal_scipys(size):
    sizes = np.array([float(size)])
    for hits in {0, 1, size // 2, size}:
        expected = stats.binomtest(hits, size).proportion_ci(method="wilson")
        assert np.ravel(wilson_interval(hits / sizes, sizes)) == pytest.approx(expected)
    reach = mean_interval(np.zeros(1), sizes - 1, sizes)[1][0]
    assert reach == pytest.approx(stats.t.ppf(0.975, size - 1), 1e-5, nan_ok=True)


@pytest.mark.parametrize("algorithm", ["j48", "cart", "compact"])
def test_training_rows_are_never_called_held_out(algorithm):
    table = dtcli.train(loans(1), algorithm=algorithm).segments(loans(1)[::-1])

    assert table.to_json()["all"]["held_out"] is None
    assert "none is held out" in " ".join(table.export().split())


def test_a_split_is_shown_by_the_tree_that_it_tested():
    found = dtcli.evaluation(loans(1), split=60, segments=True)["segments"]

    assert found["positive"] == "bad"  # the rarest
    assert (found["all"]["training"]["rows"], found["all"]["held_out"]["rows"]) == (300, 200)


def test_folds_give_no_held_out_rates():
    result = dtcli.evaluation(loans(1), folds=2, segments=True)

    assert all(it["held_out"] is None for it in result["segments"]["leaves"])
    assert "another tree" in " ".join(result.export().split())


def test_show_writes_every_format(dtree):
    loans(1).to_csv("old.csv", index=False)
    loans(2, 3).to_csv("new.csv", index=False)  # which leaves some segments empty
    dtree("train", "old.csv", "--algorithm", "compact", "--max-leaves", 4, "-o", "m.json")

    def shown(form):
        return dtree("show", "m.json", "new.csv", "--segments", "--positive", "good", "--format", form).stdout

    leaves, sheet = json.loads(shown("json"))["leaves"], pd.read_csv(io.StringIO(shown("csv")))
    assert sheet.conditions.tolist() == [it["conditions"] for it in leaves]
    assert sheet.held_out_rows.sum() == 3 and sheet.held_out_rate.isna().any()
    for form in "tree", "markdown", "latex", "html":
        assert "held out" in (text := shown(form)) and "nan" not in text
    assert "--segments takes no other" in dtree("show", "m.json", "--segments", "--depth", 1, code=2).output


@pytest.mark.parametrize("options", [{"prune": "rep"}, {"missing": "ignore"}])
def test_training_rows_are_recognised_though_the_tree_counted_only_some(options, tmp_path):
    dtcli.train(loans(1), **options).save(tmp_path / "model.json")
    model = dtcli.load(tmp_path / "model.json")

    assert "none is held out" in " ".join(str(model.segments(loans(1))).split())
    assert "judge it by the held-out ones" in " ".join(str(model.segments(loans(2))).split())


def test_a_shrunk_tree_shows_the_mean_and_deviation_of_its_rows():
    frame = loans(1, 100).assign(status=lambda it: 1000.0 * it.age.fillna(40) ** 2 + it.index)
    model = dtcli.train(frame, algorithm="compact", max_leaves=3)
    groups, text = frame.status.groupby(model.leaf_numbers(frame)), str(model)

    assert f"mean {frame.status.mean():,.0f}, SD {frame.status.std(ddof=0):,.0f}" in text
    assert all(f"SD {spread:,.0f})" in text for spread in groups.std(ddof=0))
