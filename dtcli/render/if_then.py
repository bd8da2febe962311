"""A tree as IF-THEN rules, one for each leaf, with the conditions on each attribute merged."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from dtcli.data.schema import Attribute
from dtcli.model.model import Model
from dtcli.model.records import TestKind
from dtcli.render.program import ranges
from dtcli.render.text import amount, percent, printable
from dtcli.render.words import among, exact_threshold

MOST_SUMMARISED = 40  # leaves


class Limits(NamedTuple):
    """What a path has left of one attribute's values."""

    low: float = -math.inf
    high: float = math.inf
    codes: list[int] | None = None
    missing: bool = False


def if_then_lines(model: Model) -> Iterator[str]:
    tree, schema = model.tree, model.schema
    waiting: list[tuple[int, dict[int, Limits]]] = [(0, {})]
    while waiting:
        node, path = waiting.pop()
        if children := tree.children(node):
            at = tree.tests(node)[0].attribute
            narrowed = zip(children, _narrowed(model, node, path.get(at, Limits())), strict=False)
            waiting += reversed([(child, path | {at: limits}) for child, limits in narrowed])
            continue
        premise = " AND ".join(_worded(schema.attributes[at], limits) for at, limits in path.items())
        weight = tree.weights[node]
        figures = f"covers {amount(weight)}, {percent(weight / tree.weights[0])}"
        answer = f"{model.answers[node, 0]:.6g}" if tree.regression else schema.classes[model.labels[node]]
        if weight and not tree.regression:
            figures += f"; confidence {percent(tree.counts[node, model.labels[node]] / weight)}"
        yield printable(f"IF {premise or 'TRUE'} THEN {schema.target.name} = {answer}")
        yield f"   ({figures})"


def summary(model: Model, mark: str) -> list[str]:
    """A small tree's rules as comments that start with `mark`, to head its code."""
    if model.tree.leaves > MOST_SUMMARISED:
        return []
    return [f"{mark} {line}" for line in if_then_lines(model) if line.startswith("IF")]


def _narrowed(model: Model, node: int, limits: Limits) -> list[Limits]:
    """For each branch, and then for any branch of missing values."""
    test = model.tree.tests(node)[0]
    attribute = model.schema.attributes[test.attribute]
    cuts, branches = ranges(model.schema, test)
    parts = [Limits(codes=[]) for _ in range(test.branches(model.schema))]
    if attribute.kind == "nominal":
        for code in range(len(attribute.values)) if limits.codes is None else limits.codes:
            branch = branches[bisect_left(cuts, code)]
            if branch is not None and (codes := parts[branch].codes) is not None:
                codes.append(code)
    else:
        edges = [-math.inf, *test.parameters[: 1 if test.kind == TestKind.SIDES else None], math.inf]
        for low, high, branch in zip(edges, edges[1:], branches, strict=False):
            parts[branch or 0] = Limits(max(low, limits.low), min(high, limits.high))
    return [*parts, Limits(missing=True)]


def _worded(attribute: Attribute, limits: Limits) -> str:
    name = attribute.name
    if limits.missing:
        return f"{name} is missing"
    if limits.codes is not None:
        return " ".join(among(name, [attribute.values[code] for code in limits.codes]))
    if limits.high == math.inf:
        return f"{name} > {exact_threshold(attribute, limits.low)}"
    above = "" if limits.low == -math.inf else f"{exact_threshold(attribute, limits.low)} < "
    return f"{above}{name} <= {exact_threshold(attribute, limits.high)}"
