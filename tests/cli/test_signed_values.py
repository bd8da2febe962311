"""A value such as <0 is quoted wherever it follows a sign, and left as it is in JSON."""

import pytest

ROWS = ["<0,yes,good", "<0,no,bad", "more,yes,bad", "more,no,bad", "more,yes,bad"]


@pytest.fixture(autouse=True)
def accounts(tmp_path):
    (tmp_path / "a.csv").write_text("\n".join(["balance,job,risk", *ROWS * 4]), "utf-8")


def test_the_pruning_trace_quotes_it(dtree):
    dtree("train", "a.csv", "--root", "balance", "-U", "-o", "a.json")

    trace = dtree("prune", "a.json", "--trace").stdout

    assert 'balance = "<0": job' in trace and "= <0" not in trace
    assert '"balance = <0"' in dtree("prune", "a.json", "--trace", "--format", "json").stdout
