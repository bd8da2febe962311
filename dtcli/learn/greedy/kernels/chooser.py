"""Which attribute to test at the current node.

Each attribute proposes its best split. Of those that gain at least the average, the best gain ratio wins; or,
by the other criteria, simply the best gain.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t as Index
from cython import double
from cython.cimports.libc.math import pow

from dtcli.data.kernels.shuffle import JavaRandom
from dtcli.learn.greedy.kernels.candidates import Candidates
from dtcli.learn.greedy.kernels.histograms import Histograms
from dtcli.learn.greedy.splits.kernels.cuts import CutFinder
from dtcli.learn.greedy.splits.kernels.flags import FlagFinder
from dtcli.learn.greedy.splits.kernels.groups import GroupFinder
from dtcli.learn.greedy.splits.kernels.intervals import IntervalFinder
from dtcli.learn.greedy.splits.kernels.subsets import SubsetFinder
from dtcli.model import splits, tolerance
from dtcli.model.buffers import view

SLACK = cython.declare(double, tolerance.SLACK)
# The MDL charge takes a pass over a list to count its cuts, and at a node this heavy it seldom decides.
HEAVY = cython.declare(double, 3000.0)
OBSTACLES = None, "no_gain", "average_gain", "min_gain"


class Chooser:
    def __init__(self, histograms: Histograms, plan: Any) -> None:
        self.histograms, self.scorer = histograms, histograms.scorer
        self.candidates = Candidates(
            np.minimum(plan.presorted.levels, min(plan.most_branches, len(histograms.label)))
        )
        self.cuts = CutFinder(histograms, self.candidates, plan)
        self.intervals = IntervalFinder(self.cuts, plan)
        self.subsets = SubsetFinder(histograms, self.candidates, plan)
        self.by_groups = plan.settings.nominal_splits == "groups"
        if self.by_groups:
            self.groups = GroupFinder(self.subsets, plan)
        listed = plan.presorted.cells.slots[plan.attributes] < 0
        self.listed, self.coded = view(plan.attributes[listed]), view(plan.attributes[~listed])
        if histograms.stack.packed:
            flags = histograms.stack.packing.flags
            self.flags = FlagFinder(self.subsets, flags)
            self.coded = view(
                np.array(sorted({*plan.attributes[~listed].tolist()} - {*flags.tolist()}), np.int32)
            )
        self.contenders = view(plan.attributes.copy())
        self.proposed = False  # by several threads, before `choose` is called
        self.random, self.seed = JavaRandom(0), plan.seed
        self.origins = view(plan.presorted.origins)
        self.drawn, self.draws = view(plan.attributes.copy()), plan.draws
        self.attributes, self.unordered = view(plan.attributes), view(plan.unordered)
        self.averaged, self.costs = view(plan.averaged), view(plan.cost_divisors)
        self.no_gain, self.by_ratio = plan.no_gain, plan.criterion.by_ratio
        self.by_average = plan.criterion.by_ratio and plan.settings.average_gain
        self.by_intervals = plan.settings.numeric_splits == "intervals"
        self.costed, self.by_tan = bool(plan.settings.attribute_costs), plan.settings.cost_criterion == "tan"
        # These go by the gains themselves, or by one draw after another.
        needs_gains = self.costed or self.by_intervals or plan.settings.oblique != "none"
        self.may_estimate = not needs_gains and plan.draws == len(plan.attributes)

    def choose(self, min_gain: double) -> Index:
        """The winning attribute, whose split is among the `candidates`, or -1."""
        self.min_gain = min_gain
        winner = self._winner() if self.proposed else self._compare(self.may_estimate)
        self.cuts.estimating = False
        if self.cuts.doubt > 0.0 and not self._wins_anyway(winner, self.cuts.doubt):
            return self._compare(False)
        return winner

    def open(self, may_estimate: cython.bint) -> None:
        """Start on a counted node, with no candidates."""
        self.cuts.estimating, self.cuts.doubt = may_estimate and self.scorer.node.weight > HEAVY, 0.0
        self.histograms.open_node()
        self._reseed()
        self.candidates.end = 0
        for i in range(self.attributes.shape[0]):
            self.candidates.branches[self.attributes[i]] = 0

    def propose_coded(self) -> None:
        self.histograms.count_coded_by_target()
        if self.histograms.stack.packed:
            self.flags.propose_all()
        for i in range(self.coded.shape[0]):
            self.propose(self.coded[i])

    def propose(self, attribute: Index) -> None:
        if self.unordered[attribute] and self.by_groups:
            self.groups.propose(attribute)
        elif self.unordered[attribute]:
            self.subsets.propose(attribute)
        elif self.by_intervals:
            self.intervals.propose(attribute)
        else:
            self.cuts.propose(attribute)

    def merge(self, other: Chooser) -> None:
        """Take in what another has proposed at the same node."""
        self.cuts.doubt = max(self.cuts.doubt, other.cuts.doubt)
        for i in range(self.listed.shape[0]):
            if other.candidates.branches[self.listed[i]]:
                self.candidates.copy(other.candidates, self.listed[i])

    def score(self, attribute: Index) -> double:
        gain = self.candidates.gains[attribute]
        return self.scorer.ratio(gain, self.candidates.split_infos[attribute]) if self.by_ratio else gain

    def merit(self, attribute: Index) -> double:
        """The score or, with costs, the gain set against the attribute's cost as Tan or Núñez does."""
        if not self.costed:
            return self.score(attribute)
        gain = self.candidates.gains[attribute]
        return (gain * gain if self.by_tan else pow(2.0, gain) - 1) / self.costs[attribute]

    def figures(self) -> tuple[float | None, dict[int, tuple[Any, ...]], list[float]]:
        """What the last choice went by, as scores.NodeScores describes it."""
        found, candidates = self.candidates, {}
        attribute: Index
        for attribute in np.flatnonzero(found.branches).tolist():
            record = np.asarray(found.records)[found.starts[attribute] : found.stops[attribute]].tolist()
            candidates[attribute] = (
                splits.Split.parse(record)[0],
                found.gains[attribute],
                found.split_infos[attribute],
                self.score(attribute),
                self.merit(attribute),
                found.mdl_charges[attribute],
                self.cuts.cut_counts[attribute],
                OBSTACLES[self._obstacle(attribute)],
                [cut for tested, *cut in self.intervals.log if tested == attribute],
            )
        averaged = self.by_average and self.average < 1e300
        return self.average if averaged else None, candidates, np.asarray(self.cuts.least_sides).tolist()

    def _compare(self, may_estimate: cython.bint) -> Index:
        self.open(may_estimate)
        if self.draws < self.attributes.shape[0]:
            return self._compare_drawn()
        self.propose_coded()
        for i in range(self.listed.shape[0]):
            self.propose(self.listed[i])
        return self._winner()

    def _compare_drawn(self) -> Index:
        """A draw with no split in it is followed by another."""
        self.histograms.count_coded_by_target()
        count = self.attributes.shape[0]
        for i in range(count):
            self.drawn[i] = self.attributes[i]
        for i in range(count):
            other = i + self.random.below(count - i)
            self.drawn[i], self.drawn[other] = self.drawn[other], self.drawn[i]
            self.propose(self.drawn[i])
            if (i + 1) % self.draws == 0 or i + 1 == count:
                winner = self._winner()
                if winner >= 0:
                    return winner
        return -1

    def _wins_anyway(self, winner: Index, doubt: double) -> cython.bint:
        """Whether it is sure to win though each gain, and so their average, may be too high by `doubt`."""
        if winner < 0:
            return False
        self.candidates.gains[winner] -= doubt
        to_beat = self.score(winner) - 2 * self.scorer.tolerance
        for i in range(self.attributes.shape[0]):
            contender = self.attributes[i]
            competes: cython.bint = self.candidates.branches[contender] > 0 and contender != winner
            gain = self.candidates.gains[contender]
            if competes and gain >= self.average - doubt - SLACK and self.score(contender) >= to_beat:
                return False
        return not self._obstacle(winner)

    def _reseed(self) -> None:
        """Random choices depend on the seed and the node alone, and not on which thread got it when."""
        size = self.histograms.stack.size
        self.random.state = self.seed
        self.random.mix(self.histograms.stack.depth)
        row: Index = self.histograms.stack.row[size >> 1]
        self.random.mix(self.origins[row] if self.origins.shape[0] else row)
        self.random.mix(size)

    def _average_gain(self, contenders: Index) -> double:
        """With nothing to average, more than any split can gain."""
        total: double = 0.0
        count: Index = 0
        for i in range(contenders):
            attribute = self.contenders[i]
            if self.averaged[attribute]:
                total += self.candidates.gains[attribute]
                count += 1
        return total / count if count else 1e300

    def _obstacle(self, attribute: Index) -> Index:
        """What keeps the attribute's split from competing: an index into OBSTACLES, or 0."""
        gain = self.candidates.gains[attribute]
        if not self.score(attribute) - self.no_gain > self.scorer.tolerance:
            return 1
        if gain < self.average - SLACK:
            return 2
        return 3 if gain < self.min_gain - self.scorer.tolerance else 0

    def _winner(self) -> Index:
        """Of equals, the first. The `contenders` are listed without jumps, which are hard to guess."""
        usable: Index = 0
        for i in range(self.attributes.shape[0]):
            self.contenders[usable] = attribute = self.attributes[i]
            usable += self.candidates.branches[attribute] > 0
        self.average = self._average_gain(usable) if self.by_average else -1.0
        contenders: Index = 0
        for i in range(usable):
            self.contenders[contenders] = attribute = self.contenders[i]
            contenders += self.candidates.gains[attribute] >= self.average - SLACK
        winner: Index = -1
        best: double = 0.0
        tie = self.scorer.tolerance
        for i in range(contenders):
            attribute = self.contenders[i]
            if not self._obstacle(attribute):
                merit = self.merit(attribute)
                lead = tie * best if self.costed else tie  # costs come in any unit
                if winner < 0 or merit - best > lead:
                    winner, best = attribute, merit
        return winner
