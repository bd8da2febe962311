"""A tree's nodes as lines of JSON."""

from typing import Any

import numpy as np
import orjson

from dtcli.data.schema import Schema
from dtcli.model.records import Test, TestKind
from dtcli.model.tree import Tree


def node_lines(tree: Tree, schema: Schema) -> list[bytes]:
    matrix = orjson.dumps(tree.counts, option=orjson.OPT_SERIALIZE_NUMPY)
    counts = matrix.replace(b".0,", b",").replace(b".0]", b"]")[2:-2].split(b"],[")
    endings = [b""] * len(tree)
    inner = np.flatnonzero(tree.branches)
    records, known = tree.records.tobytes(), dict[bytes, bytes]()
    fields = (
        inner,
        tree.first_child[inner],
        tree.branches[inner],
        tree.test_start[inner],
        tree.test_stop[inner],
    )
    for node, first, count, start, stop in zip(*(field.tolist() for field in fields), strict=True):
        record = records[8 * start : 8 * stop]
        if record not in known:  # a large tree repeats few tests many times
            known[record] = orjson.dumps(_tests(tree.tests(node), schema))[1:-1]
        endings[node] = b',%s,"children":%s' % (known[record], orjson.dumps([*range(first, first + count)]))
    form = b'{"id":%d,"summary":[%s]%s}' if tree.regression else b'{"id":%d,"counts":[%s]%s}'
    return [form % line for line in zip(range(len(tree)), counts, endings, strict=True)]


def _tests(tests: list[Test], schema: Schema) -> dict[str, Any]:
    first, *others = tests
    branches = first.branches(schema)
    members: dict[str, Any] = {"test": _test(first, schema, branches)}
    if surrogates := [_test(test, schema, branches) for test in others if test.kind != TestKind.ALWAYS]:
        members["surrogates"] = surrogates
    if tests[-1].kind == TestKind.ALWAYS:
        members["missing"] = int(tests[-1].parameters[0])
    return members


def _test(test: Test, schema: Schema, branches: int) -> dict[str, Any]:
    attribute = schema.attributes[test.attribute]
    members: dict[str, Any] = {"attribute": attribute.name}
    if test.kind == TestKind.EQUALS:
        members["equals"] = attribute.values[int(test.parameters[0])]
    elif test.kind == TestKind.GROUPS:
        members["groups"] = [[attribute.values[code] for code in group] for group in test.groups(branches)]
    elif test.kind in (TestKind.CUTS, TestKind.SIDES):
        cuts = test.parameters if test.kind == TestKind.CUTS else test.parameters[:1]
        members["thresholds"] = [attribute.values[int(cut)] for cut in cuts] if attribute.ordered else cuts
        if test.kind == TestKind.SIDES:
            members["branches"] = [int(branch) for branch in test.parameters[1:]]
    return members
