"""The learner of the tree with the fewest training errors."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from dtcli.errors import SettingsError
from dtcli.learn.learner import Learner
from dtcli.learn.prune.settings import PruneSettings
from dtcli.learn.shared import CostOptions, as_for_greedy_trees, leaf_limit
from dtcli.options.table import LEARNING, option
from dtcli.options.values import Number
from dtcli.runtime.feedback import note

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model

MOST_DEPTH = 8
FOLD_SHARE = 0.2  # of the time limit, so that ten folds on two cores take about as long as one model
_OUT_OF_TIME = "the search ran out of time, so its tree may depend on the machine. Raise --time-limit."
_FOLD_OUT_OF_TIME = (
    f"a fold ran out of its {FOLD_SHARE:.0%} of the time, so the figures may depend on the machine. Raise "
    "--time-limit."
)
_PRUNE = PruneSettings.options()["prune"]


class OptimalTree(Learner, CostOptions):
    """Its model is an ordinary tree, whose settings say under "search" what was proved."""

    algorithms = ("optimal",)

    # fmt: off
    algorithm: str = "optimal"
    max_depth: int = as_for_greedy_trees("max_depth", 3)
    max_leaves: int | None = leaf_limit(None)
    min_leaf: float = as_for_greedy_trees("min_leaf", 0)
    prune: str | None = option(None, _PRUNE.type, _PRUNE.section, _PRUNE.help)
    time_limit: float = option(
        60, Number(0, above=True), LEARNING,
        "optimal: stop searching after this long, with the best tree so far.",
        metavar="SECONDS", only_for="--algorithm optimal")
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.prune not in (None, "none"):
            raise SettingsError(
                f"An optimal tree's size is chosen on held-out rows, not by --prune {self.prune}. Leave that "
                "out, or give --prune none."
            )
        if self.max_depth > MOST_DEPTH:
            raise SettingsError(f"An optimal tree has a depth of at most {MOST_DEPTH}. Lower --max-depth.")

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        from dtcli.learn.costs import costs_on
        from dtcli.learn.optimal.clock import Clock
        from dtcli.learn.optimal.fitting import Fitting, TreeSize
        from dtcli.learn.training import rows_to_learn
        from dtcli.model.tree_model import TreeModel

        table, is_fold = data.table, rows is not None
        self.check_against(table.schema)
        clock = Clock(self.time_limit * (FOLD_SHARE if is_fold else 1))
        rows = rows_to_learn(table, rows)
        costs = costs_on(table, rows, self)
        fitting = Fitting(table, rows, costs, self.min_leaf, clock)
        size = TreeSize(min(self.max_leaves or 1 << self.max_depth, 1 << self.max_depth), self.max_depth)
        with clock.stopped_by_ctrl_c() if data.once else nullcontext():
            tree, proof = fitting.best(size if self.prune else fitting.chosen_size(size, self.seed))
        if not proof.finished and not clock.interrupted:
            note(_FOLD_OUT_OF_TIME if is_fold else _OUT_OF_TIME)
        settings = self.recorded | {"search": proof.to_json()}
        if any(table.missing(it)[rows].any() for it in tree.tested_attributes()):
            settings["routes_missing"] = True
        return TreeModel(table.schema, tree, settings, costs=costs)
