"""The one place where a test's branches become words, for every view."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dtcli.data.schema import Attribute, Schema
from dtcli.model.splits import ANY_NUMBER, Split, SplitKind
from dtcli.model.tree import MEAN, Tree
from dtcli.model.tree_model import TreeModel
from dtcli.render.text import amount, counted, exact_number, natural_order, trimmed

LEAST_ERRORS = 0.005  # fewer round to none
RELATIONS = {"<=": "≤", ">=": "≥", "!=": "≠"}
BRACKETS = {">": "(", ">=": "[", "<": ")", "<=": "]"}
SIGNS = tuple("<>=≤≥≠＜＞")
LISTED_VALUE = re.compile(r'(?:"(?:\\.|[^"\\])*+"|[^,])+,?|,')  # a value that holds a comma is quoted
Way = Iterable[tuple[Split, int]]  # tests, each with the branch that was taken


class Condition(NamedTuple):
    """What the rows of one branch have in common. The subject and value are data, not yet made printable."""

    subject: str
    relation: str  # in ASCII
    value: str

    def quoted(self) -> "Condition":
        """As a line of text has it."""
        return self._replace(value=quoted_if_signed(self.value))


def quoted_if_signed(value: str) -> str:
    """Unquoted, `= <0` would read as one sign."""
    return json.dumps(value, ensure_ascii=False) if value.startswith(SIGNS) else value


def exact_threshold(attribute: Attribute, threshold: float) -> str:
    """A threshold in full, so that a reader who follows the tree ends up where `predict` does."""
    if attribute.kind == "time":
        from dtcli.io.values.times import format_time

        return format_time(threshold, in_full=attribute.minutes_first)
    if attribute.kind == "date":
        try:
            moment = datetime(1970, 1, 1) + timedelta(milliseconds=threshold)
        except OverflowError:
            return f"{threshold:.0f} ms"
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return exact_number(threshold)


def cell_text(attribute: Attribute, cell: float) -> str | None:
    """A table's cell, or None if it is missing."""
    if attribute.kind == "nominal":
        return attribute.values[int(cell)] if cell >= 0 else None
    return None if math.isnan(cell) else exact_threshold(attribute, cell)


def has_strict_cuts(model: TreeModel) -> bool:
    """Whether its tests may have been stated with <: by a person, or by OneR."""
    return "outline" in model.settings or model.settings.get("algorithm") == "oner"


def states_missing(model: TreeModel) -> bool:
    """Whether the way of a missing value is learnt as a part of each test, and so is always shown."""
    return model.settings.get("algorithm") == "compact" or bool(model.settings.get("routes_missing"))


def sides(
    attribute: Attribute,
    threshold: float,
    written: bool,
    number: Callable[[Attribute, float], str] = exact_threshold,
) -> tuple[str, str, str]:
    """The signs for below a threshold and above it, and its text.

    A `written` tree keeps `< 80` as the last number before 80. That is shown as it was written.
    """
    bound = math.nextafter(threshold, math.inf) + 0.0
    if written and float(f"{bound:.13g}") == bound and (not bound or float(f"{threshold:.13g}") != threshold):
        return "<", ">=", number(attribute, bound)
    return "<=", ">", number(attribute, threshold)


def quantity(number: float, scale: float) -> str:
    """A numeric class's value or error, to the place of the fourth digit of `scale`."""
    if not (1e-6 <= scale < 1e15 and abs(number) < 1e15):
        return f"{number:z.{_digits(number, scale)}g}"
    return trimmed(f"{number:z,.{max(3 - math.floor(math.log10(scale)), 0)}f}")


def _digits(number: float, scale: float) -> int:
    """At least six, and enough to reach the fourth digit of `scale`."""
    if not 0 < scale < abs(number) < math.inf:
        return 6
    return min(max(math.floor(math.log10(abs(number))) - math.floor(math.log10(scale)) + 4, 6), 15)


def mean_note(model: TreeModel, node: int) -> str:
    """Of the node's training rows, which a shrunk answer may differ from."""
    return f"mean {leaf_figure(model, model.tree.counts[model.tree.deciders[node], MEAN])}"


def leaf_figure(model: TreeModel, number: float) -> str:
    """A node's mean or deviation. One that is small beside the class's spread keeps four digits too."""
    return quantity(number, min(model.deviation(), abs(number)))


def leaf_note(model: TreeModel, node: int) -> str:
    """Its training rows, and how far its answer is from them."""
    weight, errors = model.tree.weights.data[node], model.errors.data[node]
    if model.tree.regression and errors:
        return f"{rows_note(weight)}, SD {leaf_figure(model, model.deviation(node))}"
    return rows_note(weight, errors)


@lru_cache(4096)
def rows_note(weight: float, errors: float = 0) -> str:
    rows = counted(weight, "row") if weight else "no rows"
    return f"{rows}, {amount(errors)} wrong" if errors >= LEAST_ERRORS else rows


def leaf_value(model: TreeModel, node: int) -> str:
    """A node's mean as a plain number, for rules and reasons."""
    mean = float(model.answers[node, 0])
    return f"{mean:z.{_digits(mean, min(model.deviation(), 1000))}g}"


def way_to(tree: Tree, node: int) -> Way:
    """From the node upwards, and only as it is read."""
    while node:
        parent = int(tree.parents[node])
        yield tree.tests(parent)[0], node - int(tree.first_child[parent])
        node = parent


def _ordinal_range(attribute: int, count: int, above: Way) -> tuple[int, int]:
    """The start and stop of the values that the tests above let through."""
    start, stop = 0, count
    for test, branch in above:
        if test.attribute == attribute and test.kind == SplitKind.CUTS and branch <= len(test.parameters):
            edges = [0, *(int(cut) + 1 for cut in test.parameters), count]
            start, stop = max(start, edges[branch]), min(stop, edges[branch + 1])
    return start, stop


def conditions(
    schema: Schema,
    test: Split,
    number: Callable[[Attribute, float], str] = exact_threshold,
    above: Way = (),
    written: bool = False,
) -> list[Condition]:
    """One condition for each branch of a node's test, and a last for any branch of missing values.

    `number` writes thresholds. Ordinal values that the tests `above` rule out are not listed.
    """
    attribute = schema.attributes[test.attribute]
    name, values = subject(schema, test), attribute.values
    if test.kind == SplitKind.SIDES:
        cut = Split(SplitKind.CUTS, test.attribute, test.parameters[:1])
        *both, missing = conditions(schema, cut, number, above)
        return [*(both[::-1] if test.parameters[1] else both), missing]
    if test.kind == SplitKind.VALUES:
        worded = [Condition(name, "=", value) for value in values]
    elif test.kind == SplitKind.EQUALS:
        worded = [Condition(name, relation, values[int(test.parameters[0])]) for relation in ("=", "!=")]
    elif test.kind == SplitKind.GROUPS:
        worded = [among(attribute, group) for group in test.groups(test.branches(schema))]
    elif attribute.ordered:
        first, last = _ordinal_range(test.attribute, len(values), above)
        edges = [first, *(min(max(int(cut) + 1, first), last) for cut in test.parameters), last]
        worded = [among(attribute, range(start, stop)) for start, stop in pairwise(edges)]
    elif test.parameters == (ANY_NUMBER,):
        worded = [Condition(name, "is", "known"), Condition(name, "is", "missing")]
    else:
        thresholds = test.parameters[:1] if test.kind == SplitKind.OBLIQUE else test.parameters
        cuts = [sides(attribute, threshold, written, number) for threshold in thresholds]
        between = [
            Condition(name, "in", f"{BRACKETS[opening]}{low}, {high}{BRACKETS[closing]}")
            for (_, opening, low), (closing, _, high) in pairwise(cuts)
        ]
        worded = [Condition(name, *cuts[0][::2]), *between, Condition(name, *cuts[-1][1:])]
    return [*worded, Condition(name, "is", "missing")]


def subject(schema: Schema, test: Split) -> str:
    """What a test asks about."""
    oblique = test.kind == SplitKind.OBLIQUE
    return weighted_sum(schema, test) if oblique else schema.attributes[test.attribute].name


def weighted_sum(schema: Schema, test: Split) -> str:
    """height - 0.25*weight"""
    words = []
    for index, weight in test.terms():
        factor = "" if abs(weight) == 1 else exact_number(abs(weight)) + "*"
        words += ["-" if weight < 0 else "+", factor + schema.attributes[index].name]
    return ("-" if words[0] == "-" else "") + " ".join(words[1:])


def among(attribute: Attribute, codes: Iterable[int]) -> Condition:
    """A set of values, sorted: an ordinal attribute's in their own order."""
    name, values = attribute.name, [attribute.values[code] for code in sorted(codes)]
    if not attribute.ordered:
        values.sort(key=natural_order)
    if len(values) == 1:
        return Condition(name, "=", values[0])
    plain = (json.dumps(value, ensure_ascii=False) if {",", '"'} & set(value) else value for value in values)
    return Condition(name, "in", "{" + ", ".join(plain) + "}")
