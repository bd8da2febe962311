"""From the conditions of sibling branches to the split that they describe."""

import math
from collections.abc import Mapping
from itertools import chain, pairwise
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.learn.written.conditions import Subject, WrittenCondition, just_below
from dtcli.learn.written.source import Mistake
from dtcli.messages import quoted
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind

Conditions = dict[int, WrittenCondition]  # by line


class WrittenSplit(NamedTuple):
    split: Split
    lines: list[int | None]  # of each branch, and then of any for missing values; None if it is left out
    undecided: tuple[float, ...] = ()  # as 80 is between `< 80` and `> 80`. It goes above
    takes_missing: int | None = None  # the line of a branch that missing values join


def split_of(schema: Schema, conditions: Conditions, reaching: Mapping[int, range]) -> WrittenSplit:
    """`reaching` has the values of ordinal attributes that the tests above let through."""
    subject = _subject(schema, conditions)
    for kind in "missing", "else":
        if twice := [line for line, it in conditions.items() if it.kind == kind][1:]:
            raise Mistake(f"this test has a branch for {kind!r} already. Leave one out.", line=twice[0])
    missing = [line for line, it in conditions.items() if it.kind == "missing"]
    joined = [line for line, it in conditions.items() if it.takes_missing]
    if twice := sorted({*missing, *joined})[1:]:
        raise Mistake("this test has a branch for missing values already. Leave one out.", line=twice[0])
    known = {line: it for line, it in conditions.items() if it.kind != "missing"}
    if all(it.kind == "else" for it in known.values()):
        raise Mistake("this test needs a branch for some value, or a threshold.", line=min(conditions))
    if not isinstance(subject, int):
        cuts, lines, undecided = _cuts(known)
        if len(cuts) > 1:
            raise Mistake("a sum is cut in two, at one threshold.", line=max(known))
        parameters = (*cuts, *chain(*zip(*subject, strict=True)))
        written = WrittenSplit(Split(SplitKind.OBLIQUE, subject[0][0], parameters), lines, undecided)
    elif (attribute := schema.attributes[subject]).kind == "nominal" and not attribute.ordered:
        written = _on_values(subject, attribute, known)
    else:
        if attribute.ordered:
            known = _as_ranges(attribute, known, reaching.get(subject, range(len(attribute.values))))
        cuts, lines, undecided = _cuts(known)
        written = WrittenSplit(Split(SplitKind.CUTS, subject, tuple(cuts)), lines, undecided)
    if missing and written.split.parameters == (ANY_NUMBER,) and written.lines[1] is None:  # `is known`
        return WrittenSplit(written.split, [written.lines[0], *missing], takes_missing=missing[0])
    if len(written.lines) + len(missing) < 2:
        raise Mistake("every row takes this branch. A test needs two.", line=min(known))
    return written._replace(lines=[*written.lines, *missing], takes_missing=next(iter(joined), None))


def _subject(schema: Schema, conditions: Conditions) -> Subject:
    subjects = {line: it.subject for line, it in conditions.items() if it.subject is not None}
    if not subjects:
        raise Mistake("'else' needs a condition before it, indented as far.", line=min(conditions))
    first = min(subjects)
    for line, subject in subjects.items():
        if subject != subjects[first]:
            one, other = (
                quoted(schema.attributes[it].name) if isinstance(it, int) else "a sum"
                for it in (subject, subjects[first])
            )
            raise Mistake(
                f"it tests {one}, but line {first}, which is indented as far, tests {other}. Indent it "
                "under the branch that it belongs to.",
                line=line,
            )
    return subjects[first]


def _groups(attribute: Attribute, conditions: Conditions) -> dict[int, frozenset[int]]:
    """The values that go down each line's branch."""
    negated = any(it.kind != "among" for it in conditions.values())
    everything = frozenset(range(len(attribute.values) if negated else 0))
    groups, taken = {}, dict[int, int]()
    for line, it in sorted(conditions.items(), key=lambda item: item[1].kind == "else"):
        excluded = frozenset(taken) if it.kind == "else" else it.codes
        groups[line] = it.codes if it.kind == "among" else everything - excluded
        for code in sorted(groups[line]):
            if taken.setdefault(code, line) != line:
                value = quoted(attribute.values[code])
                raise Mistake(f"{value} has a branch already, on line {taken[code]}.", line=line)
    return dict(sorted(groups.items()))


def _on_values(index: int, attribute: Attribute, conditions: Conditions) -> WrittenSplit:
    groups, count = _groups(attribute, conditions), len(attribute.values)
    for line, group in groups.items():
        if not group:
            raise Mistake(f"no value of {quoted(attribute.name)} is left for this branch.", line=line)
    single = [line for line, it in conditions.items() if it.kind == "among" and len(it.codes) == 1]
    line_of = {code: line for line, group in groups.items() for code in group}
    if len(single) == len(groups) and not any(it.is_set for it in conditions.values()):
        return WrittenSplit(Split(SplitKind.VALUES, index, ()), [*map(line_of.get, range(count))])
    others = [line for line, it in conditions.items() if it.kind != "among"]
    if len(groups) == 2 and single and others and len(line_of) == count:
        return WrittenSplit(Split(SplitKind.EQUALS, index, tuple(groups[single[0]])), [*single, *others])
    branch_of: dict[int | None, int] = {line: at for at, line in enumerate(groups)}
    branches = [branch_of.setdefault(line_of.get(code), len(groups)) for code in range(count)]
    return WrittenSplit(Split(SplitKind.GROUPS, index, (*range(count), *branches)), [*branch_of])


def _as_ranges(attribute: Attribute, conditions: Conditions, reaching: range) -> Conditions:
    """An ordinal attribute is cut like a number, between the positions of its values."""
    groups, ranges = _groups(attribute, conditions), {}
    first, *_, last = [*groups.values()] * 2
    for at, (line, group) in enumerate(groups.items()):
        group = frozenset(code for code in group if code in reaching) or group
        if group and max(group) - min(group) >= len(group):
            raise Mistake(
                f"{quoted(attribute.name)} is ordinal, so a branch takes neighbouring values.", line=line
            )
        if group:  # the outer branches also take what can't get here, unless an empty branch does
            low = -math.inf if min(group) == reaching.start and first else min(group) - 1
            high = math.inf if max(group) == reaching.stop - 1 and last else max(group)
        else:
            low, high = (reaching.stop - 1, math.inf) if at else (-math.inf, reaching.start - 1)
        ranges[line] = WrittenCondition(None, "range", low=low if low >= 0 else -math.inf, high=high)
        if high < 0:
            raise Mistake(f"no value of {quoted(attribute.name)} is left for this branch.", line=line)
    return ranges


def _cuts(conditions: Conditions) -> tuple[list[float], list[int | None], tuple[float, ...]]:
    ranges = sorted((it.low, it.high, line) for line, it in conditions.items() if it.kind == "range")
    for (_, high, one), (low, _, other) in pairwise(ranges):
        if low < high:
            raise Mistake(
                f"it overlaps line {min(one, other)}. Pair <= with >, and < with >=, or write an interval "
                "such as (70, 80].",
                line=max(one, other),
            )
    edges, lines, undecided = [-math.inf], list[int | None](), []
    for low, high, line in ranges:
        if low >= high:
            raise Mistake("no number meets this condition.", line=line)
        if lines and just_below(low) == edges[-1]:
            undecided.append(low)
        elif low > edges[-1]:
            edges, lines = [*edges, low], [*lines, None]
        edges.append(high)
        lines.append(line)
    if edges[-1] < math.inf:
        edges, lines = [*edges, math.inf], [*lines, None]
    for line in (line for line, it in conditions.items() if it.kind == "else"):
        if lines.count(None) != 1:
            raise Mistake("'else' must stand for one range of numbers. Write the ranges out.", line=line)
        lines[lines.index(None)] = line
    return edges[1:-1], lines, tuple(undecided)
