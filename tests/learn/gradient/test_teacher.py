from dataclasses import replace

import numpy as np
import pytest
from support.binned import bin_rows
from support.tables import from_arrays, random_table

from dtcli.learn.gradient import teacher


def taught(table):
    """The teacher, and its answers for the table's rows."""
    rows = table.labelled()
    binned = bin_rows(table, rows)
    booster = teacher.fit_teacher(table, rows, binned, table.weights[rows])
    return booster, booster.predict(binned.codes)


@pytest.mark.parametrize("seed", range(8))
def test_chances_are_above_zero_and_sum_to_one(seed):
    _, chances = taught(random_table(seed))
    assert chances.min() > 0
    assert chances.sum(axis=1) == pytest.approx(1)


def test_a_clean_class_is_learnt_and_noise_is_not():
    random = np.random.default_rng(0)
    x = random.normal(size=(4, 400))
    clean = (x[0] * x[1] > 0).astype(int)
    assert taught(from_arrays(list(x), clean))[1][np.arange(400), clean].mean() > 0.85
    assert taught(from_arrays(list(x), random.permutation(clean)))[1][:, 1].std() < 0.08


def test_a_class_that_belongs_to_the_group_is_not_learnt_by_heart():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(100, dtype=np.int32), 4)
    table = from_arrays(list(random.normal(size=(4, 100))[:, groups]), random.integers(0, 2, 100)[groups])
    assert taught(replace(table, groups=groups))[0].rounds <= 20 < taught(table)[0].rounds


def test_the_latest_rows_are_learnt_from_too():
    times = np.arange(300.0)
    target = times % 2 + 10 * (times >= 280)
    _, answers = taught(replace(from_arrays([times, times % 2], target), times=times))
    assert answers[290:].min() > 1.5  # no earlier row is above 1


def test_a_table_of_counts_is_held_out_by_the_case():
    table = from_arrays([np.array([0, 0, 1, 1])], np.array([0, 1, 0, 1]), np.array([900.0, 100, 300, 700]))
    assert taught(replace(table, counted=True))[1][:, 1] == pytest.approx([0.1, 0.1, 0.7, 0.7], abs=0.02)


def test_a_class_with_no_rows_has_no_chance():
    _, chances = taught(from_arrays([np.repeat([0.0, 1.0], 20)], np.repeat([1, 3], 20)))
    assert not chances[:, [0, 2]].any()
    assert chances[0, 1] > 0.9 < chances[-1, 3]


@pytest.mark.parametrize("rows", [1, 2, 30])
@pytest.mark.parametrize("columns", [[], [np.nan], [1.0], [-1], [0]])
@pytest.mark.parametrize(("target", "answer"), [(0, 1), (2.5, 2.5)])
def test_a_table_with_nothing_to_learn_gives_its_class(rows, columns, target, answer):
    table = from_arrays([np.full(rows, value) for value in columns], np.full(rows, target))
    assert taught(table)[1].tolist() == [[answer]] * rows


@pytest.mark.parametrize("unit", [1e-305, 1e307])
def test_a_numbers_unit_does_not_matter(unit):
    x = np.random.default_rng(0).normal(size=100)
    assert taught(from_arrays([x], x * unit))[1] / unit == pytest.approx(taught(from_arrays([x], x))[1])
