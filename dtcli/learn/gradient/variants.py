"""Runs with different kinds of tree. No one kind suits every small table, and their mean beats each."""

from dataclasses import replace

from dtcli.learn.gradient.settings import BoostSettings

LEAST_ROUNDS = 200  # for each variant
MOST_VARIANTS, MOST_FOLDS = 4, 5
MOST_SLOWING = 5
SPARE_ROWS = 12_000  # times outputs: what further variants, or further folds, may go through in a round
ROWS_PER_TREE = 1000  # a tree takes about as long as so many more rows would


def variant_count(rounds: int, size: int, outputs: int) -> int:
    return max(min(rounds // LEAST_ROUNDS, 1 + _spare_runs(size, outputs), MOST_VARIANTS), 1)


def fold_count(size: int, outputs: int) -> int:
    return min(1 + _spare_runs(size, outputs) + 1000 // size, MOST_FOLDS)


def _spare_runs(size: int, outputs: int) -> int:
    return SPARE_ROWS // (outputs * (size + ROWS_PER_TREE))


def variants_of(usual: BoostSettings, count: int, counted: bool) -> list[BoostSettings]:
    """The usual run; best cuts on some of the rows; stumps, for effects that add up; and few columns."""

    def variant(pace: float, **changes: float) -> BoostSettings:
        return replace(usual, learning_rate=min(pace * usual.learning_rate, 0.5), **changes)  # type: ignore[arg-type]

    best_cuts = variant(0.6, cuts=255, column_share=0.5, row_share=1.0 if counted else 0.6)
    return [usual, best_cuts, variant(3, max_depth=1), variant(1.2, column_share=0.2, node_share=1.0)][:count]


def slowed(variants: list[BoostSettings], rounds: int) -> list[BoostSettings]:
    """Spare `rounds` go on smaller steps to the same point, which evens out the trees' random choices."""
    factor = min(rounds / sum(it.rounds for it in variants), MOST_SLOWING)
    return [
        replace(it, rounds=int(it.rounds * factor), learning_rate=it.learning_rate / factor)
        for it in variants
    ]
