"""A node that a person has selected: its attributes in rank, and any test that they try on it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints, Table
from dtcli.errors import DtreeError
from dtcli.messages import quoted
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind
from dtcli.teach.counting import Alternatives, Branch, RowCounter, gain_key
from dtcli.teach.selection import AttributeScore, Plans, Selection

BINS, CURVE_POINTS = 32, 200


class NodeHistogram(NamedTuple):
    """A bar for each of a few values, or else for each of some equal ranges."""

    lows: Floats
    highs: Floats  # a range includes its upper end, as a threshold does
    vectors: Floats


class SelectedNode:
    """Nothing is scored until it is asked for."""

    def __init__(
        self,
        plans: Plans,
        rows: Ints,
        weights: Floats,
        above: Sequence[Branch] = (),
        test: Split | None = None,
        table: Table | None = None,
        root_counts: Floats | None = None,
    ) -> None:
        """`rows` rise. `test` is the node's own, and `table` is as it was read, with nothing filled in.

        The tree's `root_counts` decide which classes have colours of their own.
        """
        self.plans, self.rows, self.weights, self.above, self.test = plans, rows, weights, above, test
        self.table = plans.strict.presorted.table if table is None else table
        self.schema = self.table.schema
        self.root_counts = np.ones(len(self.schema.classes)) if root_counts is None else root_counts

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.plans, self.rows, self.weights, self.above, one_criterion=True)

    @property
    def counter(self) -> RowCounter:
        return self.selection.counter

    def ranked(self) -> list[AttributeScore]:
        """The winner, those that could have won, those that a rule bars, and those with no usable test."""

        def place(entry: AttributeScore) -> tuple[bool, bool, bool, float]:
            lost = entry.attribute != self.selection.winner
            return lost, not entry.usable, bool(entry.obstacle), -self.merit(entry)

        return sorted(self.selection.attributes.values(), key=place)

    def merit(self, entry: AttributeScore) -> float:
        """What the criterion makes of the attribute's test, whether or not that is usable."""
        if entry.usable:
            return entry.usable.merit
        criterion = self.selection.criterion
        return entry.split.figures["ratio" if criterion.by_ratio else gain_key(criterion.key)]

    def tests(self, attribute: int) -> bool:
        """Whether the node's own test is on this attribute alone."""
        return bool(self.test and self.test.kind != SplitKind.OBLIQUE and self.test.attribute == attribute)

    def best(self, attribute: int) -> Split | None:
        """None if the rows have too few values to choose from."""
        entry = self.selection.attributes.get(attribute)
        return entry.split.test if entry else None

    def value_weights(self, attribute: int) -> Floats:
        if (declared := self.schema.attributes[attribute]).kind != "nominal":
            raise DtreeError(f"{quoted(declared.name)} has no values to group. Give a threshold.")
        return self.counter.sizes(self.selection.by_value(attribute).branches)

    def curve(self, attribute: int) -> Alternatives | None:
        """As many of a numeric attribute's thresholds as can be drawn, the best among them."""
        if not (known := self._known(attribute)).size or known.min() == known.max():
            return None
        best = self.best(attribute)
        return self.counter.cuts(attribute, best.parameters if best else (), False, CURVE_POINTS)

    def histogram(self, attribute: int) -> NodeHistogram | None:
        """Of a numeric attribute, if any row has a value. The best threshold falls between two bars."""
        values = np.unique(self._known(attribute))
        if not values.size:
            return None
        lows = highs = values
        if len(values) > BINS:
            best, step = self.best(attribute), values[-1] / BINS - values[0] / BINS
            if (values == values.round()).all():  # or some bars would span more whole numbers than others
                step = np.ceil(step)
            edge = best.parameters[0] if best and best.parameters[0] != ANY_NUMBER else values[0]
            with np.errstate(over="ignore"):  # only edges that are out of range overflow
                edges = edge + step * np.arange(-BINS, BINS + 1)
            edges = edges[(values[0] <= edges) & (edges < values[-1])]
            lows, highs = np.append(values[0], edges), np.append(edges, values[-1])
        return NodeHistogram(lows, highs, self.counter.binned(attribute, highs[:-1]))

    def _known(self, attribute: int) -> Floats:
        cells = self.counter.table.columns[attribute][self.rows]
        return np.asarray(cells[~np.isnan(cells)])
