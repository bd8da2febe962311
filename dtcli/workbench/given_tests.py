"""The test that a person asks for, from names, numbers and typed text."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import Any

from dtcli.data.schema import Schema
from dtcli.data.table import Floats
from dtcli.errors import DtreeError
from dtcli.learn.written.source import Mistake
from dtcli.learn.written.vocabulary import Vocabulary
from dtcli.messages import quoted
from dtcli.model.splits import Split, SplitKind

Threshold = float | str
Groups = Sequence[Sequence[str]]


def attribute_named(schema: Schema, name: Any) -> int:
    with _vocabulary(schema) as words:
        subject = words.subject(str(name))
    if not isinstance(subject, int):
        raise DtreeError("Name one attribute to split on.")
    return subject


def cut_at(schema: Schema, index: int, threshold: Threshold) -> Split:
    return Split(SplitKind.CUTS, index, (_threshold(schema, index, threshold),))


def moved(schema: Schema, test: Split, threshold: Threshold, cut: int) -> Split:
    """With another threshold in place of the one at position `cut`."""
    is_sum, parameters = test.kind == SplitKind.OBLIQUE, list(test.parameters)
    if not (is_sum or test.kind == SplitKind.CUTS):
        raise DtreeError("This test has no threshold. Regroup its values instead.")
    count = 1 if is_sum else len(parameters)
    if type(cut) is not int or cut not in range(count):
        raise DtreeError(f"This test's thresholds are numbered 0 to {count - 1}.")
    parameters[cut] = _threshold(schema, test.attribute, threshold)
    if any(low >= high for low, high in pairwise(parameters[:count])):
        raise DtreeError("A threshold must stay between its neighbours.")
    return test._replace(parameters=tuple(parameters))


def grouped(schema: Schema, index: int, groups: Groups, weights: Floats) -> Split:
    """Any values that are left out, and that have some of the node's `weights`, form one more branch."""
    attribute, codes = schema.attributes[index], _codes(schema, index, groups)
    listed = {*chain(*codes)}
    if rest := [code for code, weight in enumerate(weights) if weight > 0 and code not in listed]:
        codes.append(rest)
    if len(codes) < 2:
        raise DtreeError("Every row would take one branch. Give two or more groups.")
    if attribute.ordered:
        codes.sort()
        if any(one[-1] > other[0] for one, other in pairwise(codes)):
            raise DtreeError(f"{quoted(attribute.name)} is ordinal, so a branch takes neighbouring values.")
        return Split(SplitKind.CUTS, index, tuple(float(group[-1]) for group in codes[:-1]))
    if len(codes) == len(attribute.values):
        return Split(SplitKind.VALUES, index, ())
    pairs = sorted((code, branch) for branch, group in enumerate(codes) for code in group)
    return Split(SplitKind.GROUPS, index, tuple(chain(*zip(*pairs, strict=True))))


def _codes(schema: Schema, index: int, groups: Any) -> list[list[int]]:
    if not isinstance(groups, list | tuple) or not all(isinstance(it, list | tuple | set) for it in groups):
        raise DtreeError('Give the groups as lists of values, such as [["a", "b"], ["c"]].')
    with _vocabulary(schema) as words:
        codes = [sorted({words.value(index, str(value)) for value in group}) for group in groups if group]
    for twice in (one for one, other in pairwise(sorted(chain(*codes))) if one == other):
        raise DtreeError(
            f"{quoted(schema.attributes[index].values[twice])} is in two groups. Leave it in one."
        )
    return codes


def _threshold(schema: Schema, index: int, threshold: Any) -> float:
    attribute = schema.attributes[index]
    if attribute.kind == "nominal" and not attribute.ordered:
        raise DtreeError(f"The values of {quoted(attribute.name)} have no order. Give groups of them.")
    with _vocabulary(schema) as words:
        if attribute.ordered:
            return float(words.value(index, str(threshold)))
        if isinstance(threshold, float) and math.isfinite(threshold):
            return threshold + 0.0  # never -0
        return words.number(attribute, str(threshold)) + 0.0


@contextmanager
def _vocabulary(schema: Schema) -> Iterator[Vocabulary]:
    """Reads names and values as an outline does. With no line to name, a mistake begins the message."""
    try:
        yield Vocabulary(schema, by_weka=False)
    except Mistake as mistake:
        text = str(mistake)
        raise DtreeError(text[0].upper() + text[1:]) from None
