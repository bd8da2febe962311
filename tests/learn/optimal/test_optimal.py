"""The search, held to one that tries every tree."""

import math
import signal
import threading
from dataclasses import replace
from functools import cache
from itertools import combinations, count

import numpy as np
import pytest
from support.tables import from_arrays, table

from dtcli.errors import DtreeError
from dtcli.learn.optimal import deepening, exact, orders
from dtcli.learn.optimal.clock import Clock
from dtcli.learn.optimal.learner import OptimalTree
from dtcli.learn.training import TrainingData
from dtcli.model.file.document import dumps, loads
from dtcli.runtime import feedback, threads


def divisions(data):
    """The rows that go one way, for every test that docs/optimal.md allows."""
    found = set()
    for attribute in data.schema.inputs:
        column, missing = data.columns[attribute], data.missing(attribute)
        values = sorted(set(column[~missing & (data.weights > 0)]))
        if column.dtype.kind == "f" or data.schema.attributes[attribute].ordered:
            sets = [values[:size] for size in range(len(values) + 1)]
        else:
            sizes = range(len(values) + 1 if len(values) <= 6 else 2)
            sets = [it for size in sizes for it in combinations(values, size)]
        for chosen in (np.isin(column, it) for it in sets):
            found |= {frozenset(np.flatnonzero(it).tolist()) for it in (chosen, chosen | missing)}
    return found


def exhaustive(data, depth, leaves, min_leaf, costs):
    """The least cost, and the fewest leaves that have it."""
    tests, weights, labels = divisions(data), data.weights.tolist(), data.target.tolist()

    @cache
    def by_leaves(rows, depth):
        best = {
            1: min(sum(weights[row] * column[labels[row]] for row in rows) for column in costs.T.tolist())
        }
        for left in {rows & it for it in tests} - {rows, frozenset()} if depth else ():
            if min(sum(weights[row] for row in it) for it in (left, rows - left)) >= min_leaf - 1e-9:
                for one, first in by_leaves(left, depth - 1).items():
                    for other, second in by_leaves(rows - left, depth - 1).items():
                        best[one + other] = min(best.get(one + other, math.inf), first + second)
        return best

    best = by_leaves(frozenset(np.flatnonzero(data.weights).tolist()), depth)
    return min((round(cost, 7), size) for size, cost in best.items() if size <= leaves)


def small_table(random, rows):
    kinds = [
        lambda: random.normal(size=rows),
        lambda: random.integers(0, 5, rows).astype(float),
        lambda: random.integers(0, random.choice([2, 4, 9]), rows),
    ]
    columns = [kinds[kind]() for kind in random.integers(0, 3, random.integers(1, 4))]
    for column in columns:
        column[1:][random.random(rows - 1) < random.choice([0, 0, 0.2])] = (
            np.nan if column.dtype.kind == "f" else -1
        )
    target = np.append([0, 1], random.integers(0, random.integers(2, 5), rows - 2))
    ones, whole = np.ones(rows), random.integers(0, 4, rows) * 1.0
    weights = [ones, ones, whole, whole / 10, whole * 9001 + 1, random.random(rows)][random.integers(6)]
    weights[0] = weights.max()
    data = from_arrays(columns, target, weights)
    first = replace(data.schema.attributes[0], ordered=columns[0].dtype.kind == "i" and random.random() < 0.3)
    return replace(data, schema=replace(data.schema, attributes=(first, *data.schema.attributes[1:])))


def noisy(rows, seed=1):
    """The class is whether two numbers have the same sign, one time in ten wrongly."""
    random = np.random.default_rng(seed)
    columns = list(random.normal(size=(4, rows)).round(2))
    return from_arrays(columns, ((columns[0] > 0) ^ (columns[1] > 0) ^ (random.random(rows) < 0.1)) * 1)


def optimum(data, **options):
    return OptimalTree(prune="none", **options).train(data)


@pytest.mark.parametrize("seed", range(120))
def test_it_is_the_smallest_of_the_best_trees(seed):
    random = np.random.default_rng(seed)
    depth = int(random.choice([1, 2, 2, 3, 3, 3, 4]))
    data = small_table(random, int(random.integers(6, [0, 60, 36, 17, 11][depth])))
    classes, options = len(data.schema.classes), {"max_depth": depth}
    costs = 1 - np.eye(classes)
    if random.random() < 0.3:
        costs *= random.integers(0, 7, costs.shape) / 2
        costs[0, 1] = 1
        options["cost_matrix"] = costs.tolist()
    leaves = int(random.integers(1, 2**depth + 1)) if random.random() < 0.4 else 99
    min_leaf = float(random.choice([0, 0, 2, 3.5]) * data.weights.max() / 1.5)

    model = loads(dumps(optimum(data, max_leaves=leaves, min_leaf=min_leaf, **options)))
    cost = (costs[data.target, model.predict(data)] * data.weights).sum()
    least, size = exhaustive(data, depth, leaves, min_leaf, costs)
    assert (cost, model.leaves) == (pytest.approx(least, abs=1e-6), size)
    assert model.tree.depths.max() <= depth
    search = model.settings["search"]
    assert search["proved"]
    assert search["loss"] == search["lower_bound"] == pytest.approx(cost, abs=1e-6)


def test_it_finds_what_greedy_growth_misses():
    data = table(
        "noise,a,b,class",
        *(f"{a ^ b and n},{a},{b},c{a ^ b}" for a in (0, 1) for b in (0, 1) for n in (0, 1)),
    )
    model = optimum(data, max_depth=2)
    assert (model.tested_attributes(), model.loss(data, data.all_rows())) == ([1, 2], 0)


@pytest.mark.parametrize("options", [{}, {"max_leaves": 6}, {"min_leaf": 4}])
def test_threads_and_starting_trees_change_nothing(options, monkeypatch):
    data = noisy(70)
    with threads.limit(1):
        expected = dumps(optimum(data, **options))
    monkeypatch.setattr(deepening, "_greedy", lambda *_: None)
    with threads.limit(4):
        assert dumps(optimum(data, **options)) == expected


def test_a_sample_only_gives_a_starting_tree(monkeypatch):
    data = noisy(200)
    expected = dumps(optimum(data, max_depth=2, min_leaf=3))
    monkeypatch.setattr(deepening, "SAMPLE", 10)
    assert dumps(optimum(data, max_depth=2, min_leaf=3)) == expected


def test_held_out_rows_choose_the_size():
    data = noisy(300)
    assert optimum(data).leaves > 4
    assert OptimalTree().train(data).size() == {"leaves": 4, "nodes": 7, "depth": 2}


def test_copies_of_a_row_in_one_group_are_not_held_out_from_each_other():
    random = np.random.default_rng(3)
    rows = np.repeat(np.arange(24, dtype=np.int32), 10)
    data = from_arrays(list(random.normal(size=(3, 24))), random.integers(0, 2, 24)).take(rows)
    assert OptimalTree().train(replace(data, groups=rows)).leaves < OptimalTree().train(data).leaves


@pytest.mark.parametrize("lines", [["1,a"], ["1,a", "2,a"], ["1,a", "1,b", "1,a"], ["?,a", "?,b"]])
def test_with_nothing_to_learn_it_is_a_leaf(lines):
    data = table("x,class", *lines)
    assert optimum(data).leaves == OptimalTree().train(data).leaves == 1


def test_balanced_classes_count_alike():
    data = table("x,class", "1,a", "1,a", "1,a", "1,a", "2,a", "2,a", "2,b")
    assert optimum(data).leaves == 1
    assert optimum(data, class_weights="balanced").settings["search"]["loss"] == pytest.approx(2 * 7 / 12)


def test_out_of_time_it_gives_the_greedy_tree_and_says_so():
    data, notes = noisy(200), []
    with feedback.notes_to(notes.append):
        model = optimum(data, time_limit=1e-9)
    search = model.settings["search"]
    assert model.leaves > 2
    assert search["loss"] == model.loss(data, data.all_rows()) > search["lower_bound"]
    assert not search["proved"]
    assert "--time-limit" in notes[0]


def test_ctrl_c_gives_the_best_so_far_but_ends_a_fold(monkeypatch, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def left(clock):
        if threading.active_count() > before and not clock.interrupted:  # a search is under way
            signal.raise_signal(signal.SIGINT)
        return float(not clock.interrupted)

    data, before = noisy(1500), threading.active_count()
    monkeypatch.setattr(Clock, "left", property(left))
    model = optimum(data, max_depth=5)
    search = model.settings["search"]
    assert not search["finished"]
    assert search["lower_bound"] < search["loss"] == model.loss(data, data.all_rows())
    with pytest.raises(KeyboardInterrupt):
        OptimalTree(max_depth=5).fit(TrainingData(data), data.all_rows())


@pytest.mark.parametrize("batches", [3, 12, 24])
def test_the_bound_of_a_search_that_was_cut_short_holds(batches, monkeypatch):
    def take(search, solver):
        if (taken := real(search, solver)) and search.depth == 3:
            search.stop[0] = next(counter) >= batches
        return taken

    data, real, counter = noisy(150), exact._Search.take, count()
    least = optimum(data).settings["search"]["loss"]
    monkeypatch.setattr(exact._Search, "take", take)
    with threads.limit(1):
        search = optimum(data).settings["search"]
    assert not search["finished"]
    assert search["lower_bound"] <= least <= search["loss"]


def test_too_many_tests_are_refused(monkeypatch):
    monkeypatch.setattr(orders, "MOST_RANKS", 100)
    with pytest.raises(DtreeError, match="such as 'a0' with --ignore"):
        optimum(from_arrays([np.arange(40)], np.arange(40) % 2))
