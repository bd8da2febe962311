"""C4.5 to read: the default learner in plain Python. The tests require the fast one to give the same trees.

Start at `C45.train`. A comment that begins "J48:" marks what Weka's J48 adds to the textbook's method.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import log2, sqrt
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

EPSILON = 1e-6  # J48: counts and scores closer than this are equal, and the first of equals wins

Row = Mapping[str, Any]  # by attribute: text, a number, or None or NaN for a missing value
Cases = list[tuple[Row, float]]  # rows with their weights
Counts = dict[str, float]  # the weight of each class


def is_known(value: Any) -> bool:
    return value is not None and value == value


def entropy(weights: Collection[float]) -> float:
    total = sum(weights)
    return -sum(weight / total * log2(weight / total) for weight in weights if weight >= EPSILON)


def size(counts: Counts) -> float:
    return sum(counts.values())


def errors(counts: Counts) -> float:
    """Of a leaf, which answers with its commonest class."""
    return size(counts) - max(counts.values())


def estimated_errors(n: float, e: float, confidence: float) -> float:
    """The upper confidence limit on the errors of a leaf that gets `e` of its `n` rows wrong."""
    if n < EPSILON:
        return 0.0
    if e < 1:  # the binomial limit is exact for no errors, and is interpolated from there to one error
        return (1 - e) * n * (1 - float(confidence ** (1 / n))) + e * estimated_errors(n, 1, confidence)
    if e + 0.5 >= n:
        return max(n, e)
    p, z = (e + 0.5) / n, NormalDist().inv_cdf(1 - confidence)  # the 0.5 is a continuity correction
    return n * (p + z**2 / (2 * n) + z * sqrt(p * (1 - p) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)


@dataclass
class NamedSplit:
    """A branch for each of `values` or, if there are none, for each side of `threshold`."""

    attribute: str
    values: Sequence[str] = ()
    threshold: float = 0.0

    def conditions(self) -> list[str]:
        return [f"= {it}" for it in self.values] or [f"<= {self.threshold:g}", f"> {self.threshold:g}"]

    def branch(self, value: Any) -> int:
        return self.values.index(value) if self.values else int(value > self.threshold)

    def partition(self, cases: Cases) -> list[Cases]:
        """A row with a missing value goes down every branch, weighted by that branch's share of the rest."""
        branches: list[Cases] = [[] for _ in self.conditions()]
        for row, weight in cases:
            if is_known(row[self.attribute]):
                branches[self.branch(row[self.attribute])].append((row, weight))
        missing = [(row, weight) for row, weight in cases if not is_known(row[self.attribute])]
        sizes = [sum(weight for _, weight in branch) for branch in branches]
        for branch, branch_size in zip(branches, sizes, strict=True):
            share = branch_size / sum(sizes) if sum(sizes) >= EPSILON else 1 / len(sizes)
            branch += [(row, weight * share) for row, weight in missing if share > EPSILON]
        return branches


class ScoredSplit(NamedTuple):
    split: NamedSplit
    gain: float
    ratio: float


def score(split: NamedSplit, branches: list[Counts], total: float, charge: float = 0.0) -> ScoredSplit:
    """`branches` count the rows whose value is known. `total` is the weight of all the node's rows."""
    sizes = [size(branch) for branch in branches]
    known = sum(sizes)
    before = entropy([sum(branch[label] for branch in branches) for label in branches[0]])
    after = sum(size(branch) / known * entropy(branch.values()) for branch in branches)
    gain = known / total * (before - after) - charge
    split_info = entropy([*sizes, total - known])  # missing values are one more branch
    return ScoredSplit(split, gain, gain / split_info if split_info * total >= EPSILON else 0.0)


@dataclass
class TreeNode:
    counts: Counts
    split: NamedSplit | None = None
    children: list["TreeNode"] = field(default_factory=list)

    def leaves(self) -> list["TreeNode"]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def probabilities(self, row: Row) -> Counts:
        if self.split is None:
            return {label: count / size(self.counts) for label, count in self.counts.items()}
        if is_known(value := row.get(self.split.attribute)):
            child = self.children[self.split.branch(value)]
            return (child if size(child.counts) >= EPSILON else TreeNode(self.counts)).probabilities(row)
        answers = [(size(it.counts), it.probabilities(row)) for it in self.children if size(it.counts)]
        return {label: sum(n * p[label] for n, p in answers) / size(self.counts) for label in self.counts}

    def __str__(self) -> str:
        if self.split is None:
            return ", ".join(f"{label} {count:g}" for label, count in self.counts.items())
        lines = []
        for condition, child in zip(self.split.conditions(), self.children, strict=True):
            below = f"\n{child}".replace("\n", "\n|   ") if child.split else f": {child}"
            lines.append(f"{self.split.attribute} {condition}{below}")
        return "\n".join(lines)


class C45:
    def __init__(self, rows: list[Row], target: str, min_leaf: float = 2, confidence: float = 0.25) -> None:
        self.rows, self.target, self.min_leaf, self.confidence = rows, target, min_leaf, confidence
        self.values = {  # a numeric attribute has none
            name: list(dict.fromkeys(row[name] for row in self.rows if isinstance(row[name], str)))
            for name in self.rows[0]
            if name != target
        }
        self.classes = list(dict.fromkeys(row[target] for row in self.rows if is_known(row[target])))

    def train(self) -> TreeNode:
        cases = [(row, 1.0) for row in self.rows if is_known(row[self.target])]
        return self.prune(self.collapse(self.grow(cases)), cases)

    def count(self, cases: Cases) -> Counts:
        return {k: sum(weight for row, weight in cases if row[self.target] == k) for k in self.classes}

    def grow(self, cases: Cases) -> TreeNode:
        counts = self.count(cases)
        small = size(counts) < 2 * self.min_leaf - EPSILON
        if small or errors(counts) < EPSILON or not (split := self.choose(cases, size(counts))):
            return TreeNode(counts)
        return TreeNode(counts, split, [self.grow(branch) for branch in split.partition(cases)])

    def choose(self, cases: Cases, total: float) -> NamedSplit | None:
        """The split with the highest gain ratio, among those with at least the average gain."""
        candidates = []
        for name, values in self.values.items():
            known = [(row, weight) for row, weight in cases if is_known(row[name])]
            if candidate := (self.nominal_split if values else self.numeric_split)(name, known, total):
                candidates.append(candidate)
        # J48: an attribute with many values stays out of the average, unless all have many.
        few = [name for name, values in self.values.items() if len(values) < 0.3 * len(self.rows) - EPSILON]
        gains = [it.gain for it in candidates if it.split.attribute in few or not few]
        best, best_ratio = None, 0.0
        for split, gain, ratio in candidates:
            if gains and gain >= fmean(gains) - 1e-3 and ratio > best_ratio + EPSILON:  # J48: the 1e-3
                best, best_ratio = split, ratio
        return best

    def nominal_split(self, name: str, known: Cases, total: float) -> ScoredSplit | None:
        split = NamedSplit(name, self.values[name])
        branches = [self.count(branch) for branch in split.partition(known)]
        usable = sum(size(branch) > self.min_leaf - EPSILON for branch in branches) >= 2
        return score(split, branches, total) if usable else None

    def numeric_split(self, name: str, known: Cases, total: float) -> ScoredSplit | None:
        """Of the cuts between neighbouring values, the one with the highest gain."""
        below, above = self.count([]), self.count(known)
        # J48: the least side. Each side needs a tenth of the rows per class, up to 25, and always min_leaf.
        least = max(self.min_leaf, min(0.1 * size(above) / len(self.classes), 25)) - EPSILON
        cuts, best_gain, best = 0, 0.0, None
        for (row, weight), (following, _) in pairwise(sorted(known, key=lambda case: case[0][name])):
            below[row[self.target]] += weight
            above[row[self.target]] -= weight
            low, high = row[name], following[name]
            # J48: values within 1e-5 are one value. Unlike J48, dtree does tell tiny values apart.
            distinct = low + 1e-5 < high or -0.01 < low < high < 0.01
            if distinct and min(size(below), size(above), len(known) / 2) > least:
                cuts += 1
                if (gain := score(NamedSplit(name), [below, above], total).gain) > best_gain + EPSILON:
                    best_gain, best = gain, ((low + high) / 2, [dict(below), dict(above)])
        if not best or best_gain - (charge := self.mdl_charge(cuts, total)) <= EPSILON:
            return None
        return score(NamedSplit(name, threshold=self.threshold(name, best[0])), best[1], total, charge)

    def mdl_charge(self, cuts: int, total: float) -> float:
        return log2(cuts) / total  # J48: the MDL correction, the bits per row that say which cut was taken

    def threshold(self, name: str, midpoint: float) -> float:
        # J48: a threshold is lowered to a value that some training row has.
        return float(max(row[name] for row in self.rows if is_known(row[name]) and row[name] <= midpoint))

    def collapse(self, node: TreeNode) -> TreeNode:
        # J48: collapsing. A subtree that makes no fewer training errors than a leaf becomes that leaf.
        if sum(errors(leaf.counts) for leaf in node.leaves()) >= errors(node.counts) - 1e-3:
            return TreeNode(node.counts)
        return TreeNode(node.counts, node.split, [self.collapse(child) for child in node.children])

    def prune(self, node: TreeNode, cases: Cases) -> TreeNode:
        """From the leaves up, keep what has the fewest estimated errors: leaf, largest branch or subtree."""
        if node.split is None:
            return node
        children = [*map(self.prune, node.children, node.split.partition(cases))]
        subtree = TreeNode(node.counts, node.split, children)
        leaf, raised = TreeNode(node.counts), self.raise_largest_branch(subtree, cases)
        allowance = 0.1 + EPSILON  # J48: the simpler tree wins even if it is this much worse
        if self.estimate(leaf) < min(self.estimate(subtree), self.estimate(raised)) + allowance:
            return leaf
        if raised is not subtree and self.estimate(raised) < self.estimate(subtree) + allowance:
            return self.prune(raised, cases)
        return subtree

    def estimate(self, node: TreeNode) -> float:
        leaves = [leaf.counts for leaf in node.leaves()]
        return sum(estimated_errors(size(counts), errors(counts), self.confidence) for counts in leaves)

    def raise_largest_branch(self, node: TreeNode, cases: Cases) -> TreeNode:
        most = max(size(child.counts) for child in node.children)
        largest = [child for child in node.children if size(child.counts) > most - EPSILON]
        return self.recount(largest[-1], cases)  # J48: of equally large branches, the last

    def recount(self, node: TreeNode, cases: Cases) -> TreeNode:
        branches = node.split.partition(cases) if node.split else []
        return TreeNode(self.count(cases), node.split, [*map(self.recount, node.children, branches)])
