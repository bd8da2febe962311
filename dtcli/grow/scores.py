"""The grower's arithmetic, for counts that come from elsewhere."""

import numpy as np

from dtcli.data.table import Floats
from dtcli.grow.impurity import Impurity
from dtcli.grow.kernels.criteria import Scorer
from dtcli.model.buffers import view
from dtcli.model.tolerance import ROUNDING


def scorer(measure: Impurity, width: int, own_branch: bool = False) -> Scorer:
    return Scorer(width, 0, np.zeros(1), measure, ROUNDING, own_branch)


def vectors(counts: Floats) -> Floats:
    """Rows of class counts, each led by its sum."""
    return np.ascontiguousarray(np.column_stack([counts.sum(axis=1), counts]))


def impurities(measure: Impurity, counts: Floats) -> Floats:
    """For each row of class counts, its impurity times its size."""
    return np.asarray(scorer(measure, counts.shape[1]).impurities(view(vectors(counts))))
