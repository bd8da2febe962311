"""The learner of gradient-boosted trees."""

from typing import TYPE_CHECKING, Any

from dtcli.errors import SettingsError
from dtcli.learn.monotone import MonotoneLearner
from dtcli.learn.shared import as_for_greedy_trees, leaf_limit
from dtcli.limits import MAX_MEMBERS
from dtcli.options.table import ENSEMBLES, option
from dtcli.options.values import Number, Whole

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model

MOST_LEAVES = 256  # a leaf's number is a byte


class GradientBoosting(MonotoneLearner):
    """An option that is left open follows from the size of the table."""

    switch, kind = "gradient_boost", "boosted"

    # fmt: off
    gradient_boost: int | None = option(
        None, Whole(1, MAX_MEMBERS), ENSEMBLES,
        "Add up to N rounds of small trees, each correcting those before.")
    learning_rate: float | None = option(
        None, Number(0, 1, above=True), ENSEMBLES,
        "The share of its correction that each round makes.  [default: by the rounds and rows]",
        only_for="--gradient-boost")
    # fmt: on
    max_leaves: int | None = leaf_limit(None)
    max_depth: int | None = as_for_greedy_trees("max_depth", None)
    min_leaf: float | None = as_for_greedy_trees("min_leaf", None)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_leaves is not None and self.max_leaves > MOST_LEAVES:
            raise SettingsError(f"A boosted tree has at most {MOST_LEAVES} leaves. Lower --max-leaves.")

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        from dtcli.learn.gradient.fitting import boosted_trees

        self.check_against(data.table.schema)
        return boosted_trees(self, data, rows)

    @property
    def shape(self) -> dict[str, Any]:
        """The options given that shape a run. With any, there is that run alone, not a mean of several."""
        names = "learning_rate", "max_leaves", "max_depth"
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def check_validation(self) -> None:
        """Such rows say when to stop."""
