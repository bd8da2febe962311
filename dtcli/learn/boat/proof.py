"""Proving that the grower, given all of a node's rows, would choose the test that the sample did.

Attributes with few values are counted in full, and the grower itself scores them. Of the others, only the
guessed one gets its exact cut. The rest get bounds, as does every MDL charge: it is at most log2(rows) bits.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.learn.boat.buckets import BucketBounds
from dtcli.learn.boat.kernels.leaders import Leaders
from dtcli.learn.boat.rounding import Rounding
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scores import NodeScores, impurities, score_attributes
from dtcli.model import buffers
from dtcli.model.splits import Split
from dtcli.model.tolerance import EPSILON, SAME_VALUE, SLACK
from dtcli.runtime import scratch


class Rival(NamedTuple):
    """What is known of an attribute's best split. Its gain and split information are among these pairs."""

    least_gain: float
    gains: Floats  # at most
    split_infos: Floats  # at least
    usable: bool  # for certain


class SplitProof:
    def __init__(self, scan: TopScan, node: int) -> None:
        self.scan, self.node, self.top, self.plan = scan, node, scan.top, scan.top.plan
        below, impurity = self.top.below(node), self.plan.criterion.impurity
        self.coded = scan.counts.coded[below].sum(axis=0)
        self.bounds = {
            attribute: BucketBounds.of(counts[below].sum(axis=0), edges, impurity)
            for (attribute, edges), counts in zip(self.top.edges.items(), scan.counts.buckets, strict=True)
        }
        self.counts = scan.class_counts(node)
        self.weight, self.before = float(self.counts.sum()), impurities(impurity, self.counts[np.newaxis])[0]
        self.most_charge = math.log2(self.weight + 1) / (self.weight or 1) if self.plan.mdl_correction else 0
        self.rounding = Rounding.at(self.weight)
        self.margin = self.rounding.most / (self.weight or 1)  # on a gain

    def split(self) -> Split | None:
        """The grower's test, if it can be shown to send the rows where the guess did."""
        guess = self.top.splits[self.node]
        if self.weight < self.plan.min_node or np.count_nonzero(self.counts) < 2:
            return None
        scores, ranged = self._scores({}), self.node in self.top.buckets
        self.least = max(scores.least_side[next(iter(self.bounds))] - EPSILON, EPSILON)
        rivals = {
            attribute: Rival(it.gain, np.array([it.gain]), np.array([max(it.split_info, 1e-300)]), True)
            for attribute, it in scores.candidates.items()
        }
        rivals |= {attribute: self._bounded(at, attribute) for at, attribute in enumerate(self.bounds)}
        if ranged:
            sides = self._sides(guess.attribute)
            scores = self._scores({guess.attribute: sides} if sides else {})
        found = scores.candidates.get(guess.attribute)
        if found is None or not (ranged or self._routes_alike(found.split)):
            return None
        least_gain = found.gain - (self.most_charge if ranged else 0)
        rivals[guess.attribute] = Rival(
            least_gain, np.array([found.gain]), np.array([found.split_info]), True
        )
        return found.split if self._wins(guess.attribute, rivals) else None

    def _scores(self, sides: dict[int, tuple[Floats, Floats]]) -> NodeScores:
        """The grower's figures for a few weighted rows that have the node's class counts for each value.

        An attribute of many values has just those that `sides` gives, with their counts.
        """
        presorted = self.plan.presorted
        schema = presorted.table.schema
        pairs = zip(presorted.cells.levels, self.coded, strict=False)
        histograms = dict(zip(presorted.coded.tolist(), pairs, strict=False)) | sides
        totals = {attribute: np.cumsum(counts, axis=0) for attribute, (_, counts) in histograms.items()}
        steps = np.sort(np.vstack([self.counts, *totals.values()]), axis=0).T
        weights = np.diff(steps, prepend=0)
        labels, kept = np.nonzero(weights)
        columns = [np.zeros(len(labels), column.dtype) for column in presorted.table.columns]
        for attribute, (values, _) in histograms.items():
            codes = (totals[attribute][:, labels] < steps[labels, kept]).sum(axis=0)
            columns[attribute][:] = values[codes]
        columns[schema.class_index][:] = labels
        table = Table(replace(schema, weight_kind="counts"), tuple(columns), weights[labels, kept])
        plan = Plan(Presorted(table), self.plan.settings, int(self.weight))
        plan.presorted.xlogx = presorted.xlogx  # so that they round as the grower's would
        return score_attributes(plan, table.all_rows(), table.weights)

    def _routes_alike(self, split: Split) -> bool:
        presorted = self.plan.presorted
        present = self.coded[presorted.cells.slots[split.attribute]].any(axis=1)
        alike = self.top.branches_by_code(split) == self.top.branches[self.node]
        as_many = split.branches(presorted.table.schema) == len(self.top.children[self.node])
        return as_many and bool(alike[present].all())

    def _bounded(self, at: int, attribute: int) -> Rival:
        """The best cut is within a tie of any cut that is surely allowed, which rules most buckets out."""
        bounds, edges = self.bounds[attribute], self.top.edges[attribute]
        left = bounds.left_weights
        right = self.weight - left
        next_values = np.minimum.accumulate(self.scan.counts.lowest[at, ::-1])[::-1][1:]
        allowed = (edges[:-1] + SAME_VALUE < next_values) & (np.minimum(left, right)[1:-1] > self.least)
        reached = (self.before - bounds.at_edge[:-1][allowed].min(initial=np.inf)) / self.weight
        reached -= self.plan.tolerance + 2 * self.margin
        gains = (self.before - np.append(bounds.at_edge, bounds.at_best[bounds.wide])) / self.weight
        sides = np.column_stack([left, right]).clip(1)
        split_infos = impurities(Impurity.ENTROPY, sides) / sides.sum(axis=1)
        split_infos = np.append(split_infos[1:], np.minimum(split_infos[:-1], split_infos[1:])[bounds.wide])
        least_gain, possible = max(reached - self.most_charge, 0), gains >= reached
        return Rival(least_gain, gains[possible], split_infos[possible], least_gain > self.plan.tolerance)

    def _sides(self, attribute: int) -> tuple[Floats, Floats] | None:
        """The values next to the attribute's best cut, and the class counts on each side of it."""
        bounds, buckets = self.bounds[attribute], self.top.buckets[self.node]
        if bounds.at_edge.argmin() not in buckets:
            return None
        sides = self._sweep(bounds, buckets, self.scan.held_values(self.node, attribute))
        if sides is None:  # the held rows leave a tie open, so sweep from the lowest value
            values = self.scan.values_up_to(self.node, attribute, self.top.ranges[self.node, 1])
            sides = self._sweep(bounds, range(buckets.stop), values)
        low, high = self.top.ranges[self.node]
        return sides if sides and low < sides[0][0] and sides[0][1] <= high else None

    def _sweep(
        self, bounds: BucketBounds, buckets: range, pieces: Iterable[tuple[Floats, Ints]]
    ) -> tuple[Floats, Floats] | None:
        """`pieces` has the values and labels of the rows in these buckets."""
        left = bounds.before[buckets.start]
        limits = np.append(0, np.cumsum(bounds.before[buckets.stop] - left)).astype(np.int64)
        values, cursors = scratch.empty(int(limits[-1]) + 1), limits[:-1].copy()
        for piece, labels in pieces:
            for label, at in enumerate(cursors):
                chosen = piece.compress(labels == label)
                values[at : at + len(chosen)], cursors[label] = chosen, at + len(chosen)
        by_class = np.split(values, limits)[1:-1]
        for run in by_class:
            run.sort()

        leaders = Leaders(self.plan, left, self.counts, self.least, self.rounding)
        earlier = bounds.at_best[: buckets.start].min(initial=self.before)
        leaders.start(values, limits, earlier - self.rounding.most)
        buffers.run(leaders.sweep)
        if (leader := leaders.only()) is None:
            return None
        after, below, above = leader
        later = np.append(bounds.at_edge[buckets.stop - 1], bounds.at_best[buckets.stop :]).min()
        if later < after - self.plan.tolerance * self.weight + self.rounding.most:
            return None
        left = left + [np.searchsorted(run, below, side="right") for run in by_class]
        return np.array([below, above]), np.array([left, self.counts - left])

    def _wins(self, attribute: int, rivals: dict[int, Rival]) -> bool:
        """As in Chooser: it must reach the average gain, and beat by a tie all others that may reach it."""
        plan, margin, low, high = self.plan, self.margin, -np.inf, -np.inf
        if plan.criterion.by_ratio and plan.settings.average_gain:
            high = _highest_mean([(it.gains.max(), it.usable) for it in rivals.values()]) + margin - SLACK
            low = -_highest_mean([(-it.least_gain, it.usable) for it in rivals.values()]) - margin - SLACK
        winner = rivals.pop(attribute)
        gain = winner.least_gain - margin
        if gain <= max(high, plan.settings.min_gain, plan.tolerance):
            return False
        to_beat = (gain / winner.split_infos[0] if plan.criterion.by_ratio else gain) - plan.tolerance
        for rival in rivals.values():
            gains = rival.gains + margin
            scores = gains / rival.split_infos if plan.criterion.by_ratio else gains
            if (scores[gains >= low] >= to_beat).any():
                return False
        return bool(to_beat > 0)


def _highest_mean(numbers: list[tuple[float, bool]]) -> float:
    """Of those marked True, along with any of the others."""
    sure = [number for number, marked in numbers if marked]
    others = sorted((number for number, marked in numbers if not marked), reverse=True)
    return float(((sum(sure) + np.cumsum([0, *others])) / (len(sure) + np.arange(len(others) + 1))).max())
