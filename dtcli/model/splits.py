"""The tests at a tree's nodes.

A tree keeps them all in one float array, as records of the form: kind, attribute, number of parameters,
parameters. A node may have several. The first that has an answer picks the branch; if none has, the row is
shared among the branches.
"""

import sys
from bisect import bisect_left
from enum import IntEnum
from typing import NamedTuple

from dtcli.data.schema import Schema

ANY_NUMBER = sys.float_info.max  # the threshold of a test that asks only whether a number is missing
HEADER = 3  # the fields of a record before its parameters


class SplitKind(IntEnum):
    VALUES = 0  # a branch for each declared value
    EQUALS = 1  # [value]: that value, then all the others
    CUTS = 2  # [rising thresholds]: a value equal to a threshold goes below it
    GROUPS = 3  # [rising values, then the branch of each]: no answer for any other value
    SIDES = 4  # [threshold, the branch up to it, the branch above it]: a surrogate
    ALWAYS = 5  # [branch], whatever the row; a branch that the first test doesn't have is for missing values
    OBLIQUE = 6  # [threshold, attributes, then the weight of each]: their sum, in that order, is cut in two


class Split(NamedTuple):
    kind: SplitKind
    attribute: int
    parameters: tuple[float, ...]

    @staticmethod
    def always(branch: int) -> "Split":
        return Split(SplitKind.ALWAYS, 0, (branch,))

    @staticmethod
    def parse(records: list[float]) -> list["Split"]:
        tests, at = [], 0
        while at < len(records):
            stop = at + HEADER + int(records[at + 2])
            tests.append(
                Split(SplitKind(int(records[at])), int(records[at + 1]), tuple(records[at + HEADER : stop]))
            )
            at = stop
        return tests

    def groups(self, branches: int) -> list[list[int]]:
        """Of a GROUPS test: the values that go down each branch."""
        count = len(self.parameters) // 2
        groups: list[list[int]] = [[] for _ in range(branches)]
        for value, branch in zip(self.parameters[:count], self.parameters[count:], strict=True):
            groups[int(branch)].append(int(value))
        return groups

    def terms(self) -> list[tuple[int, float]]:
        """Of an OBLIQUE test: each attribute, with its weight."""
        count = len(self.parameters) // 2
        return list(zip(map(int, self.parameters[1 : count + 1]), self.parameters[count + 1 :], strict=True))

    def attributes(self) -> list[int]:
        """All that the test reads."""
        if self.kind == SplitKind.OBLIQUE:
            return [attribute for attribute, _ in self.terms()]
        return [] if self.kind == SplitKind.ALWAYS else [self.attribute]

    def branches(self, schema: Schema) -> int:
        """Of a node's first test, not counting a branch for missing values."""
        match self.kind:
            case SplitKind.VALUES:
                return len(schema.attributes[self.attribute].values)
            case SplitKind.CUTS:
                return len(self.parameters) + 1
            case SplitKind.GROUPS:
                return int(max(self.parameters[len(self.parameters) // 2 :])) + 1
            case _:
                return 2

    def ranges(self, schema: Schema) -> tuple[list[float], list[int | None]]:
        """Rising cuts of a number or a value's position, and the branch (if any) of each range they make."""
        given = list(self.parameters)
        if self.kind == SplitKind.VALUES:
            return [*range(self.branches(schema) - 1)], [*range(self.branches(schema))]
        if self.kind == SplitKind.EQUALS:
            return [given[0] - 1, given[0]], [1, 0, 1]
        if self.kind == SplitKind.GROUPS:
            codes, groups = given[: len(given) // 2], given[len(given) // 2 :]
            branch = dict(zip(codes, map(int, groups), strict=True))
            cuts = sorted({*codes, *(code - 1 for code in codes)})
            return cuts, [*map(branch.get, cuts), None]
        if self.kind == SplitKind.OBLIQUE:
            return given[:1], [0, 1]
        if self.kind == SplitKind.SIDES:
            return given[:1], [*map(int, given[1:])]
        return given, [*range(len(given) + 1)]

    def branch_of_values(self, schema: Schema) -> list[int | None]:
        """Of a test on a nominal attribute. A value with no branch is treated as missing."""
        cuts, branches = self.ranges(schema)
        codes = range(len(schema.attributes[self.attribute].values))
        return [branches[bisect_left(cuts, code)] for code in codes]

    def record(self) -> list[float]:
        return [self.kind, self.attribute, len(self.parameters), *self.parameters]
