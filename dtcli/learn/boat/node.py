"""What the scan's counts say of one node of the top."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from dtcli.data.table import Floats, Table
from dtcli.learn.boat.buckets import BucketBounds
from dtcli.learn.boat.rounding import Rounding
from dtcli.learn.boat.scan import TopScan
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import Presorted
from dtcli.learn.greedy.scores import NodeScores, impurities, score_attributes
from dtcli.model.tolerance import EPSILON
from dtcli.runtime import scratch

Histogram = tuple[Floats, Floats]  # an attribute's values, and the class counts of each


class CountedNode:
    """All its ancestors must be settled, so that it has all its rows."""

    def __init__(self, scan: TopScan, number: int) -> None:
        self.scan, self.number, self.top, self.plan = scan, number, scan.top, scan.top.plan
        below, impurity = self.top.below(number), self.plan.criterion.impurity
        self.coded = scan.counts.coded[below].sum(axis=0)  # by slot, code and class
        self.bounds = {
            attribute: BucketBounds.of(counts[below].sum(axis=0), edges, impurity)
            for (attribute, edges), counts in zip(self.top.edges.items(), scan.counts.buckets, strict=True)
        }
        self.counts = scan.class_counts(number)
        self.weight = float(self.counts.sum())
        self.impurity = impurities(impurity, self.counts[np.newaxis])[0]
        self.rounding = Rounding.at(self.weight)

    @cached_property
    def coded_scores(self) -> NodeScores:
        return self.scores({})

    @property
    def least_side(self) -> float:
        """Each side of a numeric attribute's cut must weigh more."""
        return max(self.coded_scores.least_side[next(iter(self.bounds))] - EPSILON, EPSILON)

    def scores(self, listed: dict[int, Histogram]) -> NodeScores:
        """The grower's own figures for the attributes with few values, and for these others.

        They depend only on the histograms, so it is given a few weighted rows that have the same ones. Within
        a class, a new row starts wherever any attribute moves on to its next value:

            a: 0 0 0 1 1,  b: 0 1 1 1 1   become   (0, 0) once, (0, 1) twice, (1, 1) twice
        """
        presorted = self.plan.presorted
        schema = presorted.table.schema
        pairs = zip(presorted.cells.levels, self.coded, strict=False)
        histograms = dict(zip(presorted.coded.tolist(), pairs, strict=False)) | listed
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
        with scratch.in_memory():
            plan = Plan(Presorted(table), self.plan.settings, int(self.weight))
            plan.presorted.xlogx = presorted.xlogx  # so that they round as they would on all the rows
            return score_attributes(plan, table.all_rows(), table.weights)
