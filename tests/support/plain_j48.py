"""The readable C4.5 of dtcli/teach/c45.py, on a Table and with J48's options. The kernels are held to it."""

from typing import NamedTuple

import numpy as np

from dtcli.teach import c45
from dtcli.teach.c45 import EPSILON


def extra_errors(confidence, n, e):
    return c45.estimated_errors(n, e, confidence) - e


class OneAgainstRest(c45.NamedSplit):
    def conditions(self):
        return [f"= {self.values[0]}", f"!= {self.values[0]}"]

    def branch(self, value):
        return int(value != self.values[0])


def as_test(split):
    """Its attribute, kind and parameter, in the terms of the kernels' trees."""
    if isinstance(split, OneAgainstRest):
        return split.attribute, "EQUALS", split.values[0]
    return (split.attribute, "VALUES", None) if split.values else (split.attribute, "CUTS", split.threshold)


class Visit(NamedTuple):
    test: tuple
    counts: list


class PlainTree(NamedTuple):
    root: c45.TreeNode

    def walk(self):
        yield Visit(as_test(self.root.split) if self.root.split else (), [*self.root.counts.values()])
        for child in self.root.children:
            yield from PlainTree(child).walk()


class PlainJ48(c45.C45):
    """Attributes, values and classes go by their numbers."""

    def __init__(self, table, settings):
        schema, self.table, self.settings = table.schema, table, settings
        columns = [np.where(table.missing(a), None, cells).tolist() for a, cells in enumerate(table.columns)]
        self.rows = [
            dict(enumerate(cells), label=label)
            for *cells, label in zip(*columns, table.target.tolist(), strict=True)
        ]
        self.target, self.classes = "label", range(len(schema.classes))
        self.values = {a: range(len(schema.attributes[a].values)) for a in schema.inputs}
        self.min_leaf, self.confidence = settings.min_leaf, float(np.float32(settings.confidence))

    def train(self):
        cases = [(self.rows[row], float(self.table.weights[row])) for row in self.table.labelled()]
        root = self.grow(cases)
        if self.settings.collapse:
            root = self.collapse(root)
        return PlainTree(self.prune(root, cases) if self.settings.prune == "ebp" else root)

    def best_split(self, attribute, rows, total):
        """Of a numeric attribute with no missing values: the gain, the ratio and the test."""
        best = self.numeric_split(attribute, [(self.rows[row], float(weight)) for row, weight in rows], total)
        return best and (best.gain, best.ratio, as_test(best.split))

    def nominal_split(self, name, known, total):
        if self.settings.nominal_splits == "multiway":
            return super().nominal_split(name, known, total)
        best = None
        for value in self.values[name]:
            split = OneAgainstRest(name, [value])
            sides = [self.count(side) for side in split.partition(known)]
            if min(map(c45.size, sides)) > self.min_leaf - EPSILON:
                best, candidate = best or c45.ScoredSplit(split, 0.0, 0.0), c45.score(split, sides, total)
                if value == 0 or candidate.ratio - best.ratio > EPSILON:
                    best = candidate
        return best

    def mdl_charge(self, cuts, total):
        return super().mdl_charge(cuts, total) if self.settings.mdl_correction else 0.0

    def threshold(self, name, midpoint):
        return midpoint if self.settings.midpoints else super().threshold(name, midpoint)

    def raise_largest_branch(self, node, cases):
        return super().raise_largest_branch(node, cases) if self.settings.raising else node

    def probabilities(self, tree, row):
        root = with_laplace(tree.root) if self.settings.laplace else tree.root
        return [*root.probabilities(self.rows[row]).values()]


def with_laplace(node):
    """Each node keeps its weight, but shares it among the classes as its counts + 1 do."""
    weight = c45.size(node.counts)
    counts = {label: weight * (n + 1) / (weight + len(node.counts)) for label, n in node.counts.items()}
    return c45.TreeNode(counts, node.split, [*map(with_laplace, node.children)])
