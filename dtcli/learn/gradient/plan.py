"""The defaults of --gradient-boost, which follow from the size of the table and the number of rounds."""

import math
from typing import NamedTuple

from dtcli.learn.gradient.settings import BoostSettings
from dtcli.learn.gradient.variants import fold_count, variant_count, variants_of

ROWS_PER_ROUND = 300  # with so many, the rounds can't overfit, so no rows are held out
MIDDLING = 5000  # rows, at which the settings are halfway from those of small tables to those of large ones
ENOUGH_COLUMNS = 9  # for a tree of a large table, unless they are a small share of them all
FEW_BINS = 32
LEAST_LEVEL = 3  # rows; rarer levels share a bin


class BoostingPlan(NamedTuple):
    variants: list[BoostSettings]  # of runs that share the rounds, and are averaged
    parts: int  # into which the rows are divided
    folds: int  # how many of those are held out in turn, to choose the number of rounds


def bin_count(size: int) -> int:
    return min(FEW_BINS + size // 16, 255)


def plan_for(
    rounds: int, size: int, columns: int, outputs: int, counted: bool, varied: bool = True
) -> BoostingPlan:
    """`size` is the number of cases: in a `counted` table, one row may be most of them.

    `columns` counts those with more than FEW_BINS, since to pass over the others saves no time.
    """
    count = variant_count(rounds, size, outputs) if varied else 1
    return BoostingPlan(
        variants_of(_settings(rounds // count, size, columns), count, counted),
        parts=min(5 + size // 20_000, 20),
        folds=0 if size > ROWS_PER_ROUND * rounds else fold_count(size, outputs),
    )


def _settings(rounds: int, size: int, columns: int) -> BoostSettings:
    """Few rows are best learnt by trees that differ, and try just one random cut in a column."""
    large = size / (size + MIDDLING)

    def between(for_few: float, for_many: float) -> float:
        return for_few + large * (for_many - for_few)

    learning_rate = min(between(0.08, 0.02) + between(15, 13) / rounds, 0.5)
    return BoostSettings(
        rounds=rounds,
        learning_rate=learning_rate,
        max_leaves=31,
        max_depth=min(6 + size // 1000 + (size // 3000) ** 2, BoostSettings.max_depth),
        least_hessian=0.1,
        l2=between(2.5, 10),
        level_l2=between(1, 10),
        draws=int(200 * math.sqrt(size)) if size > 2 * MIDDLING else 0,
        column_share=between(
            0.6, min(max(ENOUGH_COLUMNS / max(columns, 1), 0.4), 1) if size > MIDDLING else 1
        ),
        node_share=between(0.6, 1),
        cuts=min(1 + size // 500, 64),
        noise=between(1, 0),
    )
