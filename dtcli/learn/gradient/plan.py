"""The defaults of --gradient-boost, which follow from the size of the table and the number of rounds."""

import math
from typing import NamedTuple

from dtcli.learn.gradient.settings import BoostSettings
from dtcli.learn.gradient.variants import fold_count, variant_count, variants_of

ROWS_PER_ROUND = 300  # with so many, the rounds can't overfit, so no rows are held out
MIDDLING = 5000  # rows, at which the settings are halfway from those of small tables to those of large ones
ENOUGH_COLUMNS = 9  # for a tree of a large table, unless they are a small share of them all


class Plan(NamedTuple):
    variants: list[BoostSettings]  # of runs that share the rounds, and are averaged
    bins: int
    least_level: int  # rows; rarer levels share a bin
    parts: int  # into which the rows are divided
    folds: int  # how many of those are held out in turn, to choose the number of rounds


def plan_for(rounds: int, size: int, columns: int, outputs: int, counted: bool, varied: bool = True) -> Plan:
    """`size` is the number of cases. In a `counted` table, one row may be most of them."""
    count = variant_count(rounds, size, outputs) if varied else 1
    return Plan(
        variants_of(_settings(rounds // count, size, columns), count, counted),
        bins=min(32 + size // 16, 255),
        least_level=3,
        parts=min(5 + size // 20_000, 20),
        folds=0 if size > ROWS_PER_ROUND * rounds else fold_count(size, outputs),
    )


def patience_at(learning_rate: float) -> int:
    return round(5 / max(learning_rate, 0.001))


def _settings(rounds: int, size: int, columns: int) -> BoostSettings:
    """Few rows are best learnt by trees that differ, and try just one random cut in a column."""
    large = size / (size + MIDDLING)

    def between(for_few: float, for_many: float) -> float:
        return for_few + large * (for_many - for_few)

    learning_rate = min(between(0.08, 0.02) + between(15, 13) / rounds, 0.5)
    return BoostSettings(
        rounds=rounds,
        learning_rate=learning_rate,
        patience=patience_at(learning_rate),
        max_leaves=31,
        max_depth=6 + size // 1000,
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
