"""The grower's own figures, for explaining a choice and for scoring counts that come from elsewhere."""

from typing import Literal, NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.growth import root_stack
from dtcli.learn.greedy.kernels.grower import Grower
from dtcli.learn.greedy.kernels.scorer import Scorer
from dtcli.learn.greedy.plan import Plan
from dtcli.model.buffers import view
from dtcli.model.splits import Split
from dtcli.model.tolerance import ROUNDING

_NOISE = 1e-13  # as a share: what rounding leaves of a difference that is really 0


class TriedCut(NamedTuple):
    """A cut that was put to Fayyad and Irani's rule. An attribute's first cut is always taken."""

    threshold: float
    rows: float
    gain: float  # per row, like `needed`
    delta: float
    needed: float
    taken: bool


class Candidate(NamedTuple):
    """An attribute's best split. With a numeric target, a gain is a share of the node's variance."""

    split: Split
    gain: float  # after the MDL charge
    split_info: float
    score: float  # the gain, or the gain ratio
    merit: float  # the score, or the gain set against the attribute's cost
    mdl_charge: float
    mdl_cuts: int  # the cuts that were charged for
    obstacle: Literal["no_gain", "average_gain", "min_gain"] | None
    tried: list[TriedCut]  # of intervals


class NodeScores(NamedTuple):
    winner: int | None
    average_gain: float | None  # None if the rule is off, or there is nothing to average
    candidates: dict[int, Candidate]  # of the attributes that have a usable split
    least_side: dict[int, float]  # by attribute: the weight that two branches need


def score_attributes(plan: Plan, rows: Ints, weights: Floats) -> NodeScores:
    """How the grower chooses at a node that has these rows."""
    winner, average, found, least_sides = Grower(root_stack(plan, rows, weights), plan).score_attributes()
    candidates = {
        attribute: Candidate._make([*figures, [*map(TriedCut._make, tried)]])
        for attribute, (*figures, tried) in found.items()
    }
    return NodeScores(None if winner < 0 else winner, average, candidates, dict(enumerate(least_sides)))


def score_counts(impurity: Impurity, tables: Floats, missing: Floats, missing_branch: bool) -> Floats:
    """For tables of branches by classes: their mean impurities, gains, split information and gain ratios."""
    scorer = Scorer(len(missing), np.zeros(1), impurity, ROUNDING, missing_branch)
    return np.array([scorer.score(table, missing.tolist()) for table in tables.tolist()]).reshape(-1, 4).T


def impurities(impurity: Impurity, counts: Floats) -> Floats:
    """For each row of class counts, its impurity times its weight."""
    counts = np.ascontiguousarray(counts, float)
    scorer = Scorer(counts.shape[1], np.zeros(1), impurity, ROUNDING, False)
    return np.asarray(scorer.impurities(view(counts), view(counts.sum(axis=1))))


def variances(moments: Floats) -> Floats:
    """Of sets of numbers, each given by its weight, its sum and its sum of squares."""
    weights = np.maximum(moments[..., 0], 1e-300)
    mean_squares = moments[..., 2] / weights
    variance = mean_squares - (moments[..., 1] / weights) ** 2
    return np.where(variance > _NOISE * mean_squares, variance, 0.0)


def score_moments(tables: Floats, missing: Floats, missing_branch: bool) -> tuple[Floats, Floats]:
    """For tables of branches by moments: their mean variances and gains, in the class's own unit.

    The kernels can't give these, since they rank splits without sums of squares.
    """
    if missing_branch:
        tables = np.concatenate([tables, np.tile(missing, (len(tables), 1, 1))], axis=1)
    known = np.maximum(tables[..., 0].sum(axis=1), 1e-300)
    before = variances(tables.sum(axis=1))
    after = (tables[..., 0] * variances(tables)).sum(axis=1) / known
    gain = (before - after) * known / (known + (0 if missing_branch else missing[0]))
    return after, np.where(gain > _NOISE * before, gain, 0.0)
