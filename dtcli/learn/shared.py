"""Options that several learners have. A learner takes a group of them by inheriting it."""

from typing import TypeVar

from dtcli.options.table import COSTS, LEARNING, Options, option
from dtcli.options.values import Matrix, Number, Pairs, Whole

T = TypeVar("T")
SEED = Whole(-(2**63), 2**64 - 1)  # what the model file can hold


class Seeded(Options):
    """Every learner has a seed, since folds are drawn from it."""

    # fmt: off
    seed: int = option(
        1, SEED, LEARNING,
        "Fix the folds and every other random choice.", weka="-s")
    # fmt: on


def leaf_limit(default: T) -> T:
    """Declares `max_leaves`, for which each learner has its own default."""
    return option(
        default,
        Whole(1),
        LEARNING,
        "Give a tree at most N leaves.  "
        "[default: 16 for compact, by the rows for --gradient-boost, else no limit]",
    )


def as_for_greedy_trees(name: str, default: T) -> T:
    """Declares one of their options, with another default."""
    from dtcli.learn.greedy.settings import GrowSettings  # which imports this module

    declared = GrowSettings.options()[name]
    return option(default, declared.type, declared.section, declared.help, weka=declared.weka)


class CostOptions(Options):
    """What each kind of error costs."""

    # fmt: off
    class_weights: tuple[tuple[str, float], ...] | str = option(
        (), Pairs(Number(0, above=True), word="balanced"), COSTS,
        "Errors on this class cost N times as much. With balanced, all classes count alike.",
        singular="class_weight", metavar="CLASS=N", labels_only=True)
    costs: tuple[tuple[str, float], ...] = option(
        (), Pairs(Number(0)), COSTS,
        "What one kind of error costs; the others cost 1.",
        singular="cost", metavar="TRUE:PREDICTED=N", labels_only=True)
    cost_matrix: tuple[tuple[float, ...], ...] = option(
        (), Matrix(Number(0)), COSTS,
        'All the costs, a row for each true class: "0 1; 5 0".', labels_only=True)
    # fmt: on

    @property
    def has_costs(self) -> bool:
        return bool(self.cost_matrix or self.costs or self.class_weights)
