import pytest

import dtcli

ROWS = [{"x": x, "y": y} for x, y in [(1, "a"), (2, "a"), (8, "b"), (9, "b"), (None, "b"), (None, "b")]]


@pytest.mark.parametrize(
    ("outline", "counts"),
    [("x <= 5\nx > 5 or missing\n", [[2, 0], [0, 4]]), ("x is known\nx is missing\n", [[2, 2], [0, 2]])],
)
def test_an_outline_may_say_which_branch_missing_values_join(outline, counts):
    model = dtcli.train(ROWS, outline=outline)

    assert model.learnt.tree.counts[1:].tolist() == counts
    assert dtcli.train(ROWS, outline=model.export()).export() == model.export()


def test_missing_values_take_only_one_branch():
    with pytest.raises(dtcli.DtreeError, match=r"line 2: .*missing values already"):
        dtcli.train(ROWS, outline="x <= 5 or missing\nx > 5 or missing\n")


def test_values_left_out_of_single_sets_get_leaves_unless_the_outline_says_only(datasets):
    def leaves(ending):
        outline = f"outlook in {{sunny}}{ending}\noutlook in {{rainy}}{ending}\n"
        return dtcli.train(datasets / "weather.arff", outline=outline).learnt.leaves

    assert (leaves(""), leaves(" only")) == (3, 2)


@pytest.mark.parametrize(("ending", "leaves"), [("", 3), (" only", 2)])
def test_values_left_out_of_a_lone_set_stay_apart_from_missing_ones(datasets, ending, leaves):
    outline = f"outlook in {{sunny, rainy}}{ending}\noutlook is missing\n"
    assert dtcli.train(datasets / "weather.arff", outline=outline).learnt.leaves == leaves
