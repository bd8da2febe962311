"""A rule's conditions in words, with those on one attribute merged."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.model.matcher import UNANSWERED, Premise
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind
from dtcli.render.words import among, sides, weighted_sum

Subject = int | Attribute  # an attribute's position, or a weighted sum in the guise of an attribute


class Limits(NamedTuple):
    """What is left of a subject's values."""

    low: float = -math.inf
    high: float = math.inf
    codes: list[int] | None = None
    missing: bool = False


def premise_words(schema: Schema, premises: Iterable[Premise]) -> list[str]:
    merged: dict[Subject, Limits] = {}
    unanswered = []
    for test, branch in premises:
        subject = subject_of(schema, test)
        if branch == UNANSWERED:
            unanswered.append(worded(schema, subject, Limits(missing=True)) + _unlisted(schema, test))
        else:
            merged[subject] = narrowed(schema, test, merged.get(subject, Limits()))[branch]
    return [*(worded(schema, *it) for it in merged.items()), *dict.fromkeys(unanswered)]


def _unlisted(schema: Schema, test: Split) -> str:
    """A value that is in none of a test's groups has no answer either."""
    if test.kind != SplitKind.GROUPS:
        return ""
    listed, attribute = {*test.parameters[: len(test.parameters) // 2]}, schema.attributes[test.attribute]
    others = [code for code in range(len(attribute.values)) if code not in listed]
    return f" or {' '.join(among(attribute, others).quoted()[1:])}" if others else ""


def subject_of(schema: Schema, test: Split) -> Subject:
    if test.kind == SplitKind.OBLIQUE:
        return Attribute(weighted_sum(schema, test), "numeric")
    return test.attribute


def narrowed(schema: Schema, test: Split, limits: Limits) -> list[Limits]:
    """For each branch, and then for any branch of missing values."""
    attribute = schema.attributes[test.attribute]
    cuts, branches = test.ranges(schema)
    narrower = [Limits(codes=[]) for _ in range(test.branches(schema))]
    if attribute.kind == "nominal":
        for code in range(len(attribute.values)) if limits.codes is None else limits.codes:
            branch = branches[bisect_left(cuts, code)]
            if branch is not None and (codes := narrower[branch].codes) is not None:
                codes.append(code)
    else:
        edges = [-math.inf, *test.parameters[: len(cuts)], math.inf]
        for low, high, branch in zip(edges, edges[1:], branches, strict=False):
            narrower[branch or 0] = Limits(max(low, limits.low), min(high, limits.high))
    return [*narrower, Limits(missing=True)]


def worded(schema: Schema, subject: Subject, limits: Limits, written: bool = False) -> str:
    attribute = subject if isinstance(subject, Attribute) else schema.attributes[subject]
    name = attribute.name
    if limits.missing:
        return f"{name} is missing"
    if limits.codes is not None:
        return " ".join(among(attribute, limits.codes).quoted())
    if (limits.low, limits.high) == (-math.inf, ANY_NUMBER):
        return f"{name} is known"
    if limits.high >= ANY_NUMBER:
        return " ".join([name, *sides(attribute, limits.low, written)[1:]])
    below = " ".join([name, *sides(attribute, limits.high, written)[::2]])
    if limits.low == -math.inf:
        return below
    _, above, low = sides(attribute, limits.low, written)
    return f"{low} {above.replace('>', '<')} {below}"
