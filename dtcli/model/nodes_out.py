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
    return [
        b'{"id":%d,"counts":[%s]%s}' % line for line in zip(range(len(tree)), counts, endings, strict=True)
    ]


def _tests(tests: list[Test], schema: Schema) -> dict[str, Any]:
    return {"test": _test(tests[0], schema)}


def _test(test: Test, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[test.attribute]
    match test.kind:
        case TestKind.VALUES:
            return {"attribute": attribute.name}
        case TestKind.EQUALS:
            return {"attribute": attribute.name, "equals": attribute.values[int(test.parameters[0])]}
        case TestKind.CUTS:
            return {"attribute": attribute.name, "thresholds": test.parameters}
