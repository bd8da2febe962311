"""The learner of gradient-boosted trees."""

from typing import TYPE_CHECKING, Any

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn.learner import Learner
from dtcli.learn.monotone import MonotoneOptions
from dtcli.learn.shared import CostOptions, as_for_greedy_trees, leaf_limit
from dtcli.limits import MAX_MEMBERS
from dtcli.options.table import ENSEMBLES, option
from dtcli.options.values import Number, Whole

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model

MOST_LEAVES = 256  # a leaf's number is a byte


class GradientBoosting(Learner, CostOptions, MonotoneOptions):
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

    @classmethod
    def in_place_of(cls, other: Learner) -> "Learner":
        """With the rounds of a learner that can't take a number, and the options that its user changed."""
        rounds = getattr(other, other.switch)
        usual = vars(other.from_options({other.switch: rounds}))
        changed = {name: it for name, it in vars(other).items() if it != usual[name]}
        if changed.get("algorithm") == "cart":  # the usual way to ask for a number
            usual = vars(other.from_options({other.switch: rounds, "algorithm": "cart"}))
            changed = {name: it for name, it in vars(other).items() if it != usual[name]}
        for name in changed:
            if name not in cls.options():
                raise SettingsError(
                    f"On a numeric class, {other.label} is --gradient-boost, which has no use for "
                    f"{other.options()[name].label}. Leave it out."
                )
        return cls.from_options(changed | {cls.switch: rounds})

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        from dtcli.learn.gradient.fitting import boosted_trees

        self.check_against(data.table.schema)
        return boosted_trees(self, data, data.table.labelled(rows))

    @property
    def shape(self) -> dict[str, Any]:
        """The options given that shape a run. With any, there is that run alone, not a mean of several."""
        names = "learning_rate", "max_leaves", "max_depth"
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    @property
    def recorded(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if it or name not in ("positive", "algorithm")}

    @property
    def takes_numbers(self) -> bool:
        return True

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        self.directions(schema)

    def check_validation(self) -> None:
        """Such rows say when to stop."""
