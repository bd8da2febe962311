"""One pass over the rows, which counts them at the top's nodes and collects those that its ranges hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtcli.data.table import Floats, Ints
from dtcli.learn.boat.buckets import BUCKETS
from dtcli.learn.boat.kernels import rows as kernels
from dtcli.learn.boat.top import Places, Top
from dtcli.learn.greedy.presorted import FEW_VALUES
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.runtime import scratch, threads


class Counts:
    """A row is counted only at the node where it stops."""

    def __init__(self, top: Top) -> None:
        classes, self.edges = top.plan.target.classes, top.edges
        self.coded = scratch.zeros((len(top), len(top.plan.presorted.coded), FEW_VALUES, classes), np.int32)
        self.buckets = scratch.zeros((len(top.edges), len(top), BUCKETS, classes), np.int32)
        self.lowest = np.full((len(top.edges), BUCKETS), np.inf)  # value in each bucket, at any node

    def count(self, cells: Cells, labels: Ints, rows: Ints, places: Places) -> None:
        if self.coded.size:
            kernels.count_codes(*map(view, (rows, cells.byte_codes, labels, places, self.coded)))
        for at, (attribute, edges) in enumerate(self.edges.items()):
            column = cells.numbers[cells.starts[attribute] :]
            kernels.count_buckets(
                *map(view, (rows, column, labels, places, edges, self.lowest[at], self.buckets[at]))
            )

    def add(self, other: "Counts") -> None:
        self.coded += other.coded
        self.buckets += other.buckets
        np.minimum(self.lowest, other.lowest, out=self.lowest)


class Held(NamedTuple):
    """A copy of some rows."""

    positions: Ints  # among the rows that were scanned
    cells: Cells
    labels: Ints


class TopScan:
    def __init__(self, top: Top, rows: Ints) -> None:
        self.top, self.rows = top, rows
        self.cells, self.labels = top.plan.presorted.cells, top.plan.target.values
        with scratch.in_memory():
            self.places: Places = scratch.zeros(len(rows), np.uint8)
        self.held: list[Held] = []
        blocks, jobs = [*scratch.blocks(len(rows))], threads.jobs()
        self.counts, *others = threads.each(self._scan, [blocks[job::jobs] for job in range(jobs)])
        for counts in others:
            self.counts.add(counts)

    def release(self, nodes: list[int]) -> None:
        """Send on the rows that these nodes held, now that their thresholds are settled."""
        chosen = self._among(nodes)
        for positions, cells, labels in self.held:
            rows = np.flatnonzero(chosen[self.places[positions]]).astype(np.int32)
            if len(rows):
                places = self.places[positions[rows]]
                self.top.descend(cells, rows, places)
                self.counts.count(cells, labels, rows, places)
                self.places[positions[rows]] = places

    def class_counts(self, node: int) -> Floats:
        return np.asarray(self.counts.buckets[0, self.top.below(node)].sum(axis=(0, 1)), float)

    def held_values(self, node: int, attribute: int) -> Iterator[tuple[Floats, Ints]]:
        """With their labels, some at a time."""
        for positions, cells, labels in self.held:
            here = self.places[positions] == node
            yield cells.column(attribute, len(labels))[here], labels[here]

    def values_up_to(self, node: int, attribute: int, most: float) -> Iterator[tuple[Floats, Ints]]:
        """The same for all the node's rows, which takes another look at this column and the class."""
        chosen, column = self._among(self.top.below(node)), self.cells.column(attribute, len(self.labels))
        for block in scratch.blocks(len(self.rows)):
            rows = self.rows[block].compress(chosen.take(self.places[block]))
            rows = rows.compress(column.take(rows) <= most)
            yield column.take(rows), self.labels.take(rows)

    def _among(self, nodes: list[int]) -> Places:
        return np.bincount(nodes, minlength=len(self.top)).astype(bool)

    def _scan(self, blocks: list[slice]) -> Counts:
        counts, holding = Counts(self.top), self._among([*self.top.buckets])
        for block in blocks:
            threads.checkpoint()
            rows, places = self.rows[block], self.places[block]
            self.top.descend(self.cells, rows, places)
            counts.count(self.cells, self.labels, rows, places)
            if len(held := np.flatnonzero(holding.take(places))):
                with scratch.in_memory():
                    positions, rows = scratch.copy(held + block.start, np.int32), rows[held]
                    self.held.append(Held(positions, self.cells.take(rows), scratch.take(self.labels, rows)))
        return counts
