"""Attribute selection at a node: the grower's scores, beside the count tables that they come from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from dtcli.data import sampling
from dtcli.data.table import Flags, Floats, Ints
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.scores import Candidate, NodeScores, score_attributes
from dtcli.learn.tree.builder import Start
from dtcli.learn.tree.learner import GreedyTree
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tolerance import EPSILON
from dtcli.teach.counting import Alternatives, Branch, CountTable, RowCounter

Obstacle = Literal["pure", "one_value", "min_leaf", "mdl_correction", "no_gain", "average_gain", "min_gain"]


class AttributeScore(NamedTuple):
    attribute: int
    split: CountTable  # the grower's; if it has none, the best with no limits
    obstacle: Obstacle | None  # what keeps it from winning, besides a better attribute
    usable: Candidate | None = None  # the grower's figures, in a numeric class's own unit
    charged: Candidate | None = None  # the best allowed split, if it has an MDL charge


class Plans(NamedTuple):
    """The looser two show why an attribute is not usable."""

    strict: Plan
    gainless: Plan  # a split need not gain anything
    free: Plan  # nor keep to any other limit

    @classmethod
    def of(cls, start: Start, settings: GreedyTree) -> "Plans":
        gainless = replace(settings, zero_gain=True)
        free = replace(gainless, min_leaf=0, least_side=False, mdl_correction=False, tolerances=False)
        cases = sampling.cases(start.presorted.table, start.rising)
        return cls(*(Plan(start.presorted, it, cases) for it in (settings, gainless, free)))


class Selection:
    """The scores of all the attributes for some rows, which need not be those of any node of a tree."""

    def __init__(
        self,
        plans: Plans,
        rows: Ints,
        weights: Floats,
        above: Sequence[Branch] = (),
        one_criterion: bool = False,
    ) -> None:
        self.plans, self.plan, self.criterion = plans, plans.strict, plans.strict.criterion
        table, own_branch = self.plan.presorted.table, self.plan.settings.missing == "branch"
        only = self.criterion.key if one_criterion else None
        self.counter = RowCounter(table, rows, weights, own_branch, above, only)
        self.winner, self.average, self.candidates, self.least_side = self._scores(self.plan)
        self.averaged = [attribute for attribute in self.candidates if self.plan.averaged[attribute]]
        self.attributes = {a: self._scored(a) for a in table.schema.inputs if self.counter.size >= EPSILON}

    @property
    def ties(self) -> list[int]:
        """The winner and its equals, in the order that decides."""
        if self.winner is None:
            return []
        best = self.candidates[self.winner].merit
        margin = self.plan.tolerance * (best if self.plan.settings.attribute_costs else 1)
        equal = {a for a, it in self.candidates.items() if not it.obstacle and abs(it.merit - best) <= margin}
        return [attribute for attribute in self.plan.attributes.tolist() if attribute in equal]

    @property
    def ruled_out(self) -> list[int]:
        """Those that score as well as the winner, but have less than the average gain."""
        best = 0 if self.winner is None else self.candidates[self.winner].merit
        return [a for a, it in self.candidates.items() if it.obstacle == "average_gain" and it.merit >= best]

    @property
    def any_missing(self) -> bool:
        return any(it.split.missing.any() for it in self.attributes.values())

    def too_small(self, attribute: int, alternatives: Alternatives) -> Flags:
        """Which of the splits have a side that is too light to be allowed."""
        lighter = self.counter.sizes(alternatives.sides).min(axis=1)
        return np.asarray(lighter <= self.least_side[attribute] - EPSILON)

    def allows(self, attribute: int, split: CountTable) -> bool:
        """Whether two of the split's branches are as heavy as the settings ask."""
        least = self.least_side.get(attribute, self.plan.settings.min_leaf)
        return int((self.counter.sizes(split.branches) > max(least - EPSILON, 0)).sum()) > 1

    def by_value(self, attribute: int) -> CountTable:
        return self.counter.split(attribute, Split(SplitKind.VALUES, attribute, ()))

    def merged(self, test: Split) -> bool:
        """Whether the test's groups came of merging values, as C5.0's do."""
        return test.kind == SplitKind.GROUPS and self.plan.settings.nominal_splits == "groups"

    def alternatives(self, attribute: int, in_full: bool) -> Alternatives | None:
        """The two-way splits that the attribute's test was chosen from."""
        test = self.attributes[attribute].split.test
        if test is None or test.kind == SplitKind.VALUES or self.merged(test):
            return None
        if test.kind == SplitKind.CUTS:
            return self.counter.cuts(attribute, test.parameters, in_full)
        by_value = self.by_value(attribute)
        several = np.count_nonzero(self.counter.sizes(by_value.branches)) > 2
        return self.counter.groupings(by_value, test, in_full) if several else None

    def _scores(self, plan: Plan) -> NodeScores:
        if self.counter.size < EPSILON or self.counter.pure:  # the grower never scores such a node
            return NodeScores(None, None, {}, {})
        return score_attributes(plan, self.counter.rows, self.counter.weights)

    @cached_property
    def _loosened(self) -> tuple[dict[int, Candidate], dict[int, Candidate]]:
        return self._scores(self.plans.gainless).candidates, self._scores(self.plans.free).candidates

    def _scored(self, attribute: int) -> AttributeScore:
        if (best := self.candidates.get(attribute)) is None:
            return self._unusable(attribute)
        if self.counter.regression:  # the grower's gains are shares of the variance
            variance = float(self.counter.impurities(self.counter.total)["variance"])
            merit = best.merit if self.plan.settings.attribute_costs else best.merit * variance
            best = best._replace(gain=best.gain * variance, score=best.score * variance, merit=merit)
        split = self.counter.split(attribute, best.split)
        return AttributeScore(attribute, split, best.obstacle, best, best if best.mdl_charge else None)

    def _unusable(self, attribute: int) -> AttributeScore:
        gainless, free = self._loosened
        if attribute not in free:
            nominal = len(self.counter.table.schema.attributes[attribute].values) > 0
            split = self.by_value(attribute) if nominal else self.counter.split(attribute, None)
            return AttributeScore(attribute, split, "pure" if self.counter.pure else "one_value")
        split = self.counter.split(attribute, free[attribute].split)
        if (best := gainless.get(attribute)) is None:
            return AttributeScore(attribute, split, "min_leaf")
        if not best.mdl_charge:
            return AttributeScore(attribute, split, "no_gain")
        gained = plain_gain(best) > self.plan.tolerance
        return AttributeScore(attribute, split, "mdl_correction" if gained else "no_gain", charged=best)


def plain_gain(candidate: Candidate) -> float:
    """Before the MDL charge."""
    return candidate.gain + candidate.mdl_charge
