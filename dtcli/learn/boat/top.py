"""The top of a tree as a sample suggests it, with a range for each threshold."""

import numpy as np
from numpy.typing import NDArray

from dtcli.data.table import Floats, Ints
from dtcli.learn.boat.buckets import BUCKETS, BucketBounds, edges_of
from dtcli.learn.boat.kernels import rows as kernels
from dtcli.learn.greedy.criteria import Impurity
from dtcli.learn.greedy.plan import Plan
from dtcli.learn.greedy.presorted import FEW_VALUES
from dtcli.learn.greedy.scores import impurities
from dtcli.model.buffers import view
from dtcli.model.cells import Cells
from dtcli.model.splits import Split
from dtcli.model.tree import Tree

Places = NDArray[np.uint8]  # for each row, the node that it has reached

MOST_NODES = 255
COUNT_BYTES = 32 << 20  # of all the nodes, on each thread
WIDEST_RANGE = 0.25  # of a node's rows
SPARE_BUCKETS = 8  # below a range, where the possible leaders of a sweep can merge


class Top:
    """Nodes are numbered level by level. A row whose value is in a node's range is held there."""

    def __init__(self, plan: Plan, guess: Tree, cells: Cells, labels: Ints) -> None:
        """`guess` was grown on a sample, which has these `cells` and `labels`."""
        self.plan, presorted = plan, plan.presorted
        self.edges = {a: edges_of(cells.column(a, len(labels))) for a in presorted.listed.tolist()}
        self.splits: dict[int, Split] = {}
        self.children: dict[int, range] = {}
        self.buckets: dict[int, range] = {}  # of each range
        self.ranges = np.zeros((MOST_NODES, 2))
        self.branches = np.zeros((MOST_NODES, FEW_VALUES), np.uint8)  # by code
        self.depths = [0]
        self.sampled: dict[int, Ints] = {}  # by node with a test: its rows' positions in the sample

        bins = BUCKETS * len(presorted.listed) + FEW_VALUES * len(presorted.coded)
        most_nodes = min(MOST_NODES, COUNT_BYTES // (4 * bins * plan.target.classes))
        waiting = [(0, np.arange(len(labels), dtype=np.int32))]
        for node, (guessed, rows) in enumerate(waiting):
            count = int(guess.branches[guessed])
            if not count or len(waiting) + count > most_nodes or _may_be_chance(guess, guessed):
                continue
            split = guess.tests(guessed)[0]
            if (slot := cells.slots[split.attribute]) >= 0:
                self.branches[node] = self.branches_by_code(split)
                taken = self.branches[node, cells.byte_codes[rows, slot]]
            else:
                values = cells.column(split.attribute, len(labels))[rows]
                if not self._set_range(node, split.attribute, values, labels[rows]):
                    continue
                taken = values > split.parameters[0]
            self.splits[node], self.children[node] = split, range(len(waiting), len(waiting) + count)
            self.sampled[node] = rows
            waiting += [(child, rows[taken == at]) for at, child in enumerate(guess.children(guessed))]
            self.depths += [self.depths[node] + 1] * count

    def __len__(self) -> int:
        return len(self.depths)

    def below(self, node: int) -> list[int]:
        """The node, and all under it."""
        nodes = [node]
        for above in nodes:
            nodes += self.children.get(above, ())
        return nodes

    def branches_by_code(self, split: Split) -> Places:
        """Of a test on an attribute with few values."""
        cells = self.plan.presorted.cells
        cuts, branches = split.ranges(self.plan.presorted.table.schema)
        values = cells.levels[cells.slots[split.attribute], :FEW_VALUES]
        return np.array([branch or 0 for branch in branches], np.uint8)[np.searchsorted(cuts, values)]

    def settle(self, node: int, split: Split) -> None:
        self.splits[node] = split
        if node in self.buckets:
            self.ranges[node] = split.parameters[0]

    def descend(self, cells: Cells, rows: Ints, places: Places) -> None:
        links = np.zeros((len(self), 3), np.int64)
        for node, (_, attribute, _) in self.splits.items():
            links[node] = self.children[node].start, cells.slots[attribute], cells.starts[attribute]
        kernels.descend(
            *map(view, (rows, cells.numbers, cells.byte_codes, links, self.ranges, self.branches, places))
        )

    def tree(self, counts: Floats, proved: list[int]) -> Tree:
        """In which only the `proved` nodes have tests."""
        first_child, branches, starts, stops = np.zeros((4, len(self)), np.int32)
        records: list[float] = []
        for node in proved:
            first_child[node], branches[node] = self.children[node].start, len(self.children[node])
            starts[node] = len(records)
            records += self.splits[node].record()
            stops[node] = len(records)
        return Tree(counts, first_child, branches, starts, stops, np.array(records, float))

    def _set_range(self, node: int, attribute: int, values: Floats, labels: Ints) -> bool:
        """It takes in each bucket that trails the best by no more than chance might. False if too wide."""
        edges, classes = self.edges[attribute], self.plan.target.classes
        counts = np.bincount(np.searchsorted(edges, values) * classes + labels, minlength=BUCKETS * classes)
        bounds = BucketBounds.of(
            counts.reshape(-1, classes).astype(float), edges, self.plan.criterion.impurity
        )
        weights, best = bounds.left_weights, int(bounds.at_edge.argmin())
        chance = 2 * np.sqrt(abs(weights[1:] - weights[best + 1]) + 1)
        close = np.flatnonzero(bounds.at_best <= bounds.at_edge[best] + chance)
        first, last = max(int(close[0]) - SPARE_BUCKETS, 0), min(int(close[-1]) + 2, BUCKETS - 1)
        if weights[last + 1] - weights[first] > WIDEST_RANGE * len(values):
            return False
        self.buckets[node] = range(first, last + 1)
        self.ranges[node] = edges[first - 1] if first else -np.inf, edges[last]
        return True


def _may_be_chance(guess: Tree, node: int) -> bool:
    """On noise, a test saves about 0.7 bits for each degree of freedom, and all the rows won't repeat it."""
    own, *children = impurities(Impurity.ENTROPY, guess.counts[[node, *guess.children(node)]])
    freedom = (len(children) - 1) * (np.count_nonzero(guess.counts[node]) - 1)
    return bool(own - sum(children) < 10 + 2 * freedom)
