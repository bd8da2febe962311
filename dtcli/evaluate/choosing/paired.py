"""Whether two models differ by more than luck on one set of test rows."""

import numpy as np

from dtcli.data.table import Table
from dtcli.evaluate.choosing.scoring import Scoring
from dtcli.evaluate.metrics.significance import TTest, mcnemar_test, paired_t_test
from dtcli.learn.metrics import ACCURACY
from dtcli.learn.training import counted_rows
from dtcli.learn.tuning.losses import row_losses
from dtcli.model.base import Model

MCNEMAR, PAIRED = "McNemar's exact test", "the paired t-test"


def on_same_rows(first: Model, second: Model, table: Table, scoring: Scoring) -> tuple[str, TTest]:
    """The test that suits, and what it finds of the second's mean loss less the first's.

    McNemar's counts cases that are right or wrong, so it is not for other metrics or relative weights.
    """
    rows, (metric, positive) = counted_rows(table, None), scoring
    before, after = (row_losses(metric, it, table, rows, positive) for it in (first, second))
    differences, weights = np.subtract(after, before, dtype=float), table.weights[rows]
    are_cases = table.counted or bool((weights == 1).all())
    if metric != ACCURACY or not are_cases:
        return PAIRED, paired_t_test(differences, weights, are_cases)
    gained, lost = (round(weights[differences == sign].sum()) for sign in (-1, 1))
    return MCNEMAR, TTest((lost - gained) / float(weights.sum()), np.nan, mcnemar_test(gained, lost))
