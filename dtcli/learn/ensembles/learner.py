"""The learners that grow many greedy trees."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dtcli.data.schema import Schema
from dtcli.errors import SettingsError
from dtcli.learn.gradient.learner import GradientBoosting
from dtcli.learn.greedy.criteria import CRITERIA, Impurity
from dtcli.learn.tree.learner import PRESETS, GreedyTree
from dtcli.limits import MAX_MEMBERS
from dtcli.options.table import ENSEMBLES, option
from dtcli.options.values import Switch, Whole

if TYPE_CHECKING:
    from dtcli.learn.learner import Learner
    from dtcli.learn.training import TrainingData
    from dtcli.learn.tree.builder import Start
    from dtcli.model.base import Model

# An ensemble grows a changed c50, unless an algorithm is named.
_MEMBER = PRESETS["c50"] | {
    "algorithm": "c50",
    "missing": "branch",
    "confidence": 0.25,
    "global_pruning": False,
}
_UNPRUNED = {"prune": "none", "collapse": False, "global_pruning": False}
_COUNT = Whole(1, MAX_MEMBERS)
_SIZE_OPTIONS = {"min_leaf", "min_node", "max_leaves", "prune", "confidence"}
FULL_STEP_ROUNDS = 10


class _ManyTrees(GreedyTree):
    """Its switch is the number of trees."""

    kind = "ensemble"

    @property
    def members(self) -> int:
        return int(getattr(self, self.switch))

    def _model(self, data: "TrainingData", start: "Start", final: bool) -> "Model":
        from dtcli.learn.ensembles.bagging import bag

        return bag(data, self, start, self.attributes_per_node or self._draws(data.table.schema, start))

    def _draws(self, schema: Schema, start: "Start") -> int | None:
        """The attributes that each node draws by default; None for all."""
        return None


class Bagging(_ManyTrees):
    """A tree for each bootstrap sample."""

    switch = "bag"
    bag: int | None = option(None, _COUNT, ENSEMBLES, "Grow N trees on bootstrap samples.")

    @classmethod
    def defaults(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        if "algorithm" not in options:
            return _MEMBER
        return super().defaults(options) | (_UNPRUNED if options["algorithm"] == "cart" else {})


class Forest(_ManyTrees):
    """Bagging, where each node sees only some of the attributes."""

    switch = "forest"
    forest: int | None = option(None, _COUNT, ENSEMBLES, "Grow a random forest of N trees.")

    @classmethod
    def defaults(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        member = super().defaults(options) if "algorithm" in options else _MEMBER | {"least_side": False}
        return member | _UNPRUNED

    def _draws(self, schema: Schema, start: "Start") -> int | None:
        inputs = len(schema.inputs) - len(start.left_out)
        return math.ceil(max(math.sqrt(inputs), inputs / 3 if schema.regression else 0)) or None


class Boosting(_ManyTrees):
    """Each tree stresses the errors of those before."""

    switch = "boost"
    takes_costs = False
    boost: int | None = option(
        None, _COUNT, ENSEMBLES, "Grow N trees, each giving more weight to the errors of those before."
    )
    lean: bool = option(
        False,
        Switch(both=True),
        ENSEMBLES,
        "On a large table, boost smaller trees.  [default: unless an option sets their size]",
        only_for="--boost",
    )

    @classmethod
    def defaults(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        if "algorithm" in options:
            return super().defaults(options)
        oblique = (
            "fit" if CRITERIA[options.get("criterion", "ratio")].impurity == Impurity.ENTROPY else "none"
        )
        lean = _SIZE_OPTIONS.isdisjoint(options)
        return _MEMBER | {"min_leaf": 2, "oblique": oblique, "raising": False, "lean": lean}

    def for_numbers(self, options: Mapping[str, Any]) -> "Learner":
        """Gradient boosting. An option that it lacks may only repeat its default, but for --lean."""
        cart = {"algorithm": "cart"} if self.algorithm == "cart" else {}  # the usual way to ask for a number
        usual, taken = self.from_options({"boost": self.boost, **cart}), GradientBoosting.options()
        for name, it in self.options().items():
            is_changed = name in options and getattr(self, name) != getattr(usual, name)
            if is_changed and name not in (*taken, "lean"):
                raise SettingsError(
                    f"On a numeric class, --boost is --gradient-boost, which has no use for {it.label}. "
                    "Leave it out."
                )
        return GradientBoosting(
            gradient_boost=self.boost, **{it: options[it] for it in taken if it in options}
        )

    @property
    def takes_numbers(self) -> bool:
        """By way of `for_numbers`."""
        return True

    @property
    def step_size(self) -> float:
        return min(FULL_STEP_ROUNDS / self.members, 1.0)

    def draws(self, inputs: int) -> int:
        """How many of the attributes each node draws."""
        return self.attributes_per_node or math.ceil(max(math.sqrt(inputs), inputs * self.step_size / 2, 1))

    def _model(self, data: "TrainingData", start: "Start", final: bool) -> "Model":
        from dtcli.learn.ensembles.boosting import boost

        return boost(self.builder(data), self, start)
