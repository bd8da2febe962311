"""The profiles of a model's tested attributes."""

import json

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.errors import DtreeError
from dtcli.model.file.document import loads


def profiles(model):
    return {entry.pop("attribute"): entry for entry in model.to_json().get("profiles", [])}


def test_only_tested_attributes_have_one_also_after_pruning(datasets):
    model = dtcli.train(datasets / "weather.arff")

    assert [*profiles(model)] == ["outlook", "humidity", "windy"]
    assert [*profiles(model.prune(at=["outlook=sunny"]))] == ["outlook", "windy"]


@pytest.mark.parametrize("scale", [1, -1, 1e-200, 1e300, 1e-3])
def test_ranges_hold_about_a_tenth_each_and_their_shares_are_true(scale):
    x = np.random.default_rng(0).lognormal(size=1000)
    data = pd.DataFrame({"x": x * scale, "y": x > 1})

    (profile,) = profiles(dtcli.train(data, algorithm="oner")).values()

    counts = pd.cut(data.x.rank(), [0, *((data.x <= it).sum() for it in profile["thresholds"]), 1000])
    assert profile["shares"] == pytest.approx(counts.value_counts(sort=False).to_numpy() / 1000)
    assert profile["shares"] == pytest.approx([0.1] * 10, abs=0.011)
    assert not {*profile["thresholds"]} & {*data.x}


def test_the_sample_keeps_no_step_with_the_rows():
    data = pd.DataFrame({"side": ["left", "right"] * 10_000, "y": ["a", "b"] * 10_000})

    profile = profiles(dtcli.train(data))["side"]

    assert profile["rows"] == 5000
    assert profile["shares"] == pytest.approx([0.5, 0.5, 0], abs=0.01)


def test_rows_count_by_weight_and_only_with_a_class():
    rows = [("p", 3.5, "a")] * 10 + [("q", 0.5, "b")] * 10 + [("q", 9.5, None), (None, 0, "b")]

    model = dtcli.train(pd.DataFrame(rows, columns=["x", "w", "y"]), weight="w", min_leaf=1)

    assert profiles(model)["x"] == {
        "rows": 13,
        "values": ["p", "q"],
        "shares": [0.875, 0.125, 0],
        "missing": 0,
    }


@pytest.mark.parametrize(
    ("place", "key", "value"),
    [
        (0, "attribute", "play"),
        (0, "attribute", "windy"),
        (0, "values", ["sunny", "foggy"]),
        (0, "values", [[], "sunny"]),
        (0, "rows", 0),
        (1, "thresholds", [2, 1]),
        (1, "thresholds", None),
        (1, "shares", [0.5]),
        (1, "shares", [1.5, -0.5]),
        (1, "missing", 0.5),
    ],
)
def test_a_damaged_profile_is_refused(datasets, place, key, value):
    document = dtcli.train(datasets / "weather.arff").to_json()
    document["profiles"][place][key] = value

    with pytest.raises(DtreeError, match=r"damaged: .*profile"):
        loads(json.dumps(document).encode())
