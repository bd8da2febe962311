"""--gradient-boost, as its users meet it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import log_loss

import dtcli
from dtcli.errors import SettingsError
from dtcli.learn.gradient.plan import plan_for
from dtcli.sklearn import TreeClassifier, TreeRegressor


def frame(size=300, seed=0, classes=0, noise=0.3):
    random = np.random.default_rng(seed)
    a, b, level = random.normal(size=size), random.normal(size=size), random.integers(6, size=size)
    y = a + np.sin(2 * b) + level % 2 + noise * random.normal(size=size)
    b[random.random(size) < 0.1] = np.nan
    if classes:
        y = np.array(["no", "yes", "very"])[np.digitize(y, [0.3, 1.3][: classes - 1])]
    return pd.DataFrame({"a": a, "b": b, "level": np.array([*"pqrstu"])[level], "y": y})


def rmse(answers, rows):
    return np.sqrt(np.mean(np.square(np.asarray(answers) - rows.y)))


def leaf_weights(model):
    return [it.tree.weights[it.tree.branches == 0] for it in model.learnt.trees]


def test_a_number_is_learnt_about_as_well_as_by_scikit_learn():
    def numbers(rows):
        return pd.get_dummies(rows.drop(columns="y")).fillna(-9)

    train, test = frame(500), frame(500, seed=1)
    peer = GradientBoostingRegressor(random_state=0).fit(numbers(train), train.y)
    model = dtcli.train(train, gradient_boost=100)
    assert rmse(model.predict(test), test) < 1.05 * rmse(peer.predict(numbers(test)), test)


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_beat_one_trees(classes):
    train, test = frame(classes=classes), frame(seed=1, classes=classes)
    boosted, single = (
        log_loss(test.y, dtcli.train(train, **options).predict_proba(test).sort_index(axis=1))
        for options in ({"gradient_boost": 100}, {"laplace": True})
    )
    assert boosted < 0.9 * single


@pytest.mark.parametrize("rounds", [1, 7, 450])
def test_there_are_at_most_n_rounds(rounds):
    assert 1 <= dtcli.train(frame(100, noise=0), gradient_boost=rounds).learnt.rounds <= rounds


def test_noise_stops_early():
    assert dtcli.train(frame(noise=100), gradient_boost=300).learnt.rounds < 40


def test_validation_rows_say_when_to_stop():
    train, like = frame(), frame(seed=1)
    rounds = [
        dtcli.train(train, gradient_boost=100, validation=it).learnt.rounds
        for it in (like, like.assign(y=-like.y))
    ]
    assert rounds[1] <= 5 < rounds[0]


def test_copies_in_one_group_are_held_out_together():
    copies = pd.concat([frame(100, noise=100).assign(who=range(100))] * 5, ignore_index=True)
    leaky = dtcli.train(copies.drop(columns="who"), "y", gradient_boost=100)
    grouped = dtcli.train(copies, "y", gradient_boost=100, group="who")
    assert grouped.learnt.rounds < 20 < leaky.learnt.rounds


def test_the_latest_rows_are_held_out():
    rows = frame(600).assign(day=range(600))
    rows["y"] = np.sin(rows.day / 6)
    rows["a"] = rows.day  # which tells of neighbouring days, but not of later ones
    by_time = dtcli.train(rows, "y", gradient_boost=100, time="day")
    assert 2 * by_time.learnt.rounds < dtcli.train(rows, "y", gradient_boost=100).learnt.rounds


@pytest.mark.parametrize("classes", [0, 2])
def test_monotone_holds_for_every_row(classes):
    options = {"positive": "no"} if classes else {}
    model = dtcli.train(frame(classes=classes), gradient_boost=600, monotone={"b": "+"}, **options)
    grid = frame(30, seed=2).drop(columns="b").merge(pd.DataFrame({"b": np.linspace(-4, 4, 60)}), "cross")
    answers = model.predict_proba(grid)["no"] if classes else model.predict(grid)
    steps = np.diff(np.reshape(np.asarray(answers), (30, 60)))
    assert steps.min() >= 0 < steps.max()


def test_weights_count_but_their_scale_does_not():
    rows = pd.concat([frame().assign(y=0.5, w=1.0), frame().assign(y=4.5, w=3.0)], ignore_index=True)
    for scale in 1 / 1024, 100.5:
        model = dtcli.train(rows.assign(w=rows.w * scale), "y", gradient_boost=20, weight="w")
        assert model.predict(rows).mean() == pytest.approx(3.5, abs=0.1)
        assert leaf_weights(model)[0].sum() == pytest.approx(600)


def test_costs_change_the_answers_but_not_the_probabilities():
    rows = frame(classes=2, noise=1)
    plain, costly = (dtcli.train(rows, gradient_boost=30, class_weights=it) for it in (None, {"no": 5}))
    assert costly.predict_proba(rows).equals(plain.predict_proba(rows))
    assert [*(costly.predict(rows) == "no")] == [*(plain.predict_proba(rows)["no"] > 1 / 6)]


def test_limits_on_the_trees():
    def trained(**options):
        return dtcli.train(frame(), gradient_boost=10, **options)

    assert max(map(len, leaf_weights(trained(max_leaves=5)))) == 5
    assert max(it.tree.depths.max() for it in trained(max_depth=2).learnt.trees) == 2
    assert max(map(len, leaf_weights(trained(max_depth=0)))) == 1
    assert min(map(min, leaf_weights(trained(min_leaf=25)))) >= 25
    assert trained(learning_rate=0.001).predict(frame()).std() < 0.02


def test_the_model_does_not_depend_on_the_jobs(dtree):
    frame(2500, classes=2).to_csv("rows.csv", index=False)
    for jobs in "1", "3":
        dtree("train", "rows.csv", "--gradient-boost", "20", "--jobs", jobs, "-o", f"{jobs}.json")
    assert Path("1.json").read_bytes() == Path("3.json").read_bytes()


@pytest.mark.parametrize("options", [{"max_depth": 2}, {"min_leaf": 2}])  # --boost's default for labels
def test_boost_on_a_number_is_gradient_boosting(options):
    rows = frame(100)
    one, other = (dtcli.train(rows, **rounds, **options) for rounds in ({"boost": 9}, {"gradient_boost": 9}))
    assert one.settings == other.settings and one.predict(rows).equals(other.predict(rows))


def test_every_call_takes_boost_on_a_number():
    rows = frame(100)
    one, other = (dtcli.evaluation(rows, test=rows, **{name: 5}) for name in ("boost", "gradient_boost"))
    assert one["rmse"] == other["rmse"]
    compared = dtcli.compare(rows, {"one": {"boost": 5}, "other": {"gradient_boost": 5}}, folds=2, repeats=1)
    assert compared.rmse["one"] == compared.rmse["other"]
    with pytest.raises(SettingsError, match="confidence"):
        dtcli.train(rows, boost=20, confidence=0.4)


@pytest.mark.parametrize(
    "options",
    [
        "--no-lean",
        "--algorithm cart --lean",
        "--algorithm cart --min-leaf 1",  # cart's default, but not gradient boosting's
        "--min-leaf 2 --max-leaves 8",
    ],
)
def test_the_options_stated_for_boost_on_a_number_repeat_the_model(dtree, options):
    frame(100).to_csv("rows.csv", index=False)
    printed = dtree("train", "rows.csv", "--boost", "5", *options.split(), "-o", "first.json").stdout
    stated = printed.partition("Options: ")[2].partition(". Seed")[0]

    dtree("train", "rows.csv", *stated.split(), "-o", "again.json")

    assert Path("again.json").read_bytes() == Path("first.json").read_bytes()


def test_a_refusal_of_boost_on_a_number_names_what_was_typed():
    rows = frame(30)
    for call, arguments in [
        (dtcli.explain, [rows]),
        (dtcli.check, [rows, {"ann": "1"}]),
        (dtcli.plot, ["complexity", rows]),
    ]:
        with pytest.raises(SettingsError, match="makes an ensemble"):
            call(*arguments, boost=5)


def test_compare_and_the_estimators(dtree):
    rows = frame(100)
    rows.to_csv("rows.csv", index=False)
    compared = dtree(
        "compare", "rows.csv", "--with=--gradient-boost 9", "--with=--max-depth 1", "--repeats=1"
    )
    assert "--gradient-boost 9" in compared.stdout
    inputs = rows.drop(columns="y")
    assert TreeRegressor(gradient_boost=30).fit(inputs, rows.y).score(inputs, rows.y) > 0.7
    assert TreeClassifier(gradient_boost=30).fit(inputs, rows.y > 0).score(inputs, rows.y > 0) > 0.85


@pytest.mark.parametrize(
    "rows",
    [
        {"a": [1.5], "y": ["p"]},
        {"a": [1.5, 2.5], "y": ["p", "q"]},
        {"a": [1.0] * 30, "y": ["p", "p", "q", "r", "s"] * 6},
        {"a": np.arange(30) / 2, "y": ["p"] * 30},
        {"a": np.arange(30) / 2, "y": ["p"] * 29 + ["q"]},
        {"a": np.arange(30) / 2, "y": [2.5] * 30},
    ],
)
def test_tables_with_nothing_to_learn(rows):
    model = dtcli.train(rows, gradient_boost=400)
    assert model.predict(rows)[0] == rows["y"][0]


def test_the_variants_share_the_rounds():
    for rounds in 1, 199, 401, 1000, 10_000:
        for size in 1, 200, 5000, 10**6:
            plan = plan_for(rounds, size, columns=9, outputs=1, counted=False)
            assert 0 < sum(it.rounds for it in plan.variants) <= rounds
