"""How a booster is grown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BoostSettings:
    rounds: int = 100
    learning_rate: float = 0.1
    patience: int = 20  # rounds in which the held-out rows, if any, gain nothing
    stage: int = 5  # rounds between looks at those rows
    max_leaves: int = 31  # up to 256
    max_depth: int = 256
    least_hessian: float = 0.5  # of a leaf; for a numeric class, that is its weight. Above 0
    least_weight: float = 0.0  # of a leaf's rows
    l2: float = 1.0  # added to a leaf's hessian, which shrinks its value. Above 0
    level_l2: float = 10.0  # more of that in judging a grouping of levels, which has more ways to fit noise
    draws: int = 0  # if not 0, a tree draws at most about so many rows: the larger a gradient, the likelier
    row_share: float = 1.0  # drawn for each tree
    column_share: float = 1.0  # drawn for each tree
    node_share: float = 1.0  # of those columns, drawn for each node
    cuts: int = 255  # the most that are tried in a column, at a node
    noise: float = 0.0  # a column's gain loses a random share, up to this
