"""What the kernels need to know about each attribute to grow one tree."""

import copy
from collections.abc import Collection
from typing import Literal

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Floats, Ints
from dtcli.errors import SettingsError
from dtcli.learn.greedy.criteria import Impurity, criterion_of
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.settings import GrowSettings
from dtcli.learn.greedy.size import SizeLimit
from dtcli.model.tolerance import EPSILON, ROUNDING
from dtcli.runtime import scratch

LaterPruning = Literal["mdl", "collapse and mdl"] | None  # all that follows, if the grower can foresee it
MANY_VALUES = 0.3  # of the number of rows: J48 keeps such attributes out of the average gain


class Target:
    """What a tree learns to predict for each row: one of so many `classes` or, with 0, a number."""

    def __init__(self, values: Column, classes: int = 0) -> None:
        self.values, self.classes = np.ascontiguousarray(values, np.int32 if classes else float), classes


class Plan:
    def __init__(
        self,
        presorted: Presorted,
        settings: GrowSettings,
        row_count: int,
        left_out: Collection[int] = (),
        later_pruning: LaterPruning = None,
        target: Target | None = None,
    ) -> None:
        schema = presorted.table.schema
        self.target = Target(presorted.table.target, len(schema.classes)) if target is None else target
        if not self.target.classes and (settings.oblique != "none" or settings.numeric_splits != "binary"):
            raise SettingsError("Oblique splits and intervals need class labels, but the target is a number.")
        self.presorted, self.settings, self.later_pruning = presorted, settings, later_pruning
        self.criterion = criterion_of(settings.criterion, regression=not self.target.classes)
        self.mdl_correction = settings.mdl_correction and self.criterion.impurity == Impurity.ENTROPY
        self.tolerance = EPSILON if settings.tolerances else ROUNDING
        self.no_gain = -1.0 if settings.zero_gain else 0.0  # what a split has to beat
        self.never_shares = presorted.complete and settings.oblique == "none"  # a sum can overflow to NaN
        self.min_node = max(2 * settings.min_leaf, settings.min_node)
        self.max_depth = np.inf if settings.max_depth is None else settings.max_depth

        preferred = settings.preferred(schema)
        in_order = dict.fromkeys(preferred + schema.inputs)  # the first wins a tie
        self.attributes = np.array([a for a in in_order if a not in left_out], np.int32)
        self.draws = max(min(settings.attributes_per_node or len(self.attributes), len(self.attributes)), 1)
        self.seed = settings.seed * 0x9E3779B97F4A7C15 >> 16 & (1 << 48) - 1
        self.nominal = np.array([attribute.kind == "nominal" for attribute in schema.attributes], np.uint8)
        self.unordered = self.nominal & ~np.array([attribute.ordered for attribute in schema.attributes])
        numeric = np.array([attribute.kind == "numeric" for attribute in schema.attributes])
        self.numeric = self.attributes[numeric[self.attributes]]
        digits = settings.midpoint_digits if settings.midpoints else None
        # -1: left in full, as a date's or a time's is, which doesn't print as a decimal
        self.midpoint_digits = np.where(numeric, -1 if digits is None else digits, -1).astype(np.int32)
        many_valued = (self.unordered > 0) & (MANY_VALUES * row_count - presorted.levels < EPSILON)
        self.averaged = (~many_valued | many_valued[self.attributes].all()).astype(np.uint8)
        self.size_limit = SizeLimit(presorted, settings, self.target.classes)

        costs = attribute_costs(schema, settings)
        self.cost_divisors = (
            costs if settings.cost_criterion == "tan" else (costs + 1) ** settings.cost_exponent
        )

    @property
    def spacings(self) -> Ints:
        """Like `most_branches`, this is known only once the lists are sorted."""
        return self.presorted.spacings * self.settings.tolerances

    @property
    def most_branches(self) -> int:
        levels = self.presorted.levels
        widest = levels[self.nominal > 0] if self.settings.numeric_splits == "binary" else levels
        return int(widest.max(initial=2)) + 1

    def of_rows(self, rows: Ints, weight: float) -> "Plan":
        """For growing a subtree on a copy of these rows, numbered from 0."""
        plan = copy.copy(self)
        plan.presorted = self.presorted.subset(rows, weight)
        plan.target = Target(scratch.take(self.target.values, rows), self.target.classes)
        return plan


def attribute_costs(schema: Schema, settings: GrowSettings) -> Floats:
    """One that isn't named costs 1."""
    costs = np.ones(len(schema.attributes))
    for name, cost in settings.attribute_costs:
        costs[schema.input_named(name, "--attribute-cost")] = cost
    return costs
