"""Noticing that a column which a model tests is empty, or unlike its training values, throughout a file."""

import math
from dataclasses import replace

import numpy as np

from dtcli.data.schema import Attribute
from dtcli.data.table import MISSING_CODE, Column, Table
from dtcli.messages import quoted

FEWEST_ROWS = 3  # one or two odd rows say nothing of a column
MOST = 0.9


def range_of(values: Column) -> tuple[float, ...]:
    """The least and the greatest, if any is known. Never -0, whose tie with 0 is settled by the processor."""
    low = float(np.fmin.reduce(values, initial=np.nan))
    return () if math.isnan(low) else (low + 0.0, float(np.fmax.reduce(values)) + 0.0)


def with_ranges(table: Table, known: dict[int, tuple[float, ...]]) -> Table:
    """The table, with the range of each numeric input in its schema."""
    attributes = list(table.schema.attributes)
    for at in table.schema.inputs:
        if attributes[at].kind == "numeric":
            attributes[at] = replace(attributes[at], range=known.get(at) or range_of(table.columns[at]))
    return replace(table, schema=replace(table.schema, attributes=tuple(attributes)))


class Drift:
    """What the blocks of one column have held so far."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.rows = self.known = self.outside = 0  # outside the training range
        self.low, self.high = math.inf, -math.inf

    def add(self, values: Column) -> None:
        self.rows += len(values)
        if not self.attribute.range:
            self.known = self.known or int(
                np.any(values != MISSING_CODE if values.dtype.kind == "i" else values == values)
            )
        elif ends := range_of(values):
            least, greatest = self.attribute.range
            self.low, self.high = min(self.low, ends[0]), max(self.high, ends[1])
            self.known += int(np.count_nonzero(values == values))
            if ends[0] < least or ends[1] > greatest:
                self.outside += int(np.count_nonzero((values < least) | (values > greatest)))

    def doubt(self) -> str | None:
        name = quoted(self.attribute.name)
        if self.rows >= FEWEST_ROWS and not self.known:
            return f"The model tests {name}, but it is missing in every row."
        if self.outside < max(FEWEST_ROWS, MOST * self.known):
            return None
        least, greatest = self.attribute.range
        span = greatest - least
        is_tiny = 10 * max(-self.low, self.high) < max(-least, greatest)
        if self.high <= greatest + span and self.low >= least - span and not is_tiny:
            return None
        here, trained = f"{self.low:g} to {self.high:g}", f"{least:g} to {greatest:g}"
        return f"The values of {name} run from {here}, but from {trained} in training. Check their unit."
