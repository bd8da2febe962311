"""The learner of the best tree that is small enough to read."""

from typing import TYPE_CHECKING

from dtcli.errors import SettingsError
from dtcli.learn.monotone import MonotoneLearner
from dtcli.learn.shared import as_for_greedy_trees, leaf_limit

if TYPE_CHECKING:
    from dtcli.data.table import Ints
    from dtcli.learn.training import TrainingData
    from dtcli.model.base import Model

MOST_LEAVES = 1000


class CompactTree(MonotoneLearner):
    """Its model is an ordinary tree, with shrunk rates as its values."""

    algorithms = ("compact",)

    algorithm: str = "compact"
    max_leaves: int = leaf_limit(16)
    max_depth: int | None = as_for_greedy_trees("max_depth", None)
    min_leaf: float = as_for_greedy_trees("min_leaf", 2)
    draft: bool = False  # a quick estimate of the tree, for tune: no teacher, and one try at each node

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_leaves > MOST_LEAVES:
            raise SettingsError(
                f"A compact tree has at most {MOST_LEAVES:,} leaves. Lower --max-leaves, or use "
                "--algorithm cart."
            )

    def fit(self, data: "TrainingData", rows: "Ints | None" = None) -> "Model":
        import numpy as np

        from dtcli.learn.compact.fitting import compact_tree
        from dtcli.learn.compact.search import TreeLimits
        from dtcli.learn.costs import costs_on
        from dtcli.learn.training import rows_to_learn
        from dtcli.model.tree_model import TreeModel

        table, schema = data.table, data.table.schema
        self.check_against(schema)
        rows = rows_to_learn(table, rows)
        costs = costs_on(table, rows, self)
        directions = np.array(self.directions(schema), np.int8)
        limits = TreeLimits(self.max_leaves, self.max_depth, max(self.min_leaf, 1), directions)
        tree = compact_tree(table, rows, limits, self.seed, self.draft)
        return TreeModel(schema, tree, self.recorded, costs=costs)
