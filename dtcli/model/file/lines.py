"""The readable form of a tree in the model file: an object, on a line of its own, for each node."""

from typing import Any

from dtcli.data.schema import Schema
from dtcli.errors import DtreeError
from dtcli.model.file.fields import are_numbers, counts_key
from dtcli.model.file.splits import SplitReader, split_json, split_lists
from dtcli.model.splits import Split, SplitKind
from dtcli.model.tree import Tree


def node_lines(tree: Tree, schema: Schema) -> list[dict[str, Any]]:
    key = counts_key(schema.regression)
    lines: list[dict[str, Any]] = [
        {
            "id": node,
            key: [int(count) if count.is_integer() and abs(count) < 1e16 else count for count in row],
        }
        for node, row in enumerate(tree.counts.tolist())
    ]
    if tree.values is not None:
        for line, values in zip(lines, tree.values.tolist(), strict=True):
            line["values"] = values
    for node in tree.branches.nonzero()[0].tolist():
        line, (first, *others) = lines[node], tree.tests(node)
        line["test"] = split_json(first, schema)
        if surrogates := [split_json(split, schema) for split in others if split.kind != SplitKind.ALWAYS]:
            line["surrogates"] = surrogates
        if len(surrogates) < len(others):
            line["missing"] = int(others[-1].parameters[0])
        line["children"] = list(tree.children(node))
    return lines


def as_arrays(lines: list[Any], schema: Schema) -> dict[str, list[Any]]:
    """The same nodes with a list for each field, not yet checked. A node whose id is 0 starts a tree."""
    if not lines:
        raise DtreeError('"nodes" must be a list with the root first')
    widths = {counts_key(schema.regression): len(schema.classes) or 3}
    if any(isinstance(line, dict) and "values" in line for line in lines):
        widths["values"] = len(schema.classes) or 1
    lists: dict[str, list[Any]] = {key: [] for key in ("branches", "first_child", "test_counts", *widths)}
    reader, splits, sizes = SplitReader(schema), list[Split](), [0]
    for line in lines:
        try:
            if not isinstance(line, dict) or line.get("id") not in (0, sizes[-1]):
                raise DtreeError('it must be an object whose "id" is its place in the list')
            if line["id"] != sizes[-1]:
                sizes.append(0)
            for key, width in widths.items():
                row = line.get(key, [])
                if not (are_numbers(row) and len(row) == width):
                    raise DtreeError(f'"{key}" must be a list of {width} numbers')
                lists[key] += row
            if "test" in line or "children" in line:
                splits += (tests := _tests(line, reader))
                lists["test_counts"].append(len(tests))
                lists["first_child"].append(_first_child(line.get("children"), len(lines)))
            lists["branches"].append(len(line.get("children", ())))
        except DtreeError as error:
            member = f"member {len(sizes)}: " if len(sizes) > 1 else ""
            raise DtreeError(f"{member}node {sizes[-1]}: {error}") from error
        sizes[-1] += 1
    return {"tree_sizes": sizes, **lists, **split_lists(splits)}


def _tests(line: dict[str, Any], reader: SplitReader) -> list[Split]:
    if not isinstance(surrogates := line.get("surrogates", []), list):
        raise DtreeError('"surrogates" must be a list')
    tests = [reader.read(entry) for entry in (line.get("test"), *surrogates)]
    if "missing" in line:
        if type(line["missing"]) is not int:
            raise DtreeError('"missing" must be a branch, counted from 0')
        tests.append(Split.always(line["missing"]))
    return tests


def _first_child(children: Any, size: int) -> int:
    match children:
        case [int(first), *_] if children == list(range(first, first + len(children))):
            return first if 0 <= first < size else size  # as wrong, but fit for 32 bits
    raise DtreeError('its "children" must be consecutive nodes')
