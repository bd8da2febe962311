"""BOAT gives the tree that sorted lists give, whether its guesses are right or wrong."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from support.tables import from_arrays

from dtcli.data.spread import evenly_spread
from dtcli.learn.boat import growing, guess, top
from dtcli.learn.boat.buckets import BUCKETS, BucketBounds, edges_of
from dtcli.learn.boat.rounding import Rounding
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.greedy import growth, plan
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scores import impurities, score_attributes
from dtcli.learn.greedy.settings import GrowSettings
from dtcli.runtime import budget, scratch

ROWS, SAMPLE = 12_000, 3_000


def table_of(columns, labels):
    return from_arrays(columns, labels.astype(int))


def ordinary(seed, rows=ROWS, classes=2):
    rng = np.random.default_rng(seed)
    x, y = rng.random(rows).round(rng.integers(3, 8)), rng.normal(size=rows) * rng.choice([0.01, 1, 100])
    often_zero = np.where(rng.random(rows) < 0.6, 0, rng.random(rows))
    age, kind = rng.integers(20, size=rows).astype(float), rng.integers(4, size=rows)
    labels = np.where(x < 0.4, (y > 0) & (kind > 0), 1 + (age > 15) * (classes - 1)) % classes
    labels = np.where(rng.random(rows) < 0.05, rng.integers(classes, size=rows), labels)
    return [x, y, often_zero, age, kind], labels


@dataclass
class Seen:
    proved: dict = field(default_factory=dict)  # by node
    second_looks: int = 0


@pytest.fixture
def both_ways(monkeypatch):
    """Grows a table's tree by each method, requires the same bytes, and says what BOAT did."""
    monkeypatch.setattr(guess, "SAMPLE_ROWS", SAMPLE)
    monkeypatch.setattr(guess, "LEAST_SAMPLED", 300)
    monkeypatch.setattr(guess, "LEAST_LEVELS", 0)
    monkeypatch.setattr(scratch, "BLOCK_ROWS", 5_000)
    split, values_up_to, seen = growing.proved_split, TopScan.values_up_to, Seen()

    def watched_split(node):
        found = split(node)
        seen.proved[node.number] = found is not None
        return found

    def watched_look(*arguments):
        seen.second_looks += 1
        return values_up_to(*arguments)

    monkeypatch.setattr(growing, "proved_split", watched_split)
    monkeypatch.setattr(TopScan, "values_up_to", watched_look)

    def grown(table, least_rows, rows, options):
        monkeypatch.setattr(growth, "BOAT_ON_DISK", least_rows)
        monkeypatch.setattr(growth, "BOAT_IN_MEMORY", least_rows)
        tree = growth.grow(Presorted(table, True), GrowSettings(**options), rows, table.weights[rows], rows)
        return [it.tobytes() for it in (tree.counts, tree.first_child, tree.branches, tree.records)]

    def compare(table, rows=None, **options):
        rows = table.all_rows() if rows is None else rows
        assert grown(table, 0, rows, options) == grown(table, np.inf, rows, options)
        return seen

    return compare


OPTIONS = [
    {},
    {"criterion": "gain"},
    {"criterion": "gini", "min_leaf": 40},
    {"average_gain": False, "criterion": "gain", "mdl_correction": False},
    {"nominal_splits": "binary", "midpoints": True, "midpoint_digits": 3},
    {"nominal_splits": "subsets", "tolerances": False, "midpoints": True},
    {"nominal_splits": "groups", "missing": "branch", "least_side": False},
    {"max_depth": 3, "min_gain": 0.01, "min_node": 500, "prefer": ("a4",)},
]


@pytest.mark.parametrize(("seed", "options"), [*enumerate(OPTIONS)])
def test_the_top_of_an_ordinary_table_is_proved(both_ways, seed, options):
    seen = both_ways(table_of(*ordinary(seed, classes=2 + seed % 3)), **options)
    assert sum(seen.proved.values()) >= 3


@pytest.mark.parametrize("criterion", ["gain", "gini"])
def test_many_classes(both_ways, criterion):
    x, y, chance = np.random.default_rng(9).random((3, ROWS))
    labels = np.where(x < 0.5, np.digitize(y, [0.2, 0.3]), np.where(y < 0.9, 3, 4))
    labels = np.where(chance < 0.1, chance * 120, labels)
    assert sum(both_ways(table_of([x, y], labels), criterion=criterion, max_depth=4).proved.values()) >= 3


def test_a_cut_leaves_the_least_side(both_ways):
    x = np.random.default_rng(10).permutation(ROWS) / ROWS
    x[evenly_spread(np.arange(ROWS), SAMPLE)[:20]] = -1 - np.arange(20)
    assert both_ways(table_of([x], x < 0), criterion="gain", midpoints=True, max_depth=1).proved[0]


def test_some_of_the_rows(both_ways):
    table = table_of(*ordinary(1))
    assert both_ways(table, table.all_rows()[np.arange(ROWS) % 3 > 0]).proved[0]


def test_a_table_on_disk_with_only_many_valued_attributes(both_ways, monkeypatch):
    monkeypatch.setattr(budget.Budget, "allowance", 600_000)
    monkeypatch.setattr(budget, "SURELY_FREE", 0)
    columns, labels = ordinary(2)
    assert both_ways(table_of(columns[:3], labels), max_depth=6).proved[0]


def test_the_subtrees_count_together_against_the_budget(both_ways, monkeypatch):
    sizes, table = [], table_of(*ordinary(2))
    monkeypatch.setattr(budget, "expect_tree", sizes.append)
    monkeypatch.setattr(growth, "BOAT_IN_MEMORY", 0)
    rows = table.all_rows()
    tree = growth.grow(Presorted(table), GrowSettings(mdl_correction=False), rows, table.weights, rows)
    assert max(sizes) > 0.9 * tree.size_in_bytes


def test_sorted_rows(both_ways):
    columns, labels = ordinary(3)
    order = np.lexsort([columns[0], labels])
    assert both_ways(table_of([it[order] for it in columns], labels[order])).proved[0]


def test_a_threshold_that_drifts_along_the_table(both_ways):
    x, y = np.random.default_rng(4).random((2, ROWS))
    assert both_ways(table_of([x, y], x > np.linspace(0.3, 0.5, ROWS) ** 2)).proved


@pytest.mark.parametrize("lie", ["attribute", "threshold", "few values"])
def test_a_sample_that_misleads_is_found_out(both_ways, lie):
    rng = np.random.default_rng(5)
    x, y, age = rng.random(ROWS), rng.random(ROWS), rng.integers(10, size=ROWS).astype(float)
    labels = age > 3 if lie == "few values" else x > 0.3
    sampled = evenly_spread(np.arange(ROWS), SAMPLE)
    labels[sampled] = {"attribute": y > 0.5, "threshold": x > 0.7, "few values": age > 6}[lie][sampled]
    assert both_ways(table_of([x, y, age], labels), max_depth=4).proved == {0: False}


def test_a_near_tie_between_attributes_is_left_to_sorted_lists(both_ways):
    x, chance = np.random.default_rng(6).random((2, ROWS))
    twin = x + (np.arange(ROWS) == 7)
    assert both_ways(table_of([twin, x], (x > 0.3) ^ (chance < 0.1)), max_depth=1).proved == {0: False}


@pytest.mark.parametrize("extra", [-1, 0, 1])
def test_a_near_tie_between_distant_cuts_is_left_to_sorted_lists(both_ways, extra):
    x = np.random.default_rng(11).permutation(ROWS).astype(float)
    assert not both_ways(table_of([x], (x >= 3000 + extra) & (x < 9000)), max_depth=1).proved.get(0)


@pytest.mark.parametrize("twins", [False, True])
def test_the_rows_are_scanned_only_if_the_sample_has_clear_winners(both_ways, monkeypatch, twins):
    monkeypatch.setattr(guess, "LEAST_LEVELS", 2)
    columns, labels = ordinary(0)
    assert bool(both_ways(table_of(columns * (1 + twins), labels), max_depth=4).proved) != twins


@pytest.mark.parametrize("seed", range(4))
def test_wide_ties_between_cuts_are_followed(both_ways, monkeypatch, seed):
    """A tie is a share of the node's rows, so this makes it as many bits as on 100 million."""
    monkeypatch.setattr(plan, "EPSILON", 0.01)
    monkeypatch.setattr(top, "SPARE_BUCKETS", 1)
    rng = np.random.default_rng(seed)
    x, y = rng.random((2, ROWS))
    assert both_ways(table_of([x, y], (x > 0.6) ^ (rng.random(ROWS) < 0.05)), midpoints=True).second_looks


@pytest.mark.parametrize("fault", ["missing value", "weight"])
def test_what_the_proof_does_not_cover_goes_to_sorted_lists(both_ways, fault):
    table = table_of(*ordinary(7))
    (table.weights if fault == "weight" else table.columns[1])[5] = 0.5 if fault == "weight" else np.nan
    assert not both_ways(table, max_depth=3).proved


@pytest.mark.parametrize("impurity", [Impurity.ENTROPY, Impurity.GINI])
@pytest.mark.parametrize("classes", [2, 3, 9])
def test_no_cut_beats_the_bound_of_its_bucket(impurity, classes):
    rng = np.random.default_rng(8)
    values = np.sort(rng.normal(size=ROWS).round(3).clip(-1))
    runs = np.cumsum(rng.random(ROWS) < 0.05)  # of one class, so that cuts inside buckets do well
    rows = np.eye(classes)[np.where(values > 0, runs % classes, runs % 7 == 0)]
    edges, counts = edges_of(values[::50]), np.zeros((BUCKETS, classes))
    buckets = np.searchsorted(edges, values)
    np.add.at(counts, buckets, rows)
    left, cuts = rows.cumsum(axis=0), np.flatnonzero(np.diff(values))
    after = impurities(impurity, left) + impurities(impurity, left[-1] - left)
    assert (BucketBounds.of(counts, edges, impurity).at_best[buckets[cuts]] <= after[cuts] + 1e-9).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_growers_sweep_rounds_within_the_bound(seed):
    x, chance = np.random.default_rng(seed).random((2, ROWS))
    labels = (x > 0.9) ^ (chance < 0.2)
    table = table_of([x], labels)
    settings = GrowSettings(mdl_correction=False, midpoints=True)
    scores = score_attributes(plan.Plan(Presorted(table), settings, ROWS), table.all_rows(), table.weights)
    found = scores.candidates[0]
    left = x <= found.split.parameters[0]
    counts = np.array([np.bincount(side) for side in (labels, labels[left], labels[~left])])
    whole, *sides = impurities(Impurity.ENTROPY, counts)
    assert abs(found.gain * ROWS - (whole - sum(sides))) <= Rounding.at(ROWS).fixed < 1e-7
