"""A tree's nodes as lines of JSON."""

from typing import Any

import numpy as np
import orjson

from dtcli.data.schema import Schema
from dtcli.model.records import HEADER, Test, TestKind
from dtcli.model.tree import Tree


def node_lines(tree: Tree, schema: Schema) -> list[bytes]:
    matrix = orjson.dumps(tree.counts, option=orjson.OPT_SERIALIZE_NUMPY)
    counts = matrix.replace(b".0,", b",").replace(b".0]", b"]")[2:-2].split(b"],[")
    endings, writer = [b""] * len(tree), _TestWriter(tree, schema)
    inner = np.flatnonzero(tree.branches)
    fields = (
        inner,
        tree.first_child[inner],
        tree.branches[inner],
        tree.test_start[inner],
        tree.test_stop[inner],
    )
    for node, first, count, start, stop in zip(*(field.tolist() for field in fields), strict=True):
        children = (
            b"[%d,%d]" % (first, first + 1) if count == 2 else orjson.dumps([*range(first, first + count)])
        )
        endings[node] = b',%s,"children":%s' % (writer.members(start, stop), children)
    form = b'{"id":%d,"summary":[%s]%s}' if tree.regression else b'{"id":%d,"counts":[%s]%s}'
    return [form % line for line in zip(range(len(tree)), counts, endings, strict=True)]


class _TestWriter:
    """A large tree has few tests but for their thresholds, so each is worded once, with a gap for that."""

    def __init__(self, tree: Tree, schema: Schema) -> None:
        self.schema, self.records = schema, tree.records.tolist()
        self.numeric = [attribute.kind != "nominal" for attribute in schema.attributes]
        self.forms: dict[tuple[float | None, ...], list[bytes]] = {}

    def members(self, start: int, stop: int) -> bytes:
        texts, missing = [], b""
        while start < stop:
            end = start + HEADER + int(self.records[start + 2])
            if self.records[start] == TestKind.ALWAYS:
                missing = b',"missing":%d' % self.records[start + HEADER]
            else:
                texts.append(self._text(self.records[start:end]))
            start = end
        surrogates = b',"surrogates":[%s]' % b",".join(texts[1:]) if len(texts) > 1 else b""
        return b'"test":%s%s%s' % (texts[0], surrogates, missing)

    def _text(self, record: list[Any]) -> bytes:
        threshold = b""
        if self.numeric[int(record[1])]:
            threshold, record[HEADER] = orjson.dumps(record[HEADER]), None
        if (key := tuple(record)) not in self.forms:
            text = orjson.dumps(as_json(Test.parse(record)[0], self.schema))
            self.forms[key] = text.rsplit(b"null", 1) if threshold else [text]
        return threshold.join(self.forms[key])


def as_json(test: Test, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[test.attribute]
    members: dict[str, Any] = {"attribute": attribute.name}
    if test.kind == TestKind.OBLIQUE:
        terms = {schema.attributes[index].name: weight for index, weight in test.terms()}
        return {"sum": terms, "thresholds": test.parameters[:1]}
    if test.kind == TestKind.EQUALS:
        members["equals"] = attribute.values[int(test.parameters[0])]
    elif test.kind == TestKind.GROUPS:
        members["groups"] = [
            [attribute.values[code] for code in group] for group in test.groups(max(test.branches(schema), 2))
        ]
    elif test.kind in (TestKind.CUTS, TestKind.SIDES):
        cuts = test.parameters if test.kind == TestKind.CUTS else test.parameters[:1]
        members["thresholds"] = [attribute.values[int(cut)] for cut in cuts] if attribute.ordered else cuts
        if test.kind == TestKind.SIDES:
            members["branches"] = [int(branch) for branch in test.parameters[1:]]
    return members
