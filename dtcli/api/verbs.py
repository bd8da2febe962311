"""The commands, as functions. Their `options` are the fields of Settings and of ReadOptions."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from dtcli import threads
from dtcli.api.inputs import READING, Data, learn_from, split_options, training_table
from dtcli.api.model import Model as Model
from dtcli.cluster.current import on_cluster
from dtcli.errors import SettingsError
from dtcli.evaluate import comparison, tuning
from dtcli.evaluate import validation as testing
from dtcli.learn.budget import within
from dtcli.learn.search import Search
from dtcli.learn.settings import Settings
from dtcli.model.file import load_model
from dtcli.ranges import require_between


def train(
    data: Data,
    target: str | int | None = None,
    *,
    validation: "Data | None" = None,
    jobs: int | None = None,
    memory: str | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Model:
    """Learn to predict the column `target` (by default, the last) of a file or a DataFrame."""
    changes, reading = split_options(options, target)
    settings = Settings.preset(**changes)
    if validation is not None and not (settings.holds_out or settings.prune == "ccp"):
        raise SettingsError("validation is for prune='rep' or 'ccp', or early_stopping. Leave it out.")
    with threads.limit(jobs), within(memory, settings), on_cluster(cluster):
        return Model(learn_from(data, settings, reading, validation)[0], data)


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model file. Its labels are text."""
    return Model(load_model(Path(path)))


def cross_validate(
    data: Data,
    target: str | int | None = None,
    *,
    folds: int | None = 10,
    repeats: int = 1,
    memory: str | None = None,
    cluster: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The figures of `dtree eval --format json`. With `folds=None`, each row is left out in turn."""
    require_between("repeats", repeats, 1)
    changes, reading = split_options(options, target)
    settings = Settings.preset(**changes)
    with within(memory, settings, ["--cluster"] * bool(cluster)), on_cluster(cluster):
        table = training_table(data, reading, settings.takes_numbers)
        return testing.cross_validate(table, settings, folds, repeats=repeats).to_json()


def compare(
    data: Data,
    settings: Mapping[str, Mapping[str, Any]],
    target: str | int | None = None,
    *,
    folds: int = comparison.FOLDS,
    repeats: int = comparison.REPEATS,
    seed: int = 1,
    cluster: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each of the named `settings`, tested against the first. All share the `options`."""
    require_between("repeats", repeats, 1)
    for name, own in settings.items():
        if reading := [option for option in own if option in READING]:
            advice = "Give it to compare itself, since all the settings share one table."
            raise SettingsError(f"{reading[0]} in {name!r} is for reading the data. {advice}")
    recipes = {
        name: Settings.preset(**split_options({**options, **own})[0]) for name, own in settings.items()
    }
    takes_numbers = all(it.takes_numbers for it in recipes.values())
    table = training_table(data, split_options(options, target)[1], takes_numbers)
    with on_cluster(cluster):
        contest = comparison.compare([("data", table)], recipes, folds, repeats, seed).contests[0]
    return pd.DataFrame(contest.to_json()["results"]).set_index("name")


def tune(
    data: Data,
    target: str | int | None = None,
    *,
    folds: int | None = None,
    seed: int = 1,
    cluster: str | None = None,
    **options: Any,
) -> tuple[Model, dict[str, Any]]:
    """The model with the settings that suit the data, and the figures of `dtree tune --format json`."""
    fixed, reading = split_options(options, target)
    table = training_table(data, reading, fixed.get("algorithm", "cart") == "cart")
    with on_cluster(cluster):
        found = tuning.tune(table, Search(fixed, seed), folds)
    return Model(found.model, data), found.to_json()
