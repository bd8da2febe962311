"""A tree as IF-THEN rules, one for each leaf, with the conditions on each attribute merged."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.model.model import Model
from dtcli.model.predictor import Predictor
from dtcli.model.records import Test, TestKind
from dtcli.render.program import ranges
from dtcli.render.text import amount, percent, printable
from dtcli.render.words import among, exact_threshold, weighted_sum

MOST_SUMMARISED = 40  # leaves


class Limits(NamedTuple):
    """What a path has left of the values of one attribute, or of one weighted sum."""

    low: float = -math.inf
    high: float = math.inf
    codes: list[int] | None = None
    missing: bool = False


def if_then_lines(model: Model) -> Iterator[str]:
    tree, schema = model.tree, model.schema
    waiting: list[tuple[int, dict[int | Attribute, Limits]]] = [(0, {})]
    while waiting:
        node, path = waiting.pop()
        if children := tree.children(node):
            at = _subject(schema, tree.tests(node)[0])
            narrowed = zip(children, _narrowed(model, node, path.get(at, Limits())), strict=False)
            waiting += reversed([(child, path | {at: limits}) for child, limits in narrowed])
            continue
        premise = " AND ".join(_worded(schema, at, limits) for at, limits in path.items())
        weight = tree.weights[node]
        figures = f"covers {amount(weight)}, {percent(weight / tree.weights[0])}"
        answer = f"{model.answers[node, 0]:.6g}" if tree.regression else schema.classes[model.labels[node]]
        if weight and not tree.regression:
            figures += f"; confidence {percent(tree.counts[node, model.labels[node]] / weight)}"
        yield printable(f"IF {premise or 'TRUE'} THEN {schema.target.name} = {answer}")
        yield f"   ({figures})"


def summary(model: Predictor, mark: str) -> list[str]:
    """A small tree's rules as comments that start with `mark`, to head its code."""
    if not isinstance(model, Model) or model.leaves > MOST_SUMMARISED:
        return []
    return [f"{mark} {line}" for line in if_then_lines(model) if line.startswith("IF")]


def _subject(schema: Schema, test: Test) -> int | Attribute:
    """An attribute's position, or a weighted sum in the guise of an attribute."""
    if test.kind == TestKind.OBLIQUE:
        return Attribute(weighted_sum(schema, test), "numeric")
    return test.attribute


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
        edges = [-math.inf, *test.parameters[: len(cuts)], math.inf]
        for low, high, branch in zip(edges, edges[1:], branches, strict=False):
            parts[branch or 0] = Limits(max(low, limits.low), min(high, limits.high))
    return [*parts, Limits(missing=True)]


def _worded(schema: Schema, subject: int | Attribute, limits: Limits) -> str:
    attribute = subject if isinstance(subject, Attribute) else schema.attributes[subject]
    name = attribute.name
    if limits.missing:
        return f"{name} is missing"
    if limits.codes is not None:
        return " ".join(among(name, [attribute.values[code] for code in limits.codes]))
    if limits.high == math.inf:
        return f"{name} > {exact_threshold(attribute, limits.low)}"
    above = "" if limits.low == -math.inf else f"{exact_threshold(attribute, limits.low)} < "
    return f"{above}{name} <= {exact_threshold(attribute, limits.high)}"
