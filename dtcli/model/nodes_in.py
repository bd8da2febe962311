"""A tree from the nodes of a model file, which may hold anything."""

from itertools import pairwise
from typing import Any

import numpy as np

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.model.records import Test, TestKind
from dtcli.model.tolerance import EPSILON
from dtcli.model.tree import Tree

MAX_COUNT = 1e100


def read_nodes(nodes: Any, schema: Schema) -> Tree:
    if not isinstance(nodes, list) or not nodes:
        raise DtreeError('"nodes" must be a list with the root first')
    tests = _TestReader(schema)
    links: list[tuple[int, int, int, int, int]] = []
    records: list[float] = []
    for number, node in enumerate(nodes):
        try:
            if not isinstance(node, dict) or node.get("id") != number:
                raise DtreeError('it must be an object whose "id" is its place in the list')
            if "test" in node or "children" in node:
                start = len(records)
                branches = tests.read(node, records)
                links.append(
                    (number, _first_child(node, branches, len(nodes)), branches, start, len(records))
                )
        except DtreeError as error:
            raise DtreeError(f"node {number}: {error}") from error

    arrays = np.zeros((4, len(nodes)), np.int32)
    if links:
        arrays[:, [link[0] for link in links]] = np.array(links).T[1:]
    tree = Tree(
        _counts(nodes, len(schema.classes)),
        arrays[0],
        arrays[1],
        arrays[2],
        arrays[3],
        np.array(records, float),
    )
    _require_one_parent_each(tree)
    return tree


def _first_child(node: dict[str, Any], branches: int, size: int) -> int:
    children = node.get("children")
    if not isinstance(children, list) or len(children) != branches:
        raise DtreeError(f'its test needs {branches} "children"')
    first = children[0]
    if type(first) is not int or not node["id"] < first <= size - branches:
        raise DtreeError(f"its children must come after it, and the last node is {size - 1}")
    if children != [*range(first, first + branches)]:
        raise DtreeError("its children must be consecutive nodes")
    return first


def _require_one_parent_each(tree: Tree) -> None:
    changes = np.bincount(tree.first_child, minlength=len(tree) + 1)
    changes -= np.bincount(tree.first_child + tree.branches, minlength=len(tree) + 1)
    parents = np.cumsum(changes)[1:-1]
    for node in np.flatnonzero(parents != 1)[:1]:
        raise DtreeError(f"node {node + 1} is the child of {parents[node]} nodes")


def _counts(nodes: list[dict[str, Any]], width: int) -> Floats:
    rows = [node.get("counts") for node in nodes]
    for number, row in enumerate(rows):
        if not _are_numbers(row) or len(row) != width:  # type: ignore[arg-type]
            raise DtreeError(f'node {number}: "counts" must be a list of {width} numbers')
    counts = np.array(rows, float)
    for number in np.flatnonzero(((counts < 0) | (counts > MAX_COUNT)).any(axis=1))[:1]:
        raise DtreeError(f"node {number}: a count is negative or too large")
    if counts[0].sum() < EPSILON:
        raise DtreeError("the root's counts are all 0")
    return counts


def _are_numbers(value: Any) -> bool:
    return type(value) is list and {int, float}.issuperset(map(type, value))


class _TestReader:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.inputs = {schema.attributes[index].name: index for index in schema.inputs}
        self.codes: dict[int, dict[str, int]] = {}

    def read(self, node: dict[str, Any], records: list[float]) -> int:
        """Append the node's tests to `records`, and return how many branches they have."""
        test, branches = self._test(node.get("test"))
        if branches < 2:
            raise DtreeError("its test needs two branches or more")
        records += test.record()
        return branches

    def _test(self, test: Any) -> tuple[Test, int]:
        name = test.get("attribute") if isinstance(test, dict) else None
        if not isinstance(name, str) or name not in self.inputs:
            raise DtreeError('its test must name an input "attribute"')
        index = self.inputs[name]
        attribute = self.schema.attributes[index]
        match attribute.kind == "nominal", sorted(test):
            case True, ["attribute"]:
                return Test(TestKind.VALUES, index, ()), len(attribute.values)
            case True, ["attribute", "equals"]:
                return Test(TestKind.EQUALS, index, (self._code(index, test["equals"]),)), 2
            case False, ["attribute", "thresholds"]:
                cuts = test["thresholds"]
                if not _are_numbers(cuts) or any(low >= high for low, high in pairwise(cuts)):
                    raise DtreeError('"thresholds" must be rising numbers')
                return Test(TestKind.CUTS, index, tuple(cuts)), len(cuts) + 1
        raise DtreeError(f"its test doesn't fit the {attribute.kind} attribute {name!r}")

    def _code(self, index: int, value: Any) -> int:
        attribute = self.schema.attributes[index]
        if index not in self.codes:
            self.codes[index] = {text: code for code, text in enumerate(attribute.values)}
        if not isinstance(value, str) or value not in self.codes[index]:
            raise DtreeError(f"its test names a value that {attribute.name!r} doesn't have")
        return self.codes[index][value]
