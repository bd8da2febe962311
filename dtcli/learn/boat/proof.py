"""Proving that the grower, given all of a node's rows, would choose the test that the sample did.

Attributes with few values are counted in full, and the grower itself scores them. Of the others, only the
guessed one gets its exact cut. The rest get bounds, as does every MDL charge: it is at most log2(rows) bits.
"""

import math
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats
from dtcli.learn.boat.cut import best_cut
from dtcli.learn.boat.node import CountedNode
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.scores import Candidate, impurities
from dtcli.model.splits import Split
from dtcli.model.tolerance import SAME_VALUE, SLACK


class GainBounds(NamedTuple):
    """What is known of the grower's figures for an attribute's best split. One of the pairs bounds them."""

    least_gain: float
    gains: Floats  # at most
    split_infos: Floats  # at least
    usable: bool  # for certain


def proved_split(node: CountedNode) -> Split | None:
    """The grower's test, if it can be shown to send the rows where the guess did."""
    if node.weight < node.plan.min_node or np.count_nonzero(node.counts) < 2:
        return None
    guessed, candidates = node.top.splits[node.number].attribute, node.coded_scores.candidates
    if guessed in node.bounds:
        sides, charge = best_cut(node, guessed), _most_charge(node)
        found = node.scores({guessed: sides}).candidates.get(guessed) if sides else None
    else:
        found, charge = candidates.get(guessed), 0.0
    if found is None or not (guessed in node.bounds or _routes_alike(node, found.split)):
        return None
    others = [_scored(node, it) for attribute, it in candidates.items() if attribute != guessed]
    others += [
        _bounded(node, at, attribute) for at, attribute in enumerate(node.bounds) if attribute != guessed
    ]
    return found.split if _wins(node.plan, _scored(node, found, charge), others) else None


def _routes_alike(node: CountedNode, split: Split) -> bool:
    top, presorted = node.top, node.plan.presorted
    present = node.coded[presorted.cells.slots[split.attribute]].any(axis=1)
    alike = top.branches_by_code(split) == top.branches[node.number]
    as_many = split.branches(presorted.table.schema) == len(top.children[node.number])
    return as_many and bool(alike[present].all())


def _most_charge(node: CountedNode) -> float:
    return math.log2(node.weight) / node.weight if node.plan.mdl_correction else 0.0


def _scored(node: CountedNode, found: Candidate, most_charge: float = 0.0) -> GainBounds:
    margin = node.rounding.most / node.weight
    gains, split_infos = np.array([found.gain + margin]), np.array([max(found.split_info, 1e-300)])
    return GainBounds(found.gain - most_charge - margin, gains, split_infos, True)


def _bounded(node: CountedNode, at: int, attribute: int) -> GainBounds:
    """The best cut is within a tie of any cut that is surely allowed, which rules most buckets out."""
    bounds, edges, margin = (
        node.bounds[attribute],
        node.top.edges[attribute],
        node.rounding.most / node.weight,
    )
    sides = np.column_stack([bounds.left_weights, node.weight - bounds.left_weights])
    next_values = np.minimum.accumulate(node.scan.counts.lowest[at, ::-1])[::-1][1:]
    allowed = (edges[:-1] + SAME_VALUE < next_values) & (sides[1:-1].min(axis=1) > node.least_side)
    reached = (node.impurity - bounds.at_edge[:-1][allowed].min(initial=np.inf)) / node.weight
    reached -= node.plan.tolerance + margin

    # Of the cut at each edge, and then of those within each wide bucket. Split information is concave.
    gains = (node.impurity - np.append(bounds.at_edge, bounds.at_best[bounds.wide])) / node.weight + margin
    at_edges = impurities(Impurity.ENTROPY, sides.clip(1)) / sides.clip(1).sum(axis=1)
    split_infos = np.append(at_edges[1:], np.minimum(at_edges[:-1], at_edges[1:])[bounds.wide])
    least_gain, possible = max(reached - _most_charge(node), 0), gains >= reached
    return GainBounds(least_gain, gains[possible], split_infos[possible], least_gain > node.plan.tolerance)


def _wins(plan: Plan, guessed: GainBounds, others: list[GainBounds]) -> bool:
    """As in Chooser: it must reach the average gain, and beat by a tie all others that may reach it."""
    by_ratio, least_needed, most_needed = plan.criterion.by_ratio, -np.inf, -np.inf
    if by_ratio and plan.settings.average_gain:
        most_needed = _highest_mean([(it.gains.max(), it.usable) for it in (guessed, *others)]) - SLACK
        least_needed = -_highest_mean([(-it.least_gain, it.usable) for it in (guessed, *others)]) - SLACK
    if guessed.least_gain <= max(most_needed, plan.settings.min_gain, plan.tolerance):
        return False
    to_beat = guessed.least_gain / (guessed.split_infos[0] if by_ratio else 1) - plan.tolerance
    for other in others:
        scores = other.gains / other.split_infos if by_ratio else other.gains
        if (scores[other.gains >= least_needed] >= to_beat).any():
            return False
    return bool(to_beat > 0)


def _highest_mean(numbers: list[tuple[float, bool]]) -> float:
    """Of those marked True, along with any of the others."""
    sure = [number for number, marked in numbers if marked]
    others = sorted((number for number, marked in numbers if not marked), reverse=True)
    return float(((sum(sure) + np.cumsum([0, *others])) / (len(sure) + np.arange(len(others) + 1))).max())
