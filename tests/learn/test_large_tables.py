"""The shortcuts that tune takes on a large table, with "large" made small."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.tables import from_arrays

from dtcli import shell
from dtcli.evaluate.choosing.tuning import tune
from dtcli.learn.registry import learner_for
from dtcli.learn.training import TrainingData
from dtcli.learn.tuning import race
from dtcli.learn.tuning.search import search

ROWS = 3000
TUNER = learner_for(tune=True)


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(race, "LARGE", 1000)
    monkeypatch.setattr(race, "LEAST_HELD_OUT", 20)


def corner(seed=0, noise=0.05):
    random = np.random.default_rng(seed)
    columns = random.integers(0, 10, (3, ROWS)).astype(float)
    labels = ((columns[0] > 3) & (columns[1] > 2)) ^ (random.random(ROWS) < noise)
    return from_arrays([*columns], labels.astype(int))


def test_a_race_finds_the_tree_that_folds_find():
    raced, folded = tune(corner(), TUNER), tune(corner(), TUNER, folds=2)

    assert raced.model.leaves == folded.model.leaves == 3
    assert (raced.evaluation.method, raced.evaluation.rows) == ("split", ROWS / 5)
    assert {(it.dropped, it.rows) for it in raced.findings.tried} == {(True, 480), (False, 1920)}
    assert not raced.findings.chosen.dropped
    assert (len(folded.evaluation.folds), folded.findings.unseen) == (2, None)


def test_a_race_is_blind_to_the_rows_that_test_it():
    table = corner()
    before = search(TUNER, TrainingData(table))
    for attribute in table.schema.inputs:
        table.columns[attribute][before.unseen.test] = 0

    assert search(TUNER, TrainingData(table)).tried == before.tried


def test_held_out_parts_keep_to_groups_and_times():
    table, numbers = corner(), np.random.default_rng(1).permutation(ROWS).astype(np.int32)
    grouped, timed = replace(table, groups=numbers // 3), replace(table, times=numbers / 1)

    for fold in race.parts(grouped, table.all_rows(), 1):
        assert not {*grouped.groups[fold.train]} & {*grouped.groups[fold.test]}
    for fold in race.parts(timed, table.all_rows(), 1):
        assert timed.times[fold.train].max() < timed.times[fold.test].min()


def test_folds_remain_where_one_part_would_tell_too_little():
    table = corner()
    rows = table.all_rows()
    rare = from_arrays([*table.columns[:2]], (rows < 60).astype(int))
    only_early = replace(from_arrays([*table.columns[:2]], (rows < 1000).astype(int)), times=rows / 1)
    few_groups, two_times = replace(table, groups=rows // 100), replace(table, times=rows // 1500 / 1)
    few_heavy = table.reweighted(np.where(rows < 20, 1e4, 1.0))

    assert race.parts(table, rows, 1)
    assert race.parts(table, rows[:999], 1) is None
    for it in (rare, only_early, few_groups, two_times, few_heavy):
        assert race.parts(it, rows, 1) is None


@pytest.mark.parametrize("options", [(), ("--class", "x"), ("--time", "x"), ("--metric", "roc-area")])
def test_the_printed_command_rebuilds_the_winner_of_a_race(dtree, options):
    random = np.random.default_rng(0)
    lines = (
        f"{x:.3f},{y:.3f},{'ab'[int(y + noise / 5 > 0.6)]}\n" for x, y, noise in random.random((1200, 3))
    )
    Path("data.csv").write_text("x,y,label\n" + "".join(lines))

    report = json.loads(dtree("tune", "data.csv", *options, "-o", "tuned.json", "--format", "json").stdout)
    dtree(*shell.split(report["command"])[1:], "-o", "trained.json")

    assert report["method"] == "split"
    assert Path("tuned.json").read_bytes() == Path("trained.json").read_bytes()
