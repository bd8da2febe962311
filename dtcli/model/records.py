"""The tests at a tree's nodes.

A tree keeps them all in one float array, as records of the form: kind, attribute, number of parameters,
parameters. A node may have several. The first that has an answer picks the branch; if none has, the row is
shared among the branches.
"""

from enum import IntEnum
from typing import NamedTuple

HEADER = 3  # the fields of a record before its parameters


class TestKind(IntEnum):
    __test__ = False  # not for pytest

    VALUES = 0  # a branch for each declared value
    EQUALS = 1  # [value]: that value, then all the others
    CUTS = 2  # [rising thresholds]: a value equal to a threshold goes below it


class Test(NamedTuple):
    kind: TestKind
    attribute: int
    parameters: tuple[float, ...]

    @staticmethod
    def parse(records: list[float]) -> list["Test"]:
        tests, at = [], 0
        while at < len(records):
            stop = at + HEADER + int(records[at + 2])
            tests.append(
                Test(TestKind(int(records[at])), int(records[at + 1]), tuple(records[at + HEADER : stop]))
            )
            at = stop
        return tests

    def record(self) -> list[float]:
        return [self.kind, self.attribute, len(self.parameters), *self.parameters]
