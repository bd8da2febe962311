import numpy as np
import pytest
from support.binned import bin_rows
from support.tables import from_arrays

from dtcli.learn.gradient.levels import OWN_BINS, with_grouped_levels


def grouped(levels, target):
    table = from_arrays([levels], target)
    rows = table.all_rows()
    return with_grouped_levels(bin_rows(table, rows), table, rows, np.ones(len(rows)))


@pytest.mark.parametrize("numeric", [False, True])
def test_rare_levels_share_a_bin_with_those_that_lean_the_same_way(numeric):
    levels = np.random.default_rng(0).integers(-1, 1000, 12_000)
    binned = grouped(levels, levels % 2 * 1.0 if numeric else levels % 2)
    bin_of = binned.columns[0].bin_of
    assert len(set(bin_of[::2]) & set(bin_of[1::2])) <= 1
    assert ((binned.codes[:, 0] == 0) == (levels < 0)).all()


def test_a_row_s_own_target_doesn_t_show_in_its_code():
    random = np.random.default_rng(0)
    levels, noise = random.integers(0, 2000, 12_000), random.normal(size=12_000)
    binned = grouped(levels, noise)
    codes, final = binned.codes[:, 0], binned.columns[0].codes(levels)
    rare = final > OWN_BINS
    assert (
        abs(np.corrcoef(codes[rare], noise[rare])[0, 1]) < 0.05 < np.corrcoef(final[rare], noise[rare])[0, 1]
    )
