"""The class of interest in trees, pictures and rules."""

import re

import numpy as np
import pandas as pd
import pytest

import dtcli
from dtcli.render.pictures.palette import ink_on, rate_colour
from dtcli.render.rates import rate

# Of 200 rows, 20 are bad: 2 of the 140 with a job, and 18 of the 60 without.
LOANS = pd.DataFrame(
    [("yes", "good")] * 138 + [("yes", "bad")] * 2 + [("no", "good")] * 42 + [("no", "bad")] * 18,
    columns=["job", "status"],
)


@pytest.fixture(scope="module")
def counted():
    return dtcli.train(LOANS, prune="none", collapse=False, positive="bad")


def test_the_outline_has_each_nodes_rate_lift_and_share(counted):
    lines = [" ".join(re.sub("[▉-▏█├└─]", "", it).split()) for it in counted.export().splitlines()]

    assert lines[:2] == ["Rate of status = bad", "Leaf Rate Lift Share"]
    assert lines[2].startswith("10.0% 1.00 100.0% status")
    assert {it[2:] for it in lines[3:5]} == {
        "1.4% 0.14 70.0% job = yes → good (140 rows)",
        "30.0% 3.00 30.0% job = no → good (60 rows)",
    }


@pytest.mark.parametrize("form", ["svg", "dot", "html", "rules"])
def test_other_views_have_them_too(counted, form):
    text = counted.export(form)

    assert "30.0% bad" in text and "lift 3.00" in text
    assert form == "rules" or (rate_colour(1) in text and "rate of bad" in text)


@pytest.mark.parametrize("form", ["tree", "svg", "dot", "html", "rules"])
def test_a_shrunk_rate_is_that_of_predict_and_the_observed_one_is_named(form):
    model = dtcli.train(LOANS, algorithm="compact", positive="bad")
    text = model.export(form)

    assert all(rate(it) in text for it in model.predict_proba(LOANS).bad.unique())
    assert "observed" in text.lower() and "predicted" in text.lower()
    assert text.count("or missing") == 1


def test_a_rule_set_gives_the_rate_under_each_rule():
    rows = pd.concat([LOANS, LOANS.tail(18), LOANS.tail(18), LOANS.tail(6)])

    assert (
        "58.8% bad observed, lift 2.30, 42.1% of rows"
        in dtcli.train(rows, rules=True, positive="bad").export()
    )


def test_the_model_file_keeps_the_class_and_show_can_change_it(dtree):
    LOANS.to_csv("loans.csv", index=False)
    dtree("train", "loans.csv", "--positive", "bad", "-o", "m.json")

    assert "Rate of status = bad" in dtree("show", "m.json").stdout
    assert "Rate of status = bad" in dtree("prune", "m.json").stdout
    assert "Rate of status = good" in dtree("show", "m.json", "--positive", "good").stdout
    assert "no class is called 'Bad'" in dtree("train", "loans.csv", "--positive", "Bad", code=1).output


def test_shades_only_darken_and_their_text_stays_legible():
    def luminance(colour):
        levels = np.array([*bytes.fromhex(colour[1:])]) / 255
        linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    fills = [rate_colour(at / 100) for at in range(101)]

    assert (np.diff([*map(luminance, fills)]) < 0).all()
    assert all(abs(np.log(luminance(it) / luminance(ink_on(it)))) > np.log(4.5) for it in fills)


def test_a_rate_never_rounds_to_certainty():
    assert [*map(rate, [0, 0.0004, 0.25, 0.9996, 1])] == ["0.0%", "0.04%", "25.0%", "99.96%", "100.0%"]
