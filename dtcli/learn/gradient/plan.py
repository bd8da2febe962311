"""The defaults of --gradient-boost, which follow from the size of the table and the number of rounds."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from dtcli.data import sampling
from dtcli.data.table import Ints, Table
from dtcli.learn.gradient.settings import BoostSettings

if TYPE_CHECKING:
    from dtcli.learn.gradient.learner import GradientBoosting

ROWS_PER_ROUND = 200  # with so many, the rounds can't overfit, so no rows are held out


class Plan(NamedTuple):
    settings: BoostSettings
    parts: int  # into which the rows are divided
    folds: int  # how many of those are held out in turn, to choose the number of rounds


def plan_for(learner: "GradientBoosting", table: Table, rows: Ints) -> Plan:
    rounds, size = learner.gradient_boost or 1, sampling.cases(table, rows)
    large = size / (size + 5000)
    settings = BoostSettings(
        rounds=rounds,
        learning_rate=min(15 / rounds, 0.5) if rounds < 300 else 0.05,
        patience=50,
        max_leaves=31,
        max_depth=6 + size // 1000,
        least_hessian=0.1,
        l2=3.0,
        level_l2=3.0,
        row_share=1.0 if table.counted else 0.8,
        column_share=0.6 + 0.4 * large,
        node_share=0.6 + 0.4 * large,
        cuts=min(1 + size // 500, 255),
        noise=1 - large,
    )
    given = {
        "learning_rate": learner.learning_rate,
        "max_leaves": learner.max_leaves,
        "max_depth": learner.max_depth,
        "least_weight": learner.min_leaf,
    }
    settings = replace(settings, **{name: it for name, it in given.items() if it is not None})
    return Plan(settings, 5, 0 if size > ROWS_PER_ROUND * rounds else min(1 + 5000 // size, 5))
