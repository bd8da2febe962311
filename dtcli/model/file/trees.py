"""Trees in the model file, as an array for each field. Kernels check nothing, so reading checks it all."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Column, Floats, Ints
from dtcli.errors import DtreeError
from dtcli.limits import MAX_MODEL_BYTES
from dtcli.model.file.fields import (
    MAX_COUNT,
    Arrays,
    counts_key,
    one_if_repeated,
    picked,
    read_array,
    read_repeats,
    shortest,
)
from dtcli.model.file.lines import as_arrays, node_lines
from dtcli.model.file.splits import ALWAYS, GROUPS, SIDES, Refuse, checked_branches, read_split_arrays
from dtcli.model.splits import HEADER
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import SQUARED_ERROR, WEIGHT, Tree, ranges

MOST_LINES = 2000  # nodes: nobody reads more, and arrays are several times quicker
MOST_COUNTS = MAX_MODEL_BYTES // 2  # as many as the largest file could list in full


def trees_json(trees: Sequence[Tree], schema: Schema) -> list[dict[str, Any]] | Arrays:
    """What the file has under "nodes"."""
    if len(trees) == 1 and len(trees[0]) <= MOST_LINES:
        return node_lines(trees[0], schema)
    if sum(tree.counts.size for tree in trees) > MOST_COUNTS:
        raise DtreeError("The model is over the limit of 1 GiB. Prune harder, or raise --min-leaf.")
    branches = np.concatenate([tree.branches for tree in trees])
    inner = np.flatnonzero(branches)
    records = np.concatenate([tree.records for tree in trees])
    offsets = _edges([len(tree.records) for tree in trees])
    nodes, starts = zip(*(tree.test_records() for tree in trees), strict=True)
    sizes = [len(tree) for tree in trees]
    owners = np.concatenate([mine + root for mine, root in zip(nodes, _edges(sizes), strict=False)])
    firsts = np.concatenate([mine + offset for mine, offset in zip(starts, offsets, strict=False)])
    kinds, attributes, lengths = (records[firsts + field].astype(np.int32) for field in range(HEADER))
    arrays: Arrays = {
        "tree_sizes": np.array(sizes),
        "branches": branches,
        "first_child": np.concatenate([tree.first_child for tree in trees])[inner],
        "test_counts": one_if_repeated(np.bincount(owners, minlength=len(branches))[inner]),
        "kinds": one_if_repeated(kinds),
        "attributes": attributes,
        "parameter_counts": one_if_repeated(lengths),
        "parameters": shortest(records[ranges(firsts + HEADER, lengths)]),
    }
    counts = np.concatenate([tree.counts for tree in trees]).ravel()
    if 3 * np.count_nonzero(held := counts != 0) < len(counts):  # of many classes, a node has few
        arrays["count_places"] = np.flatnonzero(held)
        counts = counts[arrays["count_places"]]
    arrays[counts_key(schema.regression)] = shortest(counts)
    if values := [tree.values for tree in trees if tree.values is not None]:
        assert len(values) == len(trees), "the trees of a model all have values, or none has"
        arrays["values"] = np.concatenate(values).ravel()
    return arrays


def read_trees(nodes: Any, schema: Schema) -> list[Tree]:
    lists = as_arrays(nodes, schema) if isinstance(nodes, list) else nodes
    if not isinstance(lists, dict):
        raise DtreeError('"nodes" must be a list of nodes, or an object of arrays')
    sizes = read_array(lists, "tree_sizes", whole=True)
    if not (len(sizes) and sizes.all()):
        raise DtreeError('"tree_sizes" must give each tree a node or more')
    roots = _edges(sizes)
    branches = read_array(lists, "branches", roots[-1], whole=True)

    def refuse(wrong: Column, problem: str) -> None:
        for node in picked(wrong)[:1]:
            tree = np.searchsorted(roots, node, side="right") - 1
            member = f"member {tree + 1}: " if len(sizes) > 1 else ""
            raise DtreeError(f"{member}node {node - roots[tree]}: {problem}")

    inner = np.flatnonzero(branches > 0)
    first_child, starts, stops = np.zeros((3, len(branches)), np.int32)
    first_child[inner] = read_array(lists, "first_child", len(inner), whole=True)
    records, edges = _read_tests(
        lists, schema, branches[inner], lambda wrong, why: refuse(inner[picked(wrong)], why)
    )
    _check_shape(inner, first_child[inner], branches[inner], roots, refuse)
    counts = _read_counts(lists, schema, roots, refuse)
    values = _read_values(lists, schema, len(branches), refuse)

    offsets = edges[np.searchsorted(inner, roots)]  # where each tree's records start
    shifts = np.repeat(offsets[:-1], sizes)[inner]
    starts[inner], stops[inner] = edges[:-1] - shifts, edges[1:] - shifts
    trees = []
    for (start, stop), (first, last) in zip(pairwise(roots), pairwise(offsets), strict=True):
        own = slice(start, stop)
        links = first_child[own], branches[own], starts[own], stops[own]
        own_values = None if values is None else values[own]
        trees.append(Tree(counts[own], *links, records[first:last], schema.regression, own_values))
    return trees


def _read_tests(lists: dict[str, Any], schema: Schema, branches: Ints, refuse: Refuse) -> tuple[Floats, Ints]:
    """The records of the nodes that have these branches, and the edges between one node's and the next's."""
    counts = read_repeats(lists, "test_counts", len(branches))
    refuse(counts == 0, "it has children but no test")
    edges = _edges(counts)
    arrays = read_split_arrays(lists, edges[-1])
    kinds, sizes = arrays["kinds"], arrays["parameter_counts"]

    def refuse_tests(wrong: Column, problem: str) -> None:
        refuse(np.searchsorted(edges, picked(wrong), side="right") - 1, problem)

    offered = checked_branches(arrays, schema, refuse_tests)
    unfit = (kinds == SIDES) | (kinds == ALWAYS)
    refuse(unfit[edges[:-1]] | (branches < 2), "its test needs two branches or more, in their own order")
    needed = offered[edges[:-1]]

    # After a node's own test come its surrogates, then perhaps a branch for missing values.
    nodes = np.flatnonzero(counts > 1)
    later, nodes = ranges(edges[nodes] + 1, counts[nodes] - 1), np.repeat(nodes, counts[nodes] - 1)
    missing = (kinds[later] == ALWAYS) & (later + 1 == edges[nodes + 1])
    beyond = offered[later] - needed[nodes]
    refuse(nodes[missing & (beyond > 1)], '"missing" must be one of its branches, or the next')
    surrogate = ((kinds[later] == SIDES) | (kinds[later] == GROUPS)) & (beyond <= 0)
    refuse(nodes[~(missing | surrogate)], "a surrogate must name the branches of the node's test")
    needed[nodes[beyond > 0]] += 1
    refuse(needed != branches, "it needs a child for each branch of its test")

    starts = _edges(sizes + HEADER)
    records, is_parameter = np.empty(starts[-1]), np.ones(starts[-1], bool)
    for field, column in enumerate((kinds, arrays["attributes"], sizes)):
        records[field:][starts[:-1]], is_parameter[field:][starts[:-1]] = column, False
    records[is_parameter] = arrays["parameters"]
    return records, starts[edges]


def _check_shape(inner: Column, first_child: Ints, branches: Ints, roots: Ints, refuse: Refuse) -> None:
    tests_in_tree = np.diff(np.searchsorted(inner, roots))
    firsts = first_child + np.repeat(roots[:-1], tests_in_tree)
    stops = firsts + branches
    astray = (firsts <= inner) | (stops > np.repeat(roots[1:], tests_in_tree))
    refuse(inner[astray], "its children must come after it, and be nodes of its tree")
    changes = np.bincount(firsts, minlength=roots[-1] + 1)
    changes -= np.bincount(stops, minlength=roots[-1] + 1)
    parents = np.cumsum(changes, out=changes)[:-1]
    parents[roots[:-1]] += 1
    refuse(parents != 1, "it must be the child of exactly one node")


def _read_counts(lists: dict[str, Any], schema: Schema, roots: Ints, refuse: Refuse) -> Floats:
    key, width = counts_key(schema.regression), len(schema.classes) or 3
    size = roots[-1] * width
    if "count_places" in lists:
        places = read_array(lists, "count_places", whole=True)
        if size > MOST_COUNTS or (np.diff(places, append=size) <= 0).any():
            raise DtreeError(f'"count_places" must rise, and stay below {min(size, MOST_COUNTS)}')
        counts, listed = np.zeros(size), read_array(lists, key, len(places))
        counts[places] = listed
    else:
        counts = listed = read_array(lists, key, size)
    counts = counts.reshape(-1, width)
    if listed.min(initial=0) < 0 or listed.max(initial=0) > MAX_COUNT:
        amounts = counts[:, [WEIGHT, SQUARED_ERROR]] if schema.regression else counts
        refuse((amounts < 0).nonzero()[0], "a count is negative")
        refuse((abs(counts) > MAX_COUNT).nonzero()[0], "a count is too large")
    weights = counts[roots[:-1], WEIGHT] if schema.regression else counts[roots[:-1]].sum(axis=1)
    refuse(roots[:-1][weights < EPSILON], "the root's counts are all 0")
    return counts


def _read_values(lists: dict[str, Any], schema: Schema, size: int, refuse: Refuse) -> Floats | None:
    if "values" not in lists:
        return None
    values = read_array(lists, "values", size * (len(schema.classes) or 1)).reshape(size, -1)
    refuse((abs(values) > MAX_COUNT**0.5).any(axis=1), "a value is too large")
    if not schema.regression:
        wrong = (values < 0).any(axis=1) | (abs(values.sum(axis=1) - 1) > EPSILON)
        refuse(wrong, 'its "values" must be probabilities that sum to 1')
    return values


def _edges(lengths: Column | list[int]) -> Any:
    """Lengths 2, 3 give 0, 2, 5."""
    edges = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=edges[1:])
    return edges
