"""What has moved since training: the index, chance, and the shares behind them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import dtcli
from dtcli.evaluate.drift.stability import Shares, Stability, g_test, stability_index

SAVED = Path(__file__).parent.parent / "model" / "saved"


def loans(rows, seed):
    chance = np.random.default_rng(seed)
    income, town = chance.normal(50, 10, rows).round(1), chance.choice(list("abcd"), rows)
    is_bad = (income + 15 * (town == "a") + chance.normal(0, 5, rows)) < 45
    return pd.DataFrame({"income": income, "town": town, "status": np.where(is_bad, "bad", "good")})


@pytest.fixture(scope="module")
def model():
    return dtcli.train(loans(2000, 0))


def drift(model, data, **options):
    return dtcli.report(model, data, **options).to_json()["drift"]


def by_name(figures):
    return {column["name"]: column for column in figures["columns"]}


def test_the_index_is_the_textbooks():
    before, after = Shares(np.array([0.5, 0.3, 0.2]), 1000), Shares(np.array([0.3, 0.3, 0.4]), 1000)

    assert stability_index(before, after) == pytest.approx(-0.2 * np.log(0.6) + 0.2 * np.log(2))
    assert Stability.of(before, after).verdict == "moderate shift"
    assert Stability.of(before, after._replace(rows=10)).verdict == "could be chance"


@pytest.mark.parametrize("bins", range(2, 8))
def test_chance_is_judged_as_scipy_judges_it(bins):
    counts = np.random.default_rng(bins).integers(5, 40, (2, bins))
    expected = chi2_contingency(counts, correction=False, lambda_="log-likelihood").pvalue

    assert g_test(*(Shares(row / row.sum(), row.sum()) for row in counts)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "cart"},
        {"algorithm": "compact"},
        {"class_weights": "balanced"},
        {"missing": "ignore"},
    ],
    ids=str,
)
def test_the_training_rows_have_not_moved(options):
    data = loans(400, 1)
    data.loc[::9, "income"] = np.nan

    figures = drift(dtcli.train(data, **options), data)

    assert [it["psi"] for it in (figures["leaves"], *figures["columns"])] == pytest.approx([0] * 3, abs=1e-3)


def test_small_files_of_the_same_population_raise_no_alarm(model):
    parts = [drift(model, loans(rows, seed).iloc[:, :2]) for rows in (5, 20, 60) for seed in range(1, 7)]
    verdicts = {it["verdict"] for part in parts for it in (part["leaves"], *part["columns"])}

    assert verdicts == {"stable", "could be chance"}


def test_a_real_shift_comes_first(model):
    data = loans(100, 1)

    figures = drift(model, data.assign(income=data.income + 12))

    assert [(it["name"], it["shifted"]) for it in figures["columns"]] == [("income", True), ("town", False)]
    assert figures["leaves"]["shifted"]


def test_missing_unseen_and_outside_are_told_apart_by_weight(model):
    data = pd.DataFrame({"income": [50, None, 999, 50], "town": ["a", "z", None, "y"], "w": [1, 2, 3, 4]})

    report = dtcli.report(model, data, weight="w").to_json()

    income, town = map(by_name(report["drift"]).get, ["income", "town"])
    assert (income["missing"], income["outside_range"]) == pytest.approx((0.2, 0.3))
    assert (town["missing"], town["unseen"]) == pytest.approx((0.3, 0.6))
    assert town["unseen_values"] == ["z", "y"]
    assert [it["missing"] for it in report["data"]["attributes"]] == [1, 1, 4]


def test_the_leaves_shares_are_those_that_predict_gives():
    model, data = dtcli.train(loans(600, 0), algorithm="compact", max_leaves=6), loans(300, 1)

    shares = {it["first"]: it["now"] for it in drift(model, data)["leaves"]["bins"]}

    assert shares == pytest.approx(model.leaf_numbers(data).value_counts(normalize=True).to_dict())


def test_a_big_tree_is_compared_by_subtrees_that_hold_every_leaf():
    model = dtcli.train(loans(2000, 0), algorithm="cart", alpha=0)

    bins = drift(model, loans(300, 1))["leaves"]["bins"]

    assert len(bins) == 20
    assert [leaf for it in bins for leaf in range(it["first"], it["last"] + 1)] == [
        *range(1, model.leaves + 1)
    ]


def test_many_rare_values_always_bring_some_unseen_ones():
    def shops(rows, seed, prefix="s"):
        numbers = np.random.default_rng(seed).integers(0, 200, rows)
        return pd.DataFrame({"shop": [f"{prefix}{it}" for it in numbers], "odd": numbers % 2 == 1})

    model = dtcli.train(shops(500, 0), types={"shop": "nominal"}, prune="none")
    same, renamed = drift(model, shops(2000, 1)), drift(model, shops(2000, 1, "new"))

    assert same["columns"][0]["unseen"] > 0.03
    assert (same["columns"][0]["shifted"], same["leaves"]["shifted"]) == (False, False)
    assert renamed["columns"][0]["verdict"] == "major shift"


@pytest.mark.parametrize("options", [{"forest": 3}, {"rules": True}], ids=str)
def test_other_kinds_get_the_columns(options):
    data = loans(200, 1)

    figures = drift(dtcli.train(loans(300, 0), **options), data.assign(income=data.income * 2))

    assert (figures["leaves"], figures["columns"][0]["verdict"]) == (None, "major shift")


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_model_gets_what_its_counts_allow(version, datasets):
    report = dtcli.report(SAVED / f"version-{version}" / "j48.model.json", datasets / "labor.arff")

    figures = report.to_json()["drift"]
    assert figures["leaves"]["psi"] == pytest.approx(0, abs=1e-6)
    assert {it["psi"] for it in figures["columns"]} == {None}
    assert "Train it again" in " ".join(report.export().split())


@pytest.mark.parametrize("scale", [1, 10**6])
def test_a_table_of_counts_has_the_profile_of_its_cases(scale):
    rows = pd.DataFrame({"x": [*"aabb"], "n": np.array([40, 10, 5, 45]) * scale, "y": [*"pqpq"]})
    [profile] = dtcli.train(rows, weight="n", weight_kind="counts").learnt.profiles

    assert (profile.rows, profile.shares) == (100 * scale, (0.5, 0.5, 0))
