"""The tree that takes the fewest bits to state, together with the classes of its training rows.

The code is that of Mehta, Rissanen and Agrawal (1995). A saved tree doesn't say how many distinct values a
node had, so a threshold is charged as one of the gaps between the node's rows.
"""

import math

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.model.records import TestKind
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree
from dtcli.prune.verdicts import Verdicts, children_first


def judge(tree: Tree, bits: Floats, schema: Schema) -> Verdicts:
    """`bits` is each node's entropy times its size. One more for each node says whether it is a leaf."""
    classes = len(schema.classes)
    distribution = (classes - 1) / 2 * np.log2(np.maximum(tree.weights / 2, 1))
    distribution += max(classes / 2 * math.log2(math.pi) - math.lgamma(classes / 2) / math.log(2), 0)
    as_leaf = 1 + np.where(tree.weights < EPSILON, 0, bits + distribution)
    return children_first(tree, as_leaf, EPSILON, 1 + bits_of_tests(tree, schema))


def bits_of_tests(tree: Tree, schema: Schema) -> Floats:
    inner = np.flatnonzero(tree.branches)
    kinds, attributes, parameters = (tree.records[tree.test_start[inner] + field] for field in range(3))
    values = np.array([len(attribute.values) for attribute in schema.attributes])[attributes.astype(int)]
    gaps = np.maximum(np.where(values, values, tree.weights[inner]) - 1, 1)
    choices = {
        TestKind.EQUALS: np.log2(np.maximum(values, 1)),
        TestKind.CUTS: parameters * np.log2(gaps),
        TestKind.OBLIQUE: (parameters + 1) / 4 * np.log2(gaps),
        TestKind.GROUPS: parameters / 2 * np.log2(tree.branches[inner]),
    }
    bits = np.zeros(len(tree))
    bits[inner] = np.select([kinds == kind for kind in choices], list(choices.values()))
    return bits + math.log2(max(len(schema.inputs), 1))
