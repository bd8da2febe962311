"""A quick solution of a draft table, which counts all that would make it a poor exercise.

It is apart from the learner because it runs many times for one exercise, and because what a seed gives must
not change when the learner does. Keys come from the learner, and the tests hold both to the stated procedure.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

from dtcli.teach.exercises.settings import LEAST_SPLIT
from dtcli.teach.exercises.themes import Trait

MARGIN = 0.005  # between scores, so that rounding to three decimals can't change their order
LEAF_MARGIN = 0.1  # between the weights of a leaf's classes
NOISE = 1e-9  # far above any difference between two machines' arithmetic

Row = tuple[tuple[int | None, ...], bool]  # the place of each value among its trait's, and the class
Cases = list[tuple[int, float]]  # sets of rows, each as bits, with the weight that its rows have here
Counts = tuple[float, float]  # of no and yes


class DraftTest(NamedTuple):
    """A test that was scored at a node."""

    score: float
    gain: float
    trait: int
    branches: list[int]  # the rows of the whole table that each admits, as bits
    counts: tuple[Counts, ...]


class DraftNode(NamedTuple):
    counts: Counts
    trait: int | None = None
    children: Sequence["DraftNode"] = ()

    @property
    def label(self) -> bool:
        return self.counts[1] > self.counts[0]

    @property
    def tied(self) -> bool:
        return abs(self.counts[1] - self.counts[0]) < LEAF_MARGIN - NOISE

    def nodes(self) -> Iterator["DraftNode"]:
        yield self
        for child in self.children:
            yield from child.nodes()


class Solution:
    """`flaws` counts ties and the like. `on_topic` says whether the kind's own step matters anywhere."""

    def __init__(self, kind: str, traits: Sequence[Trait], rows: Sequence[Row]) -> None:
        self.kind, self.traits = kind, traits
        self.flaws, self.on_topic = 0, kind in ("gain", "gini", "pruning")
        self._all, self._yes = (1 << len(rows)) - 1, 0
        self._having = [[0] * len(trait.values) for trait in traits]
        for at, (cells, label) in enumerate(rows):
            self._yes |= label << at
            for having, cell in zip(self._having, cells, strict=True):
                if cell is not None:
                    having[cell] |= 1 << at
        for trait, having in zip(traits, self._having, strict=True):
            self.flaws += 0 if trait.numeric else having.count(0)  # a value that no row has
        cases = [(self._all, 1.0)]
        self.root = self._grow(cases, self._count(cases, self._all))

    def _count(self, cases: Cases, among: int) -> Counts:
        no = yes = 0.0
        for rows, weight in cases:
            no += weight * (rows & among & ~self._yes).bit_count()
            yes += weight * (rows & among & self._yes).bit_count()
        return no, yes

    def _grow(self, cases: Cases, counts: Counts) -> DraftNode:
        leaf, size = DraftNode(counts), counts[0] + counts[1]
        if not min(counts) or (self.kind == "missing" and size < LEAST_SPLIT - NOISE):
            self.flaws += leaf.tied or size < 1 - NOISE
            return leaf
        best = self._choose(cases, size)
        if best is None:
            self.flaws += 1
            return leaf
        missing, known = self._all - sum(best.branches), sum(map(sum, best.counts))
        children = []
        for branch, branch_counts in zip(best.branches, best.counts, strict=True):
            share = sum(branch_counts) / known
            below = [(rows & branch, weight) for rows, weight in cases if rows & branch]
            below += [(rows & missing, weight * share) for rows, weight in cases if rows & missing]
            children.append(self._grow(below, self._count(below, self._all)))
        if not any(it.children for it in children):
            self.flaws += len({it.label for it in children}) == 1  # a test that changes no answer
        self.flaws += self.kind == "pruning" and leaf.tied  # it may become a leaf
        return DraftNode(counts, best.trait, children)

    def _choose(self, cases: Cases, size: float) -> DraftTest | None:
        at_root = cases[0][0] == self._all
        by_trait = [self._tests(trait, cases, size) for trait in range(len(self.traits))]
        ranked = _ranked([tests[0] for tests in by_trait if tests])
        if not ranked or (best := ranked[0]).gain < MARGIN:
            return None
        self.flaws += _ties(ranked if at_root else ranked[:2])
        for trait, tests in enumerate(by_trait):
            if at_root or trait == best.trait or self.traits[trait].numeric:
                self.flaws += _ties(tests[:2])
        if self.kind == "ratio":
            gains = [it.gain for it in ranked]
            self.on_topic |= max(gains) - best.gain > MARGIN - NOISE
            self.flaws += best.gain < sum(gains) / len(gains) - NOISE  # C4.5's rule would change the tree
            by_gain = sorted(gains, reverse=True)
            self.flaws += len(gains) > 1 and by_gain[0] - by_gain[1] < MARGIN - NOISE
        elif self.kind == "numeric":
            self.on_topic |= self.traits[best.trait].numeric
        elif self.kind == "missing":
            self.on_topic |= any(weight < 1 for _, weight in cases)  # a shared row counts in a later choice
        return best

    def _tests(self, trait: int, cases: Cases, size: float) -> list[DraftTest]:
        """The best comes first."""
        having, here = self._having[trait], sum(rows for rows, _ in cases)
        present = [at for at, rows in enumerate(having) if rows & here]
        if len(present) < 2:
            return []
        if self.traits[trait].numeric:
            tests = [[sum(having[:at]), sum(having[at:])] for at in present[1:]]
        elif self.kind == "gini":  # of two values, either makes the same test
            tests = [[having[at], self._all - having[at]] for at in (present if present[2:] else present[:1])]
        else:
            tests = [having]
        scored = []
        for branches in tests:
            counts = tuple([self._count(cases, branch) for branch in branches])
            scored.append(DraftTest(*_scores(self.kind, counts, size), trait, branches, counts))
        return _ranked(scored)


def _ranked(tests: list[DraftTest]) -> list[DraftTest]:
    return sorted(tests, key=lambda it: -it.score)


def _ties(ranked: list[DraftTest]) -> int:
    return sum(first.score - second.score < MARGIN - NOISE for first, second in pairwise(ranked))


def _entropy(weights: Sequence[float]) -> float:
    total = sum(weights)
    return -sum(it / total * log2(it / total) for it in weights if it)


def _gini(weights: Sequence[float]) -> float:
    return 1 - sum((it / sum(weights)) ** 2 for it in weights if it)


@lru_cache(maxsize=1 << 16)
def _scores(kind: str, branches: tuple[Counts, ...], size: float) -> tuple[float, float]:
    """What ranks the test, and its gain. They are rounded, so that equals are equal on every machine."""
    impurity, sizes = _gini if kind == "gini" else _entropy, [sum(it) for it in branches]
    before = sum(sizes) * impurity([sum(it) for it in zip(*branches, strict=True)])
    gain = (before - sum(sum(it) * impurity(it) for it in branches)) / size
    return round(gain / _entropy(sizes) if kind == "ratio" else gain, 10), round(gain, 10)


def pruning_flaws(root: DraftNode, rows: Sequence[Row]) -> int:
    """Of reduced-error pruning by these rows: it must meet no tie, cut a test and keep the root's."""
    savings = []

    def errors(node: DraftNode, rows: Sequence[Row]) -> int:
        as_leaf = sum(label != node.label for _, label in rows)
        if node.trait is None:
            return as_leaf
        as_subtree = sum(
            errors(child, [row for row in rows if row[0][node.trait] == value])
            for value, child in enumerate(node.children)
        )
        savings.append(as_subtree - as_leaf)
        return min(as_leaf, as_subtree)

    errors(root, rows)
    return savings.count(0) + (max(savings) <= 0) + (savings[-1] >= 0)
