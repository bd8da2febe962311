from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support.binned import bin_rows
from support.tables import from_arrays, random_table

from dtcli.learn.gradient import bundles, run
from dtcli.learn.gradient.binning import coded
from dtcli.learn.gradient.boosting import FoldWeights, boost
from dtcli.learn.gradient.kernels.histograms import add_rows
from dtcli.learn.gradient.settings import BoostSettings
from dtcli.model.boosted.kernels import exact
from dtcli.runtime import threads

RANDOMISED = BoostSettings(rounds=10, max_leaves=8, row_share=0.7, column_share=0.7, cuts=3, noise=0.5)


def binned_rows(table, **binning):
    """The first arguments of `boost`."""
    rows = table.labelled()
    return (
        bin_rows(table, rows, **binning),
        table.target[rows],
        table.weights[rows],
        len(table.schema.classes),
    )


def groupings(column, codes):
    """Every way to send some of the bins left."""
    if column.ordered:
        for cut, missing in product(range(column.size), [False, True]):
            yield np.where(codes == 0, missing, codes <= cut)
    else:
        for sides in product([False, True], repeat=column.size):
            yield np.array(sides)[codes]


def plain_tree(binned, gradients, hessians, settings):
    """Each row's answer, from best-first growth with no histograms."""

    def saving(rows):
        return gradients[rows].sum() ** 2 / (hessians[rows].sum() + settings.l2)

    def splits(at, rows):
        for column, codes in zip(binned.columns, binned.by_column, strict=True):
            for left in groupings(column, codes):
                sides = [rows & left, rows & ~left]
                least = max(settings.least_hessian, settings.least_weight)  # a hessian is a weight here
                if min(hessians[side].sum() for side in sides) >= least:
                    yield sum(map(saving, sides)) - saving(rows), at, sides

    leaves = [np.ones(len(binned), bool)]
    while len(leaves) < settings.max_leaves:
        _, at, sides = max((it for leaf in enumerate(leaves) for it in splits(*leaf)), key=lambda it: it[0])
        leaves[at : at + 1] = sides
    return sum(rows * -gradients[rows].sum() / (hessians[rows].sum() + settings.l2) for rows in leaves)


@pytest.mark.parametrize("seed", range(6))
def test_trees_equal_a_plain_search_of_every_split(seed):
    random = np.random.default_rng(seed)
    numbers = [np.where(random.random(120) < 0.2 * k, np.nan, random.normal(size=120)) for k in range(4)]
    levels = random.integers(-1, 4, 120)
    target = np.nan_to_num(numbers[1], nan=1) + levels % 2 + np.isnan(numbers[2]) + random.normal(size=120)
    binned, target, weights, _ = binned_rows(
        from_arrays([*numbers, levels], target, random.random(120) + 0.5), most_bins=6
    )
    settings = BoostSettings(
        rounds=2,
        learning_rate=0.5,
        max_leaves=5,
        l2=1e-6,
        level_l2=0,
        least_hessian=0.1,
        least_weight=seed % 3 * 6,
    )

    expected = np.full(120, np.average(target, weights=weights))
    for _ in range(2):
        expected += 0.5 * plain_tree(binned, weights * (expected - target), weights, settings)

    assert boost(binned, target, weights, 0, settings).predict(binned.codes)[:, 0] == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_chances_equal_scikit_learns(classes):
    ensemble = pytest.importorskip("sklearn.ensemble")
    random = np.random.default_rng(classes)
    numbers = random.integers(0, 12, (600, 3)).astype(float)
    target = (numbers[:, 0] + numbers[:, 1] + random.integers(0, 12, 600)).astype(int) * classes // 34
    weights = random.random(600) + 0.5
    peer = ensemble.HistGradientBoostingClassifier(
        max_iter=5, max_leaf_nodes=4, min_samples_leaf=1, l2_regularization=1
    )
    binned, *rest = binned_rows(from_arrays(list(numbers.T), target, weights))

    booster = boost(binned, *rest, BoostSettings(rounds=5, max_leaves=4, least_hessian=1e-3))

    assert booster.predict(binned.codes) == pytest.approx(
        peer.fit(numbers, target, weights).predict_proba(numbers), abs=1e-5
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_threads_change_nothing(seed, monkeypatch):
    monkeypatch.setattr(run, "LEAST_SHARD", 5)
    monkeypatch.setattr(run, "WORTH_THREADS", 5)
    settings = replace(RANDOMISED, draws=seed % 2 * 1000, least_weight=seed % 3)
    monkeypatch.setattr(run, "BLOCK", 64)
    binned, *rest = binned_rows(random_table(seed))
    answers = set()
    for jobs in 1, 2, 3:
        with threads.limit(jobs):
            answers.add(boost(binned, *rest, settings).predict(binned.codes).tobytes())
    assert len(answers) == 1


@pytest.mark.parametrize(("seed", "numeric"), list(product(range(4), [False, True])))
def test_monotone_columns_hold_for_every_possible_row(seed, numeric):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(2, 300))
    levels = random.integers(-1, 3, 300)
    signal = x - y + 2 * np.sin(3 * x * y) + levels + random.normal(size=300)
    x[:30] = np.nan
    binned, *rest = binned_rows(
        from_arrays([x, y, levels], signal if numeric else (signal > 0).astype(int)), most_bins=12
    )
    sizes = [column.size for column in binned.columns]
    grid = np.array(list(product(*map(range, sizes))), np.uint8)

    def steps(monotone):
        booster = boost(binned, *rest, replace(RANDOMISED, rounds=30), monotone, seed)
        answers = booster.predict(grid)[:, -1].reshape(sizes)
        return np.append(np.diff(answers[1:], axis=0), -np.diff(answers[:, 1:], axis=1))

    constrained = steps(np.array([1, -1, 0]))
    assert steps(None).min() < 0 <= constrained.min() < constrained.max()


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_weight_counts_as_so_many_copies(classes):
    random = np.random.default_rng(classes)
    x, counts = random.integers(0, 6, (2, 200)).astype(float), random.integers(0, 4, 200)
    signal = x[0] + x[1] + random.normal(size=200)
    table = from_arrays(list(x), signal.astype(int) % classes if classes else signal)
    binned, target, _, _ = binned_rows(table)
    copies = np.repeat(table.all_rows(), counts)
    settings = BoostSettings(rounds=5, max_leaves=4)

    weighted = boost(binned, target, counts * 1.0, classes, settings)
    copied = boost(
        coded(binned.columns, table, copies), target[copies], np.ones(len(copies)), classes, settings
    )

    assert weighted.predict(binned.codes) == pytest.approx(copied.predict(binned.codes), abs=1e-5)


def test_values_that_training_never_met_go_the_heavier_way():
    for column in np.repeat([0, 1], [30, 10]), np.repeat([1.0, 0.0], [30, 10]):
        binned, *rest = binned_rows(from_arrays([column], np.repeat([0.0, 1.0], [30, 10])))
        booster = boost(binned, *rest, BoostSettings(rounds=3))
        assert booster.predict(np.zeros((1, 1), np.uint8)) == booster.predict(binned.codes[:1])


def test_the_rounds_end_where_held_out_rows_lose_least():
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    binned, target, weights, _ = binned_rows(from_arrays([x], x + random.normal(size=300)))
    test = np.arange(300) % 3 == 0
    fold = FoldWeights(weights * ~test, weights * test)

    def answers(rounds):
        return boost(binned, target, fold.train, 0, BoostSettings(rounds)).predict(binned.codes)[:, 0]

    best = min(range(5, 60, 5), key=lambda rounds: np.square(answers(rounds) - target)[test].sum())
    stopped = boost(binned, target, weights, 0, BoostSettings(1000), folds=[fold])
    assert stopped.rounds == best
    assert len(stopped.trees[0].ends) == best


@pytest.mark.parametrize("seed", range(4))
def test_columns_that_share_a_byte_give_the_same_trees(seed, monkeypatch):
    random = np.random.default_rng(seed)
    columns = [random.integers(-(k % 2), k % 5 + 1, 300) for k in range(9)] + [random.random(300).round(1)]
    binned, *rest = binned_rows(from_arrays(columns, sum(columns) + random.normal(size=300)))
    counts, answers = [], []
    for rows_per_bin in 1, 1000:
        monkeypatch.setattr(bundles, "ROWS_PER_BIN", rows_per_bin)
        counts.append(bundles.bundled(binned).codes.shape[1])
        answers.append(boost(binned, *rest, RANDOMISED).predict(binned.codes).tobytes())
    assert counts[0] < 5 < counts[1]
    assert answers[0] == answers[1]


def test_drawn_rows_stand_for_them_all():
    x = np.arange(20_000) % 2
    target = (np.random.default_rng(0).random(len(x)) < np.where(x, 0.3, 0.02)).astype(int)
    binned, *rest = binned_rows(from_arrays([x], target))

    def chances(draws):
        return boost(binned, *rest, BoostSettings(20, 0.3, draws=draws)).predict(binned.codes[:2])[:, 1]

    assert (chances(4000) != chances(0)).all()
    assert chances(4000) == pytest.approx([target[::2].mean(), target[1::2].mean()], rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_leaves_weigh_what_their_rows_do_and_no_less_than_asked(seed):
    random = np.random.default_rng(seed)
    x, levels = (
        np.where(random.random(600) < 0.1, np.nan, random.normal(size=600)),
        random.integers(-1, 60, 600),
    )
    table = from_arrays([x, levels], (levels % 3 + (x > 1)) % 3, random.random(600) + 0.5)
    binned, target, weights, classes = binned_rows(table)
    trees = boost(binned, target, weights, classes, replace(RANDOMISED, least_weight=25)).trees[0]

    for moves, found in zip(np.split(trees.moves, trees.ends[:-1]), trees.weights, strict=True):
        leaves = np.zeros(600, int)
        for old, new, column, first, others in moves:
            leaves[(leaves == old) & ((binned.by_column[column] - first) % 256 <= others)] = new
        assert found == pytest.approx(np.bincount(leaves, weights, len(found)))
        assert found[: leaves.max() + 1].min() >= 25


def test_histograms_sum_each_bins_rows():
    binned, *_ = binned_rows(random_table(3))
    values, rows = (
        np.random.default_rng(0).random((len(binned), 3)),
        np.arange(0, len(binned), 2, dtype=np.int32),
    )
    histogram, expected = np.zeros((2, binned.starts[-1], 3))
    np.add.at(expected, binned.starts[:-1] + binned.codes[rows], values[rows, None])
    add_rows(*map(memoryview, (binned.codes, binned.starts, rows, values, histogram)))
    assert histogram == pytest.approx(expected)


def test_exp_and_log_equal_numpys():
    powers, out = np.linspace(-40, 40, 321), np.empty(321)
    exact.exp_all(powers.data, out.data)
    assert out == pytest.approx(np.exp(powers), rel=1e-10, abs=0)
    exact.log_all(np.exp(powers).data, out.data)
    assert out == pytest.approx(powers, abs=1e-12)
