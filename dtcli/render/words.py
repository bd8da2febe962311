"""The one place where a test's branches become words, for every view."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple, assert_never

from dtcli.data.schema import Attribute, Schema
from dtcli.model.records import Test, TestKind


class Condition(NamedTuple):
    """What the rows of one branch have in common. The subject and value are data, not yet made printable."""

    subject: str
    relation: str  # in ASCII
    value: str


def exact_threshold(attribute: Attribute, threshold: float) -> str:
    """A threshold in full, so that a reader who follows the tree ends up where `predict` does."""
    if attribute.kind == "date":
        try:
            moment = datetime(1970, 1, 1) + timedelta(milliseconds=threshold)
        except OverflowError:
            return f"{threshold:.0f} ms"
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return repr(threshold).removesuffix(".0")


def conditions(
    schema: Schema, test: Test, number: Callable[[Attribute, float], str] = exact_threshold
) -> list[Condition]:
    """One condition for each branch of `test`, in order. `number` spells thresholds."""
    attribute = schema.attributes[test.attribute]
    name = attribute.name
    match test.kind:
        case TestKind.VALUES:
            return [Condition(name, "=", value) for value in attribute.values]
        case TestKind.EQUALS:
            value = attribute.values[int(test.parameters[0])]
            return [Condition(name, "=", value), Condition(name, "!=", value)]
        case TestKind.CUTS:
            cuts = [number(attribute, threshold) for threshold in test.parameters]
            between = [Condition(name, "in", f"({cuts[at - 1]}, {cuts[at]}]") for at in range(1, len(cuts))]
            return [Condition(name, "<=", cuts[0]), *between, Condition(name, ">", cuts[-1])]
        case _:
            assert_never(test.kind)
