"""Contributions are held to Shapley's own formula, over every set of players."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from support.tables import random_table

import dtcli
from dtcli.data.schema import Attribute, Schema
from dtcli.data.table import Table
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.cells import Cells
from dtcli.model.kernels.router import Router
from dtcli.model.splits import SplitKind
from dtcli.model.tree import Tree
from dtcli.model.tree_model import TreeModel
from dtcli.runtime import threads
from dtcli.shapley.explainer import ShapleyExplainer
from dtcli.shapley.quadrature import quadrature


def sample(seed, classes):
    random = np.random.default_rng(seed)
    x, y, z = random.normal(size=(3, 150))
    colour = random.choice([*"abcde"], 150, p=[0.4, 0.3, 0.2, 0.07, 0.03])
    signal = x + 3 * np.sin(y) * (colour < "c") + (colour == "b") + random.normal(size=150) / 3
    frame = pd.DataFrame({"x": x, "y": 10 * y, "near_x": x + z / 2, "colour": colour})
    frame = frame.mask(random.random(frame.shape) < 0.15)
    return frame.assign(
        target=pd.qcut(signal, classes, [*"pqr"][:classes]).astype(str) if classes else signal
    )


def table_of(model, frame):
    return model._answers(frame, {}).tables[0]


def shapley_values(member, table, row, column):
    """The base, and a value for each attribute."""
    tree, values = member.tree, np.zeros(len(table.columns))
    router, decisions = Router(tree, Cells.plain(table, member.tested_attributes())), {}
    nodes, starts = tree.test_records()
    for node in np.flatnonzero(tree.branches):
        tests = tree.tests(node)
        for test, branch in zip(tests, router.answers(memoryview(starts[nodes == node]), row), strict=True):
            if branch >= 0 and node not in decisions:
                test = tests[0] if test.kind == SplitKind.ALWAYS else test
                decisions[node] = ((node, test) if test.kind == SplitKind.OBLIQUE else test.attribute), branch

    @cache
    def worth(known, node=0):
        if not (children := tree.children(node)):
            return member.answers[node, column]
        player, branch = decisions.get(node, (None, None))
        if player in known:
            return worth(known, children[branch])
        weights = tree.weights[children]
        return np.average([worth(known, it) for it in children], weights=weights if weights.any() else None)

    players = {player for player, _ in decisions.values()}
    for player in players:
        value = sum(
            (worth(frozenset({*known, player})) - worth(frozenset(known))) / comb(len(players) - 1, size)
            for size in range(len(players))
            for known in combinations(players - {player}, size)
        )
        terms = {player: 1} if isinstance(player, int) else dict(player[1].terms())
        moves = {
            at: abs(it) * np.ptp(member.schema.attributes[at].range or (0, 1)) for at, it in terms.items()
        }
        for at, move in moves.items():
            values[at] += value / len(players) * move / sum(moves.values())
    return worth(frozenset()), values[member.schema.inputs]


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (3, {"prune": "none"}),
        (2, {"laplace": True}),
        (2, {"algorithm": "cart", "prune": "none"}),
        (3, {"missing": "fill"}),
        (2, {"algorithm": "oc1", "max_depth": 3, "prune": "none"}),
        (2, {"algorithm": "compact"}),
        (0, {"algorithm": "cart"}),
        (3, {"bag": 3}),
        (0, {"algorithm": "cart", "forest": 2, "max_depth": 5}),
        (2, {"boost": 3}),
    ],
    ids=str,
)
def test_contributions_are_shapley_values_and_add_up_to_the_answer(classes, options):
    frame = sample(classes, classes)
    trained = dtcli.train(frame, **options)
    model, table = trained.learnt, table_of(trained, frame)
    found = ShapleyExplainer(model).explain(table)

    assert found.totals == pytest.approx(model.probabilities(table)[table.all_rows(), found.explained])
    assert np.abs(found.values).max() > 0.01
    for row in range(8):
        by_tree = [shapley_values(it, table, row, found.explained[row]) for it in model.trees]
        bases, values = zip(*by_tree, strict=True)
        assert found.base[row] == pytest.approx(np.average(bases, weights=model.votes))
        assert found.values[row] == pytest.approx(np.average(values, 0, model.votes), abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_patterns_give_what_the_walk_does(seed):
    table = random_table(seed, rows=700)
    options = [{"prune": "none"}, {"nominal_splits": "binary"}, {"numeric_splits": "intervals"}][seed % 3]
    explainer = ShapleyExplainer(GreedyTree(mdl_correction=False, **options).train(table))
    ((game, _),) = explainer.games
    assert game.has_patterns and game.depth > 1
    by_patterns = explainer.explain(table).values

    game.has_patterns = False
    assert explainer.explain(replace(table)).values == pytest.approx(by_patterns, abs=1e-13)


def test_a_rows_values_do_not_depend_on_the_other_rows():
    table = random_table(2, rows=500, gaps=0.1)
    for options in {}, {"nominal_splits": "subsets"}:
        explainer = ShapleyExplainer(GreedyTree(mdl_correction=False, **options).train(table))
        together, rows = explainer.explain(table).values, table.all_rows()
        for chosen in rows[:0], rows[7:8], rows[::3]:
            assert np.array_equal(explainer.explain(table.take(chosen)).values, together[chosen])


def chain(depth, attributes):
    """Each test has a leaf that answers 0 on its left. The last leaf of all answers 1."""
    size = 2 * depth + 1
    branches = np.where((np.arange(size) % 2 == 0) & (np.arange(size) < size - 1), 2, 0).astype(np.int32)
    counts = np.zeros((size, 3))
    counts[:, 0], counts[-1, 1] = 1, 1
    starts = np.arange(size, dtype=np.int32) // 2 * 4
    records = np.array([[SplitKind.CUTS, level % attributes, 1, 0] for level in range(depth)], float).ravel()
    links = (
        np.arange(1, size + 1, dtype=np.int32),
        branches,
        starts * (branches > 0),
        (starts + 4) * (branches > 0),
    )
    schema = Schema(tuple(Attribute(f"a{at}", "numeric") for at in range(attributes + 1)), attributes)
    return TreeModel(schema, Tree(counts, *links, records, regression=True))


@pytest.mark.parametrize(("depth", "attributes"), [(3000, 3), (200, 200), (150, 3), (24, 24), (25, 25)])
def test_attributes_that_are_all_needed_share_equally_at_any_depth(depth, attributes):
    model = chain(depth, attributes)
    table = Table(model.schema, (np.ones(1),) * (attributes + 1), np.ones(1))

    assert ShapleyExplainer(model).explain(table).values[0] == pytest.approx(
        [(1 - 0.5**depth) / attributes] * attributes, 1e-10
    )


def test_a_tree_of_one_leaf_is_all_base():
    model = chain(1, 1)
    model = replace(model, tree=model.tree.cut(np.ones(3, bool)))
    found = ShapleyExplainer(model).explain(Table(model.schema, (np.ones(1),) * 2, np.ones(1)))

    assert found.values.tolist() == [[0]]
    assert found.totals == model.answers[0]


def test_the_number_of_threads_changes_nothing():
    frame = sample(5, 3)
    model = dtcli.train(frame, forest=3)
    with threads.limit(1):
        alone = model.contributions(frame)
    with threads.limit(7):
        assert model.contributions(frame).equals(alone)


@pytest.mark.parametrize("count", [1, 2, 7, 300])
def test_quadrature_is_exact_up_to_its_degree(count):
    points, weights = quadrature(count)

    assert weights @ points ** (2 * count - 1) == pytest.approx(1 / (2 * count), 1e-11)


@pytest.mark.parametrize(("classes", "positive"), [(0, None), (2, "p"), (2, "q"), (3, "r"), (3, None)])
def test_boosted_contributions_are_shapley_values_and_add_up_to_the_score(classes, positive):
    frame = sample(classes, classes)
    trained = dtcli.train(frame, gradient_boost=4)
    model, table = trained.learnt, table_of(trained, frame)
    found = ShapleyExplainer(model, positive).explain(table)
    outputs = found.explained * (classes == 3)
    signs = np.where((classes == 2) & (found.explained == 0), -1, 1)

    assert found.totals == pytest.approx(signs * model.scores(table)[table.all_rows(), outputs])
    assert np.abs(found.values).max() > 0.01
    for row in range(5):
        trees = [it for it, output in zip(model.trees, model.outputs, strict=True) if output == outputs[row]]
        values = sum(shapley_values(it, table, row, 0)[1] for it in trees)
        assert found.values[row] == pytest.approx(signs[row] * values, abs=1e-12)
