"""The registry, and a learner and a kind of model that are added by this file alone."""

import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import dtcli
from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn import registry
from dtcli.learn.learner import Learner
from dtcli.learn.training import training_totals
from dtcli.model.base import Model
from dtcli.options.table import LEARNING, option
from dtcli.options.values import Number


@dataclass(frozen=True, eq=False)
class Shares(Model):
    kind = "shares"

    schema: Schema
    settings: dict
    shares: list

    def answer(self, cells, size):
        return np.tile(self.shares, (size, 1))

    def to_json(self):
        return {"shares": self.shares}

    @classmethod
    def from_json(cls, document, **shared):
        return cls(shares=document["shares"], **shared)


class Prior(Learner):
    """Answers every row with the classes' shares in training."""

    algorithms, kind = ("prior",), "shares"
    smoothing: float = option(0, Number(0), LEARNING, "Add N rows of each class.")

    def fit(self, data, rows=None):
        totals = training_totals(data.table, rows)
        counts, settings = totals + self.smoothing, self.recorded | {"training_totals": totals.tolist()}
        return Shares(data.table.schema, settings, (counts / counts.sum()).tolist())


@pytest.fixture
def prior(tmp_path, monkeypatch):
    """Registers the learner, beside a file of 9 rows of one class and 3 of another."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x,y\n" + "u,yes\n" * 9 + "v,no\n" * 3)
    registry.register(Prior)
    forget_commands()
    yield
    registry.learners().remove(Prior)
    forget_commands()


def forget_commands():
    """A command takes its flags from the registry when it is imported."""
    for name in [it for it in sys.modules if it.startswith("dtcli.cli.commands.")]:
        del sys.modules[name]


def json_of(dtree, *arguments):
    return json.loads(dtree(*arguments, "--format", "json").stdout)


def test_a_new_learner_trains_saves_and_predicts(prior, dtree):
    printed = dtree("train", "a.csv", "--algorithm", "prior", "--smoothing", "2", "-o", "m.json").stdout

    assert "75.00%" in printed
    assert dtcli.load("m.json").settings["smoothing"] == 2
    assert dtree("show", "m.json").stdout.strip()
    assert dtree("predict", "m.json", "a.csv").stdout.split() == ["prediction", *["yes"] * 12]
    assert json_of(dtree, "train", "a.csv", "--algorithm", "prior")["training"]["accuracy"] == 0.75
    assert json_of(dtree, "eval", "a.csv", "--model", "m.json")["accuracy"] == 0.75


def test_a_new_learner_is_evaluated_and_compared(prior, dtree):
    both = "--with", "--algorithm prior --smoothing 1", "--with", "--algorithm id3"

    assert json_of(dtree, "eval", "a.csv", "--algorithm", "prior", "--folds", "3")["accuracy"] == 0.75
    results = json_of(dtree, "compare", "a.csv", *both, "--folds", "3")["files"][0]["results"]
    assert [it["accuracy"] for it in results] == [0.75, 1]


def test_a_new_learner_works_in_python(prior):
    dtcli.train("a.csv", algorithm="prior", smoothing=2).save("m.json")

    assert dtcli.load("m.json").predict_proba("a.csv")["yes"].tolist() == [11 / 16] * 12
    assert dtcli.cross_validate("a.csv", algorithm="prior", folds=3)["accuracy"] == 0.75
    assert dtcli.compare("a.csv", {"it": {"algorithm": "prior"}}, folds=3).accuracy["it"] == 0.75


def test_a_new_learner_is_in_the_help(prior, dtree):
    page = " ".join(dtree("train", "--help-all").stdout.split())

    assert "--smoothing N Add N rows of each class." in page
    assert "oner or prior" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "prior", "min_leaf": 5}, "--algorithm prior has no use for --min-leaf"),
        ({"smoothing": 1}, "--algorithm c45 has no use for --smoothing"),
        ({"algorithm": "prior", "smoothing": -1}, "--smoothing must be 0 or more"),
        ({"algorithm": "prior", "bag": 3}, "--bag and --algorithm prior make different kinds"),
        ({"algorithm": "prior", "tune": True}, "Tuning is for one tree"),
        ({"forest": 3, "tune": True}, "Tuning is for one tree, but --forest makes an ensemble"),
        ({"tune": True, "penalty": 1}, "--penalty is for penalty pruning"),
    ],
)
def test_an_option_that_the_learner_has_no_use_for_is_refused(prior, options, message):
    with pytest.raises(SettingsError, match=message):
        registry.checked_learner(options)


@pytest.mark.parametrize("options", [{}, {"algorithm": "cart"}, {"forest": 2}, {"boost": 2}, {"rules": True}])
def test_recorded_settings_give_the_same_learner(options):
    learner = registry.checked_learner(options)

    assert registry.checked_learner(learner.recorded, allow_defaults=True) == learner


@pytest.mark.parametrize(
    "options", ["--algorithm=compact", "--algorithm=optimal", "--algorithm=oner", "--gradient-boost=5"]
)
def test_a_fold_with_no_class_to_learn_from_is_refused(dtree, tmp_path, options):
    (tmp_path / "few.arff").write_text(
        "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n1,a\n2,?\n3,?\n4,?\n", encoding="utf-8"
    )
    assert "No training row" in dtree("eval", "few.arff", "--folds", 2, options, code=1).stderr


def test_listing_the_options_does_not_import_numpy():
    code = "import sys, dtcli.learn.registry as it; it.all_options(); sys.exit('numpy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
