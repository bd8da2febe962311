from dataclasses import replace

import numpy as np
import pytest
from support.binned import bin_rows
from support.tables import from_arrays, random_table

from dtcli.learn.gradient import binning
from dtcli.learn.gradient.binning import binnings, coded
from dtcli.model.boosted.bins import MISSING_BIN


def binned_column(values, **options):
    table = from_arrays([values], np.zeros(len(values), int))
    binned = bin_rows(table, table.all_rows(), **options)
    return binned.columns[0], binned.codes[:, 0]


@pytest.mark.parametrize("seed", range(12))
def test_a_cut_between_bins_is_a_threshold_on_the_values(seed):
    table = random_table(seed)
    most = [3, 20, 255][seed % 3]
    binned = coded(binnings(table, table.all_rows()[::2], most), table, table.all_rows())
    assert np.array_equal(binned.by_column, binned.codes.T)
    for column, codes in zip(binned.columns, binned.by_column, strict=True):
        values, missing = table.columns[column.attribute], table.missing(column.attribute)
        assert codes.max() < column.size
        assert (codes[missing] == MISSING_BIN).all()
        if column.ordered:
            assert column.size <= most + 1
            assert np.array_equal(codes[~missing], 1 + (values[~missing, None] > column.thresholds).sum(1))


def test_few_values_are_cut_halfway():
    column, codes = binned_column(np.array([4, 1, np.nan, 2, 2]))
    assert (column.thresholds.tolist(), codes.tolist()) == ([1.5, 3], [3, 1, 0, 2, 2])


def test_neighbouring_and_huge_numbers_are_told_apart():
    values = np.array(
        [-1.7e308, 1.0, np.nextafter(1, 2), np.nextafter(np.nextafter(1, 2), 2), 1.6e308, 1.7e308]
    )
    assert binned_column(values)[1].tolist() == [1, 2, 3, 4, 5, 6]


def test_a_common_value_leaves_the_other_bins_to_the_rest():
    _, codes = binned_column(np.append(np.zeros(9000), np.arange(1.0, 1001)), most_bins=50)
    assert codes.max() >= 45
    assert np.bincount(codes)[2:].max() <= 30


def test_a_sample_does_not_keep_time_with_a_cycle(monkeypatch):
    monkeypatch.setattr(binning, "SAMPLE", 100)
    assert binned_column(np.arange(1000.0) % 10)[0].size == 11


def test_rare_levels_share_a_bin_and_unseen_ones_count_as_missing():
    column, _ = binned_column(np.array([0, 1, 1, 1, 3, 4, 4, 4, -1]), least_level=3)
    assert column.bin_of.tolist() == [3, 1, MISSING_BIN, 3, 2]
    assert column.values_in([1, 3]) == [0, 1, 3]


def test_more_levels_than_bins_keep_the_commonest():
    column, _ = binned_column(np.append(np.arange(1000), [999] * 5), least_level=1)
    assert column.size == 256
    assert column.values_in([column.bin_of[999]]) == [999]


def test_ordered_levels_keep_their_order():
    table = from_arrays([np.array([0, 4, 2, -1])], np.zeros(4, int))
    first, target = table.schema.attributes
    table = replace(table, schema=replace(table.schema, attributes=(replace(first, ordered=True), target)))
    binned = bin_rows(table, table.all_rows())
    assert binned.columns[0].thresholds.tolist() == [1.5, 3.5]
    assert binned.codes[:, 0].tolist() == [1, 3, 2, MISSING_BIN]


@pytest.mark.parametrize("scale", [1e-20, 1, 1e5, 1e300])
def test_rounded_bins_stay_in_order_and_about_equal(scale):
    values = np.random.default_rng(0).uniform(-1, 1, 20_000) * scale
    table = from_arrays([values], values)
    (binning,) = binnings(table, table.all_rows(), rounded=True)
    assert (np.diff(binning.thresholds) > 0).all()
    assert np.bincount(binning.codes(values)).max() < 2.1 * 20_000 / 255
    if 1 <= scale <= 1e5:
        assert {-scale / 2, 0, scale / 10} <= set(binning.thresholds)
